/* Functions that read an array without making one: its dimensions, its text, and its elements as rows. */
#include "engine/functions/arrays/arguments.h"
#include "engine/functions/registry.h"

static bool cardinality(Call *call, const Value *args, Value *result)
{
    return return_int((int64_t)array_argument(call, args, 0).count, result);
}

static bool rank(Call *call, const Value *args, Value *result)
{
    int dimensions = array_argument(call, args, 0).shape.rank;
    return dimensions ? return_int(dimensions, result) : call_return_null(call);
}

static bool dimensions(Call *call, const Value *args, Value *result)
{
    Array array = array_argument(call, args, 0);
    Buffer out = {call->cx->arena};
    array_print_dimensions(&array.shape, &out);
    return out.length ? return_value(value_text(buffer_text(&out)), result) : call_return_null(call);
}

typedef struct Extent {
    int64_t lower, length;
} Extent;

/* Of the dimension that the second argument names. The length is 0 if there is no such dimension. */
static Extent extent_of(const Call *call, const Value *args)
{
    ArrayShape shape = array_argument(call, args, 0).shape;
    int64_t index = args[1].integer - 1;
    return index >= 0 && index < shape.rank ? (Extent){shape.lower_bounds[index], shape.lengths[index]} : (Extent){0};
}

static bool length(Call *call, const Value *args, Value *result)
{
    Extent extent = extent_of(call, args);
    return extent.length ? return_int(extent.length, result) : call_return_null(call);
}

static bool lower(Call *call, const Value *args, Value *result)
{
    Extent extent = extent_of(call, args);
    return extent.length ? return_int(extent.lower, result) : call_return_null(call);
}

static bool upper(Call *call, const Value *args, Value *result)
{
    Extent extent = extent_of(call, args);
    return extent.length ? return_int(extent.lower + extent.length - 1, result) : call_return_null(call);
}

static bool to_string(Call *call, const Value *args, Value *result)
{
    if (call->nulls[0] || call->nulls[1])
        return call_return_null(call);
    Array array = array_argument(call, args, 0);
    bool shows_nulls = call->count > 2 && !call->nulls[2], is_first = true;
    Buffer out = {call->cx->arena};
    for (size_t i = 0; i < array.count; i++) {
        Datum item = array_get(&array, i);
        if (item.is_null && !shows_nulls)
            continue;
        if (!is_first)
            buffer_add_text(&out, args[1].text);
        is_first = false;
        if (item.is_null)
            buffer_add_text(&out, args[2].text);
        else if (!array.element->output(call->cx, array.element, item.value, &out))
            return false;
        if (out.length > TEXT_MAX_LENGTH)
            return fail(call->cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "requested length too large");
    }
    return return_value(value_text(buffer_text(&out)), result);
}

typedef struct Unnesting {
    Text array;
    size_t given;
} Unnesting;

static void *unnest_start(Call *call, const Value *args)
{
    return MAKE(call->cx->arena, Unnesting, args[0].text);
}

static bool unnest_take_whole(Call *call, void *state, size_t limit, Datum *cells, size_t *count)
{
    Array array = array_open_elements(call->types[0], value_text(((const Unnesting *)state)->array));
    *count = array.count;
    for (size_t i = 0; array.count <= limit && i < array.count; i++) {
        Datum item = array_get(&array, i);
        cells[i].value = item.value;
        cells[i].is_null = item.is_null;
    }
    return array.count <= limit;
}

static bool unnest_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    Unnesting *elements = state;
    Array array = array_open_elements(call->types[0], value_text(elements->array));
    size_t first = elements->given, n = *count = MIN(limit, array.count - first);
    if (n == 0)
        return true;
    Value *values = arena_allocate(call->cx->arena, n * sizeof(*values));
    for (size_t i = 0; i < n; i++)
        values[i] = array_get(&array, first + i).value;
    const uint8_t *nulls = array.nulls ? (const uint8_t *)array.nulls + first : NULL;
    columns[0] = vector_from_values(call->cx->arena, call->result_type, values, nulls, n);
    elements->given += n;
    return true;
}

typedef struct Subscripts {
    int64_t next, step, remaining;
} Subscripts;

static void *subscripts_start(Call *call, const Value *args)
{
    Extent extent = extent_of(call, args);
    bool reverse = call->count > 2 && args[2].integer;
    return MAKE(call->cx->arena, Subscripts, reverse ? extent.lower + extent.length - 1 : extent.lower,
                reverse ? -1 : 1, extent.length);
}

static bool subscripts_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    Subscripts *subscripts = state;
    size_t n = *count = MIN(limit, (size_t)subscripts->remaining);
    int32_t *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++, subscripts->next += subscripts->step)
        out[i] = (int32_t)subscripts->next;
    subscripts->remaining -= (int64_t)n;
    columns[0] = vector_of_measured_ints(&type_int4, out, sizeof(*out), n);
    return true;
}

static const SetFunction unnest = {unnest_start, unnest_next, .take_whole = unnest_take_whole},
                         subscripts = {subscripts_start, subscripts_next};

static const Function functions[] = {
    {"cardinality", {&type_anyarray}, &type_int4, TOTAL, cardinality},
    {"array_ndims", {&type_anyarray}, &type_int4, TOTAL, rank},
    {"array_dims", {&type_anyarray}, &type_text, TOTAL, dimensions},
    {"array_length", {&type_anyarray, &type_int4}, &type_int4, TOTAL, length},
    {"array_lower", {&type_anyarray, &type_int4}, &type_int4, TOTAL, lower},
    {"array_upper", {&type_anyarray, &type_int4}, &type_int4, TOTAL, upper},
    {"array_to_string", {&type_anyarray, &type_text}, &type_text, STRICT | STABLE, to_string},
    {"array_to_string", {&type_anyarray, &type_text, &type_text}, &type_text, STABLE, to_string},
    {"unnest", {&type_anyarray}, &type_anyelement, STRICT, .set = &unnest},
    {"generate_subscripts", {&type_anyarray, &type_int4}, &type_int4, STRICT, .set = &subscripts},
    {"generate_subscripts", {&type_anyarray, &type_int4, &type_bool}, &type_int4, STRICT, .set = &subscripts},
};

const FunctionFamily array_shape_family = {"Reading arrays", FAMILY_FUNCTIONS(functions)};
