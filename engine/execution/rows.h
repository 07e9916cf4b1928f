/* An operator's whole input, held in memory. Its batches are dense copies, in order, which any thread may read through
 * batch_view(). */
#pragma once
#include "engine/execution/pipeline.h"

/* One long vector for each column, so that any row can be reached by its number. */
typedef struct Rows {
    size_t count, width;
    Vector *columns;
} Rows;

enum { ROWS_LIMIT = INT32_MAX - 1 };
MUST_USE bool rows_check_count(Context *cx, size_t count);
/* The columns and one more, which has nothing but a type. */
ExprList columns_with(Arena *arena, ExprList columns, const Type *type);

/* A batch kept by one lane, and where it belongs among those of all lanes. */
typedef struct KeptBatch {
    uint64_t morsel;
    Batch *batch;
    const void *extra;
} KeptBatch;
typedef LIST(KeptBatch) KeptBatches;
/* The lists of all lanes as one, in the order of the rows. */
KeptBatches kept_batches_merge(Context *cx, const KeptBatches *lanes, size_t lane_count);

BatchList batches_of(Arena *arena, KeptBatches kept);

/* Where collected rows go when memory is short. Once it has happened, they all do. */
typedef struct Overflow {
    /* Takes a lane's rows, which are then freed. cx->arena is its own, to use and reset. */
    bool (*take)(struct Overflow *overflow, Context *cx, KeptBatches kept);
    size_t bytes_per_row; /* that the operator will need, beside a second copy of the rows */
    _Atomic bool happened;
} Overflow;

/* What to collect: the rows of `input`, through `code` if there is any. The time is charged to `node`. */
typedef struct Collection {
    const Physical *node, *input;
    const Code *code;
    Overflow *overflow; /* optional */
} Collection;

MUST_USE bool batches_collect(Context *cx, const Scope *scope, Collection collection, BatchList *batches);
/* `columns` gives the types. With `null_row`, a row of NULLs follows the last, and is not counted. */
MUST_USE bool rows_from_batches(Context *cx, BatchList batches, ExprList columns, bool null_row, Rows *rows);
/* Both steps, keeping only the result. */
MUST_USE bool rows_collect(Context *cx, const Scope *scope, Collection collection, bool null_row, Rows *rows);

/* Some rows as a batch: those from `first` on or, given an order, those that it lists from `first` on. */
Batch *rows_batch(Arena *arena, const Rows *rows, const uint32_t *order, size_t first, size_t count);
/* A source of all the rows, in `order` if there is one. */
Source *rows_source(Context *cx, const Physical *node, Rows rows, const uint32_t *order);

/* The positions that a morsel covers when a source cuts `count` positions into morsels. */
typedef struct Span {
    size_t next, end;
} Span;
enum { SPAN_ROWS = 4 * BATCH_ROWS };
Span *span_of_morsel(Arena *arena, size_t morsel, size_t count);
/* Takes up to a batch of positions: returns how many, and sets the first. */
size_t span_take(Span *span, size_t *first);

/* The columns at these positions, or the first `width` if there are no positions. Nothing is copied. */
Batch *batch_view(Arena *arena, const Batch *batch, const size_t *positions, size_t width);
/* The first columns as an array of dense vectors. */
Vector *batch_vectors(Batch *batch, size_t width);
/* The rows whose bits are set, or NULL if none is. The mask must last as long as the arena's contents. */
Batch *batch_filter(Arena *arena, Batch *batch, const uint64_t *mask);
/* Adds a copy of the batch, which may be in any state, to a list for rows_from_batches(). */
void batches_keep(Arena *arena, BatchList *batches, Batch *batch);
