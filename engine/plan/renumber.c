/* Copies of a tree that define attributes of their own. */
#include "engine/plan/node.h"

typedef struct Renumbering {
    uint32_t *new_ids; /* by old id; 0 for one that the tree has not defined */
    size_t count;
} Renumbering;

static uint32_t define(Context *cx, Renumbering *renumbering, uint32_t id)
{
    assert(id < renumbering->count);
    return renumbering->new_ids[id] = ++*cx->last_id;
}

static uint32_t look_up(const Renumbering *renumbering, uint32_t id)
{
    return id < renumbering->count && renumbering->new_ids[id] ? renumbering->new_ids[id] : id;
}

static const Expr *with_id(Context *cx, const Expr *named, ColumnId id)
{
    if (id == named->column.id)
        return named;
    Expr *copy = arena_copy(cx->arena, named, sizeof(*named));
    copy->column.id = id;
    return copy;
}

static const Expr *define_column(Context *cx, const Expr *named, void *renumbering)
{
    return with_id(cx, named, define(cx, renumbering, named->column.id));
}

static const Plan *renumber_plan(Context *cx, const Plan *plan, void *argument);

static const Expr *renumber_expr(Context *cx, const Expr *expr, void *renumbering)
{
    if (expr->kind == EXPR_COLUMN)
        return with_id(cx, expr, look_up(renumbering, expr->column.id));
    if (expr->kind == EXPR_SUBQUERY) {
        Expr draft = *expr;
        draft.subquery.plan = renumber_plan(cx, expr->subquery.plan, renumbering);
        return exprs_map(cx, &draft.args, renumber_expr, renumbering) ? expr_make(cx, &draft) : NULL;
    }
    expr = expr_map_args(cx, expr, renumber_expr, renumbering);
    return expr->kind == EXPR_ALIAS ? define_column(cx, expr, renumbering) : expr;
}

static const Plan *renumber_plan(Context *cx, const Plan *plan, void *argument)
{
    Renumbering *renumbering = argument;
    Plan draft = *plan;
    if (plan->kind == PLAN_WITH || plan->kind == PLAN_RECURSIVE)
        draft.shared.id = define(cx, renumbering, plan->shared.id);
    else if (plan->kind == PLAN_SHARED)
        draft.shared.id = look_up(renumbering, plan->shared.id);

    stack_check();
    draft.children = (PlanList){0};
    FOR_EACH (child, plan->children)
        list_push(cx->arena, &draft.children, renumber_plan(cx, child, renumbering));
    FOR_EACH_SLOT (slot, plan) {
        ExprList list = slot_get(plan, slot);
        if (exprs_map(cx, &list, slot->role == SLOT_DEFINES ? define_column : renumber_expr, renumbering))
            slot_set(&draft, slot, list);
    }
    bool derived = node_kinds[plan->kind].output != NULL;
    return derived || exprs_map(cx, &draft.output, define_column, renumbering) ? plan_make(cx, &draft) : NULL;
}

static Renumbering renumbering_start(Context *cx)
{
    size_t count = (size_t)*cx->last_id + 1;
    return (Renumbering){NEW_ARRAY(cx->arena, uint32_t, count), count};
}

const Plan *plan_renumber(Context *cx, const Plan *plan)
{
    Renumbering renumbering = renumbering_start(cx);
    plan = renumber_plan(cx, plan, &renumbering);
    arena_release(cx->arena, renumbering.new_ids);
    return plan;
}

const Expr *expr_renumber(Context *cx, const Expr *expr)
{
    Renumbering renumbering = renumbering_start(cx);
    expr = renumber_expr(cx, expr, &renumbering);
    arena_release(cx->arena, renumbering.new_ids);
    return expr;
}
