/* f(DISTINCT x) GROUP BY k  =>  f(x) GROUP BY k, over GROUP BY k, x. Other calls are computed in two steps. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/estimate.h"
#include "engine/optimizer/rules.h"

static const Expr *over_distinct_values(Context *cx, const Expr *original, const Expr *value)
{
    Expr call = *original;
    call.aggregate.distinct = false;
    call.args = exprs_copy(cx, call.args);
    call.args.items[0] = value;
    for (size_t i = call.args.count - call.aggregate.key_count; i < call.args.count; i++)
        call.args.items[i] = expr_with_args(cx, call.args.items[i], EXPRS(value));
    if (!call.aggregate.key_count && aggregate_sees_order(original)) {
        list_push(cx->arena, &call.args, aggregate_distinct_order(cx, original, value));
        call.aggregate.key_count = 1;
    }
    return expr_make(cx, &call);
}

/* Few floats are added in order, which gives PostgreSQL's very digits. */
static bool sums_few_floats(const Plan *node, Estimator *estimator)
{
    FOR_EACH (call, node->aggregate.calls)
        if (call->type->storage == STORAGE_FLOAT && aggregate_is(call, "sum"))
            return estimate_rows(estimator, plan_child(node)) <= BATCH_ROWS;
    return false;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    const Expr *argument = aggregates_split_by(node->aggregate.calls);
    if (!argument || sums_few_floats(node, estimator))
        return node;
    ExprList inner_keys = exprs_copy(cx, node->aggregate.keys), partials = {0}, calls = {0}, results = {0};
    const Expr *value = exprs_add_named(cx, &inner_keys, argument, "distinct");
    FOR_EACH (item, node->aggregate.calls) {
        const Expr *result;
        if (aggregate_combines(item)) {
            result =
                aggregate_combine(cx, item, exprs_add_named(cx, &partials, expr_unaliased(item), "partial"), &calls);
        } else {
            result =
                exprs_add_named(cx, &calls, over_distinct_values(cx, expr_unaliased(item), value), item->column.name);
        }
        list_push(cx->arena, &results, result);
    }
    const Plan *inner = plan_aggregate(cx, inner_keys, partials, plan_child(node));
    return aggregate_rebuild(cx, node, exprs_slice(inner->output, 0, node->aggregate.keys.count), calls, results,
                             inner);
}

const Rule split_distinct_aggregates = {"SplitDistinctAggregates", KIND(PLAN_AGGREGATE), rewrite};
