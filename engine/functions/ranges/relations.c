/* How ranges, multiranges and their elements lie to each other. One definition serves ranges and multiranges. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/ranges/range.h"

typedef bool (*SetTest)(const Type *subtype, Text a, Text b);

static bool overlaps(const Type *subtype, Text a, Text b)
{
    ValueRange x, y;
    bool more = range_take(subtype, &a, &x) && range_take(subtype, &b, &y);
    while (more)
        if (bound_compare(subtype, x.upper, y.lower) <= 0)
            more = range_take(subtype, &a, &x);
        else if (bound_compare(subtype, y.upper, x.lower) <= 0)
            more = range_take(subtype, &b, &y);
        else
            return true;
    return false;
}

/* Drops the ranges of `set` that end too early to hold `part`. */
static bool advance_to_cover(const Type *subtype, Text *set, ValueRange part)
{
    ValueRange range;
    for (Text rest = *set; range_take(subtype, &rest, &range); *set = rest)
        if (bound_compare(subtype, range.upper, part.upper) >= 0)
            return bound_compare(subtype, range.lower, part.lower) <= 0;
    return false;
}

static bool contains(const Type *subtype, Text a, Text b)
{
    for (ValueRange part; range_take(subtype, &b, &part);)
        if (!advance_to_cover(subtype, &a, part))
            return false;
    return true;
}

static bool contained_by(const Type *subtype, Text a, Text b)
{
    return contains(subtype, b, a);
}

/* These look only at the outermost bounds, and are false for an empty set. */
#define DEFINE_POSITION(name, condition)                                                           \
    static bool name(const Type *subtype, Text first, Text second)                                 \
    {                                                                                              \
        ValueRange a, b;                                                                           \
        return ranges_hull(subtype, first, &a) && ranges_hull(subtype, second, &b) && (condition); \
    }
DEFINE_POSITION(before, bound_compare(subtype, a.upper, b.lower) <= 0)
DEFINE_POSITION(after, bound_compare(subtype, a.lower, b.upper) >= 0)
DEFINE_POSITION(overleft, bound_compare(subtype, a.upper, b.upper) <= 0)
DEFINE_POSITION(overright, bound_compare(subtype, a.lower, b.lower) >= 0)
DEFINE_POSITION(adjacent, !bound_compare(subtype, a.upper, b.lower) || !bound_compare(subtype, a.lower, b.upper))

static bool relate(Call *call, const Value *args, Value *result)
{
    SetTest test = *(const SetTest *)call->function->data;
    return return_int(test(range_family(call->types[0])->subtype, args[0].text, args[1].text), result);
}

static bool has_element(Call *call, const Value *args, Value *result)
{
    size_t element = call->function->args[0] == &type_anyelement ? 0 : 1;
    Text set = args[1 - element].text;
    ValueRange point = {{BOUND_BEFORE, args[element]}, {BOUND_AFTER, args[element]}};
    return return_int(advance_to_cover(call->types[element], &set, point), result);
}

#define RANGE &type_anyrange
#define MULTIRANGE &type_anymultirange
#define RELATION(name, left, right, test, operator)                                                    \
    {                                                                                                  \
        name, {left, right}, &type_bool, TOTAL, relate, .symbol = (operator), .data = &(const SetTest) \
        {                                                                                              \
            test                                                                                       \
        }                                                                                              \
    }
#define RELATIONS(test, operator)                                                  \
    RELATION("range_" #test, RANGE, RANGE, test, operator),                        \
        RELATION("range_" #test "_multirange", RANGE, MULTIRANGE, test, operator), \
        RELATION("multirange_" #test "_range", MULTIRANGE, RANGE, test, operator), \
        RELATION("multirange_" #test "_multirange", MULTIRANGE, MULTIRANGE, test, operator)

static const Function functions[] = {
    RELATIONS(overlaps, "&&"),
    RELATIONS(contains, "@>"),
    RELATIONS(contained_by, "<@"),
    RELATIONS(before, "<<"),
    RELATIONS(after, ">>"),
    RELATIONS(overleft, "&<"),
    RELATIONS(overright, "&>"),
    RELATIONS(adjacent, "-|-"),
    {"range_contains_elem", {RANGE, &type_anyelement}, &type_bool, TOTAL, has_element, .symbol = "@>"},
    {"multirange_contains_elem", {MULTIRANGE, &type_anyelement}, &type_bool, TOTAL, has_element, .symbol = "@>"},
    {"elem_contained_by_range", {&type_anyelement, RANGE}, &type_bool, TOTAL, has_element, .symbol = "<@"},
    {"elem_contained_by_multirange", {&type_anyelement, MULTIRANGE}, &type_bool, TOTAL, has_element, .symbol = "<@"},
};

const FunctionFamily range_relations_family = {"Relations between ranges", FAMILY_FUNCTIONS(functions)};
