#include "engine/types/time/datetime_iso.h"
#include "engine/base/ascii.h"
#include "engine/types/number_text.h"
#include "engine/types/time/datetime.h"

/* Two digits, after the separator if there is one. */
static inline bool take_pair(const char **at, const char *end, char separator, int most, int64_t *number)
{
    const char *digits = *at + (separator != 0);
    if (end - digits < 2 || (separator && **at != separator) || !is_ascii_digit(digits[0]) ||
        !is_ascii_digit(digits[1]))
        return false;
    int value = (digits[0] - '0') * 10 + (digits[1] - '0');
    if (value > most)
        return false;
    *number = value;
    *at = digits + 2;
    return true;
}

/* HH:MM:SS as one word, or else HH:MM. */
static inline bool take_time(const char **at, const char *end, int64_t *time)
{
    uint64_t word = 0;
    bool has_seconds = end - *at >= 8 && (*at)[5] == ':';
    if (has_seconds)
        memcpy(&word, *at, 8);
    else if (end - *at >= 5)
        word = *(uint64_t *)memcpy(&word, *at, 5) | (uint64_t)0x30303a << 40;
    word ^= 0x30303a30303a3030U; /* "00:00:00" leaves the digits' values, and 0 for each colon */
    uint64_t pairs = word * 10 + (word >> 8);
    int64_t hour = (uint8_t)pairs, minute = (uint8_t)(pairs >> 24), second = (uint8_t)(pairs >> 48), microsecond = 0;
    if (((word | (word + 0x06060f06060f0606U)) & 0xf0f0f0f0f0f0f0f0U) || hour > 23 || minute > 59 || second > 59)
        return false;
    *at += has_seconds ? 8 : 5;
    if (has_seconds && end - *at >= 2 && **at == '.' && is_ascii_digit((*at)[1])) {
        ++*at;
        for (int64_t unit = MICROS_PER_SECOND / 10; unit && *at < end && is_ascii_digit(**at); unit /= 10)
            microsecond += (*(*at)++ - '0') * unit;
    }
    *time = ((hour * 60 + minute) * 60 + second) * MICROS_PER_SECOND + microsecond;
    return true;
}

static bool read_offset(const char *at, const char *end, int64_t *offset)
{
    char sign = *at++;
    int64_t hours = 0, minutes = 0;
    if (sign == '+' || sign == '-') {
        if (!take_pair(&at, end, 0, MAX_ZONE_OFFSET / 3600, &hours))
            return false;
        if (!take_pair(&at, end, ':', 59, &minutes))
            take_pair(&at, end, 0, 59, &minutes);
    } else if (sign != 'Z') {
        return false;
    }
    *offset = (hours * 60 + minutes) * (sign == '-' ? -MICROS_PER_MINUTE : MICROS_PER_MINUTE);
    return at == end;
}

bool iso_read_time(Text text, int64_t *time)
{
    const char *at = text.data;
    return text.length && take_time(&at, text.data + text.length, time) && at == text.data + text.length;
}

bool iso_read_timestamp(Text text, int64_t *timestamp, bool *has_zone)
{
    enum { DATE_LENGTH = 10 };
    int64_t date, time = 0, offset = 0;
    if (text.length < DATE_LENGTH || !iso_read_date((Text){text.data, DATE_LENGTH}, &date))
        return false;
    const char *at = text.data + DATE_LENGTH, *end = text.data + text.length;
    if (at < end) {
        char separator = *at++;
        if ((separator != ' ' && separator != 'T') || !take_time(&at, end, &time))
            return false;
    }
    *has_zone = at < end;
    if (*has_zone && !read_offset(at, end, &offset))
        return false;
    *timestamp = date * MICROS_PER_DAY + time - offset;
    return true;
}

static inline char *write_separated(char *out, char separator, uint32_t first, uint32_t second)
{
    out[0] = out[3] = separator;
    write_pair(out + 1, first);
    return write_pair(out + 4, second);
}

char *iso_write_date(char *out, CivilDate date)
{
    uint32_t year = (uint32_t)year_of_era(date.year);
    if (LIKELY(year < 10000)) {
        out = write_pair(write_pair(out, year / 100), year % 100);
    } else {
        char digits[NUMBER_TEXT_SIZE];
        out = mempcpy(out, digits, int_print(digits, year));
    }
    return write_separated(out, '-', (uint32_t)date.month, (uint32_t)date.day);
}

char *write_microseconds(char *out, uint32_t microseconds)
{
    if (!microseconds)
        return out;
    *out++ = '.';
    out = write_pair(write_pair(write_pair(out, microseconds / 10000), microseconds / 100 % 100), microseconds % 100);
    while (out[-1] == '0')
        out--;
    return out;
}

char *iso_write_time(char *out, int64_t time)
{
    uint32_t seconds = (uint32_t)(time / MICROS_PER_SECOND);
    out = write_separated(write_pair(out, seconds / 3600), ':', seconds / 60 % 60, seconds % 60);
    return write_microseconds(out, (uint32_t)(time % MICROS_PER_SECOND));
}
