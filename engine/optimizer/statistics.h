/* The estimator's inner parts, for the rules and for the files that implement it. */
#pragma once
#include "engine/optimizer/estimate.h"

typedef struct Memo {
    struct MemoEntry *entries;
    size_t count, capacity;
} Memo;

struct Estimator {
    Context cx; /* a copy, so that a failed guess leaves no error behind */
    Memo memo;
    LIST(struct LoadedStatistics *) loaded;
    LIST(struct ColumnEstimate *) shared_columns; /* the memo holds places in this */
    int computation_depth;
    PlanList definitions; /* the With and Recursive nodes seen so far */
    Error failure;        /* of the first relation that could not give its statistics */
};

/* A number remembered for an object; NULL if there is none. */
const double *memo_find(const Memo *memo, const void *key);
double memo_keep(Arena *arena, Memo *memo, const void *key, double value);

/* Never NULL: a relation that has none, or fails, gets defaults. The first call may load the scan's columns. */
const Statistics *scan_statistics(Estimator *estimator, const Plan *scan);
const ColumnStatistics *scan_column_statistics(Estimator *estimator, const Plan *scan, size_t position);
/* Raises the error that a relation gave, if any, so that a broken file is not read twice. */
MUST_USE bool estimator_check(const Estimator *estimator, Context *cx);

typedef struct ColumnEstimate {
    double distinct;
    double domain;   /* distinct values before conditions on other columns thinned them out */
    bool is_guessed; /* nothing counted its values, so `domain` is only the most that it can have */
    double null_fraction;
    bool has_range;
    double min, max, step;
    const Plan *source;                 /* the node that defines it */
    double source_rows, source_reached; /* how many rows that has, and how many of them get this far */
} ColumnEstimate;

/* Of an expression over the outputs of the `inputs`. */
ColumnEstimate estimate_column(Estimator *estimator, PlanList inputs, const Expr *expr);
/* How many of `values` values, spread evenly over `before` rows, are left in `after` of those rows. */
double estimate_thinned(double values, double before, double after);
/* The pairs of rows whose keys are equal in a join, whatever its kind. */
double estimate_pairs(Estimator *estimator, const Plan *join);
/* How many different combinations the expressions take. */
double estimate_groups(Estimator *estimator, const Plan *plan, ExprList keys);
/* The fraction of the inputs' rows, or of their pairs, that pass. */
double estimate_selectivity(Estimator *estimator, PlanList inputs, const Expr *condition);
double estimate_filter(Estimator *estimator, const Plan *filter);
/* Narrows a column by a term that compares it with constants, and returns the fraction that passes. */
double column_estimate_restrict(ColumnEstimate *column, const Expr *term);
/* The column that a term compares with constants, or NULL. */
const Expr *restricted_column(const Expr *term);

typedef struct KeyPair {
    const ColumnEstimate *left, *right;
} KeyPair;
/* The fraction of pairs of rows in which all these keys are equal. */
double estimate_key_selectivity(const KeyPair *keys, size_t count);
/* The node whose rows a PLAN_SHARED reads, if the estimator has seen it. */
const Plan *estimator_definition(const Estimator *estimator, const Plan *shared);
