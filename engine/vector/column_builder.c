#include "engine/vector/column_builder.h"
#include "engine/base/cpu.h"
#include "engine/vector/column_buffer.h"
#include "engine/vector/text_builder.h"

struct ColumnBuilder {
    Arena *owner;
    Arena *staging; /* holds the chunk in the making */
    const Type *type;
    size_t expected_rows, rows;
    union {
        TextBuilder text; /* for STORAGE_BYTES */
        ColumnBuffer others;
    };
    ChunkList chunks;
};

ColumnBuilder *column_builder_create(Arena *scratch, Arena *owner, const Type *type, size_t expected_rows)
{
    return MAKE(scratch, ColumnBuilder, owner, arena_child(scratch), type, expected_rows);
}

static bool holds_text(const ColumnBuilder *builder)
{
    return builder->type->storage == STORAGE_BYTES;
}

/* Gives each NULL row a value from its own zone where there is one, so that it widens no range. */
KERNEL(void, fill_null_rows, (const Vector *vector, size_t rows), (vector, rows))
{
    const uint8_t *restrict nulls = vector->nulls, *any_value = memchr(nulls, 0, rows);
    WITH_WIDTH(vector->width, Lane, {
        Lane *restrict data = (Lane *)vector->data;
        for (size_t first = 0; first < rows; first += BATCH_ROWS) {
            size_t end = MIN(first + BATCH_ROWS, rows);
            const uint8_t *near_value = memchr(nulls + first, 0, end - first);
            Lane filler = near_value ? data[near_value - nulls] : any_value ? data[any_value - nulls] : 0;
            for (size_t i = first; i < end; i++)
                data[i] = nulls[i] ? filler : data[i];
        }
    });
}

static void end_chunk(ColumnBuilder *builder)
{
    Vector vector = holds_text(builder) ? text_builder_finish(&builder->text) : builder->others.vector;
    if (vector.nulls && vector_has_ints(&vector))
        fill_null_rows(&vector, builder->rows);
    list_push(builder->owner, &builder->chunks, chunk_create(builder->owner, &vector, builder->rows));
    builder->rows = 0;
    arena_free(builder->staging);
}

/* How many of these rows go into the present chunk, which this starts if need be. */
static size_t begin_rows(ColumnBuilder *builder, size_t rows)
{
    if (builder->rows == 0 && holds_text(builder))
        builder->text = text_builder_make(builder->staging, builder->type, MAX(builder->expected_rows, rows));
    else if (builder->rows == 0)
        builder->others =
            column_buffer_with_room(builder->staging, builder->type, MIN(builder->expected_rows, (size_t)SEGMENT_ROWS));
    size_t room = SEGMENT_ROWS - builder->rows;
    return MIN(MIN(rows, room), (size_t)BATCH_ROWS);
}

static void end_rows(ColumnBuilder *builder, size_t rows)
{
    builder->rows += rows;
    if (builder->rows == SEGMENT_ROWS)
        end_chunk(builder);
}

void column_builder_add(ColumnBuilder *builder, const Vector *vector, size_t rows)
{
    assert(!vector->constant);
    for (size_t first = 0, count; first < rows; first += count) {
        count = begin_rows(builder, rows - first);
        Vector slice = vector_slice(vector, first);
        if (holds_text(builder))
            text_builder_add(&builder->text, &slice, count);
        else
            column_buffer_append(&builder->others, &slice, count);
        end_rows(builder, count);
    }
}

void column_builder_add_slices(ColumnBuilder *builder, const Slices *slices)
{
    assert(holds_text(builder));
    for (size_t first = 0, count; first < slices->count; first += count) {
        count = begin_rows(builder, slices->count - first);
        Slices part = {slices->base, slices->starts + first, slices->lengths + first,
                       slices->nulls ? slices->nulls + first : NULL, count};
        text_builder_add_slices(&builder->text, &part);
        end_rows(builder, count);
    }
}

void column_builder_add_nulls(ColumnBuilder *builder, size_t rows)
{
    for (size_t count; rows > 0; rows -= count) {
        count = begin_rows(builder, rows);
        Vector nulls = vector_repeat(builder->staging, builder->type, DATUM_NULL, count);
        if (holds_text(builder))
            text_builder_add(&builder->text, &nulls, count);
        else
            column_buffer_append(&builder->others, &nulls, count);
        end_rows(builder, count);
    }
}

ChunkList column_builder_finish(ColumnBuilder *builder)
{
    if (builder->rows)
        end_chunk(builder);
    ChunkList chunks = builder->chunks;
    builder->chunks = (ChunkList){0};
    return chunks;
}
