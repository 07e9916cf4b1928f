#include "engine/functions/time/arguments.h"
#include "engine/base/name_map.h"

typedef struct TimeMemo {
    NameMap zones;
    char word[16]; /* the latest unit */
    size_t length;
    TimeUnit unit;
} TimeMemo;

static TimeMemo *memo_of(Call *call)
{
    if (!call->memo)
        call->memo = MAKE(call->memo_arena, TimeMemo, {call->memo_arena});
    return call->memo;
}

TimeUnit unit_argument(Call *call, Text word)
{
    TimeMemo *memo = memo_of(call);
    if (!word.length || word.length > sizeof(memo->word))
        return time_unit_named(word);
    if (!text_equal(word, (Text){memo->word, memo->length})) {
        memcpy(memo->word, word.data, word.length);
        memo->length = word.length;
        memo->unit = time_unit_named(word);
    }
    return memo->unit;
}

const TimeZone *zone_argument(Call *call, Text name)
{
    TimeMemo *memo = memo_of(call);
    const TimeZone *zone = name_map_get(&memo->zones, name);
    if (zone)
        return zone;
    Arena *scratch = call->cx->arena;
    call->cx->arena = call->memo_arena;
    zone = zone_resolve(call->cx, name);
    call->cx->arena = scratch;
    if (zone)
        *name_map_slot(&memo->zones, text_copy(call->memo_arena, name)) = (void *)zone;
    return zone;
}

bool fail_unit(Call *call, Text word, bool is_known, const Type *type)
{
    return fail(call->cx, is_known ? SQLSTATE_FEATURE_NOT_SUPPORTED : SQLSTATE_INVALID_PARAMETER_VALUE,
                "unit \"%.*s\" not %s for type %s", TEXT_ARGS(word), is_known ? "supported" : "recognized",
                type->sql_name);
}

bool date_at_time(Context *cx, int64_t date, int64_t time, const TimeZone *zone, int64_t *timestamp)
{
    if (date_is_infinite(date)) {
        *timestamp = timestamp_of_infinity(COMPARE(date, 0));
        return true;
    }
    return timestamp_in_zone(cx, (Int128)date * MICROS_PER_DAY + time, zone, timestamp) ||
           fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "date out of range for timestamp");
}

bool timestamp_add(Context *cx, int64_t timestamp, Interval interval, const TimeZone *zone, int64_t *result)
{
    if (timestamp_infinity(timestamp) || interval_infinity(interval)) {
        int sign = timestamp_infinity(timestamp) + interval_infinity(interval);
        *result = timestamp_of_infinity(sign);
        return sign || fail_time_range(cx, "timestamp");
    }
    if (interval.months) {
        int64_t local = zone_to_local(zone, timestamp);
        Int128 moved = (Int128)date_add_months(timestamp_date(local), interval.months) * MICROS_PER_DAY;
        if (!timestamp_in_zone(cx, moved + timestamp_time(local), zone, &timestamp))
            return false;
    }
    if (interval.days && !timestamp_in_zone(cx, zone_to_local(zone, timestamp) + (Int128)interval.days * MICROS_PER_DAY,
                                            zone, &timestamp))
        return false;
    return timestamp_checked(cx, (Int128)timestamp + interval.microseconds, result);
}
