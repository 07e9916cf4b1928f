#include "engine/vector/text_builder.h"
#include "engine/base/cpu.h"
#include "engine/vector/recode.h"

enum {
    /* Codes are given up for rows that look drawn from more distinct values than this. */
    MOST_DISTINCT = 100000,
    ROWS_TO_JUDGE = 4096,
    LARGEST_TRANSLATION = 4 * SEGMENT_ROWS,
};

TextBuilder text_builder_make(Arena *arena, const Type *type, size_t expected_rows)
{
    TextBuilder builder = {arena, type, .capacity = MIN(expected_rows, (size_t)SEGMENT_ROWS), .heap = {arena}};
    builder.nulls = arena_lanes(arena, builder.capacity);
    builder.lanes = arena_lanes(arena, builder.capacity * sizeof(uint32_t));
    builder.lanes[0] = 0;
    builder.packed = !type->bytewise;
    if (!builder.packed)
        builder.table = string_table_make(arena);
    return builder;
}

/* Makes room for more rows, and records which of them are NULL. */
static void begin_rows(TextBuilder *builder, const uint8_t *nulls, size_t rows)
{
    if (builder->rows + rows > builder->capacity) {
        builder->capacity = MIN(4 * (builder->rows + rows), (size_t)SEGMENT_ROWS);
        builder->nulls = memcpy(arena_lanes(builder->arena, builder->capacity), builder->nulls, builder->rows);
        builder->lanes = memcpy(arena_lanes(builder->arena, builder->capacity * sizeof(uint32_t)), builder->lanes,
                                (builder->rows + 1) * sizeof(uint32_t));
    }
    if (!nulls) {
        memset(builder->nulls + builder->rows, 0, rows);
        return;
    }
    memcpy(builder->nulls + builder->rows, nulls, rows);
    size_t null_count = 0;
    for (size_t i = 0; i < rows; i++)
        null_count += nulls[i];
    builder->null_count += null_count;
}

static void reserve_heap(TextBuilder *builder, size_t bytes)
{
    if (builder->heap.length + bytes > UINT32_MAX)
        unwind_out_of_memory(bytes);
    const char *before = builder->heap.data;
    buffer_reserve(&builder->heap, bytes + LANE_SLACK);
    if (builder->heap.data != before)
        arena_release(builder->heap.arena, before);
}

static void pack_row(TextBuilder *builder, size_t row, Text text)
{
    reserve_heap(builder, text.length);
    buffer_add_text(&builder->heap, text);
    builder->lanes[row + 1] = (uint32_t)builder->heap.length;
}

static void give_up_codes(TextBuilder *builder)
{
    const uint32_t *codes = arena_copy(builder->arena, builder->lanes, builder->rows * sizeof(uint32_t));
    builder->packed = true;
    builder->lanes[0] = 0;
    for (size_t row = 0; row < builder->rows; row++)
        pack_row(builder, row, builder->nulls[row] ? TEXT("") : builder->table.values[codes[row]].text);
    size_t expected = builder->heap.length / builder->rows * (builder->capacity - builder->rows);
    buffer_reserve(&builder->heap, MIN(expected + expected / 8, (size_t)16 << 20));
}

static void end_rows(TextBuilder *builder, size_t rows)
{
    builder->rows += rows;
    double values = (double)(builder->rows - builder->null_count);
    double expected_distinct = values / (1 + values / (2 * MOST_DISTINCT));
    if (!builder->packed && values >= ROWS_TO_JUDGE && (double)builder->table.count > expected_distinct)
        give_up_codes(builder);
}

static void add_translated(TextBuilder *builder, const Vector *vector, size_t rows)
{
    const Dictionary *dictionary = vector->dictionary;
    if (builder->translated_id != dictionary->id) {
        arena_release(builder->arena, builder->translation);
        size_t bytes = dictionary->count * sizeof(uint32_t);
        builder->translation = memset(arena_allocate(builder->arena, bytes), 0xff, bytes);
        builder->translated_id = dictionary->id;
        builder->untranslated = dictionary->count;
    }
    uint32_t *codes = builder->lanes + builder->rows, *translation = builder->translation;
    if (builder->untranslated == 0) {
        recode(codes, vector, rows, translation, dictionary->count);
        return;
    }
    WITH_WIDTH(vector->width, Lane, {
        const Lane *theirs = vector->data;
        for (size_t i = 0; i < rows; i++) {
            if (UNLIKELY(translation[theirs[i]] == UINT32_MAX) && !vector_is_null(vector, i)) {
                translation[theirs[i]] = string_table_number(&builder->table, dictionary->values[theirs[i]].text);
                builder->untranslated--;
            }
            codes[i] = translation[theirs[i]];
        }
    });
}

static void add_packed(TextBuilder *builder, const Vector *vector, size_t rows)
{
    const uint32_t *offsets = vector->data, shift = (uint32_t)builder->heap.length - offsets[0];
    reserve_heap(builder, offsets[rows] - offsets[0]);
    buffer_add(&builder->heap, vector->heap + offsets[0], offsets[rows] - offsets[0]);
    uint32_t *restrict ends = builder->lanes + builder->rows;
    for (size_t i = 1; i <= rows; i++)
        ends[i] = offsets[i] + shift;
}

/* The texts are listed first, so that the waits for them overlap. */
static void add_scattered(TextBuilder *builder, const Vector *vector, size_t rows)
{
    Text texts[64];
    for (size_t first = 0; first < rows; first += COUNT_OF(texts)) {
        size_t count = MIN(rows - first, COUNT_OF(texts)), bytes = 0;
        for (size_t i = 0; i < count; i++) {
            texts[i] = vector_datum(vector, first + i).value.text;
            bytes += texts[i].length;
            __builtin_prefetch(texts[i].data);
        }
        reserve_heap(builder, bytes);
        for (size_t i = 0; i < count; i++) {
            buffer_add_text(&builder->heap, texts[i]);
            builder->lanes[builder->rows + first + i + 1] = (uint32_t)builder->heap.length;
        }
    }
}

void text_builder_add(TextBuilder *builder, const Vector *vector, size_t rows)
{
    begin_rows(builder, vector->nulls, rows);
    /* Coding these again would hash every row, and then sort as many values. */
    if (builder->rows == 0 && vector->form == VECTOR_DICTIONARY && vector->dictionary->count > LARGEST_TRANSLATION)
        builder->packed = true;
    if (builder->packed && vector->form == VECTOR_PACKED && !vector->nulls) {
        add_packed(builder, vector, rows);
    } else if (builder->packed) {
        add_scattered(builder, vector, rows);
    } else if (vector->form == VECTOR_DICTIONARY && vector->dictionary->count <= LARGEST_TRANSLATION) {
        add_translated(builder, vector, rows);
    } else {
        for (size_t i = 0; i < rows; i++)
            builder->lanes[builder->rows + i] =
                vector_is_null(vector, i) ? 0 : string_table_number(&builder->table, vector_value(vector, i).text);
    }
    end_rows(builder, rows);
}

/* Short strings are copied as one fixed block, which may run into the slack on both sides. */
KERNEL(void, pack_slices, (TextBuilder * builder, const Slices *slices), (builder, slices))
{
    const uint32_t *starts = slices->starts, *lengths = slices->lengths;
    size_t count = slices->count, bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += lengths[i];
    reserve_heap(builder, bytes);
    const char *base = slices->base;
    char *heap = builder->heap.data;
    uint32_t *ends = builder->lanes + builder->rows + 1, end = (uint32_t)builder->heap.length;
    for (size_t i = 0; i < count; i++) {
        if (LIKELY(lengths[i] <= LANE_SLACK))
            memcpy(heap + end, base + starts[i], LANE_SLACK);
        else
            memcpy(heap + end, base + starts[i], lengths[i]);
        end += lengths[i];
        ends[i] = end;
    }
    builder->heap.length = end;
}

INLINE void code_up_to(TextBuilder *builder, Slices in, size_t longest)
{
    uint32_t *restrict codes = builder->lanes + builder->rows;
    for (size_t i = 0; i < in.count; i++)
        codes[i] = in.nulls && in.nulls[i] ? 0
                                           : string_table_number_padded(&builder->table, in.base + in.starts[i],
                                                                        MIN(in.lengths[i], longest));
}

/* Most of the look-up falls away for strings that are known to fit one word. */
KERNEL(void, code_slices, (TextBuilder * builder, const Slices *slices), (builder, slices))
{
    uint32_t longest = 0;
    for (size_t i = 0; i < slices->count; i++)
        longest = MAX(longest, slices->lengths[i]);
    if (longest <= sizeof(uint64_t))
        code_up_to(builder, *slices, sizeof(uint64_t));
    else
        code_up_to(builder, *slices, SIZE_MAX);
}

void text_builder_add_slices(TextBuilder *builder, const Slices *slices)
{
    begin_rows(builder, slices->nulls, slices->count);
    if (builder->packed)
        pack_slices(builder, slices);
    else
        code_slices(builder, slices);
    end_rows(builder, slices->count);
}

Vector text_builder_finish(TextBuilder *builder)
{
    size_t distinct = builder->table.count, values = builder->rows - builder->null_count;
    if (!builder->packed && (distinct == 0 || (values < ROWS_TO_JUDGE && 2 * distinct > values)))
        give_up_codes(builder);
    Vector vector = {builder->type, VECTOR_PACKED, sizeof(uint32_t), .data = builder->lanes,
                     .nulls = builder->null_count ? builder->nulls : NULL};
    if (builder->packed) {
        vector.heap = builder->heap.data;
    } else {
        vector.form = VECTOR_DICTIONARY;
        vector.dictionary = dictionary_create(builder->arena, builder->type, builder->table.values, distinct, false);
    }
    return vector;
}
