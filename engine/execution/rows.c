#include "engine/execution/rows.h"
#include "engine/base/parallel.h"
#include "engine/execution/spill.h"
#include "engine/vector/convert.h"

enum { WORTH_THREADS = 32768 /* rows */ };

bool rows_check_count(Context *cx, size_t count)
{
    return count <= ROWS_LIMIT ||
           fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "an intermediate result has more than %d rows", ROWS_LIMIT);
}

ExprList columns_with(Arena *arena, ExprList columns, const Type *type)
{
    ExprList all = {columns.items, columns.count};
    list_push(arena, &all, MAKE(arena, Expr, EXPR_COLUMN, .type = type));
    return all;
}

KeptBatches kept_batches_merge(Context *cx, const KeptBatches *lanes, size_t lane_count)
{
    size_t total = 0, *taken = NEW_ARRAY(cx->arena, size_t, lane_count);
    for (size_t lane = 0; lane < lane_count; lane++)
        total += lanes[lane].count;
    KeptBatches merged = {arena_allocate(cx->arena, total * sizeof(KeptBatch))};
    while (merged.count < total) {
        const KeptBatch *earliest = NULL;
        size_t from = 0;
        for (size_t lane = 0; lane < lane_count; lane++) {
            if (taken[lane] < lanes[lane].count &&
                (!earliest || lanes[lane].items[taken[lane]].morsel < earliest->morsel)) {
                earliest = &lanes[lane].items[taken[lane]];
                from = lane;
            }
        }
        merged.items[merged.count++] = lanes[from].items[taken[from]++];
    }
    return merged;
}

BatchList batches_of(Arena *arena, KeptBatches kept)
{
    BatchList batches = {NEW_ARRAY(arena, Batch *, kept.count), kept.count};
    for (size_t i = 0; i < kept.count; i++)
        batches.items[i] = kept.items[i].batch;
    return batches;
}

typedef struct Collector {
    Sink base;
    Machine *machine;
    Overflow *overflow;
    size_t width;
    Arena **arenas;
    KeptBatches *lanes;
    size_t *rows;
} Collector;

static bool overflow_lane(Context *cx, void *argument, size_t lane)
{
    Collector *collector = argument;
    Arena *arena = collector->arenas[lane];
    Context taking = context_fork(cx, arena);
    taking.arena = arena_child(arena);
    taking.lane = lane;
    taking.pool = NULL;
    collector->overflow->happened = true;
    if (!collector->overflow->take(collector->overflow, &taking, collector->lanes[lane]))
        return error_store(cx, &taking.error);
    arena_free(arena);
    collector->lanes[lane] = (KeptBatches){0};
    collector->rows[lane] = 0;
    return true;
}

static bool must_overflow(const Collector *collector, size_t lane)
{
    size_t held = collector->arenas[lane]->held;
    return collector->overflow &&
           should_spill(held, collector->width * (held + collector->rows[lane] * collector->overflow->bytes_per_row));
}

static bool collect(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    Collector *collector = (Collector *)sink;
    if (collector->machine && !(batch = machine_project(collector->machine, cx, batch)))
        return false;
    Arena *arena = collector->arenas[cx->lane];
    list_push(arena, &collector->lanes[cx->lane], (KeptBatch){morsel, batch_copy(arena, batch)});
    collector->rows[cx->lane] += batch->count;
    return !must_overflow(collector, cx->lane) || overflow_lane(cx, collector, cx->lane);
}

bool batches_collect(Context *cx, const Scope *scope, Collection collection, BatchList *batches)
{
    size_t width = parallel_width(cx);
    Collector collector = {{{collect}, collection.node, code_is_volatile(collection.code)},
                           machine_open(cx, scope, collection.code),
                           collection.overflow,
                           width,
                           lane_arenas(cx),
                           NEW_ARRAY(cx->arena, KeptBatches, width),
                           NEW_ARRAY(cx->arena, size_t, width)};
    if (!pipeline_drain(cx, scope, collection.input, &collector.base))
        return false;
    if (collection.overflow && collection.overflow->happened && !parallel_for(cx, width, overflow_lane, &collector))
        return false;
    *batches = batches_of(cx->arena, kept_batches_merge(cx, collector.lanes, width));
    return true;
}

typedef struct Joining {
    BatchList batches;
    ExprList columns;
    bool null_row;
    bool keep_bytes; /* the batches will be freed */
    Rows *rows;
} Joining;

static bool join_column(Context *cx, void *argument, size_t column)
{
    const Joining *joining = argument;
    const Type *type = joining->columns.items[column]->type;
    size_t part_count = joining->batches.count + joining->null_row, rows = joining->rows->count;
    Vector *parts = arena_allocate(cx->arena, part_count * sizeof(Vector));
    size_t *counts = arena_allocate(cx->arena, part_count * sizeof(size_t));
    for (size_t i = 0; i < joining->batches.count; i++) {
        parts[i] = *joining->batches.items[i]->columns[column].vector;
        assert(!joining->batches.items[i]->columns[column].selection);
        counts[i] = joining->batches.items[i]->count;
        if (parts[i].form == VECTOR_INT)
            vector_measure(&parts[i], counts[i]); /* a filter may have left the range loose */
    }
    if (joining->null_row) {
        parts[part_count - 1] = vector_repeat(cx->arena, type, DATUM_NULL, 1);
        counts[part_count - 1] = 1;
    }
    Vector *whole = &joining->rows->columns[column];
    *whole = vector_concatenate(cx->arena, type, parts, counts, part_count);
    if (joining->keep_bytes && part_count == 1)
        *whole = vector_copy(cx->arena, whole, counts[0]);
    else if (joining->keep_bytes && whole->form == VECTOR_VALUE && !whole->lasting)
        values_keep(cx->arena, type, (Value *)whole->data, rows);
    return true;
}

static bool join_batches(Context *cx, Joining *joining)
{
    Rows *rows = joining->rows;
    *rows = (Rows){0, joining->columns.count, NEW_ARRAY(cx->arena, Vector, joining->columns.count)};
    for (size_t i = 0; i < joining->batches.count; i++)
        rows->count += joining->batches.items[i]->count;
    if (!rows_check_count(cx, rows->count))
        return false;
    if (rows->count >= WORTH_THREADS)
        return parallel_for(cx, rows->width, join_column, joining);
    for (size_t column = 0; column < rows->width; column++)
        join_column(cx, joining, column);
    return true;
}

bool rows_from_batches(Context *cx, BatchList batches, ExprList columns, bool null_row, Rows *rows)
{
    return join_batches(cx, &(Joining){batches, columns, null_row, false, rows});
}

bool rows_collect(Context *cx, const Scope *scope, Collection collection, bool null_row, Rows *rows)
{
    Joining joining = {
        .columns = collection.code ? collection.code->exprs : collection.input->output, null_row, true, rows};
    Context collecting = context_fork(cx, arena_child(cx->arena));
    if (!batches_collect(&collecting, scope, collection, &joining.batches))
        return error_store(cx, &collecting.error);
    bool joined = join_batches(cx, &joining);
    arena_free(collecting.home);
    return joined;
}

Batch *rows_batch(Arena *arena, const Rows *rows, const uint32_t *order, size_t first, size_t count)
{
    Batch *batch = batch_create(arena, count, rows->width);
    Selection *selection = order ? selection_of_rows(arena, order + first, count) : NULL;
    for (size_t column = 0; column < rows->width; column++) {
        if (selection)
            batch->columns[column] = (BatchColumn){&rows->columns[column], selection};
        else
            batch_set(batch, column, vector_slice(&rows->columns[column], first));
    }
    return batch;
}

Span *span_of_morsel(Arena *arena, size_t morsel, size_t count)
{
    return MAKE(arena, Span, morsel * SPAN_ROWS, MIN(count, (morsel + 1) * SPAN_ROWS));
}

size_t span_take(Span *span, size_t *first)
{
    size_t count = MIN(span->end - span->next, BATCH_ROWS);
    *first = span->next;
    span->next += count;
    return count;
}

typedef struct RowsSource {
    Source base;
    Rows rows;
    const uint32_t *order;
} RowsSource;

static void *begin_rows(Source *source, Context *cx, size_t morsel)
{
    return span_of_morsel(cx->arena, morsel, ((RowsSource *)source)->rows.count);
}

static bool next_rows(Source *source, Context *cx, void *cursor, Batch **batch)
{
    const RowsSource *self = (RowsSource *)source;
    size_t first, count = span_take(cursor, &first);
    *batch = count ? rows_batch(cx->arena, &self->rows, self->order, first, count) : NULL;
    return true;
}

Source *rows_source(Context *cx, const Physical *node, Rows rows, const uint32_t *order)
{
    Source base = {node, divide_up(rows.count, SPAN_ROWS), .begin = begin_rows, .next = next_rows};
    return &MAKE(cx->arena, RowsSource, base, rows, order)->base;
}

Batch *batch_view(Arena *arena, const Batch *batch, const size_t *positions, size_t width)
{
    Batch *view = batch_create(arena, batch->count, width);
    for (size_t column = 0; column < width; column++)
        view->columns[column] = batch->columns[positions ? positions[column] : column];
    return view;
}

Vector *batch_vectors(Batch *batch, size_t width)
{
    Vector *vectors = arena_allocate(batch->arena, width * sizeof(Vector));
    for (size_t column = 0; column < width; column++)
        vectors[column] = *batch_column(batch, column);
    return vectors;
}

Batch *batch_filter(Arena *arena, Batch *batch, const uint64_t *mask)
{
    Selection *selection = selection_of_mask(arena, mask, batch->count);
    if (selection->count == batch->count)
        return batch;
    return selection->count ? batch_select(arena, batch, selection) : NULL;
}

void batches_keep(Arena *arena, BatchList *batches, Batch *batch)
{
    list_push(arena, batches, batch_copy(arena, batch));
}
