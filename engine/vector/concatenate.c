#include "engine/vector/convert.h"
#include "engine/vector/keys.h"

Vector shape_of_nothing(const Type *type)
{
    Vector shape = vector_of_values(type, NULL);
    if (type->storage == STORAGE_INT || type->storage == STORAGE_NUMERIC)
        shape = vector_of_ints(type, NULL, 1, 0, 0);
    else if (type->storage == STORAGE_FLOAT)
        shape = vector_of_floats(type, NULL);
    shape.lasting = true;
    return shape;
}

static bool all_null(const Vector *vector, size_t n)
{
    return n == 0 || (vector->nulls && !memchr(vector->nulls, 0, n));
}

bool shape_admit(Vector *shape, bool is_first, const Vector *part, size_t n)
{
    if (all_null(part, n))
        return false;
    bool lasting = shape->lasting && (part->lasting || part->form == VECTOR_INT);
    if (is_first && vector_has_ints(part)) {
        *shape = (Vector){shape->type,      part->form,       .scale = part->scale,
                          .min = part->min, .max = part->max, .dictionary = part->dictionary};
    } else if (vectors_share_coding(shape, part)) {
        shape->min = MIN(shape->min, part->min);
        shape->max = MAX(shape->max, part->max);
    } else if (shape->form != VECTOR_FLOAT) {
        *shape = vector_of_values(shape->type, NULL);
    }
    if (vector_has_ints(shape))
        shape->width = width_for(shape->min, shape->max);
    shape->lasting = lasting;
    return true;
}

void shape_write(const Vector *whole, size_t at, const Vector *part, size_t n)
{
    if (n == 0)
        return;
    void *out = (char *)whole->data + at * whole->width;
    if (all_null(part, n) && vector_has_ints(whole)) {
        WITH_WIDTH(whole->width, Lane, {
            for (size_t i = 0; i < n; i++)
                ((Lane *)out)[i] = (Lane)whole->min;
        });
    } else if (whole->form == VECTOR_VALUE) {
        convert_to_values(out, part, n);
    } else {
        convert_ints(out, whole->width, part->data, part->width, n);
    }
    if (whole->nulls && part->nulls)
        memcpy((uint8_t *)whole->nulls + at, part->nulls, n);
    else if (whole->nulls)
        memset((uint8_t *)whole->nulls + at, 0, n);
}

Vector vector_concatenate(Arena *arena, const Type *type, const Vector *parts, const size_t *counts, size_t n_parts)
{
    if (n_parts == 1)
        return vector_flatten(arena, parts, counts[0]);
    Vector whole = shape_of_nothing(type);
    bool has_value = false, has_null = false;
    size_t rows = 0;
    for (size_t i = 0; i < n_parts; i++) {
        assert(!parts[i].constant);
        has_value |= shape_admit(&whole, !has_value, &parts[i], counts[i]);
        has_null = has_null || nulls_any(parts[i].nulls, counts[i]);
        rows += counts[i];
    }
    whole.data = arena_lanes(arena, rows * whole.width);
    whole.nulls = has_null ? arena_lanes(arena, rows) : NULL;
    for (size_t i = 0, at = 0; i < n_parts; at += counts[i++])
        shape_write(&whole, at, &parts[i], counts[i]);
    return whole;
}
