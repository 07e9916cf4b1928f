/* The bounds of RANGE frames. */
#include "engine/functions/syntax.h"
#include "engine/types/numeric/numeric.h"
#include <math.h>

static bool is_nan(const Type *type, Value value)
{
    return type->storage == STORAGE_FLOAT ? isnan(value.real)
                                          : type->storage == STORAGE_NUMERIC && numeric_is_nan(value.numeric);
}

static bool frame_offset(Call *call, const Value *args, Value *result)
{
    const Type *type = call->types[0];
    if (call->nulls[0])
        return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "frame offset must not be null");
    if (is_nan(type, args[0]) || type->compare(type, args[0], (Value){{0}}) < 0)
        return fail(call->cx, SQLSTATE_INVALID_PRECEDING_OR_FOLLOWING_SIZE,
                    "invalid preceding or following size in window function");
    *result = args[0];
    return true;
}

static bool subtracts(const Call *call)
{
    return call->function == &syntax_frame_bound[true];
}

static bool frame_bound(Call *call, const Value *args, Value *result)
{
    bool down = subtracts(call);
    if (__builtin_add_overflow(args[0].integer, down ? -args[1].integer : args[1].integer, &result->integer))
        result->integer = down ? INT64_MIN : INT64_MAX;
    return true;
}

static bool frame_bound_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const Vector *values = args[0];
    int64_t step, min, max;
    if (values->constant || !args[1]->constant)
        return false;
    step = subtracts(call) ? -vector_int(args[1], 0) : vector_int(args[1], 0);
    if (__builtin_add_overflow(values->min, step, &min) || __builtin_add_overflow(values->max, step, &max))
        return false;
    int64_t *bounds = arena_lanes(call->cx->arena, n * sizeof(*bounds));
    WITH_WIDTH(values->width, Lane, for (size_t i = 0; i < n; i++) bounds[i] = ((const Lane *)values->data)[i] + step);
    *result = vector_of_ints(&type_int8, bounds, sizeof(*bounds), min, max);
    return true;
}

/* STABLE, so that it is not folded: a bad offset is no error while there are no rows. */
const Function syntax_frame_offset = {"frame_offset", {&type_any}, &type_any, INTERNAL | STABLE, frame_offset};
const Function syntax_frame_bound[2] = {
    {"value_after", {&type_any, &type_any}, &type_any, INTERNAL | STRICT, frame_bound, .kernel = frame_bound_kernel},
    {"value_before", {&type_any, &type_any}, &type_any, INTERNAL | STRICT, frame_bound, .kernel = frame_bound_kernel},
};

bool frame_count_check(Context *cx, Datum offset, bool is_end)
{
    const char *which = is_end ? "ending" : "starting";
    if (offset.is_null)
        return fail(cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "frame %s offset must not be null", which);
    return offset.value.integer >= 0 ||
           fail(cx, SQLSTATE_INVALID_PRECEDING_OR_FOLLOWING_SIZE, "frame %s offset must not be negative", which);
}
