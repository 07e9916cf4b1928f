/* Making ranges and multiranges, and taking them apart. */
#include "engine/functions/ranges/parts.h"
#include "engine/functions/registry.h"
#include "engine/functions/row_list.h"
#include "engine/functions/shared.h"
#include "engine/types/ranges/range.h"

static bool make_range(Call *call, const Value *args, Value *result)
{
    if (call->count > 2 && call->nulls[2])
        return fail(call->cx, SQLSTATE_DATA_EXCEPTION, "range constructor flags argument must not be null");
    Text ends = call->count > 2 ? args[2].text : TEXT("[)");
    if (ends.length != 2 || !strchr("[(", ends.data[0]) || !strchr("])", ends.data[1]))
        return error_set(call->cx, SQLSTATE_SYNTAX_ERROR, .message = "invalid range bound flags",
                         .hint = "Valid values are \"[]\", \"[)\", \"(]\", and \"()\".");
    ValueRange range = {bound_lower((Datum){args[0], call->nulls[0]}, ends.data[0] == '['),
                        bound_upper((Datum){args[1], call->nulls[1]}, ends.data[1] == ']')};
    return range_make(call->cx, range_family(call->result_type), range, result);
}

static bool make_multirange(Call *call, const Value *args, Value *result)
{
    const Type *subtype = range_family(call->result_type)->subtype;
    RangeList list = {0};
    for (size_t i = 0; i < call->count; i++) {
        if (call->nulls[i] && call->count == 1)
            return call_return_null(call);
        if (call->nulls[i])
            return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "multirange values cannot contain null members");
        ranges_collect(call->cx->arena, subtype, args[i], &list);
    }
    return return_value(ranges_unite(call->cx->arena, subtype, list), result);
}

static bool is_empty(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].text.length == 0, result);
}

/* `data` says which end a function reads, and which side it tests for. */
typedef struct End {
    bool is_upper;
    BoundSide side;
} End;

static bool find_bound(const Call *call, Value set, Bound *bound)
{
    ValueRange hull;
    if (!ranges_hull(range_family(call->types[0])->subtype, set.text, &hull))
        return false;
    *bound = ((const End *)call->function->data)->is_upper ? hull.upper : hull.lower;
    return true;
}

static bool bound_value(Call *call, const Value *args, Value *result)
{
    Bound bound;
    return find_bound(call, args[0], &bound) && !bound_is_infinite(bound) ? return_value(bound.value, result)
                                                                          : call_return_null(call);
}

static bool bound_has_side(Call *call, const Value *args, Value *result)
{
    Bound bound;
    return return_int(find_bound(call, args[0], &bound) && bound.side == ((const End *)call->function->data)->side,
                      result);
}

static void *unnest_start(Call *call, const Value *args)
{
    return row_list_of(call, ranges_split(call->cx->arena, range_family(call->types[0])->subtype, args[0]));
}

static const SetFunction unnest = ROW_LIST_SET(unnest_start);

#define RANGE_CONSTRUCTORS(name, subtype, range)                           \
    {name, {subtype, subtype}, range, IMMUTABLE, make_range},              \
    {                                                                      \
        name, {subtype, subtype, &type_text}, range, IMMUTABLE, make_range \
    }
#define MULTIRANGE_CONSTRUCTORS(name, range, multirange)     \
    {name, {0}, multirange, IMMUTABLE, make_multirange},     \
    {                                                        \
        name, {range}, multirange, VARIADIC, make_multirange \
    }

const Function *range_constructors_make(Arena *arena, const Type *type)
{
    const RangeFamily *family = range_family(type);
    const Function of_range[RANGE_CONSTRUCTOR_COUNT] = {RANGE_CONSTRUCTORS(type->name, family->subtype, type)};
    const Function of_multirange[RANGE_CONSTRUCTOR_COUNT] = {MULTIRANGE_CONSTRUCTORS(type->name, family->range, type)};
    return arena_copy(arena, type == family->range ? of_range : of_multirange, sizeof(of_range));
}

#define CONSTRUCTORS(prefix, subtype, ...)                                       \
    RANGE_CONSTRUCTORS(#prefix "range", &type_##subtype, &type_##prefix##range), \
        MULTIRANGE_CONSTRUCTORS(#prefix "multirange", &type_##prefix##range, &type_##prefix##multirange),
#define PARTS_OF(type)                                                                                          \
    {"isempty", {&(type)}, &type_bool, TOTAL, is_empty},                                                        \
        {"lower", {&(type)}, &type_anyelement, TOTAL, bound_value, .data = &(const End){false}},                \
        {"upper", {&(type)}, &type_anyelement, TOTAL, bound_value, .data = &(const End){true}},                 \
        {"lower_inc", {&(type)}, &type_bool, TOTAL, bound_has_side, .data = &(const End){false, BOUND_BEFORE}}, \
        {"upper_inc", {&(type)}, &type_bool, TOTAL, bound_has_side, .data = &(const End){true, BOUND_AFTER}},   \
        {"lower_inf", {&(type)}, &type_bool, TOTAL, bound_has_side, .data = &(const End){false, BOUND_FIRST}},  \
    {                                                                                                           \
        "upper_inf", {&(type)}, &type_bool, TOTAL, bound_has_side, .data = &(const End)                         \
        {                                                                                                       \
            true, BOUND_LAST                                                                                    \
        }                                                                                                       \
    }

static const Function functions[] = {{"multirange", {&type_anyrange}, &type_anymultirange, TOTAL, identity_row},
                                     PARTS_OF(type_anyrange),
                                     PARTS_OF(type_anymultirange),
                                     {"unnest", {&type_anymultirange}, &type_anyrange, STRICT, .set = &unnest},
                                     {"range_send", {&type_anyrange}, &type_bytea, TOTAL, binary_form_row},
                                     {"multirange_send", {&type_anymultirange}, &type_bytea, TOTAL, binary_form_row},
                                     FOR_EACH_RANGE_TYPE(CONSTRUCTORS)};

const FunctionFamily range_parts_family = {"Ranges and their bounds", FAMILY_FUNCTIONS(functions)};
