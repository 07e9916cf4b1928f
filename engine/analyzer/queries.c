/* Queries of any kind, and VALUES. */
#include "engine/analyzer/queries.h"

static const Plan *resolve_values(Scope *scope, const Plan *parsed)
{
    Context *cx = scope->cx;
    size_t rows = parsed->unresolved->values.rows.count, width = 0;
    ExprList cells = {0}, output = {0};
    scope->place = PLACE_VALUES;
    for (size_t i = 0; i < rows; i++) {
        ExprList parsed_row = parsed->unresolved->values.rows.items[i], row;
        if (!resolve_items(scope, parsed_row, &row))
            return NULL;
        if (i > 0 && row.count != width)
            return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, parsed_row.items[0]->position,
                                "VALUES lists must all be the same length");
        width = row.count;
        exprs_append(cx, &cells, row);
    }
    ExprList column = {NEW_ARRAY(cx->arena, const Expr *, rows), rows};
    for (size_t at = 0; at < width; at++) {
        for (size_t i = 0; i < rows; i++)
            column.items[i] = cells.items[i * width + at];
        Field common = {format(cx, "column%zu", at + 1)};
        if (!unify(scope->an, column, "VALUES", &common))
            return NULL;
        for (size_t i = 0; i < rows; i++)
            cells.items[i * width + at] = column.items[i];
        common.name = format(cx, "column%zu", at + 1);
        list_push(cx->arena, &output, column_for_field(scope->an, &common));
    }
    return plan_values(cx, output, rows, cells);
}

/* ORDER BY and LIMIT after VALUES or a set operation, which see only its output. */
static const Plan *plan_tail(Scope *scope, const UnresolvedPlan *query, const Plan *plan)
{
    Context *cx = scope->cx;
    if (query->tail.locks.count)
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         "row locks are not allowed with VALUES, UNION, INTERSECT or EXCEPT");
    ExprList order = {0};
    if (query->tail.order.count) {
        NamedExprs items = {0};
        FOR_EACH (column, plan->output)
            list_push(cx->arena, &items, (NamedExpr){column->column.name, column});
        scope_show(scope, range_add_plan(scope, NULL, plan));
        if (!resolve_order(scope, query->tail.order, items, &order))
            return NULL;
        for (size_t i = 0; query->kind == UNRESOLVED_SET_OPERATION && i < order.count; i++)
            if (exprs_find(plan->output, order.items[i]->args.items[0]) < 0 && !scope->an->collated)
                return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr_start(order.items[i]),
                                    "invalid UNION/INTERSECT/EXCEPT ORDER BY clause");
        plan = plan_sort(cx, order, plan);
    }
    return plan_tail_limit(scope, &query->tail, order, plan);
}

const Plan *resolve_query_in(Scope *scope, const Plan *parsed)
{
    const UnresolvedPlan *query = parsed->unresolved;
    if (query->with && !resolve_with(scope, query->with))
        return NULL;
    const Plan *plan;
    if (query->kind == UNRESOLVED_SELECT) {
        plan = resolve_select(scope, parsed);
    } else {
        plan = query->kind == UNRESOLVED_VALUES ? resolve_values(scope, parsed) : resolve_set_operation(scope, parsed);
        plan = plan ? plan_tail(scope, query, plan) : NULL;
    }
    return plan ? plan_with_ctes(scope, plan) : NULL;
}

const Plan *resolve_untyped_query(Analyzer *an, Scope *parent, const Plan *parsed)
{
    return resolve_query_in(scope_open(an, parent), parsed);
}

/* The Project that gives a SELECT its output, or NULL for another kind of query. */
static const Plan *final_projection(const Plan *plan)
{
    while (plan->kind == PLAN_WITH)
        plan = plan_right(plan);
    return plan->kind == PLAN_PROJECT ? plan : NULL;
}

ExprList output_values(Context *cx, const Plan *plan)
{
    ExprList values = exprs_copy(cx, plan->output);
    for (size_t i = 0; i < values.count; i++)
        if (is_untyped(values.items[i]))
            values.items[i] = expr_unaliased(final_projection(plan)->project.list.items[i]);
    return values;
}

/* An untyped literal is given its type where it stands, since no column can carry it there. */
static const Plan *type_literals(Analyzer *an, const Plan *plan, ExprList values)
{
    if (plan->kind == PLAN_WITH)
        return plan_with_children(an->cx, plan, PLANS(plan_child(plan), type_literals(an, plan_right(plan), values)));
    ExprList list = exprs_copy(an->cx, plan->project.list);
    for (size_t i = 0; i < list.count; i++) {
        if (is_untyped(list.items[i])) {
            list.items[i] = define_alias(an, values.items[i], list.items[i]->column.name);
            values.items[i] = expr_reference(an->cx, list.items[i]);
        }
    }
    return plan_project(an->cx, list, plan_child(plan));
}

const Plan *replace_output(Analyzer *an, const Plan *plan, ExprList values)
{
    values = exprs_copy(an->cx, values);
    FOR_EACH (column, plan->output) {
        if (is_untyped(column)) {
            plan = type_literals(an, plan, values);
            break;
        }
    }
    bool changed = false;
    for (size_t i = 0; i < values.count; i++) {
        const Expr *column = plan->output.items[i];
        if (values.items[i]->kind != EXPR_COLUMN || values.items[i]->column.id != column->column.id) {
            values.items[i] = define_alias(an, values.items[i], column->column.name);
            changed = true;
        }
    }
    return changed ? plan_project(an->cx, values, plan) : plan;
}

const Plan *resolve_query(Analyzer *an, Scope *parent, const Plan *parsed)
{
    const Plan *plan = resolve_untyped_query(an, parent, parsed);
    if (!plan)
        return NULL;
    ExprList values = output_values(an->cx, plan);
    for (size_t i = 0; i < values.count; i++)
        if (!(values.items[i] = coerce_to_known(an, values.items[i])))
            return NULL;
    return replace_output(an, plan, values);
}
