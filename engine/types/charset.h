/* PostgreSQL's character encodings, for text that enters or leaves the engine. Inside it, all text is UTF-8. */
#pragma once
#include "engine/base/context.h"

typedef struct Charset {
    int id;            /* PostgreSQL's number for it */
    const char *name;  /* as PostgreSQL prints it */
    const char *alias; /* optional */
    const char *iconv; /* NULL when bytes pass unchanged: UTF8 and SQL_ASCII */
} Charset;

/* NULL when there is none. Letter case and punctuation in the name do not matter. */
const Charset *charset_by_name(const char *name);
const Charset *charset_by_id(int id);

/* The result is in cx->arena, or is the input. A NULL charset is UTF-8, which decoding checks.
 * Malformed input fails with 22021, and a character that the charset lacks with 22P05. */
MUST_USE bool charset_decode(Context *cx, const Charset *charset, Text bytes, Text *text);
MUST_USE bool charset_encode(Context *cx, const Charset *charset, Text text, Text *bytes);
/* Appends the text, with a question mark for each character that the charset lacks. */
void charset_encode_lossily(Buffer *out, const Charset *charset, Text text);
