/* Physical plans. A plan is read-only once prepared; everything that changes in a run lives in its pipelines. */
#pragma once
#include "engine/codegen/program.h"
#include "engine/execution/execution.h"

typedef struct Pipeline Pipeline;
typedef struct Scope Scope;
typedef LIST(Physical *) PhysicalList;

/* Expressions that an operator evaluates over batches with the columns `input`. */
typedef struct Code {
    const Physical *owner;
    ExprList exprs, input;
    bool is_filter;         /* one condition */
    const Program *program; /* once prepared */
} Code;

/* A subquery that is constant for one run of the operator that uses it. */
typedef struct Subquery {
    const Plan *logical;
    Physical *plan;
} Subquery;

typedef struct Operator {
    const char *name;
    /* Starts a run. An operator that needs all of an input consumes it here; one that streams adds a stage to its
     * input's pipeline. What it allocates in cx->arena lasts until the pipeline has been consumed. */
    bool (*open)(Context *cx, const Scope *scope, const Physical *node, Pipeline *pipeline);
    void (*describe)(Context *cx, const Physical *node, Buffer *out); /* optional */
} Operator;

/* The first member of each operator's own node (operators.h). */
struct Physical {
    const Operator *op;
    size_t number; /* from 0, within its plan; the root has the highest */
    PhysicalList children;
    ExprList output;
    LIST(Code *) code;
    LIST(Subquery) subqueries;
    double rows, cost; /* estimates; the cost includes the children's */
};
