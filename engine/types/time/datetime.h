/* Dates, times and timestamps as values: their parts, their text, and the conversions between them. */
#pragma once
#include "engine/types/time/zone.h"
#include "engine/types/type.h"

enum { MAX_ZONE_OFFSET = 16 * 3600 - 1, MAX_TIME_PRECISION = 6 };

/* A timetz is one integer that sorts as the type does: its time in UTC, above its offset counted westward. */
enum { TIMETZ_OFFSET_BITS = 21 };

static inline int64_t timetz_make(int64_t time, int32_t offset)
{
    return (time - offset * MICROS_PER_SECOND) * (1 << TIMETZ_OFFSET_BITS) + (1 << (TIMETZ_OFFSET_BITS - 1)) - offset;
}

static inline int32_t timetz_offset(int64_t timetz)
{
    return (1 << (TIMETZ_OFFSET_BITS - 1)) - (int32_t)(timetz & ((1 << TIMETZ_OFFSET_BITS) - 1));
}

static inline int64_t timetz_time(int64_t timetz)
{
    return (timetz >> TIMETZ_OFFSET_BITS) + timetz_offset(timetz) * MICROS_PER_SECOND;
}

/* The parts of a finite timestamp. */
INLINE int64_t timestamp_date(int64_t timestamp)
{
    return floor_divide(timestamp, MICROS_PER_DAY);
}

INLINE int64_t timestamp_time(int64_t timestamp)
{
    return floor_modulo(timestamp, MICROS_PER_DAY);
}

/* The year as it is written, before AD or BC. */
INLINE int32_t year_of_era(int32_t year)
{
    return year > 0 ? year : 1 - year;
}

static inline const TimeZone *session_zone(const Context *cx)
{
    return formatting_of(cx)->zone;
}

/* When the transaction began, on the session's clocks. */
static inline int64_t local_now(const Context *cx)
{
    return zone_to_local(session_zone(cx), formatting_of(cx)->transaction_start);
}

/* The time, with the offset that the zone has for it today. */
int64_t timetz_today(const Context *cx, int64_t time, const TimeZone *zone);

/* 22008: "<what> out of range". Yields false. */
bool fail_time_range(Context *cx, const char *what);
/* These fail with 22008 when the result is out of range. */
MUST_USE bool timestamp_checked(Context *cx, Int128 timestamp, int64_t *result);
/* The instant at which the zone's clocks show `local`. */
MUST_USE bool timestamp_in_zone(Context *cx, Int128 local, const TimeZone *zone, int64_t *result);

/* What a text says, in any of PostgreSQL's spellings. */
typedef struct ParsedMoment {
    int infinity; /* 1 or -1, and then the rest is not set */
    int64_t date; /* may be out of range */
    int64_t time; /* up to 24:00 */
    bool has_date;
    const TimeZone *zone; /* the session's unless it names one */
} ParsedMoment;

/* A type of time needs a time in the text, and any other a date. */
MUST_USE bool moment_parse(Context *cx, const Type *type, Text text, ParsedMoment *moment);

/* In the session's DateStyle. */
void date_print(const Formatting *formatting, int64_t date, Buffer *out);
void timestamp_print(const Formatting *formatting, int64_t timestamp, bool with_zone, Buffer *out);
void time_print(int64_t time, Buffer *out);
/* +05, +05:30 or +05:30:15. */
void offset_print(int32_t offset, Buffer *out);
/* A point and up to six digits, without zeros at the end; nothing for 0. Returns the end. */
char *write_microseconds(char *out, uint32_t microseconds);

/* The modifier of the types of time: a number of decimals. */
bool precision_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod);
void precision_output(const Type *type, int32_t typmod, Buffer *out);
/* Rounded half away from zero. */
Int128 round_to_precision(int64_t microseconds, int32_t precision);
