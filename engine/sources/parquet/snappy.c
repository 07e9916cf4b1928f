#include "engine/sources/parquet/snappy.h"
#include "engine/sources/parquet/thrift.h"

enum { LITERAL, COPY_1, COPY_2, COPY_4 }; /* an element's kind is the low two bits of its first byte */
enum { SHORT = 16, LONGEST_INLINE_LITERAL = 60 };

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
INLINE bool expand_copy(Cursor *at, size_t length, size_t offset)
{
    if (offset - 1 >= (size_t)(at->out - at->start))
        return false;
    char *target = at->out, *end = at->out += length;
    for (const char *source = target - offset; target < end;) {
        copy_short(target, source);
        size_t step = MIN((size_t)(target - source), SHORT);
        source += step == SHORT ? SHORT : 0;
        target += step;
    }
    return true;
}

/* Which kind comes next cannot be predicted, so short literals and copies take the same path. A short element may
 * run past either end, into the slack, and then the ends do not meet. */
bool snappy_expand(Text stored, char *out, size_t size)
{
    static const uint32_t offset_masks[] = {0, 0xff, 0xffff, UINT32_MAX};
    uint64_t declared;
    if (!take_varint(&stored, &declared) || declared != size)
        return false;
    Cursor at = {(const uint8_t *)stored.data, (const uint8_t *)stored.data + stored.length, out, out, out + size};
    while (at.in < at.in_end && at.out < at.out_end) {
        size_t tag = *at.in, kind = tag & 3, is_literal = -(size_t)(kind == LITERAL),
               is_near = -(size_t)(kind == COPY_1);
        size_t length = ((tag >> 2) & ~(is_near & 0x38)) + 1 + (is_near & 3);
        size_t offset = (load_32(at.in + 1) & offset_masks[kind]) | (is_near & tag >> 5 << 8);
        size_t reach = offset | is_literal;
        if (LIKELY((length <= SHORT) & (kind != COPY_4) & (reach >= length) &
                   (offset <= (size_t)(at.out - at.start)))) {
            uintptr_t source = ((uintptr_t)(at.in + 1) & is_literal) | ((uintptr_t)(at.out - offset) & ~is_literal);
            copy_short(at.out, (const void *)source);
            at.out += length;
            at.in += 1 + kind + (((tag >> 2) + 1) & is_literal);
        } else if (kind == LITERAL) {
            if (!expand_literal(&at))
                return false;
        } else {
            at.in += 1 + kind + (kind == COPY_4);
            if ((ptrdiff_t)length > at.out_end - at.out || !expand_copy(&at, length, offset))
                return false;
        }
    }
    return at.in == at.in_end && at.out == at.out_end;
}
