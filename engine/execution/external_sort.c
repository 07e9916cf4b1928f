/* Runs are written in blocks, and the last row of each block, its fence, stays in memory. The sorted fences cut the
 * whole order into ranges that fit memory. A range is one morsel: it loads the blocks that reach into it, sorts them,
 * and gives the rows between its two fences. The sort is stable, so equal rows fall on one side of a fence or the
 * other consistently. Each row also carries the number of its morsel, as a last key, since a run has
 * only the morsels that one lane took. Runs that are too many for a range to hold a block of each are first merged
 * into fewer, in the same way. */
#include "engine/execution/external_sort.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include "engine/execution/sort.h"
#include "engine/execution/spill.h"

enum {
    LARGEST_BLOCK = 128 << 10,
    BLOCKS_IN_LIMIT = 1024, /* at least */
    LEAST_FAN_IN = 4,
};

typedef struct Block {
    Spilled place;
    Batch *fence;
    bool ends_run;
    size_t rank; /* of its fence among all */
} Block;
typedef LIST(Block) Blocks;

typedef struct SortedRuns {
    Overflow overflow;
    ExprList columns; /* these two end with the morsel's number */
    SortOrders order;
    size_t lane_count;
    SpillFile *file;
    Arena **arenas;
    Blocks *lanes;
} SortedRuns;

/* The rows whose numbers are sorted[span]. */
typedef struct Range {
    Rows rows;
    const uint32_t *sorted;
    Span span;
} Range;

/* Adds to `blocks`, in the lane's arena. */
static bool write_blocks(const SortedRuns *runs, Context *cx, Range range, Blocks *blocks)
{
    Arena *arena = runs->arenas[cx->lane];
    size_t block_bytes = MIN(memory_limit() / BLOCKS_IN_LIMIT, LARGEST_BLOCK);
    Context writing = context_fork(cx, arena_child(cx->arena));
    for (size_t first = range.span.next, count = 64; first < range.span.end; arena_reset(writing.arena)) {
        count = MIN(count, range.span.end - first);
        Batch *batch = rows_batch(writing.arena, &range.rows, range.sorted, first, count);
        first += count;
        Block block = {.fence = batch_copy(arena, batch_slice(writing.arena, batch, count - 1, 1))};
        if (!spill_write(runs->file, &writing, batch, &block.place))
            return error_store(cx, &writing.error);
        list_push(arena, blocks, block);
        count = MIN(count * block_bytes / block.place.size + 1, BATCH_ROWS);
    }
    return true;
}

static void end_run(Blocks blocks)
{
    if (blocks.count)
        blocks.items[blocks.count - 1].ends_run = true;
}

static Vector morsel_numbers(Arena *arena, KeptBatches kept, size_t rows)
{
    int32_t *numbers = arena_lanes(arena, rows * sizeof(int32_t)), *next = numbers;
    FOR_EACH (item, kept)
        for (size_t i = 0; i < item.batch->count; i++)
            *next++ = (int32_t)MIN(item.morsel, INT32_MAX);
    return vector_of_measured_ints(&type_int4, numbers, sizeof(int32_t), rows);
}

static bool write_run(Overflow *overflow, Context *cx, KeptBatches kept)
{
    SortedRuns *runs = (SortedRuns *)overflow;
    size_t width = runs->columns.count - 1;
    Rows rows;
    const uint32_t *sorted;
    if (!rows_from_batches(cx, batches_of(cx->arena, kept), exprs_slice(runs->columns, 0, width), false, &rows) ||
        !(sorted = sort_rows(cx, &rows, (SortOrders){runs->order.items, runs->order.count - 1})))
        return false;
    rows.columns = memcpy(NEW_ARRAY(cx->arena, Vector, ++rows.width), rows.columns, width * sizeof(Vector));
    rows.columns[width] = morsel_numbers(cx->arena, kept, rows.count);
    if (!write_blocks(runs, cx, (Range){rows, sorted, {0, rows.count}}, &runs->lanes[cx->lane]))
        return false;
    end_run(runs->lanes[cx->lane]);
    return true;
}

Overflow *sorted_runs_create(Context *cx, ExprList columns, SortOrders order)
{
    order.capacity = 0;
    list_push(cx->arena, &order, (SortOrder){columns.count});
    size_t lanes = parallel_width(cx);
    return &MAKE(cx->arena, SortedRuns, {write_run, SORT_BYTES_PER_ROW + sizeof(int32_t)},
                 .columns = columns_with(cx->arena, columns, &type_int4), order, lanes, .file = spill_file_create(cx),
                 lane_arenas(cx), NEW_ARRAY(cx->arena, Blocks, lanes))
                ->overflow;
}

size_t sorted_runs_rows(const Overflow *overflow)
{
    const SortedRuns *runs = (const SortedRuns *)overflow;
    size_t rows = 0;
    for (size_t lane = 0; lane < runs->lane_count; lane++)
        FOR_EACH (block, runs->lanes[lane])
            rows += block.place.rows;
    return rows;
}

/* Some runs, read as one. */
typedef struct Merge {
    Source source;
    const SortedRuns *runs;
    Blocks blocks;
    size_t width, range_blocks;
    Blocks *written; /* for each range, when the result is another run */
} Merge;

/* The range has the rows after the fence ranked low - 1, up to and including that ranked high - 1. */
static void *begin_range(Source *source, Context *cx, size_t morsel)
{
    const Merge *merge = (Merge *)source;
    const SortedRuns *runs = merge->runs;
    size_t low = morsel * merge->range_blocks, high = MIN(low + merge->range_blocks, merge->blocks.count);
    size_t loaded = 0, low_row = SIZE_MAX, high_row = SIZE_MAX;
    BatchList batches = {0};
    for (size_t i = 0; i < merge->blocks.count; i++) {
        const Block *block = &merge->blocks.items[i];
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
    range->rows.width = merge->width;
    return range;
}

static bool next_in_range(Source *source, Context *cx, void *cursor, Batch **batch)
{
    Range *range = cursor;
    size_t first, count = span_take(&range->span, &first);
    *batch = count ? rows_batch(cx->arena, &range->rows, range->sorted, first, count) : NULL;
    return true;
}

static size_t count_runs(Blocks blocks)
{
    size_t count = 0;
    FOR_EACH (block, blocks)
        count += block.ends_run;
    return count;
}

/* How many a lane may load and sort at once. */
static size_t affordable_blocks(const Context *cx, Blocks blocks)
{
    size_t bytes = 0;
    FOR_EACH (block, blocks)
        bytes += 2 * block.place.size + block.place.rows * (SORT_BYTES_PER_ROW + sizeof(Value));
    return spill_allowance(cx) / (bytes / blocks.count);
}

static bool rank_fences(const SortedRuns *runs, Context *cx, Blocks blocks)
{
    BatchList fences = {0};
    FOR_EACH (block, blocks)
        list_push(cx->arena, &fences, block.fence);
    Rows rows;
    const uint32_t *sorted;
    if (!rows_from_batches(cx, fences, runs->columns, false, &rows) || !(sorted = sort_rows(cx, &rows, runs->order)))
        return false;
    for (size_t rank = 0; rank < rows.count; rank++)
        blocks.items[sorted[rank]].rank = rank;
    return true;
}

/* Each range also loads about one block of every run for only some of its rows. */
static Merge *plan_merge(const SortedRuns *runs, Context *cx, Blocks blocks, size_t width)
{
    size_t run_count = count_runs(blocks);
    size_t range_blocks = MIN(MAX(affordable_blocks(cx, blocks), 2 * run_count) - run_count, 8 * run_count);
    Source source = {NULL, divide_up(blocks.count, range_blocks), .begin = begin_range, .next = next_in_range};
    return rank_fences(runs, cx, blocks) ? MAKE(cx->arena, Merge, source, runs, blocks, width, range_blocks) : NULL;
}

static bool rewrite_range(Context *cx, void *argument, size_t morsel)
{
    Merge *merge = argument;
    Context working = context_fork(cx, arena_child(cx->arena));
    const Range *range = begin_range(&merge->source, &working, morsel);
    if (!range || !write_blocks(merge->runs, &working, *range, &merge->written[morsel]))
        return error_store(cx, &working.error);
    arena_free(working.arena);
    return true;
}

/* Adds one run with the rows of several. */
static bool merge_into(const SortedRuns *runs, Context *cx, Blocks group, Blocks *merged)
{
    Merge *merge = plan_merge(runs, cx, group, runs->columns.count);
    if (!merge)
        return false;
    merge->written = NEW_ARRAY(cx->arena, Blocks, merge->source.morsels);
    if (!parallel_for(cx, merge->source.morsels, rewrite_range, merge))
        return false;
    for (size_t i = 0; i < merge->source.morsels; i++)
        FOR_EACH (block, merge->written[i])
            list_push(cx->arena, merged, block);
    end_run(*merged);
    return true;
}

static bool merge_neighbours(const SortedRuns *runs, Context *cx, size_t fan_in, Blocks *blocks)
{
    Blocks merged = {0};
    for (size_t first = 0, end = 0; first < blocks->count; first = end) {
        for (size_t taken = 0; end < blocks->count && taken < fan_in; end++)
            taken += blocks->items[end].ends_run;
        if (!merge_into(runs, cx, (Blocks){blocks->items + first, end - first}, &merged))
            return false;
    }
    *blocks = merged;
    return true;
}

Source *sorted_runs_source(Overflow *overflow, Context *cx, const Physical *node, size_t width)
{
    const SortedRuns *runs = (SortedRuns *)overflow;
    Blocks blocks = {0};
    for (size_t lane = 0; lane < runs->lane_count; lane++)
        FOR_EACH (block, runs->lanes[lane])
            list_push(cx->arena, &blocks, block);
    size_t fan_in = affordable_blocks(cx, blocks) / 2;
    fan_in = MAX(fan_in, LEAST_FAN_IN);
    while (count_runs(blocks) > fan_in)
        if (!merge_neighbours(runs, cx, fan_in, &blocks))
            return NULL;
    Merge *merge = plan_merge(runs, cx, blocks, width);
    if (!merge)
        return NULL;
    merge->source.node = node;
    return &merge->source;
}
