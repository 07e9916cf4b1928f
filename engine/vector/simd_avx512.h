/* The operations of simd.h, which has their contracts, in AVX-512. */
#pragma once
#include "engine/base/cpu.h"
#include <immintrin.h>

TARGET_AVX512 static inline uint64_t avx512_bits_of_bytes(const uint8_t *bytes)
{
    __m512i loaded = _mm512_loadu_si512(bytes);
    return _mm512_test_epi8_mask(loaded, loaded);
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

TARGET_AVX512 static inline char *avx512_compress_word(char *out, const void *data, size_t width, uint64_t bits)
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
    return out;
}

TARGET_AVX512 static inline void avx512_compress(char *out, const char *data, size_t width, const uint64_t *mask,
                                                 size_t rows)
{
    for (size_t word = 0; word < divide_up(rows, 64); word++)
        out = avx512_compress_word(out, data + 64 * word * width, width, mask[word]);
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
