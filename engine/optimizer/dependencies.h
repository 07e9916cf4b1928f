/* Functional dependencies: which columns of a plan's output fix which others, with NULL counted as a value.
 * They come from keys, exact statistics, grouping and equalities, and are facts, not estimates. */
#pragma once
#include "engine/optimizer/estimate.h"

typedef struct Dependencies Dependencies;

Dependencies *dependencies_of(Context *cx, Estimator *estimator, const Plan *plan);
/* These columns, and all that rows which agree on them must also agree on. */
ColumnSet dependencies_close(Context *cx, const Dependencies *dependencies, ColumnSet columns);
/* Whether no two rows agree on all of these columns. */
bool dependencies_unique(Context *cx, const Dependencies *dependencies, ColumnSet columns);

/* Whether at most one row of the plan can pass the conditions, for given values of the columns it does not have. */
bool matches_once(Context *cx, Estimator *estimator, const Plan *plan, ExprList conditions);
/* Whether each left row of the join matches at most one right row. */
bool join_matches_once(Context *cx, Estimator *estimator, const Plan *join);
