/* A Scan, or a Filter right above one, as a single operator. */
#include "engine/planner/strategy.h"

/* Whether it only compares the scan's columns, which costs less than any key filter. */
static bool is_cheap(const Expr *expr)
{
    stack_check();
    if (expr->traits & EXPR_VOLATILE)
        return false;
    if (!(expr->traits & EXPR_HAS_COLUMN))
        return true;
    if (expr->function)
        return false;
    FOR_EACH (arg, expr->args)
        if (!is_cheap(arg))
            return false;
    return true;
}

/* The scanned column that the expression is, but for casts that leave its values and their order alone; or -1. */
static ptrdiff_t column_of(const ScanNode *node, const Expr *expr)
{
    while (expr->kind == EXPR_CAST && !expr->function && expr->type->compare == expr->args.items[0]->type->compare)
        expr = expr->args.items[0];
    return expr->kind == EXPR_COLUMN ? exprs_find_column(node->columns, expr->column.id) : -1;
}

static void add_bounds(Planner *planner, ScanNode *node, ExprList conjuncts)
{
    Context *cx = planner->cx;
    ColumnSet scanned = columns_defined(cx, node->columns);
    ExprList values = {0};
    FOR_EACH (term, conjuncts) {
        if (term->kind != EXPR_COMPARE || term->comparison == COMPARE_NE || term->comparison > COMPARE_GE)
            continue;
        for (size_t side = 0; side < 2; side++) {
            ptrdiff_t column = column_of(node, term->args.items[side]);
            const Expr *value = term->args.items[1 - side];
            if (column < 0 || node->numbers[column] == ROW_ID_COLUMN ||
                value->traits & (EXPR_VOLATILE | EXPR_HAS_SUBQUERY) ||
                column_sets_overlap(columns_used(cx, value), scanned))
                continue;
            list_push(cx->arena, &values, value);
            list_push(cx->arena, &node->bounds,
                      (ScanBoundTerm){(size_t)column, side ? comparison_swapped(term->comparison) : term->comparison});
        }
    }
    if (values.count)
        node->bound_values = operator_add_code(planner, &node->base, values, (ExprList){0});
}

/* From a short IN list of constants. */
static void add_choice(Context *cx, ScanNode *node, const Expr *term)
{
    enum { MOST_VALUES = 64 };
    ptrdiff_t column =
        term->kind == EXPR_IN && term->args.count <= 1 + MOST_VALUES ? column_of(node, term->args.items[0]) : -1;
    if (column < 0)
        return;
    ScanChoice choice = {node->numbers[column]};
    FOR_EACH (item, exprs_slice(term->args, 1, term->args.count - 1)) {
        if (item->kind != EXPR_LITERAL)
            return;
        if (!item->literal.is_null)
            list_push(cx->arena, &choice.values, item->literal.value);
    }
    list_push(cx->arena, &node->choices, choice);
}

Physical *scan_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    const Plan *scan = plan->kind == PLAN_FILTER ? plan_child(plan) : plan;
    ExprList conjuncts = plan == scan ? (ExprList){0} : expr_conjuncts(cx, plan->filter.condition);
    ColumnSet filtered_on = {0};
    columns_add_used_by_all(cx, &filtered_on, conjuncts);
    column_set_remove_all(&filtered_on, needed);

    double scanned = estimate_rows(planner->estimator, scan);
    ScanNode *node = NEW_OPERATOR(planner, ScanNode, &scan_operator, needed_columns(cx, scan->output, needed),
                                  estimate_rows(planner->estimator, plan),
                                  scanned * COST_OF_EXPRESSION * (double)(1 + conjuncts.count), NULL);
    node->relation = scan->scan.relation;
    node->scanned_rows = scanned;
    node->columns = exprs_concatenate(cx, node->base.output, needed_columns(cx, scan->output, filtered_on));
    int *numbers = NEW_ARRAY(cx->arena, int, node->columns.count);
    for (size_t i = 0; i < node->columns.count; i++)
        numbers[i] = scan->scan.columns[exprs_find_column(scan->output, node->columns.items[i]->column.id)];
    node->numbers = numbers;

    ExprList early = {0}, late = {0};
    FOR_EACH (term, conjuncts) {
        ExprList *list = is_cheap(term) && !(late.count && term->traits & EXPR_FALLIBLE) ? &early : &late;
        list_push(cx->arena, list, term);
        add_choice(cx, node, term);
    }
    node->early = operator_add_filter(planner, &node->base, early, node->columns);
    node->late = operator_add_filter(planner, &node->base, late, node->columns);
    add_bounds(planner, node, conjuncts);
    return &node->base;
}
