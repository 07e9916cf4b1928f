/* Extended precision settles most short results, and MPFR the rest. */
#include "engine/types/numeric/real.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/inline.h"
#include <float.h>
#include <math.h>
#include <mpfr.h>

/* With a relative error of at most half an epsilon. */
static bool to_extended(Numeric n, long double *result)
{
    if (numeric_form(n) != NUMERIC_INLINE || wide_bits(numeric_coefficient(n)) > 63 || numeric_scale(n) > INT64_DIGITS)
        return false;
    *result = (long double)(int64_t)numeric_coefficient(n) / powers_of_ten[numeric_scale(n)];
    return true;
}

/* Also gives a bound on the relative error, in epsilons: the library's own, and what the arguments' errors become. */
static long double estimate(RealFunction function, long double a, long double b, long double *error)
{
    enum { LIBRARY_ERROR = 3 };
    long double value = function == REAL_EXP ? expl(a) : logl(a);
    *error = LIBRARY_ERROR + (function == REAL_EXP ? fabsl(a) : 1 / fabsl(value));
    if (function == REAL_LOG) {
        long double ln_base = logl(b);
        *error += LIBRARY_ERROR + 1 / fabsl(ln_base);
        value /= ln_base;
    } else if (function == REAL_POWER) {
        *error = LIBRARY_ERROR + fabsl(b) + fabsl(b * value);
        value = powl(a, b);
    }
    return value;
}

/* False unless every number within the error rounds alike. */
static bool compute_quickly(RealFunction function, Numeric a, Numeric b, int scale, Numeric *result)
{
    long double x, y, error;
    if (scale > INT64_DIGITS || !to_extended(a, &x) || !to_extended(b, &y))
        return false;
    long double scaled = estimate(function, x, y, &error) * powers_of_ten[scale], whole = rintl(scaled);
    if (!(fabsl(scaled) < 0x1p62L && fabsl(scaled - whole) + fabsl(scaled) * error * LDBL_EPSILON < 0.5L))
        return false;
    *result = numeric_inline((int64_t)whole, scale);
    return true;
}

static int significant_digits(Numeric n)
{
    return MAX(numeric_exponent(n), 0) + 1 + numeric_scale(n);
}

static void set_real(mpfr_t out, Numeric n)
{
    BIG(integer);
    big_set_numeric(integer, n, numeric_scale(n));
    mpfr_set_z(out, integer, MPFR_RNDN);
    mpz_ui_pow_ui(integer, 10, (unsigned long)numeric_scale(n));
    mpfr_div_z(out, out, integer, MPFR_RNDN);
}

static void compute_precisely(RealFunction function, Numeric a, Numeric b, int digits, int scale, mpz_t coefficient)
{
    enum { GUARD_DIGITS = 25, BITS_PER_THREE_DIGITS = 10 };
    digits += GUARD_DIGITS + significant_digits(a) + significant_digits(b);
    mpfr_t x, y;
    mpfr_inits2(digits * BITS_PER_THREE_DIGITS / 3, x, y, (mpfr_ptr)NULL);
    set_real(x, a);
    set_real(y, b);
    if (function == REAL_POWER)
        mpfr_pow(x, x, y, MPFR_RNDN);
    else
        (function == REAL_EXP ? mpfr_exp : mpfr_log)(x, x, MPFR_RNDN);
    if (function == REAL_LOG) {
        mpfr_log(y, y, MPFR_RNDN);
        mpfr_div(x, x, y, MPFR_RNDN);
    }
    /* Rounding to spare digits first lets a result that is exactly halfway be seen as such. */
    int spare_digits = GUARD_DIGITS - 5;
    mpz_ui_pow_ui(coefficient, 10, (unsigned long)scale + (unsigned long)spare_digits);
    mpfr_mul_z(x, x, coefficient, MPFR_RNDN);
    mpfr_get_z(coefficient, x, MPFR_RNDN);
    big_shift(coefficient, -spare_digits, ROUND_HALF_AWAY);
    mpfr_clears(x, y, (mpfr_ptr)NULL);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* or it would outlive the thread */
}

bool numeric_real(Context *cx, RealFunction function, Numeric a, Numeric b, int whole_digits, int scale,
                  Numeric *result)
{
    if (compute_quickly(function, a, b, scale, result))
        return true;
    BIG(coefficient);
    compute_precisely(function, a, b, MAX(whole_digits + scale, 0), scale, coefficient);
    return big_to_numeric(cx, coefficient, scale, result) && context_check(cx);
}
