/* Taking some rows of a vector. */
#include "engine/vector/batch.h"
#include "engine/vector/convert.h"
#include "engine/vector/scattered.h"
#include "engine/vector/simd.h"

/* Unrolled scalar loads: hardware gathers are no faster, and on some processors far slower. */
static void *gather_elements(Arena *arena, const void *data, size_t width, const uint32_t *rows, size_t n)
{
    void *restrict out = arena_lanes(arena, n * width);
    if (width == sizeof(Value))
        FOR_EACH_PLACE(i, (const Value *)data, rows, n, ((Value *)out)[i] = ((const Value *)data)[rows[i]]);
    else
        WITH_WIDTH(width, Lane,
                   FOR_EACH_PLACE(i, (const Lane *)data, rows, n, ((Lane *)out)[i] = ((const Lane *)data)[rows[i]]));
    return out;
}

static Vector gather_packed(Arena *arena, const Vector *vector, const uint32_t *rows, size_t n)
{
    const uint32_t *offsets = vector->data;
    Value *values = arena_lanes(arena, n * sizeof(Value));
    for (size_t i = 0; i < n; i++)
        values[i].text = (Text){vector->heap + offsets[rows[i]], offsets[rows[i] + 1] - offsets[rows[i]]};
    Vector gathered = vector_of_values(vector->type, values);
    gathered.lasting = vector->lasting;
    return gathered;
}

Vector vector_gather(Arena *arena, const Vector *vector, const uint32_t *rows, size_t n)
{
    Vector gathered = *vector;
    if (vector->constant)
        return gathered;
    if (vector->form == VECTOR_PACKED)
        gathered = gather_packed(arena, vector, rows, n);
    else
        gathered.data = gather_elements(arena, vector->data, vector->width, rows, n);
    if (vector->nulls) {
        const uint8_t *nulls = gather_elements(arena, vector->nulls, 1, rows, n);
        gathered.nulls = nulls_any(nulls, n) ? nulls : NULL;
    }
    return gathered;
}

KERNEL(void, compress, (void *out, const void *data, size_t width, const uint64_t *mask, size_t rows),
       (out, data, width, mask, rows))
{
    WITH_WIDTH(width, Lane, simd_compress(isa, out, data, sizeof(Lane), mask, rows));
}

static void *compress_elements(Arena *arena, const void *data, size_t width, const Selection *selection)
{
    void *out = arena_lanes(arena, selection->count * width);
    compress(out, data, width, selection->mask, selection->span);
    return out;
}

/* Compressing costs by the bytes passed over, and gathering by the rows taken. */
static bool compressing_pays(const Vector *vector, const Selection *selection)
{
    if (!selection->mask || vector->constant || vector->width == sizeof(Value) || vector->form == VECTOR_PACKED)
        return false;
    if (cpu_isa == ISA_BASELINE)
        return selection->count * 64 >= selection->span * 63;
    if (cpu_isa == ISA_AVX2)
        return selection->count * 20 >= selection->span * MAX(vector->width, 3);
    return selection->count * 24 >= selection->span * vector->width;
}

Vector vector_select(Arena *arena, const Vector *vector, Selection *selection)
{
    if (!compressing_pays(vector, selection))
        return vector_gather(arena, vector, selection_rows(selection), selection->count);
    Vector selected = *vector;
    selected.data = compress_elements(arena, vector->data, vector->width, selection);
    if (vector->nulls) {
        const uint8_t *nulls = compress_elements(arena, vector->nulls, 1, selection);
        selected.nulls = nulls_any(nulls, selection->count) ? nulls : NULL;
    }
    return selected;
}
