/* The operations of simd.h, which has their contracts, in AVX2. */
#pragma once
#include "engine/base/cpu.h"
#include <immintrin.h>

/* For each byte, the places of its set bits: shuffles that move the chosen lanes to the front. */
typedef struct BitPlaces {
    uint8_t single[256][8];
    _Alignas(16) uint8_t doubled[256][16]; /* 2i and 2i + 1, for lanes that are shuffled by halves */
    uint8_t words[256][16];                /* i to i + 3, for the first four: the words that start at those bytes */
} BitPlaces;
extern __attribute__((visibility("hidden"))) BitPlaces bit_places;

TARGET_AVX2 static inline __m128i avx2_load_eight(const void *bytes)
{
    return _mm_loadl_epi64(bytes);
}

TARGET_AVX2 static inline uint64_t avx2_bits_of_signs(__m256i low, __m256i high)
{
    return (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32 | (uint32_t)_mm256_movemask_epi8(low);
}

TARGET_AVX2 static inline uint64_t avx2_bits_of_bytes(const uint8_t *bytes)
{
    const __m256i *halves = (const __m256i *)bytes, zero = _mm256_setzero_si256();
    return ~avx2_bits_of_signs(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), zero),
                               _mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), zero));
}

/* A byte of 0 or 1 for each bit. */
TARGET_AVX2 static inline __m256i avx2_flags(uint32_t bits)
{
    const int64_t each = 0x0101010101010101;
    __m256i spread = _mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), _mm256_setr_epi64x(0, each, 2 * each, 3 * each));
    return _mm256_min_epu8(_mm256_and_si256(spread, _mm256_set1_epi64x((int64_t)0x8040201008040201)),
                           _mm256_set1_epi8(1));
}

TARGET_AVX2 static inline void avx2_bytes_of_bits(uint64_t bits, uint8_t *bytes)
{
    _mm256_storeu_si256((__m256i *)bytes, avx2_flags((uint32_t)bits));
    _mm256_storeu_si256((__m256i *)bytes + 1, avx2_flags((uint32_t)(bits >> 32)));
}

/* The signs of 32 lanes of four bytes, as those of 32 bytes. Packing works within halves, which the last step undoes.
 */
TARGET_AVX2 static inline __m256i avx2_narrow_signs(const __m256i *lanes)
{
    __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(lanes[0], lanes[1]), _mm256_packs_epi32(lanes[2], lanes[3]));
    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/* The sign of a byte for each of 32 integers that is outside. Comparisons are signed, so both sides are biased. */
TARGET_AVX2 static inline __m256i avx2_outside_span(const __m256i *in, size_t width, int64_t low, uint64_t span)
{
    const uint64_t bias = (uint64_t)1 << (8 * width - 1), start = (uint64_t)low ^ bias, end = span ^ bias;
#define OUTSIDE(BITS, broadcast, Lane, i)                                                              \
    _mm256_cmpgt_epi##BITS(_mm256_sub_epi##BITS(_mm256_loadu_si256(in + (i)), broadcast((Lane)start)), \
                           broadcast((Lane)end))
    if (width == 1)
        return OUTSIDE(8, _mm256_set1_epi8, char, 0);
    if (width == 2)
        return _mm256_permute4x64_epi64(
            _mm256_packs_epi16(OUTSIDE(16, _mm256_set1_epi16, short, 0), OUTSIDE(16, _mm256_set1_epi16, short, 1)),
            0xd8);
    __m256i lanes[4];
    for (size_t i = 0; i < 4; i++)
        lanes[i] =
            width == 4
                ? OUTSIDE(32, _mm256_set1_epi32, int, i)
                : _mm256_permute4x64_epi64(_mm256_packs_epi32(OUTSIDE(64, _mm256_set1_epi64x, int64_t, 2 * i),
                                                              OUTSIDE(64, _mm256_set1_epi64x, int64_t, 2 * i + 1)),
                                           0xd8);
#undef OUTSIDE
    return avx2_narrow_signs(lanes);
}

TARGET_AVX2 static inline uint64_t avx2_in_span(const void *data, size_t width, int64_t low, uint64_t span)
{
    const __m256i *in = data;
    return ~avx2_bits_of_signs(avx2_outside_span(in, width, low, span),
                               avx2_outside_span(in + width, width, low, span));
}

/* Eight elements. Returns where the next go. */
TARGET_AVX2 static inline char *avx2_compress_eight(char *out, const void *data, size_t width, unsigned bits)
{
    if (width == 1) {
        _mm_storel_epi64((__m128i *)out,
                         _mm_shuffle_epi8(avx2_load_eight(data), avx2_load_eight(bit_places.single[bits])));
    } else if (width == 2) {
        _mm_storeu_si128((__m128i *)out, _mm_shuffle_epi8(_mm_loadu_si128(data),
                                                          _mm_load_si128((const __m128i *)bit_places.doubled[bits])));
    } else {
        for (size_t half = 0, done = 0; half < width / 4; half++, done = (size_t)__builtin_popcount(bits & 15)) {
            const uint8_t *places = width == 4 ? bit_places.single[bits] : bit_places.doubled[bits >> (4 * half) & 15];
            _mm256_storeu_si256((__m256i *)(out + done * width),
                                _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)data + half),
                                                            _mm256_cvtepu8_epi32(avx2_load_eight(places))));
        }
    }
    return out + (size_t)__builtin_popcount(bits) * width;
}

TARGET_AVX2 static inline void avx2_compress(char *out, const char *data, size_t width, const uint64_t *mask,
                                             size_t rows)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < divide_up(rows, 8); i++)
        out = avx2_compress_eight(out, data + 8 * i * width, width, ((const uint8_t *)mask)[i]);
}

/* Neither way branches on a bit. */
TARGET_AVX2 static inline void avx2_positions(uint32_t *out, uint64_t bits, uint32_t first)
{
    enum { FEW = 4 };
    if (__builtin_popcountll(bits) <= FEW) {
        for (size_t i = 0; i < FEW; i++, bits &= bits - 1)
            ((volatile uint32_t *)out)[i] = first + (uint32_t)_tzcnt_u64(bits);
        return;
    }
    __m256i base = _mm256_set1_epi32((int)first);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++, bits >>= 8) {
        __m256i places = _mm256_cvtepu8_epi32(avx2_load_eight(bit_places.single[bits & 0xff]));
        _mm256_storeu_si256((__m256i *)out, _mm256_add_epi32(base, places));
        out += __builtin_popcountll(bits & 0xff);
        base = _mm256_add_epi32(base, _mm256_set1_epi32(8));
    }
}

TARGET_AVX2 static inline __m256i avx2_load_as_int32(const void *data, size_t width, size_t eighth)
{
    if (width == 1)
        return _mm256_cvtepi8_epi32(avx2_load_eight((const char *)data + 8 * eighth));
    if (width == 2)
        return _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)data + eighth));
    return _mm256_loadu_si256((const __m256i *)data + eighth);
}

/* Looks each lane up in a table of 16. */
TARGET_AVX2 static inline __m256i avx2_look_up_sixteen(__m256i low, __m256i high, __m256i places)
{
    return _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(_mm256_permutevar8x32_epi32(low, places)),
                                                _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(high, places)),
                                                _mm256_castsi256_ps(_mm256_slli_epi32(places, 28))));
}

/* Two registers hold 512 members: all of a small set, or the part that 64 sorted rows need. Others are gathered. */
TARGET_AVX2 static inline uint64_t avx2_members(const void *data, size_t width, int32_t low, uint32_t span,
                                                const uint64_t *set)
{
    enum { HELD = 512 };
    __m256i offsets[8], signs[8];
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) /* the bit at `span` is 0 */
        offsets[i] = _mm256_min_epu32(_mm256_sub_epi32(avx2_load_as_int32(data, width, i), _mm256_set1_epi32(low)),
                                      _mm256_set1_epi32((int)span));
    const uint32_t first = span < HELD ? 0 : (uint32_t)_mm256_cvtsi256_si32(offsets[0]) & -32U;
    const __m256i start = _mm256_set1_epi32((int)first), *held = (const __m256i *)((const uint32_t *)set + first / 32);
    __m256i distances = _mm256_sub_epi32(offsets[7], start);
    if (_mm256_testz_si256(distances, _mm256_set1_epi32(-HELD)))
#pragma GCC unroll 8
        for (size_t i = 0; i < 7; i++)
            distances = _mm256_or_si256(distances, _mm256_sub_epi32(offsets[i], start));
    const bool are_held = _mm256_testz_si256(distances, _mm256_set1_epi32(-HELD));
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        __m256i words = are_held ? avx2_look_up_sixteen(_mm256_loadu_si256(held), _mm256_loadu_si256(held + 1),
                                                        _mm256_srli_epi32(_mm256_sub_epi32(offsets[i], start), 5))
                                 : _mm256_i32gather_epi32((const int *)set, _mm256_srli_epi32(offsets[i], 5), 4);
        signs[i] = _mm256_sllv_epi32(words, _mm256_andnot_si256(offsets[i], _mm256_set1_epi32(31)));
    }
    return avx2_bits_of_signs(avx2_narrow_signs(signs), avx2_narrow_signs(signs + 4));
}

TARGET_AVX2 static inline int64_t avx2_add_lanes(__m256i lanes, size_t width)
{
    union {
        __m256i all;
        int32_t narrow[8];
        int64_t wide[4];
    } each = {lanes};
    int64_t total = 0;
    for (size_t i = 0; i < 32 / width; i++)
        total += width == 4 ? each.narrow[i] : each.wide[i];
    return total;
}

/* Narrow integers are added in 32-bit lanes, which a batch of them cannot overflow. */
TARGET_AVX2 static inline int64_t avx2_sum(const void *data, size_t width, const uint64_t *mask, size_t rows)
{
    const __m256i *in = data;
    __m256i sums[2] = {_mm256_setzero_si256(), _mm256_setzero_si256()};
    for (size_t group = 0; group < divide_up(rows, 32); group++) {
        const uint32_t bits = ((const uint32_t *)mask)[group];
        for (size_t i = 0; i < width; i++, in++) {
            if (width == 1) {
                __m256i pairs = _mm256_maddubs_epi16(avx2_flags(bits), _mm256_loadu_si256(in));
                sums[0] = _mm256_add_epi32(sums[0], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            } else if (width == 2) {
                const __m256i each =
                    _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN);
                __m256i spread = _mm256_set1_epi16(((const int16_t *)mask)[2 * group + i]);
                __m256i minus_ones = _mm256_cmpeq_epi16(_mm256_and_si256(spread, each), each);
                sums[0] = _mm256_sub_epi32(sums[0], _mm256_madd_epi16(_mm256_loadu_si256(in), minus_ones));
            } else if (width == 4) { /* the whole, wrapping, and the upper halves exactly */
                __m256i shifts = _mm256_sub_epi32(_mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24),
                                                  _mm256_set1_epi32((int)(8 * i)));
                __m256i values =
                    _mm256_maskload_epi32((const int *)in, _mm256_sllv_epi32(_mm256_set1_epi32((int)bits), shifts));
                sums[0] = _mm256_add_epi32(sums[0], values);
                sums[1] = _mm256_add_epi32(sums[1], _mm256_srai_epi32(values, 16));
            } else {
                __m256i shifts =
                    _mm256_sub_epi64(_mm256_setr_epi64x(63, 62, 61, 60), _mm256_set1_epi64x((int64_t)(4 * i)));
                sums[i % 2] = _mm256_add_epi64(
                    sums[i % 2], _mm256_maskload_epi64((const long long *)in,
                                                       _mm256_sllv_epi64(_mm256_set1_epi32((int)bits), shifts)));
            }
        }
    }
    if (width == 8)
        return avx2_add_lanes(_mm256_add_epi64(sums[0], sums[1]), 8);
    __m256i lower_halves = _mm256_sub_epi32(sums[0], _mm256_slli_epi32(sums[1], 16));
    return avx2_add_lanes(sums[1], 4) * 65536 + avx2_add_lanes(lower_halves, 4);
}

TARGET_AVX2 static inline unsigned avx2_match_five(const uint64_t *words, uint64_t wanted)
{
    __m256i equal =
        _mm256_cmpeq_epi64(_mm256_loadu_si256((const __m256i *)words), _mm256_set1_epi64x((long long)wanted));
    return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(equal)) | (unsigned)(words[4] == wanted) << 4;
}

TARGET_AVX2 static inline uint64_t bmi2_deposit(uint64_t bits, uint64_t places)
{
    return _pdep_u64(bits, places);
}
