/* Scopes: what names mean at one level of a query, and what that level has gathered so far. */
#pragma once
#include "engine/analyzer/state.h"
#include "engine/base/name_map.h"

/* Where an expression stands. */
typedef enum {
    PLACE_SELECT,
    PLACE_WHERE,
    PLACE_JOIN_ON,
    PLACE_FROM_SUBQUERY,
    PLACE_FROM_FUNCTION,
    PLACE_GROUP_BY,
    PLACE_HAVING,
    PLACE_FILTER,
    PLACE_WINDOW_KEY,
    PLACE_WINDOW_FRAME,
    PLACE_ORDER_BY,
    PLACE_DISTINCT_ON,
    PLACE_LIMIT,
    PLACE_OFFSET,
    PLACE_VALUES,
    PLACE_INSERTED_ROW,
    PLACE_UPDATE,
    PLACE_MERGE_WHEN,
    PLACE_RETURNING,
    PLACE_DEFAULT,
    PLACE_CHECK,
    PLACE_GENERATED,
    PLACE_INDEX,
    PLACE_INDEX_PREDICATE,
    PLACE_TRANSFORM,
    PLACE_ARGUMENT,
    PLACE_COPY_WHERE,
} Place;

typedef enum { HOLDS_AGGREGATE = 1, HOLDS_WINDOW = 2, HOLDS_SET = 4, HOLDS_SUBQUERY = 8 } Holding;

typedef struct RangeColumn {
    const char *name;  /* NULL for one that cannot be seen from here */
    const Expr *value; /* a column, or for one that USING merged an expression over two */
    bool *used;        /* optional: set when it is read */
} RangeColumn;
typedef LIST(RangeColumn) RangeColumns;

/* An item of FROM. Its plan is built last, by range_plan(), since the rest of the query may ask for more columns. */
typedef struct Range {
    const char *name;          /* its alias or its own name; NULL if it has neither */
    const CatalogEntry *entry; /* of a table or view */
    bool aliased;
    RangeColumns columns;
    NameMap places; /* of the columns, by name; built for a wide range when it is first searched */

    const Plan *plan;
    struct { /* instead of a plan */
        struct Range *left, *right;
        JoinKind kind;
        const Expr *condition;
    } join;
    const Expr *filter; /* optional: TABLESAMPLE */

    bool is_scalar;      /* a function whose one value is also the whole row */
    bool nullable;       /* an outer join may pad it with NULLs */
    const Expr *present; /* made on demand: a column that is true, except in such a row */
    const Expr *row_id;  /* made on demand */
} Range;
typedef LIST(Range *) Ranges;

/* How a range can be named from where the analysis now is. */
typedef struct Visible {
    Range *range;
    bool by_name, by_columns;
    const char *forbidden; /* if it is an error to do so: why */
} Visible;
typedef LIST(Visible) VisibleList;

typedef struct GroupingCall {
    ExprList args;
    const Expr *column; /* stands for the call until the grouping is known */
} GroupingCall;

typedef struct WindowGroup {
    ExprList partition, order, calls;
} WindowGroup;

typedef struct Scope {
    Analyzer *an;
    Context *cx;
    struct Scope *parent;
    Place place;

    Ranges ranges; /* all of this level's, visible or not */
    VisibleList visible;
    RowLockList locks; /* as parsed; they reach into the views and subqueries of FROM */
    bool hidden;       /* a subquery of FROM that is not LATERAL is being analyzed */
    bool has_lateral;  /* an item of FROM refers to another */
    ColumnSet defined; /* the attributes that belong to this level */

    LIST(struct Cte *) ctes, finished_ctes;
    struct Cte *recursion; /* the recursive query whose UNION this level is */

    /* Calls of aggregates and window functions are gathered here, and columns take their places. */
    ExprList aggregates; /* aliases */
    LIST(GroupingCall) groupings;
    ColumnSet aggregated; /* the columns that stand for both */
    WindowSpecList window_specs;
    LIST(WindowGroup) windows;
    ColumnSet windowed;

    const Expr *merge_action; /* in the RETURNING list of MERGE */
    Range *replaced;          /* in the RETURNING of an INSERT: OLD */
} Scope;

Scope *scope_open(Analyzer *an, Scope *parent);
/* Fails unless the scope's present place may hold such a thing. `what` names it, as in "window functions". */
MUST_USE bool scope_allows(const Scope *scope, Holding holding, const char *what, int position);

/* A range with no columns yet, and one with a plan's output as its columns. */
Range *range_add(Scope *scope, const char *name);
Range *range_add_plan(Scope *scope, const char *name, const Plan *plan);
MUST_USE bool range_apply_alias(Scope *scope, Range *range, const TableAlias *alias);
/* How many of its columns have this name, counting no further than two; `found` is one of them.
 * If none has it exactly, `in_any_case` lets the columns of files match in any letter case. */
size_t range_find_column(Scope *scope, Range *range, const char *name, bool in_any_case, const RangeColumn **found);
const Expr *range_column_read(Scope *scope, const RangeColumn *column, int position);
/* A column that is NULL just where an outer join padded the range. */
const Expr *range_presence(Scope *scope, Range *range);
/* The ROW_ID_COLUMN of a range that is a scan. */
const Expr *range_row_id(Scope *scope, Range *range);
const Plan *range_plan(Scope *scope, const Range *range);
/* A join that is dependent if it must be. */
const Plan *scope_join(Scope *scope, JoinKind kind, const Expr *condition, const Plan *left, const Plan *right);

static inline void scope_show(Scope *scope, Range *range)
{
    list_push(scope->cx->arena, &scope->visible, (Visible){range, .by_name = range->name != NULL, .by_columns = true});
}

/* Fails if a range from `first` to `second` has the name of one from `second` on. */
MUST_USE bool scope_check_names(const Scope *scope, size_t first, size_t second);

/* Names, in references.c. */
MUST_USE const Expr *resolve_column(Scope *scope, IdentifierList parts, int position);
MUST_USE const Expr *resolve_whole_row(Scope *scope, IdentifierList qualifier, int position);
/* Whether the name is that of a column of this very level. */
bool scope_has_column(Scope *scope, Identifier name);

typedef struct NamedExpr {
    const char *name;
    const Expr *value;
} NamedExpr;
typedef LIST(NamedExpr) NamedExprs;
/* Adds the columns that * or t.* stands for. */
MUST_USE bool expand_star(Scope *scope, IdentifierList qualifier, int position, NamedExprs *columns);
