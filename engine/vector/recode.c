#include "engine/vector/recode.h"
#include "engine/vector/simd.h"

enum { MOST_IN_REGISTERS = 32 };

#if HAVE_X86
TARGET_AVX512 static inline void avx512_look_up(uint32_t *out, const void *codes, size_t width, size_t n,
                                                const uint32_t *table, size_t count)
{
    uint32_t padded[MOST_IN_REGISTERS] = {0};
    memcpy(padded, table, count * sizeof(*table));
    const __m512i low = _mm512_loadu_si512(padded), high = _mm512_loadu_si512(padded + 16);
    for (size_t i = 0; i < divide_up(n, 16); i++)
        _mm512_storeu_si512(out + 16 * i, _mm512_permutex2var_epi32(low, avx512_load_as_int32(codes, width, i), high));
}
#endif

KERNEL(void, look_up, (uint32_t *restrict out, const Vector *codes, size_t n, const uint32_t *table, size_t count),
       (out, codes, n, table, count))
{
    WITH_WIDTH(codes->width, Lane, {
        const Lane *data = codes->data;
        if (count <= MOST_IN_REGISTERS && sizeof(Lane) <= sizeof(*out))
            ON_ISA(ISA_AVX512, avx512_look_up(out, data, sizeof(Lane), n, table, count));
        for (size_t i = 0; i < n; i++)
            out[i] = table[data[i]];
    });
}

void recode(uint32_t *out, const Vector *codes, size_t n, const uint32_t *table, size_t count)
{
    look_up(out, codes, n, table, count);
}
