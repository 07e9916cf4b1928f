/* sum and avg of real and double precision. */
#include "engine/functions/aggregates/float_rows.h"
#include "engine/functions/numbers/floats.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"

typedef struct FloatSum {
    double total;
    int64_t count;
} FloatSum;

/* Adding to -0 keeps the sign of a zero. */
static double total_so_far(const FloatSum *sum)
{
    return sum->count ? sum->total : -0.0;
}

static bool sum_merge(Call *call, void *state, const void *other)
{
    FloatSum *sum = state;
    double a = total_so_far(sum), b = total_so_far(other);
    Value total;
    if (!return_checked_float(call, a + b, isinf(a) || isinf(b), true, &total))
        return false;
    *sum = (FloatSum){total.real, sum->count + ((const FloatSum *)other)->count};
    return true;
}

static bool sum_add(Call *call, void *state, const Value *args)
{
    return sum_merge(call, state, &(FloatSum){args[0].real, 1});
}

static bool sum_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const FloatSum *sum = state;
    return sum->count ? return_float(sum->total, result) : call_return_null(call);
}

static bool average_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const FloatSum *sum = state;
    return sum->count ? return_float((sum->total + 0.0) / (double)sum->count, result) : call_return_null(call);
}

INLINE void add_in_order(FloatSum *sum, double real, bool single)
{
    double total = total_so_far(sum) + real;
    *sum = (FloatSum){single ? (float)total : total, sum->count + 1};
}

static void add_by_masks(Call *call, FloatSum *sums, const Groups *groups, const Vector *const *args, bool single)
{
    for (size_t group = 0; group < groups->count; group++) {
        const double *rows;
        size_t n = group_floats(call, groups, group, args, &rows);
        FloatSum sum = sums[group];
        if (!single && may_reorder((double)sum.count))
            sum = (FloatSum){sum.total + floats_sum(rows, n), sum.count + (int64_t)n};
        else
            for (size_t i = 0; i < n; i++)
                add_in_order(&sum, rows[i], single);
        sums[group] = sum;
    }
}

static bool sum_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    FloatSum *sums = states;
    const double *data = args[0]->data;
    const uint8_t *nulls = args[0]->nulls;
    bool single = call->result_type == &type_float4;
    if (floats_exceed(data, groups->rows, single ? 1e25 : 1e280)) /* below these, no total can overflow */
        return false;
    if (!groups->ids) {
        add_by_masks(call, sums, groups, args, single);
        return true;
    }
    const uint32_t *ids = groups->ids;
    for (size_t i = 0, n = groups->rows; i < n; i++)
        if (!nulls || !nulls[i])
            add_in_order(&sums[ids[i]], data[i], single);
    return true;
}

static const Aggregate sum = {sizeof(FloatSum), sum_add, sum_merge, sum_finish, sum_add_kernel};
static const Aggregate average = {sizeof(FloatSum), sum_add, sum_merge, average_finish, sum_add_kernel};

static const Function functions[] = {
    {"sum", {&type_float4}, &type_float4, STRICT, .aggregate = &sum},
    {"sum", {&type_float8}, &type_float8, STRICT, .aggregate = &sum},
    {"avg", {&type_float4}, &type_float8, STRICT, .aggregate = &average},
    {"avg", {&type_float8}, &type_float8, STRICT, .aggregate = &average},
};

const FunctionFamily float_sums_family = {"Floating-point sums", FAMILY_FUNCTIONS(functions)};
