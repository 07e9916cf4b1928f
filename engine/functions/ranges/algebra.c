/* Union, intersection and difference of ranges and multiranges, as operators and as aggregates. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/ranges/range.h"

static const Type *subtype_of(const Call *call)
{
    return range_family(call->result_type)->subtype;
}

/* A set with a gap is no range. */
static bool return_set(Call *call, Value set, const char *operation, Value *result)
{
    Text rest = set.text;
    if (call->result_type->kind == 'r' && range_take(subtype_of(call), &rest, &(ValueRange){0}) && rest.length)
        return fail(call->cx, SQLSTATE_DATA_EXCEPTION, "result of range %s would not be contiguous", operation);
    return return_value(set, result);
}

static Value united(const Call *call, const Value *sets, size_t count)
{
    RangeList list = {0};
    for (size_t i = 0; i < count; i++)
        ranges_collect(call->cx->arena, subtype_of(call), sets[i], &list);
    return ranges_unite(call->cx->arena, subtype_of(call), list);
}

static Value intersected(const Call *call, Text a, Text b)
{
    const Type *subtype = subtype_of(call);
    Buffer out = {call->cx->arena};
    ValueRange x, y;
    for (bool more = range_take(subtype, &a, &x) && range_take(subtype, &b, &y); more;) {
        bool x_ends_first = bound_compare(subtype, x.upper, y.upper) <= 0;
        Bound lower = bound_compare(subtype, x.lower, y.lower) >= 0 ? x.lower : y.lower;
        range_append(subtype, (ValueRange){lower, x_ends_first ? x.upper : y.upper}, &out);
        more = x_ends_first ? range_take(subtype, &a, &x) : range_take(subtype, &b, &y);
    }
    return value_text(buffer_text(&out));
}

static Text complement(const Call *call, Text set)
{
    Buffer out = {call->cx->arena};
    Bound from = {BOUND_FIRST};
    for (ValueRange range; range_take(subtype_of(call), &set, &range); from = range.upper)
        range_append(subtype_of(call), (ValueRange){from, range.lower}, &out);
    range_append(subtype_of(call), (ValueRange){from, {BOUND_LAST}}, &out);
    return buffer_text(&out);
}

static bool set_union(Call *call, const Value *args, Value *result)
{
    return return_set(call, united(call, args, 2), "union", result);
}

static bool intersection(Call *call, const Value *args, Value *result)
{
    return return_value(intersected(call, args[0].text, args[1].text), result);
}

static bool difference(Call *call, const Value *args, Value *result)
{
    return return_set(call, intersected(call, args[0].text, complement(call, args[1].text)), "difference", result);
}

static bool merge(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    ValueRange hull;
    if (ranges_hull(subtype_of(call), united(call, args, call->count).text, &hull))
        range_append(subtype_of(call), hull, &out);
    return return_value(value_text(buffer_text(&out)), result);
}

/* The state of both aggregates. range_agg appends ranges in any order, and unites them whenever they have doubled. */
typedef struct Gathered {
    Buffer ranges;
    size_t united_length;
    bool has_rows;
} Gathered;

static Value gathered_value(const Gathered *gathered)
{
    return value_text(buffer_text(&gathered->ranges));
}

static void gather(const Call *call, Gathered *gathered, Value set, bool replaces)
{
    gathered->has_rows = true;
    gathered->ranges.arena = call->memo_arena;
    gathered->ranges.length = replaces ? 0 : gathered->ranges.length;
    buffer_add_text(&gathered->ranges, set.text);
}

static bool union_add(Call *call, void *state, const Value *args)
{
    enum { LEAST_WORTH_UNITING = 4096 };
    Gathered *gathered = state;
    gather(call, gathered, args[0], false);
    if (gathered->ranges.length > 2 * gathered->united_length + LEAST_WORTH_UNITING) {
        gather(call, gathered, united(call, (Value[]){gathered_value(gathered)}, 1), true);
        gathered->united_length = gathered->ranges.length;
    }
    return true;
}

static bool intersection_add(Call *call, void *state, const Value *args)
{
    Gathered *gathered = state;
    gather(call, gathered,
           gathered->has_rows ? intersected(call, gathered_value(gathered).text, args[0].text) : args[0], true);
    return true;
}

static bool gathered_merge(Call *call, void *state, const void *other)
{
    const Gathered *later = other;
    return !later->has_rows || call->function->aggregate->add(call, state, (Value[]){gathered_value(later)});
}

static bool gathered_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Gathered *gathered = state;
    return gathered->has_rows ? return_value(united(call, (Value[]){gathered_value(gathered)}, 1), result)
                              : call_return_null(call);
}

static const Aggregate union_of_rows = {sizeof(Gathered), union_add, gathered_merge, gathered_finish};
static const Aggregate intersection_of_rows = {sizeof(Gathered), intersection_add, gathered_merge, gathered_finish};

#define ALGEBRA(prefix, type)                                                                   \
    {prefix "_union", {&(type), &(type)}, &(type), STRICT, set_union, .symbol = "+"},           \
        {prefix "_intersect", {&(type), &(type)}, &(type), TOTAL, intersection, .symbol = "*"}, \
        {prefix "_minus", {&(type), &(type)}, &(type), STRICT, difference, .symbol = "-"},      \
        {"range_agg", {&(type)}, &type_anymultirange, STRICT, .aggregate = &union_of_rows},     \
    {                                                                                           \
        "range_intersect_agg", {&(type)}, &(type), STRICT, .aggregate = &intersection_of_rows   \
    }

static const Function functions[] = {
    ALGEBRA("range", type_anyrange),
    ALGEBRA("multirange", type_anymultirange),
    {"range_merge", {&type_anyrange, &type_anyrange}, &type_anyrange, TOTAL, merge},
    {"range_merge", {&type_anymultirange}, &type_anyrange, TOTAL, merge},
};

const FunctionFamily range_algebra_family = {"Combining ranges", FAMILY_FUNCTIONS(functions)};
