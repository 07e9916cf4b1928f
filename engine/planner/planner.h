/* From an optimized logical plan to operators that can run. */
#pragma once
#include "engine/execution/execution.h"
#include "engine/plan/plan.h"

/* Chooses the operators, by cost. NULL after an error. */
Physical *planner_plan(Context *cx, const Plan *optimized);
/* Compiles the plan's expressions, in place. It is read-only from then on, and may run many times. */
MUST_USE bool planner_prepare(Context *cx, Physical *plan);
