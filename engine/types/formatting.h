/* The session's settings that decide how values are read and written as text. */
#pragma once
#include "engine/base/context.h"

typedef struct TimeZone TimeZone; /* immutable, and kept for the life of the process */

typedef enum { DATE_STYLE_ISO, DATE_STYLE_POSTGRES, DATE_STYLE_SQL, DATE_STYLE_GERMAN } DateStyle;
typedef enum { DATE_ORDER_MDY, DATE_ORDER_DMY, DATE_ORDER_YMD } DateOrder;
typedef enum {
    INTERVAL_STYLE_POSTGRES,
    INTERVAL_STYLE_POSTGRES_VERBOSE,
    INTERVAL_STYLE_SQL_STANDARD,
    INTERVAL_STYLE_ISO_8601,
} IntervalStyle;
typedef enum { BYTEA_OUTPUT_HEX, BYTEA_OUTPUT_ESCAPE } ByteaOutput;

typedef struct Formatting {
    const TimeZone *zone; /* NULL is UTC */
    DateStyle date_style;
    DateOrder date_order;
    IntervalStyle interval_style;
    int extra_float_digits;
    ByteaOutput bytea_output;
    int64_t transaction_start, statement_start; /* from timestamp_now() */
} Formatting;
#define FORMATTING_DEFAULTS     \
    {                           \
        .extra_float_digits = 1 \
    }

static inline const Formatting *formatting_of(const Context *cx)
{
    static const Formatting defaults = FORMATTING_DEFAULTS;
    return cx->formatting ? cx->formatting : &defaults;
}

/* The clock, as a timestamptz. */
int64_t timestamp_now(void);

/* Each of these takes a setting's value as SET gives it, and returns it as SHOW prints it, in cx->arena.
 * A bad value changes nothing and gives NULL, with 22023. */
const char *formatting_set_time_zone(Context *cx, Formatting *formatting, const char *value);
const char *formatting_set_date_style(Context *cx, Formatting *formatting, const char *value); /* "ISO, DMY" */
const char *formatting_set_interval_style(Context *cx, Formatting *formatting, const char *value);
