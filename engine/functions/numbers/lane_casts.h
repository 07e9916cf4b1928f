/* Conversions between 64-bit integers and doubles, for KERNEL bodies. Only AVX-512 has vector instructions for them.
 * Elsewhere the digits are put under a large exponent, where the bits of a double count as an integer's do. */
#pragma once
#include "engine/base/cpu.h"
#include "engine/base/exact_float.h"

/* To the nearest, of a magnitude below 2^51. */
INLINE int64_t small_integer_of(double x)
{
    const DoubleBits offset = {0x1.8p52};
    return (int64_t)((DoubleBits){x + offset.real}.bits - offset.bits);
}

/* To the nearest, of a magnitude below 2^63. */
INLINE int64_t integer_of(Isa isa, double x)
{
    if (isa == ISA_AVX512)
        return (int64_t)__builtin_rint(x);
    const DoubleBits offset = {0x1.8p84}, upper = {x + offset.real};
    return (int64_t)((upper.bits << 32) + (uint64_t)small_integer_of(x - (upper.real - offset.real)));
}

/* These two do as casts do. */
INLINE int64_t whole_part_of(Isa isa, double x)
{
    return isa == ISA_AVX2 ? integer_of(isa, __builtin_trunc(x)) : (int64_t)x;
}

INLINE double double_of(Isa isa, int64_t x)
{
    if (isa != ISA_AVX2)
        return (double)x;
    DoubleBits upper = {.bits = (uint64_t)x >> 32 ^ 0x4530000080000000};
    DoubleBits lower = {.bits = ((uint64_t)x & UINT32_MAX) | 0x4330000000000000};
    return upper.real - (0x1p84 + 0x1p63 + 0x1p52) + lower.real;
}
