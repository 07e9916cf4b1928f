/* The proleptic Gregorian calendar, and how dates and times are held as integers.
 * A date counts days, and a timestamp microseconds, from 2000-01-01; a timestamptz does so in UTC.
 * A time counts microseconds from midnight. Years are astronomical: year 0 is 1 BC. */
#pragma once
#include "engine/base/base.h"

#define MICROS_PER_SECOND INT64_C(1000000)
#define MICROS_PER_MINUTE (60 * MICROS_PER_SECOND)
#define MICROS_PER_HOUR (60 * MICROS_PER_MINUTE)
#define MICROS_PER_DAY (24 * MICROS_PER_HOUR)
enum { SECONDS_PER_DAY = 86400 };

enum {
    UNIX_EPOCH_DATE = -10957, /* 1970-01-01 */
    JULIAN_DAY_OF_EPOCH = 2451545,
    DATE_FIRST = -JULIAN_DAY_OF_EPOCH, /* 4714-11-24 BC */
    DATE_LAST = 2145031948,            /* 5874897-12-31 */
    TIMESTAMP_LAST_DATE = 106751982,   /* 294276-12-31 */
    DATE_MINUS_INFINITY = INT32_MIN,
    DATE_INFINITY = INT32_MAX,
};
#define UNIX_EPOCH_TIMESTAMP (UNIX_EPOCH_DATE * MICROS_PER_DAY)
#define TIMESTAMP_FIRST (DATE_FIRST * MICROS_PER_DAY)
#define TIMESTAMP_LAST ((TIMESTAMP_LAST_DATE + 1) * MICROS_PER_DAY - 1)
#define TIMESTAMP_MINUS_INFINITY INT64_MIN
#define TIMESTAMP_INFINITY INT64_MAX

static inline bool date_in_range(int64_t date)
{
    return date >= DATE_FIRST && date <= DATE_LAST;
}

static inline bool timestamp_in_range(Int128 timestamp)
{
    return timestamp >= TIMESTAMP_FIRST && timestamp <= TIMESTAMP_LAST;
}

static inline bool date_is_infinite(int64_t date)
{
    return date == DATE_INFINITY || date == DATE_MINUS_INFINITY;
}

static inline bool timestamp_is_infinite(int64_t timestamp)
{
    return timestamp == TIMESTAMP_INFINITY || timestamp == TIMESTAMP_MINUS_INFINITY;
}

/* These round toward minus infinity. The unit is positive. */
INLINE int64_t floor_divide(int64_t n, int64_t unit)
{
    return n / unit - (n % unit < 0);
}

INLINE int64_t floor_modulo(int64_t n, int64_t unit)
{
    return n % unit + (n % unit < 0 ? unit : 0);
}

typedef struct CivilDate {
    int32_t year, month, day; /* month and day count from 1 */
} CivilDate;

INLINE bool is_leap_year(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

INLINE int days_in_month(int64_t year, int month)
{
    return month == 2 ? 28 + is_leap_year(year) : 30 + ((month + month / 8) & 1);
}

/* The conversions count years from March, so that the leap day comes last, and from the start of an era of 400 years
 * that lies before every date. They work in 32 bits without sign, so that loops over them vectorise. */
enum { DAYS_PER_ERA = 146097, MONTHS_PER_ERA = 4800, ERAS_BEFORE_2000 = 20 };
enum { ORIGIN_YEAR = 2000 - 400 * ERAS_BEFORE_2000, ORIGIN_DATE = 31 + 29 - ERAS_BEFORE_2000 * DAYS_PER_ERA };

/* For a year from ORIGIN_YEAR + 1 to that of DATE_LAST. A month past 12 runs on into later years. */
INLINE int32_t month_start(int32_t year, int32_t month)
{
    uint32_t months = (uint32_t)((year - ORIGIN_YEAR) * 12 + month - 3), years = months / 12;
    return (int32_t)(years * 365 + years / 4 - years / 100 + years / 400 + (153 * (months % 12) + 2) / 5 + ORIGIN_DATE);
}

/* For any year, and a month from 1 to 12. A day past the month's end runs on into the next. */
INLINE int64_t date_from_civil(int64_t year, int month, int64_t day)
{
    return year / 400 * DAYS_PER_ERA + month_start((int32_t)(year % 400), month) + day - 1;
}

/* For a date from ORIGIN_DATE to DATE_INFINITY. */
INLINE CivilDate civil_from_date(int64_t date)
{
    uint32_t days = (uint32_t)date - (uint32_t)ORIGIN_DATE;
    uint32_t era = days / DAYS_PER_ERA;
    uint32_t quarter_days = days % DAYS_PER_ERA * 4 + 3;
    uint32_t century = quarter_days / DAYS_PER_ERA;
    uint32_t in_century = quarter_days % DAYS_PER_ERA | 3;
    uint32_t day_of_year = in_century % 1461 / 4;
    uint32_t month = (5 * day_of_year + 2) / 153;
    int32_t year = (int32_t)(era * 400 + century * 100 + in_century / 1461) + ORIGIN_YEAR;
    return (CivilDate){year + (month >= 10), (int32_t)(month < 10 ? month + 3 : month - 9),
                       (int32_t)(day_of_year - (153 * month + 2) / 5 + 1)};
}

/* The same day of a month less than an era later, or its last day if it is too short. */
INLINE int32_t date_in_later_month(int32_t date, int32_t months)
{
    CivilDate civil = civil_from_date(date);
    int32_t same_day = month_start(civil.year, civil.month + months) + civil.day - 1;
    int32_t last_day = month_start(civil.year, civil.month + months + 1) - 1;
    return MIN(same_day, last_day);
}

/* The same for any number of months. The date is that of a timestamp. */
INLINE int64_t date_add_months(int64_t date, int64_t months)
{
    return floor_divide(months, MONTHS_PER_ERA) * DAYS_PER_ERA +
           date_in_later_month((int32_t)date, (int32_t)floor_modulo(months, MONTHS_PER_ERA));
}

/* 0 for Sunday. */
INLINE int day_of_week(int64_t date)
{
    return (int)(((uint32_t)date - (uint32_t)ORIGIN_DATE + 3) % 7); /* the origin is a Wednesday */
}

/* The Monday on or before the date. */
INLINE int64_t week_start(int64_t date)
{
    return date - day_of_week(date - 1);
}

/* An ISO week belongs to the year of its Thursday. */
INLINE int32_t iso_year(int64_t date)
{
    return civil_from_date(week_start(date) + 3).year;
}

INLINE int64_t iso_year_start(int64_t year)
{
    return year / 400 * DAYS_PER_ERA +
           week_start(month_start((int32_t)(year % 400), 1) + 3); /* an era is whole weeks */
}

INLINE int iso_week(int64_t date)
{
    return (int)((date - iso_year_start(iso_year(date))) / 7 + 1);
}
