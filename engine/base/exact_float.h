/* Floating-point division that knows its own error. Nothing here branches, so loops over it vectorise. */
#pragma once
#include "engine/base/base.h"

typedef union DoubleBits {
    double real;
    uint64_t bits;
} DoubleBits;

enum { MOST_EXACT_POWER_OF_TEN = 22 };

static inline double exact_power_of_ten(size_t exponent)
{
    static const double powers[MOST_EXACT_POWER_OF_TEN + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return powers[exponent];
}

/* What rounding took from a * b, by Dekker's method: halves of 26 bits multiply exactly. */
INLINE double product_error(double a, double b)
{
    const double splitter = 0x1p27 + 1;
    double a_high = a * splitter - (a * splitter - a), a_low = a - a_high;
    double b_high = b * splitter - (b * splitter - b), b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

typedef struct Quotient {
    double value, remainder;
    double step; /* what the remainder would gain from the next double below */
} Quotient;

/* Divides a whole number, given as its nearest double and what that leaves out. Neither is negative but `rest`. */
INLINE Quotient divide_closely(double rounded, double rest, double divisor)
{
    const uint64_t exponent = 0x7ff0000000000000;
    double guess = rounded / divisor, left = rounded - guess * divisor - product_error(guess, divisor) + rest;
    DoubleBits better = {guess + left / divisor}, below = {.bits = (better.bits - 1) & exponent};
    return (Quotient){better.real, left - (better.real - guess) * divisor, below.real * 0x1p-52 * divisor};
}

/* False where it is too near to call. */
INLINE bool is_under_half(double remainder, double unit)
{
    return __builtin_fabs(remainder) <= 0.4999 * unit;
}
