/* An exact running sum, as part of an aggregate's state. All zeros has seen nothing. */
#pragma once
#include "engine/functions/function.h"

typedef struct Sum {
    union {
        int64_t small;
        struct LargeSum *large;
    };
    uint32_t tag; /* 0 before the first value; else it tells a small sum's scale, or that the sum is large */
} Sum;

/* Adds addend / 10^scale. */
bool sum_add_scaled(Call *call, Sum *sum, Int128 addend, int scale);
MUST_USE bool sum_add_numeric(Call *call, Sum *sum, Numeric addend);
MUST_USE bool sum_merge(Call *call, void *state, const void *other);
/* The result may point into the state. */
MUST_USE bool sum_total(Context *cx, const Sum *sum, Numeric *total);
