/* Testing up to 64 bytes of a string at once. For KERNEL bodies, which pass their `isa`. */
#pragma once
#include "engine/base/cpu.h"
#include "engine/base/text.h"

/* Whether `size` bytes may be loaded from a readable address, even past the end of its object: memory is protected
 * by the page. Sanitizers know better, so under them the answer is no. */
static inline bool within_page(const void *address, size_t size)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return false;
#else
    enum { SMALLEST_PAGE = 4096 };
    return (uintptr_t)address % SMALLEST_PAGE + size <= SMALLEST_PAGE;
#endif
}

/* The first `count` bytes, from 1 to 8, as a little-endian number. */
static inline uint64_t load_bytes(const char *bytes, size_t count)
{
    uint64_t word = 0;
    if (LIKELY(within_page(bytes, sizeof(word))))
        memcpy(&word, bytes, sizeof(word));
    else
        memcpy(&word, bytes, count);
    return word & UINT64_MAX >> (64 - 8 * count);
}

/* memcmp() for equality, without a call for 1 to 8 bytes. */
static inline bool same_bytes(const char *a, const char *b, size_t count)
{
    return count <= 8 ? load_bytes(a, count) == load_bytes(b, count) : memcmp(a, b, count) == 0;
}

/* A column's strings lie end to end, so a loop over them soon needs what follows. A processor fetches it too late. */
static inline void prefetch_following(const char *bytes)
{
    __builtin_prefetch((const void *)((uintptr_t)bytes + 1024));
}

/* The first 16 bytes, padded with zeros, as a number that sorts as they do. */
static inline UInt128 text_prefix(Text text)
{
    uint64_t first = text.length ? load_bytes(text.data, MIN(text.length, 8)) : 0;
    uint64_t second = text.length > 8 ? load_bytes(text.data + 8, MIN(text.length - 8, 8)) : 0;
    return (UInt128)__builtin_bswap64(first) << 64 | __builtin_bswap64(second);
}

/* text_compare() for one row after another, given the prefix of the other text. */
static inline int text_order(Text text, Text other, UInt128 other_prefix)
{
    prefetch_following(text.data);
    UInt128 prefix = text_prefix(text);
    return prefix == other_prefix ? text_compare(text, other) : 1 - 2 * (prefix < other_prefix);
}

#if HAVE_X86
#include <immintrin.h>

TARGET_AVX512 static inline uint64_t avx512_scan(const char *bytes, uint64_t wanted, uint8_t low, uint8_t high)
{
    __m512i loaded = _mm512_maskz_loadu_epi8(wanted, bytes), lows = _mm512_set1_epi8((char)low);
    if (__builtin_constant_p(low == high) && low == high)
        return _mm512_mask_cmpeq_epi8_mask(wanted, loaded, lows);
    return _mm512_mask_cmple_epu8_mask(wanted, _mm512_sub_epi8(loaded, lows), _mm512_set1_epi8((char)(high - low)));
}

TARGET_AVX2 static inline uint64_t avx2_scan(const char *bytes, uint8_t low, uint8_t high)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < 2; i++) {
        __m256i offsets = _mm256_sub_epi8(_mm256_loadu_si256((const __m256i *)bytes + i), _mm256_set1_epi8((char)low));
        __m256i clamped = _mm256_min_epu8(offsets, _mm256_set1_epi8((char)(high - low)));
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(offsets, clamped)) << (32 * i);
    }
    return bits;
}

TARGET_AVX2 static inline uint64_t bmi2_nth_set_bit(uint64_t bits, size_t n)
{
    return _pdep_u64((uint64_t)1 << n, bits);
}

static inline uint64_t sse2_scan(const char *bytes, uint8_t low, uint8_t high)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < 4; i++) {
        __m128i offsets = _mm_sub_epi8(_mm_loadu_si128((const __m128i *)bytes + i), _mm_set1_epi8((char)low));
        __m128i clamped = _mm_min_epu8(offsets, _mm_set1_epi8((char)(high - low)));
        bits |= (uint64_t)(uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(offsets, clamped)) << (16 * i);
    }
    return bits;
}
#endif

/* A bit for each byte in low..high, among the first 64 of `count` bytes. There must be at least one. */
INLINE uint64_t scan_bytes(Isa isa, const char *bytes, size_t count, uint8_t low, uint8_t high)
{
    count = MIN(count, 64);
#if HAVE_X86
    uint64_t wanted = UINT64_MAX >> (64 - count);
    if (isa == ISA_AVX512)
        return avx512_scan(bytes, wanted, low, high);
    if (count == 64 || within_page(bytes, 64))
        return wanted & (isa == ISA_AVX2 ? avx2_scan(bytes, low, high) : sse2_scan(bytes, low, high));
#endif
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)((uint8_t)(bytes[i] - low) <= high - low) << i;
    return bits;
}

/* The place of a word's set bit number n, counting from 0. It must have one. */
INLINE size_t nth_set_bit(Isa isa, uint64_t bits, size_t n)
{
#if HAVE_X86
    if (isa != ISA_BASELINE)
        return (size_t)__builtin_ctzll(bmi2_nth_set_bit(bits, n));
#endif
    for (; n > 0; n--)
        bits &= bits - 1;
    return (size_t)__builtin_ctzll(bits);
}
