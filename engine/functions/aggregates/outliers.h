/* The values of a variance that are too large or too fine for their squares to be numerics. Their sums are exact, and
 * free of the type's limits, which only the result must keep to. */
#pragma once
#include "engine/functions/function.h"
#include "engine/types/numeric/numeric.h"

typedef struct Outliers Outliers; /* NULL has no values */

static inline bool is_outlier(Numeric n)
{
    return numeric_is_finite(n) && (numeric_form(n) == NUMERIC_BIG || 2 * numeric_scale(n) > NUMERIC_MAX_SCALE);
}

void outliers_add(Arena *arena, Outliers **outliers, Numeric n);
void outliers_merge(Arena *arena, Outliers **outliers, const Outliers *later);

/* What a variance is made of. The sums leave out the outliers, and the count does not. */
typedef struct SpreadTotals {
    int64_t count;
    Numeric sum, squares;
    Numeric divisor; /* the count times the degrees of freedom */
} SpreadTotals;

/* The variance, or its root. The totals must be finite. */
MUST_USE bool outliers_spread(Context *cx, const Outliers *outliers, const SpreadTotals *totals, bool is_deviation,
                              Numeric *result);
