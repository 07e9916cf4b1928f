/* ISO 8601 dates and times in their common spellings: the fast path of input and output.
 * A reader takes the whole text, with no blanks around it, and returns false for anything else. It sets no error. */
#pragma once
#include "engine/base/text.h"
#include "engine/types/time/calendar.h"

/* YYYY-MM-DD, from year 1. */
INLINE bool iso_read_date(Text text, int64_t *date)
{
    if (text.length != 10)
        return false;
    uint64_t head;
    uint16_t tail;
    memcpy(&head, text.data, sizeof(head));
    memcpy(&tail, text.data + sizeof(head), sizeof(tail));
    head ^= 0x2d30302d30303030U; /* "0000-00-" leaves the digits' values, and 0 for each dash */
    uint64_t digits = (head & 0xffffffffU) | (head >> 8 & 0xffff00000000U) | (uint64_t)(tail ^ 0x3030) << 48;
    if ((head & 0xff0000ff00000000U) || ((digits | (digits + 0x0606060606060606U)) & 0xf0f0f0f0f0f0f0f0U))
        return false;
    uint64_t pairs = digits * 10 + (digits >> 8);
    int year = (uint8_t)pairs * 100 + (uint8_t)(pairs >> 16), month = (uint8_t)(pairs >> 32);
    int day = (uint8_t)(pairs >> 48);
    if (year == 0 || month < 1 || month > 12 || day < 1 || (day > 28 && day > days_in_month(year, month)))
        return false;
    *date = month_start(year, month) + day - 1;
    return true;
}

/* HH:MM[:SS[.ffffff]], before 24:00. */
bool iso_read_time(Text text, int64_t *time);

/* A date, optionally followed by a space or T and a time, and then by Z, +HH, +HH:MM or +HHMM.
 * If it `has_zone`, the result is in UTC. */
bool iso_read_timestamp(Text text, int64_t *timestamp, bool *has_zone);

/* These write finite values, at most ISO_MAX_LENGTH bytes, and return the end. A year before 1 AD is written as
 * its number BC, and the caller adds the era. */
enum { ISO_MAX_LENGTH = 32 };
char *iso_write_date(char *out, CivilDate date);
char *iso_write_time(char *out, int64_t time);

/* Two digits, for a number below 100. Returns their end. */
static inline char *write_pair(char *out, uint32_t number)
{
    out[0] = (char)('0' + number / 10);
    out[1] = (char)('0' + number % 10);
    return out + 2;
}
