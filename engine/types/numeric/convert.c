/* Numerics to and from machine numbers. */
#include "engine/base/exact_float.h"
#include "engine/types/float_digits.h"
#include "engine/types/number_text.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/inline.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* coefficient * 10^exponent, which is well within the limits. */
static Numeric from_scientific(Context *cx, Int128 coefficient, int exponent)
{
    Int128 scaled = coefficient;
    if (wide_scale_up(&scaled, MAX(exponent, 0)) && numeric_fits_inline(scaled))
        return numeric_inline(scaled, MAX(-exponent, 0));
    BIG(big);
    big_set_int128(big, coefficient);
    big_shift(big, MAX(exponent, 0), ROUND_HALF_AWAY);
    Numeric result;
    return big_to_numeric(cx, big, MAX(-exponent, 0), &result) ? result : NUMERIC_NAN;
}

Numeric numeric_from_int128(Context *cx, Int128 coefficient, int scale)
{
    return from_scientific(cx, coefficient, -scale);
}

static FloatDigits round_exactly(double magnitude, int digits)
{
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof(text), "%.*e", digits - 1, magnitude);
    FloatDigits decimal = {0};
    const char *c = text;
    for (; *c != 'e'; c++)
        if (*c >= '0' && *c <= '9')
            decimal.significand = decimal.significand * 10 + (uint64_t)(*c - '0');
    decimal.exponent = (int)strtol(c + 1, NULL, 10) - (digits - 1);
    return decimal;
}

/* Rounding the shortest digits gives the right answer, unless they end exactly halfway or are too coarse. */
static FloatDigits round_to_digits(double magnitude, int digits)
{
    if (!isnormal(magnitude))
        return round_exactly(magnitude, digits);
    FloatDigits decimal = double_to_digits(magnitude);
    int excess = wide_digits(decimal.significand) - digits;
    if (excess <= 0)
        return decimal;
    uint64_t unit = (uint64_t)powers_of_ten[excess];
    if (decimal.significand % unit == unit / 2)
        return round_exactly(magnitude, digits);
    return (FloatDigits){(decimal.significand + unit / 2) / unit, decimal.exponent + excess};
}

Numeric numeric_from_double(Context *cx, double real, int digits)
{
    if (!isfinite(real))
        return isnan(real) ? NUMERIC_NAN : real > 0 ? NUMERIC_INFINITY : NUMERIC_MINUS_INFINITY;
    if (real == 0)
        return numeric_from_int(0);
    /* Most were written with few decimals. If 15 digits give the double back, they are the ones. */
    double millionths = rint(fabs(real) * 1e6);
    bool is_short = digits == DBL_DIG && millionths < 1e15 && millionths / 1e6 == fabs(real);
    FloatDigits decimal = is_short ? (FloatDigits){(uint64_t)millionths, -6} : round_to_digits(fabs(real), digits);
    for (; decimal.significand % 10 == 0; decimal.exponent++)
        decimal.significand /= 10;
    return from_scientific(cx, real < 0 ? -(Int128)decimal.significand : decimal.significand, decimal.exponent);
}

bool numeric_to_int128(Numeric n, int scale, Int128 *result)
{
    if (!numeric_is_finite(n))
        return false;
    int shift = scale - numeric_scale(n);
    if (numeric_form(n) == NUMERIC_INLINE) {
        *result = numeric_coefficient(n);
        if (shift >= 0 && wide_scale_up(result, shift))
            return true;
        if (shift < 0) {
            *result = -shift > INT128_DIGITS ? 0 : wide_divide(*result, wide_powers_of_ten[-shift], ROUND_HALF_AWAY);
            return true;
        }
    }
    BIG(big);
    big_set_numeric(big, n, scale);
    if (mpz_sizeinbase(big, 2) > 127)
        return false;
    *result = big_to_int128(big);
    return true;
}

bool numeric_to_int(Numeric n, int64_t *result)
{
    Int128 wide;
    if (!numeric_to_int128(n, 0, &wide) || wide != (int64_t)wide)
        return false;
    *result = (int64_t)wide;
    return true;
}

/* Reads the digits in `text`, which has room after them, times 10^exponent. */
static double read_scientific(char *text, size_t length, int exponent)
{
    text[length++] = 'e';
    length += int_print(text + length, exponent);
    double real = 0;
    double_from_digits(text, text + length, &real);
    return real;
}

static double big_to_double(Numeric n)
{
    enum { KEPT_DIGITS = 780 }; /* no number halfway between two doubles has more */
    BIG(big);
    big_set_numeric(big, n, numeric_scale(n));
    int dropped = MAX(big_digits(big) - KEPT_DIGITS, 0);
    big_shift(big, -dropped, ROUND_TOWARD_ZERO);
    char text[KEPT_DIGITS + 2 * NUMBER_TEXT_SIZE];
    size_t length = strlen(mpz_get_str(text, 10, big));
    return read_scientific(text, length, dropped - numeric_scale(n));
}

double numeric_to_double(Numeric n)
{
    if (!numeric_is_finite(n))
        return numeric_is_nan(n) ? NAN : numeric_sign(n) * (double)INFINITY;
    if (numeric_form(n) == NUMERIC_BIG)
        return big_to_double(n);
    Int128 coefficient = numeric_coefficient(n);
    if (wide_bits(coefficient) <= 53 && numeric_scale(n) <= INT64_DIGITS) /* both are exact, so one rounding */
        return (double)(int64_t)coefficient / (double)powers_of_ten[numeric_scale(n)];
    if (wide_bits(coefficient) <= 100 && numeric_scale(n) <= MOST_EXACT_POWER_OF_TEN) {
        UInt128 magnitude = wide_abs(coefficient);
        double upper = (double)(int64_t)(magnitude >> 48) * 0x1p48,
               lower = (double)(int64_t)(magnitude & UINT64_MAX >> 16);
        Quotient real = divide_closely(upper + lower, lower - (upper + lower - upper),
                                       exact_power_of_ten((size_t)numeric_scale(n)));
        if (is_under_half(real.remainder, real.step))
            return coefficient < 0 ? -real.value : real.value;
    }
    char text[2 * NUMBER_TEXT_SIZE];
    return read_scientific(text, decimal_print(text, coefficient, 0), -numeric_scale(n));
}
