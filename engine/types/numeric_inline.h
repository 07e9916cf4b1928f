/* Arithmetic on coefficients that fit in 128 bits: the fast paths of numeric.c, which kernels share. */
#pragma once
#include "engine/types/numeric.h"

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

/* Where a number's first group of four digits stands, counting groups from the point, and the digits in it. */
typedef struct LeadingGroup {
    int weight;
    int value;
} LeadingGroup;

INLINE LeadingGroup wide_leading_group(Int128 coefficient, int scale)
{
    if (coefficient == 0)
        return (LeadingGroup){0, 0};
    int weight = (wide_digits(coefficient) - 1 - scale) >> 2, below = 4 * weight + scale;
    Int128 magnitude = (Int128)wide_abs(coefficient);
    return (LeadingGroup){weight,
                          (int)(below <= 0 ? magnitude * powers_of_ten[-below]
                                           : wide_divide(magnitude, wide_powers_of_ten[below], ROUND_TOWARD_ZERO))};
}

enum { NUMERIC_LEAST_SIGNIFICANT_DIGITS = 16 }; /* of an inexact result */

/* The decimals of a quotient. PostgreSQL estimates its size in groups of four digits, and the result shows it. */
static inline int quotient_scale(LeadingGroup dividend, LeadingGroup divisor, int operand_scale)
{
    int weight = dividend.weight - divisor.weight - (dividend.value <= divisor.value);
    int scale = MAX(NUMERIC_LEAST_SIGNIFICANT_DIGITS - 4 * weight, operand_scale);
    return MIN(scale, NUMERIC_MAX_PRECISION);
}

/* a / b with `scale` decimals, where b is not zero. False if 128 bits do not suffice. */
INLINE bool wide_quotient(Int128 a, int a_scale, Int128 b, int b_scale, int scale, Rounding rounding, Numeric *result)
{
    int shift = scale + b_scale - a_scale;
    if (!(shift >= 0 ? wide_scale_up(&a, shift) : wide_scale_up(&b, -shift)))
        return false;
    Int128 quotient = wide_divide(a, b, rounding);
    *result = numeric_inline(quotient, scale);
    return numeric_fits_inline(quotient);
}
