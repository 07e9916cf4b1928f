#include "engine/sources/cells/date_pattern.h"
#include "engine/types/digits.h"

enum { LONGEST_PATTERN = 200 };

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

bool date_pattern_is_valid(const char *pattern)
{
    bool is_quoted = false;
    int depth = 0;
    for (const char *at = pattern; *at && depth >= 0; at++) {
        is_quoted ^= *at == '\'';
        if (!is_quoted && is_letter(*at) && !strchr("yuMLdEHhmsSaXxZz", *at))
            return false;
        depth += is_quoted ? 0 : (*at == '[') - (*at == ']');
    }
    return !is_quoted && depth == 0 && strlen(pattern) <= LONGEST_PATTERN && strpbrk(pattern, "yu") &&
           strpbrk(pattern, "ML");
}

FieldOrder date_pattern_order(const char *pattern)
{
    char first = *strpbrk(pattern, "yuMLd");
    return first == 'd' ? ORDER_DMY : first == 'M' || first == 'L' ? ORDER_MDY : ORDER_YMD;
}

/* The text that is left, and what has been read from the rest. */
typedef struct Match {
    Text text;
    int year, month, day, hour, minute, second;
    int64_t microseconds;
    Moment moment;
} Match;

static bool take_letters(Text *text)
{
    size_t before = text->length;
    while (text->length && is_letter(text->data[0]))
        take_char(text, text->data[0]);
    return text->length < before;
}

/* Unlike Spark, dd also takes one digit. */
static bool match_field(Match *match, char letter, size_t count)
{
    Text *text = &match->text;
    switch (letter) {
    case 'y':
    case 'u':
        if (!take_number(text, count == 2 ? 2 : 4, count == 2 ? 2 : 4, &match->year))
            return false;
        match->year += count == 2 ? 2000 : 0;
        return true;
    case 'M':
    case 'L':
        return count > 2 ? take_month_name(text, &match->month) : take_number(text, 1, 2, &match->month);
    case 'd':
        return take_number(text, 1, 2, &match->day);
    case 'E':
        return take_letters(text);
    case 'H':
    case 'h':
        return match->moment.has_time = take_number(text, 1, 2, &match->hour);
    case 'm':
        return take_number(text, 1, 2, &match->minute);
    case 's':
        return take_number(text, 1, 2, &match->second);
    case 'S':
        return take_fraction(text, &match->microseconds);
    case 'a':
        return take_half_day(text, &match->hour);
    default:
        return match->moment.has_zone = take_zone(text, &match->moment.offset);
    }
}

/* Goes through the pattern up to its end, or past the bracket that closes an optional section. */
static bool match_section(Match *match, const char **pattern)
{
    bool matches = true, is_quoted = false;
    for (char c; (c = **pattern);) {
        const char *next = ++*pattern;
        if (c == '\'' && *next != '\'') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && c == ']') {
            break;
        } else if (!is_quoted && c == '[') {
            Match trial = *match;
            if (match_section(&trial, pattern))
                *match = trial;
        } else if (!is_quoted && is_letter(c)) {
            while (**pattern == c)
                ++*pattern;
            matches = matches && match_field(match, c, (size_t)(*pattern - next) + 1);
        } else {
            *pattern += c == '\'';
            matches = matches && take_char(&match->text, c);
        }
    }
    return matches;
}

bool date_pattern_read(const char *pattern, Text text, Moment *moment)
{
    Match match = {text, .day = 1};
    bool matches = match_section(&match, &pattern) && match.text.length == 0;
    *moment = match.moment;
    return matches && date_of_fields(match.year, match.month, match.day, &moment->date) &&
           time_of_fields(match.hour, match.minute, match.second, match.microseconds, &moment->time);
}
