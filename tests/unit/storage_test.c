/* The immutable structures under tables, each against a plain model. */
#include "engine/storage/index.h"
#include "engine/storage/piece.h"
#include "engine/storage/tree.h"
#include "engine/vector/segment_builder.h"
#include "tests/unit/harness.h"

enum { KEYS = 200 };

TEST(tree_reports_exactly_what_changed)
{
    const void *before[KEYS] = {0}, *after[KEYS] = {0};
    const Tree *old = NULL, *tree = NULL;
    for (int round = 0; round < 50; round++) {
        for (int64_t changes = random_between(0, 30); changes > 0; changes--) {
            size_t key = (size_t)random_between(0, KEYS - 1);
            after[key] = random_between(0, 2) ? shared_create(cx->arena, sizeof(Shared), shared_free) : NULL;
            tree = tree_put(cx->arena, tree, (TreeKey){key / 10, key % 10}, after[key]);
        }
        TreeChanges changes = tree_changes(cx->arena, old, tree);
        size_t next = 0;
        for (size_t key = 0; key < KEYS; key++) {
            ck_assert(tree_get(tree, (TreeKey){key / 10, key % 10}) == after[key]);
            ck_assert(tree_get(old, (TreeKey){key / 10, key % 10}) == before[key]);
            if (before[key] != after[key]) {
                ck_assert(next < changes.count && changes.items[next].key.minor == key % 10);
                ck_assert(changes.items[next].before == before[key] && changes.items[next++].after == after[key]);
            }
        }
        ck_assert_uint_eq(next, changes.count);
        memcpy(before, after, sizeof(before));
        old = tree;
    }
}

static const int64_t spreads[] = {3, 5000, INT64_MAX / 2};
LOOP_TEST(key_run_sorts_stably_and_seeks, COUNT_OF(spreads))
{
    KeyRun *run = key_run_create(cx->arena, 3000);
    for (; run->count < run->capacity; run->count++)
        run->entries[run->count] = (KeyEntry){random_between(-spreads[_i], spreads[_i]), (int64_t)run->count};
    key_run_sort(cx->arena, run);
    for (size_t i = 1; i < run->count; i++) {
        KeyEntry previous = run->entries[i - 1], entry = run->entries[i];
        ck_assert(previous.code < entry.code || (previous.code == entry.code && previous.id < entry.id));
        if (previous.code < entry.code)
            ck_assert(key_run_seek(run, entry.code) == i && key_run_seek(run, previous.code + 1) == i);
    }
}

TEST(id_lists_round_trip)
{
    RowIds ids = {0};
    for (int64_t id = 1000; ids.count < 500; id += random_between(0, 3) ? 1 : random_between(2, 1 << 30))
        list_push(cx->arena, &ids, id);
    RowIds decoded = ids_decode(cx->arena, ids_encode(cx->arena, ids, 1000), 1000);
    ck_assert_uint_eq(decoded.count, ids.count);
    ck_assert_mem_eq(decoded.items, ids.items, ids.count * sizeof(*ids.items));
}

static Field one_column[] = {{"n", &type_int8, NO_TYPMOD}};
static const Indexer by_value = {{1, 1, (const int[]){0}, (const Type *const[]){&type_int8}}};

static const Table *indexed_table(void)
{
    Table *draft = table_create(cx, (FieldList){one_column, 1}, false);
    table_add_index(cx, draft, &by_value.shape);
    return table_seal(cx, draft);
}

static const Table *with_values(const Table *table, int64_t first, size_t count)
{
    Value *values = NEW_ARRAY(cx->arena, Value, count);
    for (size_t i = 0; i < count; i++)
        values[i] = value_int(first + (int64_t)i);
    Batch *batch = batch_create(cx->arena, count, 1);
    batch_set(batch, 0, vector_from_values(cx->arena, &type_int8, values, NULL, count));
    SegmentBuilder *builder = segment_builder_create(cx, table->shape->columns);
    segment_builder_add(builder, cx, batch, 0);
    SegmentList rows;
    assert_ok(segment_builder_finish(builder, cx, &rows));
    Table *draft = table_edit(cx, table);
    table_append(cx, draft, rows);
    list_push(cx->arena, &draft->runs,
              (RunSlot){index_build(cx, &by_value, draft, table->next_id), 1, .first_id = table->next_id});
    return table_seal(cx, draft);
}

static const Table *without(const Table *table, int64_t id)
{
    Table *draft = table_edit(cx, table);
    table_delete(cx, draft, &id, 1);
    return table_seal(cx, draft);
}

/* The id of the row with this value, or -1. */
static int64_t look_up(const Table *table, int64_t value)
{
    RowIds ids = {0};
    assert_ok(index_find(cx, &by_value, table, &(Datum){value_int(value)}, 0, &ids));
    ck_assert(ids.count <= 1);
    ck_assert(ids.count == 0 || table_datum(table, table_find(table, ids.items[0]), 0).value.integer == value);
    return ids.count ? ids.items[0] : -1;
}

TEST(rows_keep_their_ids_while_the_table_stays_in_few_pieces)
{
    enum { ROWS = 1500 };
    bool deleted[ROWS] = {0};
    const Table *table = indexed_table(), *halfway = NULL;
    for (int64_t id = 0; id < ROWS; id++) {
        int64_t victim = random_between(0, id);
        Table *draft = table_edit(cx, without(with_values(table, 7 * id, 1), victim));
        deleted[victim] = true;
        assert_ok(table_compact(cx, draft, 0));
        table = table_seal(cx, draft);
        halfway = id == ROWS / 2 ? table : halfway;
        ck_assert(table->slots.count <= 12 && table->runs.count <= 12);
    }
    size_t live = 0;
    for (int64_t id = 0; id < ROWS; live += !deleted[id++])
        ck_assert_int_eq(look_up(table, 7 * id), deleted[id] ? -1 : id);
    ck_assert_uint_eq(table->rows, live);
    ck_assert_int_eq(look_up(halfway, 7 * (ROWS - 1)), -1);
}

TEST(rebasing_replays_deletions_and_renumbers_new_rows)
{
    const Table *base = with_values(indexed_table(), 0, 100);
    const Table *mine = without(without(with_values(base, 1000, 3), 5), 101);
    Table *theirs = table_edit(cx, without(with_values(base, 2000, 90), 6));
    assert_ok(table_compact(cx, theirs, 0));
    const Table *both = table_seal(cx, table_rebase(cx, base, mine, table_seal(cx, theirs)));
    ck_assert_uint_eq(both->rows, 190);
    const int64_t expected[][2] = {{4, 4}, {5, -1}, {6, -1}, {2089, 189}, {1000, 190}, {1001, -1}, {1002, 192}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_int_eq(look_up(both, expected[i][0]), expected[i][1]);
}
