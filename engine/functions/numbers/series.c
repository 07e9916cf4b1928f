/* generate_series of integers and numerics. */
#include "engine/base/cpu.h"
#include "engine/functions/registry.h"
#include "engine/types/numeric/numeric.h"

static void *fail_zero_step(Context *cx)
{
    return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "step size cannot equal zero");
}

typedef struct IntegerSeries {
    int64_t next, step;
    Int128 remaining;
} IntegerSeries;

static Int128 series_length(int64_t start, int64_t stop, int64_t step)
{
    Int128 distance = (Int128)stop - start;
    return step == 0 || (distance != 0 && (distance < 0) != (step < 0)) ? 0 : distance / step + 1;
}

static void *integers_start(Call *call, const Value *args)
{
    int64_t step = call->count > 2 ? args[2].integer : 1;
    if (step == 0)
        return fail_zero_step(call->cx);
    return MAKE(call->cx->arena, IntegerSeries, args[0].integer, step,
                series_length(args[0].integer, args[1].integer, step));
}

#define COUNT_UP(Unsigned)                                     \
    do {                                                       \
        Unsigned *to = out, next = (Unsigned)first;            \
        for (size_t i = 0; i < n; i++, next += (Unsigned)step) \
            to[i] = next;                                      \
    } while (0)

KERNEL(void, count_up, (void *out, size_t width, int64_t first, int64_t step, size_t n), (out, width, first, step, n))
{
    if (width == sizeof(uint32_t))
        COUNT_UP(uint32_t);
    else
        COUNT_UP(uint64_t);
}

static bool integers_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    IntegerSeries *series = state;
    size_t n = *count = (size_t)MIN(series->remaining, (Int128)limit);
    if (n == 0)
        return true;
    int64_t first = series->next, last = (int64_t)(first + (Int128)series->step * (Int128)(n - 1));
    int64_t min = MIN(first, last), max = MAX(first, last);
    uint8_t width = width_for(min, max) <= sizeof(int32_t) ? sizeof(int32_t) : sizeof(int64_t);
    void *out = arena_lanes(call->cx->arena, n * width);
    count_up(out, width, first, series->step, n);
    columns[0] = vector_of_ints(call->result_type, out, width, min, max);
    series->remaining -= (Int128)n;
    if (series->remaining)
        series->next = last + series->step;
    return true;
}

static double estimate_by_one(const Value *args)
{
    return (double)series_length(args[0].integer, args[1].integer, 1);
}

static double estimate_by_step(const Value *args)
{
    return (double)series_length(args[0].integer, args[1].integer, args[2].integer);
}

typedef struct NumericSeries {
    Numeric start, stop, step;
    int64_t produced;
} NumericSeries;

static void *numerics_start(Call *call, const Value *args)
{
    static const char *const names[] = {"start value", "stop value", "step size"};
    for (size_t i = 0; i < call->count; i++)
        if (!numeric_is_finite(args[i].numeric))
            return fail_null(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "%s cannot be %s", names[i],
                             numeric_is_nan(args[i].numeric) ? "NaN" : "infinity");
    Numeric step = call->count > 2 ? args[2].numeric : numeric_from_int(1);
    if (numeric_sign(step) == 0)
        return fail_zero_step(call->cx);
    return MAKE(call->cx->arena, NumericSeries, args[0].numeric, args[1].numeric, step);
}

static bool numerics_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    Context *cx = call->cx;
    NumericSeries *series = state;
    Value *values = arena_allocate(cx->arena, limit * sizeof(*values));
    for (*count = 0; *count < limit; ++*count, series->produced++) {
        Numeric n = series->start, distance; /* the first row keeps its own scale */
        if (series->produced && (!numeric_multiply(cx, series->step, numeric_from_int(series->produced), &distance) ||
                                 !numeric_add(cx, n, distance, &n)))
            return false;
        if (numeric_compare(n, series->stop) == numeric_sign(series->step))
            break;
        values[*count] = value_numeric(n);
    }
    columns[0] = vector_from_values(cx->arena, &type_numeric, values, NULL, *count);
    return true;
}

static const SetFunction by_one = {integers_start, integers_next, estimate_by_one};
static const SetFunction by_step = {integers_start, integers_next, estimate_by_step};
static const SetFunction of_numerics = {numerics_start, numerics_next};

static const Function functions[] = {
    {"generate_series", {&type_int4, &type_int4}, &type_int4, STRICT, .set = &by_one},
    {"generate_series", {&type_int8, &type_int8}, &type_int8, STRICT, .set = &by_one},
    {"generate_series", {&type_int4, &type_int4, &type_int4}, &type_int4, STRICT, .set = &by_step},
    {"generate_series", {&type_int8, &type_int8, &type_int8}, &type_int8, STRICT, .set = &by_step},
    {"generate_series", {&type_numeric, &type_numeric}, &type_numeric, STRICT, .set = &of_numerics},
    {"generate_series", {&type_numeric, &type_numeric, &type_numeric}, &type_numeric, STRICT, .set = &of_numerics},
};

const FunctionFamily series_family = {"Series of numbers", FAMILY_FUNCTIONS(functions)};
