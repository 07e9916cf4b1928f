/* Common table expressions: With computes one, Recursive computes one round by round, and SharedScan reads either. */
#include "engine/base/parallel.h"
#include "engine/execution/group_table.h"
#include "engine/execution/operators.h"
#include "engine/execution/spill.h"
#include "engine/execution/stream.h"

enum { BATCHES_PER_MORSEL = 4 };

/* What a SharedScan reads: batches in memory, or else on disk with their places as `extra`. */
typedef struct SharedRows {
    Overflow overflow;
    BatchList batches;
    SpillFile *file;
    Arena **arenas;
    KeptBatches *lanes, spilled;
} SharedRows;

static size_t shared_batch_count(const SharedRows *rows)
{
    return rows->batches.count + rows->spilled.count;
}

static bool spill_shared(Overflow *overflow, Context *cx, KeptBatches kept)
{
    SharedRows *rows = (SharedRows *)overflow;
    Arena *arena = rows->arenas[cx->lane];
    for (size_t i = 0; i < kept.count; arena_reset(cx->arena), i++) {
        Spilled *place = NEW(arena, Spilled);
        if (!spill_write(rows->file, cx, kept.items[i].batch, place))
            return false;
        list_push(arena, &rows->lanes[cx->lane], (KeptBatch){kept.items[i].morsel, .extra = place});
    }
    return true;
}

static bool open_with(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    SharedRows *rows = MAKE(cx->arena, SharedRows, {spill_shared}, .file = spill_file_create(cx),
                            .arenas = lane_arenas(cx), .lanes = NEW_ARRAY(cx->arena, KeptBatches, parallel_width(cx)));
    if (!batches_collect(cx, scope, (Collection){base, base->children.items[0], .overflow = &rows->overflow},
                         &rows->batches))
        return false;
    rows->spilled = kept_batches_merge(cx, rows->lanes, parallel_width(cx));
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
    return MAKE(cx->arena, Span, first,
                MIN(first + BATCHES_PER_MORSEL, shared_batch_count(((SharedScan *)source)->rows)));
}

static bool next_shared(Source *source, Context *cx, void *cursor, Batch **batch)
{
    const SharedScan *scan = (SharedScan *)source;
    Span *span = cursor;
    *batch = NULL;
    if (span->next == span->end)
        return true;
    const SharedRows *rows = scan->rows;
    size_t at = span->next++;
    const Batch *whole = rows->spilled.count
                             ? spill_read(rows->file, cx, *(const Spilled *)rows->spilled.items[at].extra)
                             : rows->batches.items[at];
    *batch = whole ? batch_view(cx->arena, whole, scan->columns, source->node->output.count) : NULL;
    return whole != NULL;
}

static bool open_shared_scan(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const SharedNode *node = (const SharedNode *)base;
    const SharedRows *rows = scope_find(scope, node->id);
    Source source = {base, divide_up(shared_batch_count(rows), BATCHES_PER_MORSEL), .begin = begin_shared,
                     .next = next_shared};
    SharedScan *scan = MAKE(cx->arena, SharedScan, source, rows, NEW_ARRAY(cx->arena, size_t, base->output.count));
    for (size_t i = 0; i < base->output.count; i++)
        scan->columns[i] = (size_t)node->columns[i];
    pipeline_add_source(cx, pipeline, &scan->source);
    return true;
}

/* One run of the first or the recursive term, and the rows that it has given. */
typedef struct Round {
    Arena *arena, *rows_arena;
    SharedRows rows;
    Stream *stream;
} Round;

/* Rows are given as they are found, so a LIMIT above ends a recursion that has no end of its own. */
typedef struct Recursion {
    Source source;
    const Scope *scope;
    GroupTable *seen;
    Round rounds[2];
    size_t round_count;
} Recursion;

static bool start_round(Recursion *recursion, Context *cx)
{
    const SharedNode *node = (const SharedNode *)recursion->source.node;
    size_t number = recursion->round_count++;
    Round *round = &recursion->rounds[number % 2], *previous = &recursion->rounds[(number + 1) % 2];
    arena_reset(previous->arena);
    arena_reset(round->rows_arena);
    round->rows.batches = (BatchList){0};
    Context opening = context_fork(cx, round->arena);
    const Scope *scope = scope_bind(&opening, scope_for_round(&opening, recursion->scope), node->id, &previous->rows);
    round->stream = stream_open(&opening, scope, node->base.children.items[number > 0], NULL);
    return round->stream || error_store(cx, &opening.error);
}

static bool next_recursive(Source *source, Context *cx, void *cursor, Batch **batch)
{
    Recursion *recursion = (Recursion *)source;
    if (recursion->round_count == 0 && !start_round(recursion, cx))
        return false;
    for (;;) {
        Round *round = &recursion->rounds[(recursion->round_count - 1) % 2];
        if (!stream_next(round->stream, cx, batch))
            return false;
        if (!*batch && round->rows.batches.count == 0)
            return true;
        if (!*batch) {
            if (!context_check(cx) || !start_round(recursion, cx))
                return false;
            continue;
        }
        if (recursion->seen) {
            Selection *fresh;
            *batch = batch_detach(cx->arena, *batch);
            group_table_add(recursion->seen, cx->arena, *batch, &fresh);
            *batch = batch_select(cx->arena, *batch, fresh);
        }
        if ((*batch)->count) {
            Batch *kept = batch_detach(round->rows_arena, *batch);
            list_push(round->rows_arena, &round->rows.batches, kept);
            *batch = batch_view(cx->arena, kept, NULL, kept->width);
        }
        return true;
    }
}

static bool open_recursive(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    Recursion *recursion = MAKE(cx->arena, Recursion, {base, 1, .next = next_recursive}, scope);
    if (((const SharedNode *)base)->distinct)
        recursion->seen = group_table_create(arena_child(cx->arena), base->output, base->output.count, base->rows);
    for (size_t i = 0; i < COUNT_OF(recursion->rounds); i++)
        recursion->rounds[i] = (Round){arena_child(cx->arena), arena_child(cx->arena)};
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
