/* Every kernel of a function of numbers must agree with its definition, on every instruction set. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"
#include <math.h>

enum { ROWS = 150, TRIALS = 25 };

static bool is_number(const Type *type)
{
    return type_is_integer(type) || type->storage == STORAGE_FLOAT || type == &type_numeric;
}

static bool is_under_test(const Function *function)
{
    size_t arity = function_arity(function);
    for (size_t i = 0; i < arity; i++)
        if (!is_number(function->args[i]))
            return false;
    return function->kernel && arity > 0 && (function->flags & ~INFALLIBLE) == STRICT && is_number(function->result);
}

static Value random_number(const Type *type, int bits, int scale, bool positive)
{
    static const double specials[] = {0.0, -0.0, 1e300, 1e-300, INFINITY, NAN};
    int64_t integer = (int64_t)random_next() >> (64 - (int)random_between((bits + 1) / 2, bits));
    integer = positive ? (integer < 0 ? ~integer : integer) | 1 : integer;
    if (type == &type_numeric)
        return value_numeric(numeric_inline(integer, scale < 0 ? (int)random_between(0, 3) : scale));
    if (type->storage == STORAGE_INT)
        return value_int(integer);
    double real = scale < 0 && random_between(0, 50) == 0 ? specials[random_between(0, 5)] : (double)integer / 8;
    return value_float(type == &type_float4 ? (float)real : real);
}

static const Vector *random_operand(const Type *type, bool constant)
{
    int bits = (int)random_between(2, type_is_integer(type) ? 8 * type->length : 64),
        scale = (int)random_between(-1, 6);
    bool positive = random_next() & 1, has_nulls = !constant && random_next() & 1;
    Value values[ROWS];
    uint8_t nulls[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        nulls[i] = has_nulls && random_between(0, 5) == 0;
        values[i] = nulls[i] ? value_int(0) : random_number(type, bits, scale, positive);
    }
    Vector vector = constant ? vector_constant(cx->arena, type, (Datum){values[0]})
                             : vector_from_values(cx->arena, type, values, has_nulls ? nulls : NULL, ROWS);
    return arena_copy(cx->arena, &vector, sizeof(vector));
}

static const char *shown(const Type *type, Value value)
{
    Buffer out = {cx->arena};
    return type->output(cx, type, value, &out) ? buffer_string(&out) : "";
}

static void check_row(Call *call, const Vector *const *args, const Vector *result, size_t row)
{
    Value values[FUNCTION_MAX_DECLARED], expected;
    for (size_t i = 0; i < call->count; i++)
        values[i] = vector_value(args[i], row);
    const char *name = call->function->name;
    if (!call->function->row(call, values, &expected))
        ck_abort_msg("the kernel of %s missed an error: %s", name, cx->error.message);
    const char *wanted = shown(result->type, expected), *got = shown(result->type, vector_value(result, row));
    if (strcmp(wanted, got) != 0)
        ck_abort_msg("%s(%s, %s) is %s, but its kernel gave %s", name, shown(call->types[0], values[0]),
                     shown(call->types[call->count - 1], values[call->count - 1]), wanted, got);
}

/* Returns whether the kernel accepted the batch. */
static bool try_kernel(const Function *function)
{
    size_t arity = function_arity(function), constant = arity > 1 ? (size_t)random_between(0, (int64_t)arity) : arity;
    const Vector *args[FUNCTION_MAX_DECLARED];
    for (size_t i = 0; i < arity; i++)
        args[i] = random_operand(function->args[i], i == constant);
    Call call = {cx,
                 function,
                 arity,
                 function->args,
                 function->result,
                 NO_TYPMOD,
                 .nulls = NEW_ARRAY(cx->arena, bool, arity),
                 .memo_arena = cx->arena};
    Vector result = {0};
    bool accepted = function->kernel(&call, args, ROWS, &result);
    ck_assert_ptr_null(cx->error.sqlstate);
    result.type = function->result;
    const uint8_t *nulls = argument_nulls(&call, args, ROWS);
    for (size_t row = 0; accepted && row < ROWS; row++) {
        if (result.form == VECTOR_INT &&
            (vector_int(&result, row) < result.min || vector_int(&result, row) > result.max))
            ck_abort_msg("a result of %s is outside its bounds", function->name);
        if (!nulls || !nulls[row])
            check_row(&call, args, &result, row);
    }
    return accepted;
}

TEST(kernels_agree_with_their_row_functions)
{
    size_t count, tried = 0, accepted = 0;
    const FunctionFamily *const *families = function_families(&count);
    do {
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < families[i]->function_count; k++)
                for (int trial = 0; trial < TRIALS && is_under_test(&families[i]->functions[k]); trial++, tried++)
                    accepted += try_kernel(&families[i]->functions[k]);
    } while (next_isa());
    ck_assert_uint_gt(2 * accepted, tried);
}

TEST(the_division_kernel_agrees_at_every_size_and_scale)
{
    size_t accepted = 0;
    do {
        for (int trial = 0; trial < 20 * TRIALS; trial++)
            accepted += try_kernel(FUNCTION_FOR("numeric_div", &type_numeric, &type_numeric));
    } while (next_isa());
    ck_assert_uint_gt(accepted, TRIALS);
}

TEST(a_discounted_price_stays_narrow)
{
    Value prices[] = {value_numeric(numeric_inline(90100, 2)), value_numeric(numeric_inline(10494950, 2))};
    Value shares[] = {value_numeric(numeric_inline(100, 2)), value_numeric(numeric_inline(90, 2))};
    Vector price = vector_from_values(cx->arena, &type_numeric, prices, NULL, 2);
    Vector share = vector_from_values(cx->arena, &type_numeric, shares, NULL, 2), product;
    const Function *multiply = FUNCTION_FOR("numeric_mul", &type_numeric, &type_numeric);
    Call call = {cx, multiply, 2, multiply->args, &type_numeric};
    ck_assert(multiply->kernel(&call, (const Vector *[]){&price, &share}, 2, &product));
    ck_assert(product.form == VECTOR_INT && product.width == 4 && product.scale == 4);
    ck_assert_int_eq(vector_int(&product, 1), 944545500);
}
