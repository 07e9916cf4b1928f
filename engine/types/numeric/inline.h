/* Arithmetic on coefficients that fit in 128 bits: the fast paths of numerics. */
#pragma once
#include "engine/types/numeric/numeric.h"

/* Sets the result, and yields true. */
static inline bool numeric_give(Numeric n, Numeric *result)
{
    *result = n;
    return true;
}

static inline UInt128 wide_abs(Int128 integer)
{
    return integer < 0 ? -(UInt128)integer : (UInt128)integer;
}

static inline int wide_bits(Int128 integer)
{
    UInt128 magnitude = wide_abs(integer);
    return (int)(magnitude >> 64 ? 64 + bit_length((uint64_t)(magnitude >> 64)) : bit_length((uint64_t)magnitude));
}

/* Decimal digits in the magnitude; 0 for zero. */
static inline int wide_digits(Int128 integer)
{
    int digits = wide_bits(integer) * 1233 >> 12; /* times log10(2): right, or one too few */
    return digits + (wide_abs(integer) >= (UInt128)wide_powers_of_ten[digits]);
}

/* These are casts, with no call into the compiler's library when 64 bits will do. */
static inline double wide_to_double(Int128 integer)
{
    return integer == (int64_t)integer ? (double)(int64_t)integer : (double)integer;
}

static inline Int128 wide_from_double(double real)
{
    return real > -0x1p63 && real < 0x1p63 ? (int64_t)real : (Int128)real;
}

/* Multiplies by 10^digits. False, changing nothing, if the product might pass 2^126, so sums of two cannot wrap. */
static inline bool wide_scale_up(Int128 *integer, int digits)
{
    if (digits == 0)
        return true;
    if (digits > INT128_DIGITS || wide_bits(*integer) + wide_bits(wide_powers_of_ten[digits]) > 126)
        return false;
    *integer *= wide_powers_of_ten[digits];
    return true;
}

/* The divisor is not zero. */
INLINE Int128 wide_divide(Int128 dividend, Int128 divisor, Rounding rounding)
{
    UInt128 top = wide_abs(dividend), bottom = wide_abs(divisor);
    UInt128 quotient = (top | bottom) >> 64 ? top / bottom : (uint64_t)top / (uint64_t)bottom;
    UInt128 remainder = top - quotient * bottom;
    bool negative = (dividend < 0) != (divisor < 0);
    if (rounding == ROUND_HALF_AWAY)
        quotient += remainder >= bottom - remainder;
    else if (rounding == (negative ? ROUND_FLOOR : ROUND_CEILING))
        quotient += remainder != 0;
    return (Int128)(negative ? -quotient : quotient);
}

enum { NUMERIC_LEAST_SIGNIFICANT_DIGITS = 16 }; /* of an inexact result */
