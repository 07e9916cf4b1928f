/* From a parsed expression to the resolver of its kind; and the simplest kinds themselves. */
#include "engine/analyzer/expressions.h"
#include "engine/analyzer/collations.h"
#include "engine/analyzer/records.h"
#include "engine/types/bits.h"

static const Expr *resolve_literal(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    __auto_type literal = &parsed->unresolved->literal;
    Expr draft = {EXPR_LITERAL, .typmod = NO_TYPMOD, .position = parsed->position};
    switch (literal->kind) {
    case LITERAL_NULL:
        draft.type = &type_unknown;
        draft.literal = DATUM_NULL;
        return expr_make(cx, &draft);
    case LITERAL_BOOL:
    case LITERAL_INTEGER:
        draft.type = literal->integer == (int32_t)literal->integer ? &type_int4 : &type_int8;
        draft.type = literal->kind == LITERAL_BOOL ? &type_bool : draft.type;
        draft.literal.value = value_int(literal->integer);
        return expr_make(cx, &draft);
    case LITERAL_NUMBER:
        return coerce_implicitly(scope->an, untyped_literal(cx, literal->text, parsed->position), &type_numeric);
    case LITERAL_STRING:
        return untyped_literal(cx, literal->text, parsed->position);
    default:
        return coerce_implicitly(scope->an, untyped_literal(cx, literal->text, parsed->position), &type_bit);
    }
}

static const Expr *resolve_parameter(Scope *scope, const Expr *parsed)
{
    return parameter_reference(scope->an, parsed->unresolved->parameter, parsed->position);
}

static const Expr *resolve_name(Scope *scope, const Expr *parsed)
{
    return resolve_column(scope, parsed->unresolved->parts, parsed->position);
}

static const Expr *resolve_star(Scope *scope, const Expr *parsed)
{
    if (!parsed->unresolved->parts.count)
        return fail_null_at(scope->cx, SQLSTATE_SYNTAX_ERROR, parsed->position, "improper use of \"*\"");
    return resolve_whole_row(scope, parsed->unresolved->parts, parsed->position);
}

static const Expr *resolve_connective(Scope *scope, const Expr *parsed)
{
    UnresolvedExprKind kind = parsed->unresolved->kind;
    const char *word = kind == UNRESOLVED_AND ? "AND" : kind == UNRESOLVED_OR ? "OR" : "NOT";
    ExprList terms = exprs_copy(scope->cx, parsed->args);
    for (size_t i = 0; i < terms.count; i++) {
        terms.items[i] = resolve_condition(scope, scope->place, terms.items[i], word);
        if (!terms.items[i])
            return NULL;
    }
    if (kind == UNRESOLVED_NOT)
        return expr_not(scope->cx, terms.items[0]);
    return kind == UNRESOLVED_AND ? expr_and(scope->cx, terms) : expr_or(scope->cx, terms);
}

static const Expr *resolve_array_alone(Scope *scope, const Expr *parsed)
{
    return resolve_array(scope, parsed, NULL);
}

static const Expr *(*const resolvers[UNRESOLVED_GROUPING_SETS + 1])(Scope *scope, const Expr *parsed) = {
    [UNRESOLVED_LITERAL] = resolve_literal,
    [UNRESOLVED_PARAMETER] = resolve_parameter,
    [UNRESOLVED_COLUMN] = resolve_name,
    [UNRESOLVED_STAR] = resolve_star,
    [UNRESOLVED_FIELD] = resolve_field,
    [UNRESOLVED_SUBSCRIPT] = resolve_subscript,
    [UNRESOLVED_OPERATOR] = resolve_operator,
    [UNRESOLVED_AND] = resolve_connective,
    [UNRESOLVED_OR] = resolve_connective,
    [UNRESOLVED_NOT] = resolve_connective,
    [UNRESOLVED_IS_NULL] = resolve_null_test,
    [UNRESOLVED_IS_TRUE] = resolve_truth_test,
    [UNRESOLVED_IS_FALSE] = resolve_truth_test,
    [UNRESOLVED_IS_UNKNOWN] = resolve_truth_test,
    [UNRESOLVED_IS_DISTINCT] = resolve_distinct_test,
    [UNRESOLVED_BETWEEN] = resolve_between,
    [UNRESOLVED_IN_LIST] = resolve_in_list,
    [UNRESOLVED_QUANTIFIED] = resolve_quantified,
    [UNRESOLVED_QUANTIFIED_SUBQUERY] = resolve_subquery,
    [UNRESOLVED_SCALAR_SUBQUERY] = resolve_subquery,
    [UNRESOLVED_EXISTS] = resolve_subquery,
    [UNRESOLVED_ARRAY_SUBQUERY] = resolve_subquery,
    [UNRESOLVED_CALL] = resolve_call,
    [UNRESOLVED_CAST] = resolve_cast,
    [UNRESOLVED_COLLATE] = resolve_collate,
    [UNRESOLVED_CASE] = resolve_case,
    [UNRESOLVED_COALESCE] = resolve_coalesce,
    [UNRESOLVED_NULLIF] = resolve_nullif,
    [UNRESOLVED_GREATEST] = resolve_extreme,
    [UNRESOLVED_LEAST] = resolve_extreme,
    [UNRESOLVED_ROW] = resolve_row,
    [UNRESOLVED_ARRAY] = resolve_array_alone,
    [UNRESOLVED_GROUPING] = resolve_grouping,
};

const Expr *resolve(Scope *scope, const Expr *parsed)
{
    stack_check();
    UnresolvedExprKind kind = parsed->unresolved->kind;
    if (!resolvers[kind])
        return fail_null_at(scope->cx, SQLSTATE_SYNTAX_ERROR, parsed->position, "%s is not allowed in this context",
                            kind == UNRESOLVED_DEFAULT ? "DEFAULT" : "this syntax");
    const Expr *resolved = resolvers[kind](scope, parsed);
    return resolved && !resolved->position ? expr_at(scope->cx, resolved, parsed->position) : resolved;
}

const Expr *resolve_in(Scope *scope, Place place, const Expr *parsed)
{
    Place outer = scope->place;
    scope->place = place;
    const Expr *resolved = resolve(scope, parsed);
    scope->place = outer;
    return resolved;
}

const Expr *resolve_condition(Scope *scope, Place place, const Expr *parsed, const char *construct)
{
    return coerce_argument(scope->an, resolve_in(scope, place, parsed), &type_bool, construct);
}

bool resolve_all(Scope *scope, ExprList parsed, ExprList *resolved)
{
    *resolved = exprs_copy(scope->cx, parsed);
    for (size_t i = 0; i < parsed.count; i++) {
        resolved->items[i] = resolve(scope, parsed.items[i]);
        if (!resolved->items[i])
            return false;
    }
    return true;
}

bool resolve_item(Scope *scope, const Expr *parsed, NamedExprs *items)
{
    const char *name = NULL;
    if (expr_is_unresolved(parsed, UNRESOLVED_ALIAS)) {
        name = parsed->unresolved->name.name;
        parsed = parsed->args.items[0];
    }
    if (expr_is_unresolved(parsed, UNRESOLVED_STAR))
        return expand_star(scope, parsed->unresolved->parts, parsed->position, items);
    if (expr_is_unresolved(parsed, UNRESOLVED_FIELD) && !parsed->unresolved->name.name)
        return expand_record(scope->an, resolve(scope, parsed->args.items[0]), items);
    const Expr *value = resolve(scope, parsed);
    if (value)
        list_push(scope->cx->arena, items, (NamedExpr){name ? name : column_name_for(parsed, value), value});
    return value != NULL;
}

bool resolve_items(Scope *scope, ExprList parsed, ExprList *values)
{
    NamedExprs items = {0};
    FOR_EACH (item, parsed)
        if (!resolve_item(scope, item, &items))
            return false;
    *values = (ExprList){NEW_ARRAY(scope->cx->arena, const Expr *, items.count), items.count};
    for (size_t i = 0; i < items.count; i++)
        values->items[i] = items.items[i].value;
    return true;
}
