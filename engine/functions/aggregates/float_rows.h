/* Runs of doubles, for the kernels of floating-point aggregates. */
#pragma once
#include "engine/functions/function.h"

/* The first rows of a group are added in order, so that a small table gives PostgreSQL's very digits.
 * After that many, threads would change the order anyway. */
static inline bool may_reorder(double rows_so_far)
{
    return rows_so_far >= BATCH_ROWS;
}

/* When groups are given as masks: the rows of one group that have no NULL argument, as a run for each argument.
 * Returns how many. */
size_t group_floats(Call *call, const Groups *groups, size_t group, const Vector *const *args, const double **runs);

/* Whether a magnitude is above the limit. That of NaN is not. */
bool floats_exceed(const double *data, size_t n, double limit);
/* These add in an order of their own, which is the same on every processor. */
double floats_sum(const double *data, size_t n);
/* The sum of (x - x_mean) * (y - y_mean). */
double floats_comoment(const double *x, double x_mean, const double *y, double y_mean, size_t n);
