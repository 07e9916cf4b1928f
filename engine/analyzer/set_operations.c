/* UNION, INTERSECT and EXCEPT, and the UNION of a recursive query. */
#include "engine/analyzer/queries.h"

static const char *const operator_names[] = {
    [SET_UNION] = "UNION", [SET_INTERSECT] = "INTERSECT", [SET_EXCEPT] = "EXCEPT"};

/* Gives both sides their common types, and makes the output's columns. */
static bool unify_sides(Scope *scope, const UnresolvedPlan *query, const Plan **sides, ExprList *output)
{
    Context *cx = scope->cx;
    const char *name = operator_names[query->set.op];
    ExprList left = output_values(cx, sides[0]), right = output_values(cx, sides[1]);
    if (left.count != right.count)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, query->position, "each %s query must have the same number of columns",
                       name);
    for (size_t i = 0; i < left.count; i++) {
        ExprList pair = EXPRS(left.items[i], right.items[i]);
        Field common = {0};
        if (!unify(scope->an, pair, name, &common))
            return false;
        left.items[i] = pair.items[0];
        right.items[i] = pair.items[1];
        common.name = sides[0]->output.items[i]->column.name;
        common.collation = pair.items[0]->collation ? pair.items[0]->collation : pair.items[1]->collation;
        const Expr *column = column_for_field(scope->an, &common);
        if (!(query->set.op == SET_UNION && query->set.all) && !require_equality(scope->an, column))
            return false;
        list_push(cx->arena, output, column);
    }
    sides[0] = replace_output(scope->an, sides[0], left);
    sides[1] = replace_output(scope->an, sides[1], right);
    return true;
}

static const Plan *make_recursive(Context *cx, const Cte *cte, const Plan **sides, ExprList output, bool all)
{
    for (size_t i = 0; i < output.count; i++) {
        const Expr *first = cte->columns.items[i], *overall = output.items[i];
        if (!same_type(first->type, overall->type) || first->typmod != overall->typmod)
            return fail_null_at(
                cx, SQLSTATE_DATATYPE_MISMATCH, cte->table->name.position,
                "recursive query \"%s\" column %zu has type %s in non-recursive term but type %s overall",
                cte->table->name.text, i + 1, type_display_name(cx, first->type, first->typmod),
                type_display_name(cx, overall->type, overall->typmod));
    }
    return plan_make(cx, &(Plan){PLAN_RECURSIVE, .children = PLANS(sides[0], sides[1]), .output = output,
                                 .shared = {cte->step_id, cte->table->name.text, .distinct = !all}});
}

const Plan *resolve_set_operation(Scope *scope, const Plan *parsed)
{
    Context *cx = scope->cx;
    const UnresolvedPlan *query = parsed->unresolved;
    Cte *cte = query->set.op == SET_UNION ? scope->recursion : NULL;
    const Plan *sides[2] = {resolve_untyped_query(scope->an, scope, plan_child(parsed))};
    if (!sides[0] || (cte && !cte_take_columns(cte, sides[0])))
        return NULL;
    if (cte)
        cte->state = CTE_STEPPING;
    ExprList output = {0};
    if (!(sides[1] = resolve_untyped_query(scope->an, scope, plan_right(parsed))) ||
        !unify_sides(scope, query, sides, &output))
        return NULL;
    if (cte && cte->self_references) {
        if (query->tail.order.count || query->tail.limit || query->tail.offset)
            return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                             "ORDER BY, LIMIT and OFFSET in a recursive query are not implemented");
        return make_recursive(cx, cte, sides, output, query->set.all);
    }
    const Plan *left = sides[0];
    bool extends = left->kind == PLAN_SET_OPERATION && query->set.op == SET_UNION && left->set.op == SET_UNION &&
                   left->set.all == query->set.all;
    PlanList children = {0};
    for (size_t i = 0; i < (extends ? left->children.count : 1); i++)
        list_push(cx->arena, &children, extends ? left->children.items[i] : left);
    list_push(cx->arena, &children, sides[1]);
    return plan_make(cx, &(Plan){PLAN_SET_OPERATION, .children = children, .output = output,
                                 .set = {query->set.op, query->set.all}});
}
