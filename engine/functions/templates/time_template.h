/* Templates for dates and times. A pattern's width is its number of digits or letters. */
#pragma once
#include "engine/functions/templates/template.h"

typedef enum {
    /* Numbers */
    TIME_HOUR12,
    TIME_HOUR24,
    TIME_MINUTE,
    TIME_SECOND,
    TIME_MILLISECOND,
    TIME_MICROSECOND,
    TIME_FRACTION,
    TIME_SECOND_OF_DAY,
    TIME_QUARTER,
    TIME_CENTURY,
    TIME_JULIAN_DAY,
    TIME_YEAR, /* from here to TIME_WEEK_OF_MONTH, of the Gregorian calendar */
    TIME_YEAR_WITH_COMMA,
    TIME_MONTH,
    TIME_DAY,
    TIME_DAY_OF_YEAR,
    TIME_WEEKDAY,
    TIME_WEEK,
    TIME_WEEK_OF_MONTH,
    TIME_ISO_YEAR, /* these four, of ISO weeks */
    TIME_ISO_WEEK,
    TIME_ISO_DAY_OF_YEAR,
    TIME_ISO_WEEKDAY,
    /* Words */
    TIME_MERIDIEM,
    TIME_ROMAN_MONTH,
    TIME_ERA, /* from here to TIME_ZONE_MINUTE, an interval has none */
    TIME_MONTH_NAME,
    TIME_DAY_NAME,
    TIME_ZONE_NAME,
    TIME_ZONE_OFFSET,
    TIME_ZONE_HOUR,
    TIME_ZONE_MINUTE,
    /* Modifiers; only TIME_FIXED is left in a compiled template */
    TIME_FIXED,
    TIME_FILL,
    TIME_TRANSLATE,
    TIME_ORDINAL,
} TimeCode;

typedef struct TimeItem {
    TemplateItem item;
    bool unpadded;   /* after FM, or a name after TM */
    bool is_ordinal; /* before TH */
    LetterCase ordinal_case;
} TimeItem;
typedef LIST(TimeItem) TimeTemplate;

const TimeTemplate *time_template(Call *call, Text text); /* remembered in call->memo */
const TimeTemplate *time_template_make(Context *cx, Text text);

/* The words of a TIME_MERIDIEM or TIME_ERA pattern: AM and PM, or AD and BC, with its points. */
const char *const *time_pattern_words(const Pattern *pattern);

bool time_to_char(Call *call, const Value *args, Value *result);
/* to_date() and to_timestamp(). */
bool time_from_char(Call *call, const Value *args, Value *result);
bool time_to_char_kernel(Call *call, const Vector *const *args, size_t n, Vector *result);
bool time_from_char_kernel(Call *call, const Vector *const *args, size_t n, Vector *result);

typedef struct TypedMoment {
    const Type *type;
    Value value;
    const struct TimeZone *zone; /* in which it was written */
} TypedMoment;

/* By the SQL standard's rules: the whole text matches the whole template, whose patterns decide the type. */
MUST_USE bool moment_from_template(Context *cx, Text text, const TimeTemplate *template, TypedMoment *result);
