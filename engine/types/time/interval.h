/* Intervals: months, days and microseconds, kept apart because their lengths vary. */
#pragma once
#include "engine/types/formatting.h"
#include "engine/types/time/calendar.h"
#include "engine/types/type.h"

/* The fields that a modifier allows, as in INTERVAL DAY TO SECOND. The bits are those of PostgreSQL's typmod. */
enum {
    INTERVAL_MONTH = 1 << 1,
    INTERVAL_YEAR = 1 << 2,
    INTERVAL_DAY = 1 << 3,
    INTERVAL_HOUR = 1 << 10,
    INTERVAL_MINUTE = 1 << 11,
    INTERVAL_SECOND = 1 << 12,
    INTERVAL_ALL_FIELDS = 0x7fff,
};

/* Where a month has to be measured in days, it has this many. */
enum { DAYS_PER_MONTH = 30, MONTHS_PER_YEAR = 12 };

#define INTERVAL_INFINITY ((Interval){INT64_MAX, INT32_MAX, INT32_MAX})
#define INTERVAL_MINUS_INFINITY ((Interval){INT64_MIN, INT32_MIN, INT32_MIN})

/* 1 for infinity, -1 for minus infinity, else 0. */
static inline int interval_infinity(Interval interval)
{
    if (interval.months == INT32_MAX && interval.days == INT32_MAX && interval.microseconds == INT64_MAX)
        return 1;
    return -(interval.months == INT32_MIN && interval.days == INT32_MIN && interval.microseconds == INT64_MIN);
}

static inline Interval interval_of_infinity(int sign)
{
    return sign > 0 ? INTERVAL_INFINITY : INTERVAL_MINUS_INFINITY;
}

/* The length by which intervals compare, in microseconds. */
static inline Int128 interval_span(Interval interval)
{
    return ((Int128)interval.months * DAYS_PER_MONTH + interval.days) * MICROS_PER_DAY + interval.microseconds;
}

static inline int interval_order(Interval a, Interval b)
{
    Int128 difference = interval_span(a) - interval_span(b);
    return (int)(difference >> 127) | (difference != 0);
}

/* The finite interval of these parts; 22008 if they do not fit. */
MUST_USE bool interval_make(Context *cx, Int128 months, Int128 days, Int128 microseconds, Interval *result);
MUST_USE bool interval_negate(Context *cx, Interval interval, Interval *result);
MUST_USE bool interval_add(Context *cx, Interval a, Interval b, Interval *result);
MUST_USE bool interval_subtract(Context *cx, Interval a, Interval b, Interval *result);
/* Fractions of months become days, and fractions of days become time. */
MUST_USE bool interval_multiply(Context *cx, Interval interval, double factor, Interval *result);
MUST_USE bool interval_divide(Context *cx, Interval interval, double divisor, Interval *result);

/* `fields` says what a number without a unit counts: the smallest of them. */
MUST_USE bool interval_parse(Context *cx, Text text, int fields, Interval *result);
void interval_print(Interval interval, IntervalStyle style, Buffer *out);
