/* Aggregates that do not look into their argument: count and any_value. */
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/registry.h"
#include "engine/vector/simd.h"

const uint32_t *group_ids(Arena *arena, const Groups *groups)
{
    if (groups->ids)
        return groups->ids;
    uint32_t *ids = memset(arena_lanes(arena, groups->rows * sizeof(uint32_t)), 0, groups->rows * sizeof(uint32_t));
    for (size_t group = 1; group < groups->count; group++)
        for (size_t word = 0; groups->sizes[group] && word < mask_words(groups->rows); word++)
            FOR_EACH_BIT (bit, groups->masks[group * BATCH_WORDS + word])
                ids[word * 64 + bit] = (uint32_t)group;
    return ids;
}

static bool count_add(Call *call, void *state, const Value *args)
{
    ++*(int64_t *)state;
    return true;
}

static bool count_merge(Call *call, void *state, const void *other)
{
    *(int64_t *)state += *(const int64_t *)other;
    return true;
}

static bool count_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    *result = value_int(*(int64_t *)state);
    return true;
}

static bool count_add_kernel(Call *call, void *states, const Groups *groups, const Vector *const *args)
{
    int64_t *counts = states;
    const uint32_t *ids = groups->ids;
    const uint8_t *nulls = call->count ? args[0]->nulls : NULL;
    size_t n = groups->rows;
    if (!ids) {
        uint64_t mask[BATCH_WORDS];
        for (size_t group = 0; group < groups->count; group++)
            counts[group] += (int64_t)(nulls ? group_mask(groups, group, args[0], mask) : groups->sizes[group]);
    } else if (nulls) {
        for (size_t i = 0; i < n; i++)
            counts[ids[i]] += !nulls[i];
    } else {
        for (size_t i = 0; i < n; i++)
            counts[ids[i]]++;
    }
    return true;
}

static bool count_finish_kernel(Call *call, const void *states, size_t n, Vector *result)
{
    Vector counts = vector_of_measured_ints(&type_int8, states, sizeof(int64_t), n);
    *result = vector_resize(call->cx->arena, &counts, n, width_for(counts.min, counts.max));
    return true;
}

static const Aggregate count = {
    sizeof(int64_t), count_add, count_merge, count_finish, count_add_kernel, count_finish_kernel,
};

typedef struct AnyValue {
    Value value;
    bool seen;
} AnyValue;

static bool any_add(Call *call, void *state, const Value *args)
{
    AnyValue *kept = state;
    if (!kept->seen)
        *kept = (AnyValue){value_copy(call->memo_arena, call->result_type, args[0]), true};
    return true;
}

static bool any_merge(Call *call, void *state, const void *other)
{
    const AnyValue *later = other;
    return !later->seen || any_add(call, state, &later->value);
}

static bool any_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const AnyValue *kept = state;
    *result = kept->value;
    return kept->seen || call_return_null(call);
}

static const Aggregate any_value = {sizeof(AnyValue), any_add, any_merge, any_finish};
const Aggregate dependent_value_aggregate = {sizeof(AnyValue), any_add, any_merge, any_finish};

static const Function functions[] = {
    {"count", {0}, &type_int8, INFALLIBLE, .aggregate = &count},
    {"count", {&type_any}, &type_int8, STRICT | INFALLIBLE, .aggregate = &count},
    {"any_value", {&type_anyelement}, &type_anyelement, STRICT | INFALLIBLE, .aggregate = &any_value},
    {"dependent_value",
     {&type_anyelement},
     &type_anyelement,
     STRICT | INFALLIBLE | INTERNAL,
     .aggregate = &dependent_value_aggregate},
};

const FunctionFamily count_family = {"Counting aggregates", FAMILY_FUNCTIONS(functions)};
