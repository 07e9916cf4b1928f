/* Expressions compiled to programs of vector kernels.
 * A Program is immutable and belongs to a plan. Binding it supplies the values that are constant for one run, and
 * each thread then evaluates it through an Evaluator of its own. */
#pragma once
#include "engine/plan/expr.h"

typedef struct Program Program;
typedef struct BoundProgram BoundProgram;
typedef struct Evaluator Evaluator;

/* Compiles scalar expressions (aliases and sort keys stand for their operand) over batches whose columns are `input`.
 * NULL after an error. */
const Program *program_compile(Context *cx, ExprList exprs, ExprList input);
/* The same for a condition, to be run by evaluator_filter(). */
const Program *program_compile_filter(Context *cx, const Expr *condition, ExprList input);
/* What the program takes from outside: parameters, columns that are not in `input`, and subqueries. */
ExprList program_externals(const Program *program);
/* Its steps, a line each, for EXPLAIN CODEGEN. */
void program_print(Context *cx, const Program *program, Buffer *out);

typedef struct External {
    Datum datum;
    const Error *error; /* if computing it failed: raised only if a row needs the value */
} External;

/* `externals` matches program_externals(). What the threads share, such as results computed once for each entry of
 * a dictionary, lives in cx->arena, which must last for the query. */
BoundProgram *program_bind(Context *cx, const Program *program, const External *externals);
/* Keeps its state in cx->arena. */
Evaluator *evaluator_create(Context *cx, BoundProgram *bound);

/* A batch in cx->arena with a column for each expression. A plain column passes through without being gathered. */
MUST_USE Batch *evaluator_project(Evaluator *evaluator, Context *cx, Batch *input);
/* Clears the bit of each row for which the condition is not true. Rows already cleared raise no error.
 * Uses cx->arena as scratch. */
MUST_USE bool evaluator_filter(Evaluator *evaluator, Context *cx, Batch *input, uint64_t *mask);

/* The value of an expression that has no column, parameter or subquery, in cx->arena. */
MUST_USE bool expr_evaluate(Context *cx, const Expr *expr, Datum *result);

/* Whether calls use their function's kernel. $CATALPA_KERNELS=off clears it, to compare kernels with definitions. */
extern bool codegen_kernels;
