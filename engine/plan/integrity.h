/* A check that a resolved plan is well formed, for builds with assertions and for tests. */
#pragma once
#include "engine/plan/plan.h"

/* What is wrong with the plan, or NULL. `outer` are the columns that it may read without defining them. */
const char *plan_find_defect(Context *cx, const Plan *plan, ColumnSet outer);
