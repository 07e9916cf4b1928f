/* Classes of ASCII characters, which no locale changes. */
#pragma once
#include "engine/base/text.h"

static inline bool is_ascii_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_ascii_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline void skip_spaces(Text *text)
{
    while (text->length && is_ascii_space(text->data[0]))
        *text = (Text){text->data + 1, text->length - 1};
}

/* Where the run of digits that starts at `at` ends. */
static inline size_t skip_digits(Text text, size_t at)
{
    while (at < text.length && is_ascii_digit(text.data[at]))
        at++;
    return at;
}
