/* Reading one leaf of one row group, a page at a time. */
#pragma once
#include "engine/sources/parquet/footer.h"
#include "engine/vector/vector.h"

/* An entry is a value, or the place of a NULL or an empty list at some level above. */
typedef struct LeafReader {
    Arena *arena, *page_arena;
    const SourceFile *source;
    int descriptor;
    const SchemaNode *leaf;
    ColumnChunk unread;
    uint64_t stored_bytes, plain_bytes; /* of the pages so far */
    Vector dictionary;
    size_t dictionary_count;

    /* The present page. */
    size_t entries, next;
    const uint32_t *definitions, *repetitions; /* NULL when all are the leaf's own, and when all are 0 */
    Vector values;                             /* for each entry: NULL unless it is defined down to the leaf */
} LeafReader;

/* It lives in the arena. */
LeafReader leaf_reader_make(Arena *arena, const ParquetFile *file, int descriptor, size_t group, size_t leaf);
/* If the page is used up and entries are left, moves on to the next. */
MUST_USE bool leaf_reader_fill(Context *cx, LeafReader *reader);
