#include "engine/cache/scan_hints.h"
#include "engine/codegen/program.h"

static const Plan *collect_terms(Context *cx, const Plan *plan, void *argument)
{
    ExprList *terms = argument,
             own = plan->kind == PLAN_FILTER ? expr_conjuncts(cx, plan->filter.condition) : (ExprList){0};
    for (size_t i = 0; i < own.count; i++)
        list_push(cx->arena, terms, own.items[i]);
    return plan;
}

ExprList plan_filter_terms(Context *cx, const Plan *plan)
{
    ExprList terms = {0};
    return plan_transform_up(cx, plan, collect_terms, &terms) ? terms : (ExprList){0};
}

static bool constant_for(Context *cx, const Expr *column, const Expr *expr, Datum *datum)
{
    bool is_comparable = expr->type == column->type || (type_is_integer(expr->type) && type_is_integer(column->type));
    Context trial = context_fork(cx, cx->arena);
    return is_comparable && !(expr->traits & ~(EXPR_FALLIBLE | EXPR_STABLE)) && expr_evaluate(&trial, expr, datum) &&
           !datum->is_null;
}

/* The least and the greatest of what the term's first operand is compared with. */
static bool find_extremes(Context *cx, const Expr *term, ScanBound *bound)
{
    const Expr *column = term->args.items[0];
    for (size_t i = 1; i < term->args.count; i++) {
        Datum datum;
        if (!constant_for(cx, column, term->args.items[i], &datum))
            return false;
        if (i == 1 || column->type->compare(column->type, datum.value, bound->low.value) < 0)
            bound->low = datum;
        if (i == 1 || column->type->compare(column->type, datum.value, bound->high.value) > 0)
            bound->high = datum;
    }
    return true;
}

ScanBounds scan_hints(Context *cx, const Plan *scan, ExprList terms)
{
    ScanBounds bounds = {0};
    for (size_t i = 0; i < terms.count; i++) {
        const Expr *term = terms.items[i];
        Comparison comparison = term->kind == EXPR_COMPARE ? term->comparison
                                : term->kind == EXPR_IN    ? COMPARE_EQ
                                                           : COMPARE_NONE;
        bool has_low = comparison == COMPARE_EQ || comparison == COMPARE_GT || comparison == COMPARE_GE;
        bool has_high = comparison == COMPARE_EQ || comparison == COMPARE_LT || comparison == COMPARE_LE;
        if (!(has_low || has_high) || term->args.items[0]->kind != EXPR_COLUMN)
            continue;
        ptrdiff_t place = exprs_find_column(scan->output, term->args.items[0]->column.id);
        ScanBound bound = {0};
        if (place >= 0 && find_extremes(cx, term, &bound))
            list_push(cx->arena, &bounds,
                      (ScanBound){scan->scan.columns[place], has_low ? bound.low : DATUM_NULL,
                                  has_high ? bound.high : DATUM_NULL});
    }
    return bounds;
}
