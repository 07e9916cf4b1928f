/* Up to BATCH_ROWS rows on their way between operators.
 * Filters and joins copy no data: they attach a selection to each column, and a column is gathered when something
 * first reads it. Kernels therefore see dense vectors, and never a row that was filtered out. */
#pragma once
#include "engine/vector/mask.h"

/* Which rows of a longer vector to take. Built by the functions below, and shared by many columns. */
typedef struct Selection {
    Arena *arena;
    size_t count;
    const uint32_t *rows; /* NULL until selection_rows() */
    const uint64_t *mask; /* if it came from one, over `span` rows */
    size_t span;
    struct Selection *first, *then; /* if it is one selection applied after another */
} Selection;

/* These keep their array, which must last as long as the arena's contents and have LANE_SLACK. */
Selection *selection_of_rows(Arena *arena, const uint32_t *rows, size_t count);
Selection *selection_of_mask(Arena *arena, const uint64_t *mask, size_t span);
const uint32_t *selection_rows(Selection *selection);
Vector vector_select(Arena *arena, const Vector *vector, Selection *selection);

typedef struct BatchColumn {
    const Vector *vector;
    Selection *selection; /* NULL when the vector's first rows are the batch's */
} BatchColumn;

/* One thread uses a batch, and it is valid until its arena is reset. */
typedef struct Batch {
    Arena *arena;
    size_t count; /* rows */
    size_t width; /* columns */
    BatchColumn *columns;
} Batch;
typedef LIST(Batch *) BatchList;

/* The caller fills the columns. */
Batch *batch_create(Arena *arena, size_t count, size_t width);

static inline void batch_set(Batch *batch, size_t column, Vector vector)
{
    batch->columns[column] = (BatchColumn){arena_copy(batch->arena, &vector, sizeof(vector))};
}

const Vector *batch_load_column(Batch *batch, size_t column);

/* A column as a dense vector, neither constant nor packed. */
static inline const Vector *batch_column(Batch *batch, size_t column)
{
    const BatchColumn *slot = &batch->columns[column];
    return !slot->selection && slot->vector->form != VECTOR_PACKED ? slot->vector : batch_load_column(batch, column);
}

/* Views of a batch, which must outlive them. */
Batch *batch_select(Arena *arena, const Batch *batch, Selection *selection);
Batch *batch_slice(Arena *arena, const Batch *batch, size_t first, size_t count);
/* Writes the batch's columns, seen through the selection, to `out`. */
void batch_select_columns(Arena *arena, const Batch *batch, Selection *selection, BatchColumn *out);

/* A dense copy that points only into the arena, and to lasting bytes. Any thread may read it. */
Batch *batch_copy(Arena *arena, Batch *batch);
/* The same, relying on nothing `lasting`: for rows that outlive their query. */
Batch *batch_detach(Arena *arena, Batch *batch);
