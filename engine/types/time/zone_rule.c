/* POSIX TZ strings: std offset [dst [offset] [,start[/time],end[/time]]]. Their offsets count westward. */
#include "engine/types/digits.h"
#include "engine/types/time/zone_data.h"

static bool take_name(Text *text, char name[ZONE_ABBREVIATION_SIZE])
{
    bool is_bracketed = take_char(text, '<');
    size_t length = 0;
    while (length < text->length && !strchr(is_bracketed ? ">" : "0123456789,+-", text->data[length]))
        length++;
    if (length >= ZONE_ABBREVIATION_SIZE)
        return false;
    memcpy(name, text->data, length);
    name[length] = '\0';
    *text = (Text){text->data + length, text->length - length};
    return !is_bracketed || take_char(text, '>');
}

static bool take_number(Text *text, int least, int most, int *number)
{
    int64_t value;
    if (int_parse(take_digits(text, 10), &value) != PARSE_OK || value < least || value > most)
        return false;
    *number = (int)value;
    return true;
}

static bool take_duration(Text *text, int32_t *duration)
{
    enum { MOST_HOURS = 24 * 7 - 1 };
    bool negative = take_sign(text);
    int hours, minutes = 0, seconds = 0;
    if (!take_number(text, 0, MOST_HOURS, &hours) || (take_char(text, ':') && !take_number(text, 0, 59, &minutes)) ||
        (take_char(text, ':') && !take_number(text, 0, 60, &seconds)))
        return false;
    *duration = (hours * 3600 + minutes * 60 + seconds) * (negative ? -1 : 1);
    return true;
}

static bool take_offset(Text *text, int32_t *offset)
{
    if (!take_duration(text, offset))
        return false;
    *offset = -*offset;
    return true;
}

static bool take_rule_day(Text *text, RuleDay *day)
{
    if (!take_char(text, ','))
        return false;
    day->kind = take_char(text, 'J') ? RULE_NO_LEAP_DAY : take_char(text, 'M') ? RULE_WEEK_OF_MONTH : RULE_DAY_OF_YEAR;
    bool is_valid = day->kind != RULE_WEEK_OF_MONTH ? take_number(text, day->kind == RULE_NO_LEAP_DAY, 365, &day->day)
                                                    : take_number(text, 1, 12, &day->month) && take_char(text, '.') &&
                                                          take_number(text, 1, 5, &day->week) && take_char(text, '.') &&
                                                          take_number(text, 0, 6, &day->day);
    day->time = 2 * 3600;
    return is_valid && (!take_char(text, '/') || take_duration(text, &day->time));
}

bool zone_rule_parse(Text text, ZoneRule *rule)
{
    if (!text.length || !take_name(&text, rule->standard_name) || !take_offset(&text, &rule->standard_offset))
        return false;
    rule->has_daylight = text.length > 0;
    if (!rule->has_daylight)
        return true;
    rule->daylight_offset = rule->standard_offset + 3600;
    if (!take_name(&text, rule->daylight_name) || !rule->daylight_name[0] ||
        (text.length && text.data[0] != ',' && !take_offset(&text, &rule->daylight_offset)))
        return false;
    if (!text.length)
        text = TEXT(",M3.2.0,M11.1.0"); /* the United States' rule is the default */
    return take_rule_day(&text, &rule->start) && take_rule_day(&text, &rule->end) && !text.length;
}

static int64_t rule_date(const RuleDay *day, int64_t year)
{
    if (day->kind == RULE_DAY_OF_YEAR)
        return date_from_civil(year, 1, day->day + 1);
    if (day->kind == RULE_NO_LEAP_DAY)
        return date_from_civil(year, 1, day->day + (is_leap_year(year) && day->day >= 60));
    int64_t first = date_from_civil(year, day->month, 1);
    int64_t days = floor_modulo(day->day - day_of_week(first), 7) + 7 * (day->week - 1);
    return first + (days < days_in_month(year, day->month) ? days : days - 7);
}

ZonePeriod zone_rule_period(const ZoneRule *rule, int64_t instant)
{
    ZonePeriod period = {{rule->standard_offset, false, rule->standard_name}, INT64_MIN, INT64_MAX};
    if (!rule->has_daylight)
        return period;
    bool is_dst = false;
    int64_t this_year = civil_from_date(floor_divide(instant, SECONDS_PER_DAY)).year;
    for (int64_t year = this_year - 1; year <= this_year + 1; year++) {
        for (int starts = 0; starts <= 1; starts++) {
            const RuleDay *day = starts ? &rule->start : &rule->end;
            int64_t change = rule_date(day, year) * SECONDS_PER_DAY + day->time -
                             (starts ? rule->standard_offset : rule->daylight_offset);
            if (change > instant) {
                period.until = MIN(period.until, change);
            } else if (change >= period.from) {
                period.from = change;
                is_dst = starts;
            }
        }
    }
    if (is_dst)
        period.state = (ZoneState){rule->daylight_offset, true, rule->daylight_name};
    return period;
}
