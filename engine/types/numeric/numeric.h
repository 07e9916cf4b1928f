/* Exact decimal arithmetic, with PostgreSQL's limits and display scales.
 * A result that is too large to be inline goes to cx->arena; one past the limits fails with 22003. */
#pragma once
#include "engine/types/type.h"

enum {
    NUMERIC_MAX_INTEGER_DIGITS = 131072,
    NUMERIC_MAX_PRECISION = 1000, /* of numeric(p, s), and the most decimals that an inexact result is given */
    NUMERIC_INLINE_DIGITS = 33,   /* any coefficient this short is inline */
    INT64_DIGITS = 18,            /* the largest power of ten in each width */
    INT128_DIGITS = 38,
};
extern const int64_t powers_of_ten[INT64_DIGITS + 1];
extern const Int128 wide_powers_of_ten[INT128_DIGITS + 1];

/* The special values keep their rank in `high`: they sort as -Infinity, numbers, Infinity, NaN. */
#define NUMERIC_NAN ((Numeric){NUMERIC_SPECIAL, 2})
#define NUMERIC_INFINITY ((Numeric){NUMERIC_SPECIAL, 1})
#define NUMERIC_MINUS_INFINITY ((Numeric){NUMERIC_SPECIAL, UINT64_MAX})

static inline bool numeric_is_finite(Numeric n)
{
    return numeric_form(n) != NUMERIC_SPECIAL;
}

static inline bool numeric_is_nan(Numeric n)
{
    return !numeric_is_finite(n) && n.high == NUMERIC_NAN.high;
}

static inline bool numeric_fits_inline(Int128 coefficient)
{
    const UInt128 largest = ((UInt128)1 << NUMERIC_INLINE_BITS) - 1;
    return (UInt128)coefficient + largest <= 2 * largest;
}

/* The modifier of numeric(precision, scale), and its parts. The scale may be negative. */
static inline int32_t numeric_typmod(int precision, int scale)
{
    return (precision << 16 | (scale & 0x7ff)) + 4;
}

static inline int numeric_typmod_precision(int32_t typmod)
{
    return (typmod - 4) >> 16;
}

static inline int numeric_typmod_scale(int32_t typmod)
{
    return (((typmod - 4) & 0x7ff) ^ 0x400) - 0x400;
}

/* -1, 0 or 1; NaN counts as positive. */
int numeric_sign(Numeric n);
int numeric_compare(Numeric a, Numeric b);
/* An integer k that fits int64_t hashes to hash_int(k), whatever its scale. */
uint64_t numeric_hash(Numeric n);

Numeric numeric_negate(Numeric n);
Numeric numeric_abs(Numeric n);
MUST_USE bool numeric_add(Context *cx, Numeric a, Numeric b, Numeric *result);
MUST_USE bool numeric_subtract(Context *cx, Numeric a, Numeric b, Numeric *result);
MUST_USE bool numeric_multiply(Context *cx, Numeric a, Numeric b, Numeric *result);
/* The operator /: at least 16 significant digits, and no fewer decimals than either operand. */
MUST_USE bool numeric_divide(Context *cx, Numeric a, Numeric b, Numeric *result);
/* The remainder has the sign of `a`. */
MUST_USE bool numeric_modulo(Context *cx, Numeric a, Numeric b, Numeric *result);

typedef enum { ROUND_HALF_AWAY, ROUND_TOWARD_ZERO, ROUND_FLOOR, ROUND_CEILING } Rounding;
/* The quotient with exactly `scale` decimals. */
MUST_USE bool numeric_divide_to(Context *cx, Numeric a, Numeric b, int scale, Rounding rounding, Numeric *result);
/* With exactly `scale` decimals; a negative scale rounds to tens, hundreds and so on. */
MUST_USE bool numeric_round(Context *cx, Numeric n, int64_t scale, Rounding rounding, Numeric *result);
/* Without zeros at the end of its decimals. */
Numeric numeric_trim(Context *cx, Numeric n);
/* The power of ten of a finite number's first digit: 2 for 345, -2 for 0.01, and 0 for zero. */
int numeric_exponent(Numeric n);

static inline Numeric numeric_from_int(int64_t integer)
{
    return numeric_inline(integer, 0);
}

/* coefficient / 10^scale, for a scale from 0 to NUMERIC_MAX_SCALE. */
Numeric numeric_from_int128(Context *cx, Int128 coefficient, int scale);
/* Rounded to this many significant digits: 15 for a float8, 6 for a float4. */
Numeric numeric_from_double(Context *cx, double real, int digits);
/* n * 10^scale, rounded half away from zero. False, with no error, if that does not fit or n is not finite. */
MUST_USE bool numeric_to_int128(Numeric n, int scale, Int128 *result);
MUST_USE bool numeric_to_int(Numeric n, int64_t *result);
/* The nearest double, which is infinite or zero for a number beyond its range. */
double numeric_to_double(Numeric n);

/* Anything that the type's text form allows; else 22P02. */
MUST_USE bool numeric_parse(Context *cx, Text text, Numeric *result);
void numeric_print(Numeric n, Buffer *out);
