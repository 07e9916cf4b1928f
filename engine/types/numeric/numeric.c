/* Order, hash and arithmetic of numerics. Each operation tries 128-bit coefficients first, then GMP. */
#include "engine/base/hash.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/inline.h"

#define E6 INT64_C(1000000)
#define E18 (E6 * E6 * E6)
#define SIX_FROM(x) (x), (x)*10, (x)*100, (x)*1000, (x)*10000, (x)*100000
#define EIGHTEEN_FROM(x) SIX_FROM(x), SIX_FROM((x)*E6), SIX_FROM((x)*E6 *E6)
#define E36 ((Int128)E18 * E18)

const int64_t powers_of_ten[INT64_DIGITS + 1] = {EIGHTEEN_FROM(INT64_C(1)), E18};
const Int128 wide_powers_of_ten[INT128_DIGITS + 1] = {EIGHTEEN_FROM((Int128)1), EIGHTEEN_FROM((Int128)E18), E36,
                                                      E36 * 10, E36 * 100};

static bool are_inline(Numeric a, Numeric b)
{
    return numeric_form(a) == NUMERIC_INLINE && numeric_form(b) == NUMERIC_INLINE;
}

static bool are_finite(Numeric a, Numeric b)
{
    return numeric_is_finite(a) && numeric_is_finite(b);
}

static int larger_scale(Numeric a, Numeric b)
{
    return MAX(numeric_scale(a), numeric_scale(b));
}

/* The coefficients at the larger scale, if 128 bits hold them. */
INLINE bool align_inline(Numeric a, Numeric b, Int128 *x, Int128 *y)
{
    *x = numeric_coefficient(a);
    *y = numeric_coefficient(b);
    int gap = numeric_scale(a) - numeric_scale(b);
    return are_inline(a, b) && (gap >= 0 ? wide_scale_up(y, gap) : wide_scale_up(x, -gap));
}

/* The infinity with this sign, or NaN for no sign. */
static Numeric infinity_of(int sign)
{
    return sign > 0 ? NUMERIC_INFINITY : sign < 0 ? NUMERIC_MINUS_INFINITY : NUMERIC_NAN;
}

int numeric_sign(Numeric n)
{
    if (numeric_form(n) == NUMERIC_INLINE)
        return COMPARE(numeric_coefficient(n), 0);
    bool negative = numeric_form(n) == NUMERIC_BIG ? n.low & NUMERIC_BIG_NEGATIVE : (int64_t)n.high < 0;
    return negative ? -1 : 1;
}

static int special_rank(Numeric n)
{
    return numeric_is_finite(n) ? 0 : (int)n.high;
}

static int compare_slowly(Numeric a, Numeric b)
{
    if (!are_finite(a, b))
        return COMPARE(special_rank(a), special_rank(b));
    BIG(x);
    BIG(y);
    big_set_numeric(x, a, larger_scale(a, b));
    big_set_numeric(y, b, larger_scale(a, b));
    return COMPARE(mpz_cmp(x, y), 0);
}

int numeric_compare(Numeric a, Numeric b)
{
    Int128 x, y;
    return LIKELY(align_inline(a, b, &x, &y)) ? COMPARE(x, y) : compare_slowly(a, b);
}

static Numeric trim_inline(Int128 coefficient, int scale)
{
    for (; scale > 0 && coefficient != (int64_t)coefficient && coefficient % 10 == 0; scale--)
        coefficient /= 10;
    if (coefficient != (int64_t)coefficient)
        return numeric_inline(coefficient, scale);
    int64_t narrow = (int64_t)coefficient;
    for (scale = narrow ? scale : 0; scale > 0 && narrow % 10 == 0; scale--)
        narrow /= 10;
    return numeric_inline(narrow, scale);
}

static uint64_t hash_inline(Int128 coefficient, int scale)
{
    Numeric n = trim_inline(coefficient, scale);
    coefficient = numeric_coefficient(n);
    if (numeric_scale(n) == 0 && coefficient == (int64_t)coefficient)
        return hash_int((uint64_t)coefficient);
    return hash_int(hash_combine(n.high, n.low));
}

uint64_t numeric_hash(Numeric n)
{
    if (numeric_form(n) == NUMERIC_INLINE)
        return hash_inline(numeric_coefficient(n), numeric_scale(n));
    if (!numeric_is_finite(n))
        return hash_int(~n.high);
    BIG(coefficient);
    big_set_numeric(coefficient, n, numeric_scale(n));
    int scale = big_trim(coefficient, numeric_scale(n));
    if (mpz_sizeinbase(coefficient, 2) <= NUMERIC_INLINE_BITS)
        return hash_inline(big_to_int128(coefficient), scale);
    return hash_bytes(mpz_limbs_read(coefficient), mpz_size(coefficient) * sizeof(mp_limb_t));
}

Numeric numeric_trim(Context *cx, Numeric n)
{
    if (numeric_form(n) != NUMERIC_BIG)
        return numeric_is_finite(n) ? trim_inline(numeric_coefficient(n), numeric_scale(n)) : n;
    BIG(coefficient);
    big_set_numeric(coefficient, n, numeric_scale(n));
    int scale = big_trim(coefficient, numeric_scale(n));
    Numeric trimmed;
    return big_to_numeric(cx, coefficient, scale, &trimmed) ? trimmed : n;
}

int numeric_exponent(Numeric n)
{
    if (numeric_form(n) == NUMERIC_INLINE)
        return numeric_sign(n) ? wide_digits(numeric_coefficient(n)) - 1 - numeric_scale(n) : 0;
    BIG(coefficient);
    big_set_numeric(coefficient, n, numeric_scale(n));
    return big_digits(coefficient) - 1 - numeric_scale(n);
}

Numeric numeric_negate(Numeric n)
{
    if (numeric_form(n) == NUMERIC_INLINE)
        return numeric_inline(-numeric_coefficient(n), numeric_scale(n));
    if (numeric_form(n) == NUMERIC_BIG)
        return (Numeric){n.low ^ NUMERIC_BIG_NEGATIVE, n.high};
    return numeric_is_nan(n) ? n : infinity_of(-numeric_sign(n));
}

Numeric numeric_abs(Numeric n)
{
    return numeric_sign(n) < 0 ? numeric_negate(n) : n;
}

bool numeric_add(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    Int128 x, y;
    if (LIKELY(align_inline(a, b, &x, &y) && numeric_fits_inline(x + y)))
        return numeric_give(numeric_inline(x + y, larger_scale(a, b)), result);
    if (are_finite(a, b))
        return big_combine(cx, mpz_add, a, b, result);
    if (numeric_is_nan(a) || numeric_is_nan(b))
        return numeric_give(NUMERIC_NAN, result);
    return numeric_give(infinity_of(special_rank(a) + special_rank(b)), result);
}

bool numeric_subtract(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    return numeric_add(cx, a, numeric_negate(b), result);
}

static bool multiply_slowly(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    if (numeric_is_nan(a) || numeric_is_nan(b))
        return numeric_give(NUMERIC_NAN, result);
    if (!are_finite(a, b))
        return numeric_give(infinity_of(numeric_sign(a) * numeric_sign(b)), result);
    BIG(x);
    BIG(y);
    big_set_numeric(x, a, numeric_scale(a));
    big_set_numeric(y, b, numeric_scale(b));
    mpz_mul(x, x, y);
    int exact_scale = numeric_scale(a) + numeric_scale(b), scale = MIN(exact_scale, NUMERIC_MAX_SCALE);
    big_shift(x, scale - exact_scale, ROUND_HALF_AWAY);
    return big_to_numeric(cx, x, scale, result);
}

bool numeric_multiply(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    Int128 x = numeric_coefficient(a), y = numeric_coefficient(b);
    int scale = numeric_scale(a) + numeric_scale(b);
    if (LIKELY(are_inline(a, b) && wide_bits(x) + wide_bits(y) <= NUMERIC_INLINE_BITS && scale <= NUMERIC_MAX_SCALE))
        return numeric_give(numeric_inline(x * y, scale), result);
    return multiply_slowly(cx, a, b, result);
}

/* a / b with `scale` decimals, where b is not zero. False if the result or a step is too large. */
INLINE bool wide_quotient(Int128 a, int a_scale, Int128 b, int b_scale, int scale, Rounding rounding, Numeric *result)
{
    int shift = scale + b_scale - a_scale;
    if (shift < 0 && !wide_scale_up(&b, -shift))
        return false;
    Int128 earlier = 0; /* long division: the digits so far, in their places */
    while (shift > 0 && !wide_scale_up(&a, shift)) {
        int digits = MIN((123 - wide_bits(a)) * 3 / 10, shift); /* as many as fit */
        if (digits <= 0 || !wide_scale_up(&a, digits))
            return false;
        shift -= digits;
        Int128 part = a / b;
        a -= part * b;
        if (!wide_scale_up(&part, shift) || !numeric_fits_inline(part))
            return false;
        earlier += part;
    }
    Int128 quotient = earlier + wide_divide(a, b, rounding);
    *result = numeric_inline(quotient, scale);
    return numeric_fits_inline(quotient);
}

static bool divide_slowly(Context *cx, Numeric a, Numeric b, int scale, Rounding rounding, Numeric *result)
{
    if (numeric_is_nan(a) || numeric_is_nan(b))
        return numeric_give(NUMERIC_NAN, result);
    if (numeric_sign(b) == 0)
        return fail_division_by_zero(cx);
    if (!numeric_is_finite(b))
        return numeric_give(numeric_is_finite(a) ? numeric_from_int(0) : NUMERIC_NAN, result);
    if (!numeric_is_finite(a))
        return numeric_give(infinity_of(numeric_sign(a) * numeric_sign(b)), result);
    BIG(x);
    BIG(y);
    int divisor_scale = MAX(numeric_scale(b), numeric_scale(a) - scale);
    big_set_numeric(x, a, divisor_scale + scale);
    big_set_numeric(y, b, divisor_scale);
    big_divide(x, x, y, rounding);
    return big_to_numeric(cx, x, scale, result);
}

bool numeric_divide_to(Context *cx, Numeric a, Numeric b, int scale, Rounding rounding, Numeric *result)
{
    Int128 x = numeric_coefficient(a), y = numeric_coefficient(b);
    if (are_inline(a, b) && y != 0 && wide_quotient(x, numeric_scale(a), y, numeric_scale(b), scale, rounding, result))
        return true;
    return divide_slowly(cx, a, b, scale, rounding, result);
}

/* Where a number's first group of four digits stands, counting groups from the point, and the digits in it. */
typedef struct LeadingGroup {
    int weight;
    int value;
} LeadingGroup;

static LeadingGroup wide_leading_group(Int128 coefficient, int scale)
{
    if (coefficient == 0)
        return (LeadingGroup){0, 0};
    int weight = (wide_digits(coefficient) - 1 - scale) >> 2, below = 4 * weight + scale;
    Int128 magnitude = (Int128)wide_abs(coefficient);
    return (LeadingGroup){weight,
                          (int)(below <= 0 ? magnitude * powers_of_ten[-below]
                                           : wide_divide(magnitude, wide_powers_of_ten[below], ROUND_TOWARD_ZERO))};
}

/* The decimals of a quotient. PostgreSQL estimates its size in groups of four digits, and the result shows it. */
static int quotient_scale(LeadingGroup dividend, LeadingGroup divisor, int operand_scale)
{
    int weight = dividend.weight - divisor.weight - (dividend.value <= divisor.value);
    int scale = MAX(NUMERIC_LEAST_SIGNIFICANT_DIGITS - 4 * weight, operand_scale);
    return MIN(scale, NUMERIC_MAX_PRECISION);
}

static LeadingGroup leading_group(Numeric n)
{
    if (numeric_form(n) == NUMERIC_INLINE)
        return wide_leading_group(numeric_coefficient(n), numeric_scale(n));
    if (!numeric_is_finite(n))
        return (LeadingGroup){0, 0};
    int weight = numeric_exponent(n) >> 2;
    BIG(group);
    big_set_numeric(group, numeric_abs(n), numeric_scale(n));
    big_shift(group, -(4 * weight + numeric_scale(n)), ROUND_TOWARD_ZERO);
    return (LeadingGroup){weight, (int)mpz_get_si(group)};
}

int big_quotient_scale(Numeric a, Numeric b)
{
    return quotient_scale(leading_group(a), leading_group(b), larger_scale(a, b));
}

bool numeric_divide(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    return numeric_divide_to(cx, a, b, big_quotient_scale(a, b), ROUND_HALF_AWAY, result);
}

bool numeric_modulo(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    if (numeric_is_nan(a) || numeric_is_nan(b))
        return numeric_give(NUMERIC_NAN, result);
    if (numeric_sign(b) == 0)
        return fail_division_by_zero(cx);
    if (!are_finite(a, b))
        return numeric_give(numeric_is_finite(a) ? a : NUMERIC_NAN, result);
    Int128 x, y;
    if (align_inline(a, b, &x, &y)) /* one of the two was not scaled up, and bounds the remainder */
        return numeric_give(numeric_inline(x % y, larger_scale(a, b)), result);
    return big_combine(cx, mpz_tdiv_r, a, b, result);
}

static bool round_slowly(Context *cx, Numeric n, int scale, Rounding rounding, Numeric *result)
{
    BIG(coefficient);
    big_set_numeric(coefficient, n, numeric_scale(n));
    big_shift(coefficient, scale - numeric_scale(n), rounding);
    big_shift(coefficient, MAX(-scale, 0), rounding);
    return big_to_numeric(cx, coefficient, MAX(scale, 0), result);
}

bool numeric_round(Context *cx, Numeric n, int64_t scale, Rounding rounding, Numeric *result)
{
    if (!numeric_is_finite(n) || scale == numeric_scale(n))
        return numeric_give(n, result);
    scale = MAX(scale, -(NUMERIC_MAX_INTEGER_DIGITS + 1));
    scale = MIN(scale, NUMERIC_MAX_SCALE);
    if (numeric_form(n) == NUMERIC_INLINE && scale >= 0 &&
        wide_quotient(numeric_coefficient(n), numeric_scale(n), 1, 0, (int)scale, rounding, result))
        return true;
    return round_slowly(cx, n, (int)scale, rounding, result);
}
