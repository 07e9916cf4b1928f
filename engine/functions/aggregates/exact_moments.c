/* avg, variance and stddev of integers and numerics, from exact sums.
 * The optimizer turns most averages into a sum and a count, which have kernels of their own. */
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/aggregates/outliers.h"
#include "engine/functions/aggregates/spread.h"
#include "engine/functions/aggregates/sum.h"
#include "engine/functions/numbers/lanes.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/numeric/math.h"

typedef struct Moments {
    int64_t count;
    Sum sum;
    Sum squares; /* from here on, not part of an average's state */
    Outliers *outliers;
} Moments;

static Numeric argument_of(const Call *call, const Value *args)
{
    return call->types[0]->storage == STORAGE_INT ? numeric_from_int(args[0].integer) : args[0].numeric;
}

static bool average_add(Call *call, void *state, const Value *args)
{
    Moments *moments = state;
    moments->count++;
    return sum_add_numeric(call, &moments->sum, argument_of(call, args));
}

static bool average_merge(Call *call, void *state, const void *other)
{
    Moments *moments = state;
    const Moments *later = other;
    moments->count += later->count;
    return sum_merge(call, &moments->sum, &later->sum);
}

static bool average_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Moments *moments = state;
    if (moments->count == 0)
        return call_return_null(call);
    Numeric total;
    return sum_total(call->cx, &moments->sum, &total) &&
           numeric_divide(call->cx, total, numeric_from_int(moments->count), &result->numeric);
}

static bool spread_add(Call *call, void *state, const Value *args)
{
    Moments *moments = state;
    Numeric n = argument_of(call, args), square;
    if (is_outlier(n)) {
        moments->count++;
        outliers_add(call->memo_arena, &moments->outliers, n);
        return true;
    }
    return average_add(call, state, args) && numeric_multiply(call->cx, n, n, &square) &&
           sum_add_numeric(call, &moments->squares, square);
}

static bool spread_merge(Call *call, void *state, const void *other)
{
    Moments *moments = state;
    const Moments *later = other;
    outliers_merge(call->memo_arena, &moments->outliers, later->outliers);
    return average_merge(call, state, other) && sum_merge(call, &moments->squares, &later->squares);
}

/* The variance is (n * squares - sum^2) / (n * degrees of freedom). */
static bool spread_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    Context *cx = call->cx;
    const Moments *moments = state;
    const Spread *spread = call->function->data;
    int64_t freedom = moments->count - spread->of_sample;
    if (freedom <= 0)
        return call_return_null(call);
    SpreadTotals totals = {moments->count, .divisor = numeric_from_int128(cx, (Int128)moments->count * freedom, 0)};
    if (!sum_total(cx, &moments->sum, &totals.sum) || !sum_total(cx, &moments->squares, &totals.squares))
        return false;
    if (!numeric_is_finite(totals.squares))
        return return_value(value_numeric(NUMERIC_NAN), result);
    Numeric squared_sum, excess, *answer = &result->numeric;
    if (moments->outliers)
        return outliers_spread(cx, moments->outliers, &totals, spread->is_deviation, answer);
    if (!numeric_multiply(cx, totals.sum, totals.sum, &squared_sum) ||
        !numeric_multiply(cx, totals.squares, numeric_from_int(totals.count), &excess) ||
        !numeric_subtract(cx, excess, squared_sum, &excess))
        return false;
    if (numeric_sign(excess) == 0)
        return return_value(value_numeric(numeric_from_int(0)), result);
    return numeric_divide(cx, excess, totals.divisor, answer) &&
           (!spread->is_deviation || numeric_sqrt_to(cx, *answer, numeric_scale(*answer), answer));
}

/* Adding integers cannot fail, short of a sum with more digits than numeric allows. */
static void add_totals(Call *call, Moments *moments, size_t count, Int128 sum, Int128 squares, int scale)
{
    moments->count += (int64_t)count;
    sum_add_scaled(call, &moments->sum, sum, scale);
    sum_add_scaled(call, &moments->squares, squares, 2 * scale);
}

static void add_run(Call *call, Moments *moments, const Vector *rows, size_t n)
{
    Int128 sum = 0, squares = 0;
    WITH_WIDTH(rows->width, Lane, {
        const Lane *data = rows->data;
        for (size_t i = 0; i < n; i++) {
            sum += data[i];
            squares += (Int128)data[i] * data[i];
        }
    });
    add_totals(call, moments, n, sum, squares, rows->scale);
}

/* Where groups have many rows in a batch, their totals are found first. The squares must fit 64 bits. */
static void add_by_totals(Call *call, Moments *moments, const Groups *groups, const Vector *values)
{
    struct {
        int64_t count, sum, squares;
    } *totals = arena_zeroed(call->cx->arena, groups->count * sizeof(*totals));
    const uint32_t *ids = groups->ids;
    const uint8_t *nulls = values->nulls;
    WITH_WIDTH(values->width, Lane, {
        const Lane *data = values->data;
        for (size_t i = 0, n = groups->rows; i < n; i++) {
            int64_t present = nulls ? !nulls[i] : 1, x = data[i] & -present;
            totals[ids[i]].count += present;
            totals[ids[i]].sum += x;
            totals[ids[i]].squares += x * x;
        }
    });
    for (size_t i = 0; i < groups->count; i++)
        if (totals[i].count)
            add_totals(call, &moments[i], (size_t)totals[i].count, totals[i].sum, totals[i].squares, values->scale);
}

static bool spread_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    Moments *moments = states;
    const Vector *values = args[0];
    /* A batch of squares must fit 128 bits. */
    if (values->form != VECTOR_INT || lanes_reach(values) >> 56 || 2 * values->scale > NUMERIC_MAX_SCALE)
        return false;
    if (groups->ids && groups->count <= groups->rows / 2 && !(lanes_reach(values) >> 25)) {
        add_by_totals(call, moments, groups, values);
        return true;
    }
    for (size_t group = 0; !groups->ids && group < groups->count; group++) {
        Vector rows;
        size_t n = group_rows(call->cx->arena, groups, group, values, &rows);
        if (n)
            add_run(call, &moments[group], &rows, n);
    }
    for (size_t i = 0; groups->ids && i < groups->rows; i++) {
        int64_t x = vector_int(values, i);
        if (!vector_is_null(values, i))
            add_totals(call, &moments[groups->ids[i]], 1, x, (Int128)x * x, values->scale);
    }
    return true;
}

static const Aggregate average = {offsetof(Moments, squares), average_add, average_merge, average_finish};
static const Aggregate spread = {sizeof(Moments), spread_add, spread_merge, spread_finish, spread_add_kernel};

static const Function functions[] = {
    {"avg", {&type_int2}, &type_numeric, STRICT, .aggregate = &average},
    {"avg", {&type_int4}, &type_numeric, STRICT, .aggregate = &average},
    {"avg", {&type_int8}, &type_numeric, STRICT, .aggregate = &average},
    {"avg", {&type_numeric}, &type_numeric, STRICT, .aggregate = &average},
    SPREAD_FUNCTIONS(type_int2, type_numeric, spread),
    SPREAD_FUNCTIONS(type_int4, type_numeric, spread),
    SPREAD_FUNCTIONS(type_int8, type_numeric, spread),
    SPREAD_FUNCTIONS(type_numeric, type_numeric, spread),
};

const FunctionFamily exact_moments_family = {"Exact averages and variances", FAMILY_FUNCTIONS(functions)};
