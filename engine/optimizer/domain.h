/* Evaluating a correlated plan for all values of its outer references at once (Neumann and Kemper, 2015).
 * The domain is the set of those values. Joining it in at the bottom of the plan turns outer references into ordinary
 * columns, and each node above then works for each value separately, by grouping, partitioning or joining on them. */
#pragma once
#include "engine/optimizer/build.h"

typedef struct Domain {
    ExprList outer;   /* columns of the left side */
    size_t key_count; /* the first of them, which fix the rest. If they are not all, they are the left row's number */
    ColumnSet outer_set;
    const Plan *left;
    ExprList guard;                 /* only left rows that pass these count */
    bool may_widen;                 /* values that the left side lacks can raise no error */
    SharedRows rows;                /* of the left side; it has a definition if the domain has been read from it */
    LIST(const Plan *) definitions; /* the correlated With nodes so far, with the domain's columns last */
} Domain;

/* A plan with no outer references. For each value in the domain, its rows with that value in `columns` are those of
 * the correlated plan. It may have more columns than that plan, and rows for values outside the domain. */
typedef struct Bound {
    const Plan *plan; /* NULL if some node cannot be treated this way */
    ExprList columns;
} Bound;

/* Those of the columns, which stand for `outer`, that tell the domain's values apart. */
static inline ExprList domain_keys(const Domain *domain, ExprList columns)
{
    return exprs_slice(columns, 0, MIN(columns.count, domain->key_count));
}

/* With `exact`, nothing is evaluated for values outside the domain, where it might raise an error. */
Bound domain_bind(Context *cx, Domain *domain, const Plan *plan, bool exact);
/* For an aggregate with no keys: `outside` left-joined to its groups, with a result for each row. `values` are the
 * columns of `outside` that hold the domain's values. */
const Plan *domain_join_aggregate(Context *cx, const Domain *domain, const Plan *aggregate, Bound input,
                                  const Plan *outside, ExprList values);
/* The plan without those conditions on `outer` that can be tested after it instead, which are added to `terms`.
 * It outputs what they read. */
const Plan *hoist_correlated(Context *cx, const Plan *plan, ColumnSet outer, ExprList *terms);
bool plan_reads(Context *cx, const Plan *plan, ColumnSet outer);
