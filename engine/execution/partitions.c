#include "engine/execution/partitions.h"
#include "engine/base/parallel.h"
#include "engine/vector/keys.h"

/* Each batch is kept whole, with its rows in the order of their partitions and the starts as its `extra`. */
struct Partitions {
    ExprList columns;
    size_t key_count, lane_count;
    Arena **arenas;
    KeptBatches *lanes, all;
};

PartitionOrder partition_order(Arena *arena, const Vector *keys, size_t key_count, size_t n)
{
    const uint64_t *hashes = keys_hash(arena, keys, key_count, n);
    PartitionOrder order = {.rows = arena_lanes(arena, n * sizeof(uint32_t))};
    uint32_t next[PARTITION_COUNT] = {0};
    for (size_t i = 0; i < n; i++)
        next[hashes[i] % PARTITION_COUNT]++;
    for (size_t p = 0; p < PARTITION_COUNT; p++) {
        order.starts[p + 1] = order.starts[p] + next[p];
        next[p] = order.starts[p];
    }
    for (size_t i = 0; i < n; i++)
        order.rows[next[hashes[i] % PARTITION_COUNT]++] = (uint32_t)i;
    arena_release(arena, hashes);
    return order;
}

Partitions *partitions_create(Context *cx, ExprList columns, size_t key_count)
{
    size_t lanes = parallel_width(cx);
    return MAKE(cx->arena, Partitions, columns, key_count, lanes, lane_arenas(cx),
                NEW_ARRAY(cx->arena, KeptBatches, lanes));
}

bool partitions_add(Partitions *partitions, Context *cx, Batch *batch, uint64_t morsel)
{
    Arena *arena = partitions->arenas[cx->lane];
    size_t keys = partitions->key_count;
    PartitionOrder order = partition_order(cx->arena, batch_vectors(batch, keys), keys, batch->count);
    Batch *ordered = batch_select(cx->arena, batch, selection_of_rows(cx->arena, order.rows, batch->count));
    list_push(arena, &partitions->lanes[cx->lane],
              (KeptBatch){morsel, batch_copy(arena, ordered), arena_copy(arena, order.starts, sizeof(order.starts))});
    return true;
}

size_t partitions_close(Partitions *partitions, Context *cx)
{
    partitions->all = kept_batches_merge(cx, partitions->lanes, partitions->lane_count);
    size_t rows = 0;
    for (size_t i = 0; i < partitions->all.count; i++)
        rows += partitions->all.items[i].batch->count;
    return rows;
}

bool partition_read(PartitionReader *reader, Context *cx, Batch **batch)
{
    enum { MOST_PARTS = 256 };
    const Partitions *partitions = reader->partitions;
    const Batch *sources[MOST_PARTS];
    size_t firsts[MOST_PARTS], counts[MOST_PARTS], part_count = 0, rows = 0;
    for (; reader->next < partitions->all.count && part_count < MOST_PARTS; reader->next++) {
        const KeptBatch *kept = &partitions->all.items[reader->next];
        const uint32_t *starts = (const uint32_t *)kept->extra + reader->number;
        size_t count = starts[1] - starts[0];
        if (rows + count > BATCH_ROWS)
            break;
        sources[part_count] = kept->batch;
        firsts[part_count] = starts[0];
        counts[part_count] = count;
        part_count += count > 0;
        rows += count;
    }
    *batch = rows ? batch_create(cx->arena, rows, partitions->columns.count) : NULL;
    Vector *parts = arena_allocate(cx->arena, part_count * sizeof(Vector));
    for (size_t column = 0; rows && column < partitions->columns.count; column++) {
        for (size_t i = 0; i < part_count; i++) {
            parts[i] = vector_slice(sources[i]->columns[column].vector, firsts[i]);
            for (size_t byte = 0; byte < counts[i] * parts[i].width; byte += 64)
                __builtin_prefetch((const char *)parts[i].data + byte);
        }
        batch_set(*batch, column,
                  vector_concatenate(cx->arena, partitions->columns.items[column]->type, parts, counts, part_count));
    }
    return true;
}
