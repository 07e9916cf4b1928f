/* width_bucket: which of several ranges a value falls in. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/containers/array.h"
#include "engine/types/numeric/numeric.h"
#include <math.h>

enum { OPERAND, FIRST_BOUND, LAST_BOUND, BUCKETS };

static bool invalid(Call *call, const char *message)
{
    return fail(call->cx, SQLSTATE_INVALID_ARGUMENT_FOR_WIDTH_BUCKET, "%s", message);
}

static bool is_nan(const Type *type, Value value)
{
    return type == &type_numeric ? numeric_is_nan(value.numeric) : isnan(value.real);
}

static bool is_finite(const Type *type, Value value)
{
    return type == &type_numeric ? numeric_is_finite(value.numeric) : isfinite(value.real);
}

/* These count the whole buckets before an operand that is between the bounds. */
static int64_t float_buckets_before(const Value *args)
{
    double x = args[OPERAND].real, first = args[FIRST_BOUND].real, last = args[LAST_BOUND].real;
    double share = isinf(last - first) ? (x / 2 - first / 2) / (last / 2 - first / 2) : (x - first) / (last - first);
    return MIN((int64_t)((double)args[BUCKETS].integer * share), args[BUCKETS].integer - 1);
}

static bool numeric_buckets_before(Context *cx, const Value *args, int64_t *count)
{
    Numeric offset, span;
    return numeric_subtract(cx, args[OPERAND].numeric, args[FIRST_BOUND].numeric, &offset) &&
           numeric_subtract(cx, args[LAST_BOUND].numeric, args[FIRST_BOUND].numeric, &span) &&
           numeric_multiply(cx, offset, numeric_from_int(args[BUCKETS].integer), &offset) &&
           numeric_divide_to(cx, offset, span, 0, ROUND_TOWARD_ZERO, &offset) && numeric_to_int(offset, count);
}

static bool equal_buckets(Call *call, const Value *args, Value *result)
{
    const Type *type = call->function->args[OPERAND];
    if (args[BUCKETS].integer <= 0)
        return invalid(call, "count must be greater than zero");
    if (is_nan(type, args[OPERAND]) || is_nan(type, args[FIRST_BOUND]) || is_nan(type, args[LAST_BOUND]))
        return invalid(call, "operand, lower bound, and upper bound cannot be NaN");
    if (!is_finite(type, args[FIRST_BOUND]) || !is_finite(type, args[LAST_BOUND]))
        return invalid(call, "lower and upper bounds must be finite");
    int direction = type->compare(type, args[LAST_BOUND], args[FIRST_BOUND]);
    if (direction == 0)
        return invalid(call, "lower bound cannot equal upper bound");
    if (direction * type->compare(type, args[OPERAND], args[FIRST_BOUND]) < 0)
        return return_int(0, result);
    int64_t before = args[BUCKETS].integer;
    if (direction * type->compare(type, args[OPERAND], args[LAST_BOUND]) < 0) {
        if (type != &type_numeric)
            before = float_buckets_before(args);
        else if (!numeric_buckets_before(call->cx, args, &before))
            return false;
    }
    return return_integer(call, before + 1, result);
}

static bool listed_buckets(Call *call, const Value *args, Value *result)
{
    Array thresholds = array_open(call->types[1], args[1]);
    const Type *type = thresholds.element;
    if (thresholds.shape.rank > 1)
        return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "thresholds must be one-dimensional array");
    if (thresholds.nulls)
        return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "thresholds array must not contain NULLs");
    if (!need_order(call->cx, type))
        return false;
    size_t low = 0, high = thresholds.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (type->compare(type, args[0], array_get(&thresholds, middle).value) < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return return_int((int64_t)low, result);
}

static const Function functions[] = {
    {"width_bucket", {&type_float8, &type_float8, &type_float8, &type_int4}, &type_int4, STRICT, equal_buckets},
    {"width_bucket", {&type_numeric, &type_numeric, &type_numeric, &type_int4}, &type_int4, STRICT, equal_buckets},
    {"width_bucket", {&type_anycompatible, &type_anycompatiblearray}, &type_int4, STRICT, listed_buckets},
};

const FunctionFamily buckets_family = {"Histograms", FAMILY_FUNCTIONS(functions)};
