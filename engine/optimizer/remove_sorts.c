/* Removes a Sort whose order nothing above it can see. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

static const Plan *unsorted(Context *cx, const Plan *plan, void *argument)
{
    if (!(plan->kinds & KIND(PLAN_SORT)) || (plan_own_traits(plan) & EXPR_VOLATILE))
        return plan;
    if (plan->kind == PLAN_SORT)
        return unsorted(cx, plan_child(plan), argument);
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER || plan->kind == PLAN_SET_OPERATION)
        return plan_map_children(cx, plan, unsorted, argument);
    return plan;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    if (node->kind == PLAN_JOIN && node->join.dependent)
        return node;
    if (node->kind == PLAN_AGGREGATE)
        FOR_EACH (call, node->aggregate.calls)
            if (aggregate_sees_order(call))
                return node;
    return plan_map_children(cx, node, unsorted, argument);
}

const Rule remove_sorts = {"RemoveSorts", KIND(PLAN_JOIN) | KIND(PLAN_AGGREGATE), rewrite};
