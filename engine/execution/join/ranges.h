/* For a join with no keys: narrows the build rows by up to two inequalities, a <= x and b >= y, where a and b come
 * from the build side and x and y from the probe side. With the rows in the order of a, the first bounds a range from
 * above, and the running maximum of b bounds it from below. The rows found are only candidates. */
#pragma once
#include "engine/execution/join/index.h"

typedef struct RangeIndex {
    size_t count;
    uint32_t *rows;
    uint64_t *lows, *highs; /* the codes of a, and the running maximum of those of b; either may be NULL */
} RangeIndex;

/* Whether values of the type can be indexed. */
bool range_index_takes(const Type *type);
/* One of the two columns may be NULL. */
MUST_USE bool range_index_build(Context *cx, const Vector *a, const Vector *b, size_t n, RangeIndex *index);
Matches range_index_matches(const RangeIndex *index, Arena *scratch, const Vector *x, const Vector *y, size_t n);
