/* What the optimizer knows about aggregate calls. Each `call` is an EXPR_AGGREGATE, or an alias of one. */
#pragma once
#include "engine/plan/plan.h"

bool aggregate_is(const Expr *call, const char *name);
/* Whether the order of its input can show in its result, beyond the rounding of floats. */
bool aggregate_sees_order(const Expr *call);
/* Whether repeating an input row changes nothing. */
bool aggregate_ignores_repeats(const Expr *call);
/* Its result for no rows, as a literal. */
const Expr *aggregate_of_nothing(Context *cx, const Expr *call);

/* A call that gives the value, which must be the same throughout each group. */
const Expr *aggregate_dependent_value(Context *cx, const Expr *value);

/* Whether its results for the parts of a group can be combined into that for the whole. */
bool aggregate_combines(const Expr *call);
bool aggregates_combine(ExprList calls);
/* That result, over a column of partial ones in which NULL counts as no rows. It adds what it needs to `calls`. */
const Expr *aggregate_combine(Context *cx, const Expr *call, const Expr *partial, ExprList *calls);

/* The x of f(DISTINCT x), with no FILTER and only literals beside x, that cannot be combined; else NULL. */
const Expr *aggregate_distinct_argument(const Expr *call);
/* PostgreSQL finds distinct values by sorting, and a call that sees their order shows it. The key for one argument. */
const Expr *aggregate_distinct_order(Context *cx, const Expr *call, const Expr *argument);
/* That x, if all the calls that cannot be combined have the same; else NULL. */
const Expr *aggregates_split_by(ExprList calls);

/* Project(Aggregate(keys, calls, child)), which outputs the keys of `original` and then `results` for its calls. */
const Plan *aggregate_rebuild(Context *cx, const Plan *original, ExprList keys, ExprList calls, ExprList results,
                              const Plan *child);
