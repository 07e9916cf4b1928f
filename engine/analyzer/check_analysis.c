#include "engine/analyzer/check_analysis.h"

/* Calls of aggregates, window functions and set-returning functions each have one kind of node to stand in. */
static ExprTraits misplaced_traits(const Plan *plan)
{
    ExprTraits own = plan->kind == PLAN_AGGREGATE  ? EXPR_HAS_AGGREGATE
                     : plan->kind == PLAN_WINDOW   ? EXPR_HAS_WINDOW
                     : plan->kind == PLAN_GENERATE ? EXPR_HAS_SET
                                                   : 0;
    return plan_own_traits(plan) & (EXPR_HAS_AGGREGATE | EXPR_HAS_WINDOW | EXPR_HAS_SET) & ~own;
}

static const Plan *check_node(Context *cx, const Plan *plan, void *argument)
{
    if (plan->kind == PLAN_UNRESOLVED || misplaced_traits(plan))
        return fail_null(cx, SQLSTATE_INTERNAL_ERROR, "analysis left a node or a call out of place");
    FOR_EACH (column, plan->output)
        if (!column->type || column->type == &type_unknown)
            return fail_null(cx, SQLSTATE_INTERNAL_ERROR, "analysis left column \"%s\" without a type",
                             column->column.name);
    return plan;
}

bool check_analysis(const Analyzer *an, const Plan *plan)
{
    Context *cx = an->cx;
    if (!parameters_check(an))
        return false;
    if (!plan)
        return true;
    return plan_transform_up(cx, plan, check_node, NULL) &&
           (column_set_is_empty(plan_outer_references(cx, plan)) ||
            fail(cx, SQLSTATE_INTERNAL_ERROR, "analysis left a reference to a column that no node defines"));
}
