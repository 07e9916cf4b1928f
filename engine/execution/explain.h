/* Physical plans as data, for EXPLAIN to print in any format. */
#pragma once
#include "engine/execution/execution.h"

typedef struct OperatorReport {
    const char *name;     /* "HashJoin" */
    const char *details;  /* its keys, conditions and columns, on one line */
    const char *relation; /* that a scan reads, else NULL */
    const char *programs; /* its compiled expressions, if the plan is prepared */
    double estimated_rows, cost;
    bool measured; /* it ran with ExecutionOptions.measure */
    uint64_t rows, loops;
    double milliseconds;                          /* in this operator alone, summed over threads */
    LIST(const struct OperatorReport *) children; /* its inputs, then its subqueries */
} OperatorReport;

/* `execution` is optional: a finished run of this plan. */
const OperatorReport *physical_report(Context *cx, const Physical *plan, const Execution *execution);
