/* Removes the nodes above an input that is known to have no rows. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

/* One side of the join, with constants in the other columns. */
static const Plan *side_alone(Context *cx, const Plan *join, const Plan *side)
{
    ExprList values = {0};
    ColumnSet present = columns_defined(cx, side->output);
    FOR_EACH (column, join->output) {
        const Expr *missing = join->join.mark ? expr_bool(cx, false) : expr_null(cx, column->type);
        list_push(cx->arena, &values, column_set_has(present, column->column.id) ? column : missing);
    }
    return project_to(cx, exprs_renamed(cx, values, join->output), side);
}

static const Plan *rewrite_join(Context *cx, const Plan *join)
{
    JoinKind kind = join->join.kind;
    const Plan *left = plan_child(join), *right = plan_right(join);
    if (plan_is_empty(left))
        return kind == JOIN_FULL || kind == JOIN_RIGHT ? side_alone(cx, join, right) : plan_empty(cx, join->output);
    if (!plan_is_empty(right))
        return join;
    bool needs_match = kind == JOIN_INNER || kind == JOIN_SEMI || kind == JOIN_RIGHT;
    return needs_match ? plan_empty(cx, join->output) : side_alone(cx, join, left);
}

static const Plan *rewrite_union(Context *cx, const Plan *node)
{
    PlanList kept = {0};
    FOR_EACH (child, node->children)
        if (!plan_is_empty(child))
            list_push(cx->arena, &kept, child);
    return kept.count == node->children.count ? node : plan_union_all(cx, node->output, kept);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    if (!(node->kinds & KIND(PLAN_VALUES)) || !node->children.count)
        return node;
    if (node->kind == PLAN_JOIN)
        return rewrite_join(cx, node);
    if (node->kind == PLAN_SET_OPERATION)
        return rewrite_union(cx, node);
    /* A Limit stays to check its arguments. */
    if (node->kind == PLAN_LIMIT || (node->kind == PLAN_AGGREGATE && !node->aggregate.keys.count))
        return node;
    return plan_is_empty(node->children.items[node->kind == PLAN_WITH]) ? plan_empty(cx, node->output) : node;
}

const Rule propagate_empty = {"PropagateEmpty", ANY_KIND, rewrite};
