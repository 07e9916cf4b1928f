#include "engine/base/hash.h"
#include "engine/types/numeric/math.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"
#include <stdlib.h>

enum { ROUNDS = 3000 };

static Numeric parsed(const char *text)
{
    Numeric n;
    assert_ok(numeric_parse(cx, text_of(text), &n));
    return n;
}

static const char *printed(Numeric n)
{
    Buffer out = {cx->arena};
    numeric_print(n, &out);
    return buffer_string(&out);
}

/* Not zero. The lengths fall on both sides of 64 bits and of the inline form. */
static Numeric random_numeric(void)
{
    Buffer text = {cx->arena};
    buffer_printf(&text, "%d", (int)(random_between(1, 9) * (random_next() & 1 ? 1 : -1)));
    for (int64_t digits = random_between(0, 45); digits > 0; digits--)
        buffer_add_char(&text, (char)('0' + (random_next() & 1 ? random_between(0, 9) : 0)));
    buffer_printf(&text, "e-%d", (int)random_between(0, 25));
    return parsed(buffer_string(&text));
}

static Numeric apply(bool (*operation)(Context *, Numeric, Numeric, Numeric *), Numeric a, Numeric b)
{
    Numeric result;
    assert_ok(operation(cx, a, b, &result));
    return result;
}

#define assert_same_number(a, b) ck_assert_msg(numeric_compare(a, b) == 0, "%s is not %s", printed(a), printed(b))

TEST(text_and_binary_forms_read_back)
{
    for (int i = 0; i < ROUNDS; i++) {
        Value value = value_numeric(random_numeric()), received;
        Buffer bytes = {cx->arena};
        assert_ok(type_numeric.send(cx, &type_numeric, value, &bytes));
        assert_ok(type_numeric.receive(cx, &type_numeric, NO_TYPMOD, buffer_text(&bytes), &received));
        ck_assert_str_eq(printed(received.numeric), printed(value.numeric));
        assert_same_number(parsed(printed(value.numeric)), value.numeric);
    }
}

TEST(subtraction_undoes_addition_and_the_hash_ignores_the_scale)
{
    for (int i = 0; i < ROUNDS; i++) {
        Numeric a = random_numeric(), b = random_numeric();
        Numeric again = apply(numeric_subtract, apply(numeric_add, a, b), b);
        assert_same_number(again, a);
        ck_assert_uint_eq(numeric_hash(again), numeric_hash(a));
    }
}

TEST(a_whole_number_hashes_as_an_integer)
{
    ck_assert_uint_eq(numeric_hash(parsed("-42.000")), hash_int((uint64_t)-42));
    ck_assert_uint_eq(numeric_hash(parsed("7.0000000000000000000000000000000000000000000")), hash_int(7));
    ck_assert_uint_eq(numeric_hash(parsed("0.00")), hash_int(0));
}

TEST(quotient_and_remainder_make_up_the_dividend)
{
    for (int i = 0; i < ROUNDS; i++) {
        Numeric a = random_numeric(), b = random_numeric(), whole;
        assert_ok(numeric_divide_to(cx, a, b, 0, ROUND_TOWARD_ZERO, &whole));
        assert_same_number(apply(numeric_add, apply(numeric_multiply, whole, b), apply(numeric_modulo, a, b)), a);
    }
}

TEST(a_quotient_is_within_half_of_its_last_digit)
{
    for (int i = 0; i < ROUNDS; i++) {
        Numeric a = random_numeric(), b = random_numeric(), quotient = apply(numeric_divide, a, b);
        Numeric left_over = apply(numeric_subtract, a, apply(numeric_multiply, quotient, b));
        Numeric allowed = apply(numeric_multiply, numeric_inline(5, numeric_scale(quotient) + 1), numeric_abs(b));
        ck_assert_int_le(numeric_compare(numeric_abs(left_over), allowed), 0);
    }
}

TEST(a_root_is_within_half_of_its_last_digit)
{
    for (int i = 0; i < ROUNDS; i++) {
        Numeric n = numeric_abs(random_numeric()), root;
        assert_ok(numeric_sqrt(cx, n, &root));
        Numeric half = numeric_inline(5, numeric_scale(root) + 1);
        Numeric below = apply(numeric_subtract, root, half), above = apply(numeric_add, root, half);
        ck_assert_int_le(numeric_compare(apply(numeric_multiply, below, below), n), 0);
        ck_assert_int_gt(numeric_compare(apply(numeric_multiply, above, above), n), 0);
    }
}

TEST(a_long_numeric_becomes_the_nearest_double)
{
    for (int i = 0; i < 100000; i++) {
        Int128 coefficient = (Int128)((UInt128)random_next() << 64 | random_next()) >> random_between(24, 78);
        if (i % 2) /* halfway between two doubles, or next to that */
            coefficient = ((Int128)(random_next() >> 10 | 1) * 625 * 16) + random_between(-1, 1);
        Numeric n = numeric_inline(coefficient, i % 2 ? 4 : (int)random_between(0, 24));
        Buffer text = {cx->arena};
        numeric_print(n, &text);
        if (numeric_to_double(n) != strtod(buffer_string(&text), NULL))
            ck_abort_msg("%s is not %.17g", text.data, numeric_to_double(n));
    }
}

TEST(results_past_the_limits_are_refused)
{
    Numeric huge = parsed("9e131071"), result;
    assert_fails(numeric_add(cx, huge, huge, &result), SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE);
    assert_fails(numeric_multiply(cx, huge, huge, &result), SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE);
    assert_fails(numeric_power(cx, huge, huge, &result), SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE);
    assert_fails(numeric_parse(cx, TEXT("1e999999999"), &result), SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE);
}
