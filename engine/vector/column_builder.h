/* Turns the vectors of one column into chunks (chunk.h): narrow integers where the values allow it, and for text a
 * dictionary in each chunk, given up when few values repeat. One thread uses a builder. */
#pragma once
#include "engine/vector/chunk.h"

typedef struct ColumnBuilder ColumnBuilder;

/* Byte strings in one block, which is followed by LANE_SLACK readable bytes. A NULL row's length is 0. */
typedef struct Slices {
    const char *base;
    const uint32_t *starts, *lengths;
    const uint8_t *nulls; /* may be NULL */
    size_t count;
} Slices;

/* The builder works in `scratch`, and its chunks belong to `owner`. `expected_rows` only saves copying. */
ColumnBuilder *column_builder_create(Arena *scratch, Arena *owner, const Type *type, size_t expected_rows);
/* These copy any number of rows, and end a chunk at every SEGMENT_ROWS. */
void column_builder_add(ColumnBuilder *builder, const Vector *vector, size_t rows);
void column_builder_add_slices(ColumnBuilder *builder, const Slices *slices);
void column_builder_add_nulls(ColumnBuilder *builder, size_t rows);
/* The chunks made since the last call, listed in `owner`. The builder may then be used again. */
ChunkList column_builder_finish(ColumnBuilder *builder);

/* Gives a column's chunks one sorted dictionary, unless it has too many distinct values.
 * Replaces items of the list by new chunks, which belong to cx->arena. */
MUST_USE bool column_share_dictionary(Context *cx, ChunkList chunks);
