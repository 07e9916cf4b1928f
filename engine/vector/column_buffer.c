#include "engine/vector/column_buffer.h"
#include "engine/vector/convert.h"

ColumnBuffer column_buffer_with_room(Arena *arena, const Type *type, size_t rows)
{
    ColumnBuffer buffer = {arena, shape_of_nothing(type), .capacity = rows};
    buffer.vector.data = arena_lanes(arena, rows * buffer.vector.width);
    return buffer;
}

ColumnBuffer column_buffer_make(Arena *arena, const Type *type)
{
    return column_buffer_with_room(arena, type, 0);
}

/* Rewrites the rows so far in another shape, or with more room. */
static void reshape(ColumnBuffer *buffer, Vector shape, size_t capacity, bool has_null)
{
    Vector old = buffer->vector;
    shape.data = arena_lanes(buffer->arena, capacity * shape.width);
    shape.nulls = has_null ? arena_lanes(buffer->arena, capacity) : NULL;
    shape_write(&shape, 0, &old, buffer->count);
    arena_release(buffer->arena, old.data);
    arena_release(buffer->arena, old.nulls);
    buffer->vector = shape;
    buffer->capacity = capacity;
}

void column_buffer_append(ColumnBuffer *buffer, const Vector *rows, size_t n)
{
    Vector *held = &buffer->vector, shape = *held, seen = *rows;
    if (seen.form == VECTOR_DICTIONARY && !seen.lasting)
        seen.form = VECTOR_VALUE; /* the dictionary will go, so its codes cannot be kept */
    bool has_value = shape_admit(&shape, !buffer->has_value, &seen, n);
    bool has_null = held->nulls || nulls_any(rows->nulls, n), is_full = buffer->count + n > buffer->capacity;
    bool reshaped = shape.form != held->form || shape.width != held->width || has_value > buffer->has_value;
    if (is_full || reshaped || has_null != (held->nulls != NULL)) {
        reshape(buffer, shape, is_full ? (buffer->count + n) * 2 : buffer->capacity, has_null);
    } else {
        held->min = shape.min;
        held->max = shape.max;
        held->lasting = shape.lasting;
    }
    shape_write(held, buffer->count, rows, n);
    if (held->form == VECTOR_VALUE && !rows->lasting)
        values_keep(buffer->arena, held->type, (Value *)held->data + buffer->count, n);
    buffer->count += n;
    buffer->has_value |= has_value;
}
