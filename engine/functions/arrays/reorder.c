/* Functions that rearrange the first dimension of an array. Each works out an order of its steps. */
#include "engine/functions/arrays/arguments.h"
#include "engine/functions/numbers/random.h"
#include "engine/functions/ordering.h"
#include "engine/functions/registry.h"
#include <stdlib.h>

static uint32_t *steps_in_order(Call *call, const Array *array)
{
    uint32_t *steps = arena_allocate(call->cx->arena, (size_t)array->shape.lengths[0] * sizeof(*steps));
    for (int32_t i = 0; i < array->shape.lengths[0]; i++)
        steps[i] = (uint32_t)i;
    return steps;
}

static bool arrange(Call *call, const Array *array, const ArrayShape *shape, const uint32_t *steps, Value *result)
{
    size_t stride = array_stride(array), count = (size_t)shape->lengths[0] * stride;
    Datum *items = arena_allocate(call->cx->arena, count * sizeof(*items));
    for (size_t i = 0; i < count; i++)
        items[i] = array_get(array, steps[i / stride] * stride + i % stride);
    return array_make(call->cx, array->element, shape, items, result);
}

static bool reverse(Call *call, const Value *args, Value *result)
{
    Array array = array_argument(call, args, 0);
    uint32_t *steps = steps_in_order(call, &array), length = (uint32_t)array.shape.lengths[0];
    for (uint32_t i = 0; i < length; i++)
        steps[i] = length - 1 - i;
    return arrange(call, &array, &array.shape, steps, result);
}

typedef struct Sorting {
    const Type *element;
    const Datum *items;
    size_t stride;
    Ordering ordering;
} Sorting;

static int compare_steps(const void *left, const void *right, void *argument)
{
    const Sorting *sorting = argument;
    const Datum *a = sorting->items + *(const uint32_t *)left * sorting->stride;
    const Datum *b = sorting->items + *(const uint32_t *)right * sorting->stride;
    int order = 0;
    for (size_t i = 0; !order && i < sorting->stride; i++)
        order = ordering_compare(&sorting->ordering, sorting->element, a[i], b[i]);
    return order;
}

static bool sort(Call *call, const Value *args, Value *result)
{
    Array array = array_argument(call, args, 0);
    if (array.shape.lengths[0] < 2)
        return return_value(args[0], result);
    if (!need_order(call->cx, array.element))
        return false;
    bool descending = call->count > 1 && args[1].integer;
    /* Inside a sub-array, NULL is always the largest element. */
    bool nulls_first = call->count > 2 && array.shape.rank == 1 ? args[2].integer : descending;
    Sorting sorting = {array.element,
                       array_items(call->cx->arena, &array, 0),
                       array_stride(&array),
                       {call->collation, descending, nulls_first}};
    uint32_t *steps = steps_in_order(call, &array);
    qsort_r(steps, (size_t)array.shape.lengths[0], sizeof(*steps), compare_steps, &sorting);
    return arrange(call, &array, &array.shape, steps, result);
}

/* array_sample, and with no size array_shuffle. */
static bool sample(Call *call, const Value *args, Value *result)
{
    Array array = array_argument(call, args, 0);
    ArrayShape shape = array.shape;
    int32_t length = shape.lengths[0];
    if (call->count > 1) {
        if (args[1].integer < 0 || args[1].integer > length)
            return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "sample size must be between 0 and %d", length);
        shape.lengths[0] = (int32_t)args[1].integer;
        shape.lower_bounds[0] = 1;
    }
    uint32_t *steps = steps_in_order(call, &array);
    Random *random = random_of(call);
    for (int32_t i = 0; i < shape.lengths[0]; i++) {
        uint64_t other = (uint64_t)i + random_up_to(random, (uint64_t)(length - 1 - i));
        uint32_t chosen = steps[other];
        steps[other] = steps[i];
        steps[i] = chosen;
    }
    return arrange(call, &array, &shape, steps, result);
}

static const char *const sort_names[] = {"array", "descending", "nulls_first", NULL};

static const Function functions[] = {
    {"array_reverse", {&type_anyarray}, &type_anyarray, STRICT, reverse},
    {"array_sort", {&type_anyarray}, &type_anyarray, STRICT, sort},
    {"array_sort", {&type_anyarray, &type_bool}, &type_anyarray, STRICT, sort, .arg_names = sort_names},
    {"array_sort", {&type_anyarray, &type_bool, &type_bool}, &type_anyarray, STRICT, sort, .arg_names = sort_names},
    {"array_shuffle", {&type_anyarray}, &type_anyarray, STRICT | VOLATILE, sample},
    {"array_sample", {&type_anyarray, &type_int4}, &type_anyarray, STRICT | VOLATILE, sample},
};

const FunctionFamily array_order_family = {"Rearranging arrays", FAMILY_FUNCTIONS(functions)};
