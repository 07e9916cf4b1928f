/* A window that slides over the content of a text file: its bytes once decompressed and converted to UTF-8.
 * Offsets count those bytes, from after any byte-order mark. */
#pragma once
#include "engine/sources/compression.h"
#include "engine/sources/file_list.h"

/* How a file holds its content. */
typedef struct Content {
    const SourceFile *file;
    Compression compression;
    const char *encoding; /* NULL for UTF-8 */
    size_t mark_bytes;
} Content;

/* Completes the compression and the encoding, which may be left open, from the file's first bytes. */
MUST_USE bool content_detect(Context *cx, Content *content);

/* Whether reading can start anywhere, and so in parallel. */
static inline bool content_is_seekable(const Content *content)
{
    return content->compression == COMPRESSION_NONE && !content->encoding;
}

/* Exact for seekable content, else a guess. */
uint64_t content_size(const Content *content);

/* Adds to the error the file, the line of this offset and, if not NULL, the column. Yields false. */
bool content_blame(Context *cx, const Content *content, uint64_t offset, const char *column);
/* The line, from 1, that holds this offset; 0 if the file cannot be read. */
uint64_t content_line(Context *cx, const Content *content, uint64_t offset);

enum {
    WINDOW_BYTES = 128 << 10, /* with what is made from it, this stays in the second-level cache */
    WINDOW_MARGIN = 128,      /* bytes before and after the data that may be read and written */
    LONGEST_ROW = 256 << 20,
};

typedef struct Window {
    char *data;
    size_t length;
    uint64_t offset; /* of data[0] */
    bool at_end;     /* nothing follows the data */
    size_t most_bytes;
    struct WindowSource *source;
} Window;

/* Reads the first `size` bytes from the offset on. The window lives in cx->arena. */
MUST_USE bool window_open(Context *cx, Window *window, const Content *content, uint64_t offset, size_t size);
/* Drops the bytes that were consumed, and reads more. If none were, the window grows; past `most_bytes`, which starts
 * as LONGEST_ROW, that fails with 54000. */
MUST_USE bool window_advance(Context *cx, Window *window, size_t consumed);
/* Fails with 55000 if the file has changed since the window was opened. */
MUST_USE bool window_check(Context *cx, const Window *window);
/* Fails with 22021, blaming the file, unless these bytes of the window are UTF-8 with no NUL. */
MUST_USE bool window_check_encoding(Context *cx, const Window *window, size_t length);
