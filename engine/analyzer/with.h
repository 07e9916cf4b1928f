/* WITH: common table expressions, recursive or not. */
#pragma once
#include "engine/analyzer/queries.h"

typedef enum {
    CTE_WAITING,    /* in a WITH RECURSIVE, which may name it before it is defined */
    CTE_MALFORMED,  /* being analyzed, and not a UNION, so it may not name itself */
    CTE_FIRST_ROWS, /* the left side of its UNION is being analyzed */
    CTE_STEP,       /* the right side is, which may name it once */
    CTE_DONE,
} CteState;

typedef struct Cte {
    const CommonTable *syntax;
    Scope *owner;
    CteState state;
    bool beside_writes;     /* several plans may read it, and must all see the same rows */
    bool interrupted;       /* another of its WITH is being analyzed on its behalf */
    uint32_t id;            /* of its With node; during the step, of its Recursive node */
    size_t references;      /* by that id */
    ExprList columns;       /* as the query outputs them */
    const Plan *plan;       /* NULL for a write */
    const Relation *stored; /* a stand-in for its rows, when they are computed before the statement's own */
} Cte;

bool has_writing_cte(const Plan *parsed);
/* Analyzes the WITH clause of a query or write, if it has one. */
MUST_USE bool resolve_with(Scope *scope, const Plan *parsed);
/* The plan under a With node for each of the level's definitions that has been read. */
const Plan *plan_with_ctes(const Scope *scope, const Plan *plan);

/* The same with those of the levels around it, for a plan of a write, which runs by itself. */
const Plan *plan_with_all_ctes(const Scope *scope, const Plan *plan);

Cte *find_cte(const Scope *scope, const char *name);
MUST_USE Range *range_for_cte(Scope *scope, Cte *cte, int position);
MUST_USE bool cte_set_columns(Cte *cte, ExprList output);

/* recursion.c: the UNION of scope->recursion, which is an ordinary one if it does not name itself. */
MUST_USE const Plan *resolve_recursive_union(Scope *scope, const Plan *parsed);
/* Which child has the PLAN_SHARED with this id below it, outside subqueries; their count if none has. */
size_t child_reading(const Plan *plan, uint32_t id);

/* search_and_cycle.c: adds those clauses' columns to the draft of a Recursive node. */
MUST_USE bool add_search_and_cycle(const Cte *cte, const Plan *parsed, Plan *recursive);
