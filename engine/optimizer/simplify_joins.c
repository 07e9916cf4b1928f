/* Gives a join a cheaper form when facts about its inputs allow one. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/dependencies.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

static const Expr *strengthen(Context *cx, Estimator *estimator, const Plan *join, const Expr *term)
{
    if (!expr_is_comparison(term, COMPARE_NOT_DISTINCT))
        return term;
    FOR_EACH (operand, term->args)
        if (never_null_in_pairs(cx, estimator, join, operand))
            return expr_compare(cx, COMPARE_EQ, term->args.items[0], term->args.items[1]);
    return term;
}

/* A filtering join does not care how often a row comes on its right. */
static const Plan *with_repeats(Context *cx, const Plan *plan)
{
    if (plan->kind == PLAN_PROJECT && !exprs_any(plan->project.list, EXPR_VOLATILE))
        return plan_with_child(cx, plan, with_repeats(cx, plan_child(plan)));
    if (plan->kind == PLAN_AGGREGATE && plan->aggregate.keys.count && !plan->aggregate.calls.count)
        return project_to(cx, plan->aggregate.keys, plan_child(plan));
    return plan;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    Plan draft = *node;
    ExprList conjuncts = expr_conjuncts(cx, node->join.condition);
    for (size_t i = 0; i < conjuncts.count; i++)
        conjuncts.items[i] = strengthen(cx, estimator, node, conjuncts.items[i]);
    if (node->join.test && never_null_in_pairs(cx, estimator, node, node->join.test)) {
        exprs_append(cx, &conjuncts, expr_conjuncts(cx, node->join.test));
        draft.join.test = NULL;
    }
    JoinKind kind = node->join.kind;
    const Plan *right = join_outputs_right(kind) ? plan_right(node) : with_repeats(cx, plan_right(node));
    if (kind == JOIN_SINGLE && matches_once(cx, estimator, right, conjuncts))
        kind = JOIN_LEFT;
    return join_with(cx, &draft, kind, conjuncts, plan_child(node), right);
}

const Rule simplify_joins = {"SimplifyJoins", KIND(PLAN_JOIN), rewrite};
