#include "engine/types/time/units.h"
#include "engine/types/time/calendar.h"
#include <strings.h>

static const char *const spellings[][8] = {
    [UNIT_MICROSECOND] = {"microseconds", "us", "usec", "usecs", "usecond", "useconds"},
    [UNIT_MILLISECOND] = {"milliseconds", "ms", "msec", "msecs", "msecond", "mseconds"},
    [UNIT_SECOND] = {"second", "seconds", "s", "sec", "secs"},
    [UNIT_MINUTE] = {"minute", "minutes", "m", "min", "mins", "mm"},
    [UNIT_HOUR] = {"hour", "hours", "h", "hr", "hrs"},
    [UNIT_DAY] = {"day", "days", "d"},
    [UNIT_WEEK] = {"week", "weeks", "w"},
    [UNIT_MONTH] = {"month", "months", "mon", "mons"},
    [UNIT_QUARTER] = {"quarter", "qtr"},
    [UNIT_YEAR] = {"year", "years", "y", "yr", "yrs"},
    [UNIT_DECADE] = {"decade", "decades", "dec", "decs"},
    [UNIT_CENTURY] = {"century", "centuries", "c", "cent"},
    [UNIT_MILLENNIUM] = {"millennium", "millennia", "mil", "mils"},
    [UNIT_TIMEZONE] = {"timezone"},
    [UNIT_TIMEZONE_HOUR] = {"timezone_hour"},
    [UNIT_TIMEZONE_MINUTE] = {"timezone_minute"},
    [UNIT_DOW] = {"dow"},
    [UNIT_ISODOW] = {"isodow"},
    [UNIT_DOY] = {"doy"},
    [UNIT_ISOYEAR] = {"isoyear"},
    [UNIT_JULIAN] = {"julian", "j", "jd"},
    [UNIT_EPOCH] = {"epoch"},
};

TimeUnit time_unit_named(Text word)
{
    enum { SIGNIFICANT = 10 }; /* letters, as in PostgreSQL */
    size_t length = MIN(word.length, SIGNIFICANT);
    for (TimeUnit unit = UNIT_MICROSECOND; length && unit < COUNT_OF(spellings); unit++)
        for (const char *const *spelling = spellings[unit]; *spelling; spelling++)
            if (**spelling == (word.data[0] | 0x20) && strnlen(*spelling, SIGNIFICANT) == length &&
                strncasecmp(*spelling, word.data, length) == 0)
                return unit;
    return UNIT_UNKNOWN;
}

int64_t time_unit_microseconds(TimeUnit unit)
{
    static const int64_t lengths[] = {
        1, 1000, MICROS_PER_SECOND, MICROS_PER_MINUTE, MICROS_PER_HOUR, MICROS_PER_DAY, 7 * MICROS_PER_DAY};
    return lengths[unit - UNIT_MICROSECOND];
}

int time_unit_months(TimeUnit unit)
{
    static const int lengths[] = {1, 3, 12, 120, 1200, 12000};
    return lengths[unit - UNIT_MONTH];
}

const char *const month_names[12] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};
const char *const day_names[7] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

static int find_name(Text word, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (word.length == 3 ? strncasecmp(word.data, names[i], 3) == 0 : text_is_word(word, names[i]))
            return i + 1;
    return 0;
}

int month_named(Text word)
{
    return text_is_word(word, "sept") ? 9 : find_name(word, month_names, COUNT_OF(month_names));
}

bool is_day_name(Text word)
{
    return find_name(word, day_names, COUNT_OF(day_names)) || text_is_word(word, "tues") ||
           text_is_word(word, "weds") || text_is_word(word, "thur") || text_is_word(word, "thurs");
}
