/* The type interval, and its arithmetic. */
#include "engine/types/time/interval.h"
#include "engine/base/hash.h"
#include "engine/types/methods.h"
#include "engine/types/time/datetime.h"
#include <math.h>

bool interval_make(Context *cx, Int128 months, Int128 days, Int128 microseconds, Interval *result)
{
    *result = (Interval){(int64_t)microseconds, (int32_t)days, (int32_t)months};
    bool fits = result->months == months && result->days == days && result->microseconds == microseconds;
    return (fits && !interval_infinity(*result)) || fail_time_range(cx, "interval");
}

/* An infinity of this sign; a sign of 0 stands for a result that is undefined. */
static bool make_infinity(Context *cx, int sign, Interval *result)
{
    *result = interval_of_infinity(sign);
    return sign || fail_time_range(cx, "interval");
}

static bool add_signed(Context *cx, Interval a, int sign, Interval b, Interval *result)
{
    if (interval_infinity(a) || interval_infinity(b))
        return make_infinity(cx, interval_infinity(a) + sign * interval_infinity(b), result);
    return interval_make(cx, a.months + (Int128)sign * b.months, a.days + (Int128)sign * b.days,
                         a.microseconds + (Int128)sign * b.microseconds, result);
}

bool interval_add(Context *cx, Interval a, Interval b, Interval *result)
{
    return add_signed(cx, a, 1, b, result);
}

bool interval_subtract(Context *cx, Interval a, Interval b, Interval *result)
{
    return add_signed(cx, a, -1, b, result);
}

bool interval_negate(Context *cx, Interval interval, Interval *result)
{
    return add_signed(cx, (Interval){0}, -1, interval, result);
}

static double round_to_millionths(double number)
{
    return rint(number * 1e6) / 1e6;
}

/* Rounding what is carried down keeps an error in the last bit from turning a day into 23:59:59.999999. */
static bool make_from_fractions(Context *cx, double months, double days, double microseconds, Interval *result)
{
    bool is_small = fabs(months) < 0x1p31 && fabs(days) < 0x1p31 && fabs(microseconds) < 0x1p63;
    if (is_small && months == (int32_t)months && days == (int32_t)days) /* nothing to carry */
        return interval_make(cx, (int32_t)months, (int32_t)days, (int64_t)rint(microseconds), result);
    double carried_days = round_to_millionths((months - trunc(months)) * DAYS_PER_MONTH);
    double seconds = round_to_millionths((days - trunc(days) + carried_days - trunc(carried_days)) * SECONDS_PER_DAY);
    double whole_days = trunc(seconds / SECONDS_PER_DAY);
    microseconds = rint(microseconds + (seconds - whole_days * SECONDS_PER_DAY) * MICROS_PER_SECOND);
    if (!(fabs(months) < 0x1p64 && fabs(days) < 0x1p64 && fabs(microseconds) < 0x1p64))
        return fail_time_range(cx, "interval");
    return interval_make(cx, (Int128)months, (Int128)days + (int)carried_days + (int)whole_days, (Int128)microseconds,
                         result);
}

bool interval_multiply(Context *cx, Interval interval, double factor, Interval *result)
{
    if (interval_infinity(interval) || !isfinite(factor))
        return make_infinity(cx, COMPARE(interval_span(interval), 0) * COMPARE(factor, 0), result);
    return make_from_fractions(cx, interval.months * factor, interval.days * factor,
                               (double)interval.microseconds * factor, result);
}

bool interval_divide(Context *cx, Interval interval, double divisor, Interval *result)
{
    if (divisor == 0)
        return fail_division_by_zero(cx);
    if (interval_infinity(interval))
        return make_infinity(cx, isfinite(divisor) ? interval_infinity(interval) * COMPARE(divisor, 0) : 0, result);
    return make_from_fractions(cx, interval.months / divisor, interval.days / divisor,
                               (double)interval.microseconds / divisor, result);
}

/* A modifier has the fields in its high half and the precision in its low half. */
enum { FULL_PRECISION = 0xffff };

static int typmod_fields(int32_t typmod)
{
    return typmod < 0 ? INTERVAL_ALL_FIELDS : typmod >> 16;
}

static const char *fields_text(int64_t fields)
{
    enum { HOUR_TO_SECOND = INTERVAL_HOUR | INTERVAL_MINUTE | INTERVAL_SECOND };
    static const struct {
        int fields;
        const char *text;
    } ranges[] = {
        {INTERVAL_ALL_FIELDS, ""},
        {INTERVAL_YEAR, " year"},
        {INTERVAL_MONTH, " month"},
        {INTERVAL_DAY, " day"},
        {INTERVAL_HOUR, " hour"},
        {INTERVAL_MINUTE, " minute"},
        {INTERVAL_SECOND, " second"},
        {INTERVAL_YEAR | INTERVAL_MONTH, " year to month"},
        {INTERVAL_DAY | INTERVAL_HOUR, " day to hour"},
        {INTERVAL_DAY | INTERVAL_HOUR | INTERVAL_MINUTE, " day to minute"},
        {INTERVAL_DAY | HOUR_TO_SECOND, " day to second"},
        {INTERVAL_HOUR | INTERVAL_MINUTE, " hour to minute"},
        {HOUR_TO_SECOND, " hour to second"},
        {INTERVAL_MINUTE | INTERVAL_SECOND, " minute to second"},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (ranges[i].fields == fields)
            return ranges[i].text;
    return NULL;
}

static bool interval_typmod_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod)
{
    int32_t precision = FULL_PRECISION;
    if (count == 0 || !fields_text(numbers[0]))
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid INTERVAL type modifier");
    if (count > 1 && !precision_input(cx, type, numbers + 1, count - 1, &precision))
        return false;
    *typmod = count == 1 && numbers[0] == INTERVAL_ALL_FIELDS ? NO_TYPMOD : (int32_t)numbers[0] << 16 | precision;
    return true;
}

static void interval_typmod_output(const Type *type, int32_t typmod, Buffer *out)
{
    const char *fields = fields_text(typmod_fields(typmod));
    buffer_add_string(out, fields ? fields : "");
    if ((typmod & FULL_PRECISION) != FULL_PRECISION)
        precision_output(type, typmod & FULL_PRECISION, out);
}

/* Drops what is smaller than the modifier's last field. */
static bool interval_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    Interval interval = value->interval;
    if (typmod < 0 || interval_infinity(interval))
        return true;
    int fields = typmod_fields(typmod);
    Int128 time = fields & INTERVAL_SECOND   ? round_to_precision(interval.microseconds, typmod & FULL_PRECISION)
                  : fields & INTERVAL_MINUTE ? interval.microseconds / MICROS_PER_MINUTE * MICROS_PER_MINUTE
                  : fields & INTERVAL_HOUR   ? interval.microseconds / MICROS_PER_HOUR * MICROS_PER_HOUR
                                             : 0;
    int32_t days = fields & ~(INTERVAL_YEAR | INTERVAL_MONTH) ? interval.days : 0;
    int32_t months = interval.months - (fields == INTERVAL_YEAR ? interval.months % MONTHS_PER_YEAR : 0);
    return interval_make(cx, months, days, time, &value->interval);
}

static bool interval_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return interval_parse(cx, text, typmod_fields(typmod), &result->interval) &&
           interval_fit(cx, type, typmod, false, result);
}

static bool interval_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    interval_print(value.interval, formatting_of(cx)->interval_style, out);
    return true;
}

static bool interval_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length != sizeof(Interval))
        return fail_invalid_binary(cx, type);
    result->interval = (Interval){read_big_endian(bytes.data, 8), (int32_t)read_big_endian(bytes.data + 8, 4),
                                  (int32_t)read_big_endian(bytes.data + 12, 4)};
    return interval_fit(cx, type, typmod, false, result);
}

static bool interval_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_big_endian(out, (uint64_t)value.interval.microseconds, 8);
    buffer_add_big_endian(out, (uint64_t)value.interval.days, 4);
    buffer_add_big_endian(out, (uint64_t)value.interval.months, 4);
    return true;
}

static int interval_compare(const Type *type, Value a, Value b)
{
    return interval_order(a.interval, b.interval);
}

static uint64_t interval_hash(const Type *type, Value value)
{
    return hash_int((uint64_t)interval_span(value.interval));
}

const Type type_interval = {
    .oid = 1186,
    .name = "interval",
    .sql_name = "interval",
    .storage = STORAGE_FIXED,
    .length = sizeof(Interval),
    .kind = 'b',
    .category = 'T',
    .preferred = true,
    .array = &type_interval_array,
    .input = interval_input,
    .output = interval_output,
    .receive = interval_receive,
    .send = interval_send,
    .compare = interval_compare,
    .hash = interval_hash,
    .typmod_input = interval_typmod_input,
    .typmod_output = interval_typmod_output,
    .fit = interval_fit,
};
