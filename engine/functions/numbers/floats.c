/* Arithmetic and rounding of real and double precision. A float4 is computed as a double and then rounded, which
 * gives the same result for these operations. */
#include "engine/functions/numbers/floats.h"
#include "engine/base/cpu.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/methods.h"

bool fail_float_overflow(Context *cx)
{
    return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
}

bool fail_float_underflow(Context *cx)
{
    return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: underflow");
}

bool return_checked_float(Call *call, double real, bool may_be_infinite, bool may_be_zero, Value *result)
{
    if (call->result_type == &type_float4)
        real = (float)real;
    if (isinf(real) && !may_be_infinite)
        return fail_float_overflow(call->cx);
    if (real == 0 && !may_be_zero)
        return fail_float_underflow(call->cx);
    return return_float(real, result);
}

KERNEL(bool, any_zero_or_not_finite, (const double *reals, size_t n), (reals, n))
{
    int64_t any = 0;
    for (size_t i = 0; i < n; i++)
        any |= (reals[i] == 0) | is_not_finite(reals[i]);
    return any;
}

bool finish_floats(Call *call, const Vector *const *args, size_t n, double *out, bool in_doubt, Vector *result)
{
    in_doubt = in_doubt && any_zero_or_not_finite(out, n);
    const uint8_t *nulls = in_doubt ? argument_nulls(call, args, n) : NULL;
    for (size_t i = 0; in_doubt && i < n; i++) {
        if (out[i] != 0 && isfinite(out[i]))
            continue;
        Value row[FUNCTION_MAX_DECLARED], value = value_float(0);
        for (size_t k = 0; k < call->count; k++)
            row[k] = vector_value(args[k], i);
        if (!(nulls && nulls[i]) && !call->function->row(call, row, &value))
            return kernel_decline(call);
        out[i] = value.real;
    }
    *result = vector_of_floats(call->result_type, out);
    return true;
}

static bool add(Call *call, const Value *args, Value *result)
{
    double a = args[0].real, b = args[1].real;
    return return_checked_float(call, a + b, isinf(a) || isinf(b), true, result);
}

static bool subtract(Call *call, const Value *args, Value *result)
{
    double a = args[0].real, b = args[1].real;
    return return_checked_float(call, a - b, isinf(a) || isinf(b), true, result);
}

static bool multiply(Call *call, const Value *args, Value *result)
{
    double a = args[0].real, b = args[1].real;
    return return_checked_float(call, a * b, isinf(a) || isinf(b), a == 0 || b == 0, result);
}

static bool divide(Call *call, const Value *args, Value *result)
{
    double a = args[0].real, b = args[1].real;
    if (b == 0 && !isnan(a))
        return fail_division_by_zero(call->cx);
    return return_checked_float(call, a / b, isinf(a), a == 0 || isinf(b), result);
}

/* The steps are constants: 0 for a constant operand, else 1. Returns whether a row is in doubt. */
INLINE bool compute(char symbol, bool single, double *restrict out, const double *a, size_t a_step, const double *b,
                    size_t b_step, size_t n)
{
    int64_t in_doubt = 0;
    for (size_t i = 0; i < n; i++) {
        double x = a[i * a_step], y = b[i * b_step];
        double real = symbol == '+' ? x + y : symbol == '-' ? x - y : symbol == '*' ? x * y : x / y;
        out[i] = real = single ? (float)real : real;
        in_doubt |= is_not_finite(real) | ((symbol == '*' || symbol == '/') & (real == 0) & (x != 0) & (y != 0));
    }
    return in_doubt;
}

INLINE bool compute_for_forms(char symbol, bool single, double *out, const Vector *a, const Vector *b, size_t n)
{
    if (a->constant)
        return compute(symbol, single, out, a->data, 0, b->data, 1, n);
    return b->constant ? compute(symbol, single, out, a->data, 1, b->data, 0, n)
                       : compute(symbol, single, out, a->data, 1, b->data, 1, n);
}

INLINE bool compute_for_symbols(char symbol, bool single, double *out, const Vector *a, const Vector *b, size_t n)
{
    switch (symbol) {
    case '+':
        return compute_for_forms('+', single, out, a, b, n);
    case '-':
        return compute_for_forms('-', single, out, a, b, n);
    case '*':
        return compute_for_forms('*', single, out, a, b, n);
    default:
        return compute_for_forms('/', single, out, a, b, n);
    }
}

KERNEL(bool, compute_operator, (char symbol, bool single, double *out, const Vector *a, const Vector *b, size_t n),
       (symbol, single, out, a, b, n))
{
    return single ? compute_for_symbols(symbol, true, out, a, b, n) : compute_for_symbols(symbol, false, out, a, b, n);
}

static bool operator_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    bool in_doubt =
        compute_operator(call->function->symbol[0], call->result_type == &type_float4, out, args[0], args[1], n);
    return finish_floats(call, args, n, out, in_doubt, result);
}

/* Defines name_row and name_kernel for an expression in x that cannot fail. */
#define DEFINE_UNARY(name, expression)                                                           \
    static bool name##_row(Call *call, const Value *args, Value *result)                         \
    {                                                                                            \
        double x = args[0].real;                                                                 \
        return return_float(expression, result);                                                 \
    }                                                                                            \
    KERNEL(void, name##_lanes, (double *restrict out, const double *in, size_t n), (out, in, n)) \
    {                                                                                            \
        for (size_t i = 0; i < n; i++) {                                                         \
            double x = in[i];                                                                    \
            out[i] = expression;                                                                 \
        }                                                                                        \
    }                                                                                            \
    static bool name##_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)   \
    {                                                                                            \
        double *out = arena_lanes(call->cx->arena, n * sizeof(*out));                            \
        name##_lanes(out, args[0]->data, n);                                                     \
        return finish_floats(call, args, n, out, false, result);                                 \
    }
DEFINE_UNARY(negate, -x)
DEFINE_UNARY(absolute, fabs(x))
DEFINE_UNARY(round, rint(x))
DEFINE_UNARY(trunc, trunc(x))
DEFINE_UNARY(floor, floor(x))
DEFINE_UNARY(ceil, ceil(x))
DEFINE_UNARY(sign, COMPARE(x, 0))

#define UNARY(T, name) {&(T)}, &(T), TOTAL, name##_row, .kernel = name##_kernel

/* clang-format off */
#define ARITHMETIC(prefix, left, right, wider)                                                               \
    {prefix "pl", {&(left), &(right)}, &(wider), STRICT, add, .kernel = operator_kernel, .symbol = "+"},      \
    {prefix "mi", {&(left), &(right)}, &(wider), STRICT, subtract, .kernel = operator_kernel, .symbol = "-"}, \
    {prefix "mul", {&(left), &(right)}, &(wider), STRICT, multiply, .kernel = operator_kernel, .symbol = "*"},\
    {prefix "div", {&(left), &(right)}, &(wider), STRICT, divide, .kernel = operator_kernel, .symbol = "/"}

#define OF_ONE_TYPE(prefix, T)                        \
    ARITHMETIC(prefix, T, T, T),                      \
    {prefix "um", UNARY(T, negate), .symbol = "-"},   \
    {prefix "up", UNARY(T, identity), .symbol = "+"}, \
    {prefix "abs", UNARY(T, absolute), .symbol = "@"},\
    {"abs", UNARY(T, absolute)}
/* clang-format on */

static const Function functions[] = {
    OF_ONE_TYPE("float4", type_float4),
    OF_ONE_TYPE("float8", type_float8),
    ARITHMETIC("float48", type_float4, type_float8, type_float8),
    ARITHMETIC("float84", type_float8, type_float4, type_float8),
    {"round", UNARY(type_float8, round)},
    {"trunc", UNARY(type_float8, trunc)},
    {"floor", UNARY(type_float8, floor)},
    {"ceil", UNARY(type_float8, ceil)},
    {"ceiling", UNARY(type_float8, ceil)},
    {"sign", UNARY(type_float8, sign)},
};

const FunctionFamily floats_family = {"Floating-point numbers", FAMILY_FUNCTIONS(functions)};
