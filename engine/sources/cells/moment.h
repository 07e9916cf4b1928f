/* Dates and times as people write them in files. Nothing here sets an error. */
#pragma once
#include "engine/base/text.h"

typedef enum { ORDER_YMD, ORDER_DMY, ORDER_MDY } FieldOrder;

/* A date, perhaps with a time and then with an offset from UTC. */
typedef struct Moment {
    int64_t date, time, offset; /* days, and microseconds */
    bool has_time, has_zone;
    bool short_year; /* of two digits, so `date` is a guess */
} Moment;

/* These take the whole text: 2024/1/31, 31.01.2024 13:05, Jan 31, 2024 1:05:30 PM +01:00; and 13:05:30.25. */
bool moment_read(Text text, FieldOrder order, Moment *moment);
bool time_of_day_read(Text text, int64_t *time);
/* In UTC if it has a zone. */
int64_t moment_timestamp(const Moment *moment);

/* Their parts, which take what they recognise off the front of the text. */
bool take_number(Text *text, size_t fewest_digits, size_t most_digits, int *number);
bool take_month_name(Text *text, int *month);
bool take_fraction(Text *text, int64_t *microseconds); /* digits after the point; false if they are finer */
bool take_half_day(Text *text, int *hour);             /* AM or PM, applied to an hour from 1 to 12 */
bool take_zone(Text *text, int64_t *offset);
/* These check the ranges. */
bool date_of_fields(int year, int month, int day, int64_t *date);
bool time_of_fields(int hour, int minute, int second, int64_t microseconds, int64_t *time);
