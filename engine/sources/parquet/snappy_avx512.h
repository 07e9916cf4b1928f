/* Many of Snappy's elements at a time, in AVX-512. */
#pragma once
#include "engine/sources/parquet/snappy_elements.h"
#include "engine/vector/simd.h"

enum { WINDOW = 64, WINDOW_ELEMENTS = 16, WIDE = 32 };

/* The elements of a window, decoded and checked but not yet copied. Spare ones have no length. */
typedef struct Plan {
    _Alignas(WINDOW) const char *sources[WINDOW_ELEMENTS];
    uint32_t starts[WINDOW_ELEMENTS], lengths[WINDOW_ELEMENTS];
    uint32_t offsets[WINDOW_ELEMENTS]; /* at most LONGEST_ELEMENT, which a literal has too */
    char *out;                         /* where `starts` count from */
    bool is_awkward;                   /* some element is longer than WIDE, or overlaps itself */
} Plan;

/* A constant in each 32-bit lane. Its value is hidden, or gcc would make it afresh for every window. */
TARGET_AVX512 static inline __m512i avx512_constant(int lane)
{
    __m512i lanes = _mm512_set1_epi32(lane);
    __asm__("" : "+v"(lanes));
    return lanes;
}
#define EACH_BYTE(byte) avx512_constant((byte)*0x01010101)

/* Where the first 16 elements of a window start, one to a lane and in each of its bytes, and in the first byte of *end
 * how many bytes they take. Each byte is taken for a tag and pointed at the next, and the pointers are doubled. The
 * walk stays at a rare element, or one that leaves the window. */
TARGET_AVX512 static inline __m512i avx512_find_tags(__m512i window, __m512i *end)
{
    static const __mmask64 lanes_with_bit[] = {0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000,
                                               0xffffffff00000000};
    const __m512i places = _mm512_load_si512(repeating[WINDOW - 1]);
    __m512i kinds = _mm512_and_si512(window, EACH_BYTE(3));
    __m512i literal_bytes =
        _mm512_and_si512(_mm512_srli_epi16(window, 2), _mm512_shuffle_epi8(avx512_constant(63), kinds));
    __m512i sizes = _mm512_shuffle_epi8(avx512_constant(WINDOW << 24 | 0x030202), kinds);
    __m512i after = _mm512_add_epi8(literal_bytes, _mm512_add_epi8(sizes, places));
    __mmask64 stays = _mm512_cmpge_epu8_mask(after, EACH_BYTE(LONGEST_INLINE_LITERAL + 2));
    __m512i jumps = _mm512_mask_mov_epi8(after, stays, places), tags = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        tags = _mm512_mask_permutexvar_epi8(tags, lanes_with_bit[bit], tags, jumps);
        jumps = _mm512_permutexvar_epi8(jumps, jumps);
    }
    *end = jumps;
    return tags;
}

TARGET_AVX512 static inline __m512i avx512_running_sums(__m512i values)
{
    const __m512i zero = _mm512_setzero_si512();
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 15));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 14));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 12));
    return _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 8));
}

/* Moves the cursor past up to 16 elements, of which it makes a plan. False if they are for expand_element(). */
TARGET_AVX512 static inline bool avx512_plan_window(Cursor *at, Plan *plan)
{
    const __m512i one = avx512_constant(1);
    __m512i window = _mm512_loadu_si512(at->in), end, tags = avx512_find_tags(window, &end);
    size_t bytes = (uint8_t)_mm512_cvtsi512_si32(end);
    __mmask16 found = _mm512_cmplt_epu32_mask(tags, _mm512_broadcastb_epi8(_mm512_castsi512_si128(end)));
    /* Each lane gets its tag twice, and the two bytes after it. */
    __m512i words = _mm512_permutexvar_epi8(_mm512_add_epi32(tags, avx512_constant(0x02010000)), window);
    __mmask16 copies = _mm512_mask_test_epi32_mask(found, words, avx512_constant(3));
    __mmask16 near = _mm512_test_epi32_mask(words, one);
    __m512i uppers = _mm512_and_si512(_mm512_srli_epi32(words, 2), avx512_constant(63));
    __m512i lengths = _mm512_maskz_add_epi32(
        found, one,
        _mm512_mask_add_epi32(uppers, near, _mm512_and_si512(uppers, avx512_constant(7)), avx512_constant(3)));
    __m512i offsets = _mm512_srli_epi32(words, 16);
    offsets = _mm512_mask_or_epi32(offsets, near, _mm512_and_si512(offsets, avx512_constant(0xff)),
                                   _mm512_and_si512(_mm512_srli_epi32(words, 5), avx512_constant(0x700)));
    __m512i ends = avx512_running_sums(lengths), starts = _mm512_sub_epi32(ends, lengths);
    __m512i behind = _mm512_add_epi32(starts, _mm512_set1_epi32((int)(at->out - at->start)));
    if (!bytes || _mm512_mask_cmpge_epu32_mask(copies, _mm512_sub_epi32(offsets, one), behind))
        return false;

    __m512i places = _mm512_mask_sub_epi32(_mm512_add_epi32(_mm512_srli_epi32(tags, 24), one), copies, starts, offsets);
    __m512i out = _mm512_set1_epi64((intptr_t)at->out), in = _mm512_set1_epi64((intptr_t)at->in);
    _mm512_store_si512(plan->sources, _mm512_add_epi64(_mm512_mask_blend_epi64((__mmask8)copies, in, out),
                                                       _mm512_cvtepi32_epi64(_mm512_castsi512_si256(places))));
    _mm512_store_si512(plan->sources + 8,
                       _mm512_add_epi64(_mm512_mask_blend_epi64((__mmask8)(copies >> 8), in, out),
                                        _mm512_cvtepi32_epi64(_mm512_extracti64x4_epi64(places, 1))));
    offsets =
        _mm512_mask_min_epu32(avx512_constant(LONGEST_ELEMENT), copies, offsets, avx512_constant(LONGEST_ELEMENT));
    _mm512_store_si512(plan->starts, starts);
    _mm512_store_si512(plan->lengths, lengths);
    _mm512_store_si512(plan->offsets, offsets);
    plan->out = at->out;
    plan->is_awkward = _mm512_cmpgt_epu32_mask(lengths, _mm512_min_epu32(offsets, avx512_constant(WIDE)));
    at->out += _mm_extract_epi32(_mm512_extracti32x4_epi32(ends, 3), 3);
    at->in += bytes;
    return true;
}

TARGET_AVX512 static inline void avx512_follow(const Plan *plan)
{
    char *out = plan->out;
    if (LIKELY(!plan->is_awkward)) {
#pragma GCC unroll 16
        for (size_t i = 0; i < WINDOW_ELEMENTS; i++)
            _mm256_storeu_si256((__m256i *)(out + plan->starts[i]),
                                _mm256_loadu_si256((const __m256i *)plan->sources[i]));
        return;
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < WINDOW_ELEMENTS; i++) {
        const void *pattern = repeating[plan->offsets[i] - 1], *source = plan->sources[i];
        void *target = out + plan->starts[i];
        if (plan->lengths[i] <= WIDE)
            _mm256_storeu_si256(target,
                                _mm256_permutexvar_epi8(_mm256_load_si256(pattern), _mm256_loadu_si256(source)));
        else
            _mm512_storeu_si512(target,
                                _mm512_permutexvar_epi8(_mm512_load_si512(pattern), _mm512_loadu_si512(source)));
    }
}

/* Decodes windows with vectors, which leaves a load and a store for each element. A window must wait for the one
 * before it, so earlier ones are copied meanwhile. It keeps away from both ends. */
TARGET_AVX512 static inline void avx512_expand_many(Cursor *at)
{
    enum { PLANS = 4, LAG = 2 };
    Plan plans[PLANS];
    size_t made = 0;
    while (at->in_end - at->in >= WINDOW && at->out_end - at->out >= (ptrdiff_t)WINDOW_ELEMENTS * LONGEST_ELEMENT &&
           avx512_plan_window(at, &plans[made % PLANS]))
        if (++made > LAG)
            avx512_follow(&plans[(made - LAG - 1) % PLANS]);
    for (size_t left = MIN(made, LAG); left > 0; left--)
        avx512_follow(&plans[(made - left) % PLANS]);
}
