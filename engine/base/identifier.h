/* Writing names and strings so that SQL reads them back as they are. */
#pragma once
#include "engine/base/context.h"

/* The letters are those of pg_get_keywords(). */
typedef enum {
    KEYWORD_UNRESERVED = 'U',
    KEYWORD_COLUMN_NAME = 'C',   /* may name a column, but not a function or type */
    KEYWORD_FUNCTION_NAME = 'T', /* may name a function or type, but not a column */
    KEYWORD_RESERVED = 'R',
} KeywordClass;

/* The name, in double quotes unless it reads back the same without them. */
void identifier_print(Buffer *out, const char *name);
const char *identifier_quoted(Context *cx, const char *name);
/* A string constant, which means the same whatever standard_conforming_strings is. */
void literal_print(Buffer *out, Text string);
