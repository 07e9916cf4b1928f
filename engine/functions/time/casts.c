/* Casts between the types of dates and times, and AT TIME ZONE. */
#include "engine/functions/cast_table.h"
#include "engine/functions/time/arguments.h"
#include "engine/functions/time/time_lanes.h"

/* A timestamp with or without a zone, as the other. */
static bool change_zone(Call *call, int64_t timestamp, const TimeZone *zone, Value *result)
{
    if (timestamp_is_infinite(timestamp))
        return return_int(timestamp, result);
    if (call->result_type == &type_timestamptz)
        return timestamp_in_zone(call->cx, timestamp, zone, integer_result(result));
    return timestamp_checked(call->cx, zone_to_local(zone, timestamp), integer_result(result));
}

static bool change_zone_lanes(Call *call, const Vector *timestamps, const TimeZone *zone, size_t n, Vector *result)
{
    if (!time_lanes_finite(timestamps, n, result))
        return false;
    *result = (call->result_type == &type_timestamptz ? time_lanes_to_utc : time_lanes_to_local)(call->cx->arena, zone,
                                                                                                 result, n);
    return true;
}

static bool at_session_zone(Call *call, const Value *args, Value *result)
{
    return change_zone(call, args[0].integer, session_zone(call->cx), result);
}

static bool at_session_zone_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    return change_zone_lanes(call, args[0], session_zone(call->cx), n, result);
}

static bool midnight(Call *call, const Value *args, Value *result)
{
    return date_at_time(call->cx, args[0].integer, 0, zone_of_type(call, call->result_type), integer_result(result));
}

static bool midnight_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    if (!time_lanes_finite(args[0], n, result))
        return false;
    *result = time_lanes_midnights(call->cx->arena, result, n);
    *result = time_lanes_to_utc(call->cx->arena, zone_of_type(call, call->result_type), result, n);
    return true;
}

/* The date, time or timetz of a timestamp. */
static bool part(Call *call, const Value *args, Value *result)
{
    int64_t timestamp = args[0].integer;
    if (timestamp_is_infinite(timestamp))
        return call->result_type == &type_date ? return_int(timestamp > 0 ? DATE_INFINITY : DATE_MINUS_INFINITY, result)
                                               : call_return_null(call);
    int64_t local = zone_to_local(zone_of_type(call, call->function->args[0]), timestamp);
    if (call->result_type == &type_timetz)
        return return_int(timetz_make(timestamp_time(local), (int32_t)((local - timestamp) / MICROS_PER_SECOND)),
                          result);
    return return_int(call->result_type == &type_date ? timestamp_date(local) : timestamp_time(local), result);
}

static bool part_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    if (!time_lanes_finite(args[0], n, result))
        return false;
    Vector local = time_lanes_to_local(arena, zone_of_type(call, call->function->args[0]), result, n);
    *result = call->result_type == &type_date ? time_lanes_dates(arena, &local, n) : time_lanes_times(arena, &local, n);
    return true;
}

static bool time_to_interval(Call *call, const Value *args, Value *result)
{
    result->interval = (Interval){args[0].integer};
    return true;
}

static bool interval_to_time(Call *call, const Value *args, Value *result)
{
    if (interval_infinity(args[0].interval))
        return fail(call->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "cannot convert infinite interval to time");
    return return_int(time_add(0, args[0].interval.microseconds), result);
}

static bool time_to_timetz(Call *call, const Value *args, Value *result)
{
    return return_int(timetz_today(call->cx, args[0].integer, session_zone(call->cx)), result);
}

static bool timetz_to_time(Call *call, const Value *args, Value *result)
{
    return return_int(timetz_time(args[0].integer), result);
}

/* The zone of AT TIME ZONE, named or an interval; that of the session for AT LOCAL. */
static bool wanted_zone(Call *call, Value given, const TimeZone **zone)
{
    Context *cx = call->cx;
    if (call->count == 1) {
        *zone = session_zone(cx);
        return true;
    }
    if (call->function->args[0] == &type_text)
        return (*zone = zone_argument(call, given.text));
    int64_t seconds = given.interval.microseconds / MICROS_PER_SECOND;
    if (given.interval.months || given.interval.days || seconds > 7 * SECONDS_PER_DAY ||
        seconds < -7 * SECONDS_PER_DAY) {
        Buffer text = {cx->arena};
        interval_print(given.interval, formatting_of(cx)->interval_style, &text);
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "interval time zone \"%s\" must %s", buffer_string(&text),
                    interval_infinity(given.interval) ? "be finite" : "not include months or days");
    }
    *zone = zone_fixed(cx, (int32_t)seconds);
    return true;
}

static bool at_zone(Call *call, const Value *args, Value *result)
{
    const TimeZone *zone;
    int64_t value = args[call->count - 1].integer;
    if (timestamp_is_infinite(value))
        return return_int(value, result);
    if (!wanted_zone(call, args[0], &zone))
        return false;
    if (call->result_type != &type_timetz)
        return change_zone(call, value, zone, result);
    int32_t offset = zone_state_at(zone, formatting_of(call->cx)->transaction_start).offset;
    int64_t time = time_add(timetz_time(value), (offset - timetz_offset(value)) * MICROS_PER_SECOND);
    return return_int(timetz_make(time, offset), result);
}

static bool at_zone_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const TimeZone *zone;
    if (call->result_type == &type_timetz || (call->count > 1 && !args[0]->constant))
        return false;
    if (!wanted_zone(call, vector_value(args[0], 0), &zone))
        return kernel_decline(call);
    return change_zone_lanes(call, args[call->count - 1], zone, n, result);
}

#define FOR_EACH_CAST(X)                                                                                 \
    X(date, timestamp, CAST_IMPLICIT, STRICT, midnight, midnight_kernel)                                 \
    X(date, timestamptz, CAST_IMPLICIT, STRICT | STABLE, midnight, midnight_kernel)                      \
    X(timestamp, timestamptz, CAST_IMPLICIT, STRICT | STABLE, at_session_zone, at_session_zone_kernel)   \
    X(timestamptz, timestamp, CAST_ASSIGNMENT, STRICT | STABLE, at_session_zone, at_session_zone_kernel) \
    X(timestamp, date, CAST_ASSIGNMENT, TOTAL, part, part_kernel)                                        \
    X(timestamp, time, CAST_ASSIGNMENT, TOTAL, part, part_kernel)                                        \
    X(timestamptz, date, CAST_ASSIGNMENT, TOTAL | STABLE, part, part_kernel)                             \
    X(timestamptz, time, CAST_ASSIGNMENT, TOTAL | STABLE, part, part_kernel)                             \
    X(timestamptz, timetz, CAST_ASSIGNMENT, TOTAL | STABLE, part, NULL)                                  \
    X(time, interval, CAST_IMPLICIT, TOTAL, time_to_interval, NULL)                                      \
    X(time, timetz, CAST_IMPLICIT, TOTAL | STABLE, time_to_timetz, NULL)                                 \
    X(interval, time, CAST_ASSIGNMENT, STRICT, interval_to_time, NULL)                                   \
    X(timetz, time, CAST_ASSIGNMENT, TOTAL, timetz_to_time, NULL)

#define TIMEZONE(returns, flags, ...)                                                                   \
    {                                                                                                   \
        "timezone", {__VA_ARGS__}, &type_##returns, STRICT | (flags), at_zone, .kernel = at_zone_kernel \
    }
#define EVERY_TIMEZONE(type, returns, flags)                                                                        \
    TIMEZONE(returns, flags, &type_text, &type_##type), TIMEZONE(returns, IMMUTABLE, &type_interval, &type_##type), \
        TIMEZONE(returns, STABLE, &type_##type)

enum { FOR_EACH_CAST(CAST_INDEX) };

static const Function functions[] = {
    FOR_EACH_CAST(CAST_FUNCTION) /* first, for the table of casts */
    EVERY_TIMEZONE(timestamp, timestamptz, IMMUTABLE),
    EVERY_TIMEZONE(timestamptz, timestamp, IMMUTABLE),
    EVERY_TIMEZONE(timetz, timetz, STABLE),
};

static const Cast casts[] = {FOR_EACH_CAST(CAST_ENTRY)};

const FunctionFamily time_casts_family = {"Casts and zones of dates and times", FAMILY_FUNCTIONS(functions),
                                          FAMILY_CASTS(casts)};
