/* UTF-8. Apart from the checks, these take text that is valid. */
#pragma once
#include "engine/base/context.h"

enum { UTF8_MAX_BYTES = 4, UNICODE_MAX = 0x10ffff };

bool text_is_ascii(Text text);
/* How many leading bytes are whole, well-formed characters other than NUL: all of them, if the text is valid. */
size_t utf8_valid_prefix(Text text);
/* Fails with 22021, naming the first bad bytes. */
MUST_USE bool utf8_check(Context *cx, Text text);

static inline bool utf8_is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The bytes in the character that starts with this one. */
static inline size_t utf8_size(char first)
{
    uint8_t byte = (uint8_t)first;
    return 1 + (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
}

/* The number of characters. */
size_t utf8_length(Text text);
/* The bytes in the first `characters` characters, or in all of them if there are fewer. */
size_t utf8_offset(Text text, size_t characters);
/* The most whole characters that fit in this many bytes. */
Text utf8_clip(Text text, size_t bytes);

/* The code point at *at, which moves past it. */
uint32_t utf8_decode(Text text, size_t *at);
/* Writes a code point, and returns how many bytes it took. */
size_t utf8_encode(char out[UTF8_MAX_BYTES], uint32_t code_point);

static inline void buffer_add_code_point(Buffer *buffer, uint32_t code_point)
{
    char *out = buffer_reserve(buffer, UTF8_MAX_BYTES);
    buffer->length += utf8_encode(out, code_point);
}
