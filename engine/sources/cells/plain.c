/* Each kernel first fetches a few words from every cell, then works on arrays of words with no branch, which the
 * compiler turns into vector code. */
#include "engine/sources/cells/plain.h"
#include "engine/base/cpu.h"
#include "engine/sources/cells/digit_words.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include "engine/vector/string_table.h"

/* A number's low word holds its decimals or, if it has none, its last eight digits. Its high word holds the rest. */
INLINE bool read_numbers(const Slices *cells, const uint64_t scale, const bool has_high, int64_t *restrict out,
                         uint8_t *restrict doubts)
{
    uint64_t heads[MOST_CELLS], highs[MOST_CELLS], lows[MOST_CELLS], any_doubt = 0;
    const uint32_t *starts = cells->starts, *lengths = cells->lengths;
    const size_t count = cells->count, low_bytes = scale ? scale + 1 : 8;
    const char *base = cells->base;
    for (size_t i = 0; i < count; i++) {
        const char *start = base + starts[i], *end = start + lengths[i];
        heads[i] = load_word(start);
        lows[i] = load_word(end - 8);
        if (has_high)
            highs[i] = load_word(end - low_bytes - 8);
    }
    const uint64_t high_unit = (uint64_t)powers_of_ten[scale ? scale : 8];
    for (size_t i = 0; i < count; i++) {
        uint64_t negative = (heads[i] & 0xff) == '-', first = heads[i] >> (8 * negative) & 0xff;
        int64_t whole_digits = (int64_t)lengths[i] - (int64_t)negative - (int64_t)(scale ? low_bytes : 0);
        uint64_t low_count = scale ? scale : (uint64_t)MIN(whole_digits, 8);
        uint64_t high_count = (uint64_t)whole_digits - (scale ? 0 : low_count);
        uint64_t low = last_digits(lows[i], low_count), high = has_high ? last_digits(highs[i], high_count) : 0;
        uint64_t doubt = ((non_digits(low) | non_digits(high)) != 0) | (whole_digits < 1) | (high_count > 8) |
                         ((first == '0') & (whole_digits > 1));
        if (scale)
            doubt |= (lows[i] >> (56 - 8 * scale) & 0xff) != '.';
        uint64_t magnitude = digits_value(high) * high_unit + digits_value(low);
        out[i] = (int64_t)(((magnitude ^ -negative) + negative) & (doubt - 1));
        heads[i] = doubt;
        any_doubt |= doubt;
    }
    for (size_t i = 0; any_doubt && i < count; i++)
        doubts[i] = (uint8_t)heads[i];
    return any_doubt;
}

KERNEL(bool, numbers_kernel, (const Slices *cells, uint64_t scale, int64_t *out, uint8_t *doubts),
       (cells, scale, out, doubts))
{
    if (scale)
        return read_numbers(cells, scale, true, out, doubts);
    uint32_t longest = 0;
    for (size_t i = 0; i < cells->count; i++)
        longest = MAX(longest, cells->lengths[i]);
    return longest <= 8 ? read_numbers(cells, 0, false, out, doubts) : read_numbers(cells, 0, true, out, doubts);
}

bool plain_numbers(const Slices *cells, int scale, int64_t *out, uint8_t *doubts)
{
    assert(cells->count <= MOST_CELLS && scale >= 0 && scale <= MOST_PLAIN_SCALE);
    return numbers_kernel(cells, (uint64_t)scale, out, doubts);
}

/* February 29 is left in doubt, which spares the others a test for leap years. */
KERNEL(bool, dates_kernel, (const Slices *cells, int64_t *restrict out, uint8_t *restrict doubts), (cells, out, doubts))
{
    uint32_t years[MOST_CELLS], months[MOST_CELLS], days[MOST_CELLS], any_doubt = 0;
    const uint32_t *starts = cells->starts, *lengths = cells->lengths;
    const size_t count = cells->count;
    const char *base = cells->base;
    for (size_t i = 0; i < count; i++) {
        memcpy(&years[i], base + starts[i], 4);
        memcpy(&months[i], base + starts[i] + 4, 4);
        memcpy(&days[i], base + starts[i] + 6, 4);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t of_year = years[i] ^ 0x30303030, dashed = months[i] ^ 0x2d30302d;
        uint32_t of_rest = (dashed >> 8 & 0xffff) | ((days[i] ^ 0x30300000) & 0xffff0000);
        uint32_t bad = ((of_year | (of_year + 0x76767676) | of_rest | (of_rest + 0x76767676)) & 0x80808080) |
                       (dashed & 0xff0000ff) | (lengths[i] ^ 10);
        of_year = of_year * 10 + (of_year >> 8);
        of_rest = of_rest * 10 + (of_rest >> 8);
        uint32_t year = (of_year & 0xff) * 100 + (of_year >> 16 & 0xff), month = of_rest & 0xff;
        uint32_t day = of_rest >> 16 & 0xff, month_days = month == 2 ? 28 : 30 + ((month + month / 8) & 1);
        uint32_t doubt = (bad != 0) | (year == 0) | (month - 1 >= 12) | (day - 1 >= month_days);
        out[i] = (month_start((int32_t)year, (int32_t)month) + (int32_t)day - 1) & (int32_t)(doubt - 1);
        days[i] = doubt;
        any_doubt |= doubt;
    }
    for (size_t i = 0; any_doubt && i < count; i++)
        doubts[i] = (uint8_t)days[i];
    return any_doubt;
}

bool plain_dates(const Slices *cells, int64_t *out, uint8_t *doubts)
{
    assert(cells->count <= MOST_CELLS);
    return dates_kernel(cells, out, doubts);
}
