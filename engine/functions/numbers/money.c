/* Arithmetic on money, its casts, and amounts in words. */
#include "engine/types/money.h"
#include "engine/functions/cast_table.h"
#include "engine/functions/numbers/floats.h"
#include "engine/functions/shared.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"

static bool add(Call *call, const Value *args, Value *result)
{
    return return_integer(call, (Int128)args[0].integer + args[1].integer, result);
}

static bool subtract(Call *call, const Value *args, Value *result)
{
    return return_integer(call, (Int128)args[0].integer - args[1].integer, result);
}

static bool is_float_at(const Call *call, size_t i)
{
    return call->function->args[i]->storage == STORAGE_FLOAT;
}

static double real_at(const Call *call, const Value *args, size_t i)
{
    return is_float_at(call, i) ? args[i].real : (double)args[i].integer;
}

static bool return_rounded(Call *call, double cents, Value *result)
{
    return fabs(cents) <= 0x1p63 ? return_integer(call, (Int128)rint(cents), result)
                                 : fail_out_of_range(call->cx, &type_money);
}

static bool multiply(Call *call, const Value *args, Value *result)
{
    if (is_float_at(call, 0) || is_float_at(call, 1))
        return return_rounded(call, real_at(call, args, 0) * real_at(call, args, 1), result);
    return return_integer(call, (Int128)args[0].integer * args[1].integer, result);
}

/* Dividing by an integer truncates, and dividing by a float rounds. */
static bool divide(Call *call, const Value *args, Value *result)
{
    if (real_at(call, args, 1) == 0)
        return fail_division_by_zero(call->cx);
    if (type_is_integer(call->function->args[1]))
        return return_integer(call, (Int128)args[0].integer / args[1].integer, result);
    double quotient = real_at(call, args, 0) / real_at(call, args, 1);
    return is_float_at(call, 1) ? return_rounded(call, quotient, result) : return_float(quotient, result);
}

static bool from_integer(Call *call, const Value *args, Value *result)
{
    return return_integer(call, (Int128)args[0].integer * MONEY_UNIT, result);
}

static bool from_numeric(Call *call, const Value *args, Value *result)
{
    Int128 cents;
    if (!numeric_is_finite(args[0].numeric))
        return fail(call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot convert %s to money",
                    numeric_is_nan(args[0].numeric) ? "NaN" : "infinity");
    return numeric_to_int128(args[0].numeric, MONEY_SCALE, &cents) ? return_integer(call, cents, result)
                                                                   : fail_out_of_range(call->cx, &type_money);
}

static bool to_numeric(Call *call, const Value *args, Value *result)
{
    return return_value(value_numeric(numeric_inline(args[0].integer, MONEY_SCALE)), result);
}

static void spell_below_thousand(unsigned number, Buffer *out)
{
    static const char *const units[] = {
        "zero", "one",    "two",    "three",    "four",     "five",    "six",     "seven",     "eight",    "nine",
        "ten",  "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"};
    static const char *const tens[] = {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"};
    unsigned rest = number % 100;
    if (number >= 100)
        buffer_printf(out, "%s hundred%s", units[number / 100], !rest ? "" : rest < COUNT_OF(units) ? " and " : " ");
    if (rest >= COUNT_OF(units))
        buffer_printf(out, "%s%s%s", tens[rest / 10 - 2], rest % 10 ? " " : "", rest % 10 ? units[rest % 10] : "");
    else if (rest || !number)
        buffer_add_string(out, units[rest]);
}

static bool in_words(Call *call, const Value *args, Value *result)
{
    static const char *const scales[] = {"", " thousand ", " million ", " billion ", " trillion ", " quadrillion "};
    uint64_t amount = args[0].integer < 0 ? -(uint64_t)args[0].integer : (uint64_t)args[0].integer;
    uint64_t dollars = amount / MONEY_UNIT;
    Buffer out = {call->cx->arena};
    buffer_add_string(&out, args[0].integer < 0 ? "minus " : "");
    for (size_t i = COUNT_OF(scales); i-- > 0;) {
        unsigned group = (unsigned)(dollars / (uint64_t)powers_of_ten[3 * i] % 1000);
        if (group || (i == 0 && !dollars)) {
            spell_below_thousand(group, &out);
            buffer_add_string(&out, scales[i]);
        }
    }
    buffer_add_string(&out, dollars == 1 ? " dollar and " : " dollars and ");
    spell_below_thousand((unsigned)(amount % MONEY_UNIT), &out);
    buffer_add_string(&out, amount % MONEY_UNIT == 1 ? " cent" : " cents");
    out.data[0] += 'A' - 'a';
    return return_value(value_text(buffer_text(&out)), result);
}

#define FOR_EACH_CAST(X)                                           \
    X(int4, money, CAST_ASSIGNMENT, TOTAL, from_integer, NULL)     \
    X(int8, money, CAST_ASSIGNMENT, STRICT, from_integer, NULL)    \
    X(numeric, money, CAST_ASSIGNMENT, STRICT, from_numeric, NULL) \
    X(money, numeric, CAST_ASSIGNMENT, TOTAL, to_numeric, NULL)
enum { FOR_EACH_CAST(CAST_INDEX) };

#define MONEY &type_money
#define SCALED_BY(name, type)                                                         \
    {"cash_mul_" name, {MONEY, &(type)}, MONEY, STRICT, multiply, .symbol = "*"},     \
        {name "_mul_cash", {&(type), MONEY}, MONEY, STRICT, multiply, .symbol = "*"}, \
    {                                                                                 \
        "cash_div_" name, {MONEY, &(type)}, MONEY, STRICT, divide, .symbol = "/"      \
    }

static const Function functions[] = {
    FOR_EACH_CAST(CAST_FUNCTION) /* first, as `casts` counts on their places */
    {"cash_pl", {MONEY, MONEY}, MONEY, STRICT, add, .symbol = "+"},
    {"cash_mi", {MONEY, MONEY}, MONEY, STRICT, subtract, .symbol = "-"},
    {"cash_div_cash", {MONEY, MONEY}, &type_float8, STRICT, divide, .symbol = "/"},
    SCALED_BY("int2", type_int2),
    SCALED_BY("int4", type_int4),
    SCALED_BY("int8", type_int8),
    SCALED_BY("flt4", type_float4),
    SCALED_BY("flt8", type_float8),
    {"cash_words", {MONEY}, &type_text, TOTAL, in_words},
    {"cash_send", {MONEY}, &type_bytea, TOTAL, binary_form_row},
};
static const Cast casts[] = {FOR_EACH_CAST(CAST_ENTRY)};

const FunctionFamily money_family = {"Money", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
