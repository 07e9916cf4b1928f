/* Rows to be sorted that one thread is given, rather than a collector. They go to sorted runs if memory is short. */
#pragma once
#include "engine/execution/external_sort.h"
#include "engine/execution/stream.h"

typedef struct SortBuffer {
    Arena *arena, *copies;
    ExprList columns;
    SortOrders order;
    size_t bytes_per_row; /* that its user will need beside the sort's, if the rows stay in memory */
    size_t rows, kept_rows;
    KeptBatches kept; /* all of them, unless there are runs */
    Overflow *runs;
} SortBuffer;

SortBuffer sort_buffer_make(Arena *arena, ExprList columns, SortOrders order, size_t bytes_per_row);
MUST_USE bool sort_buffer_add(SortBuffer *buffer, Context *cx, Batch *batch);
/* Ends the adding. The stream is in cx->arena; NULL after an error. */
MUST_USE Stream *sort_buffer_stream(SortBuffer *buffer, Context *cx);
