/* A physical plan as EXPLAIN prints it. JSON and XML have the shape of PostgreSQL's, which plan viewers draw. */
#pragma once
#include "engine/execution/explain.h"

typedef enum { EXPLAIN_TEXT, EXPLAIN_JSON, EXPLAIN_XML } ExplainFormat;

typedef struct PlanOutput {
    ExplainFormat format;
    bool costs, timing, programs;
    bool summary; /* with these two times */
    double planning_milliseconds, execution_milliseconds;
} PlanOutput;

void plan_output_write(const PlanOutput *output, const OperatorReport *plan, Buffer *out);
