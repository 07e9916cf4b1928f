/* One thread must find the distinct values of a group, so with few groups, calls that SplitDistinctAggregates cannot
 * take together are given a grouping each:
 *
 *     f(DISTINCT x), g(DISTINCT y) GROUP BY k  =>  any_value(f), any_value(g) GROUP BY k, over
 *         f(DISTINCT x), NULL GROUP BY k  UNION ALL  NULL, g(DISTINCT y) GROUP BY k */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/estimate.h"
#include "engine/optimizer/rules.h"

enum { LEAST_ROWS_PER_GROUP = 1 << 16, MOST_BRANCHES = 64 };

/* Of two calls with these distinct arguments. Those that have none share one. */
static bool share_branch(const Expr *a, const Expr *b)
{
    return a && b ? expr_equal(a, b) : a == b;
}

static ExprList branch_arguments(Context *cx, ExprList calls)
{
    ExprList arguments = {0};
    FOR_EACH (call, calls) {
        const Expr *argument = aggregate_distinct_argument(call);
        size_t at = 0;
        while (at < arguments.count && !share_branch(arguments.items[at], argument))
            at++;
        if (at == arguments.count)
            list_push(cx->arena, &arguments, argument);
    }
    return arguments;
}

static const Plan *make_branch(Context *cx, const Plan *node, const Expr *argument, const Plan *input)
{
    ExprList keys = {0}, calls = {0}, values = {0};
    FOR_EACH (key, node->aggregate.keys) {
        list_push(cx->arena, &keys, expr_alias(cx, expr_unaliased(key), key->column.name));
        list_push(cx->arena, &values, expr_reference(cx, keys.items[keys.count - 1]));
    }
    FOR_EACH (call, node->aggregate.calls)
        list_push(cx->arena, &values,
                  share_branch(aggregate_distinct_argument(call), argument)
                      ? exprs_add_named(cx, &calls, expr_unaliased(call), call->column.name)
                      : expr_null(cx, call->type));
    return plan_project(cx, exprs_renamed(cx, values, exprs_fresh_columns(cx, node->output)),
                        plan_aggregate(cx, keys, calls, input));
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    ExprList arguments = branch_arguments(cx, node->aggregate.calls);
    const Plan *child = plan_child(node);
    if (arguments.count < 2 || arguments.count > MOST_BRANCHES || (node->traits & EXPR_VOLATILE) ||
        (plan_own_traits(node) & EXPR_HAS_SUBQUERY) || aggregates_split_by(node->aggregate.calls) ||
        estimate_rows(estimator, child) < LEAST_ROWS_PER_GROUP * estimate_rows(estimator, node))
        return node;
    ColumnSet used = {0};
    columns_add_used_by_all(cx, &used, exprs_concatenate(cx, node->aggregate.keys, node->aggregate.calls));
    ExprList columns = exprs_within(cx, child->output, used);
    SharedRows input = shared_rows(cx, "rows", project_to(cx, columns, child));
    PlanList branches = {0};
    FOR_EACH (argument, arguments)
        list_push(cx->arena, &branches, make_branch(cx, node, argument, shared_rows_read_as(cx, &input, columns)));

    const Plan *all = plan_union_all(cx, exprs_fresh_columns(cx, node->output), branches);
    size_t key_count = node->aggregate.keys.count;
    ExprList calls = {0}, results = {0};
    FOR_EACH (column, exprs_slice(all->output, key_count, node->aggregate.calls.count))
        list_push(cx->arena, &results,
                  exprs_add_named(cx, &calls, expr_builtin_aggregate(cx, "any_value", EXPRS(column)), "result"));
    ExprList keys = exprs_renamed(cx, exprs_slice(all->output, 0, key_count), exprs_slice(node->output, 0, key_count));
    return shared_rows_around(cx, &input, aggregate_rebuild(cx, node, keys, calls, results, all));
}

const Rule separate_distinct_aggregates = {"SeparateDistinctAggregates", KIND(PLAN_AGGREGATE), rewrite};
