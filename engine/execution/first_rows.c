/* Rows that are set aside go to a spool whole, and their keys to partitions beside their places in it. Each partition
 * is then searched alone, and marks the places of its first rows. */
#include "engine/execution/first_rows.h"
#include "engine/execution/group_table.h"
#include "engine/execution/partitions.h"
#include "engine/execution/spool.h"

enum { BYTES_PER_KEY = 64 };

struct FirstRows {
    Arena *arena;
    ExprList keys;
    GroupTable *seen;   /* until rows are set aside */
    Partitions *placed; /* from then on */
    Spool aside;
    size_t judged; /* of its batches */
    /* BATCH_ROWS places for each batch. The first batch's stand for the rows that were judged as they came. */
    uint64_t *marks;
};

FirstRows *first_rows_create(Arena *arena, ExprList keys, double expected_rows)
{
    return MAKE(arena, FirstRows, arena, keys, group_table_create(arena_child(arena), keys, keys.count, expected_rows),
                .aside = {arena});
}

static bool place_keys(FirstRows *firsts, Context *cx, Batch *keys, size_t first_place)
{
    size_t n = keys->count, width = firsts->keys.count;
    int64_t *places = arena_lanes(cx->arena, n * sizeof(int64_t));
    for (size_t i = 0; i < n; i++)
        places[i] = (int64_t)(first_place + i);
    Batch *placed = batch_create(cx->arena, n, width + 1);
    memcpy(placed->columns, keys->columns, width * sizeof(BatchColumn));
    batch_set(placed, width, vector_of_ints(&type_int8, places, sizeof(int64_t), places[0], places[n - 1]));
    Context adding = context_on_first_lane(cx);
    return partitions_add(firsts->placed, &adding, placed, NULL, 0) || error_store(cx, &adding.error);
}

static bool give_up_table(FirstRows *firsts, Context *cx)
{
    Context adding = context_fork(cx, firsts->arena);
    firsts->placed = partitions_create(&adding, columns_with(firsts->arena, firsts->keys, &type_int8),
                                       first_positions(firsts->arena, firsts->keys.count), false);
    adding.arena = arena_child(firsts->seen->arena);
    Rows rows = group_table_rows(firsts->seen, firsts->seen->arena);
    Span span = {0, rows.count};
    for (size_t first, count; (count = span_take(&span, &first)); arena_reset(adding.arena))
        if (!place_keys(firsts, &adding, rows_batch(adding.arena, &rows, NULL, first, count), 0))
            return error_store(cx, &adding.error);
    arena_free(firsts->seen->arena);
    firsts->seen = NULL;
    return true;
}

/* After a collision of hashes, a table may number new keys out of the order of their rows. */
static Selection *in_row_order(Arena *arena, Selection *fresh, size_t n)
{
    uint64_t *mask = mask_allocate(arena, n);
    mask_clear(mask, n);
    const uint32_t *rows = selection_rows(fresh);
    for (size_t i = 0; i < fresh->count; i++)
        mask_set(mask, rows[i]);
    return selection_of_mask(arena, mask, n);
}

bool first_rows_add(FirstRows *firsts, Context *cx, Batch *keys, Batch **rows)
{
    Batch *all = *rows;
    *rows = NULL;
    if (firsts->seen && group_table_has_outgrown(firsts->seen, 1) && !give_up_table(firsts, cx))
        return false;
    if (!firsts->seen)
        return spool_add(&firsts->aside, cx, all) &&
               place_keys(firsts, cx, keys, spool_count(&firsts->aside) * BATCH_ROWS);
    Selection *fresh;
    group_table_add(firsts->seen, cx->arena, keys, &fresh);
    if (firsts->seen->layout == LAYOUT_HASHED)
        fresh = in_row_order(cx->arena, fresh, all->count);
    *rows = fresh->count ? batch_select(cx->arena, all, fresh) : NULL;
    return true;
}

static bool mark_partition(FirstRows *firsts, Context *cx, PartitionReader reader)
{
    double rows = (double)partitions_rows(firsts->placed) / PARTITION_COUNT / (double)reader.shares;
    GroupTable *seen = group_table_create(cx->home, firsts->keys, firsts->keys.count, rows);
    cx->arena = arena_child(cx->home);
    for (Batch *batch; partition_read(&reader, cx, &batch); arena_reset(cx->arena)) {
        if (!batch)
            return true;
        Selection *fresh;
        group_table_add(seen, cx->arena, batch, &fresh);
        Vector places = vector_select(cx->arena, batch_column(batch, firsts->keys.count), fresh);
        for (size_t i = 0; i < fresh->count; i++)
            mask_set(firsts->marks, (size_t)vector_int(&places, i));
    }
    return false;
}

bool first_rows_judge(FirstRows *firsts, Context *cx, size_t *late_batches)
{
    *late_batches = spool_count(&firsts->aside);
    if (*late_batches == firsts->judged)
        return true;
    firsts->judged = *late_batches;
    if (!partitions_close(firsts->placed, cx, BYTES_PER_KEY))
        return false;
    size_t size = (*late_batches + 1) * BATCH_WORDS * sizeof(uint64_t);
    arena_release(firsts->arena, firsts->marks);
    firsts->marks = memset(arena_lanes(firsts->arena, size), 0, size);
    for (size_t i = 0; i < PARTITION_COUNT * partitions_shares(firsts->placed); i++) {
        Context marking = context_fork(cx, arena_child(cx->arena));
        if (!mark_partition(firsts, &marking, partition_reader(firsts->placed, i)))
            return error_store(cx, &marking.error);
        arena_free(marking.home);
    }
    return true;
}

Batch *first_rows_late(const FirstRows *firsts, Context *cx, size_t number)
{
    const Batch *all = spool_read(&firsts->aside, cx, number);
    const uint64_t *marks = firsts->marks + (number + 1) * BATCH_WORDS;
    return all ? batch_select(cx->arena, all, selection_of_mask(cx->arena, marks, all->count)) : NULL;
}
