#include "engine/types/numeric/big.h"

enum { WORD = sizeof(uint64_t), LOWEST_FIRST = -1, NATIVE_BYTES = 0 };

static void set_words(mpz_t out, const void *words, size_t count, bool negative)
{
    mpz_import(out, count, LOWEST_FIRST, WORD, NATIVE_BYTES, 0, words);
    if (negative)
        mpz_neg(out, out);
}

void big_set_int128(mpz_t out, Int128 integer)
{
    UInt128 magnitude = integer < 0 ? -(UInt128)integer : (UInt128)integer;
    set_words(out, (uint64_t[]){(uint64_t)magnitude, (uint64_t)(magnitude >> 64)}, 2, integer < 0);
}

Int128 big_to_int128(const mpz_t integer)
{
    Int128 magnitude = (Int128)((UInt128)mpz_getlimbn(integer, 1) << 64 | mpz_getlimbn(integer, 0));
    return mpz_sgn(integer) < 0 ? -magnitude : magnitude;
}

void big_set_numeric(mpz_t out, Numeric n, int scale)
{
    assert(numeric_is_finite(n));
    if (numeric_form(n) == NUMERIC_INLINE) {
        big_set_int128(out, numeric_coefficient(n));
    } else {
        Text bytes = numeric_big_bytes(n);
        set_words(out, bytes.data, bytes.length / WORD, n.low & NUMERIC_BIG_NEGATIVE);
    }
    big_shift(out, scale - numeric_scale(n), ROUND_HALF_AWAY);
}

bool fail_numeric_overflow(Context *cx)
{
    return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "value overflows numeric format");
}

Numeric big_to_operand(Context *cx, const mpz_t coefficient, int scale)
{
    assert(scale >= 0 && scale <= NUMERIC_MAX_SCALE);
    if (mpz_sizeinbase(coefficient, 2) <= NUMERIC_INLINE_BITS)
        return numeric_inline(big_to_int128(coefficient), scale);
    size_t length = mpz_size(coefficient) * WORD;
    return (Numeric){length << 32 | (mpz_sgn(coefficient) < 0 ? NUMERIC_BIG_NEGATIVE : 0) | (unsigned)scale << 2 |
                         NUMERIC_BIG,
                     (uintptr_t)arena_copy(cx->arena, mpz_limbs_read(coefficient), length)};
}

bool big_to_numeric(Context *cx, const mpz_t coefficient, int scale, Numeric *result)
{
    int most_digits = NUMERIC_MAX_INTEGER_DIGITS + scale;
    if (scale > NUMERIC_MAX_SCALE ||
        (mpz_sizeinbase(coefficient, 10) > (size_t)most_digits && big_digits(coefficient) > most_digits))
        return fail_numeric_overflow(cx);
    *result = big_to_operand(cx, coefficient, scale);
    return true;
}

static void set_power_of_ten(mpz_t out, int exponent)
{
    if (exponent <= INT128_DIGITS)
        big_set_int128(out, wide_powers_of_ten[exponent]);
    else
        mpz_ui_pow_ui(out, 10, (unsigned long)exponent);
}

void big_shift(mpz_t integer, int digits, Rounding rounding)
{
    if (digits == 0 || mpz_sgn(integer) == 0)
        return;
    if (digits > 0 && digits <= INT64_DIGITS) {
        mpz_mul_si(integer, integer, powers_of_ten[digits]);
        return;
    }
    BIG(power);
    set_power_of_ten(power, digits < 0 ? -digits : digits);
    if (digits > 0)
        mpz_mul(integer, integer, power);
    else
        big_divide(integer, integer, power, rounding);
}

static void divide_half_away(mpz_t quotient, const mpz_t dividend, const mpz_t divisor)
{
    BIG(remainder);
    bool negative = mpz_sgn(dividend) != mpz_sgn(divisor);
    mpz_tdiv_qr(quotient, remainder, dividend, divisor);
    mpz_mul_2exp(remainder, remainder, 1);
    if (mpz_cmpabs(remainder, divisor) >= 0)
        (negative ? mpz_sub_ui : mpz_add_ui)(quotient, quotient, 1);
}

void big_divide(mpz_t quotient, const mpz_t dividend, const mpz_t divisor, Rounding rounding)
{
    static void (*const dividers[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [ROUND_HALF_AWAY] = divide_half_away,
        [ROUND_TOWARD_ZERO] = mpz_tdiv_q,
        [ROUND_FLOOR] = mpz_fdiv_q,
        [ROUND_CEILING] = mpz_cdiv_q,
    };
    assert(quotient != divisor);
    dividers[rounding](quotient, dividend, divisor);
}

int big_digits(const mpz_t integer)
{
    int digits = (int)mpz_sizeinbase(integer, 10); /* may be one too many */
    BIG(least);
    set_power_of_ten(least, digits - 1);
    return digits - (digits > 1 && mpz_cmpabs(integer, least) < 0);
}

int big_trim(mpz_t coefficient, int scale)
{
    if (mpz_sgn(coefficient) == 0)
        return 0;
    BIG(ten);
    mpz_set_ui(ten, 10);
    int zeros = (int)mpz_remove(coefficient, coefficient, ten);
    big_shift(coefficient, MAX(zeros - scale, 0), ROUND_TOWARD_ZERO);
    return MAX(scale - zeros, 0);
}

bool big_combine(Context *cx, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Numeric a, Numeric b, Numeric *result)
{
    BIG(x);
    BIG(y);
    int scale = MAX(numeric_scale(a), numeric_scale(b));
    big_set_numeric(x, a, scale);
    big_set_numeric(y, b, scale);
    operation(x, x, y);
    return big_to_numeric(cx, x, scale, result);
}
