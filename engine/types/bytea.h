/* The two ways of writing bytes as text, which encode() and decode() share with the bytea type. */
#pragma once
#include "engine/base/context.h"

/* Pairs of hexadecimal digits, with white space allowed between pairs. The bytes go to cx->arena. */
MUST_USE bool bytea_parse_hex(Context *cx, Text text, Text *bytes);
/* Characters that stand for themselves, \\ and \ooo. */
MUST_USE bool bytea_parse_escapes(Context *cx, Text text, Text *bytes);
/* Whether the text starts with \ooo; if so, sets the byte. */
bool octal_escape_parse(Text text, uint8_t *byte);
