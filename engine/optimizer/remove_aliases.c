/* Where an alias only renames a column, uses the column itself, so that later rules see through subqueries. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

typedef struct Renames {
    const Expr **originals; /* by the id of a removed alias */
    size_t count;
    ColumnSet input; /* of the current node, if it may drop aliases */
} Renames;

static const Expr *use_originals(Context *cx, const Expr *expr, void *argument)
{
    Renames *renames = argument;
    if (!(expr->traits & EXPR_HAS_COLUMN))
        return expr;
    if (expr->kind == EXPR_COLUMN) {
        const Expr *original = expr->column.id < renames->count ? renames->originals[expr->column.id] : NULL;
        return original ? original : expr;
    }
    expr = expr_map_args(cx, expr, use_originals, argument);
    const Expr *value = expr_unaliased(expr);
    if (value == expr)
        return expr;
    bool renames_input = value->kind == EXPR_COLUMN && column_set_has(renames->input, value->column.id);
    renames->originals[expr->column.id] = renames_input ? value : NULL;
    return renames_input ? value : expr;
}

/* Children are visited from the left, so each alias is met before its uses. */
static const Plan *rewrite_node(Context *cx, const Plan *node, void *argument)
{
    Renames *renames = argument;
    if (node->kind == PLAN_SET_OPERATION)
        FOR_EACH (column, node->output)
            renames->originals[column->column.id] = NULL;
    bool may_drop = node->kind == PLAN_PROJECT || node->kind == PLAN_AGGREGATE;
    renames->input = may_drop ? columns_defined(cx, plan_child(node)->output) : (ColumnSet){0};
    return plan_map_exprs(cx, node, use_originals, argument);
}

static const Plan *rewrite(Context *cx, const Plan *plan, void *argument)
{
    size_t count = (size_t)*cx->last_id + 1;
    Renames renames = {NEW_ARRAY(cx->arena, const Expr *, count), count};
    const Plan *bare = plan_transform_up(cx, plan, rewrite_node, &renames);
    return project_to(cx, exprs_renamed(cx, bare->output, plan->output), bare);
}

const Rule remove_aliases = {"RemoveAliases", KIND(PLAN_JOIN) | KIND(PLAN_AGGREGATE) | KIND(PLAN_WINDOW), rewrite,
                             .whole = true};
