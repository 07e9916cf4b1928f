#include "engine/optimizer/infer_filters.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/simplify.h"

/* Whether it compares one column with constants, so that it holds for every value equal to the column's. */
static bool is_bound(const Expr *term, ColumnId column)
{
    if ((term->kind != EXPR_COMPARE && term->kind != EXPR_IN) || term->args.items[0]->kind != EXPR_COLUMN ||
        term->args.items[0]->column.id != column)
        return false;
    return !exprs_any(exprs_slice(term->args, 1, term->args.count - 1),
                      EXPR_HAS_COLUMN | EXPR_HAS_SUBQUERY | EXPR_VOLATILE | EXPR_FALLIBLE);
}

static void add_bounds(Context *cx, ExprList *bounds, ExprList terms, ColumnId column)
{
    FOR_EACH (term, terms)
        if (is_bound(term, column))
            list_push(cx->arena, bounds, term);
}

ExprList infer_through_equalities(Context *cx, ExprList conjuncts, ExprList known, const Plan *source,
                                  ColumnSet target_columns)
{
    ExprList inferred = {0};
    FOR_EACH (term, conjuncts) {
        if (!expr_equates(term))
            continue;
        const Expr *a = term->args.items[0], *b = term->args.items[1];
        if (a->kind != EXPR_COLUMN || b->kind != EXPR_COLUMN)
            continue;
        bool swapped = column_set_has(target_columns, a->column.id);
        const Expr *from = swapped ? b : a, *to = swapped ? a : b;
        if (!column_set_has(target_columns, to->column.id) || exprs_find_column(source->output, from->column.id) < 0)
            continue;

        ExprList bounds = {0};
        ColumnSet column = columns_defined(cx, EXPRS(from));
        add_bounds(cx, &bounds, known, from->column.id);
        for (const Plan *plan = source; plan; plan = plan_supplier(cx, plan, column))
            if (plan->kind == PLAN_FILTER)
                add_bounds(cx, &bounds, expr_conjuncts(cx, plan->filter.condition), from->column.id);
        FOR_EACH (bound, bounds) {
            ExprList args = exprs_copy(cx, bound->args);
            args.items[0] = to;
            list_push(cx->arena, &inferred, expr_with_args(cx, bound, args));
        }
    }
    return inferred;
}

const Expr *infer_from_disjunction(Context *cx, const Expr *condition, ColumnSet excluded)
{
    if (condition->kind != EXPR_AND && condition->kind != EXPR_OR) {
        bool usable = !(condition->traits & (EXPR_HAS_SUBQUERY | EXPR_VOLATILE | EXPR_FALLIBLE));
        return usable && !expr_reads(condition, excluded) ? condition : NULL;
    }
    stack_check();
    ExprList parts = {0};
    FOR_EACH (arg, condition->args) {
        const Expr *part = infer_from_disjunction(cx, arg, excluded);
        if (part)
            list_push(cx->arena, &parts, part);
        else if (condition->kind == EXPR_OR)
            return NULL;
    }
    return parts.count ? simplify_connective(cx, condition->kind, parts) : NULL;
}
