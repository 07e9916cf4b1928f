/* min and max. A row's `data` is the sign of a comparison in which the new value wins. */
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/registry.h"
#include "engine/vector/keys.h"
#include "engine/vector/simd.h"

static const int smaller = -1, larger = 1;

typedef struct Extreme {
    Value value;
    uint32_t capacity; /* of the bytes that the value points to, which a later value may reuse */
    bool seen;
} Extreme;

static int direction(const Call *call)
{
    return *(const int *)call->function->data;
}

static void replace(Call *call, Extreme *extreme, Value value)
{
    const Type *type = call->types[0];
    if (type->storage != STORAGE_BYTES) {
        extreme->value = value_copy(call->memo_arena, type, value);
    } else {
        Text *kept = &extreme->value.text;
        if (value.text.length > extreme->capacity) {
            extreme->capacity = (uint32_t)MAX(value.text.length, MIN(2 * (size_t)extreme->capacity, TEXT_MAX_LENGTH));
            kept->data = arena_allocate(call->memo_arena, extreme->capacity);
        }
        if ((kept->length = value.text.length))
            memmove((char *)kept->data, value.text.data, kept->length);
    }
    extreme->seen = true;
}

/* Of equal numerics, the last one's scale shows, as in PostgreSQL. */
static bool extreme_add(Call *call, void *state, const Value *args)
{
    Extreme *extreme = state;
    const Type *type = call->types[0];
    int order = extreme->seen ? type->compare(type, args[0], extreme->value) : direction(call);
    if (order ? (order > 0) == (direction(call) > 0) : type->storage == STORAGE_NUMERIC)
        replace(call, extreme, args[0]);
    return true;
}

static bool extreme_merge(Call *call, void *state, const void *other)
{
    const Extreme *later = other;
    return !later->seen || extreme_add(call, state, &later->value);
}

static bool extreme_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Extreme *extreme = state;
    *result = value_copy(call->cx->arena, call->types[0], extreme->value);
    return extreme->seen || call_return_null(call);
}

KERNEL(double, best_float, (const double *data, size_t n, bool largest), (data, n, largest))
{
    uint64_t flip = largest ? 0 : UINT64_MAX, best = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t rank = float_rank(data[i]) ^ flip;
        best = MAX(best, rank);
    }
    size_t at = 0;
    while ((float_rank(data[at]) ^ flip) != best)
        at++;
    return data[at];
}

static Text best_text(const Value *values, size_t n, int sign)
{
    Text best = values[0].text;
    for (size_t i = 1; i < n; i++) {
        Text text = values[i].text;
        if (text.length && best.length && sign * ((uint8_t)text.data[0] - (uint8_t)best.data[0]) < 0)
            continue;
        if (sign * COMPARE(text_compare(text, best), 0) > 0)
            best = text;
    }
    return best;
}

static bool orders_by_ints(const Vector *vector)
{
    return vector->form == VECTOR_INT || (vector->form == VECTOR_DICTIONARY && vector->dictionary->sorted);
}

/* Of n rows, none of them NULL. */
static Value best_of(Call *call, Vector rows, size_t n)
{
    bool largest = direction(call) > 0;
    if (rows.form == VECTOR_FLOAT)
        return value_float(best_float(rows.data, n, largest));
    if (!orders_by_ints(&rows))
        return value_text(best_text(vector_values(call->cx->arena, &rows, n), n, direction(call)));
    vector_measure(&rows, n);
    rows.data = largest ? &rows.max : &rows.min;
    rows.width = sizeof(int64_t);
    return vector_value(&rows, 0);
}

static void add_by_masks(Call *call, Extreme *extremes, const Groups *groups, const Vector *values)
{
    for (size_t group = 0; group < groups->count; group++) {
        Vector rows;
        size_t count = group_rows(call->cx->arena, groups, group, values, &rows);
        if (count == 0)
            continue;
        Value best = best_of(call, rows, count);
        extreme_add(call, &extremes[group], &best);
    }
}

static void add_integers(Extreme *extremes, const Groups *groups, const Vector *values, bool largest)
{
    const uint32_t *ids = groups->ids;
    const uint8_t *nulls = values->nulls;
    size_t n = groups->rows;
    WITH_WIDTH(values->width, Lane, {
        const Lane *data = values->data;
        for (size_t i = 0; i < n; i++) {
            if (nulls && nulls[i])
                continue;
            Extreme *extreme = &extremes[ids[i]];
            int64_t value = data[i], kept = extreme->seen ? extreme->value.integer : value;
            extreme->value.integer = largest ? MAX(kept, value) : MIN(kept, value);
            extreme->seen = true;
        }
    });
}

/* Inline numerics of one scale are in the order of their bits. */
static void add_numerics(Call *call, Extreme *extremes, const Groups *groups, const Vector *values)
{
    bool largest = direction(call) > 0;
    for (size_t i = 0; i < groups->rows; i++) {
        if (vector_is_null(values, i))
            continue;
        Extreme *extreme = &extremes[groups->ids[i]];
        Value value = value_numeric(numeric_inline(vector_int(values, i), values->scale));
        if (!extreme->seen)
            *extreme = (Extreme){value, .seen = true};
        else if ((uint16_t)extreme->value.numeric.low != (uint16_t)value.numeric.low)
            extreme_add(call, extreme, &value);
        else if ((numeric_coefficient(value.numeric) > numeric_coefficient(extreme->value.numeric)) == largest)
            extreme->value = value;
    }
}

static void add_floats(Extreme *extremes, const Groups *groups, const Vector *values, bool largest)
{
    const double *data = values->data;
    for (size_t i = 0; i < groups->rows; i++) {
        Extreme *extreme = &extremes[groups->ids[i]];
        if (!vector_is_null(values, i) &&
            (!extreme->seen || (float_rank(data[i]) > float_rank(extreme->value.real)) == largest))
            *extreme = (Extreme){value_float(data[i]), .seen = true};
    }
}

static bool extreme_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    const Vector *values = args[0];
    if (call->collation)
        return false;
    if (!groups->ids && (values->type->bytewise || values->form == VECTOR_FLOAT || orders_by_ints(values)))
        add_by_masks(call, states, groups, values);
    else if (groups->ids && values->type->storage == STORAGE_INT)
        add_integers(states, groups, values, direction(call) > 0);
    else if (groups->ids && values->form == VECTOR_INT)
        add_numerics(call, states, groups, values);
    else if (groups->ids && values->form == VECTOR_FLOAT)
        add_floats(states, groups, values, direction(call) > 0);
    else
        return false;
    return true;
}

static const Aggregate extreme = {sizeof(Extreme), extreme_add, extreme_merge, extreme_finish, extreme_add_kernel};

#define EXTREME(name, type, sign)                                                             \
    {                                                                                         \
        name, {&(type)}, &(type), STRICT | INFALLIBLE, .aggregate = &extreme, .data = &(sign) \
    }
#define MIN_AND_MAX(type) EXTREME("min", type, smaller), EXTREME("max", type, larger)

static const Function functions[] = {
    MIN_AND_MAX(type_int2),     MIN_AND_MAX(type_int4),      MIN_AND_MAX(type_int8),     MIN_AND_MAX(type_oid),
    MIN_AND_MAX(type_float4),   MIN_AND_MAX(type_float8),    MIN_AND_MAX(type_numeric),  MIN_AND_MAX(type_text),
    MIN_AND_MAX(type_bpchar),   MIN_AND_MAX(type_bytea),     MIN_AND_MAX(type_date),     MIN_AND_MAX(type_time),
    MIN_AND_MAX(type_timetz),   MIN_AND_MAX(type_timestamp), MIN_AND_MAX(type_interval), MIN_AND_MAX(type_timestamptz),
    MIN_AND_MAX(type_anyarray), MIN_AND_MAX(type_anyenum),   MIN_AND_MAX(type_record),
};

const FunctionFamily extreme_family = {"Least and greatest values", FAMILY_FUNCTIONS(functions)};
