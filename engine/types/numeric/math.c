#include "engine/types/numeric/math.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/inline.h"
#include "engine/types/numeric/real.h"
#include <math.h>

#define ZERO numeric_from_int(0)
#define ONE numeric_from_int(1)
#define TOO_SMALL_TO_SHOW numeric_inline(0, NUMERIC_MAX_PRECISION)

/* PostgreSQL's figures: where its estimate of a result's size is near a whole number, they decide the scale. */
static const double digits_per_e = 0.434294481903252, largest_exponent_of_e = 6000;

bool check_root_domain(Context *cx, int sign)
{
    return sign >= 0 || fail(cx, SQLSTATE_INVALID_ARGUMENT_FOR_POWER, "cannot take square root of a negative number");
}

bool check_logarithm_domain(Context *cx, int sign)
{
    return sign > 0 || fail(cx, SQLSTATE_INVALID_ARGUMENT_FOR_LOG, "cannot take logarithm of %s",
                            sign ? "a negative number" : "zero");
}

bool check_power_domain(Context *cx, int base_sign, int exponent_sign, bool exponent_is_whole)
{
    if (base_sign == 0 && exponent_sign < 0)
        return fail(cx, SQLSTATE_INVALID_ARGUMENT_FOR_POWER, "zero raised to a negative power is undefined");
    return base_sign >= 0 || exponent_is_whole ||
           fail(cx, SQLSTATE_INVALID_ARGUMENT_FOR_POWER,
                "a negative number raised to a non-integer power yields a complex result");
}

/* The decimals that give a result of about 10^weight its significant digits, and no fewer than its arguments have. */
static int result_scale(int weight, Numeric a, Numeric b)
{
    int scale = MAX(NUMERIC_LEAST_SIGNIFICANT_DIGITS - weight, MAX(numeric_scale(a), numeric_scale(b)));
    return MIN(scale, NUMERIC_MAX_PRECISION);
}

/* Of a finite number: within a few units in the last place, and quicker than the nearest double. */
static double approximate(Numeric n)
{
    if (numeric_form(n) != NUMERIC_INLINE || numeric_scale(n) > INT128_DIGITS)
        return numeric_to_double(n);
    return wide_to_double(numeric_coefficient(n)) / wide_to_double(wide_powers_of_ten[numeric_scale(n)]);
}

/* The root of n * 10^shift, rounded. The square may wrap around 128 bits, since only its distance from the square of
 * an estimate is needed. False if the root is too large for that. */
static bool wide_root(Int128 n, int shift, Int128 *root)
{
    if (shift < 0 || shift > INT128_DIGITS || wide_bits(n) + wide_bits(wide_powers_of_ten[shift]) > 170)
        return false;
    UInt128 square = (UInt128)n * (UInt128)wide_powers_of_ten[shift];
    *root = wide_from_double(sqrt(wide_to_double(n) * wide_to_double(wide_powers_of_ten[shift])));
    while (*root) {
        Int128 distance = (Int128)(square - (UInt128)*root * (UInt128)*root);
        if (distance > -*root && distance <= *root)
            break;
        *root += wide_divide(distance, 2 * *root, ROUND_HALF_AWAY); /* Newton's step */
    }
    return true;
}

bool numeric_sqrt_to(Context *cx, Numeric n, int scale, Numeric *result)
{
    int shift = 2 * scale - numeric_scale(n);
    Int128 narrow;
    if (numeric_form(n) == NUMERIC_INLINE && wide_root(numeric_coefficient(n), shift, &narrow))
        return numeric_give(numeric_inline(narrow, scale), result);
    BIG(root);
    big_set_numeric(root, n, numeric_scale(n));
    big_shift(root, shift + 2, ROUND_TOWARD_ZERO); /* one more digit, cut off, is enough to round by */
    mpz_sqrt(root, root);
    big_shift(root, -1, ROUND_HALF_AWAY);
    return big_to_numeric(cx, root, scale, result);
}

bool numeric_sqrt(Context *cx, Numeric n, Numeric *result)
{
    if (!check_root_domain(cx, numeric_sign(n)))
        return false;
    if (!numeric_is_finite(n))
        return numeric_give(n, result);
    int groups_of_four = numeric_exponent(n) >> 2;
    return numeric_sqrt_to(cx, n, result_scale(2 * groups_of_four + 1, n, n), result);
}

bool numeric_exp(Context *cx, Numeric n, Numeric *result)
{
    if (!numeric_is_finite(n))
        return numeric_give(numeric_sign(n) < 0 ? ZERO : n, result);
    double x = approximate(n);
    if (fabs(x) >= largest_exponent_of_e)
        return x > 0 ? fail_numeric_overflow(cx) : numeric_give(TOO_SMALL_TO_SHOW, result);
    int weight = (int)(x * digits_per_e);
    return numeric_real(cx, REAL_EXP, n, ZERO, weight + 1, result_scale(weight, n, n), result);
}

/* log10 of the magnitude of a finite number that is not zero, whatever its size. */
static double approximate_log10(Numeric n)
{
    enum { KEPT_DIGITS = 15 };
    int exponent = numeric_exponent(n);
    Int128 leading = 1;
    if (!numeric_to_int128(numeric_abs(n), KEPT_DIGITS - exponent, &leading))
        return exponent;
    return exponent + log10((double)leading / (double)powers_of_ten[KEPT_DIGITS]);
}

/* The power of ten, roughly, of the natural logarithm of a positive number. Near 1, that is n - 1. */
static int logarithm_weight(Context *cx, Numeric n)
{
    /* Most numbers are clearly between e^0.1 and e^10, or between e^10 and e^100. */
    double size = numeric_form(n) == NUMERIC_INLINE ? approximate(n) : 1;
    if (size > 1.11 && size < 22000)
        return 0;
    if (size > 22050 && size < 1e40)
        return 1;
    Numeric distance;
    if (numeric_compare(n, numeric_inline(9, 1)) >= 0 && numeric_compare(n, numeric_inline(11, 1)) <= 0 &&
        numeric_subtract(cx, n, ONE, &distance))
        return numeric_exponent(distance);
    /* PostgreSQL looks at the first two groups of four digits only. */
    Numeric leading;
    int scale = MIN(4 - 4 * (numeric_exponent(n) >> 2), numeric_scale(n));
    return (int)log10(
        fabs(approximate_log10(numeric_round(cx, n, scale, ROUND_TOWARD_ZERO, &leading) ? leading : n) * M_LN10));
}

bool numeric_ln(Context *cx, Numeric n, Numeric *result)
{
    if (!check_logarithm_domain(cx, numeric_sign(n)))
        return false;
    if (!numeric_is_finite(n))
        return numeric_give(n, result);
    int weight = logarithm_weight(cx, n);
    return numeric_real(cx, REAL_LN, n, ZERO, weight + 1, result_scale(weight, n, n), result);
}

bool numeric_log(Context *cx, Numeric base, Numeric n, Numeric *result)
{
    if (numeric_is_nan(base) || numeric_is_nan(n))
        return numeric_give(NUMERIC_NAN, result);
    if (!check_logarithm_domain(cx, MIN(numeric_sign(base), numeric_sign(n))))
        return false;
    if (!numeric_is_finite(base) || !numeric_is_finite(n))
        return numeric_give(numeric_is_finite(base) ? n : numeric_is_finite(n) ? ZERO : NUMERIC_NAN, result);
    if (numeric_compare(base, ONE) == 0)
        return fail_division_by_zero(cx);
    int weight = logarithm_weight(cx, n) - logarithm_weight(cx, base);
    return numeric_real(cx, REAL_LOG, n, base, weight + 2, result_scale(weight, n, base), result);
}

static bool is_multiple_of(Context *cx, Numeric n, int unit)
{
    Numeric remainder;
    return !numeric_is_finite(n) || (unit == 1 && numeric_scale(n) == 0) ||
           (numeric_modulo(cx, n, numeric_from_int(unit), &remainder) && !numeric_sign(remainder));
}

/* With NaN or an infinity the rules are those of C, which sees only on which side of 1 the base is,
 * and whether the exponent is odd. */
static Numeric special_power(Context *cx, Numeric base, Numeric exponent)
{
    double x = numeric_sign(base) * exp2(numeric_compare(numeric_abs(base), ONE));
    double y = numeric_sign(exponent) * (is_multiple_of(cx, exponent, 2) ? 2 : 1);
    double power = pow(numeric_is_finite(base) ? x : numeric_to_double(base),
                       numeric_is_finite(exponent) ? y : numeric_to_double(exponent));
    return numeric_from_double(cx, power, 1);
}

/* Squares and cubes are common, and multiplying is exact. */
static bool small_power(Context *cx, Numeric base, int exponent, int scale, Numeric *result)
{
    *result = exponent ? base : ONE;
    for (int i = 1; i < exponent; i++)
        if (!numeric_multiply(cx, *result, base, result))
            return false;
    return numeric_round(cx, *result, scale, ROUND_HALF_AWAY, result);
}

static bool whole_power(Context *cx, Numeric base, Numeric exponent, int32_t times, Numeric *result)
{
    enum { SMALL_EXPONENT = 8 };
    double weight = numeric_sign(base) ? times * approximate_log10(base) : 0;
    if (weight > NUMERIC_MAX_INTEGER_DIGITS)
        return fail_numeric_overflow(cx);
    if (weight + 1 < -NUMERIC_MAX_PRECISION)
        return numeric_give(TOO_SMALL_TO_SHOW, result);
    int scale = result_scale((int)weight, base, exponent);
    if ((times >= 0 && times <= SMALL_EXPONENT) || numeric_sign(base) == 0)
        return small_power(cx, base, MIN(times, SMALL_EXPONENT), scale, result);
    return numeric_real(cx, REAL_POWER, base, exponent, (int)weight + 1, scale, result);
}

/* The size of the result is estimated from ln(base) * exponent, with eight digits. */
static bool general_power(Context *cx, Numeric base, Numeric exponent, Numeric *result)
{
    if (numeric_sign(base) == 0)
        return numeric_give(numeric_inline(0, NUMERIC_LEAST_SIGNIFICANT_DIGITS), result);
    int ln_weight = logarithm_weight(cx, base), rough_scale = MIN(MAX(8 - ln_weight, 0), NUMERIC_MAX_SCALE);
    Numeric rough;
    if (!numeric_real(cx, REAL_LN, base, ZERO, ln_weight + 1, rough_scale, &rough) ||
        !numeric_multiply(cx, rough, exponent, &rough) ||
        !numeric_round(cx, rough, rough_scale, ROUND_HALF_AWAY, &rough))
        return false;
    double of_e = approximate(rough);
    if (fabs(of_e) >= largest_exponent_of_e)
        return of_e > 0 ? fail_numeric_overflow(cx) : numeric_give(TOO_SMALL_TO_SHOW, result);
    int weight = (int)(of_e * digits_per_e);
    return numeric_real(cx, REAL_POWER, base, exponent, weight + 1, result_scale(weight, base, exponent), result);
}

bool numeric_power(Context *cx, Numeric base, Numeric exponent, Numeric *result)
{
    bool is_whole = is_multiple_of(cx, exponent, 1);
    if (!check_power_domain(cx, numeric_sign(base), numeric_sign(exponent), is_whole))
        return false;
    if (!numeric_is_finite(base) || !numeric_is_finite(exponent))
        return numeric_give(special_power(cx, base, exponent), result);
    int64_t times;
    if (is_whole && numeric_to_int(exponent, &times) && times == (int32_t)times
            ? !whole_power(cx, numeric_abs(base), exponent, (int32_t)times, result)
            : !general_power(cx, numeric_abs(base), exponent, result))
        return false;
    if (numeric_sign(base) < 0 && !is_multiple_of(cx, exponent, 2))
        *result = numeric_negate(*result);
    return true;
}
