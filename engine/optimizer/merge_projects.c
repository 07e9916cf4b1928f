/* Project(a, Project(b, x))  =>  Project(a with b inlined, x), unless that would compute something twice. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

enum { LARGEST_INLINED = 256 }; /* nodes; it bounds the depth that merging can build up */

/* False if the expression reads one of the `costly` columns that `seen` already holds. */
static bool reads_once(Context *cx, const Expr *expr, ColumnSet costly, ColumnSet *seen)
{
    if (expr->kind == EXPR_COLUMN && column_set_has(costly, expr->column.id)) {
        if (column_set_has(*seen, expr->column.id))
            return false;
        column_set_add(cx, seen, expr->column.id);
    }
    stack_check();
    FOR_EACH (arg, expr->args)
        if (!reads_once(cx, arg, costly, seen))
            return false;
    return true;
}

static bool can_inline(Context *cx, ExprList outer, ExprList inner)
{
    ColumnSet costly = {0}, seen = {0};
    FOR_EACH (item, inner) {
        if ((item->traits & EXPR_VOLATILE) || !expr_is_small(item, LARGEST_INLINED))
            return false;
        if (expr_unaliased(item)->kind != EXPR_COLUMN && expr_unaliased(item)->kind != EXPR_LITERAL)
            column_set_add(cx, &costly, item->column.id);
    }
    FOR_EACH (item, outer)
        if (!reads_once(cx, item, costly, &seen))
            return false;
    return true;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    const Plan *child = plan_child(node);
    if (child->kind != PLAN_PROJECT || !can_inline(cx, node->project.list, child->project.list))
        return project_to(cx, node->project.list, child) == child ? child : node;
    ExprList values = {0};
    FOR_EACH (item, node->project.list)
        list_push(cx->arena, &values, expr_inline(cx, expr_unaliased(item), child->project.list));
    return project_to(cx, exprs_renamed(cx, values, node->output), plan_child(child));
}

const Rule merge_projects = {"MergeProjects", KIND(PLAN_PROJECT), rewrite};
