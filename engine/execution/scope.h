/* What an operator sees of the run around it: parameters, and values that the operators above it have bound. */
#pragma once
#include "engine/execution/physical.h"

/* What EXPLAIN ANALYZE reports of one operator. */
typedef struct Measure {
    _Atomic uint64_t rows, loops;
    _Atomic int64_t nanoseconds;
} Measure;

typedef struct Measures {
    Measure *operators; /* by Physical.number */
    int64_t accounted;  /* wall time that open() calls have already charged to some operator */
} Measures;

struct Scope {
    const Datum *parameters;
    Measures *measures; /* NULL unless asked for */
    Arena *lasting;     /* holds what `lasting` vectors point to; used only by the thread that opens operators */
    const struct Binding *bindings;
    struct Turn *turn; /* of a heavy query */
};

/* A key is an attribute's id (bound to a Datum), a shared plan's id (to its rows), or a KeyFilterSlot's address. */
const Scope *scope_bind(Context *cx, const Scope *scope, uintptr_t key, const void *value);
const void *scope_find(const Scope *scope, uintptr_t key);
/* For a sub-plan that runs many times: all it makes goes with cx->arena, so its results are not `lasting`. */
const Scope *scope_for_round(Context *cx, const Scope *scope);

/* Code bound for one run, with an evaluator for each lane that uses it. */
typedef struct Machine Machine;

/* Runs the code's subqueries. NULL if there is no code. */
Machine *machine_open(Context *cx, const Scope *scope, const Code *code);
MUST_USE Batch *machine_project(Machine *machine, Context *cx, Batch *input);
MUST_USE bool machine_filter(Machine *machine, Context *cx, Batch *input, uint64_t *mask);
/* The one row of code that reads no columns. */
MUST_USE Batch *code_evaluate(Context *cx, const Scope *scope, const Code *code);

static inline bool code_is_volatile(const Code *code)
{
    return code && exprs_any(code->exprs, EXPR_VOLATILE);
}
