/* ORDER BY and LIMIT, and keys that name an output column. */
#include "engine/analyzer/collations.h"
#include "engine/analyzer/queries.h"

static const Expr *require_order(Analyzer *an, const Expr *value, const char *what)
{
    value = coerce_to_known(an, value);
    if (!value || (value->type->compare && (!value->type->element || value->type->element->compare)))
        return value;
    return fail_null_at(an->cx, SQLSTATE_UNDEFINED_FUNCTION, expr_start(value),
                        "could not identify an %s operator for type %s", what, type_spelled(an->cx, value->type));
}

const Expr *require_equality(Analyzer *an, const Expr *value)
{
    return require_order(an, value, "equality");
}

const Expr *sort_key_for(Analyzer *an, const Expr *value, const Expr *parsed_key)
{
    if (!(value = require_order(an, value, "ordering")))
        return NULL;
    return expr_sort_key(an->cx, collated_value(an->cx, value, collation_of(an, value)),
                         parsed_key->unresolved->sort.descending, parsed_key->unresolved->sort.nulls_first);
}

static const char *clause_name(Place place)
{
    return place == PLACE_GROUP_BY ? "GROUP BY" : place == PLACE_ORDER_BY ? "ORDER BY" : "DISTINCT ON";
}

/* An untyped output column becomes text when it is used as a key. */
static const Expr *use_item(Scope *scope, Place place, NamedExpr *item, int position)
{
    if (place == PLACE_GROUP_BY) {
        int aggregate = first_use(scope->cx, EXPRS(item->value), scope->aggregated);
        int window = first_use(scope->cx, EXPRS(item->value), scope->windowed);
        if (aggregate || window)
            return fail_null_at(scope->cx, aggregate ? SQLSTATE_GROUPING_ERROR : SQLSTATE_WINDOWING_ERROR, position,
                                "%s functions are not allowed in GROUP BY", aggregate ? "aggregate" : "window");
    }
    return item->value = coerce_to_known(scope->an, item->value);
}

static const Expr *item_by_number(Scope *scope, Place place, const Expr *parsed, NamedExprs items)
{
    int64_t number = parsed->unresolved->literal.integer;
    if (parsed->unresolved->literal.kind != LITERAL_INTEGER)
        return fail_null_at(scope->cx, SQLSTATE_SYNTAX_ERROR, parsed->position, "non-integer constant in %s",
                            clause_name(place));
    if (number < 1 || (uint64_t)number > items.count)
        return fail_null_at(scope->cx, SQLSTATE_INVALID_COLUMN_REFERENCE, parsed->position,
                            "%s position %lld is not in select list", clause_name(place), (long long)number);
    return use_item(scope, place, &items.items[number - 1], parsed->position);
}

const Expr *resolve_key(Scope *scope, Place place, const Expr *parsed, NamedExprs items)
{
    if (expr_is_unresolved(parsed, UNRESOLVED_LITERAL))
        return item_by_number(scope, place, parsed, items);
    bool is_name = expr_is_unresolved(parsed, UNRESOLVED_COLUMN) && parsed->unresolved->parts.count == 1;
    if (!is_name || (place == PLACE_GROUP_BY && scope_has_column(scope, parsed->unresolved->parts.items[0])))
        return resolve_in(scope, place, parsed);
    const char *name = parsed->unresolved->parts.items[0].text;
    NamedExpr *found = NULL;
    for (size_t i = 0; i < items.count; i++) {
        if (!same_name(items.items[i].name, name))
            continue;
        if (found && !expr_alike(found->value, items.items[i].value))
            return fail_null_at(scope->cx, SQLSTATE_AMBIGUOUS_COLUMN, parsed->position, "%s \"%s\" is ambiguous",
                                clause_name(place), name);
        found = found ? found : &items.items[i];
    }
    return found ? use_item(scope, place, found, parsed->position) : resolve_in(scope, place, parsed);
}

bool resolve_order(Scope *scope, ExprList parsed, NamedExprs items, ExprList *keys)
{
    FOR_EACH (parsed_key, parsed) {
        const Expr *key =
            sort_key_for(scope->an, resolve_key(scope, PLACE_ORDER_BY, parsed_key->args.items[0], items), parsed_key);
        if (!key)
            return false;
        list_push(scope->cx->arena, keys, key);
    }
    return true;
}

static bool resolve_count(Scope *scope, Place place, const Expr *parsed, const Expr **count)
{
    const char *construct = place == PLACE_LIMIT ? "LIMIT" : "OFFSET";
    *count = parsed ? coerce_argument(scope->an, resolve_in(scope, place, parsed), &type_int8, construct) : NULL;
    return !parsed || (*count && check_no_variables(scope, *count, construct));
}

const Plan *plan_tail_limit(Scope *scope, const QueryTail *tail, ExprList order, const Plan *input)
{
    Plan limit = {PLAN_LIMIT, .children = PLANS(input)};
    if (!resolve_count(scope, PLACE_OFFSET, tail->offset, &limit.limit.offset) ||
        !resolve_count(scope, PLACE_LIMIT, tail->limit, &limit.limit.count))
        return NULL;
    for (size_t i = 0; tail->with_ties && i < order.count; i++)
        list_push(scope->cx->arena, &limit.limit.ties, order.items[i]->args.items[0]);
    return tail->limit || tail->offset ? plan_make(scope->cx, &limit) : input;
}
