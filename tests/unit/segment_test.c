#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include "engine/vector/column_builder.h"
#include "engine/vector/segment_builder.h"
#include "engine/vector/statistics.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"

static void assert_zones_are_tight(const Chunk *chunk)
{
    const Vector *vector = &chunk->vector;
    size_t rows = chunk_summary(chunk)->rows;
    for (size_t first = 0; chunk->zones && first < rows; first += BATCH_ROWS) {
        Zone zone = {INT64_MAX, INT64_MIN};
        for (size_t row = first; row < MIN(first + BATCH_ROWS, rows); row++)
            if (!vector_is_null(vector, row))
                zone = (Zone){MIN(zone.min, vector_int(vector, row)), MAX(zone.max, vector_int(vector, row))};
        ck_assert(zone.min > zone.max || memcmp(&zone, &chunk->zones[first / BATCH_ROWS], sizeof(zone)) == 0);
    }
    ck_assert(!chunk->zones || vector->width == width_for(vector->min, vector->max));
}

LOOP_TEST(chunks_hold_the_rows_they_were_given, 2 * SAMPLE_KIND_COUNT)
{
    enum { ROWS = SEGMENT_ROWS + 5000 };
    Vector rows = random_vector((SampleKind)(_i / 2), ROWS, _i % 2);
    ColumnBuilder *builder = column_builder_create(cx->arena, cx->arena, rows.type, 0);
    for (size_t first = 0, count; first < ROWS; first += count) {
        count = (size_t)random_between(1, 9000);
        count = MIN(count, ROWS - first);
        Vector slice = vector_slice(&rows, first);
        column_builder_add(builder, &slice, count);
    }
    ChunkList chunks = column_builder_finish(builder);
    ck_assert_uint_eq(chunks.count, 2);
    assert_zones_are_tight(chunks.items[0]);
    assert_ok(column_share_dictionary(cx, chunks));
    size_t differences = 0;
    for (size_t row = 0; row < ROWS; row++)
        differences +=
            compare_vector_rows(&rows, row, &chunks.items[row / SEGMENT_ROWS]->vector, row % SEGMENT_ROWS) != 0;
    ck_assert_uint_eq(differences, 0);
}

static ChunkList column_of(const Type *type, size_t rows, Value (*value_of)(size_t row))
{
    Value *values = NEW_ARRAY(cx->arena, Value, rows);
    for (size_t row = 0; row < rows; row++)
        values[row] = value_of(row);
    Vector vector = vector_from_values(cx->arena, type, values, NULL, rows);
    ColumnBuilder *builder = column_builder_create(cx->arena, cx->arena, type, rows);
    column_builder_add(builder, &vector, rows);
    ChunkList chunks = column_builder_finish(builder);
    assert_ok(column_share_dictionary(cx, chunks));
    return chunks;
}

static Value few_words(size_t row)
{
    return value_text(
        text_of(format(cx, "%.*s%zu", (int)(row % 3) * 15, "a word that is too long to be a key", 999 - row / 100)));
}

static Value many_words(size_t row)
{
    return value_text(text_of(format(cx, "word %zu", row)));
}

TEST(text_that_repeats_gets_one_sorted_dictionary)
{
    ChunkList chunks = column_of(&type_text, 99900, few_words);
    const Dictionary *dictionary = chunks.items[0]->vector.dictionary;
    ck_assert(dictionary && dictionary->sorted && dictionary == chunks.items[1]->vector.dictionary);
    ck_assert_uint_eq(dictionary->count, 2997);
    for (size_t i = 1; i < dictionary->count; i++)
        ck_assert_int_lt(text_compare(dictionary->values[i - 1].text, dictionary->values[i].text), 0);
    ck_assert_uint_eq(dictionary->hashes[5], type_text.hash(&type_text, dictionary->values[5]));
    ck_assert_int_eq(column_of(&type_text, 99900, many_words).items[0]->vector.form, VECTOR_PACKED);
}

static Value counting(size_t row)
{
    return value_int((int64_t)row * 3 - 7);
}

static Value shuffled(size_t row)
{
    return value_int((int64_t)(row * 7919 % 100003));
}

static Value repeated_across_chunks(size_t row)
{
    return value_int((int64_t)row - (row >= SEGMENT_ROWS));
}

TEST(facts_are_exact_and_distinct_counts_are_close)
{
    ColumnStatistics facts = column_measure(cx, column_of(&type_int8, 100000, counting));
    ck_assert(facts.ascending && facts.unique && facts.no_nulls && facts.min == -7 && facts.max == 299990);
    facts = column_measure(cx, column_of(&type_int8, 100000, shuffled));
    ck_assert(!facts.ascending && facts.unique);
    facts = column_measure(cx, column_of(&type_int8, 100000, repeated_across_chunks));
    ck_assert(facts.ascending && !facts.unique);
    facts = column_measure(cx, column_of(&type_int8, 300000, shuffled));
    ck_assert(!facts.unique && facts.distinct > 92000 && facts.distinct <= 100003);
}

static bool add_morsel(Context *lane, void *builder, size_t morsel)
{
    int64_t *numbers = arena_lanes(lane->arena, 500 * sizeof(int64_t));
    for (size_t i = 0; i < 500; i++)
        numbers[i] = (int64_t)(morsel * 500 + i);
    Batch *batch = batch_create(lane->arena, 500, 1);
    batch_set(batch, 0, vector_of_ints(&type_int8, numbers, sizeof(int64_t), numbers[0], numbers[499]));
    segment_builder_add(builder, lane, batch, morsel);
    return true;
}

TEST(morsels_from_many_threads_end_up_in_order_and_joined)
{
    size_t before = memory_used();
    Arena arena = {0};
    Context own = context_fork(cx, &arena);
    own.pool = pool_create(3);
    SegmentBuilder *builder = segment_builder_create(&own, (FieldList){&(Field){"n", &type_int8}, 1});
    SegmentList segments;
    ck_assert(parallel_for(&own, 400, add_morsel, builder) && segment_builder_finish(builder, &own, &segments));
    ColumnStatistics facts = column_facts(segments_column(&arena, segments, 0));
    ck_assert(facts.unique && facts.ascending && facts.distinct == 200000 && segments.count < 26);
    pool_destroy(own.pool);
    arena_free(&arena);
    ck_assert_uint_eq(memory_used(), before);
}
