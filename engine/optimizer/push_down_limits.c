/* Brings a Limit next to its Sort, so that the two become a top-N, and keeps the nodes below from making rows that
 * it would drop. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

/* How many rows of its input the Limit reads at most; negative if that is not known. */
static int64_t rows_read(const Plan *limit)
{
    const Expr *count = limit->limit.count, *offset = limit->limit.offset;
    if (!count || count->kind != EXPR_LITERAL || count->literal.is_null || limit->limit.ties.count ||
        (offset && offset->kind != EXPR_LITERAL))
        return -1;
    int64_t kept = count->literal.value.integer, skipped = offset ? offset->literal.value.integer : 0, total;
    return kept < 0 || skipped < 0 || __builtin_add_overflow(kept, skipped, &total) ? -1 : total;
}

static bool is_limited(const Plan *plan, int64_t rows)
{
    while (plan->kind == PLAN_PROJECT)
        plan = plan_child(plan);
    return plan->kind == PLAN_LIMIT && rows_read(plan) >= 0 && rows_read(plan) <= rows;
}

static const Plan *first_rows(Context *cx, const Plan *plan, ExprList order, int64_t rows)
{
    if (is_limited(plan, rows) || (plan->traits & EXPR_VOLATILE))
        return plan;
    return plan_limit(cx, expr_int(cx, &type_int8, rows), NULL, order.count ? plan_sort(cx, order, plan) : plan);
}

static const Plan *first_rows_of_branch(Context *cx, const Plan *branch, void *rows)
{
    return first_rows(cx, branch, (ExprList){0}, *(int64_t *)rows);
}

/* A plan whose first rows, in this order, are those of the given one. */
static const Plan *shorten(Context *cx, const Plan *plan, ExprList order, int64_t rows)
{
    if (plan->kind == PLAN_SET_OPERATION && !order.count && plan_scans_remote(cx, plan)) /* Spark cannot stop early */
        return plan_map_children(cx, plan, first_rows_of_branch, &rows);
    ColumnSet sorted_by = {0};
    columns_add_used_by_all(cx, &sorted_by, order);
    bool keeps_left = plan->kind == PLAN_JOIN &&
                      (plan->join.kind == JOIN_LEFT || plan->join.kind == JOIN_SINGLE || plan->join.kind == JOIN_MARK);
    if (!keeps_left && plan->kind != PLAN_PROJECT)
        return plan;
    const Plan *input = plan_child(plan);
    if (!column_set_within(sorted_by, columns_defined(cx, input->output)))
        return plan;
    stack_check();
    if (plan->kind == PLAN_PROJECT && exprs_any(plan->project.list, EXPR_VOLATILE)) /* nextval() for no row too many */
        return plan_with_child(cx, plan, first_rows(cx, input, order, rows));
    if (plan->kind == PLAN_PROJECT)
        return plan_with_child(cx, plan, shorten(cx, input, order, rows));
    return plan_with_children(cx, plan, PLANS(first_rows(cx, input, order, rows), plan_right(plan)));
}

/* Limit(Sort(Project(x)))  =>  Project(Limit(Sort(x))), when the keys are columns of x. */
static const Plan *postpone_projection(Context *cx, const Plan *limit)
{
    const Plan *sort = plan_child(limit), *project = plan_child(sort);
    if (project->kind != PLAN_PROJECT || limit->limit.ties.count || exprs_any(project->project.list, EXPR_VOLATILE))
        return limit;
    ExprList keys = {0};
    FOR_EACH (key, sort->sort.keys) {
        list_push(cx->arena, &keys, expr_inline(cx, key, project->project.list));
        if (keys.items[keys.count - 1]->args.items[0]->kind != EXPR_COLUMN)
            return limit;
    }
    return plan_with_child(cx, project, plan_with_child(cx, limit, plan_sort(cx, keys, plan_child(project))));
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    const Plan *child = plan_child(node);
    int64_t rows = rows_read(node);
    if (rows == 0)
        return plan_empty(cx, node->output);
    if (child->kind == PLAN_PROJECT && !exprs_any(child->project.list, EXPR_VOLATILE)) {
        stack_check();
        const Plan *inner = plan_substitute(cx, node, child->project.list, child->project.list);
        return plan_with_child(cx, child, rewrite(cx, plan_with_child(cx, inner, plan_child(child)), argument));
    }
    if (child->kind != PLAN_SORT)
        return rows < 0 ? node : plan_with_child(cx, node, shorten(cx, child, (ExprList){0}, rows));
    if (rows > 0 && !exprs_any(child->sort.keys, EXPR_VOLATILE))
        child = plan_with_child(cx, child, shorten(cx, plan_child(child), child->sort.keys, rows));
    return postpone_projection(cx, plan_with_child(cx, node, child));
}

const Rule push_down_limits = {"PushDownLimits", KIND(PLAN_LIMIT), rewrite};
