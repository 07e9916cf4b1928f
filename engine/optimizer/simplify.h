/* Rewrites of single expressions. Each keeps the type and the value, NULL included. */
#pragma once
#include "engine/plan/plan.h"

/* Applies all of the steps below, operands first. A constant that fails to evaluate is left for run time. */
const Expr *expr_simplify(Context *cx, const Expr *expr);

/* The conjuncts of a simplified condition for which NULL is as good as false. A literal among them is false. */
ExprList condition_terms(Context *cx, const Expr *condition);

/* Steps on one node whose operands are already simple. */
const Expr *simplify_connective(Context *cx, ExprKind kind, ExprList terms);
const Expr *simplify_not(Context *cx, const Expr *operand);
const Expr *simplify_comparison(Context *cx, const Expr *comparison); /* any node: others come back unchanged */
/* `value` compared with a literal, if it is the year or the day of a column; else NULL. */
const Expr *simplify_period(Context *cx, Comparison comparison, const Expr *value, const Expr *literal);

/* The list without repeats, in order. */
ExprList exprs_distinct(Context *cx, ExprList list);
