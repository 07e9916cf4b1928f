/* A percentile or mode has no need of a sort while its values fit memory. When they do not, they are sorted on disk
 * and stay there, and each group's state is a view of its own. */
#include "engine/execution/deferred_rows.h"
#include "engine/execution/paged_rows.h"
#include "engine/execution/sort.h"
#include "engine/functions/aggregates/sample.h"

static bool is_sampled(const DeferredRows *deferred)
{
    return deferred->call->expr->function->flags & ORDERED_SET;
}

static size_t place_among(Positions columns, size_t column)
{
    size_t place = 0;
    while (place < columns.count && columns.items[place] != column)
        place++;
    return place;
}

Positions deferred_columns(Arena *arena, const AggregateCall *call)
{
    Positions columns = {call->args.items, call->args.count};
    FOR_EACH (key, call->order)
        if (place_among(columns, key.column) == columns.count)
            list_push(arena, &columns, key.column);
    return columns;
}

DeferredRows *deferred_rows_create(Arena *arena, const AggregateCall *call, ExprList columns)
{
    Positions places = deferred_columns(arena, call);
    SortOrders order = {0};
    list_push(arena, &order, (SortOrder){0});
    FOR_EACH (key, call->order)
        list_push(arena, &order, (SortOrder){1 + place_among(places, key.column), key.descending, key.nulls_first});
    return MAKE(arena, DeferredRows, call, sort_buffer_make(arena_child(arena), columns, order, 2 * sizeof(Value)));
}

bool deferred_rows_add(DeferredRows *deferred, Context *cx, Batch *rows)
{
    const uint8_t *nulls = is_sampled(deferred) ? batch_column(rows, 1)->nulls : NULL;
    if (nulls) {
        uint64_t *mask = mask_of_all(cx->arena, rows->count);
        mask_drop_nulls(mask, nulls, rows->count);
        rows = batch_filter(cx->arena, rows, mask);
    }
    return !rows || sort_buffer_add(&deferred->buffer, cx, rows);
}

static bool deliver_unsorted(const SortBuffer *buffer, Context *cx, Aggregator *aggregator)
{
    cx->arena = arena_child(cx->home);
    FOR_EACH (kept, buffer->kept) {
        if (!context_check(cx) ||
            !aggregator_add_numbered(aggregator, cx, batch_view(cx->arena, kept.batch, NULL, kept.batch->width)))
            return false;
        arena_reset(cx->arena);
    }
    return true;
}

static bool deliver_sorted(SortBuffer *buffer, Context *cx, Aggregator *aggregator)
{
    Stream *sorted = sort_buffer_stream(buffer, cx);
    cx->arena = arena_child(cx->home);
    for (Batch *batch; sorted && stream_next(sorted, cx, &batch); arena_reset(cx->arena)) {
        if (!batch)
            return true;
        if (!aggregator_add_numbered(aggregator, cx, batch))
            return false;
    }
    return false;
}

typedef struct PagedValues {
    SortedValues base;
    PagedRows *paged;
    Vector values;
} PagedValues;

static Value read_value(const SortedValues *sorted, size_t index, size_t stride)
{
    const PagedValues *self = (const PagedValues *)sorted;
    if (stride)
        paged_rows_note_read(self->paged, stride);
    return vector_value(&self->values, index);
}

static bool deliver_views(SortBuffer *buffer, Context *cx, Aggregator *aggregator)
{
    Stream *sorted = sort_buffer_stream(buffer, cx);
    if (!sorted)
        return false;
    Arena *arena = cx->arena = aggregator->call.memo_arena;
    Rows rows;
    PagedRows *paged = paged_rows_create(cx, exprs_slice(buffer->columns, 0, 2), sorted, buffer->rows, &rows);
    if (!paged)
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        Sample *sample = aggregator_state(aggregator, (size_t)vector_int(&rows.columns[0], row));
        if (sample->count++ == 0)
            sample->sorted = &MAKE(arena, PagedValues, {read_value}, paged, vector_slice(&rows.columns[1], row))->base;
        if (row % BATCH_ROWS == 0)
            paged_rows_note_read(paged, BATCH_ROWS);
    }
    return true;
}

bool deferred_rows_deliver(DeferredRows *deferred, Context *cx, Aggregator *aggregator)
{
    SortBuffer *buffer = &deferred->buffer;
    Context delivering = context_fork(cx, buffer->arena);
    bool delivered = !is_sampled(deferred) ? deliver_sorted(buffer, &delivering, aggregator)
                     : buffer->runs        ? deliver_views(buffer, &delivering, aggregator)
                                           : deliver_unsorted(buffer, &delivering, aggregator);
    if (!delivered)
        return error_store(cx, &delivering.error);
    arena_free(buffer->arena);
    return true;
}
