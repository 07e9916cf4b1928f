#include "engine/sources/cells/moment.h"
#include "engine/base/ascii.h"
#include "engine/types/digits.h"
#include "engine/types/time/datetime_iso.h"

static void skip(Text *text, size_t bytes)
{
    *text = (Text){text->data + bytes, text->length - bytes};
}

static bool take_word(Text *text, const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (i == text->length || (text->data[i] | 0x20) != word[i])
            return false;
    skip(text, length);
    return true;
}

bool take_number(Text *text, size_t fewest_digits, size_t most_digits, int *number)
{
    size_t digits = skip_digits((Text){text->data, MIN(text->length, most_digits)}, 0);
    if (digits < fewest_digits)
        return false;
    *number = 0;
    for (size_t i = 0; i < digits; i++)
        *number = *number * 10 + text->data[i] - '0';
    skip(text, digits);
    return true;
}

bool take_month_name(Text *text, int *month)
{
    static const char *const names[] = {"january", "february", "march",     "april",   "may",      "june",
                                        "july",    "august",   "september", "october", "november", "december"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (take_word(text, names[i], strlen(names[i])) || (i == 8 && take_word(text, names[i], 4)) ||
            take_word(text, names[i], 3)) {
            *month = (int)i + 1;
            return true;
        }
    }
    return false;
}

bool take_fraction(Text *text, int64_t *microseconds)
{
    enum { DIGITS = 6 };
    size_t digits = skip_digits(*text, 0);
    *microseconds = 0;
    for (size_t i = 0; i < MAX(digits, DIGITS); i++) {
        if (i < DIGITS)
            *microseconds = *microseconds * 10 + (i < digits ? text->data[i] - '0' : 0);
        else if (text->data[i] != '0')
            return false;
    }
    skip(text, digits);
    return digits > 0;
}

bool take_half_day(Text *text, int *hour)
{
    if (*hour < 1 || *hour > 12)
        return false;
    bool is_morning = take_word(text, "am", 2);
    if (!is_morning && !take_word(text, "pm", 2))
        return false;
    *hour = *hour % 12 + (is_morning ? 0 : 12);
    return true;
}

bool take_zone(Text *text, int64_t *offset)
{
    *offset = 0;
    bool is_named = take_word(text, "z", 1) || take_word(text, "utc", 3) || take_word(text, "gmt", 3);
    bool is_west = take_char(text, '-');
    if (!is_west && !take_char(text, '+'))
        return is_named;
    int hours, minutes = 0;
    if (!take_number(text, 2, 2, &hours) ||
        ((take_char(text, ':') || skip_digits(*text, 0)) && !take_number(text, 2, 2, &minutes)))
        return false;
    *offset = (is_west ? -1 : 1) * (hours * MICROS_PER_HOUR + minutes * MICROS_PER_MINUTE);
    return hours < 16 && minutes < 60;
}

bool date_of_fields(int year, int month, int day, int64_t *date)
{
    if (year < 1 || month < 1 || month > 12 || day < 1 || day > days_in_month(year, month))
        return false;
    *date = date_from_civil(year, month, day);
    return true;
}

bool time_of_fields(int hour, int minute, int second, int64_t microseconds, int64_t *time)
{
    *time = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + second * MICROS_PER_SECOND + microseconds;
    return hour < 24 && minute < 60 && second < 60;
}

static bool take_time(Text *text, int64_t *time)
{
    int hour, minute, second = 0;
    int64_t microseconds = 0;
    if (!take_number(text, 1, 2, &hour) || !take_char(text, ':') || !take_number(text, 2, 2, &minute))
        return false;
    if (take_char(text, ':') &&
        (!take_number(text, 2, 2, &second) || (take_char(text, '.') && !take_fraction(text, &microseconds))))
        return false;
    Text rest = *text;
    take_char(&rest, ' ');
    if (take_half_day(&rest, &hour))
        *text = rest;
    return time_of_fields(hour, minute, second, microseconds, time);
}

bool time_of_day_read(Text text, int64_t *time)
{
    return take_time(&text, time) && text.length == 0;
}

/* The usual case, quickly: 31/01/2024 or 01/31/2024, with any separator but a space. */
static bool take_padded_date(Text *text, FieldOrder order, Moment *moment)
{
    enum { LENGTH = 10 };
    const char *at = text->data;
    if (order == ORDER_YMD || text->length < LENGTH || at[2] != at[5] || at[2] < '-' || at[2] > '/' ||
        (text->length > LENGTH && is_ascii_digit(at[LENGTH])))
        return false;
    uint16_t month, day;
    uint32_t year;
    memcpy(&month, at + (order == ORDER_MDY ? 0 : 3), sizeof(month));
    memcpy(&day, at + (order == ORDER_MDY ? 3 : 0), sizeof(day));
    memcpy(&year, at + 6, sizeof(year));
    uint64_t iso[] = {year | (uint64_t)'-' << 32 | (uint64_t)month << 40 | (uint64_t)'-' << 56, day};
    if (!iso_read_date((Text){(const char *)iso, LENGTH}, &moment->date))
        return false;
    skip(text, LENGTH);
    return true;
}

/* A space separates only beside a month's name, and a two-digit year needs two-digit fields beside points, so that
 * lists of numbers and versions are not dates. */
static bool take_date(Text *text, FieldOrder order, Moment *moment)
{
    static const char *const fields[] = {[ORDER_YMD] = "ymd", [ORDER_DMY] = "dmy", [ORDER_MDY] = "mdy"};
    int year = 0, month = 0, day = 0;
    char separator = 0;
    bool is_named = false;
    size_t length = text->length;
    for (size_t i = 0; i < 3; i++) {
        char field = fields[order][i];
        if (i == 1 && text->length && text->data[0] && strchr("-/. ", text->data[0]))
            separator = text->data[0];
        if (i == 2 && separator == ' ')
            take_char(text, ',');
        if (i > 0 && !take_char(text, separator))
            return false;
        size_t digits = skip_digits(*text, 0);
        moment->short_year |= field == 'y' && digits == 2;
        if (field == 'm' && digits == 0)
            is_named = take_month_name(text, &month);
        else if (field == 'y' ? digits != 2 && digits != 4 : digits < 1 || digits > 2)
            return false;
        else
            take_number(text, digits, digits, field == 'y' ? &year : field == 'm' ? &month : &day);
    }
    if ((separator == ' ' && !is_named) || (moment->short_year && separator == '.' && length - text->length < 8))
        return false;
    return date_of_fields(moment->short_year ? 2000 + year : year, month, day, &moment->date);
}

bool moment_read(Text text, FieldOrder order, Moment *moment)
{
    *moment = (Moment){0};
    if (!take_padded_date(&text, order, moment) && !take_date(&text, order, moment))
        return false;
    if (text.length == 0)
        return true;
    take_char(&text, ',');
    moment->has_time = (take_char(&text, ' ') || take_char(&text, 'T')) && take_time(&text, &moment->time);
    if (!moment->has_time || text.length == 0)
        return moment->has_time;
    take_char(&text, ' ');
    moment->has_zone = take_zone(&text, &moment->offset);
    return moment->has_zone && text.length == 0;
}

int64_t moment_timestamp(const Moment *moment)
{
    return moment->date * MICROS_PER_DAY + moment->time - moment->offset;
}
