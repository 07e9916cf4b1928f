/* to_char() of timestamps and intervals. */
#include "engine/base/bytes.h"
#include "engine/functions/templates/time_template.h"
#include "engine/functions/time/arguments.h"
#include "engine/types/number_text.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/datetime_iso.h"
#include <stdlib.h>

/* An interval's fields may be negative, and its `date` only serves the patterns that make little sense for it. */
typedef struct Moment {
    bool is_interval;
    int64_t date, time;
    CivilDate civil;
    ZoneState zone;
} Moment;

static int64_t day_of_year(const Moment *moment)
{
    CivilDate civil = moment->civil;
    if (moment->is_interval)
        return ((int64_t)civil.year * MONTHS_PER_YEAR + civil.month) * DAYS_PER_MONTH + civil.day;
    return moment->date - date_from_civil(civil.year, 1, 0);
}

/* A pattern of fewer than four letters shows the last digits. */
static int64_t written_year(const Moment *moment, int32_t year, const Pattern *pattern)
{
    year = moment->is_interval ? year : year_of_era(year);
    return pattern->width < 4 && pattern->code != TIME_YEAR_WITH_COMMA ? year % powers_of_ten[pattern->width] : year;
}

static int64_t number_of(const Moment *moment, const Pattern *pattern)
{
    int64_t time = moment->time, date = moment->date;
    CivilDate civil = moment->civil;
    switch (pattern->code) {
    case TIME_HOUR12:
        return time / MICROS_PER_HOUR % 12 ? time / MICROS_PER_HOUR % 12 : 12;
    case TIME_HOUR24:
        return time / MICROS_PER_HOUR;
    case TIME_MINUTE:
        return time / MICROS_PER_MINUTE % 60;
    case TIME_SECOND:
        return time / MICROS_PER_SECOND % 60;
    case TIME_SECOND_OF_DAY:
        return time / MICROS_PER_SECOND;
    case TIME_QUARTER:
        return (civil.month - 1) / 3 + 1;
    case TIME_CENTURY:
        return moment->is_interval ? civil.year / 100 : civil.year > 0 ? (civil.year + 99) / 100 : civil.year / 100 - 1;
    case TIME_JULIAN_DAY:
        return date + JULIAN_DAY_OF_EPOCH;
    case TIME_YEAR:
    case TIME_YEAR_WITH_COMMA:
        return written_year(moment, civil.year, pattern);
    case TIME_MONTH:
        return civil.month;
    case TIME_DAY:
        return civil.day;
    case TIME_DAY_OF_YEAR:
        return day_of_year(moment);
    case TIME_WEEKDAY:
        return day_of_week(date) + 1;
    case TIME_WEEK:
        return (day_of_year(moment) - 1) / 7 + 1;
    case TIME_WEEK_OF_MONTH:
        return ((int64_t)civil.day - 1) / 7 + 1;
    case TIME_ISO_YEAR:
        return written_year(moment, iso_year(date), pattern);
    case TIME_ISO_WEEK:
        return iso_week(date);
    case TIME_ISO_DAY_OF_YEAR:
        return date - iso_year_start(iso_year(date)) + 1;
    case TIME_ISO_WEEKDAY:
        return date - week_start(date) + 1;
    default: /* a fraction of a second */
        return time % MICROS_PER_SECOND / powers_of_ten[MAX_TIME_PRECISION - pattern->width];
    }
}

/* With at least `width` digits. */
INLINE void print_padded(int64_t number, int width, Buffer *out)
{
    if (number >= 0 && ((width == 2 && number < 100) || (width == 4 && number < 10000))) {
        char *room = buffer_reserve(out, (size_t)width);
        out->length += (size_t)width;
        write_pair(width == 4 ? write_pair(room, (uint32_t)number / 100) : room, (uint32_t)number % 100);
        return;
    }
    char digits[NUMBER_TEXT_SIZE];
    size_t length = int_print(digits, llabs(number));
    if (number < 0)
        buffer_add_char(out, '-');
    for (size_t i = length; i < (size_t)width; i++)
        buffer_add_char(out, '0');
    buffer_add(out, digits, length);
}

static void print_number(const Moment *moment, const TimeItem *item, Buffer *out)
{
    const Pattern *pattern = item->item.pattern;
    int code = pattern->code;
    if (code == TIME_QUARTER && !moment->civil.month)
        return;
    int64_t number = number_of(moment, pattern);
    bool is_fraction = code >= TIME_MILLISECOND && code <= TIME_FRACTION;
    bool is_padded = is_fraction || (!item->unpadded && code != TIME_SECOND_OF_DAY);
    bool sign_takes_a_place =
        number < 0 && (is_fraction || code == TIME_DAY || code == TIME_DAY_OF_YEAR || code == TIME_WEEK);
    size_t start = out->length;
    if (code == TIME_YEAR_WITH_COMMA)
        buffer_printf(out, "%d,%03d", (int)(number / 1000), (int)(number % 1000));
    else
        print_padded(number, is_padded ? pattern->width - sign_takes_a_place : 0, out);
    if (item->is_ordinal)
        print_ordinal_suffix((Text){out->data + start, out->length - start}, item->ordinal_case, out);
}

static void print_offset(const Moment *moment, const TimeItem *item, Buffer *out)
{
    int code = item->item.pattern->code, minutes = abs(moment->zone.offset) / 60;
    if (code != TIME_ZONE_MINUTE) {
        buffer_add_char(out, moment->zone.offset < 0 ? '-' : '+');
        print_padded(minutes / 60, code == TIME_ZONE_OFFSET && item->unpadded ? 0 : 2, out);
    }
    if (code == TIME_ZONE_OFFSET && moment->zone.offset % 3600)
        buffer_printf(out, ":%02d", minutes % 60);
    else if (code == TIME_ZONE_MINUTE)
        print_padded(minutes % 60, 2, out);
}

static void print_roman_month(CivilDate civil, LetterCase letter_case, Buffer *out)
{
    int month = civil.month ? civil.month : civil.year > 0 ? MONTHS_PER_YEAR : -MONTHS_PER_YEAR;
    print_roman(month > 0 ? month : MONTHS_PER_YEAR + 1 + month, letter_case, out);
}

static void print_word(const Moment *moment, const TimeItem *item, Buffer *out)
{
    const Pattern *pattern = item->item.pattern;
    size_t start = out->length, width = (size_t)pattern->width;
    const char *word = "";
    switch (pattern->code) {
    case TIME_MERIDIEM:
        word = time_pattern_words(pattern)[moment->time / MICROS_PER_HOUR % 24 >= 12];
        break;
    case TIME_ERA:
        word = time_pattern_words(pattern)[moment->civil.year <= 0];
        break;
    case TIME_MONTH_NAME:
        word = month_names[moment->civil.month - 1];
        break;
    case TIME_DAY_NAME:
        word = day_names[day_of_week(moment->date)];
        break;
    case TIME_ZONE_NAME:
        word = moment->zone.abbreviation;
        width = strlen(word);
        break;
    default:
        if (!moment->civil.month && !moment->civil.year)
            return;
        print_roman_month(moment->civil, item->item.letter_case, out);
    }
    print_in_case(word, strnlen(word, width), item->item.letter_case, out);
    if (!item->unpadded)
        print_blanks((ptrdiff_t)(start + width - out->length), out);
}

static Moment moment_of_interval(Interval interval)
{
    CivilDate civil = {interval.months / MONTHS_PER_YEAR, interval.months % MONTHS_PER_YEAR, interval.days};
    int64_t date = date_add_months(date_from_civil(0, 1, 1), (int64_t)interval.months - 1) + interval.days - 1;
    return (Moment){true, date_in_range(date) ? date : 0, interval.microseconds, civil};
}

static Moment moment_of_timestamp(const Call *call, int64_t timestamp)
{
    bool has_zone = call->function->args[0] == &type_timestamptz;
    ZoneState zone = has_zone ? zone_state_at(session_zone(call->cx), timestamp) : (ZoneState){.abbreviation = ""};
    int64_t local = timestamp + zone.offset * MICROS_PER_SECOND, date = timestamp_date(local);
    return (Moment){false, date, timestamp_time(local), civil_from_date(date), zone};
}

static bool needs_calendar(int code)
{
    return (code >= TIME_ERA && code <= TIME_ZONE_MINUTE) || code == TIME_WEEKDAY || code == TIME_ISO_WEEKDAY;
}

bool time_to_char(Call *call, const Value *args, Value *result)
{
    bool is_interval = call->function->args[0] == &type_interval;
    if (!args[1].text.length ||
        (is_interval ? interval_infinity(args[0].interval) : timestamp_infinity(args[0].integer)))
        return call_return_null(call);
    Moment moment = is_interval ? moment_of_interval(args[0].interval) : moment_of_timestamp(call, args[0].integer);
    const TimeTemplate *template = time_template(call, args[1].text);
    Buffer out = {call->cx->arena};
    for (const TimeItem *item = template->items; item != template->items + template->count; item++) {
        const Pattern *pattern = item->item.pattern;
        if (!pattern)
            buffer_add_short(&out, item->item.text);
        else if (is_interval && needs_calendar(pattern->code))
            return error_set(call->cx, SQLSTATE_INVALID_DATETIME_FORMAT,
                             .message = "invalid format specification for an interval value",
                             .hint = "Intervals are not tied to specific calendar dates.");
        else if (pattern->code < TIME_MERIDIEM)
            print_number(&moment, item, &out);
        else if (pattern->code <= TIME_ZONE_NAME)
            print_word(&moment, item, &out);
        else if (pattern->code != TIME_FIXED)
            print_offset(&moment, item, &out);
    }
    return return_value(value_text(buffer_text(&out)), result);
}
