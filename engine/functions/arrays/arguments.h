/* What the array functions share. */
#pragma once
#include "engine/functions/shared.h"
#include "engine/types/containers/array.h"

/* A NULL array opens as an empty one. */
static inline Array array_argument(const Call *call, const Value *args, size_t index)
{
    return array_open(call->types[index], call->nulls[index] ? value_int(0) : args[index]);
}

static inline Datum datum_argument(const Call *call, const Value *args, size_t index)
{
    return (Datum){args[index], call->nulls[index]};
}

/* The elements, with room for `extra` more. */
static inline Datum *array_items(Arena *arena, const Array *array, size_t extra)
{
    Datum *items = arena_allocate(arena, (array->count + extra) * sizeof(*items));
    for (size_t i = 0; i < array->count; i++)
        items[i] = array_get(array, i);
    return items;
}

/* The elements in one step of the first dimension. */
static inline size_t array_stride(const Array *array)
{
    return array->count ? array->count / (size_t)array->shape.lengths[0] : 0;
}
