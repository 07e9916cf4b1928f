/* From an analyzed plan to a cheaper one with the same output columns, in the forms that the planner takes:
 * no grouping sets, no set operation but UNION ALL, and no subquery expression but uncorrelated SCALAR and EXISTS. */
#pragma once
#include "engine/plan/plan.h"

typedef struct OptimizerOptions {
    /* Runs only the rules that execution requires: subqueries become per-row dependent joins, and joins stay as they
     * were written. Slow, and simple enough to be the oracle for the other rules. */
    bool required_rules_only;
} OptimizerOptions;

/* `options` may be NULL for the defaults. The result may rest on exact facts from the relations' statistics, so it
 * holds only while their data does. It does not depend on parameters or STABLE functions. NULL after an error. */
const Plan *optimize(Context *cx, const Plan *plan, const OptimizerOptions *options);
