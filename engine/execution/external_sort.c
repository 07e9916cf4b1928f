/* Runs are written in blocks, and the last row of each block, its fence, stays in memory. The sorted fences cut the
 * whole order into ranges that fit memory. A range is one morsel: it loads the blocks that reach into it, sorts them,
 * and gives the rows between its two fences. The sort is stable, so equal rows fall on one side of a fence or the
 * other consistently. */
#include "engine/execution/external_sort.h"
#include "engine/base/parallel.h"
#include "engine/execution/sort.h"
#include "engine/execution/spill.h"

enum { BLOCK_BYTES = 128 << 10 };

typedef struct Block {
    Spilled place;
    Batch *fence;
    bool ends_run;
    size_t rank; /* of its fence among all */
} Block;
typedef LIST(Block) Blocks;

typedef struct SortedRuns {
    Overflow overflow;
    Source source;
    ExprList columns;
    SortOrders order;
    SpillFile *file;
    Arena **arenas;
    Blocks *lanes, blocks;
    size_t range_blocks;
} SortedRuns;

static bool write_run(Overflow *overflow, Context *cx, KeptBatches kept)
{
    SortedRuns *runs = (SortedRuns *)overflow;
    Arena *arena = runs->arenas[cx->lane];
    Rows rows;
    const uint32_t *sorted;
    if (!rows_from_batches(cx, batches_of(cx->arena, kept), runs->columns, false, &rows) ||
        !(sorted = sort_rows(cx, &rows, runs->order)))
        return false;
    Context writing = context_fork(cx, arena_child(cx->arena));
    for (size_t first = 0, count = 64; first < rows.count; arena_reset(writing.arena)) {
        count = MIN(count, rows.count - first);
        Batch *batch = rows_batch(writing.arena, &rows, sorted, first, count);
        first += count;
        Block block = {.fence = batch_copy(arena, batch_slice(writing.arena, batch, count - 1, 1)),
                       .ends_run = first == rows.count};
        if (!spill_write(runs->file, &writing, batch, &block.place))
            return error_store(cx, &writing.error);
        list_push(arena, &runs->lanes[cx->lane], block);
        count = MIN(count * BLOCK_BYTES / block.place.size + 1, BATCH_ROWS);
    }
    return true;
}

Overflow *sorted_runs_create(Context *cx, ExprList columns, SortOrders order)
{
    return &MAKE(cx->arena, SortedRuns, {write_run, SORT_BYTES_PER_ROW}, .columns = columns, .order = order,
                 .file = spill_file_create(cx), .arenas = lane_arenas(cx),
                 .lanes = NEW_ARRAY(cx->arena, Blocks, parallel_width(cx)))
                ->overflow;
}

typedef struct Range {
    Rows rows;
    const uint32_t *sorted;
    Span span;
} Range;

/* The range has the rows after the fence ranked low - 1, up to and including that ranked high - 1. */
static void *begin_range(Source *source, Context *cx, size_t morsel)
{
    const SortedRuns *runs = CONTAINER_OF(source, SortedRuns, source);
    size_t low = morsel * runs->range_blocks, high = MIN(low + runs->range_blocks, runs->blocks.count);
    size_t loaded = 0, low_row = SIZE_MAX, high_row = SIZE_MAX;
    BatchList batches = {0};
    for (size_t i = 0; i < runs->blocks.count; i++) {
        const Block *block = &runs->blocks.items[i];
        bool starts_after = i > 0 && !block[-1].ends_run && block[-1].rank >= high - 1;
        if (block->rank + 1 < low || starts_after)
            continue;
        Batch *batch = spill_read(runs->file, cx, block->place);
        if (!batch)
            return NULL;
        list_push(cx->arena, &batches, batch);
        loaded += batch->count;
        low_row = block->rank + 1 == low ? loaded - 1 : low_row;
        high_row = block->rank + 1 == high ? loaded - 1 : high_row;
    }
    Range *range = NEW(cx->arena, Range);
    if (!rows_from_batches(cx, batches, runs->columns, false, &range->rows) ||
        !(range->sorted = sort_rows(cx, &range->rows, runs->order)))
        return NULL;
    for (size_t i = 0; i < loaded; i++) {
        range->span.next = range->sorted[i] == low_row ? i + 1 : range->span.next;
        range->span.end = range->sorted[i] == high_row ? i + 1 : range->span.end;
    }
    range->rows.width = source->node->output.count;
    return range;
}

static bool next_in_range(Source *source, Context *cx, void *cursor, Batch **batch)
{
    Range *range = cursor;
    size_t first, count = span_take(&range->span, &first);
    *batch = count ? rows_batch(cx->arena, &range->rows, range->sorted, first, count) : NULL;
    return true;
}

Source *sorted_runs_source(Overflow *overflow, Context *cx, const Physical *node)
{
    SortedRuns *runs = (SortedRuns *)overflow;
    BatchList fences = {0};
    size_t run_count = 0, bytes = 0;
    for (size_t lane = 0; lane < parallel_width(cx); lane++) {
        FOR_EACH (block, runs->lanes[lane]) {
            list_push(cx->arena, &runs->blocks, block);
            list_push(cx->arena, &fences, block.fence);
            run_count += block.ends_run;
            bytes += 2 * block.place.size + block.place.rows * (SORT_BYTES_PER_ROW + sizeof(Value));
        }
    }
    Rows rows;
    const uint32_t *sorted;
    if (!rows_from_batches(cx, fences, runs->columns, false, &rows) || !(sorted = sort_rows(cx, &rows, runs->order)))
        return NULL;
    for (size_t rank = 0; rank < rows.count; rank++)
        runs->blocks.items[sorted[rank]].rank = rank;

    /* Each range also loads about one block of every run for only some of its rows. */
    size_t affordable = spill_allowance(cx) / (bytes / rows.count);
    runs->range_blocks = MIN(MAX(affordable, 2 * run_count) - run_count, 8 * run_count);
    runs->source =
        (Source){node, divide_up(rows.count, runs->range_blocks), .begin = begin_range, .next = next_in_range};
    return &runs->source;
}
