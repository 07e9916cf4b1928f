#include "engine/execution/limit.h"
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"
#include "engine/execution/stream.h"
#include "engine/vector/keys.h"

bool row_window_evaluate(Context *cx, const Scope *scope, const Code *code, RowWindow *window)
{
    Batch *values = code_evaluate(cx, scope, code);
    if (!values)
        return false;
    Datum count = vector_datum(batch_column(values, 0), 0), offset = vector_datum(batch_column(values, 1), 0);
    if (offset.value.integer < 0)
        return fail(cx, SQLSTATE_INVALID_ROW_COUNT_IN_OFFSET, "OFFSET must not be negative");
    if (count.value.integer < 0)
        return fail(cx, SQLSTATE_INVALID_ROW_COUNT_IN_LIMIT, "LIMIT must not be negative");
    *window = (RowWindow){count.is_null ? UINT64_MAX : (uint64_t)count.value.integer, (uint64_t)offset.value.integer};
    return true;
}

typedef struct Limit {
    Source source;
    Stream *input;
    RowWindow left;
    Machine *ties;
    Batch *last_keys; /* WITH TIES: those of the last row counted, until a row differs */
} Limit;

/* How many of the rows from `first` on equal the last one counted. */
static size_t count_ties(Limit *limit, Arena *scratch, Batch *keys, size_t first)
{
    size_t n = keys->count - first, tied = 0;
    uint64_t *mask = mask_of_all(scratch, n);
    for (size_t i = 0; i < keys->width; i++) {
        const Vector *last = batch_column(limit->last_keys, i);
        Vector rest = vector_slice(batch_column(keys, i), first);
        Vector repeated = vector_repeat(scratch, last->type, vector_datum(last, 0), n);
        mask_keep_equal(scratch, mask, &rest, &repeated, n);
    }
    while (tied < n && mask_test(mask, tied))
        tied++;
    if (tied < n)
        limit->last_keys = NULL;
    return tied;
}

static bool next_limited(Source *source, Context *cx, void *cursor, Batch **batch)
{
    Limit *limit = (Limit *)source;
    *batch = NULL;
    if (limit->left.count == 0 && !limit->last_keys)
        return true;
    Batch *input;
    if (!stream_next(limit->input, cx, &input))
        return false;
    if (!input)
        return true;
    size_t skipped = MIN(limit->left.offset, input->count), taken = MIN(limit->left.count, input->count - skipped);
    limit->left.offset -= skipped;
    limit->left.count -= taken;
    if (limit->ties && limit->left.count == 0) {
        Batch *keys = machine_project(limit->ties, cx, input);
        if (!keys)
            return false;
        if (taken)
            limit->last_keys = batch_copy(cx->home, batch_slice(cx->arena, keys, skipped + taken - 1, 1));
        taken += count_ties(limit, cx->arena, keys, skipped + taken);
    }
    *batch = batch_slice(cx->arena, input, skipped, taken);
    return true;
}

static bool open_limit(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const LimitNode *node = (const LimitNode *)base;
    Limit *limit = MAKE(cx->arena, Limit, {base, 1, .next = next_limited}, .ties = machine_open(cx, scope, node->ties));
    if (!row_window_evaluate(cx, scope, node->limit, &limit->left))
        return false;
    if (limit->left.count == 0)
        return true;
    pipeline_add_source(cx, pipeline, &limit->source);
    limit->input = stream_open(cx, scope, base->children.items[0], NULL);
    return limit->input != NULL;
}

static void describe_limit(Context *cx, const Physical *base, Buffer *out)
{
    const LimitNode *node = (const LimitNode *)base;
    static const char *const labels[] = {"count ", ", offset "};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        buffer_add_string(out, labels[i]);
        expr_print(cx, node->limit->exprs.items[i], out);
    }
    if (node->ties)
        buffer_add_string(out, ", with ties");
}

const Operator limit_operator = {"Limit", open_limit, describe_limit};
