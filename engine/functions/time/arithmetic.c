/* Adding to dates, times and timestamps, and subtracting them. */
#include "engine/base/cpu.h"
#include "engine/functions/time/arguments.h"
#include "engine/functions/time/time_lanes.h"

/* How a function's operands reach the one definition that it shares. */
typedef struct Form {
    bool swapped, subtracts;
} Form;
static const Form plus = {0}, swapped_plus = {.swapped = true}, minus = {.subtracts = true};

static const Form *form_of(const Call *call)
{
    return call->function->data;
}

/* Where the point in time is among the two operands, and where what is added to it. */
static size_t base_at(const Call *call)
{
    return form_of(call)->swapped;
}

static size_t amount_at(const Call *call)
{
    return !form_of(call)->swapped;
}

static bool date_plus_days(Call *call, const Value *args, Value *result)
{
    int64_t date = args[base_at(call)].integer, days = args[amount_at(call)].integer;
    if (date_is_infinite(date))
        return return_int(date, result);
    date += form_of(call)->subtracts ? -days : days;
    return date_in_range(date) ? return_int(date, result) : fail_time_range(call->cx, "date");
}

static bool date_plus_days_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Vector dates;
    LanesOperator operate = form_of(call)->subtracts ? lanes_subtract : lanes_add;
    return time_lanes_finite(args[base_at(call)], n, &dates) &&
           operate(call->cx->arena, &dates, args[amount_at(call)], n, result) &&
           lanes_within(result, n, DATE_FIRST, DATE_LAST);
}

static bool date_minus_date(Call *call, const Value *args, Value *result)
{
    if (date_is_infinite(args[0].integer) || date_is_infinite(args[1].integer))
        return fail(call->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "cannot subtract infinite dates");
    return return_int(args[0].integer - args[1].integer, result);
}

static bool difference_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Vector a, b;
    return time_lanes_finite(args[0], n, &a) && time_lanes_finite(args[1], n, &b) &&
           lanes_subtract(call->cx->arena, &a, &b, n, result);
}

static bool date_plus_time(Call *call, const Value *args, Value *result)
{
    int64_t date = args[base_at(call)].integer, time = args[amount_at(call)].integer;
    if (call->function->args[amount_at(call)] == &type_time)
        return date_at_time(call->cx, date, time, zone_of_type(call, call->result_type), integer_result(result));
    return date_at_time(call->cx, date, timetz_time(time) - timetz_offset(time) * MICROS_PER_SECOND, NULL,
                        integer_result(result));
}

/* The interval to add, and the zone whose calendar counts its days. */
static bool read_step(Call *call, Value amount, Text zone_name, Interval *step, const TimeZone **zone)
{
    *step = amount.interval;
    *zone = call->count > 2 ? zone_argument(call, zone_name) : zone_of_type(call, call->result_type);
    return (call->count == 2 || *zone) && (!form_of(call)->subtracts || interval_negate(call->cx, *step, step));
}

static bool timestamp_plus_interval(Call *call, const Value *args, Value *result)
{
    Interval step;
    const TimeZone *zone;
    int64_t base = args[base_at(call)].integer;
    if (call->function->args[base_at(call)] == &type_date && !date_at_time(call->cx, base, 0, NULL, &base))
        return false;
    return read_step(call, args[amount_at(call)], args[call->count - 1].text, &step, &zone) &&
           timestamp_add(call->cx, base, step, zone, integer_result(result));
}

static bool add_constant(Arena *arena, Vector *timestamps, Int128 microseconds, size_t n)
{
    int64_t amount = (int64_t)microseconds;
    Vector constant = lanes_constant(&amount), sum = *timestamps;
    return amount == microseconds && (!amount || lanes_add(arena, timestamps, &constant, n, &sum)) &&
           time_lanes_finite(&sum, n, timestamps);
}

KERNEL(void, move_by_months,
       (int64_t *restrict out, const int64_t *timestamps, const int32_t *dates, int32_t months, size_t n),
       (out, timestamps, dates, months, n))
{
    int32_t era_days = (int32_t)floor_divide(months, MONTHS_PER_ERA) * DAYS_PER_ERA,
            rest = (int32_t)floor_modulo(months, MONTHS_PER_ERA);
    for (size_t i = 0; i < n; i++)
        out[i] = timestamps[i] + (era_days + date_in_later_month(dates[i], rest) - dates[i]) * MICROS_PER_DAY;
}

static bool add_months(Arena *arena, Vector *timestamps, int32_t months, size_t n)
{
    if (!months)
        return true;
    Vector dates = time_lanes_dates(arena, timestamps, n);
    int64_t first = date_add_months(dates.min, months), last = date_add_months(dates.max, months);
    if (first <= DATE_FIRST || last >= TIMESTAMP_LAST_DATE)
        return false;
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    move_by_months(out, time_lanes_int64(arena, timestamps, n), dates.data, months, n);
    *timestamps = vector_of_ints(NULL, out, sizeof(*out), first * MICROS_PER_DAY, (last + 1) * MICROS_PER_DAY);
    return true;
}

enum { MOST_DAYS_ADDED = 1 << 20 };

/* Each interval in microseconds. False if one has months, days where those vary in length, or is very long. */
KERNEL(bool, measure_intervals, (int64_t *restrict out, const int64_t *words, bool days_vary, size_t n),
       (out, words, days_vary, n))
{
    const uint64_t day_limit = days_vary ? 0 : MOST_DAYS_ADDED, time_limit = (uint64_t)1 << 61;
    uint64_t faults = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t time = (uint64_t)words[2 * i], days = (uint64_t)(int64_t)(int32_t)words[2 * i + 1];
        faults |= (uint64_t)words[2 * i + 1] >> 32 | (days + day_limit > 2 * day_limit) | (time + time_limit) >> 62;
        out[i] = (int64_t)(time + days * MICROS_PER_DAY);
    }
    return !faults;
}

static bool add_intervals(Call *call, const Vector *base, const Vector *intervals, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    int64_t *lengths = arena_lanes(arena, n * sizeof(*lengths));
    Vector starts;
    if (!measure_intervals(lengths, intervals->data, zone_of_type(call, call->result_type) != NULL, n) ||
        !time_lanes_finite(base, n, &starts))
        return false;
    starts = vector_flatten(arena, &starts, n);
    if (base->type == &type_date)
        starts = time_lanes_midnights(arena, &starts, n);
    Vector amounts = vector_of_measured_ints(NULL, lengths, sizeof(*lengths), n), ends;
    int64_t reach = MOST_DAYS_ADDED * MICROS_PER_DAY; /* the days alone must not leave the range either */
    return starts.min > TIMESTAMP_FIRST + reach && starts.max < TIMESTAMP_LAST_DATE * MICROS_PER_DAY - reach &&
           (form_of(call)->subtracts ? lanes_subtract : lanes_add)(arena, &starts, &amounts, n, &ends) &&
           time_lanes_finite(&ends, n, result);
}

static bool timestamp_plus_interval_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    const Vector *base = args[base_at(call)], *amount = args[amount_at(call)];
    Interval step;
    const TimeZone *zone;
    if (call->count == 2 && !amount->constant)
        return add_intervals(call, base, amount, n, result);
    if (call->count > 2 || !time_lanes_finite(base, n, result))
        return false;
    if (!read_step(call, vector_value(amount, 0), (Text){0}, &step, &zone))
        return kernel_decline(call);
    if (base->type == &type_date)
        *result = time_lanes_midnights(arena, result, n);
    if (step.months && step.days && zone)
        return false; /* each of the two steps is read on the zone's clocks */
    zone = step.months || step.days ? zone : NULL;
    *result = time_lanes_to_local(arena, zone, result, n);
    if (!add_months(arena, result, step.months, n) ||
        !add_constant(arena, result, (Int128)step.days * MICROS_PER_DAY, n))
        return false;
    *result = time_lanes_to_utc(arena, zone, result, n);
    return add_constant(arena, result, step.microseconds, n);
}

static Interval days_and_time(int64_t microseconds)
{
    return (Interval){microseconds % MICROS_PER_DAY, (int32_t)(microseconds / MICROS_PER_DAY)};
}

static bool timestamp_minus_timestamp(Call *call, const Value *args, Value *result)
{
    int64_t a = args[0].integer, b = args[1].integer, difference;
    if (timestamp_infinity(a) || timestamp_infinity(b))
        result->interval = interval_of_infinity(COMPARE(a, b));
    else if (!__builtin_sub_overflow(a, b, &difference))
        result->interval = days_and_time(difference);
    else
        return fail_time_range(call->cx, "interval");
    return a != b || !timestamp_infinity(a) || fail_time_range(call->cx, "interval");
}

static bool timestamp_minus_timestamp_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    if (!difference_kernel(call, args, n, result))
        return false;
    const int64_t *differences = time_lanes_int64(call->cx->arena, result, n);
    Value *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i].interval = days_and_time(differences[i]);
    *result = vector_of_values(&type_interval, out);
    return true;
}

static bool time_plus_interval(Call *call, const Value *args, Value *result)
{
    int64_t time = args[base_at(call)].integer;
    Interval interval = args[amount_at(call)].interval;
    bool subtracts = form_of(call)->subtracts;
    if (interval_infinity(interval))
        return fail(call->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "cannot %s infinite interval %s time",
                    subtracts ? "subtract" : "add", subtracts ? "from" : "to");
    int64_t amount = interval.microseconds % MICROS_PER_DAY * (subtracts ? -1 : 1);
    if (call->result_type == &type_time)
        return return_int(time_add(time, amount), result);
    return return_int(timetz_make(time_add(timetz_time(time), amount), timetz_offset(time)), result);
}

static bool time_minus_time(Call *call, const Value *args, Value *result)
{
    result->interval = (Interval){args[0].integer - args[1].integer};
    return true;
}

/* The difference field by field. A month that is borrowed has the length of the earlier date's. */
static Interval calendar_difference(int64_t later, int64_t earlier)
{
    CivilDate to = civil_from_date(timestamp_date(later)), from = civil_from_date(timestamp_date(earlier));
    int64_t time = timestamp_time(later) - timestamp_time(earlier);
    Interval age = {floor_modulo(time, MICROS_PER_DAY), to.day - from.day - (time < 0),
                    (to.year - from.year) * MONTHS_PER_YEAR + to.month - from.month};
    for (; age.days < 0; age.months--)
        age.days += days_in_month(from.year, from.month);
    return age;
}

static bool age(Call *call, const Value *args, Value *result)
{
    const TimeZone *zone = zone_of_type(call, call->function->args[0]);
    int64_t a = args[0].integer, b = args[call->count - 1].integer;
    if (call->count == 1)
        a = zone_to_utc(zone, timestamp_date(local_now(call->cx)) * MICROS_PER_DAY);
    if (timestamp_infinity(a) || timestamp_infinity(b))
        return timestamp_minus_timestamp(call, (Value[]){value_int(a), value_int(b)}, result);
    result->interval = calendar_difference(zone_to_local(zone, MAX(a, b)), zone_to_local(zone, MIN(a, b)));
    return a >= b || interval_negate(call->cx, result->interval, &result->interval);
}

typedef struct Period {
    int64_t start, end;
    bool has_start, has_end;
} Period;

/* Its ends in order. If only one is known, it is the start. */
static bool read_period(Call *call, const Value *args, size_t at, Period *period)
{
    const Type *type = call->function->args[at];
    bool has_first = !call->nulls[at], has_second = !call->nulls[at + 1];
    int64_t first = args[at].integer, second = args[at + 1].integer;
    if (call->function->args[at + 1] == &type_interval) {
        has_second &= has_first;
        Interval length = args[at + 1].interval;
        if (has_second && type == &type_time)
            second = time_add(first, length.microseconds);
        else if (has_second && !timestamp_add(call->cx, first, length, zone_of_type(call, type), &second))
            return false;
    }
    bool swaps = !has_first || (has_second && second < first);
    *period =
        (Period){swaps ? second : first, swaps ? first : second, has_first || has_second, has_first && has_second};
    return true;
}

static bool overlaps(Call *call, const Value *args, Value *result)
{
    Period a, b;
    if (!read_period(call, args, 0, &a) || !read_period(call, args, 2, &b))
        return false;
    const Period *early = a.start < b.start ? &a : &b, *late = a.start < b.start ? &b : &a;
    if (!a.has_start || !b.has_start)
        return call_return_null(call);
    if (a.start != b.start && early->has_end && late->start < early->end)
        return return_int(true, result);
    return a.has_end && b.has_end ? return_int(a.start == b.start, result) : call_return_null(call);
}

#define OPERATOR(name, left, sign, right, returns, flags, form, ...)                                                \
    {                                                                                                               \
        name, {&type_##left, &type_##right}, &type_##returns, flags, __VA_ARGS__, .symbol = (sign), .data = &(form) \
    }
#define SHIFT timestamp_plus_interval, .kernel = timestamp_plus_interval_kernel
#define SUBTRACT timestamp_minus_timestamp, .kernel = timestamp_minus_timestamp_kernel
#define ADD_DAYS date_plus_days, .kernel = date_plus_days_kernel
#define OVERLAPS(a, b, c, d, flags)                                                           \
    {                                                                                         \
        "overlaps", {&type_##a, &type_##b, &type_##c, &type_##d}, &type_bool, flags, overlaps \
    }
#define EVERY_OVERLAPS(type, flags)                                                               \
    OVERLAPS(type, type, type, type, IMMUTABLE), OVERLAPS(type, interval, type, interval, flags), \
        OVERLAPS(type, interval, type, type, flags), OVERLAPS(type, type, type, interval, flags)

static const Function functions[] = {
    OPERATOR("date_pli", date, "+", int4, date, STRICT, plus, ADD_DAYS),
    OPERATOR("integer_pl_date", int4, "+", date, date, STRICT, swapped_plus, ADD_DAYS),
    OPERATOR("date_mii", date, "-", int4, date, STRICT, minus, ADD_DAYS),
    OPERATOR("date_mi", date, "-", date, int4, STRICT, minus, date_minus_date, .kernel = difference_kernel),
    OPERATOR("date_pl_interval", date, "+", interval, timestamp, STRICT, plus, SHIFT),
    OPERATOR("interval_pl_date", interval, "+", date, timestamp, STRICT, swapped_plus, SHIFT),
    OPERATOR("date_mi_interval", date, "-", interval, timestamp, STRICT, minus, SHIFT),
    OPERATOR("datetime_pl", date, "+", time, timestamp, STRICT, plus, date_plus_time),
    OPERATOR("timedate_pl", time, "+", date, timestamp, STRICT, swapped_plus, date_plus_time),
    OPERATOR("datetimetz_pl", date, "+", timetz, timestamptz, STRICT, plus, date_plus_time),
    OPERATOR("timetzdate_pl", timetz, "+", date, timestamptz, STRICT, swapped_plus, date_plus_time),
    OPERATOR("timestamp_pl_interval", timestamp, "+", interval, timestamp, STRICT, plus, SHIFT),
    OPERATOR("interval_pl_timestamp", interval, "+", timestamp, timestamp, STRICT, swapped_plus, SHIFT),
    OPERATOR("timestamp_mi_interval", timestamp, "-", interval, timestamp, STRICT, minus, SHIFT),
    OPERATOR("timestamp_mi", timestamp, "-", timestamp, interval, STRICT, minus, SUBTRACT),
    OPERATOR("timestamptz_pl_interval", timestamptz, "+", interval, timestamptz, STRICT | STABLE, plus, SHIFT),
    OPERATOR("interval_pl_timestamptz", interval, "+", timestamptz, timestamptz, STRICT | STABLE, swapped_plus, SHIFT),
    OPERATOR("timestamptz_mi_interval", timestamptz, "-", interval, timestamptz, STRICT | STABLE, minus, SHIFT),
    OPERATOR("timestamptz_mi", timestamptz, "-", timestamptz, interval, STRICT, minus, SUBTRACT),
    OPERATOR("time_pl_interval", time, "+", interval, time, STRICT, plus, time_plus_interval),
    OPERATOR("interval_pl_time", interval, "+", time, time, STRICT, swapped_plus, time_plus_interval),
    OPERATOR("time_mi_interval", time, "-", interval, time, STRICT, minus, time_plus_interval),
    OPERATOR("time_mi_time", time, "-", time, interval, TOTAL, minus, time_minus_time),
    OPERATOR("timetz_pl_interval", timetz, "+", interval, timetz, STRICT, plus, time_plus_interval),
    OPERATOR("interval_pl_timetz", interval, "+", timetz, timetz, STRICT, swapped_plus, time_plus_interval),
    OPERATOR("timetz_mi_interval", timetz, "-", interval, timetz, STRICT, minus, time_plus_interval),
    {"timestamp", {&type_date, &type_time}, &type_timestamp, STRICT, date_plus_time, .data = &plus},
    {"timestamptz", {&type_date, &type_time}, &type_timestamptz, STRICT | STABLE, date_plus_time, .data = &plus},
    {"timestamptz", {&type_date, &type_timetz}, &type_timestamptz, STRICT, date_plus_time, .data = &plus},
    {"date_add", {&type_timestamptz, &type_interval}, &type_timestamptz, STRICT | STABLE, SHIFT, .data = &plus},
    {"date_add", {&type_timestamptz, &type_interval, &type_text}, &type_timestamptz, STRICT, SHIFT, .data = &plus},
    {"date_subtract", {&type_timestamptz, &type_interval}, &type_timestamptz, STRICT | STABLE, SHIFT, .data = &minus},
    {"date_subtract",
     {&type_timestamptz, &type_interval, &type_text},
     &type_timestamptz,
     STRICT,
     SHIFT,
     .data = &minus},
    {"age", {&type_timestamp, &type_timestamp}, &type_interval, STRICT, age},
    {"age", {&type_timestamptz, &type_timestamptz}, &type_interval, STRICT | STABLE, age},
    {"age", {&type_timestamp}, &type_interval, STRICT | STABLE, age},
    {"age", {&type_timestamptz}, &type_interval, STRICT | STABLE, age},
    EVERY_OVERLAPS(time, IMMUTABLE),
    EVERY_OVERLAPS(timestamp, IMMUTABLE),
    EVERY_OVERLAPS(timestamptz, STABLE),
    OVERLAPS(timetz, timetz, timetz, timetz, IMMUTABLE),
};

const FunctionFamily time_arithmetic_family = {"Arithmetic of dates and times", FAMILY_FUNCTIONS(functions)};
