#include "engine/types/numeric/real_estimate.h"
#include "engine/base/cpu.h"
#include "engine/types/numeric/double_double.h"
#include "engine/types/numeric/inline.h"
#include <mpfr.h>
#include <pthread.h>

enum { TABLE_BITS = 6, TABLE_SIZE = 1 << TABLE_BITS, STEPS = TABLE_SIZE * TABLE_SIZE };
enum { LARGEST_EXPONENT = 100, MOST_COEFFICIENT_BITS = 100 };

/* Bounds the relative error of exponential() and the absolute error of logarithm(), with a margin of about ten. */
static const double epsilon = 1e-27;

static struct {
    DoubleDouble step;                                 /* ln(2) / STEPS */
    DoubleDouble coarse[TABLE_SIZE], fine[TABLE_SIZE]; /* 2^(i / TABLE_SIZE) and 2^(i / STEPS) */
    DoubleDouble tens[INT128_DIGITS + 1], tenths[INT128_DIGITS + 1];
} tables;

static DoubleDouble take_double_double(mpfr_t x)
{
    double high = mpfr_get_d(x, MPFR_RNDN);
    mpfr_sub_d(x, x, high, MPFR_RNDN);
    return (DoubleDouble){high, mpfr_get_d(x, MPFR_RNDN)};
}

static DoubleDouble power_of(mpfr_t scratch, unsigned long base, double exponent)
{
    mpfr_set_d(scratch, exponent, MPFR_RNDN);
    mpfr_ui_pow(scratch, base, scratch, MPFR_RNDN);
    return take_double_double(scratch);
}

static void fill_tables(void)
{
    mpfr_t x;
    mpfr_init2(x, 128);
    mpfr_const_log2(x, MPFR_RNDN);
    mpfr_div_ui(x, x, STEPS, MPFR_RNDN);
    tables.step = take_double_double(x);
    for (int i = 0; i < TABLE_SIZE; i++) {
        tables.coarse[i] = power_of(x, 2, (double)i / TABLE_SIZE);
        tables.fine[i] = power_of(x, 2, (double)i / STEPS);
    }
    for (int i = 0; i <= INT128_DIGITS; i++) {
        tables.tens[i] = power_of(x, 10, i);
        tables.tenths[i] = power_of(x, 10, -i);
    }
    mpfr_clear(x);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

INLINE bool from_numeric(Numeric n, DoubleDouble *result)
{
    enum { LOW_BITS = 50 };
    Int128 coefficient = numeric_coefficient(n);
    if (numeric_form(n) != NUMERIC_INLINE || wide_bits(coefficient) > MOST_COEFFICIENT_BITS ||
        numeric_scale(n) > INT128_DIGITS)
        return false;
    DoubleDouble whole = dd_sum((double)(int64_t)(coefficient >> LOW_BITS) * (double)(INT64_C(1) << LOW_BITS),
                                (double)(int64_t)(coefficient & ((INT64_C(1) << LOW_BITS) - 1)));
    *result = dd_multiply(whole, tables.tenths[numeric_scale(n)]);
    return true;
}

INLINE double power_of_two(int64_t exponent)
{
    double power;
    memcpy(&power, &(int64_t){(exponent + 1023) << 52}, sizeof(power));
    return power;
}

/* e^x is 2^(steps / STEPS) * e^r, where r is below 1e-4, so that a few terms of its series are enough. */
INLINE DoubleDouble exponential(DoubleDouble x)
{
    double whole_steps = rint(x.high * (STEPS / M_LN2));
    DoubleDouble r = dd_add(x, dd_multiply((DoubleDouble){-whole_steps}, tables.step));
    DoubleDouble square = dd_multiply(r, r);
    double tail = square.high * r.high * (1.0 / 6 + r.high * (1.0 / 24 + r.high * (1.0 / 120 + r.high * (1.0 / 720))));
    DoubleDouble series = dd_add((DoubleDouble){1}, dd_add(r, (DoubleDouble){square.high / 2, square.low / 2 + tail}));

    int64_t steps = (int64_t)whole_steps;
    DoubleDouble root =
        dd_multiply(tables.coarse[steps >> TABLE_BITS & (TABLE_SIZE - 1)], tables.fine[steps & (TABLE_SIZE - 1)]);
    double octaves = power_of_two(steps >> 2 * TABLE_BITS);
    return dd_multiply((DoubleDouble){root.high * octaves, root.low * octaves}, series);
}

/* One of Newton's steps from the logarithm of a double. */
INLINE DoubleDouble logarithm(DoubleDouble x)
{
    double rough = log(x.high);
    DoubleDouble near_one = dd_multiply(x, exponential((DoubleDouble){-rough}));
    double excess = (near_one.high - 1) + near_one.low;
    return dd_sum(rough, excess - excess * excess / 2);
}

INLINE bool round_safely(DoubleDouble value, double error, int scale, Numeric *result)
{
    DoubleDouble scaled = dd_multiply(value, tables.tens[scale]);
    double upper = rint(scaled.high * 0x1p-32);
    DoubleDouble rest = dd_sum(scaled.high - upper * 0x1p32, scaled.low);
    double lower = rint(rest.high), fraction = (rest.high - lower) + rest.low;
    if (!(fabs(scaled.high) < 0x1p90 && fabs(fraction) + error * tables.tens[scale].high < 0.5 - 0x1p-40))
        return false;
    *result = numeric_inline((Int128)(int64_t)upper * (INT64_C(1) << 32) + (int64_t)lower, scale);
    return true;
}

KERNEL(bool, estimate, (RealFunction function, Numeric a, Numeric b, int scale, Numeric *result),
       (function, a, b, scale, result))
{
    DoubleDouble value, second = {0};
    if (!from_numeric(a, &value) || (function >= REAL_LOG && !from_numeric(b, &second)))
        return false;
    double error = 0; /* absolute */
    if (function != REAL_EXP) {
        value = logarithm(value);
        error = epsilon;
    }
    if (function == REAL_LOG) {
        DoubleDouble ln_base = logarithm(second);
        value = dd_divide(value, ln_base);
        error = epsilon * (1 + fabs(value.high)) / fabs(ln_base.high);
    } else if (function == REAL_POWER) {
        value = dd_multiply(value, second);
        error = epsilon * fabs(second.high);
    }
    if (function == REAL_EXP || function == REAL_POWER) {
        if (!(fabs(value.high) < LARGEST_EXPONENT && error < 1e-10))
            return false;
        value = exponential(value);
        error = (error + epsilon) * value.high;
    }
    return round_safely(value, error, scale, result);
}

bool real_estimate(RealFunction function, Numeric a, Numeric b, int scale, Numeric *result)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    return scale <= INT128_DIGITS && estimate(function, a, b, scale, result);
}
