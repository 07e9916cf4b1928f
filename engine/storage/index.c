#include "engine/storage/index.h"
#include "engine/base/hash.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"

enum {
    HASH_CODE_BITS = 44, /* enough that collisions are rare among billions of keys */
    PIECE_SHARE = 8,     /* of the memory limit, for sorting a piece of an index that cannot be sorted whole */
    ENTRIES_BETWEEN_RESTS = 1 << 18,
};

bool index_code(const IndexShape *index, const Datum *key, int64_t *code)
{
    if (index_is_ordered(index)) {
        *code = key->value.integer;
        return !key->is_null;
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < index->width; i++) {
        if (key[i].is_null && !index->nulls_not_distinct)
            return false;
        hash = hash_combine(hash, key[i].is_null ? 1 : index->types[i]->hash(index->types[i], key[i].value));
    }
    *code = (int64_t)(hash_int(hash) >> (64 - HASH_CODE_BITS));
    return true;
}

bool index_keys_equal(const IndexShape *index, const Datum *a, const Datum *b)
{
    for (size_t i = 0; i < index->width; i++) {
        const Type *type = index->types[i];
        if (a[i].is_null != b[i].is_null || (!a[i].is_null && type->compare(type, a[i].value, b[i].value) != 0))
            return false;
    }
    return true;
}

Batch *index_keys(Context *cx, const Indexer *indexer, Batch *batch, const uint32_t **rows)
{
    *rows = NULL;
    if (indexer->predicate && batch->count > 0) {
        uint64_t *mask = mask_allocate(cx->arena, batch->count);
        mask_fill(mask, batch->count);
        if (!evaluator_filter(evaluator_create(cx, program_bind(cx, indexer->predicate, NULL)), cx, batch, mask))
            return NULL;
        Selection *accepted = selection_of_mask(cx->arena, mask, batch->count);
        batch = batch_select(cx->arena, batch, accepted);
        *rows = selection_rows(accepted);
    }
    if (indexer->keys && batch->count > 0)
        return evaluator_project(evaluator_create(cx, program_bind(cx, indexer->keys, NULL)), cx, batch);
    Batch *keys = batch_create(cx->arena, batch->count, indexer->shape.width);
    for (size_t i = 0; batch->count > 0 && i < keys->width; i++)
        keys->columns[i] = batch->columns[indexer->shape.columns[i]];
    return keys;
}

bool index_key_at(Context *cx, const Indexer *indexer, const Table *table, RowPlace place, Datum *key)
{
    const IndexShape *index = &indexer->shape;
    if (!indexer->keys) {
        for (size_t i = 0; i < index->width; i++)
            key[i] = table_datum(table, place, (size_t)index->columns[i]);
        return true;
    }
    const uint32_t *rows;
    Batch *keys = index_keys(cx, &(Indexer){*index, indexer->keys}, table_fetch(cx, table, &place, 1), &rows);
    if (keys)
        batch_row(keys, 0, key);
    return keys != NULL;
}

typedef struct Build {
    const Indexer *indexer;
    const Table *table;
    const Slot *slots;
    KeyRun *run;
    size_t *starts, *counts; /* of each slot's entries in the run */
} Build;

static bool enter_slot(Context *cx, void *argument, size_t number)
{
    Build *build = argument;
    const IndexShape *index = &build->indexer->shape;
    const Slot *slot = &build->slots[number];
    KeyEntry *entries = build->run->entries + build->starts[number], *next = entries;
    Arena *outer = cx->arena;
    int64_t *ids = arena_allocate(outer, MIN(slot->segment->rows, (size_t)BATCH_ROWS) * sizeof(*ids));
    Datum *key = NEW_ARRAY(outer, Datum, index->width);
    cx->arena = slot->segment->rows > BATCH_ROWS ? arena_child(outer) : outer;
    bool entered = true;
    for (size_t first = 0; entered && first < slot->segment->rows; first += BATCH_ROWS) {
        const uint32_t *rows;
        Batch *batch = slot_batch(cx, slot, build->table->shape->columns.count, first, ids);
        Batch *keys = index_keys(cx, build->indexer, batch, &rows);
        entered = keys != NULL;
        for (size_t i = 0; entered && i < keys->count; i++) {
            batch_row(keys, i, key);
            next->id = ids[rows ? rows[i] : i];
            next += index_code(index, key, &next->code);
        }
    }
    if (cx->arena != outer)
        arena_free(cx->arena);
    cx->arena = outer;
    segment_rest(slot->segment);
    build->counts[number] = (size_t)(next - entries);
    return entered;
}

static const KeyRun *sort_slots(Context *cx, const Indexer *indexer, const Table *table, size_t first, size_t count)
{
    size_t rows = 0;
    Build build = {indexer, table, table->slots.items + first, .starts = NEW_ARRAY(cx->arena, size_t, count),
                   .counts = NEW_ARRAY(cx->arena, size_t, count)};
    for (size_t i = 0; i < count; rows += build.slots[i++].live_rows)
        build.starts[i] = rows;
    KeyRun *run = build.run = key_run_create(cx->arena, rows);
    struct Pool *pool = cx->pool;
    cx->pool = rows > SEGMENT_ROWS ? pool : NULL;
    bool entered = parallel_for(cx, count, enter_slot, &build);
    cx->pool = pool;
    if (!entered)
        return NULL;
    for (size_t i = 0; i < count; run->count += build.counts[i++])
        if (run->count != build.starts[i])
            memmove(run->entries + run->count, run->entries + build.starts[i], build.counts[i] * sizeof(KeyEntry));
    key_run_sort(cx->arena, run);
    return run;
}

static bool merge_two(Context *cx, RunSlot a, RunSlot b, const Table *live, RunSlot *merged)
{
    size_t a_count = a.run->count, b_count = b.run ? b.run->count : 0;
    KeyRunWriter writer;
    if (!key_run_begin(cx, cx->arena, a_count + b_count, &writer))
        return false;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        bool from_a = j == b_count || (i < a_count && a.run->entries[i].code <= b.run->entries[j].code);
        KeyEntry entry = from_a ? a.run->entries[i++] : b.run->entries[j++];
        entry.id += from_a ? a.shift : b.shift;
        if (!live || table_find(live, entry.id) != NO_PLACE)
            writer.buffer[writer.count++] = entry;
        if (writer.count == writer.capacity && !key_run_flush(cx, &writer))
            return false;
        if ((i + j) % ENTRIES_BETWEEN_RESTS == 0) {
            key_run_rest(a.run);
            key_run_rest(b.run);
        }
    }
    *merged = (RunSlot){writer.run, a.index, 0, a.first_id};
    return key_run_end(cx, &writer);
}

/* The halves have about as many entries each, so that a large run is copied few times. */
bool index_merge_runs(Context *cx, const RunSlot *runs, size_t count, const Table *live, RunSlot *merged)
{
    size_t entries = 0, half = 1;
    for (size_t i = 0; i < count; i++)
        entries += runs[i].run->count;
    for (size_t before = runs[0].run->count; half + 1 < count && 2 * before < entries; half++)
        before += runs[half].run->count;
    RunSlot a = runs[0], b = half < count ? runs[half] : (RunSlot){0};
    if (count <= 2)
        return merge_two(cx, a, b, live, merged);
    Context halves = context_fork(cx, arena_child(cx->arena));
    if ((half > 1 && !index_merge_runs(&halves, runs, half, NULL, &a)) ||
        (count - half > 1 && !index_merge_runs(&halves, runs + half, count - half, NULL, &b)))
        return error_store(cx, &halves.error);
    bool succeeded = merge_two(cx, a, b, live, merged);
    arena_free(halves.arena);
    return succeeded;
}

/* Sorts so many rows at a time. Copying a piece pages it out if memory is short. */
static bool build_pieces(Context *cx, const Indexer *indexer, const Table *table, size_t first, size_t piece_rows,
                         RunSlot *pieces, size_t *count)
{
    for (size_t end = first; first < table->slots.count; first = end) {
        for (size_t rows = 0; end < table->slots.count && rows < piece_rows; end++)
            rows += table->slots.items[end].live_rows;
        Context sorting = context_fork(cx, arena_child(cx->arena));
        RunSlot sorted = {sort_slots(&sorting, indexer, table, first, end - first)};
        if (!sorted.run)
            return error_store(cx, &sorting.error);
        if (!index_merge_runs(cx, &sorted, 1, NULL, &pieces[(*count)++]))
            return false;
        arena_free(sorting.arena);
    }
    return true;
}

const KeyRun *index_build(Context *cx, const Indexer *indexer, const Table *table, int64_t from_id)
{
    size_t first = table_first_slot_from(table, from_id), slots = table->slots.count - first, rows = 0;
    for (size_t i = 0; i < slots; i++)
        rows += table->slots.items[first + i].live_rows;
    size_t piece_rows = MIN(memory_limit() / PIECE_SHARE / KEY_SORT_BYTES, INT32_MAX);
    if (rows <= piece_rows || (rows <= INT32_MAX && !memory_is_short(rows * KEY_SORT_BYTES)))
        return sort_slots(cx, indexer, table, first, slots);
    Context building = context_fork(cx, arena_child(cx->arena));
    RunSlot *pieces = NEW_ARRAY(building.arena, RunSlot, slots), whole;
    size_t count = 0;
    bool built = build_pieces(&building, indexer, table, first, piece_rows, pieces, &count)
                     ? index_merge_runs(cx, pieces, count, NULL, &whole)
                     : error_store(cx, &building.error);
    arena_free(building.arena);
    return built ? whole.run : NULL;
}

bool index_scan(Arena *arena, const Table *table, Oid index, int64_t low, int64_t high, int64_t from_id, size_t limit,
                RowIds *ids)
{
    for (size_t i = 0; i < table->runs.count; i++) {
        const RunSlot *slot = &table->runs.items[i];
        if (slot->index != index)
            continue;
        const KeyRun *run = slot->run;
        size_t at = key_run_seek(run, low);
        if (limit < run->count - at && run->entries[at + limit].code <= high)
            return false;
        for (; at < run->count && run->entries[at].code <= high; at++, limit--) {
            int64_t id = run->entries[at].id + slot->shift;
            if (id >= from_id && table_find(table, id) != NO_PLACE)
                list_push(arena, ids, id);
        }
    }
    return true;
}

bool index_may_have(const Table *table, Oid index, int64_t code, int64_t from_id)
{
    for (size_t i = 0; from_id < table->next_id && i < table->runs.count; i++) {
        const RunSlot *slot = &table->runs.items[i];
        if (slot->index != index)
            continue;
        const KeyRun *run = slot->run;
        for (size_t at = key_run_seek(run, code); at < run->count && run->entries[at].code == code; at++)
            if (run->entries[at].id + slot->shift >= from_id)
                return true;
    }
    return false;
}

bool index_find(Context *cx, const Indexer *indexer, const Table *table, const Datum *key, int64_t from_id, RowIds *ids)
{
    const IndexShape *index = &indexer->shape;
    int64_t code;
    size_t kept = ids->count;
    if (!index_code(index, key, &code))
        return true;
    index_scan(cx->arena, table, index->oid, code, code, from_id, SIZE_MAX, ids);
    if (index_is_ordered(index))
        return true;
    Datum found[MAX_INDEX_PARTS];
    for (size_t i = kept; i < ids->count; i++) {
        if (!index_key_at(cx, indexer, table, table_find(table, ids->items[i]), found))
            return false;
        if (index_keys_equal(index, key, found))
            ids->items[kept++] = ids->items[i];
    }
    ids->count = kept;
    return true;
}
