#include "engine/base/text.h"
#include "engine/base/ascii.h"
#include <stdio.h>

enum { LONGEST_COMPARED_NAME = 128 };

static char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

char *text_string(Arena *arena, Text text)
{
    char *string = arena_allocate(arena, text.length + 1);
    if (text.length)
        memcpy(string, text.data, text.length);
    string[text.length] = '\0';
    return string;
}

Text text_trim(Text text)
{
    while (text.length && is_ascii_space(text.data[text.length - 1]))
        text.length--;
    while (text.length && is_ascii_space(text.data[0]))
        text = (Text){text.data + 1, text.length - 1};
    return text;
}

bool text_is_word(Text text, const char *word)
{
    for (size_t i = 0; i < text.length; i++)
        if (!word[i] || ascii_lower(text.data[i]) != ascii_lower(word[i]))
            return false;
    return !word[text.length];
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(Text a, Text b)
{
    uint8_t rows[3][LONGEST_COMPARED_NAME + 1];
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a.length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i - 1) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b.length; j++) {
            int best = above[j - 1] + (ascii_lower(a.data[i - 1]) != ascii_lower(b.data[j - 1]));
            best = MIN(best, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = MIN(best, two_above[j - 2] + 1);
            row[j] = (uint8_t)best;
        }
    }
    return rows[a.length % 3][b.length];
}

bool nearest_name_offer(NearestName *nearest, const char *candidate)
{
    Text wanted = text_of(nearest->wanted), offered = text_of(candidate);
    if (wanted.length > LONGEST_COMPARED_NAME || offered.length > LONGEST_COMPARED_NAME)
        return false;
    size_t distance = edit_distance(wanted, offered);
    if (distance > MIN(wanted.length / 2, 3) || (nearest->best && distance >= nearest->distance))
        return false;
    nearest->best = candidate;
    nearest->distance = distance;
    return true;
}

void buffer_grow(Buffer *buffer, size_t more)
{
    size_t needed = more < SIZE_MAX / 4 ? buffer->length + more + 1 : SIZE_MAX / 2;
    size_t capacity = MAX(needed, MAX(buffer->capacity * 2, 64));
    char *data = arena_allocate(buffer->arena, capacity);
    if (buffer->length)
        memcpy(data, buffer->data, buffer->length);
    buffer->data = data;
    buffer->capacity = capacity;
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = buffer_reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    int length = vsnprintf(end, room, format, arguments);
    if (length > 0 && (size_t)length >= room)
        length = vsnprintf(buffer_reserve(buffer, (size_t)length), (size_t)length + 1, format, again);
    buffer->length += (size_t)MAX(length, 0);
    va_end(again);
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}
