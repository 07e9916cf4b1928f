/* The words for units of time, and for months and days. */
#pragma once
#include "engine/base/text.h"

typedef enum {
    UNIT_UNKNOWN,
    /* Lengths of time, shortest first. */
    UNIT_MICROSECOND,
    UNIT_MILLISECOND,
    UNIT_SECOND,
    UNIT_MINUTE,
    UNIT_HOUR,
    UNIT_DAY,
    UNIT_WEEK,
    UNIT_MONTH,
    UNIT_QUARTER,
    UNIT_YEAR,
    UNIT_DECADE,
    UNIT_CENTURY,
    UNIT_MILLENNIUM,
    /* Other fields of EXTRACT. */
    UNIT_TIMEZONE,
    UNIT_TIMEZONE_HOUR,
    UNIT_TIMEZONE_MINUTE,
    UNIT_DOW,
    UNIT_ISODOW,
    UNIT_DOY,
    UNIT_ISOYEAR,
    UNIT_JULIAN,
    UNIT_EPOCH,
} TimeUnit;

/* In any letter case and common abbreviation. */
TimeUnit time_unit_named(Text word);
/* The length of a unit from UNIT_MICROSECOND to UNIT_WEEK, and of one from UNIT_MONTH to UNIT_MILLENNIUM. */
int64_t time_unit_microseconds(TimeUnit unit);
int time_unit_months(TimeUnit unit);

extern const char *const month_names[12]; /* "January" */
extern const char *const day_names[7];    /* "Sunday" */
/* From 1 for a month's name or abbreviation, else 0. */
int month_named(Text word);
bool is_day_name(Text word);
