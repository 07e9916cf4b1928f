/* Logical plans as Spark SQL, built a SELECT at a time. As in terms.h, false or NULL means that it does not travel. */
#pragma once
#include "engine/spark/terms.h"

typedef struct OrderKey {
    const char *sql;
    bool descending, nulls_first;
} OrderKey;
typedef LIST(OrderKey) OrderKeys;

/* One SELECT. All its SQL is over the columns of `from`. */
typedef struct Select {
    NamedTerms columns;
    const char *from; /* NULL for none */
    Strings where, group;
    OrderKeys order;   /* of its rows, where something above depends on that */
    const char *limit; /* the whole clause */
    bool computes;     /* its columns are more than those of `from` */
    bool is_joined, is_grouped;
} Select;

/* A common table expression. */
typedef struct Definition {
    uint32_t id;
    const char *name, *sql;
    Terms columns;
} Definition;

/* select.c */

/* The SELECT of these columns, in this order, and then of the scales of those that show their own.
 * *outputs gets the names that it gives them. It has an ORDER BY if it has a limit, or if `sorted`. */
const char *select_sql(Translation *t, const Select *select, ExprList columns, bool sorted, Terms *outputs);
/* A plain SELECT of the same columns in the same order of rows, from this one as a subquery. */
Select select_nested(Translation *t, const Select *select);
/* The same, if that is needed before a WHERE, a join or new columns can be added. */
Select select_extensible(Translation *t, const Select *select);
void select_add_column(Context *cx, Select *select, const Expr *named, Term term);
const char *order_sql(Context *cx, OrderKeys keys);
MUST_USE bool translate_order(Translation *t, NamedTerms scope, ExprList keys, OrderKeys *order);
MUST_USE bool translate_keys(Translation *t, NamedTerms scope, ExprList exprs, Strings *keys);

/* plans.c. With `ordered`, the order of the rows matters, and the SELECT's `order` is then that of a run here. */
MUST_USE bool translate_plan(Translation *t, const Plan *plan, bool ordered, Select *select);
MUST_USE bool translate_subquery(Translation *t, const Expr *subquery, Term *result);
/* Whether the order of the rows of a node's child matters, given whether that of its own does. */
bool child_order_matters(const Plan *plan, size_t child, bool ordered);

/* joins.c */
MUST_USE bool translate_join(Translation *t, const Plan *join, Select *select);
bool filter_is_not_in(Context *cx, const Plan *filter);
MUST_USE bool translate_not_in(Translation *t, const Plan *filter, Select *select);

/* windows.c */
MUST_USE bool translate_window(Translation *t, const Plan *plan, Select *select);
MUST_USE bool translate_distinct_on(Translation *t, const Plan *plan, Select *select);

/* tables.c and file_scans.c */
MUST_USE bool translate_table_scan(Translation *t, const Plan *scan, Select *select);
MUST_USE bool translate_file_scan(Translation *t, const Plan *scan, bool ordered, Select *select);
