/* Building plan nodes. */
#include "engine/plan/node.h"

static void add_subquery_kinds(Plan *plan, const Expr *expr)
{
    if (!expr || !(expr->traits & EXPR_HAS_SUBQUERY))
        return;
    stack_check();
    if (expr->kind == EXPR_SUBQUERY)
        plan->kinds |= expr->subquery.plan->kinds;
    FOR_EACH (arg, expr->args)
        add_subquery_kinds(plan, arg);
}

static void summarize(Plan *plan)
{
    plan->kinds = KIND(plan->kind);
    plan->traits = plan->kind == PLAN_JOIN && plan->join.kind == JOIN_SINGLE ? EXPR_FALLIBLE : 0;
    FOR_EACH (child, plan->children) {
        plan->kinds |= child->kinds;
        plan->traits |= child->traits;
    }
    FOR_EACH_SLOT (slot, plan) {
        FOR_EACH (expr, slot_get(plan, slot)) {
            plan->traits |= expr->traits;
            add_subquery_kinds(plan, expr);
        }
    }
}

static PlanList plans_copy(Context *cx, PlanList list)
{
    return (PlanList){arena_copy(cx->arena, list.items, list.count * sizeof(*list.items)), list.count};
}

const Plan *plan_make(Context *cx, const Plan *draft)
{
    const NodeKind *kind = &node_kinds[draft->kind];
    Plan *plan = arena_copy(cx->arena, draft, sizeof(*draft));
    plan->children = plans_copy(cx, draft->children);
    FOR_EACH_SLOT (slot, plan)
        if (slot->is_list)
            slot_set(plan, slot, exprs_copy(cx, slot_get(draft, slot)));
    plan->output = kind->output ? kind->output(cx, plan) : exprs_copy(cx, draft->output);
    plan->output.capacity = 0;
    summarize(plan);
    return plan;
}

const Plan *plan_with_children(Context *cx, const Plan *plan, PlanList children)
{
    bool same = children.count == plan->children.count, same_outputs = same;
    for (size_t i = 0; same_outputs && i < children.count; i++) {
        same &= children.items[i] == plan->children.items[i];
        same_outputs = exprs_identical(children.items[i]->output, plan->children.items[i]->output);
    }
    if (same && same_outputs)
        return plan;
    Plan *copy = arena_copy(cx->arena, plan, sizeof(*plan));
    copy->children = plans_copy(cx, children);
    bool passes_columns = plan->kind != PLAN_PROJECT && plan->kind != PLAN_AGGREGATE && node_kinds[plan->kind].output;
    if (passes_columns && !same_outputs) {
        copy->output = node_kinds[plan->kind].output(cx, copy);
        copy->output.capacity = 0;
    }
    summarize(copy);
    return copy;
}

const Plan *plan_scan(Context *cx, const Relation *relation)
{
    size_t count = relation->columns.count;
    int *columns = NEW_ARRAY(cx->arena, int, count);
    ExprList output = {NEW_ARRAY(cx->arena, const Expr *, count), count};
    for (size_t i = 0; i < count; i++) {
        const Field *field = &relation->columns.items[i];
        Attribute attribute = {++*cx->last_id, field->name, relation->oid, relation->oid ? (int16_t)(i + 1) : 0};
        output.items[i] =
            expr_make(cx, &(Expr){EXPR_COLUMN, .type = field->type, .typmod = field->typmod,
                                  .collation = field->collation, .domain = field->domain, .column = attribute});
        columns[i] = (int)i;
    }
    return plan_make(cx, &(Plan){PLAN_SCAN, .output = output, .scan = {relation, columns}});
}

const Plan *plan_values(Context *cx, ExprList output, size_t rows, ExprList cells)
{
    return plan_make(cx, &(Plan){PLAN_VALUES, .output = output, .values = {rows, cells}});
}

const Plan *plan_one_row(Context *cx)
{
    return plan_values(cx, (ExprList){0}, 1, (ExprList){0});
}

const Plan *plan_project(Context *cx, ExprList list, const Plan *child)
{
    return plan_make(cx, &(Plan){PLAN_PROJECT, .children = PLANS(child), .project = {list}});
}

const Plan *plan_filter(Context *cx, const Expr *condition, const Plan *child)
{
    return plan_make(cx, &(Plan){PLAN_FILTER, .children = PLANS(child), .filter = {condition}});
}

const Plan *plan_join(Context *cx, JoinKind kind, const Expr *condition, const Plan *left, const Plan *right)
{
    return plan_make(cx, &(Plan){PLAN_JOIN, .children = PLANS(left, right), .join = {kind, .condition = condition}});
}

const Plan *plan_aggregate(Context *cx, ExprList keys, ExprList calls, const Plan *child)
{
    return plan_make(cx, &(Plan){PLAN_AGGREGATE, .children = PLANS(child), .aggregate = {keys, calls}});
}

const Plan *plan_sort(Context *cx, ExprList keys, const Plan *child)
{
    return plan_make(cx, &(Plan){PLAN_SORT, .children = PLANS(child), .sort = {keys}});
}

const Plan *plan_limit(Context *cx, const Expr *count, const Expr *offset, const Plan *child)
{
    return plan_make(cx, &(Plan){PLAN_LIMIT, .children = PLANS(child), .limit = {count, offset}});
}

FieldList plan_fields(Context *cx, const Plan *plan)
{
    FieldList fields = {0};
    FOR_EACH (column, plan->output)
        list_push(cx->arena, &fields,
                  (Field){column->column.name, column->type, column->typmod, .collation = column->collation,
                          .domain = column->domain});
    return fields;
}
