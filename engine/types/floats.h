/* The order and hash of real and double precision: NaN equals itself and is largest, and -0 equals 0. */
#pragma once
#include "engine/base/hash.h"
#include <math.h>

static inline int float_order(double a, double b)
{
    return isunordered(a, b) ? COMPARE(!!isnan(a), !!isnan(b)) : COMPARE(a, b);
}

static inline uint64_t float_bits(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof(bits));
    return bits;
}

static inline uint64_t hash_float(double real)
{
    return hash_int(float_bits(isnan(real) ? NAN : real + 0.0));
}
