/* Aggregates called WITHIN GROUP: percentiles, the mode, and the ranks of a hypothetical row. None needs a sort. */
#include "engine/functions/aggregates/sample.h"
#include "engine/functions/arrays/arguments.h"
#include "engine/functions/registry.h"
#include "engine/types/containers/record.h"
#include "engine/types/time/interval.h"
#include <math.h>

static bool values_add(Call *call, void *state, const Value *args)
{
    sample_add(call->memo_arena, state, call->types[0], args[0]);
    return true;
}

static bool values_merge(Call *call, void *state, const void *other)
{
    sample_add_all(call->memo_arena, state, call->types[0], other);
    return true;
}

typedef bool (*Percentile)(Call *call, Sample *sample, double fraction, Value *result);

static bool discrete(Call *call, Sample *sample, double fraction, Value *result)
{
    size_t place = (size_t)ceil(fraction * (double)sample->count);
    return sample_select(call->cx, sample, call->types[0], call->order, place ? place - 1 : 0, result);
}

static bool continuous(Call *call, Sample *sample, double fraction, Value *result)
{
    const Type *type = call->types[0];
    double place = fraction * (double)(sample->count - 1), share = place - floor(place);
    Value below, above;
    if (!sample_select(call->cx, sample, type, call->order, (size_t)place, &below))
        return false;
    if (share == 0)
        return return_value(below, result);
    if (!sample_select(call->cx, sample, type, call->order, (size_t)place + 1, &above))
        return false;
    if (type != &type_interval)
        return return_float(below.real + share * (above.real - below.real), result);
    Interval gap;
    return interval_subtract(call->cx, above.interval, below.interval, &gap) &&
           interval_multiply(call->cx, gap, share, &gap) &&
           interval_add(call->cx, gap, below.interval, &result->interval);
}

/* Replaces a fraction with that percentile. */
static bool find_percentile(Call *call, Sample *sample, Datum *datum)
{
    double fraction = datum->value.real;
    if (!datum->is_null && !(fraction >= 0 && fraction <= 1))
        return fail(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "percentile value %g is not between 0 and 1",
                    fraction);
    datum->is_null |= sample->count == 0;
    const Percentile *percentile = call->function->data;
    return datum->is_null || (context_check(call->cx) && (*percentile)(call, sample, fraction, &datum->value));
}

static bool percentile_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    Datum datum = direct[0];
    return find_percentile(call, state, &datum) &&
           (datum.is_null ? call_return_null(call) : return_value(datum.value, result));
}

static bool percentiles_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    if (direct[0].is_null || ((Sample *)state)->count == 0)
        return call_return_null(call);
    Array fractions = array_open(&type_float8_array, direct[0].value);
    Datum *items = array_items(call->cx->arena, &fractions, 0);
    for (size_t i = 0; i < fractions.count; i++)
        if (!find_percentile(call, state, &items[i]))
            return false;
    return array_make(call->cx, call->types[0], &fractions.shape, items, result);
}

static bool mode_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Sample *sample = state;
    return sample->count ? sample_mode(call->cx, sample, call->types[0], call->order, result) : call_return_null(call);
}

/* The hypothetical-set aggregates keep each row as a record. */
static bool rows_add(Call *call, void *state, const Value *args)
{
    Datum *fields = arena_allocate(call->cx->arena, call->count * sizeof(*fields));
    for (size_t i = 0; i < call->count; i++)
        fields[i] = datum_argument(call, args, i);
    Value row;
    if (!record_make(call->cx, call->types, fields, call->count, &row))
        return false;
    sample_add(call->memo_arena, state, &type_record, row);
    return true;
}

static bool rows_merge(Call *call, void *state, const void *other)
{
    sample_add_all(call->memo_arena, state, &type_record, other);
    return true;
}

static int compare_row(const Call *call, Value row, const Datum *hypothetical)
{
    int order = 0;
    for (size_t i = 0; !order && i < call->count; i++)
        order = ordering_compare(&call->order[i], call->types[i], record_field(row, i), hypothetical[i]);
    return order;
}

typedef enum { RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST } Ranking;

static bool rank_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    TallyList rows = sample_tally(call->cx->arena, state, &type_record);
    Ranking ranking = *(const Ranking *)call->function->data;
    size_t before = 0, all = ((Sample *)state)->count;
    for (size_t i = 0; i < rows.count; i++) {
        int order = compare_row(call, rows.items[i].value, direct);
        if (order < 0 || (order == 0 && ranking == CUME_DIST))
            before += ranking == DENSE_RANK ? 1 : rows.items[i].count;
    }
    if (ranking == PERCENT_RANK)
        return return_float(all ? (double)before / (double)all : 0, result);
    return ranking == CUME_DIST ? return_float((double)(before + 1) / (double)(all + 1), result)
                                : return_int((int64_t)before + 1, result);
}

static const Aggregate percentile = {sizeof(Sample), values_add, values_merge, percentile_finish, sample_add_kernel};
static const Aggregate percentiles = {sizeof(Sample), values_add, values_merge, percentiles_finish, sample_add_kernel};
static const Aggregate mode = {sizeof(Sample), values_add, values_merge, mode_finish, sample_add_kernel};
static const Aggregate rank = {sizeof(Sample), rows_add, rows_merge, rank_finish};

#define PERCENTILE(how, find)                                                                 \
    STRICT | ORDERED_SET, .aggregate = &(how), .direct_count = 1, .data = &(const Percentile) \
    {                                                                                         \
        find                                                                                  \
    }
#define HYPOTHETICAL(result, ranking)                                                            \
    {&type_any}, &(result), VARIADIC | ORDERED_SET, .aggregate = &rank, .data = &(const Ranking) \
    {                                                                                            \
        ranking                                                                                  \
    }

static const Function functions[] = {
    {"percentile_cont", {&type_float8, &type_float8}, &type_float8, PERCENTILE(percentile, continuous)},
    {"percentile_cont", {&type_float8, &type_interval}, &type_interval, PERCENTILE(percentile, continuous)},
    {"percentile_cont", {&type_float8_array, &type_float8}, &type_float8_array, PERCENTILE(percentiles, continuous)},
    {"percentile_cont",
     {&type_float8_array, &type_interval},
     &type_interval_array,
     PERCENTILE(percentiles, continuous)},
    {"percentile_disc", {&type_float8, &type_anyelement}, &type_anyelement, PERCENTILE(percentile, discrete)},
    {"percentile_disc", {&type_float8_array, &type_anyelement}, &type_anyarray, PERCENTILE(percentiles, discrete)},
    {"mode", {&type_anyelement}, &type_anyelement, STRICT | ORDERED_SET, .aggregate = &mode},
    {"rank", HYPOTHETICAL(type_int8, RANK)},
    {"dense_rank", HYPOTHETICAL(type_int8, DENSE_RANK)},
    {"percent_rank", HYPOTHETICAL(type_float8, PERCENT_RANK)},
    {"cume_dist", HYPOTHETICAL(type_float8, CUME_DIST)},
};

const FunctionFamily ordered_set_family = {"Ordered-set aggregates", FAMILY_FUNCTIONS(functions)};
