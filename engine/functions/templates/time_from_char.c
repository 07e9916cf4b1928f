/* to_date() and to_timestamp(). The text is read into fields, where 0 means absent, and the fields are then combined.
 */
#include "engine/base/ascii.h"
#include "engine/functions/templates/time_template.h"
#include "engine/functions/time/arguments.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/utf8.h"
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

typedef enum { CALENDAR_EITHER, CALENDAR_GREGORIAN, CALENDAR_ISO } Calendar;

typedef struct Reader {
    Context *cx;
    Text source;
    const char *at;
    const TimeItem *item, *end;
    bool is_fixed;     /* after FX, blanks count */
    int spare_skipped; /* characters skipped that the template's literals have not yet accounted for */

    int64_t fields[TIME_FIXED]; /* by the code of the pattern that stands for all of its kind */
    Calendar calendar;
    int year_width, precision, offset_sign;
    bool is_12_hour;
    const TimeZone *zone;
} Reader;

static bool fail_value(Reader *reader, Text value, const char *detail)
{
    return error_set(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                     .message = format(reader->cx, "invalid value \"%.*s\" for \"%.*s\"", TEXT_ARGS(value),
                                       TEXT_ARGS(reader->item->item.text)),
                     .detail = detail);
}

static bool fail_range(Reader *reader)
{
    return fail(reader->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "date/time field value out of range: \"%.*s\"",
                TEXT_ARGS(reader->source));
}

static bool set_field(Reader *reader, TimeCode field, int64_t value)
{
    if (reader->fields[field] && reader->fields[field] != value)
        return fail(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                    "conflicting values for \"%.*s\" field in formatting string", TEXT_ARGS(reader->item->item.text));
    reader->fields[field] = value;
    return true;
}

static int skip_blanks(Reader *reader)
{
    int count = 0;
    while (is_ascii_space(reader->at[count]))
        count++;
    reader->at += count;
    return count;
}

static void skip_character(Reader *reader)
{
    reader->at += *reader->at ? utf8_size(*reader->at) : 0;
}

/* A number takes all the digits there are, unless another number follows it at once. */
static bool has_fixed_width(const Reader *reader)
{
    const TimeItem *next = reader->item + 1;
    if (reader->item->unpadded || reader->item->is_ordinal || next == reader->end)
        return false;
    const Pattern *pattern = next->item.pattern;
    return pattern ? pattern->code < TIME_MERIDIEM || pattern->code == TIME_ZONE_MINUTE
                   : is_ascii_digit(next->item.text.data[0]);
}

/* `length` is how many characters it took. */
static bool fail_number(Reader *reader, size_t width, bool is_fixed)
{
    size_t length = strnlen(reader->at, width);
    if (is_fixed && length < width)
        return fail(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                    "source string too short for \"%.*s\" formatting field", TEXT_ARGS(reader->item->item.text));
    return fail_value(reader, utf8_clip(text_of(reader->at), length), "Value must be an integer.");
}

static bool read_number(Reader *reader, int width, int64_t *number, int *length)
{
    const char *start = reader->at;
    skip_blanks(reader);
    bool is_fixed = has_fixed_width(reader);
    const char *digits = reader->at + (*reader->at == '-' || *reader->at == '+'), *stop = digits;
    int64_t magnitude = 0;
    for (; is_ascii_digit(*stop) && (!is_fixed || stop < reader->at + width); stop++)
        magnitude = MIN(magnitude * 10 + (*stop - '0'), (int64_t)UINT32_MAX);
    if (stop == digits || (is_fixed && stop < reader->at + width))
        return fail_number(reader, (size_t)width, is_fixed);
    *number = *reader->at == '-' ? -magnitude : magnitude;
    if (*number != (int32_t)*number)
        return fail(reader->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "value for \"%.*s\" in source string is out of range",
                    TEXT_ARGS(reader->item->item.text));
    reader->at = stop;
    *length = (int)(reader->at - start);
    return true;
}

static bool read_field(Reader *reader, TimeCode field, int width)
{
    int64_t number;
    int length;
    return read_number(reader, width, &number, &length) && set_field(reader, field, number);
}

/* The year nearest to 2020 that ends in these digits. */
static int64_t complete_year(int64_t year)
{
    return year + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : year < 1000 ? 1000 : 0);
}

static bool read_year_with_comma(Reader *reader)
{
    char *comma;
    int64_t thousands = strtoll(reader->at, &comma, 10);
    size_t digits = *comma == ',' ? MIN(strspn(comma + 1, "0123456789"), 3) : 0;
    if (comma == reader->at || !digits)
        return fail_value(reader, text_of(reader->at), NULL);
    if (thousands > INT32_MAX / 1000 || thousands < INT32_MIN / 1000)
        return fail_range(reader);
    char rest[4] = {0};
    reader->at = comma + 1 + digits;
    reader->year_width = 4;
    return set_field(reader, TIME_YEAR, thousands * 1000 + strtol(memcpy(rest, comma + 1, digits), NULL, 10));
}

static bool read_numeric_pattern(Reader *reader, const Pattern *pattern)
{
    int64_t number;
    int length;
    if (pattern->code == TIME_YEAR_WITH_COMMA)
        return read_year_with_comma(reader);
    if (!read_number(reader, pattern->width, &number, &length))
        return false;
    switch (pattern->code) {
    case TIME_QUARTER:
        return true;
    case TIME_HOUR12:
        reader->is_12_hour = true;
        return set_field(reader, TIME_HOUR24, number);
    case TIME_MILLISECOND:
        return set_field(reader, TIME_MILLISECOND, number * powers_of_ten[MAX(pattern->width - length, 0)]);
    case TIME_FRACTION:
    case TIME_MICROSECOND:
        reader->precision = pattern->width;
        return set_field(reader, TIME_MICROSECOND, number * powers_of_ten[MAX(MAX_TIME_PRECISION - length, 0)]);
    case TIME_YEAR:
    case TIME_ISO_YEAR:
        reader->year_width = pattern->width;
        return set_field(reader, TIME_YEAR, pattern->width < 4 && length < 4 ? complete_year(number) : number);
    case TIME_ISO_WEEK:
        return set_field(reader, TIME_WEEK, number);
    case TIME_ISO_DAY_OF_YEAR:
        return set_field(reader, TIME_DAY_OF_YEAR, number);
    case TIME_ISO_WEEKDAY:
        return set_field(reader, TIME_WEEKDAY, number < 7 ? number + 1 : 1);
    default:
        return set_field(reader, pattern->code, number);
    }
}

/* Sets the field to `first` plus the place of the longest word found. Words are cut to `width` letters. */
static bool read_word(Reader *reader, const char *const *words, size_t count, TimeCode field, int first)
{
    size_t best = 0, best_length = 0;
    for (size_t i = 0; i < count; i++) {
        size_t length = strnlen(words[i], (size_t)reader->item->item.pattern->width);
        if (length > best_length && strncasecmp(reader->at, words[i], length) == 0) {
            best = i;
            best_length = length;
        }
    }
    if (!best_length)
        return fail_value(reader, (Text){reader->at, strcspn(reader->at, " \t\n")},
                          "The given value did not match any of the allowed values for this field.");
    reader->at += best_length;
    return set_field(reader, field, first + (int64_t)best);
}

static bool read_offset(Reader *reader, bool with_minutes)
{
    if (*reader->at && strchr("+- ", *reader->at))
        reader->offset_sign = *reader->at++ == '-' ? -1 : 1;
    else /* a minus may have been taken for a separator */
        reader->offset_sign = reader->spare_skipped > 0 && reader->at[-1] == '-' ? -1 : 1;
    if (!read_field(reader, TIME_ZONE_HOUR, 2))
        return false;
    if (!with_minutes || *reader->at != ':')
        return true;
    reader->at++;
    return read_field(reader, TIME_ZONE_MINUTE, 2);
}

static bool read_zone_name(Reader *reader)
{
    size_t letters = 0;
    while (isalpha((unsigned char)reader->at[letters]))
        letters++;
    for (size_t length = letters; length > 0; length--) {
        if ((reader->zone = zone_abbreviated(reader->cx, (Text){reader->at, length}))) {
            reader->at += length;
            return true;
        }
    }
    return letters ? fail_value(reader, text_of(reader->at), "Time zone abbreviation is not recognized.")
                   : read_offset(reader, true);
}

static bool read_pattern(Reader *reader, const Pattern *pattern)
{
    static const char *const roman_months[] = {"I",   "II",   "III", "IV", "V",  "VI",
                                               "VII", "VIII", "IX",  "X",  "XI", "XII"};
    switch (pattern->code) {
    case TIME_MERIDIEM:
    case TIME_ERA:
        reader->is_12_hour |= pattern->code == TIME_MERIDIEM;
        return read_word(reader, time_pattern_words(pattern), 2, pattern->code, 0);
    case TIME_ROMAN_MONTH:
        return read_word(reader, roman_months, COUNT_OF(roman_months), TIME_MONTH, 1);
    case TIME_MONTH_NAME:
        return read_word(reader, month_names, COUNT_OF(month_names), TIME_MONTH, 1);
    case TIME_DAY_NAME:
        return read_word(reader, day_names, COUNT_OF(day_names), TIME_WEEKDAY, 1);
    case TIME_ZONE_NAME:
        return read_zone_name(reader);
    case TIME_ZONE_OFFSET:
    case TIME_ZONE_HOUR:
        return read_offset(reader, pattern->code == TIME_ZONE_OFFSET);
    case TIME_ZONE_MINUTE:
        reader->offset_sign = reader->offset_sign ? reader->offset_sign : 1;
        return read_field(reader, TIME_ZONE_MINUTE, 2);
    default:
        if (!read_numeric_pattern(reader, pattern))
            return false;
        for (int i = 0; reader->item->is_ordinal && i < 2; i++)
            skip_character(reader);
        return true;
    }
}

static bool note_calendar(Reader *reader, int code)
{
    bool is_iso = code >= TIME_ISO_YEAR && code <= TIME_ISO_WEEKDAY;
    if (!is_iso && (code < TIME_YEAR || code > TIME_WEEK_OF_MONTH) && code != TIME_MONTH_NAME &&
        code != TIME_ROMAN_MONTH)
        return true;
    Calendar calendar = is_iso ? CALENDAR_ISO : CALENDAR_GREGORIAN;
    if (reader->calendar && reader->calendar != calendar)
        return error_set(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                         .message = "invalid combination of date conventions",
                         .hint = "Do not mix Gregorian and ISO week date conventions in a formatting template.");
    reader->calendar = calendar;
    return true;
}

static bool is_separator(char c)
{
    return is_ascii_space(c) || ispunct((unsigned char)c);
}

/* A separator in the template skips one in the text, if it is there. Any other literal skips any character. */
static void pass_literal(Reader *reader, const TemplateItem *literal)
{
    if (reader->is_fixed) {
        skip_character(reader);
    } else if (!literal->is_quoted && is_separator(literal->text.data[0])) {
        if (is_separator(*reader->at))
            reader->at++;
        else
            reader->spare_skipped--;
    } else if (reader->spare_skipped > 0) {
        reader->spare_skipped--;
    } else {
        skip_character(reader);
    }
}

static bool read_fields(Reader *reader)
{
    for (const TimeItem *first = reader->item; reader->item != reader->end && *reader->at; reader->item++) {
        const Pattern *pattern = reader->item->item.pattern;
        reader->is_fixed |= pattern && pattern->code == TIME_FIXED;
        if (!reader->is_fixed && (pattern || reader->item == first))
            reader->spare_skipped += skip_blanks(reader);
        if (!pattern)
            pass_literal(reader, &reader->item->item);
        else if (pattern->code != TIME_FIXED &&
                 (!note_calendar(reader, pattern->code) || !read_pattern(reader, pattern)))
            return false;
        if (pattern && !reader->is_fixed)
            reader->spare_skipped = skip_blanks(reader);
    }
    return true;
}

/* A century counts only if the year has at most two digits, or is absent. */
static int64_t combine_year(const Reader *reader)
{
    int sign = reader->fields[TIME_ERA] ? -1 : 1;
    int64_t year = reader->fields[TIME_YEAR], century = sign * reader->fields[TIME_CENTURY];
    if (!century || (year && reader->year_width > 2))
        return sign * year + (sign * year < 0);
    if (!year)
        return (century - (century > 0)) * 100 + 1;
    int64_t in_century = year % 100 ? year % 100 : 100;
    return century > 0 ? (century - 1) * 100 + in_century : (century + 1) * 100 - in_century + 1;
}

static bool combine_date(Reader *reader, int64_t *date)
{
    const int64_t *fields = reader->fields;
    int64_t year = combine_year(reader), day_of_year = fields[TIME_DAY_OF_YEAR];
    bool is_iso = reader->calendar == CALENDAR_ISO;
    if (fields[TIME_WEEK])
        day_of_year =
            (fields[TIME_WEEK] - 1) * 7 + 1 + (is_iso && fields[TIME_WEEKDAY] ? (fields[TIME_WEEKDAY] + 5) % 7 : 0);
    if (day_of_year && !year && !fields[TIME_ERA] && !(is_iso && fields[TIME_WEEK]))
        return fail(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                    "cannot calculate day of year without year information");
    if (is_iso && day_of_year) {
        *date = iso_year_start(year) + day_of_year - 1;
        return true;
    }

    CivilDate civil = {0, 1, 1};
    if (fields[TIME_JULIAN_DAY]) {
        if (!date_in_range(fields[TIME_JULIAN_DAY] - JULIAN_DAY_OF_EPOCH))
            return fail_range(reader);
        civil = civil_from_date(fields[TIME_JULIAN_DAY] - JULIAN_DAY_OF_EPOCH);
        year = civil.year;
    } else if (day_of_year && (fields[TIME_MONTH] <= 1 || fields[TIME_DAY] <= 1)) {
        if (day_of_year < 1 || day_of_year > 365 + is_leap_year(year))
            return fail_range(reader);
        civil = civil_from_date(date_from_civil(floor_modulo(year, 400), 1, day_of_year));
    }
    int64_t month = fields[TIME_MONTH] ? fields[TIME_MONTH] : civil.month;
    int64_t day = fields[TIME_DAY]             ? fields[TIME_DAY]
                  : fields[TIME_WEEK_OF_MONTH] ? (fields[TIME_WEEK_OF_MONTH] - 1) * 7 + 1
                                               : civil.day;
    if (month < 1 || month > 12 || day < 1 || day > days_in_month(year, (int)month))
        return fail_range(reader);
    *date = date_from_civil(year, (int)month, day);
    return true;
}

static bool combine_time(Reader *reader, int64_t *time)
{
    const int64_t *fields = reader->fields;
    int64_t of_day = fields[TIME_SECOND_OF_DAY];
    int64_t hour = fields[TIME_HOUR24] ? fields[TIME_HOUR24] : of_day / 3600;
    int64_t minute = fields[TIME_MINUTE] ? fields[TIME_MINUTE] : of_day / 60 % 60;
    int64_t second = fields[TIME_SECOND] ? fields[TIME_SECOND] : of_day % 60;
    int64_t microsecond = fields[TIME_MILLISECOND] * 1000 + fields[TIME_MICROSECOND];
    if (reader->is_12_hour && (hour < 1 || hour > 12))
        return error_set(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                         .message = format(reader->cx, "hour \"%d\" is invalid for the 12-hour clock", (int)hour),
                         .hint = "Use the 24-hour clock, or give an hour between 1 and 12.");
    if (reader->is_12_hour)
        hour = hour % 12 + 12 * fields[TIME_MERIDIEM];
    if ((uint64_t)hour >= 24 || (uint64_t)minute >= 60 || (uint64_t)second >= 60 ||
        (uint64_t)microsecond >= MICROS_PER_SECOND)
        return fail_range(reader);
    *time = ((hour * 60 + minute) * 60 + second) * MICROS_PER_SECOND + microsecond;
    return true;
}

static bool combine_zone(Reader *reader)
{
    uint64_t hours = (uint64_t)reader->fields[TIME_ZONE_HOUR], minutes = (uint64_t)reader->fields[TIME_ZONE_MINUTE];
    if (hours > MAX_ZONE_OFFSET / 3600 || minutes >= 60)
        return fail(reader->cx, SQLSTATE_INVALID_TIME_ZONE_DISPLACEMENT,
                    "time zone displacement out of range: \"%.*s\"", TEXT_ARGS(reader->source));
    if (reader->offset_sign)
        reader->zone = zone_fixed(reader->cx, reader->offset_sign * (int32_t)(hours * 3600 + minutes * 60));
    else if (!reader->zone)
        reader->zone = session_zone(reader->cx);
    return true;
}

static bool combine(Reader *reader, const Type *type, Value *result)
{
    Context *cx = reader->cx;
    int64_t date = 0, time = 0;
    if (!combine_time(reader, &time) || !combine_date(reader, &date) || !combine_zone(reader))
        return false;
    if (type == &type_date)
        return date_in_range(date) ? return_int(date, result)
                                   : fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "date out of range: \"%.*s\"",
                                          TEXT_ARGS(reader->source));
    if (type == &type_time || type == &type_timetz)
        *result = value_int(type == &type_time ? time : timetz_today(cx, time, reader->zone));
    else if (!timestamp_in_zone(cx, (Int128)date * MICROS_PER_DAY + time,
                                type == &type_timestamptz ? reader->zone : zone_fixed(cx, 0), integer_result(result)))
        return false;
    return type->fit(cx, type, reader->precision, true, result);
}

static Reader reader_make(Context *cx, Text text, const TimeTemplate *template)
{
    return (Reader){cx,
                    text,
                    text_string(cx->arena, text),
                    template->items,
                    template->items + template->count,
                    .precision = NO_TYPMOD};
}

bool time_from_char(Call *call, const Value *args, Value *result)
{
    Reader reader = reader_make(call->cx, args[0].text, time_template(call, args[1].text));
    return read_fields(&reader) && combine(&reader, call->result_type, result);
}

static bool match_literal(Reader *reader, const TemplateItem *literal)
{
    if (!literal->is_quoted && !strchr("-./,':; ", literal->text.data[0]))
        return fail(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT, "invalid datetime format separator: \"%.*s\"",
                    TEXT_ARGS(literal->text));
    if (strncmp(reader->at, literal->text.data, literal->text.length) != 0)
        return fail(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT, "unmatched format %s \"%.*s\"",
                    literal->is_quoted ? "character" : "separator", TEXT_ARGS(literal->text));
    reader->at += literal->text.length;
    return true;
}

static bool read_fields_exactly(Reader *reader)
{
    for (; reader->item != reader->end; reader->item++) {
        const Pattern *pattern = reader->item->item.pattern;
        if (!*reader->at)
            return fail(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT, "input string is too short for datetime format");
        if (!pattern && !match_literal(reader, &reader->item->item))
            return false;
        if (pattern && pattern->code != TIME_FIXED &&
            (!note_calendar(reader, pattern->code) || !read_pattern(reader, pattern)))
            return false;
    }
    skip_blanks(reader);
    return !*reader->at || fail(reader->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                                "trailing characters remain in input string after datetime format");
}

static const Type *template_type(Context *cx, const TimeTemplate *template)
{
    bool dated = false, timed = false, zoned = false;
    for (size_t i = 0; i < template->count; i++) {
        const Pattern *pattern = template->items[i].item.pattern;
        if (!pattern || pattern->code == TIME_FIXED)
            continue;
        if (pattern->code <= TIME_SECOND_OF_DAY || pattern->code == TIME_MERIDIEM)
            timed = true;
        else if (pattern->code >= TIME_ZONE_NAME)
            zoned = true;
        else
            dated = true;
    }
    if (timed)
        return dated ? (zoned ? &type_timestamptz : &type_timestamp) : (zoned ? &type_timetz : &type_time);
    if (dated && !zoned)
        return &type_date;
    return fail_null(cx, SQLSTATE_INVALID_DATETIME_FORMAT, "datetime format is %s not timed",
                     dated ? "zoned but" : "not dated and");
}

bool moment_from_template(Context *cx, Text text, const TimeTemplate *template, TypedMoment *result)
{
    Reader reader = reader_make(cx, text, template);
    result->type = read_fields_exactly(&reader) ? template_type(cx, template) : NULL;
    if (!result->type || !combine(&reader, result->type, &result->value))
        return false;
    result->zone = reader.zone;
    return true;
}
