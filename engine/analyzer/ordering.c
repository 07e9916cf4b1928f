/* ORDER BY and DISTINCT, and how they and GROUP BY refer to the select list. */
#include "engine/analyzer/collations.h"
#include "engine/analyzer/queries.h"

static bool is_comparable(const Type *type)
{
    if (type->element)
        return type->compare && is_comparable(type->element);
    for (size_t i = 0; i < type->fields.count; i++)
        if (!is_comparable(type->fields.items[i].type))
            return false;
    return type->compare != NULL;
}

const Expr *require_equality(Analyzer *an, const Expr *value)
{
    value = coerce_to_known(an, value);
    if (!value || is_comparable(value->type))
        return value;
    return fail_null_at(an->cx, SQLSTATE_UNDEFINED_FUNCTION, expr_start(value),
                        "could not identify an equality operator for type %s", type_spelled(an->cx, value->type));
}

static bool check_order(Analyzer *an, const Expr *value, const Expr *parsed_key)
{
    Context *cx = an->cx;
    if (is_comparable(value->type))
        return check_has_collation(an, value);
    return error_set(
        cx, SQLSTATE_UNDEFINED_FUNCTION, .position = expr_start(parsed_key),
        .message = format(cx, "could not identify an ordering operator for type %s", type_spelled(cx, value->type)),
        .hint = "Use an explicit ordering operator or modify the query.");
}

const Expr *sort_key_for(Analyzer *an, const Expr *value, const Expr *parsed_key)
{
    Context *cx = an->cx;
    const Collation *collation;
    value = coerce_to_known(an, value);
    if (!value || !check_order(an, value, parsed_key) || !combine_collations(an, EXPRS(value), true, &collation))
        return NULL;
    return expr_sort_key(cx, collation ? collated_value(cx, value, collation) : value,
                         parsed_key->unresolved->sort.descending, parsed_key->unresolved->sort.nulls_first);
}

static const char *clause_name(Place place)
{
    return place == PLACE_GROUP_BY ? "GROUP BY" : place == PLACE_ORDER_BY ? "ORDER BY" : "DISTINCT ON";
}

static bool find_by_name(Scope *scope, Place place, const Expr *parsed, const SelectList *list, ptrdiff_t *item)
{
    Identifier name = parsed->unresolved->parts.items[0];
    if (place == PLACE_GROUP_BY && scope_has_column(scope, name))
        return true;
    for (size_t i = 0; i < list->names.count; i++) {
        if (!same_name(list->names.items[i], name.text))
            continue;
        if (*item < 0)
            *item = (ptrdiff_t)i;
        else if (!expr_alike(list->values.items[*item], list->values.items[i]))
            return fail_at(scope->cx, SQLSTATE_AMBIGUOUS_COLUMN, parsed->position, "%s \"%s\" is ambiguous",
                           clause_name(place), name.text);
    }
    return true;
}

static bool find_by_number(Context *cx, Place place, const Expr *parsed, const SelectList *list, ptrdiff_t *item)
{
    int64_t number = parsed->unresolved->literal.integer;
    if (parsed->unresolved->literal.kind != LITERAL_INTEGER || number != (int32_t)number)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, parsed->position, "non-integer constant in %s", clause_name(place));
    if (number < 1 || (size_t)number > list->names.count)
        return fail_at(cx, SQLSTATE_INVALID_COLUMN_REFERENCE, parsed->position, "%s position %d is not in select list",
                       clause_name(place), (int)number);
    *item = number - 1;
    return true;
}

const Expr *resolve_list_reference(Scope *scope, Place place, const Expr *parsed, SelectList *list, ptrdiff_t *item)
{
    *item = -1;
    bool is_name = expr_is_unresolved(parsed, UNRESOLVED_COLUMN) && parsed->unresolved->parts.count == 1;
    if (is_name && !find_by_name(scope, place, parsed, list, item))
        return NULL;
    if (expr_is_unresolved(parsed, UNRESOLVED_LITERAL) && !find_by_number(scope->cx, place, parsed, list, item))
        return NULL;
    if (*item < 0) {
        const Expr *value = resolve_in(scope, place, parsed);
        *item = value ? exprs_find_alike(list->values, value) : -1;
        if (*item < 0)
            return coerce_to_known(scope->an, value);
    }
    list->values.items[*item] = coerce_to_known(scope->an, list->values.items[*item]);
    return list->values.items[*item];
}

/* Adds a value that the list lacks to its end. */
static bool require_item(Scope *scope, Place place, const Expr *parsed, SelectList *list, size_t *item)
{
    ptrdiff_t found;
    const Expr *value = resolve_list_reference(scope, place, parsed, list, &found);
    *item = found < 0 ? list->values.count : (size_t)found;
    if (value && found < 0)
        list_push(scope->cx->arena, &list->values, value);
    return value != NULL;
}

static bool is_sorted_by(const SelectList *list, size_t item)
{
    for (size_t i = 0; i < list->order.count; i++)
        if (list->order.items[i].item == item)
            return true;
    return false;
}

bool resolve_order_by(Scope *scope, ExprList parsed, SelectList *list)
{
    FOR_EACH (key, parsed) {
        size_t item;
        if (!require_item(scope, PLACE_ORDER_BY, key->args.items[0], list, &item) ||
            !check_order(scope->an, list->values.items[item], key))
            return false;
        if (!is_sorted_by(list, item))
            list_push(scope->cx->arena, &list->order, (Ordering){item, key});
    }
    return true;
}

static bool is_distinct_on(const SelectList *list, size_t item)
{
    for (size_t i = 0; i < list->distinct_on.count; i++)
        if (list->distinct_on.items[i] == item)
            return true;
    return false;
}

/* The keys must come before anything else that is sorted by. Those that ORDER BY lacks are added to it. */
static bool resolve_distinct_on(Scope *scope, ExprList parsed, SelectList *list)
{
    static const UnresolvedExpr ascending_node = {UNRESOLVED_SORT_KEY};
    static const Expr ascending = {EXPR_UNRESOLVED, .unresolved = &ascending_node};
    Context *cx = scope->cx;
    FOR_EACH (key, parsed) {
        size_t item;
        if (!require_item(scope, PLACE_DISTINCT_ON, key, list, &item) ||
            !require_equality(scope->an, list->values.items[item]))
            return false;
        if (!is_distinct_on(list, item))
            list_push(cx->arena, &list->distinct_on, item);
        if (!is_sorted_by(list, item))
            list_push(cx->arena, &list->order, (Ordering){item, &ascending});
    }
    for (size_t i = list->distinct_on.count; i < list->order.count; i++)
        if (is_distinct_on(list, list->order.items[i].item))
            return fail_at(cx, SQLSTATE_INVALID_COLUMN_REFERENCE, expr_start(parsed.items[0]),
                           "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
    return true;
}

bool resolve_distinct(Scope *scope, const SelectBlock *block, SelectList *list)
{
    if (block->distinct_on.count)
        return resolve_distinct_on(scope, block->distinct_on, list);
    list->distinct = block->distinct;
    if (!list->distinct)
        return true;
    if (list->values.count > list->names.count)
        return fail_at(scope->cx, SQLSTATE_INVALID_COLUMN_REFERENCE, expr_start(list->values.items[list->names.count]),
                       "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    if (!list->values.count)
        return fail(scope->cx, SQLSTATE_SYNTAX_ERROR, "SELECT DISTINCT must have at least one column");
    for (size_t i = 0; i < list->values.count; i++) {
        list->values.items[i] = require_equality(scope->an, list->values.items[i]);
        if (!list->values.items[i])
            return false;
    }
    return true;
}
