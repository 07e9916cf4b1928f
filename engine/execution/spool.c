#include "engine/execution/spool.h"

enum { SHARES_ARENA_BYTES = 16 << 10 }; /* so few that they need not be freed on spilling */

static bool write_batch(Spool *spool, Context *cx, Batch *batch)
{
    Context writing = context_fork(cx, spool->copies);
    writing.arena = arena_child(spool->copies);
    Spilled place;
    if (!spill_write(spool->file, &writing, batch, &place))
        return error_store(cx, &writing.error);
    arena_free(writing.arena);
    list_push(spool->arena, &spool->places, place);
    return true;
}

static bool move_to_disk(Spool *spool, Context *cx)
{
    Context owner = context_fork(cx, spool->arena);
    spool->file = spill_file_create(&owner);
    for (size_t i = 0; i < spool->batches.count; i++)
        if (!write_batch(spool, cx, spool->batches.items[i]))
            return false;
    spool->batches = (BatchList){0};
    arena_free(spool->copies);
    return true;
}

bool spool_add(Spool *spool, Context *cx, Batch *batch)
{
    if (spool->file) {
        if (!write_batch(spool, cx, batch))
            return false;
        spool->bytes += spool->places.items[spool->places.count - 1].size;
        arena_reset(spool->copies);
        return true;
    }
    if (!spool->copies && spool->bytes >= SHARES_ARENA_BYTES)
        spool->copies = arena_child(spool->arena);
    Arena *arena = spool->copies ? spool->copies : spool->arena;
    size_t held = arena->held;
    list_push(spool->arena, &spool->batches, batch_copy(arena, batch));
    spool->bytes += arena->held - held;
    return !spool->copies || !should_spill(arena->held, 2 * arena->held) || move_to_disk(spool, cx);
}

Batch *spool_read(const Spool *spool, Context *cx, size_t number)
{
    return spool->file ? spill_read(spool->file, cx, spool->places.items[number]) : spool->batches.items[number];
}

bool spool_load(const Spool *spool, Context *cx, BatchList *batches)
{
    *batches = spool->batches;
    for (size_t i = 0; i < spool->places.count; i++) {
        list_push(cx->arena, batches, spool_read(spool, cx, i));
        if (!batches->items[i])
            return false;
    }
    return true;
}

uint64_t spool_rows(const Spool *spool)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < spool_count(spool); i++)
        rows += spool_batch_rows(spool, i);
    return rows;
}
