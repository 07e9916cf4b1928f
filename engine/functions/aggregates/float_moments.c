/* Variance, covariance, correlation and regression of floating-point numbers. The state keeps sums of squared
 * distances from the mean (Youngs and Cramer, 1971), which do not cancel as plain sums of squares do. */
#include "engine/functions/aggregates/float_rows.h"
#include "engine/functions/aggregates/spread.h"
#include "engine/functions/numbers/floats.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"

typedef struct Axis {
    double sum, squares;
} Axis;

/* The arguments are (y) or (y, x). With one, the state ends after `y`. */
typedef struct Moments {
    double count;
    Axis y, x;
    double products;
} Moments;

static const double harmless = 1e100; /* no moment of numbers below this overflows */

static size_t state_size(bool paired)
{
    return paired ? sizeof(Moments) : offsetof(Moments, x);
}

/* Returns the distance from the new mean, times the new count. */
INLINE double axis_add(Axis *axis, double value, double count)
{
    axis->sum += value;
    return value * count - axis->sum;
}

INLINE void add_row(Moments *moments, bool paired, double y, double x)
{
    double before = moments->count++, pairs = before ? moments->count * before : 1;
    double y_distance = axis_add(&moments->y, y, moments->count);
    if (!paired) {
        moments->y.squares += y_distance * y_distance / pairs;
        return;
    }
    double x_distance = axis_add(&moments->x, x, moments->count), weight = 1 / pairs;
    moments->y.squares += y_distance * y_distance * weight;
    moments->x.squares += x_distance * x_distance * weight;
    moments->products += x_distance * y_distance * weight;
}

/* Returns the distance between the two means. */
static double axis_merge(Axis *axis, double count, Axis later, double later_count)
{
    double distance = axis->sum / count - later.sum / later_count;
    axis->sum += later.sum;
    axis->squares += later.squares + count * later_count * distance * distance / (count + later_count);
    return distance;
}

static void merge(Moments *moments, bool paired, const Moments *later)
{
    double a = moments->count, b = later->count;
    if (a == 0)
        memcpy(moments, later, state_size(paired));
    if (a == 0 || b == 0)
        return;
    double y_distance = axis_merge(&moments->y, a, later->y, b);
    if (paired)
        moments->products += later->products + a * b * axis_merge(&moments->x, a, later->x, b) * y_distance / (a + b);
    moments->count += b;
}

/* An infinity that came from finite numbers is an error. One that was given makes the squares NaN. */
static bool check_axis(Call *call, Axis *axis, double earlier_sum, double addend)
{
    if (!isfinite(earlier_sum) || !isfinite(addend))
        axis->squares = NAN;
    else if (isinf(axis->sum) || isinf(axis->squares))
        return fail_float_overflow(call->cx);
    return true;
}

static bool check_moments(Call *call, Moments *moments, const Moments *earlier, double y, double x)
{
    if (!check_axis(call, &moments->y, earlier->y.sum, y))
        return false;
    if (call->count == 1)
        return true;
    if (!check_axis(call, &moments->x, earlier->x.sum, x))
        return false;
    if (isnan(moments->y.squares) || isnan(moments->x.squares))
        moments->products = NAN;
    return true;
}

static Moments copy_of(const Call *call, const void *state)
{
    Moments copy = {0};
    memcpy(&copy, state, state_size(call->count == 2));
    return copy;
}

static bool moments_add(Call *call, void *state, const Value *args)
{
    Moments earlier = copy_of(call, state);
    double y = args[0].real, x = args[call->count - 1].real;
    add_row(state, call->count == 2, y, x);
    return check_moments(call, state, &earlier, y, x);
}

static bool moments_merge(Call *call, void *state, const void *other)
{
    Moments earlier = copy_of(call, state), later = copy_of(call, other);
    merge(state, call->count == 2, &later);
    return check_moments(call, state, &earlier, later.y.sum, later.x.sum);
}

/* Two passes over a run that is in the cache: one for the means, one for the distances from them. */
static Moments moments_of_run(bool paired, const double *y, const double *x, size_t n)
{
    Moments run = {(double)n, .y.sum = floats_sum(y, n)};
    double y_mean = run.y.sum / run.count;
    run.y.squares = floats_comoment(y, y_mean, y, y_mean, n);
    if (paired) {
        run.x.sum = floats_sum(x, n);
        double x_mean = run.x.sum / run.count;
        run.x.squares = floats_comoment(x, x_mean, x, x_mean, n);
        run.products = floats_comoment(x, x_mean, y, y_mean, n);
    }
    return run;
}

INLINE void add_batch(Call *call, char *states, const Groups *groups, const Vector *const *args, bool paired)
{
    for (size_t group = 0; !groups->ids && group < groups->count; group++) {
        Moments *moments = (Moments *)(states + group * state_size(paired));
        const double *runs[2];
        size_t n = group_floats(call, groups, group, args, runs);
        if (n && may_reorder(moments->count)) {
            Moments run = moments_of_run(paired, runs[0], runs[paired], n);
            merge(moments, paired, &run);
        } else {
            for (size_t i = 0; i < n; i++)
                add_row(moments, paired, runs[0][i], runs[paired][i]);
        }
    }
    const uint8_t *nulls = argument_nulls(call, args, groups->rows);
    const double *y = args[0]->data, *x = args[paired]->data;
    for (size_t i = 0; groups->ids && i < groups->rows; i++)
        if (!nulls || !nulls[i])
            add_row((Moments *)(states + groups->ids[i] * state_size(paired)), paired, y[i], x[i]);
}

static bool moments_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    for (size_t i = 0; i < call->count; i++)
        if (floats_exceed(args[i]->data, groups->rows, harmless))
            return false;
    if (call->count == 2)
        add_batch(call, states, groups, args, true);
    else
        add_batch(call, states, groups, args, false);
    return true;
}

static bool spread_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Moments *moments = state;
    const Spread *spread = call->function->data;
    double freedom = moments->count - spread->of_sample;
    if (freedom <= 0)
        return call_return_null(call);
    double variance = moments->y.squares / freedom;
    return return_float(spread->is_deviation ? sqrt(variance) : variance, result);
}

typedef enum { COUNT, SXX, SYY, SXY, AVG_X, AVG_Y, COVAR_POP, COVAR_SAMP, CORR, R2, SLOPE, INTERCEPT } Statistic;

/* False where the statistic is undefined. */
static bool compute(Statistic statistic, const Moments *moments, double *result)
{
    double n = moments->count, sxx = moments->x.squares, syy = moments->y.squares, sxy = moments->products;
    switch (statistic) {
    case SXX:
    case SYY:
    case SXY:
        *result = statistic == SXX ? sxx : statistic == SYY ? syy : sxy;
        return true;
    case AVG_X:
    case AVG_Y:
        *result = (statistic == AVG_X ? moments->x.sum : moments->y.sum) / n;
        return true;
    case COVAR_POP:
    case COVAR_SAMP:
        n -= statistic == COVAR_SAMP;
        *result = sxy / n;
        return n > 0;
    case CORR:
        *result = sxy / sqrt(sxx * syy);
        return sxx != 0 && syy != 0;
    case R2:
        *result = syy == 0 ? 1 : sxy * sxy / (sxx * syy);
        return sxx != 0;
    default:
        *result = statistic == SLOPE ? sxy / sxx : (moments->y.sum - moments->x.sum * sxy / sxx) / n;
        return sxx != 0;
    }
}

static bool regression_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Moments *moments = state;
    Statistic statistic = *(const Statistic *)call->function->data;
    if (statistic == COUNT)
        return return_int((int64_t)moments->count, result);
    double real;
    return moments->count > 0 && compute(statistic, moments, &real) ? return_float(real, result)
                                                                    : call_return_null(call);
}

static const Aggregate spread = {offsetof(Moments, x), moments_add, moments_merge, spread_finish, moments_add_kernel};
static const Aggregate regression = {sizeof(Moments), moments_add, moments_merge, regression_finish,
                                     moments_add_kernel};

#define OF_PAIRS(result, statistic)                                                                       \
    {&type_float8, &type_float8}, &(result), STRICT, .aggregate = &regression, .data = &(const Statistic) \
    {                                                                                                     \
        statistic                                                                                         \
    }

static const Function functions[] = {
    SPREAD_FUNCTIONS(type_float4, type_float8, spread),
    SPREAD_FUNCTIONS(type_float8, type_float8, spread),
    {"regr_count", OF_PAIRS(type_int8, COUNT)},
    {"regr_sxx", OF_PAIRS(type_float8, SXX)},
    {"regr_syy", OF_PAIRS(type_float8, SYY)},
    {"regr_sxy", OF_PAIRS(type_float8, SXY)},
    {"regr_avgx", OF_PAIRS(type_float8, AVG_X)},
    {"regr_avgy", OF_PAIRS(type_float8, AVG_Y)},
    {"covar_pop", OF_PAIRS(type_float8, COVAR_POP)},
    {"covar_samp", OF_PAIRS(type_float8, COVAR_SAMP)},
    {"corr", OF_PAIRS(type_float8, CORR)},
    {"regr_r2", OF_PAIRS(type_float8, R2)},
    {"regr_slope", OF_PAIRS(type_float8, SLOPE)},
    {"regr_intercept", OF_PAIRS(type_float8, INTERCEPT)},
};

const FunctionFamily float_moments_family = {"Statistical aggregates", FAMILY_FUNCTIONS(functions)};
