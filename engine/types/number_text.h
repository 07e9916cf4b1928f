/* Machine numbers to and from text, without a context: for the types themselves and for bulk readers and writers.
 * The parsers take the whole text, and no white space. The printers write no NUL, and return the length. */
#pragma once
#include "engine/base/text.h"

typedef enum { PARSE_OK, PARSE_INVALID, PARSE_OUT_OF_RANGE } ParseResult;

/* An optional sign and decimal digits. */
ParseResult int_parse(Text text, int64_t *result);
/* The same, and what SQL adds: 0x1F, 0o17, 0b101 and 1_000. */
ParseResult int_parse_sql(Text text, int64_t *result);
/* An optional sign and up to 18 digits, with at most one point among them: -12.50 is -1250 at scale 2. */
bool decimal_parse(Text text, int64_t *coefficient, int *scale);
/* Correctly rounded. NaN, Inf and Infinity are read in any letter case. Overflow, and underflow to 0, are out of
 * range, and leave an infinity or a zero as the result. */
ParseResult float8_parse(Text text, double *result);
ParseResult float4_parse(Text text, double *result);

enum { NUMBER_TEXT_SIZE = 48 }; /* the room that a printer needs, though it may return less */

size_t int_print(char *out, int64_t integer);
/* coefficient / 10^scale with `scale` decimals. Needs `scale` more bytes of room. */
size_t decimal_print(char *out, Int128 coefficient, int scale);
/* The shortest digits that read back as the same value, laid out as PostgreSQL does: 0.0001, 1e-05, 1e+15, NaN. */
size_t float8_print(char *out, double real);
size_t float4_print(char *out, double real);

/* The value of a hexadecimal digit, or -1. */
static inline int hex_digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Two lower-case digits for each byte. */
void hex_print(Buffer *out, Text bytes);
