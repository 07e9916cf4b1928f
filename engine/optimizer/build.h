/* Ways to build and to substitute in trees, which many rules share. None can fail. */
#pragma once
#include "engine/plan/plan.h"

/* With each of the `columns` replaced by the expression at its place in `values`, relabelled if its type differs. */
const Expr *expr_substitute(Context *cx, const Expr *expr, ExprList columns, ExprList values);
const Plan *plan_substitute(Context *cx, const Plan *node, ExprList columns, ExprList values); /* in one node */
/* With each alias of the list replaced by what it stands for. */
const Expr *expr_inline(Context *cx, const Expr *expr, ExprList named);
/* Whether it has at most this many nodes, counting a shared one each time. */
bool expr_is_small(const Expr *expr, size_t nodes);
bool expr_reads(const Expr *expr, ColumnSet columns); /* whether it uses any of them, outside a subquery */

const Expr *expr_relabel(Context *cx, const Expr *value, const Type *type); /* the same Value as another type */
const Expr *expr_convert(Context *cx, const Expr *value, const Type *type); /* by the listed cast, if any */
const Expr *expr_is_not_null(Context *cx, const Expr *value);
const Expr *expr_is_not(Context *cx, const Expr *condition, bool value); /* IS NOT TRUE, IS NOT FALSE */
/* A call of the built-in operator or aggregate that takes exactly these types; NULL if there is none. */
const Expr *expr_operator(Context *cx, const char *symbol, const Expr *left, const Expr *right);
const Expr *expr_builtin_aggregate(Context *cx, const char *name, ExprList args);

void exprs_add_new(Context *cx, ExprList *list, const Expr *expr); /* unless an equal one is there */
/* Adds an alias of the value to the list, unless one is there, and returns the column that refers to it. */
const Expr *exprs_add_named(Context *cx, ExprList *named, const Expr *value, const char *name);
ExprList exprs_within(Context *cx, ExprList named, ColumnSet columns); /* those in the set, once each */
ExprList exprs_fresh_columns(Context *cx, ExprList columns);           /* alike, with new ids */
/* Aliases that give `values` the ids of `columns`. */
ExprList exprs_renamed(Context *cx, ExprList values, ExprList columns);
/* a[i] `comparison` b[i], for each i. */
ExprList exprs_paired(Context *cx, Comparison comparison, ExprList a, ExprList b);
const Expr *condition_of(Context *cx, ExprList conjuncts); /* NULL for none */

/* These return the child itself when they would add nothing. */
const Plan *filter_by(Context *cx, ExprList conjuncts, const Plan *child);
const Plan *project_to(Context *cx, ExprList list, const Plan *child);
const Plan *plan_extend(Context *cx, const Plan *child, ExprList aliases);

const Plan *plan_with_child(Context *cx, const Plan *node, const Plan *child);
const Plan *plan_empty(Context *cx, ExprList output);
bool plan_is_empty(const Plan *plan);
const Plan *plan_union_all(Context *cx, ExprList output, PlanList children);
const Plan *plan_distinct(Context *cx, const Plan *child);
/* The same rows as a UNION ALL of projections, whose expressions may then have inputs. */
const Plan *values_as_union(Context *cx, const Plan *values);
/* The join with other parts. Only a MARK join keeps its test and mark. */
const Plan *join_with(Context *cx, const Plan *join, JoinKind kind, ExprList conjuncts, const Plan *left,
                      const Plan *right);
/* The child with a last column: the window function `name`, which has no arguments. */
const Plan *plan_ranked(Context *cx, const char *name, ExprList partition, ExprList order, const Plan *child);

/* The child with a last column that numbers its rows in their order. */
static inline const Plan *plan_numbered(Context *cx, const Plan *child)
{
    return plan_ranked(cx, "row_number", (ExprList){0}, (ExprList){0}, child);
}

/* Whether it is a Project that computes and renames nothing. */
static inline bool plan_only_selects(const Plan *plan)
{
    return plan->kind == PLAN_PROJECT && exprs_identical(plan->project.list, plan->output);
}

static inline const Expr *plan_last_column(const Plan *plan)
{
    return plan->output.items[plan->output.count - 1];
}

/* Rows that are computed once and read in several places. */
typedef struct SharedRows {
    uint32_t id;
    const char *name;
    const Plan *definition;
} SharedRows;

SharedRows shared_rows(Context *cx, const char *name, const Plan *definition);
const Plan *shared_rows_read(Context *cx, const SharedRows *rows); /* every column, with new ids */
const Plan *shared_rows_read_as(Context *cx, const SharedRows *rows, ExprList columns);
const Plan *shared_rows_around(Context *cx, const SharedRows *rows, const Plan *query);

/* The sides of a join that becomes a union of several. Each is computed once, and read under its own column ids. */
typedef struct SharedSides {
    const Plan *join, *left, *right;
    SharedRows rows[2];
} SharedSides;

SharedSides shared_sides(Context *cx, const Plan *join);
/* The rows of all the parts, which read those sides and have the join's columns by position. */
const Plan *shared_sides_unite(Context *cx, const SharedSides *sides, PlanList parts);
