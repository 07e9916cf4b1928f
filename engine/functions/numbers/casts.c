/* Casts among the number types, oid and boolean. */
#include "engine/base/cpu.h"
#include "engine/functions/cast_table.h"
#include "engine/functions/numbers/floats.h"
#include "engine/functions/numbers/lane_casts.h"
#include "engine/functions/numbers/lanes.h"
#include "engine/functions/shared.h"
#include "engine/types/methods.h"

static bool narrow(Call *call, const Value *args, Value *result)
{
    return return_integer(call, args[0].integer, result);
}

/* Also for a numeric held as integers. */
static bool narrow_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    int64_t max = integer_type_max(call->result_type);
    return args[0]->form == VECTOR_INT && lanes_rescale(call->cx->arena, args[0], n, 0, ROUND_HALF_AWAY, result) &&
           lanes_within(result, n, ~max, max);
}

static bool int_to_float(Call *call, const Value *args, Value *result)
{
    return return_float(call->result_type == &type_float4 ? (float)args[0].integer : (double)args[0].integer, result);
}

static bool int_to_numeric(Call *call, const Value *args, Value *result)
{
    return return_value(value_numeric(numeric_from_int(args[0].integer)), result);
}

static bool int_to_bool(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].integer != 0, result);
}

static bool int_to_oid(Call *call, const Value *args, Value *result)
{
    if (call->types[0] == &type_int8 && args[0].integer != (uint32_t)args[0].integer)
        return fail(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "OID out of range");
    return return_int((uint32_t)args[0].integer, result);
}

static bool oid_to_int4(Call *call, const Value *args, Value *result)
{
    return return_int((int32_t)args[0].integer, result);
}

static bool numeric_to_integer(Call *call, const Value *args, Value *result)
{
    Numeric n = args[0].numeric;
    if (!numeric_is_finite(n))
        return fail(call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot convert %s to %s",
                    numeric_is_nan(n) ? "NaN" : "infinity", call->result_type->sql_name);
    int64_t integer;
    return numeric_to_int(n, &integer) ? return_integer(call, integer, result)
                                       : fail_out_of_range(call->cx, call->result_type);
}

static bool numeric_to_float(Call *call, const Value *args, Value *result)
{
    const Type *type = call->result_type;
    if (type == &type_float8) {
        double real = numeric_to_double(args[0].numeric);
        if (isnormal(real) || numeric_sign(args[0].numeric) == 0)
            return return_float(real, result);
    }
    /* The text form rounds once to either precision, and knows what is out of range. */
    Buffer text = {call->cx->arena};
    numeric_print(args[0].numeric, &text);
    return type->input(call->cx, type, NO_TYPMOD, buffer_text(&text), result);
}

KERNEL(void, divide_as_floats, (double *restrict out, const Vector *in, double unit, bool single, size_t n),
       (out, in, unit, single, n))
{
    WITH_WIDTH(in->width, Lane, const Lane *x = in->data;
               for (size_t i = 0; i < n; i++) out[i] = sizeof(Lane) < 8 ? (double)x[i] : double_of(isa, x[i]));
    if (single)
        for (size_t i = 0; i < n; i++)
            out[i] = (float)out[i] / (float)unit;
    else if (unit != 1)
        for (size_t i = 0; i < n; i++)
            out[i] /= unit;
}

/* One division rounds correctly, as long as the coefficient and the power of ten are exact. */
static bool to_float_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    enum { FLOAT4_EXACT_POWERS = 10 };
    const Vector *in = args[0];
    bool single = call->result_type == &type_float4;
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    if (in->form == VECTOR_INT && in->scale <= (single ? FLOAT4_EXACT_POWERS : INT64_DIGITS)) {
        int exact_bits = single && in->scale ? FLT_MANT_DIG : single || in->scale ? DBL_MANT_DIG : 63;
        if (lanes_reach(in) <= (uint64_t)1 << exact_bits) {
            divide_as_floats(out, in, (double)powers_of_ten[in->scale], single, n);
            return finish_floats(call, args, n, out, false, result);
        }
    }
    if (single || in->type != &type_numeric)
        return false;
    for (size_t i = 0; i < n; i++)
        out[i] = numeric_to_double(vector_value(in, i).numeric);
    return finish_floats(call, args, n, out, true, result);
}

static bool float_to_integer(Call *call, const Value *args, Value *result)
{
    double whole = rint(args[0].real);
    if (!(whole >= -0x1p63 && whole < 0x1p63))
        return fail_out_of_range(call->cx, call->result_type);
    return return_integer(call, (int64_t)whole, result);
}

/* False if a row is too large. */
KERNEL(bool, round_to_integers, (int64_t *restrict out, const double *in, size_t n), (out, in, n))
{
    int64_t too_large = 0;
    for (size_t i = 0; i < n; i++) {
        out[i] = small_integer_of(in[i]);
        too_large |= !(fabs(in[i]) < 0x1p51);
    }
    return !too_large;
}

static bool float_to_integer_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    int64_t *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    if (!round_to_integers(out, args[0]->data, n))
        return false;
    Vector wide = vector_of_measured_ints(call->result_type, out, sizeof(*out), n);
    *result = vector_resize(call->cx->arena, &wide, n, width_for(wide.min, wide.max));
    return result->width <= call->result_type->length;
}

static bool float_to_numeric(Call *call, const Value *args, Value *result)
{
    int digits = call->types[0] == &type_float4 ? FLT_DIG : DBL_DIG;
    return return_value(value_numeric(numeric_from_double(call->cx, args[0].real, digits)), result);
}

/* Writes the doubles that have up to six decimals as Numerics, and the others as NaN. Returns whether there are any. */
KERNEL(bool, short_decimals, (uint64_t *restrict out, const double *reals, size_t n), (out, reals, n))
{
    int64_t any_other = 0;
    for (size_t i = 0; i < n; i++) {
        double millionths = rint(reals[i] * 1e6), digits = millionths;
        int64_t is_short = -(int64_t)((fabs(millionths) < 1e15) & (millionths / 1e6 == reals[i])), scale = 6;
#pragma GCC unroll 3
        for (int zeros = 3; zeros > 0; zeros--) {
            double unit = zeros == 3 ? 1000 : zeros == 2 ? 100 : 10, fewer = rint(digits * (1 / unit));
            bool divides = fewer * unit == digits;
            digits = divides ? fewer : digits;
            scale -= divides ? zeros : 0;
        }
        int64_t coefficient = small_integer_of(digits);
        out[2 * i] = is_short ? (uint64_t)coefficient << 16 | (uint64_t)scale << 2 : NUMERIC_NAN.low;
        out[2 * i + 1] = is_short ? (uint64_t)(coefficient >> 48) : NUMERIC_NAN.high;
        any_other |= ~is_short;
    }
    return any_other;
}

static bool float8_to_numeric_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const double *reals = args[0]->data;
    Value *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    bool any_left = short_decimals((uint64_t *)out, reals, n);
    for (size_t i = 0; any_left && i < n; i++) {
        if (numeric_is_nan(out[i].numeric))
            out[i].numeric = numeric_from_double(call->cx, reals[i], DBL_DIG);
    }
    *result = vector_from_values(call->cx->arena, &type_numeric, out, args[0]->nulls, n);
    return true;
}

static bool float8_to_float4(Call *call, const Value *args, Value *result)
{
    return return_checked_float(call, args[0].real, isinf(args[0].real), args[0].real == 0, result);
}

static bool float8_to_float4_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const double *in = args[0]->data;
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i] = (float)in[i];
    return finish_floats(call, args, n, out, true, result);
}

#define FOR_INTEGER(X, T)                                                            \
    X(T, float4, CAST_IMPLICIT, TOTAL, int_to_float, to_float_kernel)                \
    X(T, float8, CAST_IMPLICIT, TOTAL, int_to_float, to_float_kernel)                \
    X(T, numeric, CAST_IMPLICIT, TOTAL, int_to_numeric, identity_kernel)             \
    X(T, oid, CAST_IMPLICIT, STRICT, int_to_oid, NULL)                               \
    X(float4, T, CAST_ASSIGNMENT, STRICT, float_to_integer, float_to_integer_kernel) \
    X(float8, T, CAST_ASSIGNMENT, STRICT, float_to_integer, float_to_integer_kernel) \
    X(numeric, T, CAST_ASSIGNMENT, STRICT, numeric_to_integer, narrow_kernel)

#define FOR_EACH_CAST(X)                                                                   \
    FOR_INTEGER(X, int2)                                                                   \
    FOR_INTEGER(X, int4)                                                                   \
    FOR_INTEGER(X, int8)                                                                   \
    X(int4, int2, CAST_ASSIGNMENT, STRICT, narrow, narrow_kernel)                          \
    X(int8, int2, CAST_ASSIGNMENT, STRICT, narrow, narrow_kernel)                          \
    X(int8, int4, CAST_ASSIGNMENT, STRICT, narrow, narrow_kernel)                          \
    X(float8, float4, CAST_ASSIGNMENT, STRICT, float8_to_float4, float8_to_float4_kernel)  \
    X(float4, numeric, CAST_ASSIGNMENT, TOTAL, float_to_numeric, NULL)                     \
    X(float8, numeric, CAST_ASSIGNMENT, TOTAL, float_to_numeric, float8_to_numeric_kernel) \
    X(numeric, float4, CAST_IMPLICIT, STRICT, numeric_to_float, to_float_kernel)           \
    X(numeric, float8, CAST_IMPLICIT, STRICT, numeric_to_float, to_float_kernel)           \
    X(oid, int4, CAST_ASSIGNMENT, TOTAL, oid_to_int4, NULL)                                \
    X(int4, bool, CAST_EXPLICIT, TOTAL, int_to_bool, NULL)                                 \
    X(bool, int4, CAST_EXPLICIT, TOTAL, identity_row, identity_kernel)

enum { FOR_EACH_CAST(CAST_INDEX) };
static const Function functions[] = {FOR_EACH_CAST(CAST_FUNCTION)};
static const Cast casts[] = {{&type_int2, &type_int4, CAST_IMPLICIT},     {&type_int2, &type_int8, CAST_IMPLICIT},
                             {&type_int4, &type_int8, CAST_IMPLICIT},     {&type_oid, &type_int8, CAST_ASSIGNMENT},
                             {&type_float4, &type_float8, CAST_IMPLICIT}, FOR_EACH_CAST(CAST_ENTRY)};

const FunctionFamily number_casts_family = {"Conversions of numbers", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
