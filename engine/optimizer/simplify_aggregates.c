/* Gives each aggregate call its cheapest form, and computes equal calls once. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

static const Expr *simplify_call(Context *cx, Estimator *estimator, const Plan *input, const Expr *call)
{
    Expr draft = *call;
    ExprList arguments = aggregate_arguments(call);
    if (call->aggregate.distinct && aggregate_combines(call)) {
        draft.aggregate.distinct = false;
    } else if (aggregate_is(call, "count") && !call->aggregate.distinct && !call->aggregate.key_count &&
               arguments.count && !exprs_any(arguments, EXPR_FALLIBLE | EXPR_VOLATILE) &&
               never_null(cx, estimator, input, arguments.items[0])) {
        draft.function = expr_builtin_aggregate(cx, "count", (ExprList){0})->function;
        draft.args = exprs_slice(call->args, 1, call->args.count - 1);
    } else {
        return call;
    }
    return expr_make(cx, &draft);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    ExprList calls = {0}, results = {0};
    FOR_EACH (item, node->aggregate.calls) {
        const Expr *call = simplify_call(cx, estimator, plan_child(node), expr_unaliased(item));
        ptrdiff_t same = call->traits & EXPR_VOLATILE ? -1 : exprs_find(calls, call);
        if (same < 0)
            list_push(cx->arena, &calls, expr_with_args(cx, item, EXPRS(call)));
        list_push(cx->arena, &results, expr_reference(cx, same < 0 ? item : calls.items[same]));
    }
    if (exprs_identical(calls, node->aggregate.calls))
        return node;
    return aggregate_rebuild(cx, node, node->aggregate.keys, calls, results, plan_child(node));
}

const Rule simplify_aggregates = {"SimplifyAggregates", KIND(PLAN_AGGREGATE), rewrite};
