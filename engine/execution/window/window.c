/* The Window operator: sorts its input, then computes the calls as spans of it are read, on all lanes.
 * Rows that do not fit memory are first hashed by their PARTITION BY keys, and each morsel is then a window of its own.
 * One that still does not fit, like one with no such keys, is sorted on disk and paged. */
#include "engine/execution/partitions.h"
#include "engine/execution/sort.h"
#include "engine/execution/sort_buffer.h"
#include "engine/execution/window/calls.h"

typedef struct Window {
    Source source;
    WindowInput input;
    const RunningTotals **totals; /* for each call, if it has them */
    bool slides;                  /* a call carries state over many rows, so a partition must stay on one lane */
    const Partitions *spilled;
} Window;

typedef struct Cursor {
    const Window *window;
    Span span;
    SlidingAggregate **sliding;
} Cursor;

static size_t next_partition_start(Runs partitions, size_t row)
{
    return row == 0 ? 0 : partitions.starts[run_of_row(partitions, row - 1) + 1];
}

static Cursor *cursor_create(Context *cx, const Window *window, Span span)
{
    const WindowNode *node = window->input.node;
    Cursor *cursor = MAKE(cx->arena, Cursor, window, span, NEW_ARRAY(cx->arena, SlidingAggregate *, node->calls.count));
    for (size_t i = 0; i < node->calls.count; i++)
        if (node->calls.items[i].expr->function->aggregate && !window->totals[i] &&
            !moving_extreme_applies(&window->input, &node->calls.items[i]))
            cursor->sliding[i] = sliding_aggregate_create(cx->arena, &window->input, &node->calls.items[i]);
    return cursor;
}

static void *begin_span(Source *source, Context *cx, size_t morsel)
{
    const Window *window = (Window *)source;
    Span span = *span_of_morsel(cx->arena, morsel, window->input.rows.count);
    if (window->slides)
        span = (Span){next_partition_start(window->input.partitions, span.next),
                      next_partition_start(window->input.partitions, span.end)};
    return cursor_create(cx, window, span);
}

static bool prepare(Context *cx, Window *window)
{
    const WindowNode *node = window->input.node;
    if (!window_input_prepare(cx, &window->input))
        return false;
    window->totals = NEW_ARRAY(cx->arena, const RunningTotals *, node->calls.count);
    for (size_t i = 0; i < node->calls.count; i++) {
        const WindowCall *call = &node->calls.items[i];
        if (call->expr->function->aggregate &&
            !(window->totals[i] = running_totals_create(cx->arena, &window->input, call)))
            window->slides |= window->input.paged || !frame_is_short(&window->input, call);
    }
    return true;
}

static ExprList input_columns(const Window *window)
{
    return window->input.node->base.children.items[0]->output;
}

/* What the calls need beside the sort. */
static size_t call_bytes_per_row(const WindowNode *node)
{
    return node->calls.count * sizeof(Value);
}

static bool page_input(Context *cx, Window *window, Stream *sorted, size_t rows)
{
    window->input.paged = paged_rows_create(cx, input_columns(window), sorted, rows, &window->input.rows);
    return window->input.paged != NULL;
}

static bool read_partition(Context *cx, PartitionReader reader, SortBuffer *buffer)
{
    Context reading = context_fork(cx, cx->home);
    reading.arena = arena_child(buffer->arena);
    for (Batch *batch; partition_read(&reader, &reading, &batch); arena_reset(reading.arena)) {
        if (!batch)
            return true;
        if (!sort_buffer_add(buffer, &reading, batch))
            break;
    }
    return error_store(cx, &reading.error);
}

static bool load_partition(Context *cx, Window *window, PartitionReader reader)
{
    const WindowNode *node = window->input.node;
    SortBuffer buffer = sort_buffer_make(arena_child(cx->arena), input_columns(window),
                                         window_sort_orders(cx->arena, node), call_bytes_per_row(node));
    if (!read_partition(cx, reader, &buffer))
        return false;
    if (!buffer.runs)
        return rows_from_batches(cx, batches_of(cx->arena, buffer.kept), buffer.columns, false, &window->input.rows);
    Context sorting = context_fork(cx, buffer.arena);
    Stream *sorted = sort_buffer_stream(&buffer, &sorting);
    bool paged = sorted ? page_input(cx, window, sorted, buffer.rows) : error_store(cx, &sorting.error);
    arena_free(buffer.arena);
    return paged;
}

static void *begin_spilled(Source *source, Context *cx, size_t morsel)
{
    const Window *whole = (Window *)source;
    Window *window = MAKE(cx->arena, Window, .input = {whole->input.node});
    if (!load_partition(cx, window, partition_reader(whole->spilled, morsel)) || !prepare(cx, window))
        return NULL;
    return cursor_create(cx, window, (Span){0, window->input.rows.count});
}

static bool compute_call(Context *cx, const Cursor *cursor, const Places *places, size_t index, Vector *result)
{
    const WindowCall *call = &places->input->node->calls.items[index];
    if (!call->expr->function->aggregate)
        return window_function_compute(cx, places, call, result);
    if (cursor->window->totals[index])
        return running_totals_compute(cursor->window->totals[index], cx, places, result);
    return cursor->sliding[index] ? sliding_aggregate_compute(cursor->sliding[index], cx, places, result)
                                  : moving_extreme_compute(cx, places, call, result);
}

static bool next_window(Source *source, Context *cx, void *state, Batch **batch)
{
    Cursor *cursor = state;
    const Window *window = cursor->window;
    const WindowInput *input = &window->input;
    const WindowNode *node = input->node;
    size_t first, count = span_take(&cursor->span, &first);
    *batch = NULL;
    if (count == 0)
        return true;
    *batch = batch_create(cx->arena, count, node->base.output.count);
    Selection *in_order = input->order ? selection_of_rows(cx->arena, input->order + first, count) : NULL;
    for (size_t i = 0; i < node->kept; i++) {
        if (input->sorted[i].type)
            batch_set(*batch, i, vector_slice(&input->sorted[i], first));
        else
            (*batch)->columns[i] = (BatchColumn){&input->rows.columns[i], in_order};
    }
    Places places = places_of(cx->arena, input, first, count);
    for (size_t i = 0; i < node->calls.count; i++) {
        Vector result;
        if (!compute_call(cx, cursor, &places, i, &result))
            return false;
        batch_set(*batch, node->kept + i, result);
    }
    return true;
}

static bool collect(Context *cx, const Scope *scope, Window *window, Overflow *overflow)
{
    const Physical *node = &window->input.node->base;
    overflow->bytes_per_row += call_bytes_per_row(window->input.node);
    return rows_collect(cx, scope, (Collection){node, node->children.items[0], .overflow = overflow}, false,
                        &window->input.rows);
}

static bool collect_partitions(Context *cx, const Scope *scope, Window *window)
{
    Positions keys = {0};
    FOR_EACH (key, window->input.node->partition)
        list_push(cx->arena, &keys, key.column);
    PartitionOverflow overflow = partition_overflow(cx, input_columns(window), keys, SORT_BYTES_PER_ROW);
    if (!collect(cx, scope, window, &overflow.base))
        return false;
    window->spilled = overflow.base.happened ? overflow.partitions : NULL;
    return !window->spilled || partitions_close(overflow.partitions, cx, overflow.base.bytes_per_row);
}

static bool collect_whole(Context *cx, const Scope *scope, Window *window)
{
    Context sorting = context_fork(cx, arena_child(cx->arena));
    Overflow *runs = sorted_runs_create(&sorting, input_columns(window), window->input.node->order);
    if (!collect(cx, scope, window, runs))
        return false;
    if (runs->happened) {
        Source *sorted = sorted_runs_source(runs, &sorting, NULL, input_columns(window).count);
        if (!sorted)
            return error_store(cx, &sorting.error);
        if (!page_input(cx, window, stream_of_source(&sorting, sorted), sorted_runs_rows(runs)))
            return false;
    }
    arena_free(sorting.arena);
    return true;
}

static bool open_window(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const WindowNode *node = (const WindowNode *)base;
    Window *window = MAKE(cx->arena, Window, {base, .begin = begin_span, .next = next_window}, {node});
    pipeline_add_source(cx, pipeline, &window->source);
    if (!(node->partition.count ? collect_partitions : collect_whole)(cx, scope, window))
        return false;
    if (window->spilled) {
        window->source.begin = begin_spilled;
        window->source.morsels = PARTITION_COUNT * partitions_shares(window->spilled);
        return true;
    }
    window->source.morsels = divide_up(window->input.rows.count, SPAN_ROWS);
    return prepare(cx, window);
}

static void describe_window(Context *cx, const Physical *base, Buffer *out)
{
    const WindowNode *node = (const WindowNode *)base;
    ExprList columns = base->children.items[0]->output, calls = {0}, partition = {0};
    for (size_t i = 0; i < node->calls.count; i++)
        list_push(cx->arena, &calls, node->calls.items[i].expr);
    for (size_t i = 0; i < node->partition.count; i++)
        list_push(cx->arena, &partition, columns.items[node->partition.items[i].column]);
    exprs_print(cx, calls, out);
    buffer_add_string(out, ", partition ");
    exprs_print(cx, partition, out);
    buffer_add_string(out, ", order ");
    sort_orders_print(cx, node->order, columns, out);
}

const Operator window_operator = {"Window", open_window, describe_window};
