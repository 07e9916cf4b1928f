/* Sorts and limits. A limit right above a sort keeps only the leading rows, where that costs less. */
#include "engine/planner/strategy.h"
#include <math.h>

static double sort_cost(double rows)
{
    return rows * (COST_OF_COPY + log2(rows + 2));
}

Physical *sort_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    ExprList output = needed_columns(cx, plan->output, needed), input = exprs_copy(cx, output);
    SortOrders order = sort_orders_in(cx, &input, plan->sort.keys);
    Physical *child = arrange(planner, plan_child(plan), input);
    if (!child)
        return NULL;
    SortNode *node =
        NEW_OPERATOR(planner, SortNode, &sort_operator, output, child->rows, sort_cost(child->rows), child);
    node->order = order;
    return &node->base;
}

static void consider_top_n(Planner *planner, Physical *node, ExprList limit, double wanted_rows)
{
    Physical *input = node->children.items[0];
    double cost = input->cost + input->rows * COST_OF_EXPRESSION + 2 * sort_cost(wanted_rows);
    /* Where the sort looks cheaper only because its input looks small, top-N is as good and is safer. */
    if (cost > node->cost && wanted_rows > BATCH_ROWS)
        return;
    node->op = &top_n_operator;
    node->cost = cost;
    node->rows = wanted_rows;
    ((SortNode *)node)->limit = operator_add_code(planner, node, limit, (ExprList){0});
}

Physical *limit_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    Physical *child = plan_operators(planner, plan_child(plan), needed_below(cx, plan, needed));
    if (!child)
        return NULL;
    ExprList limit = EXPRS(plan->limit.count ? plan->limit.count : expr_null(cx, &type_int8),
                           plan->limit.offset ? plan->limit.offset : expr_int(cx, &type_int8, 0));
    double rows = estimate_rows(planner->estimator, plan);
    Physical *below = child;
    while (below->op == &project_operator)
        below = below->children.items[0];
    if (below->op == &sort_operator && plan->limit.count && !plan->limit.ties.count && !exprs_any(limit, EXPR_VOLATILE))
        consider_top_n(planner, below, limit, rows);

    LimitNode *node = NEW_OPERATOR(planner, LimitNode, &limit_operator, child->output, rows, 0, child);
    node->limit = operator_add_code(planner, &node->base, limit, (ExprList){0});
    if (plan->limit.ties.count)
        node->ties = operator_add_code(planner, &node->base, plan->limit.ties, child->output);
    return &node->base;
}
