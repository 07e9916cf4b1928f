/* Logical plans: one immutable tree from the parser to the planner.
 * Each attribute is defined by one node; a rule may define it anew where the first is out of sight.
 * A column that no child supplies is an outer reference, to the left side of
 * a dependent join or to the query around a subquery. Row order passes up through Project, Filter, Generate, Limit,
 * DistinctOn and With, and into order-sensitive aggregates, so a Sort below those must stay. */
#pragma once
#include "engine/plan/expr.h"
#include "engine/plan/relation.h"

typedef LIST(const Plan *) PlanList;

typedef enum {
    PLAN_UNRESOLVED, /* from the parser (unresolved.h) */
    PLAN_SCAN,
    PLAN_VALUES, /* one row of no columns stands for a missing FROM, and no rows for an empty result */
    PLAN_PROJECT,
    PLAN_FILTER,
    PLAN_JOIN,
    PLAN_AGGREGATE,
    PLAN_WINDOW,
    PLAN_GENERATE,
    PLAN_SORT,
    PLAN_LIMIT,
    PLAN_DISTINCT_ON,
    PLAN_SET_OPERATION,
    PLAN_WITH,      /* children: a definition, computed at most once, and the query whose PLAN_SHAREDs read it */
    PLAN_RECURSIVE, /* children: the first rows, and the step, whose PLAN_SHAREDs read the previous round's rows */
    PLAN_SHARED,
    PLAN_KIND_COUNT
} PlanKind;

typedef uint32_t PlanKinds;
#define KIND(kind) ((PlanKinds)1 << (kind))

typedef enum {
    JOIN_INNER,
    JOIN_LEFT,
    JOIN_RIGHT,
    JOIN_FULL,
    JOIN_SINGLE, /* LEFT, failing with 21000 when a left row has two matches */
    JOIN_SEMI,   /* these three output only the left side's columns */
    JOIN_ANTI,
    JOIN_MARK, /* and `mark`: `test` ORed over the matching rows, in three-valued logic; with no test, EXISTS */
} JoinKind;

typedef enum { SET_UNION, SET_INTERSECT, SET_EXCEPT } SetOperator;

/* One of GROUPING SETS: which of the aggregate's keys it groups by. */
typedef struct GroupingSet {
    const bool *keys;
} GroupingSet;
typedef LIST(GroupingSet) GroupingSets;

struct Plan {
    PlanKind kind;
    PlanKinds kinds;   /* its own and all below it, subqueries included */
    ExprTraits traits; /* of all expressions in and below it */
    PlanList children;
    ExprList output; /* EXPR_COLUMNs. Given for Scan, Values, SetOperation, Recursive and Shared; else derived */
    union {
        const struct UnresolvedPlan *unresolved;
        struct {
            const Relation *relation;
            const int *columns; /* the relation's number for each output column, or ROW_ID_COLUMN */
        } scan;
        struct {
            size_t rows;
            ExprList cells; /* row by row */
        } values;
        struct {
            ExprList list; /* columns and aliases. The same column may be listed twice */
        } project;
        struct {
            const Expr *condition;
        } filter;
        struct {
            JoinKind kind;
            bool dependent;        /* the right side refers to the left side's columns */
            const Expr *condition; /* NULL for none */
            const Expr *test, *mark;
        } join;
        struct {                    /* outputs its keys, its calls, then set_number if it has sets */
            ExprList keys;          /* columns and aliases; all aliases if it has sets */
            ExprList calls;         /* aliases of EXPR_AGGREGATE */
            GroupingSets sets;      /* none for a plain GROUP BY */
            const Expr *set_number; /* an int4 column: which set, from 0, a row is from */
        } aggregate;
        struct { /* outputs its child's columns, then its calls */
            ExprList partition;
            ExprList order; /* EXPR_SORT_KEYs */
            ExprList calls; /* aliases of EXPR_WINDOW */
        } window;
        struct { /* each child row, beside the rows of set-returning calls run in step and padded with NULLs */
            ExprList calls;
            ExprList columns;       /* what they output, in order; function->outputs or 1 for each call */
            const Expr *ordinality; /* optional: a last, int8 column that counts from 1 for each child row */
        } generate;
        struct {
            ExprList keys; /* EXPR_SORT_KEYs */
        } sort;
        struct {
            const Expr *count, *offset; /* int8; either may be absent, or evaluate to NULL */
            ExprList ties;              /* WITH TIES: further rows equal to the last in these are kept */
        } limit;
        struct {
            ExprList keys; /* keeps the first row for each value of these */
        } distinct_on;
        struct { /* children match the output by position and type; UNION may have more than two */
            SetOperator op;
            bool all;
        } set;
        struct {         /* WITH, RECURSIVE and SHARED */
            uint32_t id; /* from the same counter as attributes */
            const char *name;
            bool materialized;  /* WITH: the user forbade inlining */
            bool distinct;      /* RECURSIVE: UNION, not UNION ALL */
            const int *columns; /* SHARED: the definition's column for each output column */
        } shared;
    };
};

/* The general constructor: copies the draft and its lists, and works out `kinds`, `traits` and a derived output. */
const Plan *plan_make(Context *cx, const Plan *draft);
const Plan *plan_with_children(Context *cx, const Plan *plan, PlanList children);
#define PLANS(...) ((PlanList){(const Plan *[]){__VA_ARGS__}, sizeof((const Plan *[]){__VA_ARGS__}) / sizeof(Plan *)})

const Plan *plan_scan(Context *cx, const Relation *relation); /* every column, with new attributes */
const Plan *plan_values(Context *cx, ExprList output, size_t rows, ExprList cells);
const Plan *plan_one_row(Context *cx);
const Plan *plan_project(Context *cx, ExprList list, const Plan *child);
const Plan *plan_filter(Context *cx, const Expr *condition, const Plan *child);
const Plan *plan_join(Context *cx, JoinKind kind, const Expr *condition, const Plan *left, const Plan *right);
const Plan *plan_aggregate(Context *cx, ExprList keys, ExprList calls, const Plan *child);
const Plan *plan_sort(Context *cx, ExprList keys, const Plan *child);
const Plan *plan_limit(Context *cx, const Expr *count, const Expr *offset, const Plan *child);

static inline const Plan *plan_child(const Plan *plan)
{
    return plan->children.items[0];
}

static inline const Plan *plan_right(const Plan *plan)
{
    return plan->children.items[1];
}

static inline bool join_outputs_right(JoinKind kind)
{
    return kind < JOIN_SEMI;
}

/* Rewrites return their input, a replacement, or NULL after an error. */
typedef const Plan *(*PlanRewrite)(Context *cx, const Plan *plan, void *argument);
/* Children first, and the plans of subqueries too. */
MUST_USE const Plan *plan_transform_up(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument);
/* These offer each child of this one node; the plan of each of its subqueries; or both. */
MUST_USE const Plan *plan_map_children(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument);
MUST_USE const Plan *plan_map_subqueries(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument);
MUST_USE const Plan *plan_map_inputs(Context *cx, const Plan *plan, PlanRewrite rewrite, void *argument);
/* Offers each whole expression of this one node. What replaces a listed column or alias keeps its id, unless it is
 * itself a column or an alias. */
MUST_USE const Plan *plan_map_exprs(Context *cx, const Plan *plan, ExprRewrite rewrite, void *argument);

/* The traits of this one node's expressions, and the columns that they read. */
ExprTraits plan_own_traits(const Plan *plan);
void plan_add_used(Context *cx, ColumnSet *set, const Plan *plan);
/* The columns that the tree reads and does not define. */
ColumnSet plan_outer_references(Context *cx, const Plan *plan);
/* Whether the tree or its subqueries scan a remote relation; and whether they scan no other kind besides. */
bool plan_scans_remote(Context *cx, const Plan *plan);
bool plan_scans_only_remote(Context *cx, const Plan *plan);
/* The tree with these values as literals in place of $1, $2 and so on. */
const Plan *plan_bind_parameters(Context *cx, const Plan *plan, const Datum *parameters);
/* Whether two trees compute the same columns in the same order, whatever their ids and names. */
bool plan_equivalent(Context *cx, const Plan *a, const Plan *b);
/* The same tree with a new id for each attribute that it defines, so that both can be in one plan. */
const Plan *plan_renumber(Context *cx, const Plan *plan);

/* The tree as EXPLAIN shows it, a line for each node. */
void plan_print(Context *cx, const Plan *plan, Buffer *out);
/* The same, with whatever `annotate` adds to the end of each line. */
typedef void (*PlanAnnotator)(Context *cx, const Plan *node, Buffer *out, void *argument);
void plan_print_annotated(Context *cx, const Plan *plan, Buffer *out, PlanAnnotator annotate, void *argument);
const char *join_kind_name(JoinKind kind);

/* The names and types of its output. */
FieldList plan_fields(Context *cx, const Plan *plan);
