/* Reading and writing the pieces of binary formats. */
#pragma once
#include "engine/base/text.h"

/* These take something off the front of the input, and return false if it ends first. */
static inline bool take_bytes(Text *input, uint64_t length, Text *bytes)
{
    if (length > input->length)
        return false;
    *bytes = (Text){input->data, length};
    *input = (Text){input->data + length, input->length - length};
    return true;
}

static inline bool take_byte(Text *input, uint8_t *byte)
{
    Text taken;
    bool has_one = take_bytes(input, 1, &taken);
    *byte = has_one ? (uint8_t)taken.data[0] : 0;
    return has_one;
}

/* Seven bits to a byte, the lowest first (LEB128). */
static inline bool take_varint(Text *input, uint64_t *value)
{
    *value = 0;
    uint8_t byte;
    for (unsigned shift = 0; shift < 64 && take_byte(input, &byte); shift += 7) {
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static inline void buffer_add_varint(Buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_add_char(out, (char)(value | 0x80));
    buffer_add_char(out, (char)value);
}

/* The first and the last `size` bytes, which between them are all. */
INLINE void copy_ends(char *out, Text bytes, size_t size)
{
    memcpy(out, bytes.data, size);
    memcpy(out + bytes.length - size, bytes.data + bytes.length - size, size);
}

/* For bytes that are mostly so short that a call to memcpy would cost more than the copy. */
INLINE char *put_bytes(char *out, Text bytes)
{
    if (bytes.length > 32)
        memcpy(out, bytes.data, bytes.length);
    else if (bytes.length >= 16)
        copy_ends(out, bytes, 16);
    else if (bytes.length >= 8)
        copy_ends(out, bytes, 8);
    else if (bytes.length >= 4)
        copy_ends(out, bytes, 4);
    else if (bytes.length >= 2)
        copy_ends(out, bytes, 2);
    else if (bytes.length == 1)
        *out = *bytes.data;
    return out + bytes.length;
}

INLINE void buffer_add_short(Buffer *out, Text bytes)
{
    put_bytes(buffer_reserve(out, bytes.length), bytes);
    out->length += bytes.length;
}
