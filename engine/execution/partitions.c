#include "engine/execution/partitions.h"
#include "engine/base/parallel.h"
#include "engine/execution/spill.h"
#include "engine/vector/keys.h"
#include <stdlib.h>

enum { MOST_BUFFERED = 64 << 20 /* by a lane that has begun to spill */ };

typedef struct Piece {
    uint64_t morsel;
    Spilled place;
} Piece;
typedef LIST(Piece) Pieces;

/* In memory, each batch is kept whole, with its rows in the order of their partitions and the starts as its `extra`. */
typedef struct PartitionLane {
    Arena *arena, *batch_arena;
    KeptBatches kept;
    size_t rows;
    Pieces pieces[PARTITION_COUNT];
} PartitionLane;

struct Partitions {
    ExprList columns;
    Positions keys;
    bool keep_order;
    size_t lane_count;
    Arena **arenas;
    PartitionLane **lanes;
    SpillFile *file;
    _Atomic bool spilled;

    size_t rows, shares, bytes_per_row; /* these, once closed */
    KeptBatches kept;
    Pieces *pieces;
};

PartitionOrder partition_order(Arena *arena, const Vector *keys, size_t key_count, size_t n)
{
    const uint64_t *hashes = key_count ? keys_hash(arena, keys, key_count, n) : NEW_ARRAY(arena, uint64_t, n);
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

Partitions *partitions_create(Context *cx, ExprList columns, Positions keys, bool keep_order)
{
    size_t lanes = parallel_width(cx);
    return MAKE(cx->arena, Partitions, columns, keys, keep_order, lanes, lane_arenas(cx),
                NEW_ARRAY(cx->arena, PartitionLane *, lanes), spill_file_create(cx));
}

/* One partition's rows from the batches from *next on, until a batch is full. NULL if they have none. */
static Batch *gather_partition(const Partitions *partitions, Arena *arena, KeptBatches kept, size_t number,
                               size_t *next)
{
    enum { MOST_PARTS = 256 };
    const Batch *sources[MOST_PARTS];
    size_t firsts[MOST_PARTS], counts[MOST_PARTS], part_count = 0, rows = 0;
    for (; *next < kept.count && part_count < MOST_PARTS; ++*next) {
        const uint32_t *starts = (const uint32_t *)kept.items[*next].extra + number;
        size_t count = starts[1] - starts[0];
        if (rows + count > BATCH_ROWS)
            break;
        sources[part_count] = kept.items[*next].batch;
        firsts[part_count] = starts[0];
        counts[part_count] = count;
        part_count += count > 0;
        rows += count;
    }
    if (rows == 0)
        return NULL;
    Batch *batch = batch_create(arena, rows, partitions->columns.count);
    Vector *parts = arena_allocate(arena, part_count * sizeof(Vector));
    for (size_t column = 0; column < batch->width; column++) {
        for (size_t i = 0; i < part_count; i++) {
            parts[i] = vector_slice(sources[i]->columns[column].vector, firsts[i]);
            for (size_t byte = 0; byte < counts[i] * parts[i].width; byte += 64)
                __builtin_prefetch((const char *)parts[i].data + byte);
        }
        batch_set(batch, column,
                  vector_concatenate(arena, partitions->columns.items[column]->type, parts, counts, part_count));
    }
    return batch;
}

static bool spill_batches(Partitions *partitions, PartitionLane *lane, Context *cx, KeptBatches kept)
{
    for (size_t number = 0; number < PARTITION_COUNT; number++) {
        size_t next = 0;
        for (Batch *batch; (batch = gather_partition(partitions, cx->arena, kept, number, &next));
             arena_reset(cx->arena)) {
            Piece piece = {kept.items[0].morsel};
            if (!spill_write(partitions->file, cx, batch, &piece.place))
                return false;
            list_push(lane->arena, &lane->pieces[number], piece);
        }
    }
    return true;
}

/* To keep their order, rows of different morsels are not mixed: other lanes have the morsels between. */
static bool spill_lane(Partitions *partitions, PartitionLane *lane, Context *cx)
{
    partitions->spilled = true;
    Context writing = context_fork(cx, lane->batch_arena);
    writing.arena = arena_child(lane->batch_arena);
    for (size_t first = 0, end; first < lane->kept.count; first = end) {
        for (end = first + 1; end < lane->kept.count; end++)
            if (partitions->keep_order && lane->kept.items[end].morsel != lane->kept.items[first].morsel)
                break;
        if (!spill_batches(partitions, lane, &writing, (KeptBatches){lane->kept.items + first, end - first}))
            return error_store(cx, &writing.error);
    }
    arena_free(lane->batch_arena);
    lane->kept = (KeptBatches){0};
    return true;
}

static Batch *key_columns(const Partitions *partitions, Batch *batch)
{
    for (size_t i = 0; i < partitions->keys.count; i++)
        batch_column(batch, partitions->keys.items[i]);
    return batch_view(batch->arena, batch, partitions->keys.items, partitions->keys.count);
}

bool partitions_add(Partitions *partitions, Context *cx, Batch *batch, Batch *keys, uint64_t morsel)
{
    Arena *arena = partitions->arenas[cx->lane];
    if (!partitions->lanes[cx->lane])
        partitions->lanes[cx->lane] = MAKE(arena, PartitionLane, arena, arena_child(arena));
    PartitionLane *lane = partitions->lanes[cx->lane];
    keys = keys ? keys : key_columns(partitions, batch);
    PartitionOrder order = partition_order(cx->arena, batch_vectors(keys, keys->width), keys->width, batch->count);
    Batch *ordered = batch_select(cx->arena, batch, selection_of_rows(cx->arena, order.rows, batch->count));
    arena = lane->batch_arena;
    list_push(arena, &lane->kept,
              (KeptBatch){morsel, batch_copy(arena, ordered), arena_copy(arena, order.starts, sizeof(order.starts))});
    lane->rows += batch->count;
    bool is_full = (partitions->spilled && arena->held >= MOST_BUFFERED) || should_spill(arena->held, arena->held);
    return !is_full || spill_lane(partitions, lane, cx);
}

static bool spill_rest(Context *cx, void *argument, size_t index)
{
    Partitions *partitions = argument;
    return !partitions->lanes[index] || spill_lane(partitions, partitions->lanes[index], cx);
}

static int compare_pieces(const void *left, const void *right)
{
    const Piece *a = left, *b = right;
    return a->morsel != b->morsel ? COMPARE(a->morsel, b->morsel) : COMPARE(a->place.offset, b->place.offset);
}

/* Returns their bytes. */
static size_t list_pieces(Partitions *partitions, Arena *arena)
{
    size_t bytes = 0;
    partitions->pieces = NEW_ARRAY(arena, Pieces, PARTITION_COUNT);
    for (size_t number = 0; number < PARTITION_COUNT; number++) {
        Pieces *pieces = &partitions->pieces[number];
        for (size_t i = 0; i < partitions->lane_count; i++) {
            for (size_t at = 0; partitions->lanes[i] && at < partitions->lanes[i]->pieces[number].count; at++) {
                list_push(arena, pieces, partitions->lanes[i]->pieces[number].items[at]);
                bytes += pieces->items[pieces->count - 1].place.size;
            }
        }
        if (pieces->count)
            qsort(pieces->items, pieces->count, sizeof(Piece), compare_pieces);
    }
    return bytes;
}

bool partitions_close(Partitions *partitions, Context *cx, size_t bytes_per_row)
{
    KeptBatches *kept = NEW_ARRAY(cx->arena, KeptBatches, partitions->lane_count);
    partitions->rows = 0;
    for (size_t i = 0; i < partitions->lane_count; i++) {
        if (partitions->lanes[i]) {
            partitions->rows += partitions->lanes[i]->rows;
            kept[i] = partitions->lanes[i]->kept;
        }
    }
    partitions->shares = 1;
    partitions->bytes_per_row = bytes_per_row;
    if (!partitions->spilled) {
        partitions->kept = kept_batches_merge(cx, kept, partitions->lane_count);
        return true;
    }
    if (!parallel_for(cx, partitions->lane_count, spill_rest, partitions))
        return false;
    size_t needed = 2 * list_pieces(partitions, cx->arena) + partitions->rows * bytes_per_row;
    partitions->shares += needed / PARTITION_COUNT / spill_allowance(cx);
    return true;
}

size_t partitions_rows(const Partitions *partitions)
{
    return partitions->rows;
}

size_t partitions_shares(const Partitions *partitions)
{
    return partitions->shares;
}

PartitionReader partition_reader(const Partitions *partitions, size_t morsel)
{
    return (PartitionReader){partitions, morsel / partitions->shares, morsel % partitions->shares, partitions->shares};
}

uint64_t *partition_share_mask(const PartitionReader *reader, Batch *batch)
{
    uint64_t *mask = mask_of_all(batch->arena, batch->count);
    if (reader->shares <= 1)
        return mask;
    Batch *keys = key_columns(reader->partitions, batch);
    const uint64_t *hashes = keys_hash(batch->arena, batch_vectors(keys, keys->width), keys->width, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        mask[i / 64] ^= (uint64_t)((hashes[i] >> 32) * reader->shares >> 32 != reader->share) << (i % 64);
    return mask;
}

bool partition_read(PartitionReader *reader, Context *cx, Batch **batch)
{
    const Partitions *partitions = reader->partitions;
    if (!partitions->pieces) {
        *batch = gather_partition(partitions, cx->arena, partitions->kept, reader->number, &reader->next);
        return context_check(cx);
    }
    Pieces pieces = partitions->pieces[reader->number];
    for (*batch = NULL; !*batch && reader->next < pieces.count;) {
        Batch *piece = spill_read(partitions->file, cx, pieces.items[reader->next++].place);
        if (!piece || !context_check(cx))
            return false;
        *batch = batch_filter(cx->arena, piece, partition_share_mask(reader, piece));
    }
    return true;
}

bool partition_load(PartitionReader *reader, Context *cx, size_t allowance, bool null_row, Rows *rows, bool *ended)
{
    Arena *kept = arena_child(cx->arena);
    Context reading = context_fork(cx, arena_child(cx->arena));
    BatchList batches = {0};
    size_t count = 0;
    for (*ended = false; !*ended && 2 * kept->held + count * reader->partitions->bytes_per_row < allowance;
         arena_reset(reading.arena)) {
        Batch *batch;
        if (!partition_read(reader, &reading, &batch))
            return error_store(cx, &reading.error);
        *ended = !batch;
        count += batch ? batch->count : 0;
        if (batch)
            batches_keep(kept, &batches, batch);
    }
    arena_free(reading.arena);
    return rows_from_batches(cx, batches, reader->partitions->columns, null_row, rows);
}

static bool move_to_partitions(Overflow *overflow, Context *cx, KeptBatches kept)
{
    Partitions *partitions = ((PartitionOverflow *)overflow)->partitions;
    for (size_t i = 0; i < kept.count; arena_reset(cx->arena), i++) {
        Batch *batch = batch_view(cx->arena, kept.items[i].batch, NULL, kept.items[i].batch->width);
        if (!partitions_add(partitions, cx, batch, NULL, kept.items[i].morsel))
            return false;
    }
    return kept.count == 0 || spill_lane(partitions, partitions->lanes[cx->lane], cx);
}

PartitionOverflow partition_overflow(Context *cx, ExprList columns, Positions keys, size_t bytes_per_row)
{
    return (PartitionOverflow){{move_to_partitions, bytes_per_row}, partitions_create(cx, columns, keys, false)};
}
