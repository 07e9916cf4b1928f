/* The Sort and TopN operators. */
#include "engine/base/parallel.h"
#include "engine/codegen/compare.h"
#include "engine/execution/external_sort.h"
#include "engine/execution/limit.h"
#include "engine/execution/sort.h"
#include "engine/execution/spill.h"

enum { MOST_TOP_ROWS = 1 << 18, LEAST_SURPLUS = 1024 };

static bool emit_sorted(Context *cx, const SortNode *node, Rows rows, size_t most, Pipeline *pipeline)
{
    const uint32_t *order = sort_rows(cx, &rows, node->order);
    if (!order)
        return false;
    rows.count = MIN(rows.count, most);
    rows.width = node->base.output.count;
    pipeline_add_source(cx, pipeline, rows_source(cx, &node->base, rows, order));
    return true;
}

static bool emit_runs(Context *cx, const Physical *node, Overflow *runs, Pipeline *pipeline)
{
    Source *merged = sorted_runs_source(runs, cx, node, node->output.count);
    if (merged)
        pipeline_add_source(cx, pipeline, merged);
    return merged != NULL;
}

static bool open_sort(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const SortNode *node = (const SortNode *)base;
    const Physical *input = base->children.items[0];
    Overflow *runs = sorted_runs_create(cx, input->output, node->order);
    Rows rows;
    if (!rows_collect(cx, scope, (Collection){base, input, .overflow = runs}, false, &rows))
        return false;
    return runs->happened ? emit_runs(cx, base, runs, pipeline) : emit_sorted(cx, node, rows, SIZE_MAX, pipeline);
}

/* One lane's candidates. Once it has enough, a row that sorts after the last of them is dropped unread. */
typedef struct Candidates {
    Arena *arena, *spare;
    KeptBatches kept;
    size_t count;
    const Vector *last; /* that row's columns, once there is one */
} Candidates;

typedef struct TopN {
    Sink sink;
    const SortNode *node;
    size_t wanted;
    size_t lane_count;
    Candidates *lanes;
    Overflow *runs; /* for candidates that do not fit memory */
} TopN;

/* Clears the bits of the rows whose key sorts after the bound, or with `only_ties`, differs from it. */
static void keep_up_to(uint64_t *mask, Arena *scratch, const Vector *key, size_t n, SortOrder order,
                       const Vector *bound, bool only_ties)
{
    uint64_t *null = NEW_ARRAY(scratch, uint64_t, mask_words(n));
    if (key->nulls)
        mask_from_bytes(null, key->nulls, n);
    bool bound_is_null = vector_is_null(bound, 0);
    bool nulls_stay = bound_is_null || (order.nulls_first && !only_ties);
    for (size_t i = 0; i < mask_words(n); i++) {
        null[i] &= mask[i];
        mask[i] = bound_is_null && (order.nulls_first || only_ties) ? 0 : mask[i] & ~null[i];
    }
    if (!bound_is_null) {
        Vector limit = vector_constant(scratch, key->type, vector_datum(bound, 0));
        keep_compared(scratch, mask, key,
                      only_ties          ? COMPARE_EQ
                      : order.descending ? COMPARE_GE
                                         : COMPARE_LE,
                      &limit, n);
    }
    for (size_t i = 0; nulls_stay && i < mask_words(n); i++)
        mask[i] |= null[i];
}

/* The rows that sort before the last candidate: each key decides those that the keys before it left tied. */
static Batch *contenders(const TopN *top, const Candidates *lane, Arena *scratch, Batch *batch)
{
    size_t n = batch->count, words = mask_words(n);
    uint64_t *before = memset(mask_of_all(scratch, n), 0, words * sizeof(uint64_t)), *tied = mask_of_all(scratch, n);
    for (size_t i = 0; i < top->node->order.count && mask_count(tied, n); i++) {
        SortOrder order = top->node->order.items[i];
        const Vector *key = batch_column(batch, order.column), *bound = &lane->last[order.column];
        keep_up_to(tied, scratch, key, n, order, bound, false);
        for (size_t word = 0; word < words; word++)
            before[word] |= tied[word];
        if (mask_count(tied, n))
            keep_up_to(tied, scratch, key, n, order, bound, true);
        for (size_t word = 0; word < words; word++)
            before[word] &= ~tied[word];
    }
    return batch_filter(scratch, batch, before);
}

static bool trim(const TopN *top, Candidates *lane, Context *cx)
{
    Rows rows;
    const uint32_t *order;
    if (!rows_from_batches(cx, batches_of(cx->arena, lane->kept), top->node->base.children.items[0]->output, false,
                           &rows) ||
        !(order = sort_rows(cx, &rows, top->node->order)))
        return false;
    Arena *arena = lane->spare;
    Batch *best = batch_copy(arena, rows_batch(cx->arena, &rows, order, 0, top->wanted));
    arena_reset(lane->arena);
    *lane = (Candidates){arena, lane->arena, .count = top->wanted,
                         .last = batch_vectors(batch_slice(arena, best, top->wanted - 1, 1), best->width)};
    list_push(arena, &lane->kept, (KeptBatch){0, best});
    return true;
}

static bool spill_candidates(Context *cx, void *argument, size_t index)
{
    const TopN *top = argument;
    Candidates *lane = &top->lanes[index];
    Context writing = context_fork(cx, lane->arena);
    writing.lane = index;
    top->runs->happened = true;
    if (!top->runs->take(top->runs, &writing, lane->kept))
        return error_store(cx, &writing.error);
    arena_free(lane->arena);
    *lane = (Candidates){lane->arena, lane->spare};
    return true;
}

static bool consume_top(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    TopN *top = (TopN *)sink;
    Candidates *lane = &top->lanes[cx->lane];
    if (lane->last && !(batch = contenders(top, lane, cx->arena, batch)))
        return true;
    list_push(lane->arena, &lane->kept, (KeptBatch){0, batch_copy(lane->arena, batch)});
    lane->count += batch->count;
    size_t held = lane->arena->held;
    if (should_spill(held, top->lane_count * (2 * held + lane->count * SORT_BYTES_PER_ROW)))
        return spill_candidates(cx, top, cx->lane);
    return lane->count < top->wanted + MAX(top->wanted, LEAST_SURPLUS) || trim(top, lane, cx);
}

static bool open_top_n(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const SortNode *node = (const SortNode *)base;
    RowWindow window;
    if (!row_window_evaluate(cx, scope, node->limit, &window))
        return false;
    if (window.count > MOST_TOP_ROWS || window.offset > MOST_TOP_ROWS)
        return open_sort(cx, scope, base, pipeline);
    if (window.count == 0)
        return true;

    size_t width = parallel_width(cx);
    TopN top = {{{consume_top}, base},
                node,
                window.count + window.offset,
                width,
                NEW_ARRAY(cx->arena, Candidates, width),
                sorted_runs_create(cx, base->children.items[0]->output, node->order)};
    for (size_t lane = 0; lane < width; lane++)
        top.lanes[lane] = (Candidates){arena_child(cx->arena), arena_child(cx->arena)};
    if (!pipeline_drain(cx, scope, base->children.items[0], &top.sink))
        return false;
    if (top.runs->happened)
        return parallel_for(cx, width, spill_candidates, &top) && emit_runs(cx, base, top.runs, pipeline);
    BatchList all = {0};
    for (size_t lane = 0; lane < width; lane++)
        FOR_EACH (kept, top.lanes[lane].kept)
            list_push(cx->arena, &all, kept.batch);
    Rows rows;
    return rows_from_batches(cx, all, base->children.items[0]->output, false, &rows) &&
           emit_sorted(cx, node, rows, top.wanted, pipeline);
}

void sort_orders_print(Context *cx, SortOrders orders, ExprList columns, Buffer *out)
{
    ExprList keys = {0};
    for (size_t i = 0; i < orders.count; i++) {
        SortOrder order = orders.items[i];
        list_push(cx->arena, &keys,
                  expr_sort_key(cx, columns.items[order.column], order.descending, order.nulls_first));
    }
    exprs_print(cx, keys, out);
}

static void describe_sort(Context *cx, const Physical *base, Buffer *out)
{
    sort_orders_print(cx, ((const SortNode *)base)->order, base->children.items[0]->output, out);
}

const Operator sort_operator = {"Sort", open_sort, describe_sort};
const Operator top_n_operator = {"TopN", open_top_n, describe_sort};
