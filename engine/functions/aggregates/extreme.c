/* min and max. A row's `data` is the sign of a comparison in which the new value wins. */
#include "engine/base/byte_scan.h"
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/registry.h"
#include "engine/types/collation.h"
#include "engine/types/money.h"
#include "engine/types/network/inet.h"
#include "engine/types/tid.h"
#include "engine/vector/keys.h"
#include "engine/vector/simd.h"

static const int smaller = -1, larger = 1;
static const uint64_t sign_bit = (uint64_t)1 << 63;

typedef struct KeptValue {
    Value value;
    size_t capacity; /* of the bytes that the value points to, which a later value may reuse */
} KeptValue;

/* An integer, a float or a small numeric is kept as a rank, in which the best is the largest and 0 is the worst. */
typedef struct Extreme {
    union {
        uint64_t rank;
        KeptValue *kept; /* with TAG_LARGE */
    };
    uint32_t tag;
} Extreme;

static int direction(const Call *call)
{
    return *(const int *)call->function->data;
}

/* What to XOR into a signed integer to get its rank, or into a rank to get it back. */
static uint64_t rank_mask(const Call *call)
{
    return direction(call) > 0 ? sign_bit : ~sign_bit;
}

/* A signed integer in the order of floats. Unlike float_rank() it can be undone, so -0 comes before 0. */
INLINE int64_t float_to_ordered(double real)
{
    int64_t bits;
    memcpy(&bits, &real, sizeof(bits));
    return __builtin_isnan(real) ? INT64_MAX : bits ^ (int64_t)((uint64_t)(bits >> 63) >> 1);
}

static double float_from_ordered(int64_t bits)
{
    double real;
    bits ^= (int64_t)((uint64_t)(bits >> 63) >> 1);
    memcpy(&real, &bits, sizeof(real));
    return real;
}

static Value value_of(const Call *call, const Extreme *extreme)
{
    if (extreme->tag == TAG_LARGE)
        return extreme->kept->value;
    int64_t integer = (int64_t)(extreme->rank ^ rank_mask(call));
    if (call->types[0]->storage == STORAGE_NUMERIC)
        return value_numeric(numeric_inline(integer, tag_scale(extreme->tag)));
    return call->types[0]->storage == STORAGE_FLOAT ? value_float(float_from_ordered(integer)) : value_int(integer);
}

/* The value as a state of its own, or an empty one if it has no rank. */
static Extreme ranked(const Call *call, Value value)
{
    Storage storage = call->types[0]->storage;
    if (storage == STORAGE_INT || storage == STORAGE_FLOAT)
        return (Extreme){
            {(uint64_t)(storage == STORAGE_INT ? value.integer : float_to_ordered(value.real)) ^ rank_mask(call)},
            scale_tag(0)};
    Int128 coefficient = numeric_coefficient(value.numeric);
    if (storage != STORAGE_NUMERIC || numeric_form(value.numeric) != NUMERIC_INLINE ||
        coefficient != (int64_t)coefficient)
        return (Extreme){0};
    return (Extreme){{(uint64_t)coefficient ^ rank_mask(call)}, scale_tag(numeric_scale(value.numeric))};
}

static void keep(Call *call, Extreme *extreme, Value value)
{
    const Type *type = call->types[0];
    if (extreme->tag != TAG_LARGE)
        *extreme = (Extreme){.kept = NEW(call->memo_arena, KeptValue), TAG_LARGE};
    KeptValue *kept = extreme->kept;
    if (type->storage != STORAGE_BYTES) {
        kept->value = value_copy(call->memo_arena, type, value);
        return;
    }
    if (value.text.length > kept->capacity) {
        kept->capacity = MAX(value.text.length, 2 * kept->capacity);
        kept->value.text.data = arena_allocate(call->memo_arena, kept->capacity);
    }
    kept->value.text.length = value.text.length;
    if (value.text.length)
        memmove((char *)kept->value.text.data, value.text.data, value.text.length);
}

static bool merge_ranks(Extreme *extreme, Extreme other)
{
    if (!other.tag || other.tag == TAG_LARGE || (extreme->tag | other.tag) != other.tag)
        return false;
    *extreme = (Extreme){{MAX(extreme->rank, other.rank)}, other.tag};
    return true;
}

/* Equal values may look different. As in PostgreSQL the last one shows, but for character(n) the first. */
static bool extreme_add(Call *call, void *state, const Value *args)
{
    Extreme *extreme = state, own = ranked(call, args[0]);
    if (merge_ranks(extreme, own))
        return true;
    const Type *type = call->types[0];
    int order =
        extreme->tag ? compare_collated(type, call->collation, args[0], value_of(call, extreme)) : direction(call);
    if (order ? (order > 0) != (direction(call) > 0) : type == &type_bpchar)
        return true;
    if (own.tag && extreme->tag != TAG_LARGE)
        *extreme = own;
    else
        keep(call, extreme, args[0]);
    return true;
}

static bool extreme_merge(Call *call, void *state, const void *other)
{
    const Extreme *later = other;
    if (!later->tag || merge_ranks(state, *later))
        return true;
    Value value = value_of(call, later);
    return extreme_add(call, state, &value);
}

static bool extreme_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Extreme *extreme = state;
    if (!extreme->tag)
        return call_return_null(call);
    *result = value_copy(call->cx->arena, call->types[0], value_of(call, extreme));
    return true;
}

KERNEL(void, order_floats, (int64_t *restrict out, const double *data, size_t n), (out, data, n))
{
    for (size_t i = 0; i < n; i++)
        out[i] = float_to_ordered(data[i]);
}

INLINE bool wins(int sign, int order)
{
    return sign > 0 ? order > 0 : order < 0;
}

static Text best_text(const Value *values, size_t n, int sign)
{
    Text best = values[0].text;
    UInt128 prefix = text_prefix(best);
    for (size_t i = 1; i < n; i++)
        if (wins(sign, text_order(values[i].text, best, prefix)))
            prefix = text_prefix(best = values[i].text);
    return best;
}

/* Of n rows, none of them NULL. Floats come as their ordered integers. */
static Value best_of(Call *call, Vector rows, size_t n)
{
    if (rows.form != VECTOR_INT && !(rows.form == VECTOR_DICTIONARY && rows.dictionary->sorted))
        return value_text(best_text(vector_values(call->cx->arena, &rows, n), n, direction(call)));
    vector_measure(&rows, n);
    int64_t best = direction(call) > 0 ? rows.max : rows.min;
    if (rows.form == VECTOR_DICTIONARY)
        return rows.dictionary->values[best];
    return value_of(call, &(Extreme){{(uint64_t)best ^ rank_mask(call)}, scale_tag(rows.scale)});
}

/* Whether the bounds of a vector show that none of its rows is better. */
static bool is_out_of_reach(const Call *call, const Extreme *extreme, const Vector *values)
{
    return values->form == VECTOR_INT && extreme->tag == scale_tag(values->scale) &&
           extreme->rank >= ((uint64_t)(direction(call) > 0 ? values->max : values->min) ^ rank_mask(call));
}

static void add_by_masks(Call *call, Extreme *extremes, const Groups *groups, const Vector *values)
{
    for (size_t group = 0; group < groups->count; group++) {
        if (is_out_of_reach(call, &extremes[group], values))
            continue;
        Vector rows;
        size_t count = group_rows(call->cx->arena, groups, group, values, &rows);
        if (count == 0)
            continue;
        Value best = best_of(call, rows, count);
        extreme_add(call, &extremes[group], &best);
    }
}

INLINE void add_ranks(Call *call, Extreme *extremes, const Groups *groups, const Vector *values, const uint8_t *nulls)
{
    const uint32_t *ids = groups->ids, tag = scale_tag(values->scale);
    uint64_t mask = rank_mask(call);
    size_t n = groups->rows;
    WITH_WIDTH(values->width, Lane, {
        const Lane *data = values->data;
        for (size_t i = 0; i < n; i++) {
            Extreme *extreme = &extremes[ids[i]];
            uint64_t present = nulls ? (uint64_t)nulls[i] - 1 : UINT64_MAX, rank = ((uint64_t)data[i] ^ mask) & present;
            if (LIKELY((extreme->tag | tag) == tag)) {
                extreme->rank = MAX(extreme->rank, rank);
                extreme->tag |= tag & (uint32_t)present;
            } else if (present) {
                extreme_add(call, extreme, (Value[]){vector_value(values, i)});
            }
        }
    });
}

static void add_texts(Call *call, Extreme *extremes, const Groups *groups, const Vector *vector)
{
    const Value *values = vector_values(call->cx->arena, vector, groups->rows);
    const int sign = direction(call);
    for (size_t i = 0; i < groups->rows; i++) {
        Extreme *extreme = &extremes[groups->ids[i]];
        prefetch_following(values[i].text.data);
        if (!vector_is_null(vector, i) &&
            (!extreme->tag || wins(sign, text_compare(values[i].text, extreme->kept->value.text))))
            keep(call, extreme, values[i]);
    }
}

static bool extreme_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    Vector values = *args[0];
    if (values.form == VECTOR_FLOAT) {
        int64_t *ordered = arena_lanes(call->cx->arena, groups->rows * sizeof(int64_t));
        order_floats(ordered, values.data, groups->rows);
        values = vector_of_ints(values.type, ordered, sizeof(int64_t), INT64_MIN, INT64_MAX);
        values.nulls = args[0]->nulls;
    }
    if (values.form != VECTOR_INT && !(values.type->bytewise && collation_is_bytewise(call->collation)))
        return false;
    if (!groups->ids)
        add_by_masks(call, states, groups, &values);
    else if (values.form != VECTOR_INT)
        add_texts(call, states, groups, &values);
    else if (values.nulls)
        add_ranks(call, states, groups, &values, values.nulls);
    else
        add_ranks(call, states, groups, &values, NULL);
    return true;
}

static bool extreme_finish_kernel(Call *call, const void *states, size_t n, Vector *result)
{
    const Extreme *extremes = states;
    Arena *arena = call->cx->arena;
    int64_t *integers = arena_lanes(arena, n * sizeof(int64_t));
    uint8_t *nulls = arena_lanes(arena, n), any_null = 0;
    uint64_t mask = rank_mask(call);
    uint32_t tags = 0;
    for (size_t i = 0; i < n; i++) {
        any_null |= nulls[i] = extremes[i].tag == 0;
        integers[i] = nulls[i] ? 0 : (int64_t)(extremes[i].rank ^ mask);
        tags |= extremes[i].tag;
    }
    if (tags != scale_tag(tag_scale(tags)))
        return false;
    if (call->result_type->storage == STORAGE_FLOAT) {
        for (size_t i = 0; i < n; i++)
            ((double *)integers)[i] = float_from_ordered(integers[i]);
        *result = vector_of_floats(call->result_type, (double *)integers);
    } else {
        *result = vector_of_ints(call->result_type, integers, sizeof(int64_t), 0, 0);
        result->scale = (int16_t)tag_scale(tags);
        vector_measure(result, n);
    }
    result->nulls = any_null ? nulls : NULL;
    return true;
}

static const Aggregate extreme = {
    sizeof(Extreme), extreme_add, extreme_merge, extreme_finish, extreme_add_kernel, extreme_finish_kernel,
};

#define EXTREME(name, type, sign)                                                             \
    {                                                                                         \
        name, {&(type)}, &(type), STRICT | INFALLIBLE, .aggregate = &extreme, .data = &(sign) \
    }
#define MIN_AND_MAX(type) EXTREME("min", type, smaller), EXTREME("max", type, larger)

static const Function functions[] = {
    MIN_AND_MAX(type_int2),        MIN_AND_MAX(type_int4),     MIN_AND_MAX(type_int8),      MIN_AND_MAX(type_oid),
    MIN_AND_MAX(type_tid),         MIN_AND_MAX(type_float4),   MIN_AND_MAX(type_float8),    MIN_AND_MAX(type_numeric),
    MIN_AND_MAX(type_text),        MIN_AND_MAX(type_bpchar),   MIN_AND_MAX(type_bytea),     MIN_AND_MAX(type_date),
    MIN_AND_MAX(type_time),        MIN_AND_MAX(type_timetz),   MIN_AND_MAX(type_timestamp), MIN_AND_MAX(type_interval),
    MIN_AND_MAX(type_timestamptz), MIN_AND_MAX(type_anyarray), MIN_AND_MAX(type_anyenum),   MIN_AND_MAX(type_record),
    MIN_AND_MAX(type_inet),        MIN_AND_MAX(type_money),
};

const FunctionFamily extreme_family = {"Least and greatest values", FAMILY_FUNCTIONS(functions)};
