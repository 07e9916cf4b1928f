#include "engine/vector/recode.h"
#include "engine/vector/simd.h"

enum { MOST_IN_AVX2 = 16, MOST_IN_AVX512 = 32 }; /* entries that two registers hold */

#if HAVE_X86
TARGET_AVX512 static inline void avx512_look_up(uint32_t *out, const void *codes, size_t width, size_t n,
                                                const uint32_t *table, size_t count)
{
    uint32_t padded[MOST_IN_AVX512] = {0};
    memcpy(padded, table, count * sizeof(*table));
    const __m512i low = _mm512_loadu_si512(padded), high = _mm512_loadu_si512(padded + 16);
    for (size_t i = 0; i < divide_up(n, 16); i++)
        _mm512_storeu_si512(out + 16 * i, _mm512_permutex2var_epi32(low, avx512_load_as_int32(codes, width, i), high));
}

TARGET_AVX2 static inline void avx2_look_up(uint32_t *out, const void *codes, size_t width, size_t n,
                                            const uint32_t *table, size_t count)
{
    __m256i padded[2] = {0};
    memcpy(padded, table, count * sizeof(*table));
    for (size_t i = 0; i < divide_up(n, 8); i++)
        _mm256_storeu_si256((__m256i *)out + i,
                            avx2_look_up_sixteen(padded[0], padded[1], avx2_load_as_int32(codes, width, i)));
}
#endif

KERNEL(void, look_up, (uint32_t *restrict out, const Vector *codes, size_t n, const uint32_t *table, size_t count),
       (out, codes, n, table, count))
{
    WITH_WIDTH(codes->width, Lane, {
        const Lane *data = codes->data;
        if (count <= MOST_IN_AVX512 && sizeof(Lane) <= sizeof(*out))
            ON_ISA(ISA_AVX512, avx512_look_up(out, data, sizeof(Lane), n, table, count));
        if (count <= MOST_IN_AVX2 && sizeof(Lane) <= sizeof(*out))
            ON_ISA(ISA_AVX2, avx2_look_up(out, data, sizeof(Lane), n, table, count));
        for (size_t i = 0; i < n; i++)
            out[i] = table[data[i]];
    });
}

void recode(uint32_t *out, const Vector *codes, size_t n, const uint32_t *table, size_t count)
{
    look_up(out, codes, n, table, count);
}
