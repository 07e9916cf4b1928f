/* Guesses at the size of a plan's result. They choose between equivalent plans, and never justify a rewrite.
 * An estimator remembers its answers, so asking about every node of a tree takes linear time. */
#pragma once
#include "engine/plan/plan.h"

typedef struct Estimator Estimator;

/* It lives in cx->arena. Ask about a whole tree before its parts, so that it knows what each PLAN_SHARED reads. */
Estimator *estimator_create(Context *cx);
double estimate_rows(Estimator *estimator, const Plan *plan);
/* How many different values an expression over the plan's output takes. */
double estimate_distinct(Estimator *estimator, const Plan *plan, const Expr *expr);
