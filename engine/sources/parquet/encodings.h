/* Parquet's encodings of values and levels. The input of a decoder is followed by LANE_SLACK readable bytes, its
 * results are in the arena or point into the input, and it returns false, with no error, for malformed input. */
#pragma once
#include "engine/sources/parquet/schema.h"

/* Values in their physical form: `length` bytes each (a boolean has one) or, if that is 0, between offsets. */
typedef struct RawValues {
    const char *data;
    size_t length, count;
    const uint32_t *offsets;
} RawValues;

static inline Text raw_value(const RawValues *raw, size_t index)
{
    if (raw->length)
        return (Text){raw->data + index * raw->length, raw->length};
    return (Text){raw->data + raw->offsets[index], raw->offsets[index + 1] - raw->offsets[index]};
}

/* Any encoding but a dictionary's indexes. */
MUST_USE bool raw_values_decode(Arena *arena, const SchemaNode *leaf, Encoding encoding, Text input, size_t count,
                                RawValues *raw);

/* The hybrid of runs and bit-packing, for up to 32 bits. NULL for malformed input. */
uint32_t *hybrid_decode(Arena *arena, Text input, unsigned bits, size_t count);
/* Whether the input starts with a run of at least `count` of this value, which has at most 8 bits. */
bool hybrid_is_run_of(Text input, uint8_t value, size_t count);
void hybrid_encode(Buffer *out, const uint32_t *values, size_t count, unsigned bits);
/* The older encoding of levels, with the most significant bit first. It takes them off the front of the input. */
uint32_t *bit_packed_decode(Arena *arena, Text *input, unsigned bits, size_t count);
/* Takes bytes that follow their length, as four bytes. */
MUST_USE bool take_prefixed(Text *input, Text *bytes);
