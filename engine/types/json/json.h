/* JSON text: checking it, converting it to jsonb, and writing its strings. */
#pragma once
#include "engine/types/json/jsonb.h"

/* Checks one document, and adds it to the builder if there is one. Fails with 22P02, or 22P05 for \u0000. */
MUST_USE bool json_parse(Context *cx, Text text, JsonbBuilder *builder);
MUST_USE bool json_to_jsonb(Context *cx, Text text, Value *result);
/* What lies between a valid string's quotes, without its escapes. It is in cx->arena if it had any. */
MUST_USE bool json_unescape(Context *cx, Text escaped, Text *string);
/* With its quotes. */
void json_print_string(Text string, Buffer *out);
/* The length of the JSON number that the text starts with; 0 if there is none. */
size_t json_number_length(Text text);
/* The first quote, backslash or control character from `at` on, or `end`. */
const char *json_plain_end(const char *at, const char *end);

static inline bool json_is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/* A value of any type, as to_json() gives it. With `lines`, the items at its top go on lines of their own. */
MUST_USE bool json_print_value(Context *cx, const Type *type, Datum datum, bool lines, Buffer *out);

/* The binary form of jsonb and jsonpath: a version byte, and then the text. */
bool json_receive_versioned(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);
bool json_send_versioned(Context *cx, const Type *type, Value value, Buffer *out);
