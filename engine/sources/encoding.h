/* The encodings of files, through iconv. Names are its own or PostgreSQL's: windows-1252, WIN1252, LATIN1, UTF-16. */
#pragma once
#include "engine/sources/compression.h"

/* Sets *encoding to iconv's name for it, or to NULL for UTF-8. Fails with 22023 for an unknown one. */
MUST_USE bool encoding_named(Context *cx, const char *name, const char **encoding);
/* The encoding that a byte-order mark at the start names (NULL for UTF-8), and its length; 0 if there is none. */
size_t encoding_of_mark(Text start, const char **encoding);

typedef struct Transcoder Transcoder;

/* To UTF-8. It lives in the arena. */
Transcoder *transcoder_create(Arena *arena, const char *encoding);
/* Converts whole characters from the front of `in` while there is room. False, with no error, at an invalid one. */
MUST_USE bool transcoder_step(Transcoder *transcoder, Text *in, Room *out);
