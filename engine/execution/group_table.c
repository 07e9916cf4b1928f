#include "engine/execution/group_table.h"
#include "engine/base/hash.h"
#include "engine/base/memory.h"
#include "engine/execution/sorted_keys.h"
#include "engine/execution/spill.h"
#include "engine/vector/keys.h"
#include "engine/vector/scattered.h"
#include "engine/vector/simd.h"

enum {
    SMALL_ARRAY = 1024,     /* entries that are always worth it */
    CACHED_ARRAY = 1 << 18, /* entries that are worth it for a few rows each */
    LARGEST_ARRAY = 1 << 25,
    SMALL_MAP = 1 << 15,
    ROWS_PER_LOCAL_CODE = 4, /* at least, for a batch to be worth grouping by its own codes first */
    MASKED_CODES = 16,
    MASKED_GROUPS = 8,
};

GroupTable *group_table_create(Arena *arena, ExprList columns, size_t key_count, double expected_rows)
{
    GroupTable *table = MAKE(arena, GroupTable, arena, key_count, columns.count, .expected_rows = expected_rows);
    table->columns = NEW_ARRAY(arena, ColumnBuffer, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        table->columns[i] = column_buffer_make(arena, columns.items[i]->type);
    table->packing = (KeyPacking){key_count, NEW_ARRAY(arena, KeyRange, key_count)};
    return table;
}

Rows group_table_rows(const GroupTable *table, Arena *arena)
{
    Rows rows = {table->count, table->width, NEW_ARRAY(arena, Vector, table->width)};
    for (size_t i = 0; i < table->width; i++)
        rows.columns[i] = table->columns[i].vector;
    return rows;
}

/* Growing takes up to twice what it holds. */
bool group_table_has_outgrown(const GroupTable *table, size_t tables)
{
    return should_spill(table->arena->held, 3 * table->arena->held * tables);
}

/* Codes can be kept only if their dictionary lasts. */
static bool is_packable(const Vector *key)
{
    return key->form == VECTOR_INT || (key->form == VECTOR_DICTIONARY && key->lasting);
}

/* Grows by half again in the direction needed, so that sorted input does not change the layout for every batch. */
static bool widen(KeyRange *range, const Vector *key, bool is_first)
{
    Vector *coding = &range->coding;
    if (!is_packable(key))
        return false;
    if (is_first) {
        *coding = *key;
        if (key->form == VECTOR_DICTIONARY) {
            coding->min = 0;
            coding->max = (int64_t)key->dictionary->count - 1;
        }
    }
    if (!vectors_share_coding(coding, key))
        return false;
    Int128 low = MIN(coding->min, key->min), high = MAX(coding->max, key->max), spare = (high - low) / 2;
    if (low < coding->min)
        coding->min = (int64_t)MAX(low - spare, low >= 0 ? 0 : INT64_MIN);
    if (high > coding->max)
        coding->max = (int64_t)MIN(high + spare, INT64_MAX);
    range->has_null |= key->nulls != NULL;
    return true;
}

static GroupLayout choose_layout(GroupTable *table, const Vector *keys, bool is_first)
{
    for (size_t i = 0; i < table->key_count; i++)
        if (!widen(&table->packing.ranges[i], &keys[i], is_first))
            return LAYOUT_HASHED;
    if (!key_packing_finish(&table->packing))
        return LAYOUT_HASHED;
    double span = (double)table->packing.span, rows = MAX(table->expected_rows, (double)table->count);
    bool is_affordable = span <= LARGEST_ARRAY && table->packing.span <= memory_limit() / 128;
    if (span <= SMALL_ARRAY || (span <= CACHED_ARRAY && span <= 64 * rows) || (is_affordable && span <= 4 * rows))
        return LAYOUT_ARRAY;
    return LAYOUT_PACKED;
}

static uint64_t *map_codes(const GroupTable *table, Arena *scratch, const Vector *keys, size_t n)
{
    if (table->layout == LAYOUT_HASHED)
        return keys_hash(scratch, keys, table->key_count, n);
    return (uint64_t *)key_packing_encode(scratch, &table->packing, keys, n, sizeof(uint64_t)).data;
}

static const uint32_t *array_codes(const GroupTable *table, Arena *scratch, const Vector *keys, size_t n)
{
    return key_packing_encode(scratch, &table->packing, keys, n, sizeof(uint32_t)).data;
}

/* Two keys with one hash: the later takes the next code in this sequence that is free. */
static uint64_t next_code(uint64_t code)
{
    return hash_int(code + 1);
}

/* The kept keys in the coding of the ranges. A column that is all NULL so far has no coding of its own. */
static Vector *kept_keys(const GroupTable *table, Arena *scratch)
{
    Vector *keys = group_table_rows(table, scratch).columns;
    for (size_t i = 0; table->layout != LAYOUT_HASHED && i < table->key_count; i++) {
        if (!table->columns[i].has_value) {
            const uint8_t *nulls = keys[i].nulls;
            keys[i] = table->packing.ranges[i].coding;
            keys[i].data = keys[i].nulls = nulls;
            keys[i].width = 1;
        }
    }
    return keys;
}

/* Two kept keys with one hash are so rare that they are met by starting again, a code at a time. */
static void rebuild_map(GroupTable *table, Arena *scratch, const Vector *keys)
{
    size_t n = table->count;
    table->map = code_map_make(table->arena, MAX(2 * n, table->expected_groups + table->expected_groups / 8));
    if (n == 0)
        return;
    uint64_t *codes = map_codes(table, scratch, keys, n);
    uint32_t *ids = arena_lanes(scratch, 2 * n * sizeof(uint32_t));
    if (code_map_add(table->map, codes, NULL, n, 0, ids, ids + n) < n) {
        table->map = code_map_make(table->arena, 2 * n);
        for (uint32_t i = 0; i < n; i++)
            while (!code_map_add(table->map, &codes[i], NULL, 1, i, ids, ids + n))
                codes[i] = next_code(codes[i]);
    }
    arena_release(scratch, ids);
    arena_release(scratch, codes);
}

static void rebuild(GroupTable *table, Arena *scratch)
{
    arena_release(table->arena, table->array);
    arena_release(table->arena, table->map.buckets);
    table->array = NULL;
    table->map = (CodeMap){0};
    size_t n = table->count;
    const Vector *keys = kept_keys(table, scratch);
    if (table->layout != LAYOUT_ARRAY) {
        rebuild_map(table, scratch, keys);
        return;
    }
    size_t size = (table->packing.span + 1) * sizeof(uint32_t);
    table->array = memset(arena_lanes(table->arena, size), 0xff, size);
    const uint32_t *codes = n ? array_codes(table, scratch, keys, n) : NULL;
    for (size_t i = 0; i < n; i++)
        table->array[codes[i]] = (uint32_t)i;
    arena_release(scratch, codes);
}

static void admit(GroupTable *table, Arena *scratch, const Vector *keys)
{
    bool fits = table->layout >= LAYOUT_ARRAY;
    for (size_t i = 0; fits && table->layout != LAYOUT_HASHED && i < table->key_count; i++)
        fits = is_packable(&keys[i]) && key_range_covers(&table->packing.ranges[i], &keys[i]);
    if (fits)
        return;
    if (table->layout == LAYOUT_SORTED)
        widen(table->packing.ranges, &table->columns[0].vector, true);
    table->layout = choose_layout(table, keys, table->layout == LAYOUT_NONE);
    rebuild(table, scratch);
}

/* A key with a small range is better served by an array, which lets few groups be summed under masks. */
static bool stays_sorted(const GroupTable *table, const Vector *key, size_t n)
{
    if (table->key_count != 1 || table->layout > LAYOUT_SORTED)
        return false;
    if (table->layout == LAYOUT_NONE && (uint64_t)key->max - (uint64_t)key->min < MASKED_CODES)
        return false;
    return sorted_keys_continue(&table->columns[0].vector, table->count, key, n);
}

/* Integers outside the ranges are simply not found, so only a different coding calls for a change. */
void group_table_admit(GroupTable *table, Arena *scratch, const GroupTable *other)
{
    const Vector *key = &table->columns[0].vector;
    if (table->layout == LAYOUT_SORTED && other->layout == LAYOUT_SORTED &&
        vectors_share_coding(key, &other->columns[0].vector))
        return;
    if (table->layout == LAYOUT_SORTED)
        admit(table, scratch, key);
    for (size_t i = 0; table->layout != LAYOUT_HASHED && i < table->key_count; i++) {
        if (!vectors_share_coding(&table->packing.ranges[i].coding, &other->columns[i].vector)) {
            table->layout = LAYOUT_HASHED;
            rebuild(table, scratch);
        }
    }
}

static void keep_rows(GroupTable *table, Arena *scratch, Batch *batch, Selection *rows)
{
    if (rows->count == 0)
        return;
    if (table->count + rows->count > ROWS_LIMIT)
        unwind_out_of_memory(table->count);
    Batch *kept = batch_view(scratch, batch, NULL, table->width);
    if (rows->count < batch->count)
        kept = batch_select(scratch, kept, rows);
    for (size_t i = 0; i < table->width; i++)
        column_buffer_append(&table->columns[i], batch_column(kept, i), rows->count);
    table->count += rows->count;
}

static size_t list_missing(Arena *scratch, const uint32_t *ids, size_t n, uint32_t *rows)
{
    uint64_t *missing = mask_of_all(scratch, n);
    Vector found = ROW_NUMBERS(ids);
    mask_keep_between(missing, &found, n, -1, -1);
    return mask_to_rows(missing, n, 0, rows);
}

/* These two return how many groups are new, and list their first rows. Finding comes first, since it has no branches
 * and writes nothing; only the rows that it misses are inserted. */
static size_t add_to_array(GroupTable *table, Arena *scratch, const uint32_t *codes, size_t n, uint32_t *ids,
                           uint32_t *fresh)
{
    uint32_t *array = table->array, first = (uint32_t)table->count, added = 0;
    FOR_EACH_PLACE(i, array, codes, n, ids[i] = array[codes[i]]);
    for (size_t i = 0, missing = list_missing(scratch, ids, n, fresh); i < missing; i++) {
        uint32_t row = fresh[i];
        if (array[codes[row]] == NO_ROW) {
            array[codes[row]] = first + added;
            fresh[added++] = row;
        }
        ids[row] = array[codes[row]];
    }
    return added;
}

static size_t add_to_map(GroupTable *table, Arena *scratch, const uint64_t *codes, size_t n, uint32_t *ids,
                         uint32_t *fresh)
{
    code_map_find(table->map, codes, n, ids);
    size_t count = list_missing(scratch, ids, n, fresh), room = code_map_room(table->map);
    if (table->count + count > room)
        table->map = code_map_grow(table->arena, table->map, MAX(table->count + n, room * (room < SMALL_MAP ? 4 : 2)));
    return code_map_add(table->map, codes, fresh, count, (uint32_t)table->count, ids, fresh);
}

/* Whether a code that is found may belong to another key. */
static bool may_collide(const GroupTable *table, const Vector *keys)
{
    return table->layout == LAYOUT_HASHED &&
           !(keys_hash_is_exact(keys, table->key_count) && keys_hash_is_exact(&table->columns[0].vector, 1));
}

/* A mask of the rows whose keys are those of their group. */
static uint64_t *verify(const GroupTable *table, Arena *scratch, const Vector *keys, const uint32_t *ids, size_t n)
{
    uint64_t *same = mask_of_all(scratch, n);
    for (size_t i = 0; i < table->key_count; i++) {
        Vector kept = vector_gather(scratch, &table->columns[i].vector, ids, n);
        mask_keep_equal(scratch, same, &keys[i], &kept, n);
    }
    return same;
}

/* Follows one row's sequence of codes to its group; or to the free code where it belongs, giving NO_ROW. */
static uint32_t settle(const GroupTable *table, Arena *scratch, const Vector *keys, size_t row, uint64_t *code)
{
    Vector *key = NEW_ARRAY(scratch, Vector, table->key_count);
    for (size_t i = 0; i < table->key_count; i++)
        key[i] = vector_slice(&keys[i], row);
    for (uint32_t id;; *code = next_code(*code)) {
        code_map_find(table->map, code, 1, &id);
        if (id == NO_ROW || *verify(table, scratch, key, &id, 1))
            return id;
    }
}

/* Gives rows that met another key's hash their own groups. Returns how many groups are new in all. */
static size_t settle_collisions(GroupTable *table, Arena *scratch, Batch *batch, uint64_t *codes, uint32_t *ids,
                                uint32_t *fresh, size_t added)
{
    size_t n = batch->count;
    const Vector *keys = batch_vectors(batch, table->key_count);
    const uint64_t *same = verify(table, scratch, keys, ids, n);
    for (uint32_t row = 0, unsettled = (uint32_t)(n - mask_count(same, n)); unsettled; row++) {
        if (mask_test(same, row))
            continue;
        unsettled--;
        if ((ids[row] = settle(table, scratch, keys, row, &codes[row])) != NO_ROW)
            continue;
        if (table->count >= code_map_room(table->map))
            table->map = code_map_grow(table->arena, table->map, 2 * table->count);
        code_map_add(table->map, codes, &row, 1, (uint32_t)table->count, ids, &fresh[added]);
        keep_rows(table, scratch, batch, selection_of_rows(scratch, &fresh[added++], 1));
    }
    return added;
}

static uint32_t *add_rows(GroupTable *table, Arena *scratch, Batch *batch, const Vector *keys, Selection **fresh)
{
    size_t n = batch->count, added = 0;
    if (stays_sorted(table, keys, n))
        table->layout = LAYOUT_SORTED;
    else
        admit(table, scratch, keys);
    uint32_t *ids = arena_lanes(scratch, n * sizeof(uint32_t)), *rows = arena_lanes(scratch, n * sizeof(uint32_t));
    uint64_t *codes = NULL;
    if (table->layout == LAYOUT_SORTED) {
        added = sorted_keys_add(scratch, &table->columns[0].vector, table->count, keys, n, ids, rows);
    } else if (table->layout == LAYOUT_ARRAY) {
        added = add_to_array(table, scratch, array_codes(table, scratch, keys, n), n, ids, rows);
    } else {
        codes = map_codes(table, scratch, keys, n);
        added = add_to_map(table, scratch, codes, n, ids, rows);
    }
    keep_rows(table, scratch, batch, selection_of_rows(scratch, rows, added));
    if (may_collide(table, keys) && added < n)
        added = settle_collisions(table, scratch, batch, codes, ids, rows, added);
    if (fresh)
        *fresh = selection_of_rows(scratch, rows, added);
    return ids;
}

/* A packing for this batch alone, if that has few codes. */
static bool pack_locally(Arena *scratch, const Vector *keys, size_t key_count, size_t n, KeyPacking *packing)
{
    *packing = (KeyPacking){key_count, NEW_ARRAY(scratch, KeyRange, key_count)};
    for (size_t i = 0; i < key_count; i++)
        packing->ranges[i] = (KeyRange){keys[i], keys[i].nulls != NULL};
    return key_packing_finish(packing) && packing->span <= n / ROWS_PER_LOCAL_CODE;
}

/* Text that is streamed has another dictionary in each segment, so the table cannot keep its codes. It still need be
 * shown only the first row of each code. */
static uint32_t *add_by_local_codes(GroupTable *table, Arena *scratch, Batch *batch, const KeyPacking *packing,
                                    Selection **fresh)
{
    size_t n = batch->count, count = 0, size = packing->span * sizeof(uint32_t);
    uint32_t *ids =
        (uint32_t *)key_packing_encode(scratch, packing, batch_vectors(batch, table->key_count), n, sizeof(uint32_t))
            .data;
    uint32_t *places = memset(arena_lanes(scratch, size), 0xff, size), *firsts = arena_lanes(scratch, size);
    for (size_t i = 0; i < n; i++) {
        if (UNLIKELY(places[ids[i]] == NO_ROW)) {
            places[ids[i]] = (uint32_t)count;
            firsts[count++] = (uint32_t)i;
        }
    }
    Batch *shown = batch_select(scratch, batch, selection_of_rows(scratch, firsts, count));
    const uint32_t *groups = add_rows(table, scratch, shown, batch_vectors(shown, table->key_count), fresh);
    for (size_t code = 0; code < packing->span; code++)
        places[code] = places[code] == NO_ROW ? NO_ROW : groups[places[code]];
    for (size_t i = 0; i < n; i++)
        ids[i] = places[ids[i]];
    if (fresh) {
        Vector rows = ROW_NUMBERS(firsts);
        *fresh = selection_of_rows(scratch, vector_select(scratch, &rows, *fresh).data, (*fresh)->count);
    }
    return ids;
}

uint32_t *group_table_add(GroupTable *table, Arena *scratch, Batch *batch, Selection **fresh)
{
    const Vector *keys = batch_vectors(batch, table->key_count);
    KeyPacking local;
    if (table->layout == LAYOUT_HASHED && pack_locally(scratch, keys, table->key_count, batch->count, &local))
        return add_by_local_codes(table, scratch, batch, &local, fresh);
    return add_rows(table, scratch, batch, keys, fresh);
}

/* Returns how many there are. */
static uint32_t mask_equal_rows(uint64_t *mask, const Vector *vector, size_t n, int64_t value)
{
    mask_fill(mask, n);
    mask_keep_between(mask, vector, n, value, value);
    return (uint32_t)mask_count(mask, n);
}

/* From the codes of an array, with no need of numbers. False if it did nothing. */
static bool add_masked(GroupTable *table, Arena *scratch, Batch *batch, Groups *groups)
{
    size_t n = batch->count;
    if (cpu_isa == ISA_BASELINE || table->count > MASKED_GROUPS || table->layout != LAYOUT_ARRAY)
        return false;
    const Vector *keys = batch_vectors(batch, table->key_count);
    admit(table, scratch, keys);
    if (table->layout != LAYOUT_ARRAY || table->packing.span > MASKED_CODES)
        return false;

    Vector codes = key_packing_encode(scratch, &table->packing, keys, n, 1);
    uint64_t *masks = arena_lanes(scratch, (size_t)MASKED_CODES * BATCH_WORDS * sizeof(uint64_t));
    uint32_t *sizes = NEW_ARRAY(scratch, uint32_t, MASKED_CODES);
    for (uint32_t code = 0; code < table->packing.span; code++) {
        uint32_t id = MIN(table->array[code], (uint32_t)table->count);
        sizes[id] = mask_equal_rows(masks + (size_t)id * BATCH_WORDS, &codes, n, code);
        if (id == table->count && sizes[id] > 0) {
            table->array[code] = id;
            uint32_t first = (uint32_t)((const char *)memchr(codes.data, (int)code, n) - (const char *)codes.data);
            keep_rows(table, scratch, batch, selection_of_rows(scratch, &first, 1));
        }
    }
    *groups = (Groups){n, table->count, .masks = masks, .sizes = sizes};
    return true;
}

Groups group_table_add_groups(GroupTable *table, Arena *scratch, Batch *batch)
{
    size_t n = batch->count;
    Groups groups;
    if (add_masked(table, scratch, batch, &groups))
        return groups;
    const uint32_t *ids = group_table_add(table, scratch, batch, NULL);
    if (cpu_isa == ISA_BASELINE || table->count > MASKED_GROUPS)
        return (Groups){n, table->count, ids};
    uint64_t *masks = arena_lanes(scratch, table->count * BATCH_WORDS * sizeof(uint64_t));
    uint32_t *sizes = NEW_ARRAY(scratch, uint32_t, table->count);
    Vector numbers = ROW_NUMBERS(ids);
    for (size_t id = 0; id < table->count; id++)
        sizes[id] = mask_equal_rows(masks + id * BATCH_WORDS, &numbers, n, (int64_t)id);
    return (Groups){n, table->count, .masks = masks, .sizes = sizes};
}

uint32_t *group_table_find(const GroupTable *table, Arena *scratch, const Vector *keys, size_t n)
{
    uint32_t *ids = arena_lanes(scratch, n * sizeof(uint32_t));
    if (table->layout == LAYOUT_SORTED) {
        sorted_keys_find(&table->columns[0].vector, table->count, keys, n, ids);
        return ids;
    }
    if (table->layout == LAYOUT_ARRAY) {
        const uint32_t *codes = array_codes(table, scratch, keys, n);
        FOR_EACH_PLACE(i, table->array, codes, n, ids[i] = table->array[codes[i]]);
        return ids;
    }
    uint64_t *codes = map_codes(table, scratch, keys, n);
    code_map_find(table->map, codes, n, ids);
    if (!may_collide(table, keys))
        return ids;
    uint32_t *candidates = arena_lanes(scratch, n * sizeof(uint32_t));
    for (size_t i = 0; i < n; i++)
        candidates[i] = ids[i] == NO_ROW ? 0 : ids[i];
    const uint64_t *same = verify(table, scratch, keys, candidates, n);
    for (size_t i = 0; i < n; i++)
        if (!mask_test(same, i) && ids[i] != NO_ROW)
            ids[i] = settle(table, scratch, keys, i, &codes[i]);
    return ids;
}
