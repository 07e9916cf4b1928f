/* Roots, powers, logarithms and trigonometry of double precision. */
#include "engine/base/cpu.h"
#include "engine/functions/numbers/degrees.h"
#include "engine/functions/numbers/floats.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/numeric/math.h"

/* A function of the C library, and which of its answers SQL takes for errors. Only zero, an infinity or NaN can be. */
typedef struct Real {
    double (*compute)(double x);
    bool (*check)(Context *cx, double x, double answer); /* optional; not called for NaN */
} Real;

static int sign_of(double x)
{
    return isnan(x) ? 1 : COMPARE(x, 0);
}

static bool check_root(Context *cx, double x, double answer)
{
    return check_root_domain(cx, sign_of(x));
}

static bool check_logarithm(Context *cx, double x, double answer)
{
    return check_logarithm_domain(cx, sign_of(x));
}

static bool check_domain(Context *cx, double x, double answer)
{
    return !isnan(answer) || fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
}

static bool check_overflow(Context *cx, double x, double answer)
{
    return isfinite(answer) || isinf(x) || fail_float_overflow(cx);
}

static bool check_range(Context *cx, double x, double answer)
{
    return check_overflow(cx, x, answer) && (answer != 0 || x == 0 || isinf(x) || fail_float_underflow(cx));
}

static bool check_gamma(Context *cx, double x, double answer)
{
    return x == -INFINITY ? fail_float_overflow(cx) : check_range(cx, x, answer);
}

static bool real_row(Call *call, const Value *args, Value *result)
{
    const Real *real = call->function->data;
    double x = args[0].real, answer = real->compute(x);
    return (!real->check || isnan(x) || real->check(call->cx, x, answer)) && return_float(answer, result);
}

static bool real_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const Real *real = call->function->data;
    const double *in = args[0]->data;
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i] = real->compute(in[i]);
    return finish_floats(call, args, n, out, real->check != NULL, result);
}

KERNEL(bool, take_roots, (double *restrict out, const double *in, size_t n), (out, in, n))
{
    int64_t negative = 0;
    for (size_t i = 0; i < n; i++) {
        out[i] = sqrt(in[i]);
        negative |= in[i] < 0;
    }
    return negative;
}

static bool sqrt_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    return finish_floats(call, args, n, out, take_roots(out, args[0]->data, n), result);
}

static double cotangent(double x)
{
    return 1 / tan(x);
}

static double log_gamma(double x)
{
    return lgamma_r(x, &(int){0});
}

static bool power_row(Call *call, const Value *args, Value *result)
{
    double x = args[0].real, y = args[1].real;
    bool is_special = !isfinite(x) || !isfinite(y);
    return check_power_domain(call->cx, sign_of(x), sign_of(y), isnan(y) || floor(y) == y) &&
           return_checked_float(call, pow(x, y), is_special, is_special || x == 0, result);
}

static bool power_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const double *x = args[0]->data, *y = args[1]->data;
    size_t x_step = !args[0]->constant, y_step = !args[1]->constant;
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i] = pow(x[i * x_step], y[i * y_step]);
    return finish_floats(call, args, n, out, true, result);
}

static bool angle(Call *call, const Value *args, Value *result)
{
    return return_float(atan2(args[0].real, args[1].real), result);
}

static bool angle_in_degrees(Call *call, const Value *args, Value *result)
{
    return return_float(degrees_atan2(args[0].real, args[1].real), result);
}

static bool pi(Call *call, const Value *args, Value *result)
{
    return return_float(M_PI, result);
}

#define ONE {&type_float8}, &type_float8
#define TWO {&type_float8, &type_float8}, &type_float8
#define CHECKED(compute, check)                                         \
    ONE, STRICT, real_row, .kernel = real_kernel, .data = &(const Real) \
    {                                                                   \
        compute, check                                                  \
    }
#define DEFINED_EVERYWHERE(compute)                                    \
    ONE, TOTAL, real_row, .kernel = real_kernel, .data = &(const Real) \
    {                                                                  \
        compute                                                        \
    }
#define ROOT                                                            \
    ONE, STRICT, real_row, .kernel = sqrt_kernel, .data = &(const Real) \
    {                                                                   \
        sqrt, check_root                                                \
    }
#define POWER TWO, STRICT, power_row, .kernel = power_kernel

static const Function functions[] = {
    {"sqrt", ROOT},
    {"dsqrt", ROOT, .symbol = "|/"},
    {"cbrt", DEFINED_EVERYWHERE(cbrt)},
    {"dcbrt", DEFINED_EVERYWHERE(cbrt), .symbol = "||/"},
    {"power", POWER},
    {"pow", POWER},
    {"dpow", POWER, .symbol = "^"},
    {"exp", CHECKED(exp, check_range)},
    {"ln", CHECKED(log, check_logarithm)},
    {"log", CHECKED(log10, check_logarithm)},
    {"log10", CHECKED(log10, check_logarithm)},
    {"erf", DEFINED_EVERYWHERE(erf)},
    {"erfc", DEFINED_EVERYWHERE(erfc)},
    {"gamma", CHECKED(tgamma, check_gamma)},
    {"lgamma", CHECKED(log_gamma, check_overflow)},
    {"pi", {0}, &type_float8, TOTAL, pi},
    {"degrees", CHECKED(degrees_of_radians, check_range)},
    {"radians", CHECKED(radians_of_degrees, check_range)},
    {"sin", CHECKED(sin, check_domain)},
    {"cos", CHECKED(cos, check_domain)},
    {"tan", CHECKED(tan, check_domain)},
    {"cot", CHECKED(cotangent, check_domain)},
    {"asin", CHECKED(asin, check_domain)},
    {"acos", CHECKED(acos, check_domain)},
    {"atan", DEFINED_EVERYWHERE(atan)},
    {"atan2", TWO, TOTAL, angle},
    {"sind", CHECKED(degrees_sin, check_domain)},
    {"cosd", CHECKED(degrees_cos, check_domain)},
    {"tand", CHECKED(degrees_tan, check_domain)},
    {"cotd", CHECKED(degrees_cot, check_domain)},
    {"asind", CHECKED(degrees_asin, check_domain)},
    {"acosd", CHECKED(degrees_acos, check_domain)},
    {"atand", DEFINED_EVERYWHERE(degrees_atan)},
    {"atan2d", TWO, TOTAL, angle_in_degrees},
    {"sinh", DEFINED_EVERYWHERE(sinh)},
    {"cosh", DEFINED_EVERYWHERE(cosh)},
    {"tanh", DEFINED_EVERYWHERE(tanh)},
    {"asinh", DEFINED_EVERYWHERE(asinh)},
    {"acosh", CHECKED(acosh, check_domain)},
    {"atanh", CHECKED(atanh, check_domain)},
};

const FunctionFamily float_math_family = {"Mathematical functions", FAMILY_FUNCTIONS(functions)};
