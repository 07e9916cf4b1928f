/* Runs of digits as SQL writes them, for the text forms of the number types. */
#pragma once
#include "engine/types/number_text.h"

/* These take what they recognise off the front of the text. */

static inline bool take_char(Text *text, char c)
{
    if (!text->length || text->data[0] != c)
        return false;
    *text = (Text){text->data + 1, text->length - 1};
    return true;
}

/* Whether the sign is a minus. */
static inline bool take_sign(Text *text)
{
    return !take_char(text, '+') && take_char(text, '-');
}

/* 16, 8 or 2 for 0x, 0o or 0b; else 10. */
unsigned take_radix(Text *text);
/* Digits, with single underscores between them; empty if there are none. */
Text take_digits(Text *text, unsigned radix);

/* Puts a point before the last `scale` of these digits, with zeros in front if they are too few.
 * Returns the new length. */
size_t place_point(char *digits, size_t length, size_t scale);
