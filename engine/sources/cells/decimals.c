/* Numbers of any length and scale. Their digits are first read as one integer, with the point taken out. */
#include "engine/functions/numbers/lane_casts.h"
#include "engine/sources/cells/digit_words.h"
#include "engine/sources/cells/number_shape.h"
#include "engine/sources/cells/plain.h"
#include "engine/types/numeric/numeric.h"
#include "engine/vector/simd.h"
#include "engine/vector/string_table.h"

/* A cell then has 22 decimals at most, and 1e22 is the last power of ten that a double holds. */
enum { WORDS = 3, LONGEST_CELL = 8 * WORDS };

typedef struct Decimals {
    uint64_t words[WORDS][MOST_CELLS]; /* from the cell's end */
    uint64_t heads[MOST_CELLS];
    int64_t points[MOST_CELLS], scales[MOST_CELLS]; /* with no point, the length and 0 */
    int64_t lengths[MOST_CELLS];
} Decimals;

typedef struct Decimal {
    uint64_t magnitude; /* below 10^19 */
    int64_t whole_digits;
    uint64_t negative, doubt; /* 0 or 1 */
} Decimal;

INLINE void fetch(Isa isa, const Slices *cells, Decimals *restrict to)
{
    const uint32_t *starts = cells->starts, *lengths = cells->lengths;
    const char *base = cells->base;
    for (size_t i = 0, count = cells->count; i < count; i++) {
        const char *start = base + starts[i];
        int64_t length = MIN(lengths[i], LONGEST_CELL + 1);
        int64_t point = __builtin_ctzll(simd_in_span(isa, start, 1, '.', 0) | (uint64_t)1 << length);
        for (size_t word = 0; word < WORDS; word++)
            to->words[word][i] = load_word(start + length - 8 * (word + 1));
        to->heads[i] = load_word(start);
        to->lengths[i] = length;
        to->points[i] = point;
        to->scales[i] = MAX(length - point - 1, 0);
    }
}

INLINE uint64_t within_word(int64_t bytes, size_t word)
{
    return (uint64_t)MIN(MAX(bytes - 8 * (int64_t)word, 0), 8);
}

INLINE Decimal decimal_at(const Decimals *from, size_t i)
{
    uint64_t negative = (from->heads[i] & 0xff) == '-', first = from->heads[i] >> (8 * negative) & 0xff;
    int64_t scale = from->scales[i], whole_digits = from->points[i] - (int64_t)negative;
    uint64_t values[WORDS], faults = 0;
#pragma GCC unroll 3
    for (size_t word = 0; word < WORDS; word++) {
        uint64_t bytes = from->words[word][i],
                 moved = bytes << 8 | (word + 1 < WORDS ? from->words[word + 1][i] >> 56 : 0);
        uint64_t unmoved = last_bytes(bytes ^ moved, within_word(scale ? scale : LONGEST_CELL, word));
        uint64_t digits = last_digits(moved ^ unmoved, within_word(whole_digits + scale, word));
        faults |= non_digits(digits);
        values[word] = digits_value(digits);
    }
    uint64_t doubt = (faults != 0) | (whole_digits < 1) | ((first == '0') & (whole_digits > 1)) |
                     (from->lengths[i] > LONGEST_CELL) | (from->points[i] + 1 == from->lengths[i]) |
                     ((int64_t)values[2] >= 1000);
    return (Decimal){(values[2] * 100000000 + values[1]) * 100000000 + values[0], whole_digits, negative, doubt};
}

INLINE bool write_doubts(uint8_t *restrict doubts, const uint64_t *wide, size_t count)
{
    uint8_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= doubts[i] = (uint8_t)wide[i];
    return any;
}

KERNEL(bool, pad_decimals, (const Slices *cells, int64_t scale, int64_t *restrict out, uint8_t *doubts),
       (cells, scale, out, doubts))
{
    Decimals fetched;
    uint64_t unsure[MOST_CELLS];
    const size_t count = cells->count;
    fetch(isa, cells, &fetched);
    for (size_t i = 0; i < count; i++)
        out[i] = powers_of_ten[MAX(scale - fetched.scales[i], 0)];
    for (size_t i = 0; i < count; i++) {
        Decimal number = decimal_at(&fetched, i);
        int64_t own_scale = fetched.scales[i];
        uint64_t magnitude = number.magnitude * (uint64_t)out[i];
        unsure[i] = number.doubt | (own_scale > scale) | magnitude >> 63 |
                    ((scale > 0) & (number.whole_digits + scale > INT64_DIGITS)) |
                    ((own_scale > 0) & (number.whole_digits + own_scale > EXACT_FLOAT_DIGITS));
        out[i] = (int64_t)(((magnitude ^ -number.negative) + number.negative) & (unsure[i] - 1));
    }
    return write_doubts(doubts, unsure, count);
}

bool plain_decimals(const Slices *cells, int scale, int64_t *out, uint8_t *doubts)
{
    assert(cells->count <= MOST_CELLS && scale >= 0 && scale < INT64_DIGITS);
    return pad_decimals(cells, scale, out, doubts);
}

/* The remainder shows both that the double is the nearest to the digits, and that they are the nearest to it. */
KERNEL(bool, read_floats, (const Slices *cells, double *restrict out, uint8_t *doubts), (cells, out, doubts))
{
    const uint64_t past_full_length = 100000000000000000;
    Decimals fetched;
    uint64_t unsure[MOST_CELLS];
    const size_t count = cells->count;
    fetch(isa, cells, &fetched);
    for (size_t i = 0; i < count; i++)
        out[i] = exact_power_of_ten((size_t)MIN(fetched.scales[i], MOST_EXACT_POWER_OF_TEN));
    for (size_t i = 0; i < count; i++) {
        Decimal number = decimal_at(&fetched, i);
        uint64_t doubt = number.doubt | (number.magnitude >= past_full_length);
        int64_t digits = (int64_t)(number.magnitude & (doubt - 1));
        double rounded = double_of(isa, digits);
        Quotient real = divide_closely(rounded, double_of(isa, digits - integer_of(isa, rounded)), out[i]);
        unsure[i] = doubt | !is_under_half(real.remainder, MIN(real.step, 1));
        out[i] = (DoubleBits){.bits = ((DoubleBits){real.value}.bits | number.negative << 63) & (unsure[i] - 1)}.real;
    }
    return write_doubts(doubts, unsure, count);
}

bool plain_floats(const Slices *cells, double *out, uint8_t *doubts)
{
    assert(cells->count <= MOST_CELLS);
    return read_floats(cells, out, doubts);
}
