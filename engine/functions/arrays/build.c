/* Functions that make an array out of others, or out of rows. */
#include "engine/functions/arrays/arguments.h"
#include "engine/functions/registry.h"

static bool add_element(Call *call, Array array, Datum element, bool in_front, Value *result)
{
    if (array.shape.rank > 1)
        return fail(call->cx, SQLSTATE_DATA_EXCEPTION, "argument must be empty or one-dimensional array");
    Datum *items = array_items(call->cx->arena, &array, 1);
    if (in_front)
        memmove(items + 1, items, array.count * sizeof(*items));
    items[in_front ? 0 : array.count] = element;
    ArrayShape shape = {1, {(int32_t)array.count + 1}, {array.count ? array.shape.lower_bounds[0] : 1}};
    return array_make(call->cx, array.element, &shape, items, result);
}

static bool append(Call *call, const Value *args, Value *result)
{
    return add_element(call, array_argument(call, args, 0), datum_argument(call, args, 1), false, result);
}

static bool prepend(Call *call, const Value *args, Value *result)
{
    return add_element(call, array_argument(call, args, 1), datum_argument(call, args, 0), true, result);
}

/* The shape of one step of the first dimension. */
static ArrayShape inner_shape(const ArrayShape *shape)
{
    ArrayShape inner = {shape->rank - 1};
    memcpy(inner.lengths, shape->lengths + 1, (size_t)inner.rank * sizeof(int32_t));
    memcpy(inner.lower_bounds, shape->lower_bounds + 1, (size_t)inner.rank * sizeof(int32_t));
    return inner;
}

/* An array with one dimension fewer than the other is one more step of it. */
static bool concatenate(Call *call, const Value *args, Value *result)
{
    Array a = array_argument(call, args, 0), b = array_argument(call, args, 1);
    if (a.count == 0 || b.count == 0)
        return call->nulls[0] && call->nulls[1] ? call_return_null(call)
                                                : return_value(a.count   ? args[0]
                                                               : b.count ? args[1]
                                                                         : value_int(0),
                                                               result);
    bool same_rank = a.shape.rank == b.shape.rank;
    ArrayShape shape = a.shape.rank >= b.shape.rank ? a.shape : b.shape,
               other = a.shape.rank >= b.shape.rank ? b.shape : a.shape;
    ArrayShape step = inner_shape(&shape), other_step = same_rank ? inner_shape(&other) : other;
    if (!array_shapes_equal(&step, &other_step))
        return error_set(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, .message = "cannot concatenate incompatible arrays",
                         .detail = "Arrays with differing dimensions are not compatible for concatenation.");
    shape.lengths[0] += same_rank ? other.lengths[0] : 1;
    DatumList items = {array_items(call->cx->arena, &a, b.count), a.count, a.count + b.count};
    array_collect(call->cx->arena, &b, &items);
    return array_make(call->cx, a.element, &shape, items.items, result);
}

/* Reads lengths or lower bounds, and says how many there are. */
static bool read_extents(Call *call, const Value *args, size_t index, int32_t *extents, int *count)
{
    Context *cx = call->cx;
    if (call->nulls[index])
        return fail(cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "dimension array or low bound array cannot be null");
    Array array = array_argument(call, args, index);
    if (array.shape.rank > 1)
        return error_set(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, .message = "wrong number of array subscripts",
                         .detail = "Dimension array must be one dimensional.");
    if (array.nulls)
        return fail(cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "dimension values cannot be null");
    if (array.count > ARRAY_MAX_RANK)
        return fail_array_rank(cx, (int)array.count);
    *count = (int)array.count;
    for (size_t i = 0; i < array.count; i++)
        extents[i] = (int32_t)array_get(&array, i).value.integer;
    return true;
}

static bool fill(Call *call, const Value *args, Value *result)
{
    ArrayShape shape = {.lower_bounds = {1, 1, 1, 1, 1, 1}};
    if (!read_extents(call, args, 1, shape.lengths, &shape.rank))
        return false;
    int bound_count = shape.rank;
    if (call->count > 2 && !read_extents(call, args, 2, shape.lower_bounds, &bound_count))
        return false;
    if (bound_count != shape.rank)
        return error_set(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, .message = "wrong number of array subscripts",
                         .detail = "Low bound array has different size than dimensions array.");
    size_t count;
    if (!array_shape_count(call->cx, &shape, &count))
        return false;
    Datum *items = arena_allocate(call->cx->arena, count * sizeof(*items));
    for (size_t i = 0; i < count; i++)
        items[i] = datum_argument(call, args, 0);
    return array_make(call->cx, call->result_type->element, &shape, items, result);
}

static bool trim(Call *call, const Value *args, Value *result)
{
    Array array = array_argument(call, args, 0);
    if (args[1].integer < 0 || args[1].integer > array.shape.lengths[0])
        return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "number of elements to trim must be between 0 and %d",
                    array.shape.lengths[0]);
    array.shape.lengths[0] -= (int32_t)args[1].integer;
    for (int i = 0; i < array.shape.rank; i++)
        array.shape.lower_bounds[i] = 1;
    return array_make(call->cx, array.element, &array.shape, array_items(call->cx->arena, &array, 0), result);
}

static bool gather_add(Call *call, void *state, const Value *args)
{
    Datum item = call->nulls[0] ? DATUM_NULL : (Datum){value_copy(call->memo_arena, call->types[0], args[0])};
    list_push(call->memo_arena, (DatumList *)state, item);
    return true;
}

static bool gather_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const DatumList *items = state;
    return items->count ? array_make_list(call->cx, call->types[0], items->items, items->count, result)
                        : call_return_null(call);
}

static bool stack_add(Call *call, void *state, const Value *args)
{
    const DatumList *arrays = state;
    if (call->nulls[0])
        return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "cannot accumulate null arrays");
    ArrayShape shape = array_open(call->types[0], args[0]).shape;
    ArrayShape first = arrays->count ? array_open(call->types[0], arrays->items[0].value).shape : shape;
    if (first.rank == 0)
        return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "cannot accumulate empty arrays");
    if (first.rank == ARRAY_MAX_RANK)
        return fail_array_rank(call->cx, first.rank + 1);
    if (!array_shapes_equal(&shape, &first))
        return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "cannot accumulate arrays of different dimensionality");
    return gather_add(call, state, args);
}

static bool stack_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const DatumList *arrays = state;
    if (arrays->count == 0)
        return call_return_null(call);
    Array array = {0};
    DatumList items = {0};
    for (size_t i = 0; i < arrays->count; i++) {
        array = array_open(call->types[0], arrays->items[i].value);
        array_collect(call->cx->arena, &array, &items);
    }
    ArrayShape shape = {array.shape.rank + 1, {(int32_t)MIN(arrays->count, INT32_MAX)}, {1}};
    memcpy(shape.lengths + 1, array.shape.lengths, (size_t)array.shape.rank * sizeof(int32_t));
    memcpy(shape.lower_bounds + 1, array.shape.lower_bounds, (size_t)array.shape.rank * sizeof(int32_t));
    return array_make(call->cx, array.element, &shape, items.items, result);
}

/* These do not merge, so that their rows come in order. */
static const Aggregate gather = {sizeof(DatumList), gather_add, .finish = gather_finish};
static const Aggregate stack = {sizeof(DatumList), stack_add, .finish = stack_finish};

#define ARRAY &type_anycompatiblearray

static const Function functions[] = {
    {"array_append", {ARRAY, &type_anycompatible}, ARRAY, IMMUTABLE, append, .symbol = "||"},
    {"array_prepend", {&type_anycompatible, ARRAY}, ARRAY, IMMUTABLE, prepend, .symbol = "||"},
    {"array_cat", {ARRAY, ARRAY}, ARRAY, IMMUTABLE, concatenate, .symbol = "||"},
    {"array_fill", {&type_anyelement, &type_int4_array}, &type_anyarray, IMMUTABLE, fill},
    {"array_fill", {&type_anyelement, &type_int4_array, &type_int4_array}, &type_anyarray, IMMUTABLE, fill},
    {"trim_array", {&type_anyarray, &type_int4}, &type_anyarray, STRICT, trim},
    {"array_agg", {&type_anynonarray}, &type_anyarray, .aggregate = &gather},
    {"array_agg", {&type_anyarray}, &type_anyarray, .aggregate = &stack},
};

const FunctionFamily array_building_family = {"Building arrays", FAMILY_FUNCTIONS(functions)};
