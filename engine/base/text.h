/* Runs of bytes, and a buffer that builds them. */
#pragma once
#include "engine/base/arena.h"
#include <stdarg.h>

/* Bytes that someone else owns, not terminated by NUL. `data` may be NULL when the length is 0. */
typedef struct Text {
    const char *data;
    size_t length;
} Text;

enum { TEXT_MAX_LENGTH = (1 << 30) - 1 }; /* of one value, as in PostgreSQL */

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
#define TEXT_ARGS(text) (int)(text).length, (text).data ? (text).data : "" /* for "%.*s" */

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline int text_compare(Text a, Text b)
{
    size_t shared = MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : COMPARE(a.length, b.length);
}

static inline Text text_copy(Arena *arena, Text text)
{
    return (Text){arena_copy(arena, text.data, text.length), text.length};
}

/* A copy terminated by NUL. */
char *text_string(Arena *arena, Text text);
/* Without ASCII white space at either end. */
Text text_trim(Text text);
/* Whether the text is this word, in any ASCII letter case. */
bool text_is_word(Text text, const char *word);

/* Keeps track of the candidate that is nearest to a mistyped name: NearestName near = {.wanted = name}. */
typedef struct NearestName {
    const char *wanted;
    const char *best; /* NULL until a candidate is near enough to suggest */
    size_t distance;
} NearestName;
/* True if the candidate is now the best. */
bool nearest_name_offer(NearestName *nearest, const char *candidate);

/* Start one with Buffer buffer = {arena}. Growing moves the data. */
typedef struct Buffer {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t more);

/* Where the next `more` bytes go. The caller adds what it wrote to `length`. */
static inline char *buffer_reserve(Buffer *buffer, size_t more)
{
    if (UNLIKELY(more >= buffer->capacity - buffer->length))
        buffer_grow(buffer, more);
    return buffer->data + buffer->length;
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t length)
{
    if (length)
        memcpy(buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void buffer_add_char(Buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

static inline void buffer_add_text(Buffer *buffer, Text text)
{
    buffer_add(buffer, text.data, text.length);
}

static inline void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, string, strlen(string));
}

/* The low `size` bytes of the value, most significant first: the byte order of the wire. */
static inline void buffer_add_big_endian(Buffer *buffer, uint64_t value, size_t size)
{
    uint64_t swapped = __builtin_bswap64(value << (64 - 8 * size));
    memcpy(buffer_reserve(buffer, sizeof(swapped)), &swapped, sizeof(swapped));
    buffer->length += size;
}

/* The signed integer in `size` bytes, most significant first. */
static inline int64_t read_big_endian(const char *bytes, size_t size)
{
    uint64_t raw = 0;
    memcpy(&raw, bytes, size);
    return (int64_t)__builtin_bswap64(raw) >> (64 - 8 * size);
}

PRINTF_LIKE(2, 3) void buffer_printf(Buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->data, buffer->length};
}

/* The contents, terminated by a NUL that is not counted. */
static inline char *buffer_string(Buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}
