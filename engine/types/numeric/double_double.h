/* Numbers held as the sum of two doubles, which gives about 31 digits (Dekker, 1971). For KERNEL bodies, where fma() is
 * one instruction. */
#pragma once
#include "engine/base/base.h"
#include <math.h>

typedef struct DoubleDouble {
    double high, low; /* `low` is within half a unit in the last place of `high` */
} DoubleDouble;

/* These two are exact. */
INLINE DoubleDouble dd_sum(double a, double b)
{
    double sum = a + b, part_of_b = sum - a;
    return (DoubleDouble){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

INLINE DoubleDouble dd_product(double a, double b)
{
    double product = a * b;
    return (DoubleDouble){product, fma(a, b, -product)};
}

/* Adds a term that is small beside it. */
INLINE DoubleDouble dd_adjust(DoubleDouble a, double small)
{
    double rest = a.low + small, high = a.high + rest;
    return (DoubleDouble){high, rest - (high - a.high)};
}

/* Its error is relative to the operands, not to their sum. */
INLINE DoubleDouble dd_add(DoubleDouble a, DoubleDouble b)
{
    DoubleDouble sum = dd_sum(a.high, b.high);
    return dd_sum(sum.high, sum.low + (a.low + b.low));
}

INLINE DoubleDouble dd_multiply(DoubleDouble a, DoubleDouble b)
{
    return dd_adjust(dd_product(a.high, b.high), fma(a.high, b.low, a.low * b.high));
}

INLINE DoubleDouble dd_divide(DoubleDouble a, DoubleDouble b)
{
    double quotient = a.high / b.high;
    double remainder = fma(-quotient, b.high, a.high) + fma(-quotient, b.low, a.low);
    return dd_adjust((DoubleDouble){quotient}, remainder / b.high);
}
