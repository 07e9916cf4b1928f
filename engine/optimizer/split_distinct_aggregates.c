/* f(DISTINCT x) GROUP BY k  =>  f(x) GROUP BY k, over GROUP BY k, x. Other calls are computed in two steps. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

static const Plan *rewrite(Context *cx, const Plan *node, void *unused)
{
    const Expr *argument = aggregates_split_by(node->aggregate.calls);
    if (!argument)
        return node;
    ExprList inner_keys = exprs_copy(cx, node->aggregate.keys), partials = {0}, calls = {0}, results = {0};
    const Expr *value = exprs_add_named(cx, &inner_keys, argument, "distinct");
    FOR_EACH (item, node->aggregate.calls) {
        Expr call = *expr_unaliased(item);
        const Expr *result;
        if (aggregate_combines(item)) {
            result =
                aggregate_combine(cx, item, exprs_add_named(cx, &partials, expr_unaliased(item), "partial"), &calls);
        } else {
            call.aggregate.distinct = false;
            call.args = (ExprList){&value, 1};
            result = exprs_add_named(cx, &calls, expr_make(cx, &call), item->column.name);
        }
        list_push(cx->arena, &results, result);
    }
    const Plan *inner = plan_aggregate(cx, inner_keys, partials, plan_child(node));
    return aggregate_rebuild(cx, node, exprs_slice(inner->output, 0, node->aggregate.keys.count), calls, results,
                             inner);
}

const Rule split_distinct_aggregates = {"SplitDistinctAggregates", KIND(PLAN_AGGREGATE), rewrite};
