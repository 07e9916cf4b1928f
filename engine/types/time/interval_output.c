/* Writes intervals in the four styles of IntervalStyle. */
#include "engine/types/time/datetime.h"
#include "engine/types/time/interval.h"
#include <stdlib.h>

/* Each part has the sign of the field that it comes from. */
typedef struct Parts {
    long long years, months, days, hours, minutes, microseconds;
    int time_sign;
    size_t start; /* of this interval in `out` */
    Buffer *out;
} Parts;

static bool is_first(const Parts *parts)
{
    return parts->out->length == parts->start;
}

/* Without a sign. */
static void print_seconds(const Parts *parts, int width)
{
    long long microseconds = llabs(parts->microseconds);
    buffer_printf(parts->out, "%0*d", width, (int)(microseconds / MICROS_PER_SECOND));
    char fraction[MAX_TIME_PRECISION + 1];
    char *end = write_microseconds(fraction, (uint32_t)(microseconds % MICROS_PER_SECOND));
    buffer_add(parts->out, fraction, (size_t)(end - fraction));
}

static void print_clock(const Parts *parts, const char *sign, int hour_width)
{
    buffer_printf(parts->out, "%s%0*lld:%02lld:", sign, hour_width, llabs(parts->hours), llabs(parts->minutes));
    print_seconds(parts, 2);
}

/* 1 year -2 mons +3 days 04:05:06: a plus sign follows only a negative part. */
static void print_postgres(const Parts *parts)
{
    static const char *const units[] = {"year", "mon", "day"};
    const long long counts[] = {parts->years, parts->months, parts->days};
    bool after_negative = false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!counts[i])
            continue;
        buffer_printf(parts->out, "%s%s%lld %s%s", is_first(parts) ? "" : " ",
                      after_negative && counts[i] > 0 ? "+" : "", counts[i], units[i], counts[i] == 1 ? "" : "s");
        after_negative = counts[i] < 0;
    }
    if (!is_first(parts) && !parts->time_sign)
        return;
    buffer_add_string(parts->out, is_first(parts) ? "" : " ");
    print_clock(parts, parts->time_sign < 0 ? "-" : after_negative ? "+" : "", 2);
}

/* @ 1 year -2 mons 6.5 secs ago: the first part is never negative. */
static void print_verbose(const Parts *parts)
{
    static const char *const units[] = {"year", "mon", "day", "hour", "min"};
    const long long counts[] = {parts->years, parts->months, parts->days, parts->hours, parts->minutes};
    int sign = 0;
    buffer_add_char(parts->out, '@');
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        sign = sign ? sign : COMPARE(counts[i], 0);
        if (counts[i])
            buffer_printf(parts->out, " %lld %s%s", counts[i] * sign, units[i], counts[i] * sign == 1 ? "" : "s");
    }
    if (parts->microseconds) {
        sign = sign ? sign : parts->time_sign;
        buffer_add_string(parts->out, sign == parts->time_sign ? " " : " -");
        print_seconds(parts, 1);
        buffer_add_string(parts->out, llabs(parts->microseconds) == MICROS_PER_SECOND ? " sec" : " secs");
    }
    buffer_add_string(parts->out, sign < 0 ? " ago" : sign ? "" : " 0");
}

/* SQL has years and months, or days and time, under one sign. Anything else is written with three signs. */
static void print_sql(const Parts *parts, Interval interval)
{
    Buffer *out = parts->out;
    bool has_day_time = parts->days || parts->time_sign;
    if ((interval.months && has_day_time) || parts->days * parts->time_sign < 0) {
        buffer_printf(out, "%c%lld-%lld %+lld ", interval.months < 0 ? '-' : '+', llabs(parts->years),
                      llabs(parts->months), parts->days);
        print_clock(parts, parts->time_sign < 0 ? "-" : "+", 1);
    } else if (interval.months) {
        buffer_printf(out, "%s%lld-%lld", interval.months < 0 ? "-" : "", llabs(parts->years), llabs(parts->months));
    } else if (has_day_time) {
        if (parts->days)
            buffer_printf(out, "%lld ", parts->days);
        print_clock(parts, !parts->days && parts->time_sign < 0 ? "-" : "", 1);
    } else {
        buffer_add_char(out, '0');
    }
}

static void print_designated(long long count, char designator, Buffer *out)
{
    if (count)
        buffer_printf(out, "%lld%c", count, designator);
}

static void print_iso(const Parts *parts)
{
    Buffer *out = parts->out;
    bool has_date = parts->years || parts->months || parts->days;
    buffer_add_char(out, 'P');
    print_designated(parts->years, 'Y', out);
    print_designated(parts->months, 'M', out);
    print_designated(parts->days, 'D', out);
    buffer_add_string(out, parts->time_sign ? "T" : has_date ? "" : "T0S");
    print_designated(parts->hours, 'H', out);
    print_designated(parts->minutes, 'M', out);
    if (parts->microseconds) {
        buffer_add_string(out, parts->time_sign < 0 ? "-" : "");
        print_seconds(parts, 1);
        buffer_add_char(out, 'S');
    }
}

void interval_print(Interval interval, IntervalStyle style, Buffer *out)
{
    int64_t time = interval.microseconds;
    Parts parts = {
        .years = interval.months / MONTHS_PER_YEAR,
        .months = interval.months % MONTHS_PER_YEAR,
        .days = interval.days,
        .hours = time / MICROS_PER_HOUR,
        .minutes = time / MICROS_PER_MINUTE % 60,
        .microseconds = time % MICROS_PER_MINUTE,
        .time_sign = COMPARE(time, 0),
        .start = out->length,
        .out = out,
    };
    if (interval_infinity(interval))
        buffer_add_string(out, time < 0 ? "-infinity" : "infinity");
    else if (style == INTERVAL_STYLE_POSTGRES)
        print_postgres(&parts);
    else if (style == INTERVAL_STYLE_POSTGRES_VERBOSE)
        print_verbose(&parts);
    else if (style == INTERVAL_STYLE_SQL_STANDARD)
        print_sql(&parts, interval);
    else
        print_iso(&parts);
}
