/* Removes a Sort that the table's rows already satisfy. */
#include "engine/optimizer/rules.h"
#include "engine/optimizer/statistics.h"

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    const Expr *key = node->sort.keys.count ? node->sort.keys.items[0] : NULL;
    if (!key || key->sort.descending)
        return node;
    const Expr *value = key->args.items[0];
    const Plan *plan = plan_child(node);
    for (; value->kind == EXPR_COLUMN && plan->children.count; plan = plan_child(plan)) {
        ptrdiff_t position = exprs_find_column(plan->output, value->column.id);
        if (position < 0 || (plan->kind != PLAN_PROJECT && plan->kind != PLAN_FILTER))
            return node;
        if (plan->kind == PLAN_PROJECT)
            value = expr_unaliased(plan->project.list.items[position]);
    }
    ptrdiff_t position = value->kind == EXPR_COLUMN ? exprs_find_column(plan->output, value->column.id) : -1;
    if (plan->kind != PLAN_SCAN || position < 0)
        return node;
    const ColumnStatistics *facts = scan_column_statistics(estimator, plan, (size_t)position);
    return facts->ascending && (facts->unique || node->sort.keys.count == 1) ? plan_child(node) : node;
}

const Rule skip_sorted = {"SkipSorted", KIND(PLAN_SORT), rewrite};
