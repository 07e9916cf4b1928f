/* Roots, logarithms and powers of numerics, correctly rounded at the scale that PostgreSQL chooses for each. */
#pragma once
#include "engine/types/numeric.h"

/* Of a finite number that is not negative, with `scale` decimals. */
MUST_USE bool numeric_sqrt_to(Context *cx, Numeric n, int scale, Numeric *result);
