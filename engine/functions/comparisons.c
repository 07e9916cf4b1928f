#include "engine/functions/comparisons.h"
#include "engine/types/money.h"
#include "engine/types/network/inet.h"
#include "engine/types/ranges/range.h"

typedef LIST(Function) FunctionList;

static const struct {
    Comparison comparison;
    const char *symbol, *suffix;
} operators[] = {
    {COMPARE_EQ, "=", "eq"},  {COMPARE_NE, "<>", "ne"}, {COMPARE_LT, "<", "lt"},
    {COMPARE_LE, "<=", "le"}, {COMPARE_GT, ">", "gt"},  {COMPARE_GE, ">=", "ge"},
};

/* Operands other than two of one plain type, with the start of their functions' names. */
static const struct {
    const char *prefix;
    const Type *left, *right;
} pairs[] = {
    {"int24", &type_int2, &type_int4},          {"int28", &type_int2, &type_int8},
    {"int42", &type_int4, &type_int2},          {"int48", &type_int4, &type_int8},
    {"int82", &type_int8, &type_int2},          {"int84", &type_int8, &type_int4},
    {"float48", &type_float4, &type_float8},    {"float84", &type_float8, &type_float4},
    {"array_", &type_anyarray, &type_anyarray}, {"enum_", &type_anyenum, &type_anyenum},
    {"range_", &type_anyrange, &type_anyrange}, {"multirange_", &type_anymultirange, &type_anymultirange},
};

/* Text alone has texteq and textne beside text_lt and its kin. */
static void add_operators(Context *cx, FunctionList *list, const char *prefix, const Type *left, const Type *right)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        list_push(cx->arena, list,
                  (Function){format(cx, left == &type_text && operators[i].comparison > COMPARE_NE ? "%s_%s" : "%s%s",
                                    prefix, operators[i].suffix),
                             {left, right},
                             &type_bool,
                             STRICT | INFALLIBLE,
                             .symbol = operators[i].symbol,
                             .comparison = operators[i].comparison});
}

/* Arrays and ranges share polymorphic operators. varchar and untyped literals use those of text; cidr, of inet;
 * regclass and its kin, of oid. */
static bool has_own_operators(const Type *type)
{
    bool is_identifier = strncmp(type->name, "reg", 3) == 0;
    return !is_identifier && type->compare && !type->element && !range_family(type) && type != &type_varchar &&
           type != &type_cidr && type != &type_unknown;
}

/* PostgreSQL's oldest types have names such as int4eq, and the others such as date_eq. */
static const char *name_prefix(Context *cx, const Type *type)
{
    if (type == &type_inet || type == &type_money)
        return type == &type_inet ? "network_" : "cash_";
    bool is_old = type->category == 'B' || type->category == 'S' || type->category == 'V' || type == &type_char ||
                  type == &type_bytea || (type->category == 'N' && type != &type_numeric);
    return is_old ? type->name : format(cx, "%s_", type->name);
}

FunctionFamily comparison_family_make(Context *cx)
{
    FunctionList list = {0};
    size_t count;
    const Type *const *types = builtin_types(&count);
    for (size_t i = 0; i < count; i++)
        if (has_own_operators(types[i]))
            add_operators(cx, &list, name_prefix(cx, types[i]), types[i], types[i]);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        add_operators(cx, &list, pairs[i].prefix, pairs[i].left, pairs[i].right);
    return (FunctionFamily){"Comparison", .functions = list.items, .function_count = list.count};
}
