#include "engine/execution/sort_buffer.h"
#include "engine/execution/sort.h"
#include "engine/execution/spill.h"

SortBuffer sort_buffer_make(Arena *arena, ExprList columns, SortOrders order, size_t bytes_per_row)
{
    return (SortBuffer){arena, arena_child(arena), columns, order, bytes_per_row};
}

static bool write_kept(SortBuffer *buffer, Context *cx)
{
    Context writing = context_fork(cx, buffer->arena);
    writing.lane = 0;
    if (!buffer->runs)
        buffer->runs = sorted_runs_create(&writing, buffer->columns, buffer->order);
    writing.arena = buffer->copies;
    if (!buffer->runs->take(buffer->runs, &writing, buffer->kept))
        return error_store(cx, &writing.error);
    arena_free(buffer->copies);
    buffer->kept = (KeptBatches){0};
    buffer->kept_rows = 0;
    return true;
}

/* It leaves room for one more buffer to do the same, on another lane or for another call. */
bool sort_buffer_add(SortBuffer *buffer, Context *cx, Batch *batch)
{
    list_push(buffer->copies, &buffer->kept, (KeptBatch){0, batch_copy(buffer->copies, batch)});
    buffer->rows += batch->count;
    buffer->kept_rows += batch->count;
    size_t held = buffer->copies->held,
           needed = held + buffer->kept_rows * (SORT_BYTES_PER_ROW + buffer->bytes_per_row);
    return !should_spill(held, 2 * needed) || write_kept(buffer, cx);
}

static Source *sort_kept(const SortBuffer *buffer, Context *cx)
{
    Rows rows;
    const uint32_t *sorted;
    if (!rows_from_batches(cx, batches_of(cx->arena, buffer->kept), buffer->columns, false, &rows) ||
        !(sorted = sort_rows(cx, &rows, buffer->order)))
        return NULL;
    return rows_source(cx, NULL, rows, sorted);
}

Stream *sort_buffer_stream(SortBuffer *buffer, Context *cx)
{
    if (buffer->runs && !write_kept(buffer, cx))
        return NULL;
    Source *source =
        buffer->runs ? sorted_runs_source(buffer->runs, cx, NULL, buffer->columns.count) : sort_kept(buffer, cx);
    return source ? stream_of_source(cx, source) : NULL;
}
