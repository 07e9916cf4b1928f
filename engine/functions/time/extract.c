/* EXTRACT, which returns numeric, and date_part(), which returns float8. */
#include "engine/base/cpu.h"
#include "engine/functions/time/arguments.h"
#include "engine/functions/time/time_lanes.h"
#include <math.h>

#define FOR_EACH_DATE_UNIT(X) \
    X(UNIT_DAY)               \
    X(UNIT_WEEK)              \
    X(UNIT_MONTH)             \
    X(UNIT_QUARTER)           \
    X(UNIT_YEAR)              \
    X(UNIT_DECADE)            \
    X(UNIT_CENTURY) X(UNIT_MILLENNIUM) X(UNIT_DOW) X(UNIT_ISODOW) X(UNIT_DOY) X(UNIT_ISOYEAR) X(UNIT_JULIAN)

static bool is_time_unit(TimeUnit unit)
{
    return unit >= UNIT_MICROSECOND && unit <= UNIT_HOUR;
}

static bool is_zone_unit(TimeUnit unit)
{
    return unit >= UNIT_TIMEZONE && unit <= UNIT_TIMEZONE_MINUTE;
}

static bool has_unit(const Type *type, TimeUnit unit)
{
    if (unit == UNIT_UNKNOWN)
        return false;
    if (is_zone_unit(unit))
        return type == &type_timestamptz || type == &type_timetz;
    if (unit == UNIT_EPOCH || is_time_unit(unit))
        return unit == UNIT_EPOCH || type != &type_date;
    return type == &type_interval ? unit <= UNIT_MILLENNIUM : type != &type_time && type != &type_timetz;
}

/* Years, centuries and millennia are counted from 1 and from -1: there is no 0. */
INLINE int32_t ordinal(int32_t year, int32_t years_in_unit)
{
    return year > 0 ? (year + years_in_unit - 1) / years_in_unit : (year - years_in_unit) / years_in_unit;
}

INLINE int32_t date_field(TimeUnit unit, int32_t date)
{
    CivilDate civil = civil_from_date(date);
    switch (unit) {
    case UNIT_DAY:
        return civil.day;
    case UNIT_WEEK:
        return iso_week(date);
    case UNIT_MONTH:
        return civil.month;
    case UNIT_QUARTER:
        return (civil.month + 2) / 3;
    case UNIT_YEAR:
        return ordinal(civil.year, 1);
    case UNIT_DECADE:
        return (int32_t)floor_divide(civil.year, 10);
    case UNIT_CENTURY:
        return ordinal(civil.year, 100);
    case UNIT_MILLENNIUM:
        return ordinal(civil.year, 1000);
    case UNIT_DOW:
        return day_of_week(date);
    case UNIT_ISODOW:
        return (int32_t)(date - week_start(date) + 1);
    case UNIT_DOY:
        return date - month_start(civil.year, 1) + 1;
    case UNIT_ISOYEAR:
        return ordinal(iso_year(date), 1);
    default:
        return date + JULIAN_DAY_OF_EPOCH;
    }
}

/* The three smallest units all give the seconds of the minute, in microseconds, at different scales. */
INLINE int64_t time_field(TimeUnit unit, int64_t time)
{
    return unit == UNIT_HOUR     ? time / MICROS_PER_HOUR
           : unit == UNIT_MINUTE ? time / MICROS_PER_MINUTE % 60
                                 : time % MICROS_PER_MINUTE;
}

static int scale_of(const Type *type, TimeUnit unit)
{
    return unit == UNIT_MILLISECOND ? 3 : unit == UNIT_SECOND || (unit == UNIT_EPOCH && type != &type_date) ? 6 : 0;
}

static int64_t zone_field(TimeUnit unit, int64_t offset)
{
    return unit == UNIT_TIMEZONE ? offset : unit == UNIT_TIMEZONE_HOUR ? offset / 3600 : offset / 60 % 60;
}

INLINE Int128 interval_field(TimeUnit unit, Interval interval)
{
    int32_t years = interval.months / MONTHS_PER_YEAR, months = interval.months % MONTHS_PER_YEAR;
    if (is_time_unit(unit))
        return time_field(unit, interval.microseconds);
    switch (unit) {
    case UNIT_DAY:
        return interval.days;
    case UNIT_WEEK:
        return interval.days / 7;
    case UNIT_MONTH:
        return months;
    case UNIT_QUARTER:
        return months / 3 + (interval.months < 0 ? -1 : 1);
    case UNIT_EPOCH: /* a year is 365.25 days */
        return interval_span(interval) + (Int128)years * (21 * MICROS_PER_DAY / 4);
    default:
        return interval.months / time_unit_months(unit);
    }
}

static Int128 timestamp_field(TimeUnit unit, int64_t timestamp, int64_t local)
{
    if (unit == UNIT_EPOCH)
        return (Int128)timestamp - UNIX_EPOCH_TIMESTAMP;
    if (is_zone_unit(unit))
        return zone_field(unit, (local - timestamp) / MICROS_PER_SECOND);
    return is_time_unit(unit) ? time_field(unit, timestamp_time(local))
                              : date_field(unit, (int32_t)timestamp_date(local));
}

/* The field of a finite value, at the unit's scale. */
static Int128 field_of(const Call *call, const Type *type, TimeUnit unit, Value value)
{
    int64_t integer = value.integer;
    if (type == &type_interval)
        return interval_field(unit, value.interval);
    if (type == &type_date)
        return unit == UNIT_EPOCH ? (integer - UNIX_EPOCH_DATE) * SECONDS_PER_DAY : date_field(unit, (int32_t)integer);
    if (type == &type_timestamp || type == &type_timestamptz)
        return timestamp_field(unit, integer, zone_to_local(zone_of_type(call, type), integer));
    int64_t time = type == &type_time ? integer : timetz_time(integer);
    int64_t offset = type == &type_time ? 0 : timetz_offset(integer);
    return unit == UNIT_EPOCH   ? time - offset * MICROS_PER_SECOND
           : is_zone_unit(unit) ? zone_field(unit, offset)
                                : time_field(unit, time);
}

/* In the order of operations that gives PostgreSQL's last digit. */
static inline double field_as_double(TimeUnit unit, int64_t field, int scale)
{
    int64_t one = powers_of_ten[scale];
    if (unit == UNIT_EPOCH || !scale)
        return (double)field / (double)one;
    int64_t whole = field / MICROS_PER_SECOND * (MICROS_PER_SECOND / one);
    return (double)whole + (double)(field % MICROS_PER_SECOND) / (double)one;
}

static int infinity_of(const Type *type, Value value)
{
    if (type == &type_interval)
        return interval_infinity(value.interval);
    return type == &type_date ? date_is_infinite(value.integer) * COMPARE(value.integer, 0)
                              : timestamp_infinity(value.integer);
}

/* A field that keeps growing is infinite, and one that goes round is NULL. */
static bool return_of_infinity(Call *call, const Type *type, TimeUnit unit, int sign, Value *result)
{
    bool grows = (unit >= UNIT_YEAR && unit <= UNIT_MILLENNIUM) || unit >= UNIT_ISOYEAR ||
                 (type == &type_interval && (unit == UNIT_HOUR || unit == UNIT_DAY));
    if (!grows)
        return call_return_null(call);
    if (call->result_type == &type_float8)
        return return_float(sign > 0 ? INFINITY : -INFINITY, result);
    return return_value(value_numeric(sign > 0 ? NUMERIC_INFINITY : NUMERIC_MINUS_INFINITY), result);
}

static bool return_julian_time(Call *call, int64_t local, Value *result)
{
    int64_t day = timestamp_date(local) + JULIAN_DAY_OF_EPOCH, time = timestamp_time(local);
    if (call->result_type == &type_float8)
        return return_float((double)day + field_as_double(UNIT_SECOND, time, 6) / SECONDS_PER_DAY, result);
    Numeric fraction;
    return numeric_divide(call->cx, numeric_from_int(time), numeric_from_int(MICROS_PER_DAY), &fraction) &&
           numeric_add(call->cx, numeric_from_int(day), fraction, &result->numeric);
}

/* date_part() reads a date as its midnight, which has a time. */
static bool is_date_as_timestamp(const Call *call)
{
    return call->function->args[1] == &type_date && call->result_type == &type_float8;
}

static bool extract(Call *call, const Value *args, Value *result)
{
    const Type *type = is_date_as_timestamp(call) ? &type_timestamp : call->function->args[1];
    Value value = args[1];
    if (is_date_as_timestamp(call) && !date_at_time(call->cx, value.integer, 0, NULL, &value.integer))
        return false;
    TimeUnit unit = unit_argument(call, args[0].text);
    bool is_endless = type == &type_timestamp && timestamp_is_infinite(value.integer);
    if (!has_unit(is_endless ? &type_timestamptz : type, unit))
        return fail_unit(call, args[0].text, unit != UNIT_UNKNOWN, type);
    if (infinity_of(type, value))
        return return_of_infinity(call, type, unit, infinity_of(type, value), result);
    if (unit == UNIT_JULIAN && type != &type_date)
        return return_julian_time(call, zone_to_local(zone_of_type(call, type), value.integer), result);

    Int128 field = field_of(call, type, unit, value);
    int scale = scale_of(type, unit);
    if (call->result_type == &type_numeric)
        return return_value(value_numeric(numeric_inline(field, scale)), result);
    return return_float(field == (int64_t)field ? field_as_double(unit, (int64_t)field, scale) : (double)field / 1e6,
                        result);
}

KERNEL(void, date_fields, (int32_t *restrict out, const int32_t *dates, TimeUnit unit, size_t n), (out, dates, unit, n))
{
#define EXTRACT_UNIT(constant)         \
    if (unit == (constant))            \
        for (size_t i = 0; i < n; i++) \
            out[i] = date_field(constant, dates[i]);
    FOR_EACH_DATE_UNIT(EXTRACT_UNIT)
}

static Vector fields_of_dates(Arena *arena, TimeUnit unit, const Vector *dates, size_t n)
{
    int32_t *out = arena_lanes(arena, n * sizeof(*out));
    date_fields(out, time_lanes_int32(arena, dates, n), unit, n);
    return vector_of_measured_ints(NULL, out, sizeof(*out), n);
}

static Vector fields_of_times(Arena *arena, TimeUnit unit, const Vector *times, size_t n)
{
    const int64_t *in = time_lanes_int64(arena, times, n);
    int32_t *out = arena_lanes(arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i] = (int32_t)time_field(unit, in[i]);
    return vector_of_measured_ints(NULL, out, sizeof(*out), n);
}

static bool fields_of_intervals(Arena *arena, TimeUnit unit, const Value *intervals, size_t n, Vector *result)
{
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++) {
        Int128 field = unit == UNIT_EPOCH ? interval_field(UNIT_EPOCH, intervals[i].interval)
                                          : interval_field(unit, intervals[i].interval);
        out[i] = (int64_t)field;
        if (out[i] != field || interval_infinity(intervals[i].interval))
            return false;
    }
    *result = vector_of_measured_ints(NULL, out, sizeof(*out), n);
    return true;
}

static bool epochs(Arena *arena, const Vector *values, size_t n, Vector *result)
{
    bool of_dates = values->type == &type_date;
    Vector epoch = lanes_constant(&(int64_t){of_dates ? UNIX_EPOCH_DATE : UNIX_EPOCH_TIMESTAMP}), since;
    Vector day = lanes_constant(&(int64_t){SECONDS_PER_DAY});
    return lanes_subtract(arena, values, &epoch, n, of_dates ? &since : result) &&
           (!of_dates || lanes_multiply(arena, &since, &day, n, result));
}

static bool field_lanes(Call *call, const Type *type, TimeUnit unit, const Vector *values, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    if (type == &type_interval)
        return fields_of_intervals(arena, unit, values->data, n, result);
    if (type == &type_time) {
        *result = unit == UNIT_EPOCH ? *values : fields_of_times(arena, unit, values, n);
        return true;
    }
    Vector finite;
    if (type == &type_timetz || is_zone_unit(unit) || unit == UNIT_JULIAN || !time_lanes_finite(values, n, &finite))
        return false;
    if (unit == UNIT_EPOCH)
        return epochs(arena, &finite, n, result);
    if (type != &type_date) {
        Vector local = time_lanes_to_local(arena, zone_of_type(call, type), &finite, n);
        finite = is_time_unit(unit) ? time_lanes_times(arena, &local, n) : time_lanes_dates(arena, &local, n);
    }
    *result = is_time_unit(unit) ? fields_of_times(arena, unit, &finite, n) : fields_of_dates(arena, unit, &finite, n);
    return true;
}

static bool extract_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const Type *type = call->function->args[1];
    TimeUnit unit = args[0]->constant ? unit_argument(call, vector_value(args[0], 0).text) : UNIT_UNKNOWN;
    if (!has_unit(type, unit) || !field_lanes(call, type, unit, args[1], n, result))
        return false;
    int scale = scale_of(type, unit);
    result->scale = (int16_t)scale;
    if (call->result_type == &type_numeric)
        return true;
    const int64_t *fields = time_lanes_int64(call->cx->arena, result, n);
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i] = scale ? field_as_double(unit, fields[i], scale) : (double)fields[i];
    *result = vector_of_floats(&type_float8, out);
    return true;
}

#define EXTRACT(name, returns, type, flags)                                                                    \
    {                                                                                                          \
        name, {&type_text, &type_##type}, &type_##returns, STRICT | (flags), extract, .kernel = extract_kernel \
    }
#define BOTH(type, flags) EXTRACT("extract", numeric, type, flags), EXTRACT("date_part", float8, type, flags)

static const Function functions[] = {
    BOTH(date, IMMUTABLE),      BOTH(time, IMMUTABLE),     BOTH(timetz, IMMUTABLE),
    BOTH(timestamp, IMMUTABLE), BOTH(timestamptz, STABLE), BOTH(interval, IMMUTABLE),
};

const FunctionFamily time_fields_family = {"Fields of dates and times", FAMILY_FUNCTIONS(functions)};
