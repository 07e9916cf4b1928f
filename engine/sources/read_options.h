/* The options of a file table, checked. */
#pragma once
#include "engine/sources/compression.h"
#include "engine/sources/option.h"

typedef enum { CHOICE_INFER, CHOICE_NO, CHOICE_YES } Choice;
typedef enum { MODE_FAILFAST, MODE_PERMISSIVE, MODE_DROPMALFORMED } ReadMode;

/* How values are spelled. All zeros infers everything. */
typedef struct Spelling {
    char decimal;
    const char *date_format, *timestamp_format;
    const char *null; /* replaces NA and the other usual words */
    bool is_exact;    /* as in JSON: no text is NULL, and a date is ISO's unless a pattern is given */
} Spelling;

/* A character is 0 when it is left to inference. */
typedef struct ReadOptions {
    const char *path;
    Choice header, infer_types, filename, partitions, skip_empty_rows, skip_spaces;
    int64_t skip_after_header;
    char delimiter, quote, escape, comment;
    bool no_quote;
    int64_t skip; /* lines; -1 to infer */
    Spelling spelling;
    Compression compression;
    const char *encoding; /* iconv's name; NULL for UTF-8 */
    ReadMode mode;
} ReadOptions;

/* The result points to the given values, and into cx->arena. An option that the format lacks fails with 42601. */
MUST_USE bool read_options_parse(Context *cx, const char *format, SourceOptions given, ReadOptions *options);
/* The `path` option, or NULL. */
const SourceOption *source_options_path(SourceOptions given);
