/* Eight digits in a word, the first in the lowest byte. Nothing here branches, so loops over words vectorise. */
#pragma once
#include "engine/base/base.h"

/* A word's last `count` bytes, from 0 to 8, with zeros before them. */
INLINE uint64_t last_bytes(uint64_t word, uint64_t count)
{
    uint64_t half_shift = (8 - count) * 4 & 63;
    return word >> half_shift >> half_shift << half_shift << half_shift;
}

/* The values of a word's last `count` digits, a byte each, with zeros before them. */
INLINE uint64_t last_digits(uint64_t word, uint64_t count)
{
    return last_bytes(word ^ 0x3030303030303030U, count);
}

INLINE uint64_t non_digits(uint64_t digits)
{
    return (digits | (digits + 0x7676767676767676U)) & 0x8080808080808080U;
}

/* Joins neighbours into pairs, then fours, then all eight. */
INLINE uint64_t digits_value(uint64_t digits)
{
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffU;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffffU;
    return (digits & 0xffff) * 10000 + (digits >> 32);
}
