/* One item of an ORDER BY, for functions that put values in order themselves. */
#pragma once
#include "engine/types/collation.h"

typedef struct Ordering {
    const Collation *collation;
    bool descending, nulls_first;
} Ordering;

/* Negative if `a` comes first. */
static inline int ordering_compare(const Ordering *ordering, const Type *type, Datum a, Datum b)
{
    if (a.is_null || b.is_null)
        return ordering->nulls_first ? b.is_null - a.is_null : a.is_null - b.is_null;
    return ordering->descending ? compare_collated(type, ordering->collation, b.value, a.value)
                                : compare_collated(type, ordering->collation, a.value, b.value);
}
