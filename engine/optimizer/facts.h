/* Exact facts about expressions and plans. False always means "not known". */
#pragma once
#include "engine/optimizer/estimate.h"

/* Whether values of the column's type that compare equal are the same in every way; 1.0 and 1.00 are not. */
bool equality_is_identity(const Expr *column);
static inline bool expr_is_comparison(const Expr *expr, Comparison comparison)
{
    return expr->kind == EXPR_COMPARE && expr->comparison == comparison;
}

static inline bool expr_equates(const Expr *expr)
{
    return expr_is_comparison(expr, COMPARE_EQ) || expr_is_comparison(expr, COMPARE_NOT_DISTINCT);
}

/* If the term equates an operand over `side` with one over `other`, the first of those; else NULL. */
const Expr *key_operand(const Expr *term, ColumnSet side, ColumnSet other);
bool expr_is_zero(const Expr *expr); /* an integer or numeric literal */

/* Whether the expression is NULL in a row where all of these columns are. */
bool expr_is_null_when(const Expr *expr, ColumnSet null_columns);
/* Whether the condition cannot be true in a row where all of these columns are NULL. */
bool rejects_nulls(const Expr *condition, ColumnSet columns);
bool any_rejects_nulls(ExprList conditions, ColumnSet columns);
/* Whether an expression over the plan's output is never NULL. */
bool never_null(Context *cx, Estimator *estimator, const Plan *plan, const Expr *expr);
/* The same over the pairs of rows that a join tests. */
bool never_null_in_pairs(Context *cx, Estimator *estimator, const Plan *join, const Expr *expr);

/* The child that all these columns come from, unchanged and unpadded; or NULL. */
const Plan *plan_supplier(Context *cx, const Plan *plan, ColumnSet columns);
bool plan_has_one_row(const Plan *plan); /* exactly one */
bool plan_is_cheap(const Plan *plan);    /* it only filters a scan, and gives the same rows each time */
bool plan_is_sorted(const Plan *plan);   /* its rows come from a Sort, in that order */
/* Whether some row could make these raise an error. An aggregate's own overflow is not counted. */
bool exprs_may_fail(ExprList exprs);
bool subquery_may_fail(const Expr *subquery);
bool node_may_fail(const Plan *node);
bool plan_may_fail(const Plan *plan);
