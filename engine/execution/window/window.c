/* The Window operator: sorts its input, then computes the calls as spans of it are read, on all lanes. */
#include "engine/execution/window/calls.h"

typedef struct Window {
    Source source;
    WindowInput input;
    const RunningTotals **totals; /* for each call, if it has them */
    bool slides;                  /* a call carries state from row to row, so a partition must stay on one lane */
} Window;

typedef struct Cursor {
    Span span;
    SlidingAggregate **sliding;
} Cursor;

static size_t next_partition_start(Runs partitions, size_t row)
{
    return row == 0 ? 0 : partitions.starts[run_of_row(partitions, row - 1) + 1];
}

static void *begin_window(Source *source, Context *cx, size_t morsel)
{
    const Window *window = (Window *)source;
    const WindowNode *node = window->input.node;
    Span span = *span_of_morsel(cx->arena, morsel, window->input.rows.count);
    if (window->slides)
        span = (Span){next_partition_start(window->input.partitions, span.next),
                      next_partition_start(window->input.partitions, span.end)};
    Cursor *cursor = MAKE(cx->arena, Cursor, span, NEW_ARRAY(cx->arena, SlidingAggregate *, node->calls.count));
    for (size_t i = 0; i < node->calls.count; i++)
        if (node->calls.items[i].expr->function->aggregate && !window->totals[i])
            cursor->sliding[i] = sliding_aggregate_create(cx->arena, &window->input, &node->calls.items[i]);
    return cursor;
}

static bool next_window(Source *source, Context *cx, void *state, Batch **batch)
{
    const Window *window = (Window *)source;
    const WindowInput *input = &window->input;
    const WindowNode *node = input->node;
    Cursor *cursor = state;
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
    Window *window = MAKE(cx->arena, Window, {base, .begin = begin_window, .next = next_window}, {node},
                          NEW_ARRAY(cx->arena, const RunningTotals *, node->calls.count));
    if (!rows_collect(cx, scope, base, base->children.items[0], NULL, false, &window->input.rows) ||
        !window_input_prepare(cx, &window->input))
        return false;
    for (size_t i = 0; i < node->calls.count; i++) {
        const WindowCall *call = &node->calls.items[i];
        if (call->expr->function->aggregate &&
            !(window->totals[i] = running_totals_create(cx->arena, &window->input, call)))
            window->slides = true;
    }
    window->source.morsels = divide_up(window->input.rows.count, SPAN_ROWS);
    pipeline_add_source(cx, pipeline, &window->source);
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
