/* The walk that carries conditions down a plan, shared by push_down_filters.c and push_down_joins.c. */
#pragma once
#include "engine/optimizer/estimate.h"

typedef struct PushDown {
    Estimator *estimator;
    struct SharedFilters *definitions;
} PushDown;

/* The rows of the plan that pass `terms`, with the same output. No term is volatile, and they are tested in order.
 * `later` will be tested further up, so rows that fail them may be dropped or kept. */
const Plan *push_down(Context *cx, PushDown *walk, const Plan *plan, ExprList terms, ExprList later);
const Plan *push_down_join(Context *cx, PushDown *walk, const Plan *join, ExprList terms, ExprList later);
