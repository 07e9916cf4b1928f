#include "engine/plan/integrity.h"
#include "engine/plan/node.h"

typedef struct Definition {
    const Plan *node; /* With or Recursive */
    const struct Definition *outer;
} Definition;

static const char *check_plan(Context *cx, const Plan *plan, ColumnSet outer, const Definition *definitions);

static const char *check_expr(Context *cx, const Expr *expr, ColumnSet visible, const Definition *definitions)
{
    stack_check();
    if (expr->kind == EXPR_UNRESOLVED || !expr->type)
        return "an expression is unresolved";
    if (expr->kind == EXPR_COLUMN && !column_set_has(visible, expr->column.id))
        return format(cx, "nothing supplies %s#%u", expr->column.name, expr->column.id);
    const char *defect = NULL;
    if (expr->kind == EXPR_SUBQUERY) {
        defect = check_plan(cx, expr->subquery.plan, visible, definitions);
        visible = column_set_union(cx, visible, columns_defined(cx, expr->subquery.plan->output));
    }
    for (size_t i = 0; !defect && i < expr->args.count; i++) {
        const Expr *arg = expr->args.items[i];
        defect = arg->kind == EXPR_ALIAS ? "an alias is nested" : check_expr(cx, arg, visible, definitions);
    }
    return defect;
}

static const char *check_slots(Context *cx, const Plan *plan, ColumnSet outer, const Definition *definitions)
{
    ColumnSet input = {0};
    FOR_EACH (child, plan->children)
        columns_add_defined(cx, &input, child->output);
    ColumnSet visible = column_set_union(cx, input, outer);
    FOR_EACH_SLOT (slot, plan) {
        FOR_EACH (expr, slot_get(plan, slot)) {
            if (slot->role == SLOT_DEFINES)
                continue;
            const char *defect = check_expr(cx, expr, visible, definitions);
            if (defect)
                return defect;
            bool passed_on = expr->kind == EXPR_COLUMN && column_set_has(input, expr->column.id);
            if (slot->role == SLOT_NAMED && expr->kind != EXPR_ALIAS && !passed_on)
                return "a listed item is neither an alias nor a column of the input";
        }
    }
    return NULL;
}

static const char *check_positions(const Plan *plan)
{
    FOR_EACH (child, plan->children) {
        if (child->output.count != plan->output.count)
            return "an input has the wrong number of columns";
        for (size_t i = 0; i < child->output.count; i++)
            if (child->output.items[i]->type->storage != plan->output.items[i]->type->storage)
                return "an input has a column of the wrong type";
    }
    return NULL;
}

static const char *check_shared(const Plan *plan, const Definition *definitions)
{
    while (definitions && definitions->node->shared.id != plan->shared.id)
        definitions = definitions->outer;
    if (!definitions)
        return "nothing defines the shared rows";
    ExprList defined = plan_child(definitions->node)->output;
    for (size_t i = 0; i < plan->output.count; i++) {
        size_t column = (size_t)plan->shared.columns[i];
        if (column >= defined.count || defined.items[column]->type->storage != plan->output.items[i]->type->storage)
            return "a column does not match the definition";
    }
    return NULL;
}

static const char *check_join(Context *cx, const Plan *plan)
{
    if (column_sets_overlap(columns_defined(cx, plan_child(plan)->output),
                            columns_defined(cx, plan_right(plan)->output)))
        return "both sides have the same attribute";
    return (plan->join.kind == JOIN_MARK) != (plan->join.mark != NULL) ? "the mark does not fit the kind" : NULL;
}

static const char *check_node(Context *cx, const Plan *plan, const Definition *definitions)
{
    switch (plan->kind) {
    case PLAN_UNRESOLVED:
        return "a node is unresolved";
    case PLAN_VALUES:
        return plan->values.cells.count != plan->values.rows * plan->output.count ? "cells are missing" : NULL;
    case PLAN_FILTER:
        return plan->filter.condition->type != &type_bool ? "the condition is not a boolean" : NULL;
    case PLAN_JOIN:
        return check_join(cx, plan);
    case PLAN_SET_OPERATION:
    case PLAN_RECURSIVE:
        return check_positions(plan);
    case PLAN_SHARED:
        return check_shared(plan, definitions);
    default:
        return NULL;
    }
}

static const char *check_plan(Context *cx, const Plan *plan, ColumnSet outer, const Definition *definitions)
{
    stack_check();
    bool defines = plan->kind == PLAN_WITH || plan->kind == PLAN_RECURSIVE;
    bool dependent = plan->kind == PLAN_JOIN && plan->join.dependent;
    Definition own = {plan, definitions};
    const char *defect = NULL;
    for (size_t i = 0; i < plan->children.count; i++) {
        ColumnSet visible = outer;
        if (i && dependent)
            visible = column_set_union(cx, outer, columns_defined(cx, plan_child(plan)->output));
        if ((defect = check_plan(cx, plan->children.items[i], visible, i && defines ? &own : definitions)))
            return defect;
    }
    if (!(defect = check_node(cx, plan, definitions)) && !(defect = check_slots(cx, plan, outer, definitions)))
        return NULL;
    return format(cx, "%s: %s", node_kinds[plan->kind].name, defect);
}

const char *plan_find_defect(Context *cx, const Plan *plan, ColumnSet outer)
{
    return check_plan(cx, plan, outer, NULL);
}
