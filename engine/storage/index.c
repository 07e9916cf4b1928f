#include "engine/storage/index.h"
#include "engine/base/hash.h"
#include "engine/base/parallel.h"

/* Enough that collisions are rare among billions of keys, and no more, since each digit is a pass of the sort. */
enum { HASH_CODE_BITS = 44 };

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

const KeyRun *index_build(Context *cx, const Indexer *indexer, const Table *table, int64_t from_id)
{
    size_t first = table_first_slot_from(table, from_id), count = table->slots.count - first, rows = 0;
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
