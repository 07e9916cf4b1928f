/* Checking and passing over JSON values, with no copying. The text ends in a NUL, with 16 readable bytes after it, so
 * nothing here needs to know its length. */
#pragma once
#include "engine/types/json/json.h"

typedef enum {
    TOKEN_NULL, /* or absent */
    TOKEN_BOOLEAN,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_ESCAPED_STRING,
    TOKEN_ARRAY,
    TOKEN_OBJECT,
} TokenKind;

/* Each of these moves *at past what it reads, or else to the byte that is wrong, and then returns false. */
MUST_USE bool json_skip_string(const char **at, TokenKind *kind);
/* NaN and Infinity, which Python writes, count as numbers. */
MUST_USE bool json_skip_value(const char **at, TokenKind *kind);

INLINE const char *json_skip_spaces(const char *at)
{
    while (UNLIKELY((uint8_t)*at <= ' ') && json_is_space(*at))
        at++;
    return at;
}
