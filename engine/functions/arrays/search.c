/* Array functions that look for elements. */
#include "engine/functions/arrays/arguments.h"
#include "engine/functions/registry.h"
#include "engine/types/containers/cell.h"

INLINE bool matches(const Array *array, size_t index, Datum wanted)
{
    Datum item = array_get(array, index);
    if (item.is_null || wanted.is_null)
        return item.is_null && wanted.is_null;
    return array->element->compare(array->element, item.value, wanted.value) == 0;
}

static bool open_for_search(Call *call, const Value *args, Array *array)
{
    *array = array_argument(call, args, 0);
    if (array->shape.rank > 1)
        return fail(call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "searching for elements in multidimensional arrays is not supported");
    return need_order(call->cx, array->element);
}

static bool position(Call *call, const Value *args, Value *result)
{
    Array array;
    if (!open_for_search(call, args, &array))
        return false;
    if (array.count == 0 || (call->nulls[1] && !array.nulls))
        return call_return_null(call);
    if (call->count > 2 && call->nulls[2])
        return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "initial position must not be null");
    int64_t lower = array.shape.lower_bounds[0], start = call->count > 2 ? MAX(args[2].integer, lower) : lower;
    for (size_t i = (size_t)(start - lower); i < array.count; i++)
        if (matches(&array, i, datum_argument(call, args, 1)))
            return return_int(lower + (int64_t)i, result);
    return call_return_null(call);
}

static bool positions(Call *call, const Value *args, Value *result)
{
    if (call->nulls[0])
        return call_return_null(call);
    Array array;
    if (!open_for_search(call, args, &array))
        return false;
    DatumList found = {0};
    for (size_t i = 0; i < array.count; i++)
        if (matches(&array, i, datum_argument(call, args, 1)))
            list_push(call->cx->arena, &found, (Datum){value_int(array.shape.lower_bounds[0] + (int64_t)i)});
    return array_make_list(call->cx, &type_int4, found.items, found.count, result);
}

/* With no replacement, the matching elements are removed. */
static bool replace(Call *call, const Value *args, Value *result)
{
    if (call->nulls[0])
        return call_return_null(call);
    Array array = array_argument(call, args, 0);
    bool removes = call->count == 2;
    if (removes && array.shape.rank > 1)
        return fail(call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "removing elements from multidimensional arrays is not supported");
    if (!need_order(call->cx, array.element))
        return false;
    Datum *items = array_items(call->cx->arena, &array, 0), wanted = datum_argument(call, args, 1);
    int32_t kept = 0;
    for (size_t i = 0; i < array.count; i++) {
        if (element_compare(array.element, items[i], wanted) != 0)
            items[kept++] = items[i];
        else if (!removes)
            items[kept++] = datum_argument(call, args, 2);
    }
    if (removes)
        array.shape.lengths[0] = kept;
    return array_make(call->cx, array.element, &array.shape, items, result);
}

/* The elements of an array, to be asked about `probes` times. Many probes of many elements get a hash table. */
typedef struct Members {
    const Array *array;
    uint32_t *slots; /* 1 + an index, or 0 */
    size_t mask;
} Members;

static uint32_t *slot_for(const Members *members, Datum wanted)
{
    size_t at = element_hash(members->array->element, wanted) & members->mask;
    while (members->slots[at] && !matches(members->array, members->slots[at] - 1, wanted))
        at = (at + 1) & members->mask;
    return &members->slots[at];
}

INLINE Members members_of(Arena *arena, const Array *array, size_t probes)
{
    enum { WORTH_HASHING = 12 };
    Members members = {array};
    if (array->count < WORTH_HASHING || probes < WORTH_HASHING)
        return members;
    members.mask = ((size_t)2 << bit_length(array->count)) - 1;
    members.slots = NEW_ARRAY(arena, uint32_t, members.mask + 1);
    for (size_t i = 0; i < array->count; i++)
        *slot_for(&members, array_get(array, i)) = (uint32_t)i + 1;
    return members;
}

/* NULL is never a member. */
INLINE bool has_member(const Members *members, Datum wanted)
{
    if (wanted.is_null || members->slots)
        return !wanted.is_null && *slot_for(members, wanted);
    for (size_t i = 0; i < members->array->count; i++)
        if (matches(members->array, i, wanted))
            return true;
    return false;
}

typedef struct Containment {
    size_t container; /* which argument */
    bool needs_all;   /* of the other's elements; else any one */
} Containment;

static bool contains(Call *call, const Value *args, Value *result)
{
    const Containment *test = call->function->data;
    Array container = array_open_elements(call->types[test->container], args[test->container]);
    Array wanted = array_open_elements(call->types[!test->container], args[!test->container]);
    if (!need_order(call->cx, container.element))
        return false;
    Members members = members_of(call->cx->arena, &container, wanted.count);
    for (size_t i = 0; i < wanted.count; i++)
        if (has_member(&members, array_get(&wanted, i)) != test->needs_all)
            return return_int(!test->needs_all, result);
    return return_int(test->needs_all, result);
}

#define ARRAY_AND_ELEMENT &type_anycompatiblearray, &type_anycompatible
#define TESTS(...)                                                                               \
    {&type_anyarray, &type_anyarray}, &type_bool, STRICT, contains, .data = &(const Containment) \
    {                                                                                            \
        __VA_ARGS__                                                                              \
    }

static const Function functions[] = {
    {"array_position", {ARRAY_AND_ELEMENT}, &type_int4, IMMUTABLE, position},
    {"array_position", {ARRAY_AND_ELEMENT, &type_int4}, &type_int4, IMMUTABLE, position},
    {"array_positions", {ARRAY_AND_ELEMENT}, &type_int4_array, IMMUTABLE, positions},
    {"array_remove", {ARRAY_AND_ELEMENT}, &type_anycompatiblearray, IMMUTABLE, replace},
    {"array_replace", {ARRAY_AND_ELEMENT, &type_anycompatible}, &type_anycompatiblearray, IMMUTABLE, replace},
    {"arraycontains", TESTS(0, true), .symbol = "@>"},
    {"arraycontained", TESTS(1, true), .symbol = "<@"},
    {"arrayoverlap", TESTS(0, false), .symbol = "&&"},
};

const FunctionFamily array_search_family = {"Searching arrays", FAMILY_FUNCTIONS(functions)};
