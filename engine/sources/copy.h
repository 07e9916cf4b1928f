/* COPY's formats, with PostgreSQL's rules: nothing is guessed. */
#pragma once
#include "engine/sources/option.h"
#include "engine/types/charset.h"
#include "engine/vector/batch.h"

typedef enum { COPY_TEXT, COPY_CSV, COPY_BINARY, COPY_JSON, COPY_PARQUET } CopyFormat;
typedef enum { COPY_FROM, COPY_TO } CopyDirection;

typedef struct CopyOptions {
    CopyFormat format;
    FieldList columns;
    bool header, match_header;
    char delimiter, quote, escape;
    Text null;
    const char *default_marker;    /* DEFAULT 'text'; else NULL */
    const Charset *charset;        /* NULL for UTF-8 */
    const Charset *binary_charset; /* takes its place in the binary format, where only the text is converted */
    const char *compression;       /* of a file that is written; NULL to go by its name */
    const bool *force_quote, *force_not_null, *force_null; /* for each column */
    bool skip_bad_rows;                                    /* ON_ERROR ignore */
    int64_t reject_limit;                                  /* 0 for none */
    enum { COPY_LOG_DEFAULT, COPY_LOG_VERBOSE, COPY_LOG_SILENT } verbosity;
} CopyOptions;

/* Checks the options of a COPY of these columns. The result points into cx->arena and to `columns`. */
MUST_USE bool copy_options_parse(Context *cx, SourceOptions list, CopyDirection direction, FieldList columns,
                                 CopyOptions *options);

/* COPY FROM, as a stream: feed bytes cut anywhere, take batches until there is none, and repeat. */
typedef struct CopyReader CopyReader;

/* It lives in cx->arena. `table` is for errors. NULL after an error. */
CopyReader *copy_reader_create(Context *cx, const CopyOptions *options, const char *table);
/* The same, feeding itself from a file below the roots. */
CopyReader *copy_reader_open(Context *cx, const CopyOptions *options, const char *table, const char *path);
void copy_reader_feed(CopyReader *reader, Text bytes); /* copies them */
void copy_reader_end(CopyReader *reader);              /* no more will be fed */
/* The next rows, valid until the next call on the reader. NULL when more input is needed or, after the end, at the
 * end. Values fit their columns' typmods. With a default_marker, the columns are followed by as many boolean
 * ones, true where the marker stood; the value there is NULL. */
MUST_USE bool copy_reader_next(CopyReader *reader, Context *cx, Batch **batch);

/* COPY TO, in any format but Parquet: the header, each row, then the trailer. Either end may be empty. */
MUST_USE bool copy_write_header(Context *cx, const CopyOptions *options, Buffer *out);
/* Sets *rows to a VECTOR_PACKED in cx->arena with each row's bytes, line end included. Any thread may call it. */
MUST_USE bool copy_write_rows(Context *cx, const CopyOptions *options, Batch *batch, Vector *rows);
/* The same as the one column of a batch, which is what a RowEncoder gives. */
MUST_USE Batch *copy_encode_rows(Context *cx, const CopyOptions *options, Batch *rows);
void copy_write_trailer(const CopyOptions *options, Buffer *out);

/* COPY TO a file below the roots, in any format. The file appears whole at finish, or not at all. */
typedef struct FileWriter FileWriter;

/* It lives in cx->arena. NULL after an error. */
FileWriter *file_writer_open(Context *cx, const CopyOptions *options, const char *path);
/* Two steps for each batch: encode on any thread (a RowEncoder), then add the results in order. */
MUST_USE Batch *file_writer_encode(const FileWriter *writer, Context *cx, Batch *rows);
MUST_USE bool file_writer_add(FileWriter *writer, Context *cx, Batch *encoded);
MUST_USE bool file_writer_finish(FileWriter *writer, Context *cx);
