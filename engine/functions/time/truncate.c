/* date_trunc() and date_bin(). */
#include "engine/base/cpu.h"
#include "engine/functions/time/arguments.h"
#include "engine/functions/time/time_lanes.h"

static bool is_length(TimeUnit unit)
{
    return unit >= UNIT_MICROSECOND && unit <= UNIT_MILLENNIUM;
}

static bool fail_length(Call *call, Text word, TimeUnit unit)
{
    return fail_unit(call, word, unit != UNIT_UNKNOWN && unit <= UNIT_TIMEZONE_MINUTE, call->result_type);
}

/* Decades start in years that end in 0, but centuries and millennia in years that end in 1. */
INLINE int32_t truncate_date(TimeUnit unit, int32_t date)
{
    CivilDate civil = civil_from_date(date);
    switch (unit) {
    case UNIT_DAY:
        return date;
    case UNIT_WEEK:
        return (int32_t)week_start(date);
    case UNIT_MONTH:
        return date - civil.day + 1;
    case UNIT_QUARTER:
        return month_start(civil.year, (civil.month - 1) / 3 * 3 + 1);
    case UNIT_YEAR:
        return month_start(civil.year, 1);
    default: {
        int64_t into = floor_modulo(civil.year - (unit != UNIT_DECADE), time_unit_months(unit) / MONTHS_PER_YEAR);
        return (int32_t)date_from_civil(civil.year - into, 1, 1);
    }
    }
}

static bool truncation_zone(Call *call, Value name, const TimeZone **zone)
{
    *zone = call->count > 2 ? zone_argument(call, name.text) : zone_of_type(call, call->result_type);
    return call->count == 2 || *zone;
}

/* Within a day the offset stays; a day's start has its own. */
static bool truncate_timestamp(Call *call, const Value *args, Value *result)
{
    TimeUnit unit = unit_argument(call, args[0].text);
    const TimeZone *zone;
    int64_t timestamp = args[1].integer;
    if (!truncation_zone(call, args[call->count - 1], &zone))
        return false;
    if (!is_length(unit))
        return fail_length(call, args[0].text, unit);
    if (timestamp_is_infinite(timestamp))
        return return_int(timestamp, result);
    int64_t local = zone_to_local(zone, timestamp);
    if (unit < UNIT_DAY)
        return timestamp_checked(call->cx, timestamp - floor_modulo(local, time_unit_microseconds(unit)),
                                 integer_result(result));
    Int128 start = (Int128)truncate_date(unit, (int32_t)timestamp_date(local)) * MICROS_PER_DAY;
    return timestamp_in_zone(call->cx, start, zone, integer_result(result));
}

KERNEL(void, truncate_dates, (int32_t *restrict out, const int32_t *dates, TimeUnit unit, size_t n),
       (out, dates, unit, n))
{
#define TRUNCATE_ALL(to)           \
    for (size_t i = 0; i < n; i++) \
    out[i] = truncate_date(to, dates[i])
    if (unit == UNIT_MONTH)
        TRUNCATE_ALL(UNIT_MONTH);
    else if (unit == UNIT_QUARTER)
        TRUNCATE_ALL(UNIT_QUARTER);
    else if (unit == UNIT_YEAR)
        TRUNCATE_ALL(UNIT_YEAR);
    else if (unit == UNIT_WEEK)
        TRUNCATE_ALL(UNIT_WEEK);
    else
        TRUNCATE_ALL(unit);
}

/* Takes from each timestamp what its `phase` has over a multiple of the stride. Constant strides need no division. */
INLINE void drop_remainders(int64_t *restrict out, const int64_t *timestamps, const int64_t *phases, int64_t stride,
                            size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = timestamps[i] - floor_modulo(phases[i], stride);
}

static Vector without_remainders(Arena *arena, const Vector *timestamps, const Vector *phases, int64_t stride, size_t n)
{
    const int64_t *in = time_lanes_int64(arena, timestamps, n), *phase = time_lanes_int64(arena, phases, n);
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    if (stride == MICROS_PER_HOUR)
        drop_remainders(out, in, phase, MICROS_PER_HOUR, n);
    else if (stride == MICROS_PER_MINUTE)
        drop_remainders(out, in, phase, MICROS_PER_MINUTE, n);
    else
        drop_remainders(out, in, phase, stride, n);
    return vector_of_measured_ints(NULL, out, sizeof(*out), n);
}

static bool truncate_timestamp_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    Vector timestamps;
    const TimeZone *zone;
    TimeUnit unit = args[0]->constant ? unit_argument(call, vector_value(args[0], 0).text) : UNIT_UNKNOWN;
    if (!is_length(unit) || (call->count > 2 && !args[2]->constant) || !time_lanes_finite(args[1], n, &timestamps))
        return false;
    if (!truncation_zone(call, vector_value(args[call->count - 1], 0), &zone))
        return kernel_decline(call);
    Vector local = time_lanes_to_local(arena, zone, &timestamps, n);
    if (unit < UNIT_DAY) {
        *result = without_remainders(arena, &timestamps, &local, time_unit_microseconds(unit), n);
        return true;
    }
    Vector dates = time_lanes_dates(arena, &local, n);
    if (unit != UNIT_DAY) {
        int32_t *starts = arena_lanes(arena, n * sizeof(*starts));
        truncate_dates(starts, dates.data, unit, n);
        dates = vector_of_ints(NULL, starts, sizeof(*starts), truncate_date(unit, (int32_t)dates.min),
                               truncate_date(unit, (int32_t)dates.max));
    }
    Vector midnights = time_lanes_midnights(arena, &dates, n);
    *result = time_lanes_to_utc(arena, zone, &midnights, n);
    return dates.min > DATE_FIRST;
}

static bool truncate_interval(Call *call, const Value *args, Value *result)
{
    TimeUnit unit = unit_argument(call, args[0].text);
    Interval interval = args[1].interval;
    if (!is_length(unit) || unit == UNIT_WEEK)
        return fail_length(call, args[0].text, unit);
    if (interval_infinity(interval))
        result->interval = interval;
    else if (unit >= UNIT_MONTH)
        result->interval = (Interval){.months = interval.months - interval.months % time_unit_months(unit)};
    else if (unit == UNIT_DAY)
        result->interval = (Interval){0, interval.days, interval.months};
    else
        result->interval = (Interval){interval.microseconds - interval.microseconds % time_unit_microseconds(unit),
                                      interval.days, interval.months};
    return true;
}

static bool read_stride(Context *cx, Interval interval, int64_t *stride)
{
    if (interval_infinity(interval))
        return fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "timestamps cannot be binned into infinite intervals");
    if (interval.months)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "timestamps cannot be binned into intervals containing months or years");
    *stride = (int64_t)interval_span(interval);
    if (*stride != interval_span(interval))
        return fail_time_range(cx, "interval");
    return *stride > 0 || fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "stride must be greater than zero");
}

static bool bin(Call *call, const Value *args, Value *result)
{
    int64_t timestamp = args[1].integer, origin = args[2].integer, stride, distance;
    if (timestamp_is_infinite(timestamp))
        return return_int(timestamp, result);
    if (timestamp_is_infinite(origin))
        return fail_time_range(call->cx, "origin");
    if (!read_stride(call->cx, args[0].interval, &stride))
        return false;
    if (__builtin_sub_overflow(timestamp, origin, &distance))
        return fail_time_range(call->cx, "interval");
    return timestamp_checked(call->cx, (Int128)timestamp - floor_modulo(distance, stride), integer_result(result));
}

static bool bin_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Vector timestamps, origins, distances;
    int64_t stride;
    if (!args[0]->constant || args[1]->constant || !time_lanes_finite(args[1], n, &timestamps) ||
        !time_lanes_finite(args[2], n, &origins) ||
        !lanes_subtract(call->cx->arena, &timestamps, &origins, n, &distances))
        return false;
    if (!read_stride(call->cx, vector_value(args[0], 0).interval, &stride))
        return kernel_decline(call);
    if (!timestamp_in_range((Int128)timestamps.min - stride))
        return false;
    *result = without_remainders(call->cx->arena, &timestamps, &distances, stride, n);
    return true;
}

#define TRUNCATE truncate_timestamp, .kernel = truncate_timestamp_kernel
#define BIN(type)                                                                                  \
    {                                                                                              \
        "date_bin", {&type_interval, &(type), &(type)}, &(type), STRICT, bin, .kernel = bin_kernel \
    }

static const Function functions[] = {
    {"date_trunc", {&type_text, &type_timestamp}, &type_timestamp, STRICT, TRUNCATE},
    {"date_trunc", {&type_text, &type_timestamptz}, &type_timestamptz, STRICT | STABLE, TRUNCATE},
    {"date_trunc", {&type_text, &type_timestamptz, &type_text}, &type_timestamptz, STRICT, TRUNCATE},
    {"date_trunc", {&type_text, &type_interval}, &type_interval, STRICT, truncate_interval},
    BIN(type_timestamp),
    BIN(type_timestamptz),
};

const FunctionFamily time_truncation_family = {"Truncating dates and times", FAMILY_FUNCTIONS(functions)};
