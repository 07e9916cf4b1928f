/* What the readers of COPY's formats share: the bytes that have been fed, and the place in them. */
#pragma once
#include "engine/sources/copy.h"

typedef struct CopyInput {
    CopyOptions options;
    const char *table;
    char *data; /* not yet consumed; it may be changed in place, and has a margin on both sides */
    size_t length;
    bool at_end;
    bool is_finished; /* an end marker has been read, so the rest is ignored */
    uint64_t lines;   /* read so far */
} CopyInput;

static inline void copy_input_consume(CopyInput *input, size_t bytes)
{
    input->data += bytes;
    input->length -= bytes;
}

/* Says in the error where it happened: in the row `ahead` rows past those read and, if not NULL, in this column and
 * this text. Yields false. */
bool copy_input_blame(Context *cx, const CopyInput *input, size_t ahead, const char *column, const Text *text);

/* Each sets *batch to the next rows, in cx->arena, or to NULL if the input holds no whole row. */
typedef struct TextRows TextRows;
TextRows *text_rows_create(Arena *arena, const CopyOptions *options);
MUST_USE bool text_rows_next(TextRows *reader, Context *cx, CopyInput *input, Batch **batch);

typedef struct BinaryRows {
    bool has_header;
} BinaryRows;
MUST_USE bool binary_rows_next(BinaryRows *reader, Context *cx, CopyInput *input, Batch **batch);

#define COPY_SIGNATURE TEXT("PGCOPY\n\377\r\n\0")
