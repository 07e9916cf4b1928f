#include "engine/types/containers/array.h"
#include "engine/base/hash.h"
#include "engine/types/containers/cell.h"

Array array_open(const Type *type, Value value)
{
    Array array = array_open_elements(type, value);
    for (int i = 0; i < array.shape.rank; i++) {
        array.shape.lengths[i] =
            (int32_t)load_uint32(value.text.data + ARRAY_PREFIX_BYTES + 2 * (size_t)i * sizeof(int32_t));
        array.shape.lower_bounds[i] = array_lower_bound(value, i);
    }
    return array;
}

void array_collect(Arena *arena, const Array *array, DatumList *list)
{
    for (size_t i = 0; i < array->count; i++)
        list_push(arena, list, array_get(array, i));
}

static bool fail_too_large(Context *cx, int limit)
{
    return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "array size exceeds the maximum allowed (%d)", limit);
}

bool array_shape_count(Context *cx, const ArrayShape *shape, size_t *count)
{
    *count = shape->rank > 0;
    for (int i = 0; i < shape->rank; i++) {
        *count *= (size_t)shape->lengths[i];
        if (shape->lengths[i] < 0 || *count > ARRAY_MAX_ELEMENTS)
            return fail_too_large(cx, ARRAY_MAX_ELEMENTS);
        if ((int64_t)shape->lower_bounds[i] + shape->lengths[i] > INT32_MAX)
            return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "array lower bound is too large: %d",
                        shape->lower_bounds[i]);
    }
    return true;
}

static int compare_shapes(const ArrayShape *a, const ArrayShape *b)
{
    int order = COMPARE(a->rank, b->rank);
    for (int i = 0; !order && i < a->rank; i++)
        order = COMPARE(a->lengths[i], b->lengths[i]);
    for (int i = 0; !order && i < a->rank; i++)
        order = COMPARE(a->lower_bounds[i], b->lower_bounds[i]);
    return order;
}

bool array_shapes_equal(const ArrayShape *a, const ArrayShape *b)
{
    return compare_shapes(a, b) == 0;
}

static void write_cells(Storage storage, const Datum *items, size_t count, char *cells)
{
    size_t size = cell_fixed_size(storage);
    if (size) {
        for (size_t i = 0; i < count; i++)
            cell_write(storage, items[i].is_null ? value_int(0) : items[i].value, cells + i * size);
        return;
    }
    uint32_t offset = (uint32_t)((count + 1) * ARRAY_OFFSET_BYTES);
    for (size_t i = 0; i <= count; i++) {
        memcpy(cells + i * ARRAY_OFFSET_BYTES, &offset, ARRAY_OFFSET_BYTES);
        if (i < count && !items[i].is_null)
            offset += (uint32_t)cell_write(storage, items[i].value, cells + offset);
    }
}

/* Returns where the `size` bytes after the header go. */
INLINE char *allocate_array(Context *cx, const ArrayShape *shape, bool has_nulls, size_t size, Value *array)
{
    size += ARRAY_PREFIX_BYTES + (size_t)shape->rank * 2 * sizeof(int32_t);
    if (size > TEXT_MAX_LENGTH)
        return fail_too_large(cx, TEXT_MAX_LENGTH), NULL;
    char *at = arena_allocate(cx->arena, size);
    array->text = (Text){at, size};
    *at++ = (char)shape->rank;
    *at++ = (char)has_nulls;
    for (int i = 0; i < shape->rank; i++)
        at = mempcpy(at, (int32_t[]){shape->lengths[i], shape->lower_bounds[i]}, 2 * sizeof(int32_t));
    return at;
}

bool array_begin_texts(Context *cx, size_t count, size_t bytes, TextArray *array, Value *result)
{
    if (count > ARRAY_MAX_ELEMENTS)
        return fail_too_large(cx, ARRAY_MAX_ELEMENTS);
    uint32_t offsets = (uint32_t)((count + 1) * ARRAY_OFFSET_BYTES);
    char *cells = allocate_array(cx, &(ArrayShape){1, {(int32_t)count}, {1}}, false, offsets + bytes, result);
    *array = (TextArray){cells, 0, offsets};
    return cells && memcpy(cells, &offsets, ARRAY_OFFSET_BYTES);
}

bool array_make(Context *cx, const Type *element, const ArrayShape *shape, const Datum *items, Value *result)
{
    size_t count;
    if (!array_shape_count(cx, shape, &count))
        return false;
    if (count == 0) {
        *result = value_text(TEXT(""));
        return true;
    }
    size_t fixed_size = cell_fixed_size(element->storage);
    size_t size = fixed_size ? count * fixed_size : (count + 1) * ARRAY_OFFSET_BYTES;
    bool has_nulls = false;
    for (size_t i = 0; i < count; i++) {
        has_nulls |= items[i].is_null;
        if (!fixed_size && !items[i].is_null)
            size += cell_size(element->storage, items[i].value);
    }
    Value array;
    char *at = allocate_array(cx, shape, has_nulls, size + (has_nulls ? count : 0), &array);
    if (!at)
        return false;
    for (size_t i = 0; has_nulls && i < count; i++)
        *at++ = (char)items[i].is_null;
    write_cells(element->storage, items, count, at);
    *result = array;
    return true;
}

bool array_make_list(Context *cx, const Type *element, const Datum *items, size_t count, Value *result)
{
    if (count > ARRAY_MAX_ELEMENTS)
        return fail_too_large(cx, ARRAY_MAX_ELEMENTS);
    return array_make(cx, element, &(ArrayShape){1, {(int32_t)count}, {1}}, items, result);
}

int array_compare(const Type *type, Value a, Value b)
{
    Array x = array_open(type, a), y = array_open(type, b);
    for (size_t i = 0; i < x.count && i < y.count; i++) {
        int order = element_compare(x.element, array_get(&x, i), array_get(&y, i));
        if (order)
            return order;
    }
    return x.count != y.count ? COMPARE(x.count, y.count) : compare_shapes(&x.shape, &y.shape);
}

uint64_t array_hash(const Type *type, Value value)
{
    Array array = array_open(type, value);
    uint64_t hash = hash_int(array.count);
    for (size_t i = 0; i < array.count; i++)
        hash = hash_combine(hash, element_hash(array.element, array_get(&array, i)));
    return hash;
}

bool array_typmod_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod)
{
    return type->element->typmod_input(cx, type->element, numbers, count, typmod);
}

bool array_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    const Type *element = type->element;
    if (typmod < 0 || !element->fit)
        return true;
    Array array = array_open(type, *value);
    DatumList items = {0};
    array_collect(cx->arena, &array, &items);
    for (size_t i = 0; i < items.count; i++)
        if (!items.items[i].is_null && !element->fit(cx, element, typmod, is_explicit, &items.items[i].value))
            return false;
    return array_make(cx, element, &array.shape, items.items, value);
}
