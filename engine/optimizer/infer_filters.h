/* Conditions that follow from others, and can be tested earlier. None of them can raise an error. */
#pragma once
#include "engine/plan/plan.h"

/* From a join's conjuncts a = b, with a in `source`: the comparisons with constants that a is known to pass, there or
 * in `known`, applied to b. */
ExprList infer_through_equalities(Context *cx, ExprList conjuncts, ExprList known, const Plan *source,
                                  ColumnSet target_columns);
/* From (a AND x) OR (b AND y), where only x and y read the `excluded` columns: a OR b. NULL if nothing follows. */
const Expr *infer_from_disjunction(Context *cx, const Expr *condition, ColumnSet excluded);
