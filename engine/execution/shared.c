/* Common table expressions: With computes one, Recursive computes one round by round, and SharedScan reads either. */
#include "engine/base/parallel.h"
#include "engine/execution/first_rows.h"
#include "engine/execution/operators.h"
#include "engine/execution/spool.h"
#include "engine/execution/stream.h"

enum { BATCHES_PER_MORSEL = 4 };

typedef struct SharedBatch {
    const Spool *spool;
    size_t number;
} SharedBatch;

/* What a SharedScan reads: batches in order, each with a SharedBatch as its `extra`. */
typedef KeptBatches SharedRows;

static bool share_batch(Context *cx, Spool *spool, SharedRows *rows, Batch *batch, uint64_t morsel)
{
    list_push(spool->arena, rows,
              (KeptBatch){morsel, .extra = MAKE(spool->arena, SharedBatch, spool, spool_count(spool))});
    return spool_add(spool, cx, batch);
}

typedef struct WithSink {
    Sink sink;
    Spool *spools; /* these two, for each lane */
    SharedRows *lanes;
} WithSink;

static bool consume_shared(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    WithSink *with = (WithSink *)sink;
    return share_batch(cx, &with->spools[cx->lane], &with->lanes[cx->lane], batch, morsel);
}

static bool open_with(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    size_t width = parallel_width(cx);
    WithSink with = {
        {{consume_shared}, base}, NEW_ARRAY(cx->arena, Spool, width), NEW_ARRAY(cx->arena, SharedRows, width)};
    for (size_t lane = 0; lane < width; lane++)
        with.spools[lane].arena = arena_child(cx->arena);
    if (!pipeline_drain(cx, scope, base->children.items[0], &with.sink))
        return false;
    SharedRows *rows = NEW(cx->arena, SharedRows);
    *rows = kept_batches_merge(cx, with.lanes, width);
    return pipeline_open(cx, scope_bind(cx, scope, ((const SharedNode *)base)->id, rows), base->children.items[1],
                         pipeline);
}

typedef struct SharedScan {
    Source source;
    const SharedRows *rows;
    size_t *columns;
} SharedScan;

static void *begin_shared(Source *source, Context *cx, size_t morsel)
{
    size_t first = morsel * BATCHES_PER_MORSEL;
    return MAKE(cx->arena, Span, first, MIN(first + BATCHES_PER_MORSEL, ((SharedScan *)source)->rows->count));
}

static bool next_shared(Source *source, Context *cx, void *cursor, Batch **batch)
{
    const SharedScan *scan = (SharedScan *)source;
    Span *span = cursor;
    *batch = NULL;
    if (span->next == span->end)
        return true;
    const SharedBatch *shared = scan->rows->items[span->next++].extra;
    const Batch *whole = spool_read(shared->spool, cx, shared->number);
    *batch = whole ? batch_view(cx->arena, whole, scan->columns, source->node->output.count) : NULL;
    return whole != NULL;
}

static bool open_shared_scan(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const SharedNode *node = (const SharedNode *)base;
    const SharedRows *rows = scope_find(scope, node->id);
    Source source = {base, divide_up(rows->count, BATCHES_PER_MORSEL), .begin = begin_shared, .next = next_shared};
    SharedScan *scan = MAKE(cx->arena, SharedScan, source, rows, NEW_ARRAY(cx->arena, size_t, base->output.count));
    for (size_t i = 0; i < base->output.count; i++)
        scan->columns[i] = (size_t)node->columns[i];
    pipeline_add_source(cx, pipeline, &scan->source);
    return true;
}

/* One run of the first or the recursive term, and the rows that it has given. */
typedef struct Round {
    Arena *arena;
    Spool spool;
    SharedRows rows;
    Stream *stream;
} Round;

/* Rows are given as they are found, so a LIMIT above ends a recursion that has no end of its own. */
typedef struct Recursion {
    Source source;
    const Scope *scope;
    FirstRows *firsts; /* with UNION */
    size_t late_given;
    Round rounds[2];
    size_t round_count;
} Recursion;

static bool start_round(Recursion *recursion, Context *cx)
{
    const SharedNode *node = (const SharedNode *)recursion->source.node;
    size_t number = recursion->round_count++;
    Round *round = &recursion->rounds[number % 2], *previous = &recursion->rounds[(number + 1) % 2];
    arena_reset(previous->arena);
    arena_reset(round->spool.arena);
    round->spool = (Spool){round->spool.arena};
    round->rows = (SharedRows){0};
    Context opening = context_fork(cx, round->arena);
    const Scope *scope = scope_bind(&opening, scope_for_round(&opening, recursion->scope), node->id, &previous->rows);
    round->stream = stream_open(&opening, scope, node->base.children.items[number > 0], NULL);
    return round->stream || error_store(cx, &opening.error);
}

/* The round's next rows that are new, of which there may be none; NULL at its end. */
static bool next_in_round(Recursion *recursion, Context *cx, Round *round, Batch **batch)
{
    if (!stream_next(round->stream, cx, batch))
        return false;
    if (*batch) {
        *batch = batch_detach(cx->arena, *batch);
        if (recursion->firsts && !first_rows_add(recursion->firsts, cx, *batch, batch))
            return false;
        *batch = *batch ? *batch : batch_create(cx->arena, 0, 0);
        return true;
    }
    size_t late = 0;
    if (recursion->firsts && !first_rows_judge(recursion->firsts, cx, &late))
        return false;
    return recursion->late_given == late || (*batch = first_rows_late(recursion->firsts, cx, recursion->late_given++));
}

static bool next_recursive(Source *source, Context *cx, void *cursor, Batch **batch)
{
    Recursion *recursion = (Recursion *)source;
    if (recursion->round_count == 0 && !start_round(recursion, cx))
        return false;
    for (;;) {
        Round *round = &recursion->rounds[(recursion->round_count - 1) % 2];
        if (!next_in_round(recursion, cx, round, batch))
            return false;
        if (*batch)
            return (*batch)->count == 0 || share_batch(cx, &round->spool, &round->rows, *batch, 0);
        if (round->rows.count == 0)
            return true;
        if (!context_check(cx) || !start_round(recursion, cx))
            return false;
    }
}

static bool open_recursive(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    Recursion *recursion = MAKE(cx->arena, Recursion, {base, 1, .next = next_recursive}, scope);
    if (((const SharedNode *)base)->distinct)
        recursion->firsts = first_rows_create(arena_child(cx->arena), base->output, base->rows);
    for (size_t i = 0; i < COUNT_OF(recursion->rounds); i++)
        recursion->rounds[i] = (Round){arena_child(cx->arena), {arena_child(cx->arena)}};
    pipeline_add_source(cx, pipeline, &recursion->source);
    return true;
}

static void describe_shared(Context *cx, const Physical *base, Buffer *out)
{
    const SharedNode *node = (const SharedNode *)base;
    buffer_printf(out, "%s#%u", node->name ? node->name : "", node->id);
    if (base->op == &shared_scan_operator) {
        buffer_add_char(out, ' ');
        exprs_print(cx, base->output, out);
    }
}

const Operator with_operator = {"With", open_with, describe_shared};
const Operator recursive_operator = {"Recursive", open_recursive, describe_shared};
const Operator shared_scan_operator = {"SharedScan", open_shared_scan, describe_shared};
