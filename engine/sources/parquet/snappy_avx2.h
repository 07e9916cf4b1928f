/* Many of Snappy's elements at a time, in AVX2. A block of input is taken in passes, so that none waits for another:
 * finding the elements, decoding them, and copying, which is then a load and a store for each. */
#pragma once
#include "engine/sources/parquet/snappy_elements.h"
#include "engine/vector/simd.h"

enum {
    LANE = 16, /* bytes that one shuffle can reach */
    LEAST_BLOCK = 128,
    MOST_BLOCK = 1024,
    MOST_FOUND = MOST_BLOCK / 2 + GROUP,
    PAST_LANE = 0x80 - LANE, /* added to a place, it makes a shuffle give 0 for those past the lane */
    RARE = 0xff,
};

/* For each byte of a block, taken for a tag: the walk from it to the end of its lane. */
typedef struct Walks {
    _Alignas(32) uint8_t ends[MOST_BLOCK]; /* the next tag's place from the lane's start, plus PAST_LANE; or RARE */
    uint8_t tags[2][MOST_BLOCK];           /* a bit for each that it meets, in either half of the lane */
} Walks;

/* Each byte is pointed at the next tag, and the pointers are doubled. A lane has at most eight tags. */
TARGET_AVX2 static inline void avx2_find_walks(const uint8_t *in, size_t length, Walks *walks)
{
    const __m256i places = _mm256_load_si256((const __m256i *)repeating[LANE - 1]);
    const int64_t each_bit = (int64_t)0x8040201008040201;
    for (size_t at = 0; at < length; at += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(in + at));
        __m256i kinds = _mm256_and_si256(bytes, _mm256_set1_epi8(3));
        __m256i literal_bytes =
            _mm256_and_si256(_mm256_srli_epi16(bytes, 2), _mm256_shuffle_epi8(_mm256_set1_epi32(63), kinds));
        __m256i sizes = _mm256_add_epi8(
            literal_bytes, _mm256_shuffle_epi8(_mm256_set1_epi32(LONGEST_ELEMENT << 24 | 0x030202), kinds));
        __m256i ends = _mm256_or_si256(_mm256_add_epi8(sizes, _mm256_add_epi8(places, _mm256_set1_epi8(PAST_LANE))),
                                       _mm256_cmpgt_epi8(sizes, _mm256_set1_epi8(LONGEST_INLINE_LITERAL + 1)));
        __m256i lower = _mm256_setr_epi64x(each_bit, 0, each_bit, 0),
                upper = _mm256_setr_epi64x(0, each_bit, 0, each_bit);
        for (int doubling = 0; doubling < 3; doubling++) {
            lower = _mm256_or_si256(lower, _mm256_shuffle_epi8(lower, ends));
            upper = _mm256_or_si256(upper, _mm256_shuffle_epi8(upper, ends));
            ends = _mm256_max_epu8(ends, _mm256_shuffle_epi8(ends, ends));
        }
        _mm256_store_si256((__m256i *)(walks->ends + at), ends);
        _mm256_store_si256((__m256i *)(walks->tags[0] + at), lower);
        _mm256_store_si256((__m256i *)(walks->tags[1] + at), upper);
    }
}

/* Writes the first four bytes of each element that starts in the block, up to a rare one. Returns how many. */
TARGET_AVX2 static inline size_t avx2_find_elements(const uint8_t *in, size_t length, uint32_t *words, bool *met_rare)
{
    Walks walks;
    avx2_find_walks(in, length, &walks);
    size_t count = 0;
    for (size_t at = 0; at < length;) {
        size_t lane = at & -(size_t)LANE, end = walks.ends[at];
        for (size_t half = 0; half < 2; half++) {
            size_t tags = walks.tags[half][at];
            _mm_storeu_si128((__m128i *)(words + count),
                             _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)(in + lane + 8 * half)),
                                              _mm_load_si128((const __m128i *)bit_places.words[tags])));
            count += (size_t)__builtin_popcountll(tags);
        }
        if (UNLIKELY(end == RARE)) {
            *met_rare = true;
            return count - 1;
        }
        at = lane - PAST_LANE + end;
    }
    return count;
}

/* A group of elements, decoded and checked but not yet copied. */
typedef struct Moves {
    _Alignas(32) int64_t sources[GROUP];                    /* from the output's start, in the order of source_of() */
    uint32_t starts[GROUP], lengths[GROUP], offsets[GROUP]; /* a literal's offset is LONGEST_ELEMENT */
    bool is_awkward;                                        /* some element is longer than SHORT, or overlaps itself */
} Moves;

TARGET_AVX2 static inline __m256i avx2_running_sums(__m256i values)
{
    values = _mm256_add_epi32(values, _mm256_slli_si256(values, 4));
    values = _mm256_add_epi32(values, _mm256_slli_si256(values, 8));
    return _mm256_add_epi32(values, _mm256_shuffle_epi32(_mm256_permute2x128_si256(values, values, 8), 0xff));
}

TARGET_AVX2 static inline __m256i avx2_by_kind(__m256i kinds, int literal, int near, int far)
{
    __m256i choices = _mm256_setr_epi32(literal, near, far, 0, literal, near, far, 0);
    return _mm256_castps_si256(_mm256_permutevar_ps(_mm256_castsi256_ps(choices), kinds));
}

#define EACH(lane) _mm256_set1_epi32(lane)

/* Moves the cursor past a group. False if it is for expand_element(): it is invalid, or too near the end. */
TARGET_AVX2 static inline bool avx2_decode_group(Cursor *at, const uint32_t *group, Moves *moves)
{
    __m256i words = _mm256_load_si256((const __m256i *)group), kinds = _mm256_and_si256(words, EACH(3));
    __m256i literals = _mm256_cmpeq_epi32(kinds, EACH(LITERAL)), near = _mm256_cmpeq_epi32(kinds, EACH(COPY_1));
    __m256i lengths = _mm256_and_si256(_mm256_srli_epi32(words, 2), avx2_by_kind(kinds, 63, 7, 63));
    lengths = _mm256_add_epi32(lengths, avx2_by_kind(kinds, 1, 4, 1));
    __m256i offsets =
        _mm256_or_si256(_mm256_and_si256(_mm256_srli_epi32(words, 8), avx2_by_kind(kinds, 0, 0xff, 0xffff)),
                        _mm256_and_si256(_mm256_and_si256(_mm256_slli_epi32(words, 3), EACH(0x700)), near));
    /* One sum serves both: bytes of output in the lower half, and of input in the upper. */
    __m256i sizes = _mm256_add_epi32(_mm256_and_si256(_mm256_slli_epi32(lengths, 16), literals),
                                     _mm256_add_epi32(lengths, avx2_by_kind(kinds, 1 << 16, 2 << 16, 3 << 16)));
    __m256i ends = avx2_running_sums(sizes), before = _mm256_sub_epi32(ends, sizes);
    uint32_t total = (uint32_t)_mm256_extract_epi32(ends, 7);
    __m256i starts = _mm256_add_epi32(_mm256_and_si256(before, EACH(0xffff)), EACH((int)(at->out - at->start)));
    __m256i places = _mm256_sub_epi32(starts, offsets);
    __m256i invalid = _mm256_or_si256(places, _mm256_andnot_si256(literals, _mm256_cmpeq_epi32(offsets, EACH(0))));
    if (UNLIKELY(_mm256_movemask_ps(_mm256_castsi256_ps(invalid)) || (total & 0xffff) > at->out_end - at->out))
        return false;

    places = _mm256_blendv_epi8(places, _mm256_srli_epi32(before, 16), literals);
    __m256i to_input = _mm256_set1_epi64x((int64_t)((uintptr_t)at->in + 1 - (uintptr_t)at->start));
    _mm256_store_si256((__m256i *)moves->sources,
                       _mm256_add_epi64(_mm256_unpacklo_epi32(places, EACH(0)),
                                        _mm256_and_si256(_mm256_unpacklo_epi32(literals, literals), to_input)));
    _mm256_store_si256((__m256i *)moves->sources + 1,
                       _mm256_add_epi64(_mm256_unpackhi_epi32(places, EACH(0)),
                                        _mm256_and_si256(_mm256_unpackhi_epi32(literals, literals), to_input)));
    offsets = _mm256_min_epu32(_mm256_or_si256(offsets, literals), EACH(LONGEST_ELEMENT));
    _mm256_store_si256((__m256i *)moves->starts, starts);
    _mm256_store_si256((__m256i *)moves->lengths, lengths);
    _mm256_store_si256((__m256i *)moves->offsets, offsets);
    moves->is_awkward = _mm256_movemask_epi8(_mm256_cmpgt_epi32(lengths, _mm256_min_epu32(offsets, EACH(SHORT))));
    at->out += total & 0xffff;
    at->in += total >> 16;
    return true;
}

/* Widening works within halves, which swaps the middle pairs. */
INLINE const char *source_of(const char *start, const Moves *moves, size_t i)
{
    return (const char *)((uintptr_t)start + (uintptr_t)moves->sources[(i & 1) | (i & 2) << 1 | (i & 4) >> 1]);
}

TARGET_AVX2 static inline void avx2_move(char *start, const Moves *moves)
{
    if (LIKELY(!moves->is_awkward)) {
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            copy_short(start + moves->starts[i], source_of(start, moves, i));
        return;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < GROUP; i++) {
        const __m256i *source = (const __m256i *)source_of(start, moves, i);
        __m256i *target = (__m256i *)(start + moves->starts[i]);
        size_t offset = moves->offsets[i], length = moves->lengths[i];
        if (offset >= length) {
            __m256i first = _mm256_loadu_si256(source);
            if (length > 32)
                _mm256_storeu_si256(target + 1, _mm256_loadu_si256(source + 1));
            _mm256_storeu_si256(target, first);
        } else if (offset <= LANE) {
            const __m256i *pattern = (const __m256i *)repeating[offset - 1];
            __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)source));
            _mm256_storeu_si256(target, _mm256_shuffle_epi8(bytes, pattern[0]));
            _mm256_storeu_si256(target + 1, _mm256_shuffle_epi8(bytes, pattern[1]));
        } else {
            copy_earlier((char *)target, (const char *)source, (char *)target + length);
        }
    }
}

/* Blocks grow while no rare element cuts one short, and keep away from the input's end. A copy often waits for the
 * one before it, so later groups are decoded meanwhile. */
TARGET_AVX2 static inline void avx2_expand_many(Cursor *at)
{
    enum { RING = 4, LAG = 2 };
    _Alignas(32) uint32_t words[MOST_FOUND];
    Moves moves[RING];
    size_t made = 0;
    bool stops = false;
    for (ptrdiff_t block = LEAST_BLOCK; !stops; block = MIN(2 * block, MOST_BLOCK)) {
        ptrdiff_t length = MIN(block, at->in_end - at->in - LONGEST_ELEMENT);
        size_t groups = length > 0 ? avx2_find_elements(at->in, (size_t)length, words, &stops) / GROUP : 0, next = 0;
        for (; next < groups && avx2_decode_group(at, words + next * GROUP, &moves[made % RING]); next++)
            if (++made > LAG)
                avx2_move(at->start, &moves[(made - LAG - 1) % RING]);
        stops |= next < groups || groups == 0;
    }
    for (size_t left = MIN(made, LAG); left > 0; left--)
        avx2_move(at->start, &moves[(made - left) % RING]);
}
