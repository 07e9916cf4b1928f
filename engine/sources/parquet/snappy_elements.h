/* Snappy's elements, one at a time. */
#pragma once
#include "engine/base/base.h"

enum { LITERAL, COPY_1, COPY_2, COPY_4 }; /* an element's kind is the low two bits of its first byte */
enum { SHORT = 16, LONGEST_INLINE_LITERAL = 60, LONGEST_ELEMENT = 64, GROUP = 8 };

typedef struct Cursor {
    const uint8_t *in, *in_end;
    char *start, *out, *out_end;
} Cursor;

INLINE uint32_t load_32(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof(word));
    return word;
}

/* The source may overlap the target, so it is read whole first. */
INLINE void copy_short(char *target, const void *source)
{
    char bytes[SHORT];
    memcpy(bytes, source, SHORT);
    memcpy(target, bytes, SHORT);
}

INLINE bool expand_literal(Cursor *at)
{
    size_t length = (*at->in++ >> 2) + 1;
    if (length > LONGEST_INLINE_LITERAL) {
        size_t bytes = length - LONGEST_INLINE_LITERAL;
        length = (size_t)(load_32(at->in) & UINT32_MAX >> (32 - 8 * bytes)) + 1;
        at->in += bytes;
    }
    if ((ptrdiff_t)length > at->in_end - at->in || (ptrdiff_t)length > at->out_end - at->out)
        return false;
    at->out = mempcpy(at->out, at->in, length);
    at->in += length;
    return true;
}

/* A copy that overlaps itself repeats a pattern, which doubles with each step until it is a block long. */
INLINE void copy_earlier(char *target, const char *source, const char *end)
{
    while (target < end) {
        copy_short(target, source);
        size_t step = MIN((size_t)(target - source), SHORT);
        source += step == SHORT ? SHORT : 0;
        target += step;
    }
}

INLINE bool expand_copy(Cursor *at, size_t length, size_t offset)
{
    if (offset - 1 >= (size_t)(at->out - at->start))
        return false;
    copy_earlier(at->out, at->out - offset, at->out + length);
    at->out += length;
    return true;
}

/* Which kind comes next cannot be predicted, so short literals and copies take the same path. A short element may
 * run past either end, into the slack, and then the ends do not meet. */
INLINE bool expand_element(Cursor *at)
{
    static const uint32_t offset_masks[] = {0, 0xff, 0xffff, UINT32_MAX};
    size_t tag = *at->in, kind = tag & 3, is_literal = -(size_t)(kind == LITERAL), is_near = -(size_t)(kind == COPY_1);
    size_t length = ((tag >> 2) & ~(is_near & 0x38)) + 1 + (is_near & 3);
    size_t offset = (load_32(at->in + 1) & offset_masks[kind]) | (is_near & tag >> 5 << 8);
    size_t reach = offset | is_literal;
    if (LIKELY((length <= SHORT) & (kind != COPY_4) & (reach >= length) & (offset <= (size_t)(at->out - at->start)))) {
        uintptr_t source = ((uintptr_t)(at->in + 1) & is_literal) | ((uintptr_t)(at->out - offset) & ~is_literal);
        copy_short(at->out, (const void *)source);
        at->out += length;
        at->in += 1 + kind + (((tag >> 2) + 1) & is_literal);
        return true;
    }
    if (kind == LITERAL)
        return expand_literal(at);
    at->in += 1 + kind + (kind == COPY_4);
    return (ptrdiff_t)length <= at->out_end - at->out && expand_copy(at, length, offset);
}

/* Row p - 1 permutes bytes into repetitions of the first p. */
#define REPEAT_4(i, p) (i) % (p), ((i) + 1) % (p), ((i) + 2) % (p), ((i) + 3) % (p)
#define REPEAT_16(i, p) REPEAT_4(i, p), REPEAT_4((i) + 4, p), REPEAT_4((i) + 8, p), REPEAT_4((i) + 12, p)
#define ROW(p)                                                                \
    {                                                                         \
        REPEAT_16(0, p), REPEAT_16(16, p), REPEAT_16(32, p), REPEAT_16(48, p) \
    }
#define ROWS_4(p) ROW(p), ROW((p) + 1), ROW((p) + 2), ROW((p) + 3)
#define ROWS_16(p) ROWS_4(p), ROWS_4((p) + 4), ROWS_4((p) + 8), ROWS_4((p) + 12)
static const _Alignas(LONGEST_ELEMENT) uint8_t repeating[LONGEST_ELEMENT][LONGEST_ELEMENT] = {ROWS_16(1), ROWS_16(17),
                                                                                              ROWS_16(33), ROWS_16(49)};
