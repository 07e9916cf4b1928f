/* ARRAY[...], and reading and replacing parts of an array by subscripts. */
#include "engine/functions/syntax.h"
#include "engine/types/containers/array.h"

/* A rectangular part of an array: inclusive bounds in each dimension. */
typedef struct Box {
    int rank;
    int64_t low[ARRAY_MAX_RANK], high[ARRAY_MAX_RANK];
} Box;

static Datum argument(const Call *call, const Value *args, size_t index)
{
    return call->nulls[index] ? DATUM_NULL : (Datum){args[index]};
}

static bool array_of_elements(Call *call, const Value *args, Value *result)
{
    Datum *items = NEW_ARRAY(call->cx->arena, Datum, call->count);
    for (size_t i = 0; i < call->count; i++)
        items[i] = argument(call, args, i);
    return array_make_list(call->cx, call->result_type->element, items, call->count, result);
}

static bool array_of_arrays(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    ArrayShape inner = {0};
    DatumList items = {0};
    for (size_t i = 0; i < call->count; i++) {
        Array array = array_open(call->result_type, argument(call, args, i).value);
        if (i > 0 && !array_shapes_equal(&inner, &array.shape))
            return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR,
                        "multidimensional arrays must have array expressions with matching dimensions");
        inner = array.shape;
        array_collect(cx->arena, &array, &items);
    }
    if (inner.rank == ARRAY_MAX_RANK)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED,
                    "number of array dimensions (%d) exceeds the maximum allowed (%d)", inner.rank + 1, ARRAY_MAX_RANK);
    ArrayShape shape = {inner.rank ? inner.rank + 1 : 0, {(int32_t)call->count}, {1}};
    for (int d = 0; d < inner.rank; d++) {
        shape.lengths[d + 1] = inner.lengths[d];
        shape.lower_bounds[d + 1] = inner.lower_bounds[d];
    }
    return array_make(cx, call->result_type->element, &shape, items.items, result);
}

static Box box_of(const ArrayShape *shape)
{
    Box box = {shape->rank};
    for (int d = 0; d < shape->rank; d++) {
        box.low[d] = shape->lower_bounds[d];
        box.high[d] = box.low[d] + shape->lengths[d] - 1;
    }
    return box;
}

static bool box_shape(Context *cx, const Box *box, ArrayShape *shape, size_t *count)
{
    shape->rank = box->rank;
    for (int d = 0; d < box->rank; d++) {
        shape->lower_bounds[d] = (int32_t)box->low[d];
        shape->lengths[d] = (int32_t)MIN(box->high[d] - box->low[d] + 1, INT32_MAX);
    }
    return array_shape_count(cx, shape, count);
}

static bool box_contains(const Box *outer, const Box *inner)
{
    bool contains = outer->rank == inner->rank;
    for (int d = 0; contains && d < outer->rank; d++)
        contains = inner->low[d] >= outer->low[d] && inner->high[d] <= outer->high[d];
    return contains;
}

/* Where the part's element `index` is among the elements of the whole. */
static size_t box_offset(const Box *whole, const Box *part, size_t index)
{
    size_t offset = 0, stride = 1;
    for (int d = whole->rank - 1; d >= 0; d--) {
        size_t length = (size_t)(part->high[d] - part->low[d] + 1);
        offset += ((size_t)(part->low[d] - whole->low[d]) + index % length) * stride;
        index /= length;
        stride *= (size_t)(whole->high[d] - whole->low[d] + 1);
    }
    return offset;
}

static Box box_of_subscripts(const Value *subscripts, size_t count)
{
    Box box = {(int)count};
    for (size_t d = 0; d < count; d++)
        box.low[d] = box.high[d] = subscripts[d].integer;
    return box;
}

/* What is left out, a bound or a whole dimension, is the array's own. */
static Box box_of_bounds(const Box *whole, const Value *bounds, size_t pairs)
{
    Box box = *whole;
    box.rank = MAX(whole->rank, (int)pairs);
    for (size_t d = 0; d < pairs; d++) {
        if (bounds[2 * d].integer != BOUND_OMITTED)
            box.low[d] = bounds[2 * d].integer;
        if (bounds[2 * d + 1].integer != BOUND_OMITTED)
            box.high[d] = bounds[2 * d + 1].integer;
    }
    return box;
}

static bool element(Call *call, const Value *args, Value *result)
{
    Array array = array_open_elements(call->types[0], args[0]);
    size_t index = array.count;
    if (array.shape.rank == 1 && call->count == 2) {
        index = (size_t)args[1].integer - (size_t)array_lower_bound(args[0], 0);
    } else {
        Array shaped = array_open(call->types[0], args[0]);
        Box whole = box_of(&shaped.shape), part = box_of_subscripts(args + 1, call->count - 1);
        index = box_contains(&whole, &part) ? box_offset(&whole, &part, 0) : index;
    }
    if (index >= array.count)
        return call_return_null(call);
    Datum datum = array_get(&array, index);
    *result = datum.value;
    return !datum.is_null || call_return_null(call);
}

static bool slice(Call *call, const Value *args, Value *result)
{
    Array array = array_open(call->types[0], args[0]);
    Box whole = box_of(&array.shape), part = box_of_bounds(&whole, args + 1, call->count / 2);
    ArrayShape shape = {part.rank};
    size_t count = part.rank == whole.rank;
    for (int d = 0; count && d < part.rank; d++) {
        part.low[d] = MAX(part.low[d], whole.low[d]);
        part.high[d] = MIN(part.high[d], whole.high[d]);
        shape.lengths[d] = (int32_t)MAX(part.high[d] - part.low[d] + 1, 0);
        shape.lower_bounds[d] = 1;
        count *= (size_t)shape.lengths[d];
    }
    Datum *items = NEW_ARRAY(call->cx->arena, Datum, count);
    for (size_t i = 0; i < count; i++)
        items[i] = array_get(&array, box_offset(&whole, &part, i));
    return array_make(call->cx, array.element, &shape, items, result);
}

/* An empty array takes the part's bounds, and one of a single dimension grows to hold it. */
static bool replace_part(Context *cx, const Array *array, const Box *part, DatumList values, Value *result)
{
    Box before = box_of(&array->shape), after = before.rank ? before : *part;
    if (after.rank != part->rank)
        return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "wrong number of array subscripts");
    for (int d = 0; d < part->rank; d++)
        if (part->low[d] > part->high[d])
            return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "upper bound cannot be less than lower bound");
    if (after.rank == 1) {
        after.low[0] = MIN(after.low[0], part->low[0]);
        after.high[0] = MAX(after.high[0], part->high[0]);
    }
    if (!box_contains(&after, part))
        return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "array subscript out of range");

    ArrayShape shape = {0};
    size_t replaced, count;
    if (!box_shape(cx, part, &shape, &replaced) || !box_shape(cx, &after, &shape, &count))
        return false;
    if (values.count < replaced)
        return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "source array too small");
    Datum *items = NEW_ARRAY(cx->arena, Datum, count);
    for (size_t i = 0; i < count; i++)
        items[i] = DATUM_NULL;
    for (size_t i = 0; i < array->count; i++)
        items[box_offset(&after, &before, i)] = array_get(array, i);
    for (size_t i = 0; i < replaced; i++)
        items[box_offset(&after, part, i)] = values.items[i];
    return array_make(cx, array->element, &shape, items, result);
}

static bool check_assigned_subscripts(Call *call)
{
    for (size_t i = 1; i + 1 < call->count; i++)
        if (call->nulls[i])
            return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "array subscript in assignment must not be null");
    return true;
}

static bool set_element(Call *call, const Value *args, Value *result)
{
    Array array = array_open(call->result_type, argument(call, args, 0).value);
    Box part = box_of_subscripts(args + 1, call->count - 2);
    Datum value = argument(call, args, call->count - 1);
    return check_assigned_subscripts(call) && replace_part(call->cx, &array, &part, (DatumList){&value, 1}, result);
}

static bool set_slice(Call *call, const Value *args, Value *result)
{
    size_t last = call->count - 1;
    if (!check_assigned_subscripts(call))
        return false;
    if (call->nulls[last]) {
        *result = args[0];
        return !call->nulls[0] || call_return_null(call);
    }
    Array array = array_open(call->result_type, argument(call, args, 0).value);
    for (size_t i = 1; i < last && array.count == 0; i++)
        if (args[i].integer == BOUND_OMITTED)
            return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "array slice subscript must provide both boundaries");
    Array source = array_open(call->result_type, args[last]);
    DatumList values = {0};
    array_collect(call->cx->arena, &source, &values);
    Box whole = box_of(&array.shape), part = box_of_bounds(&whole, args + 1, last / 2);
    return replace_part(call->cx, &array, &part, values, result);
}

#define ANY_NUMBER (INTERNAL | VARIADIC)
const Function syntax_array = {"array", {&type_anyelement}, &type_anyarray, ANY_NUMBER, array_of_elements};
const Function syntax_array_of_arrays = {"array", {&type_anyarray}, &type_anyarray, ANY_NUMBER, array_of_arrays};
const Function syntax_element = {
    "element", {&type_anyarray, &type_int8}, &type_anyelement, ANY_NUMBER | STRICT | INFALLIBLE, element};
const Function syntax_slice = {"slice", {&type_anyarray, &type_int8}, &type_anyarray, ANY_NUMBER | STRICT, slice};
const Function syntax_set_element = {
    "set_element", {&type_anyarray, &type_any}, &type_anyarray, ANY_NUMBER, set_element};
const Function syntax_set_slice = {"set_slice", {&type_anyarray, &type_any}, &type_anyarray, ANY_NUMBER, set_slice};
