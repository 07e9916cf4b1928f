/* Numerics as GMP integers, for what does not fit in 128 bits. GMP aborts when it runs out of memory, so callers
 * keep operands within a small multiple of the type's limits. */
#pragma once
#include "engine/types/numeric/numeric.h"
#include <gmp.h>

static inline void big_scope_end(mpz_t *integer)
{
    mpz_clear(*integer);
}

/* Declares an integer that starts at 0 and is freed at the end of its scope. */
#define BIG(name)                                       \
    __attribute__((cleanup(big_scope_end))) mpz_t name; \
    mpz_init(name)

/* The bytes of a NUMERIC_BIG are the 64-bit words of its magnitude, lowest first; this bit of `low` is its sign. */
enum { NUMERIC_BIG_NEGATIVE = 1 << 16 };

void big_set_int128(mpz_t out, Int128 integer);
/* The magnitude must be below 2^127. */
Int128 big_to_int128(const mpz_t integer);
/* A finite n times 10^scale, rounded half away from zero. */
void big_set_numeric(mpz_t out, Numeric n, int scale);
/* coefficient / 10^scale; fails if that is past the limits. */
MUST_USE bool big_to_numeric(Context *cx, const mpz_t coefficient, int scale, Numeric *result);
/* The same for a step on the way to a result, which may have more digits before the point than the type allows. */
Numeric big_to_operand(Context *cx, const mpz_t coefficient, int scale);
/* The decimals that the operator / gives its result. */
int big_quotient_scale(Numeric a, Numeric b);
/* Applies a GMP operation to the coefficients of two finite numbers, at the larger of their scales. */
MUST_USE bool big_combine(Context *cx, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Numeric a, Numeric b,
                          Numeric *result);
bool fail_numeric_overflow(Context *cx);

/* Multiplies by 10^digits, which may be negative. */
void big_shift(mpz_t integer, int digits, Rounding rounding);
void big_divide(mpz_t quotient, const mpz_t dividend, const mpz_t divisor, Rounding rounding);
/* Decimal digits in the magnitude; 1 for zero. */
int big_digits(const mpz_t integer);
/* Drops up to `scale` zeros from the end of a coefficient, and returns the scale that is left. */
int big_trim(mpz_t coefficient, int scale);
