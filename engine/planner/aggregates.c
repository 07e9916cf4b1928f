/* Aggregates and windows: their expressions become columns of one evaluated input, which the calls name by position. */
#include "engine/optimizer/aggregates.h"
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/aggregates/sample.h"
#include "engine/planner/strategy.h"
#include <math.h>

/* An argument must not fail for a row that its call's FILTER leaves out. */
static const Expr *guarded(Context *cx, const Expr *argument, const Expr *filter)
{
    if (!filter || !(argument->traits & EXPR_FALLIBLE))
        return argument;
    return expr_case(cx, EXPRS(filter, argument, expr_null(cx, argument->type)));
}

static Positions positions_in(Context *cx, ExprList *input, ExprList args, const Expr *filter)
{
    Positions positions = {0};
    FOR_EACH (arg, args)
        list_push(cx->arena, &positions, position_in(cx, input, guarded(cx, arg, filter)));
    return positions;
}

static AggregateCall make_call(Context *cx, ExprList *input, const Expr *expr)
{
    const Expr *filter = aggregate_filter(expr);
    ExprList args = aggregate_arguments(expr), keys = {0};
    size_t direct = aggregate_direct_count(expr);
    AggregateCall call = {expr, .distinct = expr->aggregate.distinct, .has_filter = filter != NULL};
    call.direct = positions_in(cx, input, exprs_slice(args, 0, direct), NULL);
    args = exprs_slice(args, direct, args.count - direct);
    call.args = positions_in(cx, input, args, filter);
    call.filter = filter ? position_in(cx, input, filter) : 0;
    FOR_EACH (key, aggregate_sort_keys(expr))
        list_push(cx->arena, &keys, expr_with_args(cx, key, EXPRS(guarded(cx, key->args.items[0], filter))));
    if (call.distinct && !keys.count && !expr->function->aggregate->merge)
        FOR_EACH (arg, args)
            list_push(cx->arena, &keys, aggregate_distinct_order(cx, expr, guarded(cx, arg, filter)));
    if (!(expr->function->flags & ORDERED_SET) || aggregate_can_view_sorted(expr->function->aggregate))
        call.order = sort_orders_in(cx, input, keys);
    return call;
}

Physical *aggregate_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    assert(plan->aggregate.sets.count == 0);
    ExprList input = exprs_copy(cx, plan->aggregate.keys), output = {0}, calls = {0};
    size_t key_count = input.count;
    FOR_EACH (named, needed_columns(cx, plan->aggregate.calls, needed)) {
        const Expr *call = expr_unaliased(named);
        if (key_count && call->function->aggregate == &dependent_value_aggregate)
            list_push(cx->arena, &input, expr_alias_as(cx, call->args.items[0], expr_reference(cx, named)));
        else
            list_push(cx->arena, &calls, named);
    }
    size_t shown_count = input.count;
    FOR_EACH (named, exprs_concatenate(cx, input, calls))
        list_push(cx->arena, &output, expr_reference(cx, named));
    FOR_EACH (named, calls)
        positions_in(cx, &input,
                     exprs_slice(expr_unaliased(named)->args, 0, aggregate_direct_count(expr_unaliased(named))), NULL);

    AggregateNode draft = {.key_count = key_count, .stored_count = input.count, .shown_count = shown_count};
    FOR_EACH (named, calls)
        list_push(cx->arena, &draft.calls, make_call(cx, &input, expr_unaliased(named)));
    ColumnSet used = {0};
    columns_add_used_by_all(cx, &used, input);
    Physical *child = plan_operators(planner, plan_child(plan), used);
    if (!child)
        return NULL;

    double rows = estimate_rows(planner->estimator, plan);
    double cost = child->rows * (COST_OF_PROBE + (double)calls.count * COST_OF_COPY) + rows * COST_OF_INSERT;
    AggregateNode *node = NEW_OPERATOR(planner, AggregateNode, &aggregate_operator, output, rows, cost, child);
    draft.base = node->base;
    *node = draft;
    node->input = operator_add_code(planner, &node->base, input, child->output);
    if (key_count == 0 && node->stored_count)
        node->constants =
            operator_add_code(planner, &node->base, exprs_slice(input, 0, node->stored_count), (ExprList){0});
    return &node->base;
}

static WindowCall make_window_call(Context *cx, ExprList *input, const Expr *expr)
{
    WindowCall call = {expr};
    ExprList args = expr->args;
    if (bound_has_offset(expr->window.frame.end))
        call.end_offset = position_in(cx, input, args.items[--args.count]);
    if (bound_has_offset(expr->window.frame.start))
        call.start_offset = position_in(cx, input, args.items[--args.count]);
    const Expr *filter = expr->window.has_filter ? args.items[--args.count] : NULL;
    call.filter = filter ? position_in(cx, input, filter) : 0;
    call.args = positions_in(cx, input, args, filter);
    return call;
}

Physical *window_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    ExprList input = needed_columns(cx, plan_child(plan)->output, needed), output = exprs_copy(cx, input);
    WindowNode draft = {.kept = input.count};
    draft.partition = sort_orders_in(cx, &input, plan->window.partition);
    draft.order = sort_orders_in(cx, &input, plan->window.order);
    FOR_EACH (named, needed_columns(cx, plan->window.calls, needed)) {
        list_push(cx->arena, &output, expr_reference(cx, named));
        list_push(cx->arena, &draft.calls, make_window_call(cx, &input, expr_unaliased(named)));
    }
    Physical *child = arrange(planner, plan_child(plan), input);
    if (!child)
        return NULL;
    double cost = child->rows * (log2(child->rows + 2) + (double)draft.calls.count * COST_OF_INSERT);
    WindowNode *node = NEW_OPERATOR(planner, WindowNode, &window_operator, output, child->rows, cost, child);
    draft.base = node->base;
    *node = draft;
    return &node->base;
}
