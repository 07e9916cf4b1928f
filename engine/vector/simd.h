/* The few operations that compilers do not vectorise by themselves, on 64 rows at a time. For KERNEL bodies, which
 * pass their `isa`. `width` should be a constant. Each may touch all 64 rows only where its comment says so. */
#pragma once
#include "engine/base/cpu.h"
#include "engine/vector/vector.h"

#if HAVE_X86
#include "engine/vector/simd_avx2.h"
#include "engine/vector/simd_avx512.h"

#define ON_ISA(wanted, ...) \
    if (isa == (wanted))    \
    return __VA_ARGS__
#else
#define ON_ISA(wanted, ...) (void)isa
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
    ON_ISA(ISA_AVX2, avx2_bytes_of_bits(bits, bytes));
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
    ON_ISA(ISA_AVX2, avx2_in_span(data, width, low, span));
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
INLINE void simd_compress(Isa isa, char *out, const char *data, size_t width, const uint64_t *mask, size_t rows)
{
    ON_ISA(ISA_AVX512, avx512_compress(out, data, width, mask, rows));
    ON_ISA(ISA_AVX2, avx2_compress(out, data, width, mask, rows));
    for (size_t word = 0; word < divide_up(rows, 64); word++, data += 64 * width) {
        if (mask[word] == UINT64_MAX)
            out = mempcpy(out, data, 64 * width);
        else
            FOR_EACH_BIT (bit, mask[word])
                out = mempcpy(out, data + bit * width, width);
    }
}

/* Writes first + i for each set bit i, and may write 64 bytes past them. */
INLINE void simd_positions(Isa isa, uint32_t *out, uint64_t bits, uint32_t first)
{
    ON_ISA(ISA_AVX512, avx512_positions(out, bits, first));
    ON_ISA(ISA_AVX2, avx2_positions(out, bits, first));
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
INLINE int64_t simd_sum(Isa isa, const void *data, size_t width, const uint64_t *mask, size_t rows)
{
    ON_ISA(ISA_AVX512, avx512_sum(data, width, mask, divide_up(rows, 64)));
    ON_ISA(ISA_AVX2, avx2_sum(data, width, mask, rows));
    int64_t total = 0;
    for (size_t word = 0; word < divide_up(rows, 64); word++)
        FOR_EACH_BIT (bit, mask[word])
            WITH_WIDTH(width, Lane, total += ((const Lane *)data)[word * 64 + bit]);
    return total;
}
