/* The data structures under the operators, against the obvious loops. */
#include "engine/base/hash.h"
#include "engine/base/parallel.h"
#include "engine/execution/aggregator.h"
#include "engine/execution/group_table.h"
#include "engine/execution/join/index.h"
#include "engine/execution/key_filter.h"
#include "engine/execution/sort.h"
#include "engine/functions/registry.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"

static Rows two_columns(SampleKind first, SampleKind second, size_t n, bool with_nulls)
{
    Rows rows = {n, 2, NEW_ARRAY(cx->arena, Vector, 2)};
    rows.columns[0] = random_vector(first, n, with_nulls);
    rows.columns[1] = random_vector(second, n, with_nulls);
    return rows;
}

static bool same_keys(const Vector *a, size_t a_row, const Vector *b, size_t b_row, size_t key_count)
{
    for (size_t i = 0; i < key_count; i++)
        if (compare_vector_rows(&a[i], a_row, &b[i], b_row) != 0)
            return false;
    return true;
}

static int compare_by(const Rows *rows, SortOrders orders, size_t a, size_t b)
{
    for (size_t i = 0; i < orders.count; i++) {
        const Vector *key = &rows->columns[orders.items[i].column];
        int order = compare_vector_rows(key, a, key, b);
        bool reversed =
            vector_is_null(key, a) || vector_is_null(key, b) ? orders.items[i].nulls_first : orders.items[i].descending;
        if (order)
            return reversed ? -order : order;
    }
    return COMPARE(a, b);
}

LOOP_TEST(sorting_is_ordered_and_stable, SAMPLE_KIND_COUNT)
{
    static const size_t sizes[] = {0, 1, 30, 3000, 40000};
    cx->pool = pool_create(3);
    for (size_t round = 0; round < COUNT_OF(sizes); round++) {
        Rows rows = two_columns(_i, random_next() % SAMPLE_KIND_COUNT, sizes[round], random_next() % 2);
        SortOrder keys[] = {{0, random_next() % 2, random_next() % 2}, {1, random_next() % 2, random_next() % 2}};
        const uint32_t *sorted = sort_rows(cx, &rows, (SortOrders){keys, 2});
        for (size_t i = 1; i < rows.count; i++)
            if (compare_by(&rows, (SortOrders){keys, 2}, sorted[i - 1], sorted[i]) >= 0)
                ck_abort_msg("rows %zu and %zu of %zu are out of order", i - 1, i, rows.count);
    }
    pool_destroy(cx->pool);
}

/* Each series makes the table change its layout on the way. */
static const SampleKind key_series[][3] = {
    {SAMPLE_TINY_INTS, SAMPLE_SHORT_INTS, SAMPLE_MEDIUM_INTS},
    {SAMPLE_SHORT_INTS, SAMPLE_SPARSE_INTS, SAMPLE_SHORT_INTS},
    {SAMPLE_PRICES, SAMPLE_MIXED_NUMERICS, SAMPLE_PRICES},
    {SAMPLE_CODED_TEXTS, SAMPLE_CODED_TEXTS, SAMPLE_TEXTS},
    {SAMPLE_FLOATS, SAMPLE_FLOATS, SAMPLE_FLOATS},
};

LOOP_TEST(each_distinct_key_gets_one_number, COUNT_OF(key_series))
{
    GroupTable *table = NULL;
    for (size_t step = 0; step < 3; step++) {
        Rows rows = two_columns(key_series[_i][step], SAMPLE_TINY_INTS, 400, step > 0);
        if (!table)
            table = group_table_create(cx->arena, EXPRS(expr_null(cx, rows.columns[0].type), expr_null(cx, &type_int8)),
                                       2, 1000);
        const uint32_t *ids =
            group_table_add(table, cx->arena, rows_batch(cx->arena, &rows, NULL, 0, rows.count), NULL);
        const Vector *kept = group_table_rows(table, cx->arena).columns;
        for (size_t i = 0; i < rows.count; i++)
            ck_assert(same_keys(rows.columns, i, kept, ids[i], 2));
        ck_assert_mem_eq(group_table_find(table, cx->arena, rows.columns, rows.count), ids, rows.count * sizeof(*ids));
    }
    const Vector *kept = group_table_rows(table, cx->arena).columns;
    for (size_t a = 0; a < table->count; a++)
        for (size_t b = 0; b < a; b++)
            if (same_keys(kept, a, kept, b, 2))
                ck_abort_msg("groups %zu and %zu have one key", a, b);
}

static const SampleKind join_sides[][2] = {
    {SAMPLE_TINY_INTS, SAMPLE_SHORT_INTS},    {SAMPLE_SHORT_INTS, SAMPLE_MEDIUM_INTS},
    {SAMPLE_MEDIUM_INTS, SAMPLE_MEDIUM_INTS}, {SAMPLE_SPARSE_INTS, SAMPLE_SPARSE_INTS},
    {SAMPLE_PRICES, SAMPLE_MIXED_NUMERICS},   {SAMPLE_MIXED_NUMERICS, SAMPLE_PRICES},
    {SAMPLE_CODED_TEXTS, SAMPLE_TEXTS},       {SAMPLE_FLOATS, SAMPLE_FLOATS},
};

LOOP_TEST(an_index_finds_exactly_the_matching_rows, 4 * COUNT_OF(join_sides))
{
    size_t key_count = 1 + _i % 2;
    const bool null_safe[] = {_i / 2 % 2, true};
    Rows build = two_columns(join_sides[_i / 4][0], SAMPLE_TINY_INTS, 300, true);
    Rows probe = two_columns(join_sides[_i / 4][1], SAMPLE_TINY_INTS, 300, true);
    JoinIndex index = {build.columns, null_safe, .needs_all_rows = true};
    assert_ok(join_index_build(cx, &index, key_count, build.count, 1e6));
    Matches found = join_index_matches(&index, cx->arena,
                                       join_index_entries(&index, cx->arena, probe.columns, probe.count), probe.count);
    uint64_t *passed = mask_of_all(cx->arena, probe.count);
    key_filter_apply(key_filter_create(cx->arena, build.columns, build.count, NULL, 1e6), cx->arena, probe.columns,
                     probe.count, passed);

    for (size_t p = 0; p < probe.count; p++) {
        uint32_t next = found.first[p];
        bool is_null = vector_is_null(probe.columns, p);
        for (size_t b = 0; b < build.count; b++) {
            if ((is_null && !null_safe[0]) || !same_keys(probe.columns, p, build.columns, b, key_count))
                continue;
            ck_assert(next != NO_ROW && (found.rows ? found.rows[next] : next) == b &&
                      (is_null || mask_test(passed, p)));
            next = found.end && next + 1 < found.end[p] ? next + 1 : NO_ROW;
        }
        ck_assert_uint_eq(next, NO_ROW);
    }
}

/* Row r has the key of r modulo the number of keys, spread over all 64 bits. */
LOOP_TEST(an_index_built_in_parts_lists_rows_in_order, 3)
{
    enum { ROWS = 100000 };
    const size_t key_count = (size_t[]){ROWS, ROWS - 1, 7}[_i];
    int64_t *data = arena_lanes(cx->arena, (ROWS + 1) * sizeof(*data));
    for (size_t row = 0; row < ROWS; row++)
        data[row] = (int64_t)hash_int(row % key_count);
    Vector keys = vector_of_measured_ints(&type_int8, data, sizeof(*data), ROWS);
    JoinIndex index = {&keys, &(bool){false}, .needs_all_rows = true};
    assert_ok(join_index_build(cx, &index, 1, ROWS, 1e6));
    data[key_count] = 42;
    Matches found = join_index_matches(&index, cx->arena, join_index_entries(&index, cx->arena, &keys, key_count + 1),
                                       key_count + 1);
    ck_assert_uint_eq(found.first[key_count], NO_ROW);
    size_t wrong = 0;
    for (size_t key = 0; key < key_count; key++) {
        uint32_t next = found.first[key], end = found.end ? found.end[key] : next + 1;
        for (size_t row = key; row < ROWS; row += key_count, next++)
            wrong += (found.rows ? found.rows[next] : next) != row;
        wrong += next != end;
    }
    ck_assert_uint_eq(wrong, 0);
}

static Vector aggregate_in_groups(const char *name, const Vector *values, const Groups *groups)
{
    const Function *function = FUNCTION_FOR(name, values->type);
    const Expr *argument = expr_null(cx, values->type);
    size_t position = 0;
    Aggregator aggregator =
        aggregator_make(call_for(cx->arena, expr_aggregate(cx, function, function->result, EXPRS(argument)),
                                 EXPRS(argument), (Positions){&position, 1}));
    Batch *args = batch_create(cx->arena, groups->rows, 1);
    batch_set(args, 0, *values);
    Vector result;
    assert_ok(aggregator_add(&aggregator, cx, groups, args) && aggregator_add(&aggregator, cx, groups, args));
    assert_ok(aggregator_finish(&aggregator, &aggregator.call, 0, batch_create(cx->arena, groups->count, 0), &result));
    return result;
}

LOOP_TEST(aggregate_kernels_agree_with_their_definitions, 2 * SAMPLE_KIND_COUNT)
{
    enum { GROUPS = 4, ROWS = BATCH_ROWS - 3 }; /* the last group stays empty */
    static const char *const names[] = {"min", "max", "sum"};
    Vector values = random_vector(_i / 2, ROWS, _i % 2);
    uint32_t ids[ROWS], sizes[GROUPS] = {0};
    uint64_t masks[GROUPS][BATCH_WORDS] = {0};
    for (size_t i = 0; i < ROWS; i++) {
        sizes[ids[i] = random_next() % (GROUPS - 1)]++;
        mask_set(masks[ids[i]], i);
    }
    const Groups by_ids = {ROWS, GROUPS, ids}, by_masks = {ROWS, GROUPS, NULL, masks[0], sizes};
    bool is_exact = values.type == &type_int8 || values.type == &type_numeric;
    do {
        for (size_t i = 0; i < COUNT_OF(names) - !is_exact; i++) {
            codegen_kernels = false;
            Vector defined = aggregate_in_groups(names[i], &values, &by_ids);
            codegen_kernels = true;
            Vector scattered = aggregate_in_groups(names[i], &values, &by_ids),
                   masked = aggregate_in_groups(names[i], &values, &by_masks);
            for (size_t group = 0; group < GROUPS; group++)
                ck_assert(compare_vector_rows(&defined, group, &scattered, group) == 0 &&
                          compare_vector_rows(&defined, group, &masked, group) == 0);
        }
    } while (next_isa());
}
