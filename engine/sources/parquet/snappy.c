#include "engine/sources/parquet/snappy.h"
#include "engine/sources/parquet/thrift.h"
#include "engine/vector/simd.h"

enum { LITERAL, COPY_1, COPY_2, COPY_4 }; /* an element's kind is the low two bits of its first byte */
enum { SHORT = 16, LONGEST_INLINE_LITERAL = 60 };

typedef struct Cursor {
    const uint8_t *in, *in_end;
    char *start, *out, *out_end;
} Cursor;

INLINE uint32_t load_32(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof(word));
    return word;
}

/* The source may overlap the target, so it is read whole first. */
INLINE void copy_short(char *target, const void *source)
{
    char bytes[SHORT];
    memcpy(bytes, source, SHORT);
    memcpy(target, bytes, SHORT);
}

INLINE bool expand_literal(Cursor *at)
{
    size_t length = (*at->in++ >> 2) + 1;
    if (length > LONGEST_INLINE_LITERAL) {
        size_t bytes = length - LONGEST_INLINE_LITERAL;
        length = (size_t)(load_32(at->in) & UINT32_MAX >> (32 - 8 * bytes)) + 1;
        at->in += bytes;
    }
    if ((ptrdiff_t)length > at->in_end - at->in || (ptrdiff_t)length > at->out_end - at->out)
        return false;
    at->out = mempcpy(at->out, at->in, length);
    at->in += length;
    return true;
}

/* A copy that overlaps itself repeats a pattern, which doubles with each step until it is a block long. */
INLINE void copy_earlier(char *target, const char *source, const char *end)
{
    while (target < end) {
        copy_short(target, source);
        size_t step = MIN((size_t)(target - source), SHORT);
        source += step == SHORT ? SHORT : 0;
        target += step;
    }
}

INLINE bool expand_copy(Cursor *at, size_t length, size_t offset)
{
    if (offset - 1 >= (size_t)(at->out - at->start))
        return false;
    copy_earlier(at->out, at->out - offset, at->out + length);
    at->out += length;
    return true;
}

/* Which kind comes next cannot be predicted, so short literals and copies take the same path. A short element may
 * run past either end, into the slack, and then the ends do not meet. */
INLINE bool expand_element(Cursor *at)
{
    static const uint32_t offset_masks[] = {0, 0xff, 0xffff, UINT32_MAX};
    size_t tag = *at->in, kind = tag & 3, is_literal = -(size_t)(kind == LITERAL), is_near = -(size_t)(kind == COPY_1);
    size_t length = ((tag >> 2) & ~(is_near & 0x38)) + 1 + (is_near & 3);
    size_t offset = (load_32(at->in + 1) & offset_masks[kind]) | (is_near & tag >> 5 << 8);
    size_t reach = offset | is_literal;
    if (LIKELY((length <= SHORT) & (kind != COPY_4) & (reach >= length) & (offset <= (size_t)(at->out - at->start)))) {
        uintptr_t source = ((uintptr_t)(at->in + 1) & is_literal) | ((uintptr_t)(at->out - offset) & ~is_literal);
        copy_short(at->out, (const void *)source);
        at->out += length;
        at->in += 1 + kind + (((tag >> 2) + 1) & is_literal);
        return true;
    }
    if (kind == LITERAL)
        return expand_literal(at);
    at->in += 1 + kind + (kind == COPY_4);
    return (ptrdiff_t)length <= at->out_end - at->out && expand_copy(at, length, offset);
}

#if HAVE_X86
enum { WINDOW = 64, WINDOW_ELEMENTS = 16, LONGEST_ELEMENT = 64, WIDE = 32, MOST_PLANNED = 256 };
enum { AWKWARD = 1 << 30, IS_LITERAL = 1 << 29 };

/* Elements that are decoded and checked, but not yet copied. */
typedef struct Plan {
    const char *sources[MOST_PLANNED + WINDOW_ELEMENTS];
    uint32_t lengths[MOST_PLANNED + WINDOW_ELEMENTS]; /* with AWKWARD and IS_LITERAL if one wide move will not do */
    size_t count;
} Plan;

/* Where the first 16 elements of a window start, one to a lane, and how many bytes they take. Each byte is taken for
 * a tag and pointed at the next, and the pointers are doubled. The walk stays at a rare element, or one that leaves
 * the window. */
TARGET_AVX512 static inline __m512i avx512_find_tags(__m512i window, unsigned *bytes)
{
    static const __mmask64 lanes_with_bit[] = {0x1010101010101010, 0x1100110011001100, 0x1111000011110000,
                                               0x1111111100000000};
    const __m512i places =
        _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                         0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i uppers = _mm512_and_si512(_mm512_srli_epi16(window, 2), _mm512_set1_epi8(63));
    __m512i after_literal = _mm512_add_epi8(uppers, _mm512_add_epi8(places, _mm512_set1_epi8(2)));
    __m512i after = _mm512_mask_add_epi8(
        after_literal, _mm512_test_epi8_mask(window, _mm512_set1_epi8(3)),
        _mm512_shuffle_epi8(_mm512_set1_epi32(WINDOW << 24 | 0x030200), _mm512_and_si512(window, _mm512_set1_epi8(3))),
        places);
    __mmask64 stays = _mm512_cmpge_epu8_mask(after, _mm512_set1_epi8(LONGEST_INLINE_LITERAL + 2));
    __m512i jumps = _mm512_mask_mov_epi8(after, stays, places), tags = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        tags = _mm512_mask_permutexvar_epi8(tags, lanes_with_bit[bit], tags, jumps);
        jumps = _mm512_permutexvar_epi8(jumps, jumps);
    }
    *bytes = (uint8_t)_mm512_cvtsi512_si32(jumps);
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

/* Moves the cursor past up to 16 elements, which it adds to the plan. False if they are for expand_element(). */
TARGET_AVX512 static inline bool avx512_plan_window(Cursor *at, Plan *plan)
{
    unsigned bytes;
    __m512i window = _mm512_loadu_si512(at->in), tags = avx512_find_tags(window, &bytes);
    __mmask16 found = _mm512_cmplt_epu32_mask(tags, _mm512_set1_epi32((int)bytes));
    __m512i spread = _mm512_shuffle_epi8(tags, _mm512_set4_epi32(0x0c0c0c0c, 0x08080808, 0x04040404, 0));
    __m512i words = _mm512_maskz_permutexvar_epi8(0x7777777777777777,
                                                  _mm512_add_epi32(spread, _mm512_set1_epi32(0x020100)), window);
    __mmask16 literals = _mm512_testn_epi32_mask(words, _mm512_set1_epi32(3)), copies = found & ~literals;
    __mmask16 near = _mm512_test_epi32_mask(words, _mm512_set1_epi32(COPY_1));
    __m512i uppers = _mm512_and_si512(_mm512_srli_epi32(words, 2), _mm512_set1_epi32(63));
    __m512i lengths = _mm512_mask_add_epi32(_mm512_add_epi32(uppers, _mm512_set1_epi32(1)), near,
                                            _mm512_and_si512(uppers, _mm512_set1_epi32(7)), _mm512_set1_epi32(4));
    __m512i offsets = _mm512_srli_epi32(words, 8);
    offsets = _mm512_mask_or_epi32(offsets, near, _mm512_and_si512(offsets, _mm512_set1_epi32(0xff)),
                                   _mm512_slli_epi32(_mm512_srli_epi32(uppers, 3), 8));
    __m512i ends = avx512_running_sums(_mm512_maskz_mov_epi32(found, lengths)),
            starts = _mm512_sub_epi32(ends, lengths);
    __m512i behind = _mm512_add_epi32(starts, _mm512_set1_epi32((int)MIN(at->out - at->start, UINT16_MAX)));
    if (!bytes || _mm512_mask_cmpge_epu32_mask(copies, _mm512_sub_epi32(offsets, _mm512_set1_epi32(1)), behind))
        return false;

    __mmask16 awkward = _mm512_mask_cmplt_epu32_mask(copies, offsets, lengths) |
                        _mm512_cmpgt_epu32_mask(lengths, _mm512_set1_epi32(WIDE));
    lengths = _mm512_mask_or_epi32(lengths, awkward, lengths, _mm512_set1_epi32(AWKWARD));
    _mm512_storeu_si512(plan->lengths + plan->count,
                        _mm512_mask_or_epi32(lengths, awkward & literals, lengths, _mm512_set1_epi32(IS_LITERAL)));
    __m512i places = _mm512_mask_add_epi32(_mm512_sub_epi32(starts, offsets), literals, tags, _mm512_set1_epi32(1));
    __m512i out = _mm512_set1_epi64((intptr_t)at->out), in = _mm512_set1_epi64((intptr_t)at->in);
    _mm512_storeu_si512(plan->sources + plan->count,
                        _mm512_add_epi64(_mm512_mask_mov_epi64(out, (__mmask8)literals, in),
                                         _mm512_cvtepi32_epi64(_mm512_castsi512_si256(places))));
    _mm512_storeu_si512(plan->sources + plan->count + 8,
                        _mm512_add_epi64(_mm512_mask_mov_epi64(out, (__mmask8)(literals >> 8), in),
                                         _mm512_cvtepi32_epi64(_mm512_extracti64x4_epi64(places, 1))));
    plan->count += (size_t)__builtin_popcount(found);
    at->out += _mm_extract_epi32(_mm512_extracti32x4_epi32(ends, 3), 3);
    at->in += bytes;
    return true;
}

/* Decodes many elements with vectors, which leaves a load and a store for each. It keeps away from both ends. */
TARGET_AVX512 static inline void avx512_expand_many(Cursor *at)
{
    Plan plan;
    plan.count = 0;
    char *target = at->out;
    while (plan.count < MOST_PLANNED && at->in_end - at->in >= WINDOW &&
           at->out_end - at->out >= (ptrdiff_t)WINDOW_ELEMENTS * LONGEST_ELEMENT && avx512_plan_window(at, &plan))
        continue;
    for (size_t i = 0; i < plan.count; i++) {
        size_t length = plan.lengths[i];
        if (LIKELY(length <= WIDE))
            _mm256_storeu_si256((__m256i *)target, _mm256_loadu_si256((const __m256i *)plan.sources[i]));
        else if (length & IS_LITERAL)
            memcpy(target, plan.sources[i], LONGEST_ELEMENT);
        else
            copy_earlier(target, plan.sources[i], target + (uint8_t)length);
        target += (uint8_t)length;
    }
}
#endif

INLINE void expand_many(Isa isa, Cursor *at)
{
    ON_ISA(ISA_AVX512, avx512_expand_many(at));
}

KERNEL(bool, expand_all, (Cursor whole), (whole))
{
    Cursor at = whole;
    while (expand_many(isa, &at), at.in < at.in_end && at.out < at.out_end)
        if (!expand_element(&at))
            return false;
    return at.in == at.in_end && at.out == at.out_end;
}

bool snappy_expand(Text stored, char *out, size_t size)
{
    uint64_t declared;
    if (!take_varint(&stored, &declared) || declared != size)
        return false;
    const uint8_t *in = (const uint8_t *)stored.data;
    return expand_all((Cursor){in, in + stored.length, out, out, out + size});
}
