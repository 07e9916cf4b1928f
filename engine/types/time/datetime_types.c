/* The types date, time, timetz, timestamp and timestamptz. */
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/datetime.h"
#include "engine/types/time/datetime_iso.h"

bool fail_time_range(Context *cx, const char *what)
{
    return fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "%s out of range", what);
}

bool timestamp_checked(Context *cx, Int128 timestamp, int64_t *result)
{
    *result = (int64_t)timestamp;
    return timestamp_in_range(timestamp) || fail_time_range(cx, "timestamp");
}

bool timestamp_in_zone(Context *cx, Int128 local, const TimeZone *zone, int64_t *result)
{
    bool is_near = local >= TIMESTAMP_FIRST - MICROS_PER_DAY && local <= TIMESTAMP_LAST + MICROS_PER_DAY;
    return timestamp_checked(cx, is_near ? zone_to_utc(zone, (int64_t)local) : local, result);
}

bool precision_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod)
{
    if (count != 1)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid type modifier");
    if (numbers[0] < 0)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "%s precision must not be negative", type->name);
    if (numbers[0] > MAX_TIME_PRECISION)
        notice_set(cx, SEVERITY_WARNING, SQLSTATE_INVALID_PARAMETER_VALUE,
                   .message = format(cx, "%s(%lld) precision reduced to maximum allowed, %d", type->name,
                                     (long long)numbers[0], MAX_TIME_PRECISION));
    *typmod = (int32_t)MIN(numbers[0], MAX_TIME_PRECISION);
    return true;
}

void precision_output(const Type *type, int32_t typmod, Buffer *out)
{
    buffer_printf(out, "(%d)", typmod);
}

Int128 round_to_precision(int64_t microseconds, int32_t precision)
{
    if (precision < 0 || precision >= MAX_TIME_PRECISION)
        return microseconds;
    int64_t unit = powers_of_ten[MAX_TIME_PRECISION - precision], rest = microseconds % unit;
    return (Int128)microseconds - rest + rest * 2 / unit * unit;
}

static bool fail_input_range(Context *cx, const char *what, Text text)
{
    return fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "%s out of range: \"%.*s\"", what, TEXT_ARGS(text));
}

static bool date_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    *result = value_int(0);
    if (iso_read_date(text, &result->integer))
        return true;
    ParsedMoment moment;
    if (!moment_parse(cx, type, text, &moment))
        return false;
    result->integer = !moment.infinity ? moment.date : moment.infinity > 0 ? DATE_INFINITY : DATE_MINUS_INFINITY;
    return date_in_range(moment.date) || fail_input_range(cx, "date", text);
}

static bool date_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    date_print(formatting_of(cx), value.integer, out);
    return true;
}

static bool date_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    return int_receive(cx, type, typmod, bytes, result) &&
           (date_is_infinite(result->integer) || date_in_range(result->integer) || fail_time_range(cx, "date"));
}

static int64_t timetz_on(int64_t date, int64_t time, const TimeZone *zone)
{
    return timetz_make(time, zone_offset_of_local(zone, date * SECONDS_PER_DAY + time / MICROS_PER_SECOND));
}

int64_t timetz_today(const Context *cx, int64_t time, const TimeZone *zone)
{
    return timetz_on(timestamp_date(local_now(cx)), time, zone);
}

static bool time_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    if (type == &type_time)
        value->integer = (int64_t)round_to_precision(value->integer, typmod);
    else
        value->integer = timetz_make((int64_t)round_to_precision(timetz_time(value->integer), typmod),
                                     timetz_offset(value->integer));
    return true;
}

static bool time_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    ParsedMoment moment = {.zone = session_zone(cx)};
    if (!iso_read_time(text, &moment.time) && !moment_parse(cx, type, text, &moment))
        return false;
    *result = value_int(moment.time);
    if (type == &type_timetz)
        result->integer = moment.has_date && date_in_range(moment.date)
                              ? timetz_on(moment.date, moment.time, moment.zone)
                              : timetz_today(cx, moment.time, moment.zone);
    return time_fit(cx, type, typmod, false, result);
}

static bool time_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    time_print(type == &type_time ? value.integer : timetz_time(value.integer), out);
    if (type == &type_timetz)
        offset_print(timetz_offset(value.integer), out);
    return true;
}

static bool time_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length != (size_t)type->length)
        return fail_invalid_binary(cx, type);
    int64_t time = read_big_endian(bytes.data, 8), west = type == &type_time ? 0 : read_big_endian(bytes.data + 8, 4);
    if (time < 0 || time > MICROS_PER_DAY)
        return fail_time_range(cx, "time");
    if (west < -MAX_ZONE_OFFSET || west > MAX_ZONE_OFFSET)
        return fail(cx, SQLSTATE_INVALID_TIME_ZONE_DISPLACEMENT, "time zone displacement out of range");
    *result = value_int(type == &type_time ? time : timetz_make(time, (int32_t)-west));
    return time_fit(cx, type, typmod, false, result);
}

static bool timetz_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_big_endian(out, (uint64_t)timetz_time(value.integer), 8);
    buffer_add_big_endian(out, (uint64_t)-timetz_offset(value.integer), 4);
    return true;
}

static bool timestamp_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    return timestamp_is_infinite(value->integer) ||
           timestamp_checked(cx, round_to_precision(value->integer, typmod), &value->integer);
}

static bool timestamp_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    bool with_zone = type == &type_timestamptz, has_zone;
    *result = value_int(0);
    if (iso_read_timestamp(text, &result->integer, &has_zone) && (with_zone || !has_zone)) {
        if (with_zone && !has_zone)
            result->integer = zone_to_utc(session_zone(cx), result->integer);
        return timestamp_fit(cx, type, typmod, false, result);
    }
    ParsedMoment moment;
    if (!moment_parse(cx, type, text, &moment))
        return false;
    Int128 local = (Int128)moment.date * MICROS_PER_DAY + moment.time;
    if (moment.infinity)
        result->integer = moment.infinity > 0 ? TIMESTAMP_INFINITY : TIMESTAMP_MINUS_INFINITY;
    else if (!timestamp_in_zone(cx, local, with_zone ? moment.zone : NULL, &result->integer))
        return fail_input_range(cx, "timestamp", text);
    return timestamp_fit(cx, type, typmod, false, result);
}

static bool timestamp_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    timestamp_print(formatting_of(cx), value.integer, type == &type_timestamptz, out);
    return true;
}

static bool timestamp_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    return int_receive(cx, type, typmod, bytes, result) && timestamp_fit(cx, type, typmod, false, result);
}

#define DATETIME_TYPE(type_oid, id, spelled, size)                                                                \
    .oid = (type_oid), .name = #id, .sql_name = (spelled), .storage = STORAGE_INT, .length = (size), .kind = 'b', \
    .category = 'D', .array = &type_##id##_array, .compare = int_compare, .hash = int_hash
#define WITH_PRECISION(kin)                                                                   \
    .input = kin##_input, .output = kin##_output, .receive = kin##_receive, .fit = kin##_fit, \
    .typmod_input = precision_input, .typmod_output = precision_output

const Type type_date = {
    DATETIME_TYPE(1082, date, "date", 4),
    .input = date_input,
    .output = date_output,
    .receive = date_receive,
    .send = int_send,
};
const Type type_time = {
    DATETIME_TYPE(1083, time, "time without time zone", 8),
    WITH_PRECISION(time),
    .send = int_send,
};
const Type type_timetz = {
    DATETIME_TYPE(1266, timetz, "time with time zone", 12),
    WITH_PRECISION(time),
    .send = timetz_send,
};
const Type type_timestamp = {
    DATETIME_TYPE(1114, timestamp, "timestamp without time zone", 8),
    WITH_PRECISION(timestamp),
    .send = int_send,
};
const Type type_timestamptz = {
    DATETIME_TYPE(1184, timestamptz, "timestamp with time zone", 8),
    WITH_PRECISION(timestamp),
    .send = int_send,
    .preferred = true,
};
