#include "engine/sources/parquet/spread.h"
#include "engine/vector/convert.h"
#include "engine/vector/simd.h"

KERNEL(size_t, mark, (uint8_t *restrict nulls, const uint32_t *definitions, uint32_t defined, size_t entries),
       (nulls, definitions, defined, entries))
{
    uint32_t missing = 0;
    for (size_t i = 0; i < entries; i++)
        missing += nulls[i] = definitions[i] != defined;
    return entries - missing;
}

size_t mark_nulls(uint8_t *nulls, const uint32_t *definitions, uint32_t defined, size_t entries)
{
    return mark(nulls, definitions, defined, entries);
}

#if HAVE_X86
TARGET_AVX512 static inline void avx512_expand(char *out, const char *in, size_t width, const uint8_t *nulls,
                                               size_t entries)
{
    const __m128i first = _mm_loadu_si128((const __m128i *)in);
    const size_t lanes = 64 / width;
    for (size_t at = 0; at < entries; at += lanes) {
        uint64_t present = ~avx512_bits_of_bytes(nulls + at) & UINT64_MAX >> (64 - lanes);
        __m512i values = _mm512_loadu_si512(in);
        if (width == 1)
            values = _mm512_mask_expand_epi8(_mm512_broadcastb_epi8(first), present, values);
        else if (width == 2)
            values = _mm512_mask_expand_epi16(_mm512_broadcastw_epi16(first), (__mmask32)present, values);
        else if (width == 4)
            values = _mm512_mask_expand_epi32(_mm512_broadcastd_epi32(first), (__mmask16)present, values);
        else
            values = _mm512_mask_expand_epi64(_mm512_broadcastq_epi64(first), (__mmask8)present, values);
        _mm512_storeu_si512(out + at * width, values);
        in += (size_t)__builtin_popcountll(present) * width;
    }
}

/* Eight entries at a time, by a shuffle of bytes or of four-byte lanes. A wider element is moved as two halves. */
TARGET_AVX2 static inline void avx2_expand(char *out, const char *in, size_t width, const uint8_t *nulls,
                                           size_t entries)
{
    const uint64_t ones = 0x0101010101010101;
    const size_t parts = width == 1 || width == 4 ? 1 : 2, lanes = width == 8 ? 4 : 8;
    uint64_t first;
    memcpy(&first, in, sizeof(first));
    for (size_t at = 0; at < entries; at += lanes, out += lanes * width) {
        uint64_t present = 0;
        memcpy(&present, nulls + at, lanes);
        present = ~present & ones >> (64 - 8 * lanes);
        __m128i places = _mm_cvtsi64_si128((int64_t)(present * ones << 8));
        __m128i missing = _mm_cmpeq_epi8(_mm_cvtsi64_si128((int64_t)present), _mm_setzero_si128());
        if (parts == 2) {
            places = _mm_add_epi8(places, places);
            places = _mm_unpacklo_epi8(places, _mm_add_epi8(places, _mm_set1_epi8(1)));
            missing = _mm_unpacklo_epi8(missing, missing);
        }
        if (width < 4)
            _mm_storeu_si128((__m128i *)out,
                             _mm_blendv_epi8(_mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)in), places),
                                             width == 1 ? _mm_set1_epi8((char)first) : _mm_set1_epi16((short)first),
                                             missing));
        else
            _mm256_storeu_si256(
                (__m256i *)out,
                _mm256_blendv_epi8(
                    _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)in), _mm256_cvtepu8_epi32(places)),
                    width == 4 ? _mm256_set1_epi32((int)first) : _mm256_set1_epi64x((int64_t)first),
                    _mm256_cvtepi8_epi32(missing)));
        in += (size_t)__builtin_popcountll(present) * width;
    }
}
#endif

/* A NULL gets one of the values, so that it stays within their range. */
INLINE void expand(Isa isa, char *restrict out, const char *in, size_t width, const uint8_t *nulls, size_t entries)
{
    ON_ISA(ISA_AVX512, avx512_expand(out, in, width, nulls, entries));
    ON_ISA(ISA_AVX2, avx2_expand(out, in, width, nulls, entries));
    for (size_t i = 0, next = 0; i < entries; next += !nulls[i++])
        memcpy(out + i * width, in + (next & ((size_t)nulls[i] - 1)) * width, width);
}

KERNEL(void, expand_lanes, (void *out, const Vector *stored, const uint8_t *nulls, size_t entries),
       (out, stored, nulls, entries))
{
    WITH_WIDTH(stored->width, Lane, expand(isa, out, stored->data, sizeof(Lane), nulls, entries));
}

Vector spread_values(Arena *arena, Vector stored, size_t count, const uint8_t *nulls, size_t entries)
{
    if (stored.form == VECTOR_PACKED)
        stored = vector_as_values(arena, &stored, count);
    void *out = arena_lanes(arena, entries * stored.width);
    if (stored.form == VECTOR_VALUE) {
        const Value *next = stored.data;
        for (size_t i = 0; i < entries; i++)
            ((Value *)out)[i] = nulls[i] ? (Value){{0}} : *next++;
    } else {
        expand_lanes(out, &stored, nulls, entries);
    }
    stored.data = out;
    stored.nulls = nulls;
    return stored;
}
