/* Dates and times from the clock, from their fields, and in series. */
#include "engine/functions/time/arguments.h"
#include <ctype.h>
#include <math.h>

/* The start of the transaction, as the call's type. */
static bool current(Call *call, const Value *args, Value *result)
{
    const Type *type = call->result_type;
    int64_t now = formatting_of(call->cx)->transaction_start, local = local_now(call->cx);
    if (type == &type_timestamptz || type == &type_timestamp)
        return return_int(type == &type_timestamp ? local : now, result);
    if (type == &type_timetz)
        return return_int(timetz_make(timestamp_time(local), (int32_t)((local - now) / MICROS_PER_SECOND)), result);
    return return_int(type == &type_date ? timestamp_date(local) : timestamp_time(local), result);
}

static bool statement_start(Call *call, const Value *args, Value *result)
{
    return return_int(formatting_of(call->cx)->statement_start, result);
}

static bool clock_now(Call *call, const Value *args, Value *result)
{
    return return_int(timestamp_now(), result);
}

static bool time_of_day(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    timestamp_print(&(Formatting){session_zone(call->cx), DATE_STYLE_POSTGRES}, timestamp_now(), true, &out);
    return return_value(value_text(buffer_text(&out)), result);
}

static bool is_finite(Call *call, const Value *args, Value *result)
{
    const Type *type = call->function->args[0];
    return return_int(type == &type_interval ? !interval_infinity(args[0].interval)
                      : type == &type_date   ? !date_is_infinite(args[0].integer)
                                             : !timestamp_is_infinite(args[0].integer),
                      result);
}

/* Year, month and day. A negative year is BC. */
static bool read_date(Context *cx, const Value *fields, int64_t *date)
{
    long long written = fields[0].integer, month = fields[1].integer, day = fields[2].integer;
    int64_t year = written + (written < 0);
    if (written == 0 || written == INT32_MIN || month < 1 || month > 12 || day < 1 ||
        day > days_in_month(year, (int)month))
        return fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "date field value out of range: %lld-%02lld-%02lld", written,
                    month, day);
    *date = date_from_civil(year, (int)month, day);
    return date_in_range(*date) ||
           fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "date out of range: %lld-%02lld-%02lld", written, month, day);
}

/* Hour, minute and seconds. */
static bool read_time(Context *cx, const Value *fields, int64_t *time)
{
    long long hour = fields[0].integer, minute = fields[1].integer;
    double microseconds = rint(fields[2].real * MICROS_PER_SECOND);
    bool fits =
        hour >= 0 && hour <= 24 && minute >= 0 && minute < 60 && microseconds >= 0 && microseconds <= MICROS_PER_MINUTE;
    if (fits)
        *time = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + (int64_t)microseconds;
    return (fits && *time <= MICROS_PER_DAY) ||
           fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "time field value out of range: %lld:%02lld:%02g", hour, minute,
                fields[2].real);
}

static bool make_date(Call *call, const Value *args, Value *result)
{
    return read_date(call->cx, args, integer_result(result));
}

static bool make_time(Call *call, const Value *args, Value *result)
{
    return read_time(call->cx, args, integer_result(result));
}

/* Here, as in a timestamp's text and unlike AT TIME ZONE, +02 is east of Greenwich. */
static const TimeZone *zone_or_offset(Call *call, Text name)
{
    Context *cx = call->cx;
    int first = name.length ? (unsigned char)name.data[0] : 0;
    if (isdigit(first))
        return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE,
                         "invalid input syntax for type numeric time zone: \"%.*s\"", TEXT_ARGS(name));
    if (first != '+' && first != '-')
        return zone_argument(call, name);
    ParsedMoment moment;
    if (moment_parse(cx, &type_timetz, text_of(format(cx, "00:00 %.*s", TEXT_ARGS(name))), &moment))
        return moment.zone;
    return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "numeric time zone \"%.*s\" out of range", TEXT_ARGS(name));
}

static bool make_timestamp(Call *call, const Value *args, Value *result)
{
    int64_t date, time;
    const TimeZone *zone = zone_of_type(call, call->result_type);
    return read_date(call->cx, args, &date) && read_time(call->cx, args + 3, &time) &&
           (call->count == 6 || (zone = zone_or_offset(call, args[6].text))) &&
           timestamp_in_zone(call->cx, (Int128)date * MICROS_PER_DAY + time, zone, integer_result(result));
}

static bool make_interval(Call *call, const Value *args, Value *result)
{
    enum { YEARS, MONTHS, WEEKS, DAYS, HOURS, MINUTES, SECONDS };
    double microseconds = rint(args[SECONDS].real * MICROS_PER_SECOND);
    if (isinf(microseconds) && isfinite(args[SECONDS].real))
        return fail(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
    if (!(fabs(microseconds) <= 0x1p63))
        return fail_time_range(call->cx, "interval");
    return interval_make(call->cx, args[YEARS].integer * MONTHS_PER_YEAR + args[MONTHS].integer,
                         args[WEEKS].integer * 7 + args[DAYS].integer,
                         (Int128)(args[HOURS].integer * 60 + args[MINUTES].integer) * MICROS_PER_MINUTE +
                             (Int128)microseconds,
                         &result->interval);
}

static bool from_unix_time(Call *call, const Value *args, Value *result)
{
    double seconds = args[0].real;
    if (isinf(seconds))
        return return_int(timestamp_of_infinity(COMPARE(seconds, 0)), result);
    if (isnan(seconds))
        return fail(call->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "timestamp cannot be NaN");
    double microseconds = rint((seconds + (double)UNIX_EPOCH_DATE * SECONDS_PER_DAY) * MICROS_PER_SECOND);
    if (fabs(microseconds) < 0x1p63 && timestamp_in_range((int64_t)microseconds))
        return return_int((int64_t)microseconds, result);
    return fail(call->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "timestamp out of range: \"%g\"", seconds);
}

typedef struct Series {
    int64_t next, stop;
    Interval step;
    const TimeZone *zone;
} Series;

static void *series_start(Call *call, const Value *args)
{
    Interval step = args[2].interval;
    if (interval_span(step) == 0 || interval_infinity(step))
        return fail_null(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "step size cannot %s",
                         interval_infinity(step) ? "be infinite" : "equal zero");
    const TimeZone *zone = zone_of_type(call, call->result_type);
    if (call->count > 3 && !(zone = zone_resolve(call->cx, args[3].text)))
        return NULL;
    return MAKE(call->cx->arena, Series, args[0].integer, args[1].integer, step, zone);
}

static bool series_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    Series *series = state;
    int past_stop = interval_span(series->step) > 0 ? 1 : -1;
    int64_t *out = arena_lanes(call->cx->arena, limit * sizeof(*out));
    for (*count = 0; *count < limit && COMPARE(series->next, series->stop) != past_stop; ++*count) {
        out[*count] = series->next;
        if (!timestamp_add(call->cx, series->next, series->step, series->zone, &series->next))
            return false;
    }
    columns[0] = vector_of_ints(call->result_type, out, sizeof(*out), 0, 0);
    if (*count)
        vector_measure(&columns[0], *count);
    return true;
}

static double series_estimate(const Value *args)
{
    double step = (double)interval_span(args[2].interval);
    return step == 0 ? 0 : fmax(0, floor(((double)args[1].integer - (double)args[0].integer) / step) + 1);
}

static const SetFunction series = {series_start, series_next, series_estimate};

#define NAMES(...)                     \
    .arg_names = (const char *const[]) \
    {                                  \
        __VA_ARGS__, NULL              \
    }
#define DATE_FIELDS &type_int4, &type_int4, &type_int4
#define TIME_FIELDS &type_int4, &type_int4, &type_float8
#define TIMESTAMP_NAMES "year", "month", "mday", "hour", "min", "sec"
#define CLOCK (STABLE | INFALLIBLE)

static const Function functions[] = {
    {"now", {NULL}, &type_timestamptz, CLOCK, current},
    {"transaction_timestamp", {NULL}, &type_timestamptz, CLOCK, current},
    {"statement_timestamp", {NULL}, &type_timestamptz, CLOCK, statement_start},
    {"clock_timestamp", {NULL}, &type_timestamptz, VOLATILE, clock_now},
    {"timeofday", {NULL}, &type_text, VOLATILE, time_of_day},
    {"current_timestamp", {NULL}, &type_timestamptz, CLOCK | INTERNAL, current},
    {"localtimestamp", {NULL}, &type_timestamp, CLOCK | INTERNAL, current},
    {"current_date", {NULL}, &type_date, CLOCK | INTERNAL, current},
    {"current_time", {NULL}, &type_timetz, CLOCK | INTERNAL, current},
    {"localtime", {NULL}, &type_time, CLOCK | INTERNAL, current},
    {"isfinite", {&type_date}, &type_bool, TOTAL, is_finite},
    {"isfinite", {&type_timestamp}, &type_bool, TOTAL, is_finite},
    {"isfinite", {&type_timestamptz}, &type_bool, TOTAL, is_finite},
    {"isfinite", {&type_interval}, &type_bool, TOTAL, is_finite},
    {"make_date", {DATE_FIELDS}, &type_date, STRICT, make_date, NAMES("year", "month", "day")},
    {"make_time", {TIME_FIELDS}, &type_time, STRICT, make_time, NAMES("hour", "min", "sec")},
    {"make_timestamp", {DATE_FIELDS, TIME_FIELDS}, &type_timestamp, STRICT, make_timestamp, NAMES(TIMESTAMP_NAMES)},
    {"make_timestamptz",
     {DATE_FIELDS, TIME_FIELDS},
     &type_timestamptz,
     STRICT | STABLE,
     make_timestamp,
     NAMES(TIMESTAMP_NAMES)},
    {"make_timestamptz",
     {DATE_FIELDS, TIME_FIELDS, &type_text},
     &type_timestamptz,
     STRICT | STABLE,
     make_timestamp,
     NAMES(TIMESTAMP_NAMES, "timezone")},
    {"make_interval",
     {DATE_FIELDS, &type_int4, TIME_FIELDS},
     &type_interval,
     STRICT,
     make_interval,
     NAMES("years", "months", "weeks", "days", "hours", "mins", "secs"),
     .defaults = (const char *const[]){"0", "0", "0", "0", "0", "0", "0.0", NULL}},
    {"to_timestamp", {&type_float8}, &type_timestamptz, STRICT, from_unix_time},
    {"generate_series", {&type_timestamp, &type_timestamp, &type_interval}, &type_timestamp, STRICT, .set = &series},
    {"generate_series",
     {&type_timestamptz, &type_timestamptz, &type_interval},
     &type_timestamptz,
     STRICT | STABLE,
     .set = &series},
    {"generate_series",
     {&type_timestamptz, &type_timestamptz, &type_interval, &type_text},
     &type_timestamptz,
     STRICT,
     .set = &series},
};

const FunctionFamily time_construction_family = {"Making dates and times", FAMILY_FUNCTIONS(functions)};
