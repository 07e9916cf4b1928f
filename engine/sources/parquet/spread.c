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
#endif

/* A NULL gets one of the values, so that it stays within their range. */
INLINE void expand(Isa isa, char *restrict out, const char *in, size_t width, const uint8_t *nulls, size_t entries)
{
    ON_ISA(ISA_AVX512, avx512_expand(out, in, width, nulls, entries));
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
