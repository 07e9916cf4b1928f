/* The resolvers of queries and their clauses. */
#pragma once
#include "engine/analyzer/expressions.h"
#include "engine/analyzer/overloads.h"

/* queries.c. The second leaves untyped literals in the output as they are, for a UNION or an INSERT to type. */
MUST_USE const Plan *resolve_query(Analyzer *an, Scope *parent, const Plan *parsed);
MUST_USE const Plan *resolve_untyped_query(Analyzer *an, Scope *parent, const Plan *parsed);
/* The body and tail of a query, in a scope that has its WITH clause. */
MUST_USE const Plan *resolve_query_in(Scope *scope, const Plan *parsed);
/* What each output column holds: the untyped literal behind it if there is one, else the column. */
ExprList output_values(Context *cx, const Plan *plan);
/* The plan with each of output_values() replaced by the expression over it in this list. */
const Plan *replace_output(Analyzer *an, const Plan *plan, ExprList values);

/* select.c */
MUST_USE const Plan *resolve_select(Scope *scope, const Plan *parsed);
/* An alias that remembers which column of a table it shows. */
const Expr *output_item(Scope *scope, const Expr *value, const char *name);

/* row_locks.c */
typedef struct LockedRange {
    Oid table;
    const Expr *row_id;
    const RowLock *lock;
} LockedRange;
typedef LIST(LockedRange) LockedRanges;
/* Call before the ranges are planned. Skipping goes below ORDER BY and LIMIT, and locking above them. */
MUST_USE bool resolve_row_locks(Scope *scope, RowLockList locks, LockedRanges *locked);
const Plan *plan_skipping_locked(Context *cx, LockedRanges locked, const Plan *input);
const Plan *plan_locking(Context *cx, LockedRanges locked, const Plan *input);

/* set_operations.c */
MUST_USE const Plan *resolve_set_operation(Scope *scope, const Plan *parsed);

/* ordering.c. A key may be an output column's name or number. */
MUST_USE const Expr *resolve_key(Scope *scope, Place place, const Expr *parsed, NamedExprs items);
MUST_USE bool resolve_order(Scope *scope, ExprList parsed, NamedExprs items, ExprList *keys);
MUST_USE const Plan *plan_tail_limit(Scope *scope, const QueryTail *tail, ExprList order, const Plan *input);

/* grouping.c */
typedef struct Grouping {
    ExprList values, keys; /* what is grouped by, and the columns or aliases for it */
    GroupingSets sets;
    const Expr *set_number;
    bool is_grouped;
} Grouping;
MUST_USE bool resolve_group_by(Scope *scope, const SelectBlock *block, NamedExprs items, Grouping *grouping);
/* Rewrites expressions to read the aggregate's output; 42803 for a column that it does not have. */
MUST_USE bool regroup(Scope *scope, Grouping *grouping, ExprList *exprs);
const Plan *plan_grouping(Scope *scope, Grouping *grouping, const Plan *input);

/* windows.c */
MUST_USE bool check_window_clause(Scope *scope);
const Plan *plan_windows(Scope *scope, const Plan *input);

/* set_calls.c: moves the set-returning calls of the expressions into nodes above `input`. */
const Plan *plan_set_calls(Scope *scope, ExprList *exprs, const Plan *input);
/* The columns that a set-returning call yields. */
ExprList set_call_columns(Analyzer *an, const Expr *call, const char *name);

/* ctes.c */
typedef struct Cte {
    const CommonTable *table;
    Scope *scope;
    uint32_t id;
    enum { CTE_PENDING, CTE_STARTING, CTE_STEPPING, CTE_DONE } state;
    ExprList columns;
    const Plan *plan;
    uint32_t step_id; /* of the previous round's rows, while the recursive term is analyzed */
    size_t self_references;
} Cte;
MUST_USE bool resolve_with(Scope *scope, const WithClause *with);
const Plan *plan_with_ctes(Scope *scope, const Plan *body);
Cte *find_cte(const Scope *scope, const char *name);
MUST_USE const Plan *read_cte(Scope *scope, Cte *cte, int position);
/* Gives a CTE the columns of this plan, under its own names. */
MUST_USE bool cte_take_columns(Cte *cte, const Plan *plan);

/* from.c */
MUST_USE bool resolve_from(Scope *scope, PlanList items, Ranges *ranges);
MUST_USE Range *resolve_from_item(Scope *scope, const Plan *parsed);
/* Their cross product; one row if there are none. */
const Plan *plan_from(Scope *scope, Ranges ranges);

/* relations.c and table_functions.c. These add a range, and leave its alias and visibility to the caller. */
MUST_USE Range *resolve_table(Scope *scope, const Plan *parsed);
MUST_USE Range *range_for_relation(Scope *scope, const CatalogEntry *entry, Privileges needs, int position);
MUST_USE Range *resolve_file(Scope *scope, const Plan *parsed);
/* NULL, with no error, if the item is not a call of read_csv() or its kin. */
Range *resolve_file_function(Scope *scope, const Plan *parsed);
MUST_USE Range *resolve_table_function(Scope *scope, const Plan *parsed);

MUST_USE const Expr *call_sql_function(Analyzer *an, const Candidate *chosen, ExprList args,
                                       const TypeBindings *bindings, int position);
