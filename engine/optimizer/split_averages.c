/* avg(x)  =>  sum(x) / count(x), for exact numbers. The parts can be shared with other calls, and combined. */
#include "engine/functions/registry.h"
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

static bool splits(const Expr *call)
{
    return aggregate_is(call, "avg") && call->type == &type_numeric && !(call->traits & EXPR_VOLATILE);
}

/* The same call, with its DISTINCT and FILTER, of another function. */
static const Expr *part(Context *cx, const Expr *call, const char *name, ExprList *calls)
{
    const Expr *plain = expr_builtin_aggregate(cx, name, aggregate_arguments(call));
    Expr draft = *call;
    draft.function = plain->function;
    draft.type = plain->type;
    return expr_convert(cx, exprs_add_named(cx, calls, expr_make(cx, &draft), name), &type_numeric);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    ExprList calls = {0}, results = {0};
    FOR_EACH (item, node->aggregate.calls)
        if (!splits(item))
            list_push(cx->arena, &calls, item);
    if (calls.count == node->aggregate.calls.count)
        return node;
    FOR_EACH (item, node->aggregate.calls) {
        const Expr *result = expr_reference(cx, item);
        if (splits(item)) {
            const Expr *sum = part(cx, expr_unaliased(item), "sum", &calls);
            const Expr *count = part(cx, expr_unaliased(item), "count", &calls);
            result =
                expr_call(cx, FUNCTION_FOR("mean", &type_numeric, &type_numeric), &type_numeric, EXPRS(sum, count));
        }
        list_push(cx->arena, &results, result);
    }
    return aggregate_rebuild(cx, node, node->aggregate.keys, calls, results, plan_child(node));
}

const Rule split_averages = {"SplitAverages", KIND(PLAN_AGGREGATE), rewrite};
