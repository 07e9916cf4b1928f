/* The resolvers of queries and their clauses. */
#pragma once
#include "engine/analyzer/expressions.h"
#include "engine/analyzer/overloads.h"

/* A query whose untyped literals and parameters wait for the UNION or INSERT around it to give them a type. */
typedef struct LooseQuery {
    const Plan *plan;
    ExprList values; /* for each output column: the column, or the untyped value to use instead */
} LooseQuery;

/* queries.c. `parent` is the level whose names the query may use, or NULL. */
MUST_USE const Plan *resolve_query(Analyzer *an, Scope *parent, const Plan *parsed);
MUST_USE bool resolve_loose_query(Analyzer *an, Scope *parent, const Plan *parsed, LooseQuery *query);
/* The same, in a scope that has just been opened for it. */
MUST_USE bool resolve_level(Scope *scope, const Plan *parsed, bool loose, LooseQuery *query);
bool query_has_tail(const Plan *parsed);

/* row_locks.c */
typedef struct LockedRange {
    Oid table;
    const Expr *row_id;
    const RowLock *lock;
} LockedRange;
typedef LIST(LockedRange) LockedRanges;
/* The parsed query of a view or subquery in FROM, with the level's locks that apply to it. */
const Plan *inherit_row_locks(Scope *scope, const char *range, const Plan *query);
/* Call before the ranges are planned. Skipping goes below ORDER BY and LIMIT, and locking above them. */
MUST_USE bool resolve_row_locks(Scope *scope, RowLockList locks, LockedRanges *locked);
const Plan *plan_skipping_locked(Context *cx, LockedRanges locked, const Plan *input);
const Plan *plan_locking(Context *cx, LockedRanges locked, const Plan *input);

typedef struct Ordering {
    size_t item;
    const Expr *parsed; /* its UNRESOLVED_SORT_KEY */
} Ordering;

/* What a query outputs, and in what order. */
typedef struct SelectList {
    NameList names;
    ExprList values; /* one for each name, then those that are only sorted by */
    LIST(Ordering) order;
    bool distinct;
    LIST(size_t) distinct_on;
    LockedRanges locked;
    bool loose; /* untyped values stay so */
} SelectList;

/* select.c */
MUST_USE bool resolve_select(Scope *scope, const Plan *parsed, bool loose, LooseQuery *query);

/* Puts the list, DISTINCT, ORDER BY and LIMIT over the input. */
MUST_USE bool plan_output(Scope *scope, SelectList *list, const QueryTail *tail, const Plan *input, LooseQuery *query);

/* ordering.c */
/* An item of ORDER BY, GROUP BY or DISTINCT ON: an output column's name or number, or an expression.
 * `item` is its place in the list, or -1 if it is not there. */
MUST_USE const Expr *resolve_list_reference(Scope *scope, Place place, const Expr *parsed, SelectList *list,
                                            ptrdiff_t *item);
MUST_USE bool resolve_order_by(Scope *scope, ExprList parsed, SelectList *list);
MUST_USE bool resolve_distinct(Scope *scope, const SelectBlock *block, SelectList *list);

/* group_by.c and grouping.c */
typedef struct GroupBy {
    bool present;
    ExprList keys;
    GroupingSets sets; /* none unless there are several */
} GroupBy;
MUST_USE bool resolve_group_by(Scope *scope, const SelectBlock *block, SelectList *list, GroupBy *group_by);
/* The Aggregate, if the level needs one. The list, `having` and the level's windows are rewritten to read it. */
MUST_USE const Plan *plan_grouping(Scope *scope, const GroupBy *group_by, SelectList *list, const Expr **having,
                                   const Plan *input);

/* windows.c */
MUST_USE bool check_window_clause(Scope *scope);
const Plan *plan_windows(Scope *scope, const Plan *input);

/* set_calls.c */
/* Moves the calls of set-returning functions out of the list, into Generate nodes over the input. */
const Plan *plan_set_calls(Scope *scope, ExprList *list, const Plan *input);
/* Adds the call to a draft of a Generate, and gives its value in terms of that node's columns. */
const Expr *generate_add_call(Analyzer *an, Plan *generate, const Expr *call);

/* from.c, joins.c and table_functions.c. An item makes itself visible. */
MUST_USE bool resolve_from(Scope *scope, PlanList parsed, Ranges *items);
const Plan *plan_from(Scope *scope, Ranges items);
MUST_USE Range *resolve_from_item(Scope *scope, const Plan *parsed);
MUST_USE Range *resolve_join(Scope *scope, const Plan *parsed);
MUST_USE Range *resolve_table_function(Scope *scope, const Plan *parsed);

/* relations.c. These ranges are not yet visible. */

MUST_USE Range *range_for_relation(Scope *scope, const CatalogEntry *entry, Privileges needs, int position);
MUST_USE Range *resolve_table(Scope *scope, const Plan *parsed);
MUST_USE Range *resolve_file(Scope *scope, const Plan *parsed);
MUST_USE Range *resolve_file_function(Scope *scope, const Plan *parsed, const char *file_format);

/* values.c and set_operations.c */
MUST_USE const Plan *resolve_values(Scope *scope, const Plan *parsed);

MUST_USE const Plan *resolve_set_operation(Scope *scope, const Plan *parsed);
MUST_USE const Plan *combine_queries(Analyzer *an, const Plan *parsed, LooseQuery left, LooseQuery right);

/* sql_functions.c */
MUST_USE const Expr *call_sql_function(Analyzer *an, const Candidate *chosen, ExprList args,
                                       const TypeBindings *bindings, int position);
/* The rows of a call that call_sql_function() made, in one column, if it returns a set; else NULL. */
const Plan *sql_function_rows(const Expr *call);
/* For a statement of Analysis.function: makes its arguments known; and turns its rows, if any, into the result. */
void enter_function_body(Analyzer *an);
MUST_USE const Plan *plan_function_result(Analyzer *an, const Plan *rows);
