/* What an output column with no AS is called. */
#include "engine/analyzer/expressions.h"

static const Expr *find_subquery(const Expr *resolved, int position)
{
    if (resolved->kind == EXPR_SUBQUERY && resolved->position == position)
        return resolved;
    stack_check();
    FOR_EACH (arg, resolved->args) {
        const Expr *found = arg->traits & EXPR_HAS_SUBQUERY ? find_subquery(arg, position) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

/* The name of a column or function that the expression is, under what leaves a name alone. NULL if it has none. */
static const char *own_name(const Expr *parsed, const Expr *resolved)
{
    static const char *const keywords[UNRESOLVED_GROUPING_SETS + 1] = {
        [UNRESOLVED_EXISTS] = "exists",     [UNRESOLVED_ARRAY_SUBQUERY] = "array",
        [UNRESOLVED_ARRAY] = "array",       [UNRESOLVED_COALESCE] = "coalesce",
        [UNRESOLVED_NULLIF] = "nullif",     [UNRESOLVED_GREATEST] = "greatest",
        [UNRESOLVED_LEAST] = "least",       [UNRESOLVED_ROW] = "row",
        [UNRESOLVED_GROUPING] = "grouping",
    };
    const UnresolvedExpr *node = parsed->unresolved;
    const Expr *inner = NULL;
    switch (node->kind) {
    case UNRESOLVED_COLUMN:
    case UNRESOLVED_STAR:
        return node->parts.items[node->parts.count - 1].text;
    case UNRESOLVED_FIELD:
        return node->name.name;
    case UNRESOLVED_CALL:
        return node->call.label ? node->call.label : node->name.name;
    case UNRESOLVED_SCALAR_SUBQUERY:
        inner = find_subquery(resolved, parsed->position);
        return inner ? inner->subquery.plan->output.items[0]->column.name : NULL;
    case UNRESOLVED_SUBSCRIPT:
    case UNRESOLVED_CAST:
    case UNRESOLVED_COLLATE:
        return own_name(parsed->args.items[0], resolved);
    case UNRESOLVED_CASE:
        inner = parsed->args.items[parsed->args.count - 1];
        return inner ? own_name(inner, resolved) : NULL;
    default:
        return keywords[node->kind];
    }
}

const char *column_name_for(const Expr *parsed, const Expr *resolved)
{
    const char *name = own_name(parsed, resolved);
    if (name)
        return name;
    while (expr_is_unresolved(parsed, UNRESOLVED_SUBSCRIPT) || expr_is_unresolved(parsed, UNRESOLVED_COLLATE))
        parsed = parsed->args.items[0];
    if (expr_is_unresolved(parsed, UNRESOLVED_CAST))
        return parsed->unresolved->type->name.name;
    return expr_is_unresolved(parsed, UNRESOLVED_CASE) ? "case" : "?column?";
}
