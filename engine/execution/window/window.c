/* The Window operator: sorts its input, then computes the calls as spans of it are read, on all lanes. */
#include "engine/execution/partitions.h"
#include "engine/execution/sort.h"
#include "engine/execution/window/calls.h"

typedef struct Window {
    Source source;
    WindowInput input;
    const RunningTotals **totals; /* for each call, if it has them */
    bool slides;                  /* a call carries state from row to row, so a partition must stay on one lane */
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
        if (node->calls.items[i].expr->function->aggregate && !window->totals[i])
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
            window->slides = true;
    }
    return true;
}

/* Rows that did not fit memory were hashed by their PARTITION BY keys, and each morsel is a window of its own. */
static void *begin_spilled(Source *source, Context *cx, size_t morsel)
{
    const Window *whole = (Window *)source;
    Window *window = MAKE(cx->arena, Window, .input = {whole->input.node});
    PartitionReader reader = partition_reader(whole->spilled, morsel);
    bool ended;
    if (!partition_load(&reader, cx, SIZE_MAX, false, &window->input.rows, &ended) || !prepare(cx, window))
        return NULL;
    return cursor_create(cx, window, (Span){0, window->input.rows.count});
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
    Selection *in_order = selection_of_rows(cx->arena, input->order + first, count);
    for (size_t i = 0; i < node->kept; i++) {
        if (input->sorted[i].type)
            batch_set(*batch, i, vector_slice(&input->sorted[i], first));
        else
            (*batch)->columns[i] = (BatchColumn){&input->rows.columns[i], in_order};
    }
    Places places = places_of(cx->arena, input, first, count);
    for (size_t i = 0; i < node->calls.count; i++) {
        Vector result;
        bool computed = window->totals[i]    ? running_totals_compute(window->totals[i], cx, &places, &result)
                        : cursor->sliding[i] ? sliding_aggregate_compute(cursor->sliding[i], cx, &places, &result)
                                             : window_function_compute(cx, &places, &node->calls.items[i], &result);
        if (!computed)
            return false;
        batch_set(*batch, node->kept + i, result);
    }
    return true;
}

static bool open_window(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const WindowNode *node = (const WindowNode *)base;
    const Physical *input = base->children.items[0];
    Window *window = MAKE(cx->arena, Window, {base, .begin = begin_span, .next = next_window}, {node});
    pipeline_add_source(cx, pipeline, &window->source);
    Positions keys = {0};
    FOR_EACH (key, node->partition)
        list_push(cx->arena, &keys, key.column);
    size_t bytes_per_row = SORT_BYTES_PER_ROW + node->calls.count * sizeof(Value);
    PartitionOverflow overflow = partition_overflow(cx, input->output, keys, bytes_per_row);
    if (!rows_collect(cx, scope, (Collection){base, input, .overflow = keys.count ? &overflow.base : NULL}, false,
                      &window->input.rows))
        return false;
    if (!overflow.base.happened) {
        window->source.morsels = divide_up(window->input.rows.count, SPAN_ROWS);
        return prepare(cx, window);
    }
    if (!partitions_close(overflow.partitions, cx, bytes_per_row))
        return false;
    window->spilled = overflow.partitions;
    window->source.begin = begin_spilled;
    window->source.morsels = PARTITION_COUNT * partitions_shares(window->spilled);
    return true;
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
