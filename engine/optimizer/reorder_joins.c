/* Orders each tree of joins by cost. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/join_graph.h"
#include "engine/optimizer/rules.h"

static const Plan *reorder(Context *cx, const Plan *plan, void *argument)
{
    Estimator *estimator = argument;
    if (!(plan->kinds & KIND(PLAN_JOIN)))
        return plan;
    if (plan->kind == PLAN_WITH || plan->kind == PLAN_RECURSIVE) {
        const Plan *definition = reorder(cx, plan_child(plan), estimator);
        plan = plan_with_children(cx, plan, PLANS(definition, plan_right(plan)));
        list_push(cx->arena, &estimator->definitions, plan);
        return plan_with_children(cx, plan, PLANS(definition, reorder(cx, plan_right(plan), estimator)));
    }
    if (!join_graph_takes(plan))
        return plan_map_inputs(cx, plan, reorder, estimator);
    JoinGraph *graph = join_graph_of(cx, estimator, plan, reorder, estimator);
    return project_to(cx, plan->output, join_graph_plan(cx, graph, join_graph_search(cx, graph)));
}

const Rule reorder_joins = {"ReorderJoins", KIND(PLAN_JOIN), reorder, .whole = true};
