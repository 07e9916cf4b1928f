#include "engine/planner/strategy.h"

Physical *operator_create(Planner *planner, size_t size, const Operator *op, ExprList output, double rows, double cost,
                          Physical *const *children)
{
    Physical *node = arena_zeroed(planner->cx->arena, size);
    *node = (Physical){op, .output = output, .rows = rows, .cost = cost};
    for (; *children; children++) {
        list_push(planner->cx->arena, &node->children, *children);
        node->cost += (*children)->cost;
    }
    return node;
}

const Code *operator_add_code(Planner *planner, Physical *node, ExprList exprs, ExprList input)
{
    Code *code = MAKE(planner->cx->arena, Code, node, exprs_copy(planner->cx, exprs), input);
    list_push(planner->cx->arena, &node->code, code);
    return code;
}

const Code *operator_add_filter(Planner *planner, Physical *node, ExprList conjuncts, ExprList input)
{
    if (conjuncts.count == 0)
        return NULL;
    Code *code = (Code *)operator_add_code(planner, node, EXPRS(expr_and(planner->cx, conjuncts)), input);
    code->is_filter = true;
    return code;
}

Physical *arrange(Planner *planner, const Plan *plan, ExprList exprs)
{
    Context *cx = planner->cx;
    ColumnSet used = {0};
    columns_add_used_by_all(cx, &used, exprs);
    Physical *input = plan_operators(planner, plan, used);
    if (!input || exprs_are_columns(input->output, exprs))
        return input;
    ExprList list = {0}, output = {0};
    FOR_EACH (expr, exprs) {
        const Expr *named = expr_is_named(expr) ? expr : expr_alias(cx, expr, "key");
        list_push(cx->arena, &list, named);
        list_push(cx->arena, &output, expr_reference(cx, named));
    }
    MapNode *node = NEW_OPERATOR(planner, MapNode, &project_operator, output, input->rows,
                                 input->rows * COST_OF_EXPRESSION * (double)exprs.count, input);
    node->code = operator_add_code(planner, &node->base, list, input->output);
    return &node->base;
}

ExprList needed_columns(Context *cx, ExprList named, ColumnSet needed)
{
    ExprList kept = {0};
    ColumnSet seen = {0};
    FOR_EACH (expr, named) {
        if (column_set_has(needed, expr->column.id) && !column_set_has(seen, expr->column.id)) {
            column_set_add(cx, &seen, expr->column.id);
            list_push(cx->arena, &kept, expr);
        }
    }
    return kept;
}

ColumnSet needed_below(Context *cx, const Plan *plan, ColumnSet needed)
{
    ColumnSet below = column_set_union(cx, needed, (ColumnSet){0});
    plan_add_used(cx, &below, plan);
    return below;
}

size_t position_in(Context *cx, ExprList *list, const Expr *expr)
{
    ptrdiff_t at = exprs_find(*list, expr);
    if (at >= 0)
        return (size_t)at;
    list_push(cx->arena, list, expr);
    return list->count - 1;
}

SortOrders sort_orders_in(Context *cx, ExprList *list, ExprList keys)
{
    SortOrders orders = {0};
    FOR_EACH (key, keys) {
        SortOrder order = {position_in(cx, list, key->kind == EXPR_SORT_KEY ? key->args.items[0] : key)};
        if (key->kind == EXPR_SORT_KEY) {
            order.descending = key->sort.descending;
            order.nulls_first = key->sort.nulls_first;
        }
        list_push(cx->arena, &orders, order);
    }
    return orders;
}
