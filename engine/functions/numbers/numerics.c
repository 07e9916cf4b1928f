/* Operators and functions of numeric. Vectors held as integers go through lanes.h. */
#include "engine/functions/numbers/lanes.h"
#include "engine/functions/numbers/quotients.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/math.h"

typedef struct Operator {
    bool (*on_values)(Context *cx, Numeric a, Numeric b, Numeric *result);
    LanesOperator on_lanes; /* optional */
} Operator;

static bool operator_row(Call *call, const Value *args, Value *result)
{
    const Operator *operation = call->function->data;
    return operation->on_values(call->cx, args[0].numeric, args[1].numeric, &result->numeric);
}

static bool finish_values(Call *call, const Value *values, const uint8_t *nulls, size_t n, Vector *result)
{
    *result = vector_from_values(call->cx->arena, &type_numeric, values, nulls, n);
    return true;
}

static bool operator_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const Operator *operation = call->function->data;
    Context *cx = call->cx;
    if (operation->on_lanes && args[0]->form == VECTOR_INT && args[1]->form == VECTOR_INT &&
        operation->on_lanes(cx->arena, args[0], args[1], n, result))
        return true;
    const Value *a = vector_values(cx->arena, args[0], n), *b = vector_values(cx->arena, args[1], n);
    const uint8_t *nulls = argument_nulls(call, args, n);
    Value *out = arena_allocate(cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++) {
        if (nulls && nulls[i])
            out[i] = value_int(0);
        else if (numeric_form(a[i].numeric) == NUMERIC_BIG && !context_check(cx))
            return kernel_decline(call);
        else if (!operation->on_values(cx, a[i].numeric, b[i].numeric, &out[i].numeric))
            return kernel_decline(call);
    }
    return finish_values(call, out, nulls, n, result);
}

/* Each quotient has a scale of its own, so the result is seldom held as integers. */
static bool divide_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Value *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    if (!lanes_quotients(call->cx->arena, args[0], args[1], argument_nulls(call, args, n), n, out))
        return operator_kernel(call, args, n, result);
    *result = vector_of_values(&type_numeric, out);
    return true;
}

static bool root_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Value *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    *result = vector_of_values(&type_numeric, out);
    return lanes_roots(call->cx->arena, args[0], args[0]->nulls, n, out);
}

static bool divide_whole(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    return numeric_divide_to(cx, a, b, 0, ROUND_TOWARD_ZERO, result);
}

static bool combine_finite(Context *cx, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Numeric a, Numeric b,
                           Numeric *result)
{
    *result = NUMERIC_NAN;
    return !numeric_is_finite(a) || !numeric_is_finite(b) || big_combine(cx, operation, a, b, result);
}

static bool gcd(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    return combine_finite(cx, mpz_gcd, a, b, result);
}

static bool lcm(Context *cx, Numeric a, Numeric b, Numeric *result)
{
    return combine_finite(cx, mpz_lcm, a, b, result);
}

typedef bool (*Unary)(Context *cx, Numeric n, Numeric *result);

static bool unary_row(Call *call, const Value *args, Value *result)
{
    const Unary *compute = call->function->data;
    return (*compute)(call->cx, args[0].numeric, &result->numeric);
}

static bool common_logarithm(Context *cx, Numeric n, Numeric *result)
{
    return numeric_log(cx, numeric_from_int(10), n, result);
}

static bool negate(Call *call, const Value *args, Value *result)
{
    return return_value(value_numeric(numeric_negate(args[0].numeric)), result);
}

static bool negate_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    return args[0]->form == VECTOR_INT && lanes_negate(call->cx->arena, args[0], n, result);
}

static bool absolute(Call *call, const Value *args, Value *result)
{
    return return_value(value_numeric(numeric_abs(args[0].numeric)), result);
}

static bool absolute_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    return args[0]->form == VECTOR_INT && lanes_abs(call->cx->arena, args[0], n, result);
}

static bool sign(Call *call, const Value *args, Value *result)
{
    Numeric n = args[0].numeric;
    return return_value(value_numeric(numeric_is_nan(n) ? n : numeric_from_int(numeric_sign(n))), result);
}

static bool round_row(Call *call, const Value *args, Value *result)
{
    const Rounding *rounding = call->function->data;
    return numeric_round(call->cx, args[0].numeric, call->count > 1 ? args[1].integer : 0, *rounding, &result->numeric);
}

static bool round_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const Rounding *rounding = call->function->data;
    int64_t scale = call->count > 1 ? vector_int(args[1], 0) : 0;
    if ((call->count > 1 && !args[1]->constant) || scale < 0 || scale > NUMERIC_MAX_PRECISION)
        return false;
    if (args[0]->form == VECTOR_INT)
        return lanes_rescale(call->cx->arena, args[0], n, (int)scale, *rounding, result);
    if (*rounding == ROUND_HALF_AWAY && lanes_round_values(call->cx->arena, args[0], n, (int)scale, result))
        return true;
    const Value *in = args[0]->data;
    Value *out = arena_allocate(call->cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        if (!numeric_round(call->cx, in[i].numeric, scale, *rounding, &out[i].numeric))
            return kernel_decline(call);
    return finish_values(call, out, NULL, n, result);
}

static bool scale_of(Call *call, const Value *args, Value *result)
{
    return numeric_is_finite(args[0].numeric) ? return_int(numeric_scale(args[0].numeric), result)
                                              : call_return_null(call);
}

static bool trim_scale(Call *call, const Value *args, Value *result)
{
    return return_value(value_numeric(numeric_trim(call->cx, args[0].numeric)), result);
}

static bool min_scale(Call *call, const Value *args, Value *result)
{
    Value trimmed = value_numeric(numeric_trim(call->cx, args[0].numeric));
    return scale_of(call, &trimmed, result);
}

static bool factorial(Call *call, const Value *args, Value *result)
{
    enum { LARGEST_THAT_FITS = 32177 };
    if (args[0].integer < 0)
        return fail(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "factorial of a negative number is undefined");
    if (args[0].integer > LARGEST_THAT_FITS)
        return fail_numeric_overflow(call->cx);
    BIG(product);
    mpz_fac_ui(product, (unsigned long)args[0].integer);
    return big_to_numeric(call->cx, product, 0, &result->numeric);
}

#define ONE {&type_numeric}, &type_numeric
#define TWO {&type_numeric, &type_numeric}, &type_numeric
#define OPERATOR(...)                                                               \
    TWO, STRICT, operator_row, .kernel = operator_kernel, .data = &(const Operator) \
    {                                                                               \
        __VA_ARGS__                                                                 \
    }
#define UNARY(compute)                             \
    ONE, STRICT, unary_row, .data = &(const Unary) \
    {                                              \
        compute                                    \
    }
#define ROUNDS(rounding)                                                 \
    STRICT, round_row, .kernel = round_kernel, .data = &(const Rounding) \
    {                                                                    \
        rounding                                                         \
    }

static const Function functions[] = {
    {"numeric_add", OPERATOR(numeric_add, lanes_add), .symbol = "+"},
    {"numeric_sub", OPERATOR(numeric_subtract, lanes_subtract), .symbol = "-"},
    {"numeric_mul", OPERATOR(numeric_multiply, lanes_multiply), .symbol = "*"},
    {"numeric_div", TWO, STRICT, operator_row, .kernel = divide_kernel, .symbol = "/",
     .data = &(const Operator){numeric_divide}},
    /* A sum over its count, which is 0 only when the sum is NULL. */
    {"mean", TWO, STRICT | INFALLIBLE | INTERNAL, operator_row, .kernel = divide_kernel,
     .data = &(const Operator){numeric_divide}},
    {"numeric_mod", OPERATOR(numeric_modulo, lanes_modulo), .symbol = "%"},
    {"mod", OPERATOR(numeric_modulo, lanes_modulo)},
    {"div", OPERATOR(divide_whole, lanes_divide)},
    {"gcd", OPERATOR(gcd)},
    {"lcm", OPERATOR(lcm)},
    {"numeric_power", OPERATOR(numeric_power), .symbol = "^"},
    {"power", OPERATOR(numeric_power)},
    {"pow", OPERATOR(numeric_power)},
    {"log", OPERATOR(numeric_log)},
    {"log", UNARY(common_logarithm)},
    {"log10", UNARY(common_logarithm)},
    {"ln", UNARY(numeric_ln)},
    {"exp", UNARY(numeric_exp)},
    {"sqrt", UNARY(numeric_sqrt), .kernel = root_kernel},
    {"numeric_uminus", ONE, TOTAL, negate, .kernel = negate_kernel, .symbol = "-"},
    {"numeric_uplus", ONE, TOTAL, identity_row, .kernel = identity_kernel, .symbol = "+"},
    {"numeric_abs", ONE, TOTAL, absolute, .kernel = absolute_kernel, .symbol = "@"},
    {"abs", ONE, TOTAL, absolute, .kernel = absolute_kernel},
    {"sign", ONE, TOTAL, sign},
    {"round", ONE, ROUNDS(ROUND_HALF_AWAY)},
    {"round", {&type_numeric, &type_int4}, &type_numeric, ROUNDS(ROUND_HALF_AWAY)},
    {"trunc", ONE, ROUNDS(ROUND_TOWARD_ZERO)},
    {"trunc", {&type_numeric, &type_int4}, &type_numeric, ROUNDS(ROUND_TOWARD_ZERO)},
    {"floor", ONE, ROUNDS(ROUND_FLOOR)},
    {"ceil", ONE, ROUNDS(ROUND_CEILING)},
    {"ceiling", ONE, ROUNDS(ROUND_CEILING)},
    {"scale", {&type_numeric}, &type_int4, TOTAL, scale_of},
    {"min_scale", {&type_numeric}, &type_int4, TOTAL, min_scale},
    {"trim_scale", ONE, TOTAL, trim_scale},
    {"factorial", {&type_int8}, &type_numeric, STRICT, factorial},
};

const FunctionFamily numerics_family = {"Exact numbers", FAMILY_FUNCTIONS(functions)};
