/* The few operations that compilers do not vectorise by themselves, on 64 rows at a time. For KERNEL bodies, which
 * pass their `isa`. `width` should be a constant. Each may touch all 64 rows only where its comment says so. */
#pragma once
#include "engine/base/cpu.h"
#include "engine/vector/vector.h"

#if HAVE_X86
#include <immintrin.h>

TARGET_AVX512 static inline uint64_t avx512_bits_of_bytes(const uint8_t *bytes)
{
    __m512i loaded = _mm512_loadu_si512(bytes);
    return _mm512_test_epi8_mask(loaded, loaded);
}

TARGET_AVX2 static inline uint64_t avx2_bits_of_bytes(const uint8_t *bytes)
{
    const __m256i *halves = (const __m256i *)bytes, zero = _mm256_setzero_si256();
    uint32_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), zero));
    uint32_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), zero));
    return ~((uint64_t)high << 32 | low);
}

TARGET_AVX512 static inline void avx512_bytes_of_bits(uint64_t bits, uint8_t *bytes)
{
    _mm512_storeu_si512(bytes, _mm512_maskz_set1_epi8(bits, 1));
}

TARGET_AVX512 static inline uint64_t avx512_in_span(const void *data, size_t width, int64_t low, uint64_t span)
{
    const __m512i *in = data;
    uint64_t bits = 0;
#define IN_SPAN(BITS, Lane)                                                                                   \
    for (size_t i = 0; i < width; i++) {                                                                      \
        __m512i offsets = _mm512_sub_epi##BITS(_mm512_loadu_si512(in + i), _mm512_set1_epi##BITS((Lane)low)); \
        bits |= (uint64_t)_mm512_cmple_epu##BITS##_mask(offsets, _mm512_set1_epi##BITS((Lane)span))           \
                << (i * 64 / width);                                                                          \
    }
    if (width == 1)
        IN_SPAN(8, char)
    else if (width == 2)
        IN_SPAN(16, short)
    else if (width == 4)
        IN_SPAN(32, int)
    else
        IN_SPAN(64, long long)
#undef IN_SPAN
    return bits;
}

TARGET_AVX512 static inline void avx512_compress(char *out, const void *data, size_t width, uint64_t bits)
{
    const __m512i *in = data;
    size_t lanes = 64 / width;
    for (size_t i = 0; i < width; i++) {
        uint64_t part = width == 1 ? bits : bits >> (i * lanes) & (((uint64_t)1 << lanes) - 1);
        __m512i kept = _mm512_setzero_si512();
        if (width == 1)
            kept = _mm512_maskz_compress_epi8(part, _mm512_maskz_loadu_epi8(part, in + i));
        else if (width == 2)
            kept = _mm512_maskz_compress_epi16((__mmask32)part, _mm512_maskz_loadu_epi16((__mmask32)part, in + i));
        else if (width == 4)
            kept = _mm512_maskz_compress_epi32((__mmask16)part, _mm512_maskz_loadu_epi32((__mmask16)part, in + i));
        else
            kept = _mm512_maskz_compress_epi64((__mmask8)part, _mm512_maskz_loadu_epi64((__mmask8)part, in + i));
        _mm512_storeu_si512(out, kept);
        out += (size_t)__builtin_popcountll(part) * width;
    }
}

TARGET_AVX512 static inline void avx512_positions(uint32_t *out, uint64_t bits, uint32_t first)
{
    const __m512i counting =
        _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                         0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i positions = _mm512_maskz_compress_epi8(bits, counting), base = _mm512_set1_epi32((int)first);
    int left = __builtin_popcountll(bits);
    do {
        _mm512_storeu_si512(out, _mm512_add_epi32(base, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(positions))));
        positions = _mm512_alignr_epi32(positions, positions, 4);
        out += 16;
        left -= 16;
    } while (left > 0);
}

TARGET_AVX512 static inline __m512i avx512_load_as_int32(const void *data, size_t width, size_t quarter)
{
    if (width == 1)
        return _mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)data + quarter));
    if (width == 2)
        return _mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)data + quarter));
    return _mm512_loadu_si512((const __m512i *)data + quarter);
}

/* A set of up to 1024 members is held in two registers. A larger one is gathered from memory. */
TARGET_AVX512 static inline uint64_t avx512_members(const void *data, size_t width, uint64_t wanted, int32_t low,
                                                    uint32_t span, const uint64_t *set)
{
    uint64_t bits = 0;
    __m512i first = _mm512_loadu_si512(set), second = span > 512 ? _mm512_loadu_si512(set + 8) : first;
    for (size_t i = 0; i < 4; i++) {
        __m512i offsets = _mm512_sub_epi32(avx512_load_as_int32(data, width, i), _mm512_set1_epi32(low));
        __mmask16 inside =
            _mm512_mask_cmplt_epu32_mask((__mmask16)(wanted >> (16 * i)), offsets, _mm512_set1_epi32((int)span));
        __m512i places = _mm512_srli_epi32(offsets, 5);
        __m512i words = span <= 1024 ? _mm512_permutex2var_epi32(first, places, second)
                                     : _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), inside, places, set, 4);
        __m512i bit = _mm512_rolv_epi32(_mm512_set1_epi32(1), offsets);
        bits |= (uint64_t)_mm512_mask_test_epi32_mask(inside, words, bit) << (16 * i);
    }
    return bits;
}

/* Narrow integers are added in 32-bit lanes, which a batch of them cannot overflow. */
TARGET_AVX512 static inline int64_t avx512_sum(const void *data, size_t width, const uint64_t *mask, size_t words)
{
    __m512i sums[2] = {_mm512_setzero_si512(), _mm512_setzero_si512()};
    const __m512i ones = _mm512_set1_epi16(1), *in = data;
    for (size_t word = 0; word < words; word++) {
        for (size_t i = 0; i < width; i++, in++) {
            uint64_t bits = mask[word] >> (i * 64 / width % 64);
            if (width == 1) {
                __m512i pairs = _mm512_maddubs_epi16(_mm512_set1_epi8(1), _mm512_maskz_loadu_epi8(bits, in));
                sums[0] = _mm512_add_epi32(sums[0], _mm512_madd_epi16(pairs, ones));
            } else if (width == 2) {
                __m512i pairs = _mm512_madd_epi16(_mm512_maskz_loadu_epi16((__mmask32)bits, in), ones);
                sums[i] = _mm512_add_epi32(sums[i], pairs);
            } else if (width == 4) { /* the whole, wrapping, and the upper halves exactly */
                __m512i values = _mm512_maskz_loadu_epi32((__mmask16)bits, in);
                sums[0] = _mm512_add_epi32(sums[0], values);
                sums[1] = _mm512_add_epi32(sums[1], _mm512_srai_epi32(values, 16));
            } else {
                sums[i % 2] = _mm512_add_epi64(sums[i % 2], _mm512_maskz_loadu_epi64((__mmask8)bits, in));
            }
        }
    }
    if (width == 8)
        return _mm512_reduce_add_epi64(_mm512_add_epi64(sums[0], sums[1]));
    if (width < 4)
        return _mm512_reduce_add_epi32(_mm512_add_epi32(sums[0], sums[1]));
    __m512i lower_halves = _mm512_sub_epi32(sums[0], _mm512_slli_epi32(sums[1], 16));
    return (int64_t)_mm512_reduce_add_epi32(sums[1]) * 65536 + _mm512_reduce_add_epi32(lower_halves);
}

TARGET_AVX512 static inline unsigned avx512_match_five(const uint64_t *words, uint64_t wanted)
{
    return _mm512_mask_cmpeq_epi64_mask(0x1f, _mm512_loadu_si512(words), _mm512_set1_epi64((long long)wanted));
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
#define ON_ISA(wanted, ...) \
    if (isa == (wanted))    \
    return __VA_ARGS__
#else
#define ON_ISA(wanted, ...) (void)isa
#define avx512_members(...) 0
#endif

/* Runs the statement that follows with `bit` at each set bit of a word, from the lowest. */
#define FOR_EACH_BIT(bit, word) \
    for (uint64_t left_ = (word), bit; left_ && ((bit) = (uint64_t)__builtin_ctzll(left_), true); left_ &= left_ - 1)

/* A bit for each of 64 bytes that is not 0. */
INLINE uint64_t simd_bits_of_bytes(Isa isa, const uint8_t *bytes)
{
    ON_ISA(ISA_AVX512, avx512_bits_of_bytes(bytes));
    ON_ISA(ISA_AVX2, avx2_bits_of_bytes(bytes));
    const uint64_t low_seven = 0x7f7f7f7f7f7f7f7f;
    uint64_t bits = 0;
    for (size_t i = 0; i < 8; i++) {
        uint64_t eight;
        memcpy(&eight, bytes + 8 * i, sizeof(eight));
        eight = (((eight & low_seven) + low_seven) | eight) & ~low_seven;
        bits |= (eight * 0x0002040810204081 >> 56) << (8 * i);
    }
    return bits;
}

/* Writes 64 bytes, each 0 or 1. */
INLINE void simd_bytes_of_bits(Isa isa, uint64_t bits, uint8_t *bytes)
{
    ON_ISA(ISA_AVX512, avx512_bytes_of_bits(bits, bytes));
    for (size_t i = 0; i < 8; i++) {
        uint64_t spread = (bits >> (8 * i) & 0xff) * 0x0101010101010101 & 0x8040201008040201;
        spread = (spread + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
        memcpy(bytes + 8 * i, &spread, sizeof(spread));
    }
}

/* A bit for each of 64 integers that is in low..low + span. Both ends must fit the width. */
INLINE uint64_t simd_in_span(Isa isa, const void *data, size_t width, int64_t low, uint64_t span)
{
    ON_ISA(ISA_AVX512, avx512_in_span(data, width, low, span));
    uint8_t inside[64];
#define IN_SPAN(Unsigned)           \
    for (size_t i = 0; i < 64; i++) \
    inside[i] = (Unsigned)(((const Unsigned *)data)[i] - (Unsigned)low) <= (Unsigned)span
    if (width == 1)
        IN_SPAN(uint8_t);
    else if (width == 2)
        IN_SPAN(uint16_t);
    else if (width == 4)
        IN_SPAN(uint32_t);
    else
        IN_SPAN(uint64_t);
#undef IN_SPAN
    return simd_bits_of_bytes(isa, inside);
}

/* Copies the elements whose bits are set, of up to 8 bytes each, and may write 64 bytes past them. */
INLINE void simd_compress(Isa isa, void *out, const void *data, size_t width, uint64_t bits)
{
    ON_ISA(ISA_AVX512, avx512_compress(out, data, width, bits));
    if (bits == UINT64_MAX) {
        memcpy(out, data, 64 * width);
        return;
    }
    char *next = out;
    FOR_EACH_BIT (bit, bits) {
        memcpy(next, (const char *)data + bit * width, width);
        next += width;
    }
}

/* Writes first + i for each set bit i, and may write 64 bytes past them. */
INLINE void simd_positions(Isa isa, uint32_t *out, uint64_t bits, uint32_t first)
{
    ON_ISA(ISA_AVX512, avx512_positions(out, bits, first));
    FOR_EACH_BIT (bit, bits)
        *out++ = first + (uint32_t)bit;
}

/* A bit for each of the first five words that is the wanted one. May read eight. */
INLINE unsigned simd_match_five(Isa isa, const uint64_t *words, uint64_t wanted)
{
    ON_ISA(ISA_AVX512, avx512_match_five(words, wanted));
    ON_ISA(ISA_AVX2, avx2_match_five(words, wanted));
    unsigned bits = 0;
    for (unsigned i = 0; i < 5; i++)
        bits |= (unsigned)(words[i] == wanted) << i;
    return bits;
}

/* The low bits of `bits`, moved to the set bits of `places`. */
INLINE uint64_t simd_deposit(Isa isa, uint64_t bits, uint64_t places)
{
#if HAVE_X86
    if (isa != ISA_BASELINE)
        return bmi2_deposit(bits, places);
#endif
    uint64_t moved = 0;
    FOR_EACH_BIT (bit, places) {
        moved |= (bits & 1) << bit;
        bits >>= 1;
    }
    return moved;
}

/* The sum of the integers whose bits are set, in at most a batch. It must fit 64 bits. */
INLINE int64_t simd_sum(Isa isa, const void *data, size_t width, const uint64_t *mask, size_t words)
{
    ON_ISA(ISA_AVX512, avx512_sum(data, width, mask, words));
    int64_t total = 0;
    for (size_t word = 0; word < words; word++)
        FOR_EACH_BIT (bit, mask[word])
            WITH_WIDTH(width, Lane, total += ((const Lane *)data)[word * 64 + bit]);
    return total;
}
