/* A whole column in memory, ready to be scanned. It is immutable, and counts references. */
#pragma once
#include "engine/vector/chunk.h"

typedef struct CachedColumn {
    Arena arena;
    _Atomic size_t references;
    const Type *type;
    ChunkList chunks;
    const Chunk *sample; /* NULL if there are no rows */
    ColumnStatistics statistics;
    size_t bytes;
} CachedColumn;

/* Some columns of a table, by number; NULL for the others. They are held by an arena. */
typedef struct CachedRows {
    uint64_t count;
    const CachedColumn **columns;
} CachedRows;

/* Shares the dictionaries of each column that the segments have, and measures it. The columns belong to cx->arena. */
MUST_USE bool cached_rows_create(Context *cx, FieldList fields, SegmentList segments, CachedRows *rows);
void cached_column_retain(const CachedColumn *column);
void cached_column_release(const CachedColumn *column);
