/* Below a node that ignores repeated rows, an inner join whose one side supplies no column is a semi join, which
 * cannot multiply rows. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/dependencies.h"
#include "engine/optimizer/rules.h"

/* A plan with the same values in the `read` columns, though not as often. It may lack the other columns. */
static const Plan *with_fewer_repeats(Context *cx, Estimator *estimator, const Plan *plan, ColumnSet read)
{
    stack_check();
    if (plan_only_selects(plan))
        return with_fewer_repeats(cx, estimator, plan_child(plan), read);
    if (plan->kind != PLAN_JOIN || plan->join.dependent ||
        (plan->join.kind != JOIN_INNER && plan->join.kind != JOIN_SEMI))
        return plan;
    ColumnSet below = column_set_union(cx, read, columns_used(cx, plan->join.condition));
    const Plan *sides[] = {with_fewer_repeats(cx, estimator, plan_child(plan), below),
                           with_fewer_repeats(cx, estimator, plan_right(plan), below)};
    ExprList terms = expr_conjuncts(cx, plan->join.condition);
    for (size_t idle = COUNT_OF(sides); plan->join.kind == JOIN_INNER && idle--;)
        if (!column_sets_overlap(read, columns_defined(cx, sides[idle]->output)) &&
            !matches_once(cx, estimator, sides[idle], terms))
            return join_with(cx, plan, JOIN_SEMI, terms, sides[!idle], sides[idle]);
    return plan_with_children(cx, plan, PLANS(sides[0], sides[1]));
}

static bool ignores_repeats(const Plan *node)
{
    if (node->kind == PLAN_JOIN)
        return !join_outputs_right(node->join.kind);
    FOR_EACH (call, node->aggregate.calls)
        if (!aggregate_ignores_repeats(call))
            return false;
    return true;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    const Plan *input = node->children.items[node->children.count - 1];
    if (!(input->kinds & KIND(PLAN_JOIN)) || (node->traits & EXPR_VOLATILE) || !ignores_repeats(node))
        return node;
    ColumnSet read = {0};
    plan_add_used(cx, &read, node);
    input = with_fewer_repeats(cx, estimator, input, read);
    return plan_with_children(cx, node, node->kind == PLAN_JOIN ? PLANS(plan_child(node), input) : PLANS(input));
}

const Rule join_for_existence = {"JoinForExistence", KIND(PLAN_AGGREGATE) | KIND(PLAN_JOIN), rewrite};
