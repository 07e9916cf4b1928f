/* Lifts correlated conditions to the top of a plan, where a join can take them. */
#include "engine/optimizer/domain.h"
#include "engine/optimizer/facts.h"

bool plan_reads(Context *cx, const Plan *plan, ColumnSet outer)
{
    return column_sets_overlap(plan_outer_references(cx, plan), outer);
}

static ExprList take_correlated(Context *cx, const Expr *condition, ColumnSet outer, ExprList *terms)
{
    ExprList rest = {0};
    FOR_EACH (term, expr_conjuncts(cx, condition))
        list_push(cx->arena, expr_reads(term, outer) ? terms : &rest, term);
    return rest;
}

static const Plan *hoist_over_project(Context *cx, const Plan *project, ColumnSet outer, ExprList *terms)
{
    /* It would be evaluated for rows that the conditions remove. */
    if (node_may_fail(project))
        return project;
    ExprList lifted = {0};
    const Plan *child = hoist_correlated(cx, plan_child(project), outer, &lifted);
    ColumnSet missing = {0};
    columns_add_used_by_all(cx, &missing, lifted);
    column_set_remove_all(&missing, columns_defined(cx, project->output));
    exprs_append(cx, terms, lifted);
    return plan_project(cx, exprs_concatenate(cx, project->project.list, exprs_within(cx, child->output, missing)),
                        child);
}

static const Plan *hoist_over_join(Context *cx, const Plan *join, ColumnSet outer, ExprList *terms)
{
    JoinKind kind = join->join.kind;
    if (join->join.dependent || kind == JOIN_RIGHT || kind == JOIN_FULL || kind == JOIN_SINGLE)
        return join;
    ExprList from_left = {0}, others = {0};
    const Plan *left = hoist_correlated(cx, plan_child(join), outer, &from_left), *right = plan_right(join);
    ExprList kept = expr_conjuncts(cx, join->join.condition);
    if (kind == JOIN_INNER) {
        right = hoist_correlated(cx, right, outer, &others);
        kept = take_correlated(cx, join->join.condition, outer, &others);
        /* Sides that only outer columns connect would be left as a cross product. */
        if (!kept.count && from_left.count && others.count)
            return join;
    }
    exprs_append(cx, terms, exprs_concatenate(cx, from_left, others));
    return join_with(cx, join, kind, kept, left, right);
}

const Plan *hoist_correlated(Context *cx, const Plan *plan, ColumnSet outer, ExprList *terms)
{
    stack_check();
    switch (plan->kind) {
    case PLAN_FILTER: {
        const Plan *child = hoist_correlated(cx, plan_child(plan), outer, terms);
        return filter_by(cx, take_correlated(cx, plan->filter.condition, outer, terms), child);
    }
    case PLAN_PROJECT:
        return hoist_over_project(cx, plan, outer, terms);
    case PLAN_JOIN:
        return hoist_over_join(cx, plan, outer, terms);
    default:
        return plan;
    }
}
