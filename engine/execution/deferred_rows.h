/* The rows of an aggregate call that cannot take them as they come: one with ORDER BY, or a percentile or mode.
 * Each row is the number of its group, the arguments, and then any sort keys that are not among those. */
#pragma once
#include "engine/execution/aggregator.h"
#include "engine/execution/sort_buffer.h"

typedef struct DeferredRows {
    const AggregateCall *call;
    SortBuffer buffer;
} DeferredRows;

/* The columns of the operator's input that follow the group's number. */
Positions deferred_columns(Arena *arena, const AggregateCall *call);
/* `columns` gives the types of the rows. */
DeferredRows *deferred_rows_create(Arena *arena, const AggregateCall *call, ExprList columns);
MUST_USE bool deferred_rows_add(DeferredRows *deferred, Context *cx, Batch *rows);
/* Gives the rows to the aggregator, which must have room for all their groups. */
MUST_USE bool deferred_rows_deliver(DeferredRows *deferred, Context *cx, Aggregator *aggregator);
