/* Walks and rewrites of whole plans, for every kind of node alike. */
#include "engine/plan/node.h"

typedef struct Transform {
    PlanRewrite rewrite;
    void *argument;
} Transform;

const Plan *plan_map_children(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument)
{
    if (!plan->children.count)
        return plan;
    stack_check();
    const Plan *pair[2];
    size_t count = plan->children.count;
    PlanList children = {count <= COUNT_OF(pair) ? pair : NEW_ARRAY(cx->arena, const Plan *, count), count};
    for (size_t i = 0; i < count; i++)
        if (!(children.items[i] = rewrite(cx, plan->children.items[i], argument)))
            return NULL;
    return plan_with_children(cx, plan, children);
}

const Plan *plan_map_exprs(Context *cx, const Plan *plan, ExprRewrite rewrite, void *argument)
{
    Plan draft = *plan;
    bool changed = false;
    FOR_EACH_SLOT (slot, plan) {
        ExprList before = slot_get(plan, slot), after = before;
        if (slot->role != SLOT_DEFINES && !exprs_map(cx, &after, rewrite, argument))
            return NULL;
        if (after.items == before.items)
            continue;
        for (size_t i = 0; slot->role == SLOT_NAMED && i < after.count; i++)
            if (expr_is_named(before.items[i]) && !expr_is_named(after.items[i]))
                after.items[i] = expr_alias_as(cx, after.items[i], before.items[i]);
        slot_set(&draft, slot, after);
        changed = true;
    }
    return changed ? plan_make(cx, &draft) : plan;
}

static const Expr *map_subqueries(Context *cx, const Expr *expr, void *argument)
{
    const Transform *transform = argument;
    if (!(expr->traits & EXPR_HAS_SUBQUERY))
        return expr;
    expr = expr_map_args(cx, expr, map_subqueries, argument);
    if (!expr || expr->kind != EXPR_SUBQUERY)
        return expr;
    const Plan *plan = transform->rewrite(cx, expr->subquery.plan, transform->argument);
    return plan ? expr_with_plan(cx, expr, plan) : NULL;
}

const Plan *plan_map_subqueries(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument)
{
    if (!(plan->traits & EXPR_HAS_SUBQUERY))
        return plan;
    return plan_map_exprs(cx, plan, map_subqueries, &(Transform){rewrite, argument});
}

const Plan *plan_map_inputs(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument)
{
    plan = plan_map_children(cx, plan, rewrite, argument);
    return plan ? plan_map_subqueries(cx, plan, rewrite, argument) : NULL;
}

static const Plan *transform_up(Context *cx, const Plan *plan, void *argument)
{
    const Transform *transform = argument;
    plan = plan_map_inputs(cx, plan, transform_up, argument);
    return plan ? transform->rewrite(cx, plan, transform->argument) : NULL;
}

const Plan *plan_transform_up(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument)
{
    return transform_up(cx, plan, &(Transform){rewrite, argument});
}

ExprTraits plan_own_traits(const Plan *plan)
{
    ExprTraits traits = 0;
    FOR_EACH_SLOT (slot, plan)
        FOR_EACH (expr, slot_get(plan, slot))
            traits |= expr->traits;
    return traits;
}

void plan_add_used(Context *cx, ColumnSet *set, const Plan *plan)
{
    FOR_EACH_SLOT (slot, plan)
        if (slot->role != SLOT_DEFINES)
            columns_add_used_by_all(cx, set, slot_get(plan, slot));
}

static void add_defined(Context *cx, ColumnSet *set, const Plan *plan)
{
    if (!node_kinds[plan->kind].output)
        columns_add_defined(cx, set, plan->output);
    FOR_EACH_SLOT (slot, plan)
        FOR_EACH (expr, slot_get(plan, slot))
            if (slot->role == SLOT_DEFINES || expr->kind == EXPR_ALIAS)
                column_set_add(cx, set, expr->column.id);
}

static void gather_columns(Context *cx, const Plan *plan, ColumnSet *used, ColumnSet *defined)
{
    stack_check();
    plan_add_used(cx, used, plan);
    add_defined(cx, defined, plan);
    FOR_EACH (child, plan->children)
        gather_columns(cx, child, used, defined);
}

ColumnSet plan_outer_references(Context *cx, const Plan *plan)
{
    ColumnSet used = {0}, defined = {0};
    if (plan->traits & EXPR_HAS_COLUMN)
        gather_columns(cx, plan, &used, &defined);
    column_set_remove_all(&used, defined);
    return used;
}

static const Expr *bind_parameter(Context *cx, const Expr *expr, void *parameters)
{
    return expr->kind == EXPR_PARAMETER ? expr_literal(cx, expr->type, ((const Datum *)parameters)[expr->parameter])
                                        : expr;
}

static const Expr *bind_in_expr(Context *cx, const Expr *expr, void *parameters)
{
    return expr_transform_up(cx, expr, bind_parameter, parameters);
}

static const Plan *bind_in_node(Context *cx, const Plan *plan, void *parameters)
{
    return plan_map_exprs(cx, plan, bind_in_expr, parameters);
}

const Plan *plan_bind_parameters(Context *cx, const Plan *plan, const Datum *parameters)
{
    return plan->traits & EXPR_HAS_PARAMETER ? plan_transform_up(cx, plan, bind_in_node, (void *)parameters) : plan;
}

/* Ends the walk at a scan that is remote, or that is not. */
static const Plan *stop_at_scan(Context *cx, const Plan *plan, void *is_remote)
{
    if (plan->kind == PLAN_SCAN)
        return plan->scan.relation->kind->is_remote == *(bool *)is_remote ? NULL : plan;
    return plan->kinds & KIND(PLAN_SCAN) ? plan_map_inputs(cx, plan, stop_at_scan, is_remote) : plan;
}

bool plan_scans_remote(Context *cx, const Plan *plan)
{
    return !stop_at_scan(cx, plan, &(bool){true});
}

bool plan_scans_only_remote(Context *cx, const Plan *plan)
{
    return stop_at_scan(cx, plan, &(bool){false}) && plan_scans_remote(cx, plan);
}
