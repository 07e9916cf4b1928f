/* What the functions of dates and times share: arguments that name a unit or a zone, and moving between types. */
#pragma once
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/time/datetime.h"
#include "engine/types/time/interval.h"
#include "engine/types/time/units.h"

/* These two remember their answers in the call's memo. */
TimeUnit unit_argument(Call *call, Text word);
/* NULL after 22023. */
const TimeZone *zone_argument(Call *call, Text name);

/* For a unit that a function has no meaning for: 0A000, or 22023 if it is no unit at all. Yields false. */
bool fail_unit(Call *call, Text word, bool is_known, const Type *type);

/* The zone in which values of the type have their fields: the session's for timestamptz, else UTC. */
static inline const TimeZone *zone_of_type(const Call *call, const Type *type)
{
    return type == &type_timestamptz ? session_zone(call->cx) : NULL;
}

/* 1 for infinity, -1 for minus infinity, else 0. */
static inline int timestamp_infinity(int64_t timestamp)
{
    return (timestamp == TIMESTAMP_INFINITY) - (timestamp == TIMESTAMP_MINUS_INFINITY);
}

static inline int64_t timestamp_of_infinity(int sign)
{
    return sign > 0 ? TIMESTAMP_INFINITY : TIMESTAMP_MINUS_INFINITY;
}

/* These take infinite values too, and fail with 22008. */
MUST_USE bool date_at_time(Context *cx, int64_t date, int64_t time, const TimeZone *zone, int64_t *timestamp);
/* Months and days are those of the zone's calendar. */
MUST_USE bool timestamp_add(Context *cx, int64_t timestamp, Interval interval, const TimeZone *zone, int64_t *result);

static inline int64_t time_add(int64_t time, int64_t microseconds)
{
    return floor_modulo(time + microseconds % MICROS_PER_DAY, MICROS_PER_DAY);
}

/* The result for an integer that a callee stores: return date_at_time(..., integer_result(result)). */
static inline int64_t *integer_result(Value *result)
{
    *result = value_int(0);
    return &result->integer;
}
