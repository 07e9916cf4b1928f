#include "engine/vector/column_buffer.h"
#include "engine/vector/keys.h"
#include "engine/vector/recode.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"

static uint64_t *random_mask(size_t n, int percent)
{
    uint64_t *mask = NEW_ARRAY(cx->arena, uint64_t, BATCH_WORDS);
    for (size_t i = 0; i < n; i++)
        if (random_between(0, 99) < percent)
            mask_set(mask, i);
    return mask;
}

static void assert_selected(const Vector *selected, const Vector *whole, const uint64_t *mask, size_t n)
{
    for (size_t row = 0, next = 0; row < n; row++)
        if (mask_test(mask, row) && compare_vector_rows(selected, next++, whole, row) != 0)
            ck_abort_msg("row %zu differs", row);
}

LOOP_TEST(selections_compose, SAMPLE_KIND_COUNT)
{
    static const int densities[] = {0, 2, 50, 99, 100};
    do {
        for (size_t round = 0; round < 2 * COUNT_OF(densities); round++) {
            size_t n = (size_t)random_between(1, BATCH_ROWS);
            Vector vector = random_vector(_i, n, round % 2);
            Batch *batch = batch_create(cx->arena, n, 1);
            batch_set(batch, 0, vector);
            uint64_t *mask = random_mask(n, densities[round / 2]);
            Batch *once = batch_select(cx->arena, batch, selection_of_mask(cx->arena, mask, n));
            const uint64_t *inner = random_mask(once->count, 60);
            Batch *twice = batch_select(cx->arena, once, selection_of_mask(cx->arena, inner, once->count));
            const Vector *last = batch_column(twice, 0);
            assert_selected(batch_column(once, 0), &vector, mask, n);
            mask_refine(mask, n, inner);
            ck_assert_uint_eq(mask_count(mask, n), twice->count);
            assert_selected(last, &vector, mask, n);
        }
    } while (next_isa());
}

LOOP_TEST(range_and_set_tests_agree_with_a_loop, SAMPLE_SPARSE_INTS + 1)
{
    static const uint64_t spans[] = {3, 300, 511, 512, 513, 1024, 1025, 70001}; /* around what registers hold */
    do {
        for (int round = 0; round < 32; round++) {
            size_t n = (size_t)random_between(1, BATCH_ROWS);
            Vector vector = random_vector(_i, n, false);
            int64_t low = vector_int(&vector, 0), high = vector_int(&vector, n - 1);
            uint64_t span = spans[round % COUNT_OF(spans)];
            uint64_t *bits = NEW_ARRAY(cx->arena, uint64_t, mask_words(span) + 8);
            for (size_t i = 0; i < span; i += 1 + random_next() % 3)
                mask_set(bits, i);
            const uint64_t *before = random_mask(n, round * 3 + 7);
            uint64_t *in_range = arena_copy(cx->arena, before, BATCH_ROWS / 8),
                     *in_set = arena_copy(cx->arena, before, BATCH_ROWS / 8);
            mask_keep_between(in_range, &vector, n, low, high);
            mask_keep_members(in_set, &vector, n, &(IntSet){low, span, bits});
            for (size_t i = 0; i < n; i++) {
                int64_t value = vector_int(&vector, i);
                uint64_t offset = (uint64_t)value - (uint64_t)low;
                if (mask_test(in_range, i) != (mask_test(before, i) && value >= low && value <= high) ||
                    mask_test(in_set, i) != (mask_test(before, i) && offset < span && mask_test(bits, offset)))
                    ck_abort_msg("row %zu is misjudged", i);
            }
        }
    } while (next_isa());
}

/* Such keys need only a part of the set at a time, unless one strays. */
LOOP_TEST(set_tests_hold_for_nearly_sorted_keys, 12)
{
    enum { LOW = 100, SPAN = 8192 };
    int32_t *keys = arena_lanes(cx->arena, BATCH_ROWS * sizeof(*keys));
    uint64_t *bits = NEW_ARRAY(cx->arena, uint64_t, mask_words(SPAN) + 8);
    for (size_t i = 0; i < mask_words(SPAN); i++)
        bits[i] = random_next();
    for (int i = 0; i < BATCH_ROWS; i++)
        keys[i] = random_next() % 200 ? i * _i : (int32_t)random_between(0, SPAN);
    Vector vector = vector_of_measured_ints(&type_int4, keys, sizeof(*keys), BATCH_ROWS);
    do {
        uint64_t *mask = mask_of_all(cx->arena, BATCH_ROWS);
        mask_keep_members(mask, &vector, BATCH_ROWS, &(IntSet){LOW, SPAN, bits});
        for (size_t i = 0; i < BATCH_ROWS; i++)
            if (mask_test(mask, i) !=
                (keys[i] >= LOW && keys[i] < LOW + SPAN && mask_test(bits, (size_t)keys[i] - LOW)))
                ck_abort_msg("row %zu is misjudged", i);
    } while (next_isa());
}

LOOP_TEST(codes_are_looked_up_in_tables_of_any_size, 40)
{
    enum { ROWS = 77 };
    size_t count = (size_t)_i + 1;
    uint32_t table[40], *out = arena_lanes(cx->arena, ROWS * sizeof(*out));
    int64_t *codes = arena_lanes(cx->arena, ROWS * sizeof(*codes));
    for (size_t i = 0; i < count; i++)
        table[i] = (uint32_t)random_next();
    for (size_t i = 0; i < ROWS; i++)
        codes[i] = random_between(0, _i);
    Vector wide = vector_of_ints(&type_int8, codes, sizeof(*codes), 0, _i);
    do {
        for (size_t width = 1; width <= sizeof(*codes); width *= 2) {
            Vector vector = vector_resize(cx->arena, &wide, ROWS, width);
            recode(out, &vector, ROWS, table, count);
            for (size_t i = 0; i < ROWS; i++)
                ck_assert_uint_eq(out[i], table[codes[i]]);
        }
    } while (next_isa());
}

static const SampleKind form_pairs[][2] = {
    {SAMPLE_TINY_INTS, SAMPLE_SHORT_INTS},    {SAMPLE_SPARSE_INTS, SAMPLE_TINY_INTS},
    {SAMPLE_FLOATS, SAMPLE_FLOATS},           {SAMPLE_PRICES, SAMPLE_MIXED_NUMERICS},
    {SAMPLE_CODED_TEXTS, SAMPLE_TEXTS},       {SAMPLE_TEXTS, SAMPLE_CODED_TEXTS},
    {SAMPLE_CODED_TEXTS, SAMPLE_CODED_TEXTS},
};

LOOP_TEST(parts_in_different_forms_keep_their_values_when_joined, COUNT_OF(form_pairs))
{
    const size_t counts[] = {5, 700, 1, 900};
    Vector parts[] = {
        {0}, random_vector(form_pairs[_i][0], 700, false), {0}, random_vector(form_pairs[_i][1], 900, true)};
    parts[0] = parts[2] = vector_repeat(cx->arena, parts[1].type, DATUM_NULL, 5);
    Vector whole = vector_concatenate(cx->arena, parts[0].type, parts, counts, COUNT_OF(parts));
    ColumnBuffer buffer = column_buffer_make(cx->arena, whole.type);
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        column_buffer_append(&buffer, &parts[part], counts[part]);
    for (size_t part = 0, row = 0; part < COUNT_OF(parts); part++)
        for (size_t i = 0; i < counts[part]; i++, row++)
            ck_assert(compare_vector_rows(&whole, row, &parts[part], i) == 0 &&
                      compare_vector_rows(&buffer.vector, row, &parts[part], i) == 0);
}

LOOP_TEST(equal_values_match_and_hash_alike_in_any_form, COUNT_OF(form_pairs))
{
    Vector a = random_vector(form_pairs[_i][0], BATCH_ROWS, true),
           b = random_vector(form_pairs[_i][1], BATCH_ROWS, true);
    const uint64_t *a_hashes = keys_hash(cx->arena, &a, 1, BATCH_ROWS),
                   *b_hashes = keys_hash(cx->arena, &b, 1, BATCH_ROWS);
    uint64_t *equal = random_mask(BATCH_ROWS, 100);
    mask_keep_equal(cx->arena, equal, &a, &b, BATCH_ROWS);
    for (size_t i = 0; i < BATCH_ROWS; i++) {
        bool same = compare_vector_rows(&a, i, &b, i) == 0;
        ck_assert(mask_test(equal, i) == same && (a_hashes[i] == b_hashes[i]) == same);
    }
}
