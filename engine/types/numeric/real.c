/* An estimate settles most short results, and MPFR the rest. */
#include "engine/types/numeric/real.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/real_estimate.h"
#include <mpfr.h>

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
    if (real_estimate(function, a, b, scale, result))
        return true;
    BIG(coefficient);
    compute_precisely(function, a, b, MAX(whole_digits + scale, 0), scale, coefficient);
    return big_to_numeric(cx, coefficient, scale, result) && context_check(cx);
}
