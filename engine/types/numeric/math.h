/* Roots, logarithms and powers of numerics, correctly rounded at the scale that PostgreSQL chooses for each. */
#pragma once
#include "engine/types/numeric/numeric.h"

MUST_USE bool numeric_sqrt(Context *cx, Numeric n, Numeric *result);
/* Of a finite number that is not negative, with `scale` decimals. */
MUST_USE bool numeric_sqrt_to(Context *cx, Numeric n, int scale, Numeric *result);
MUST_USE bool numeric_exp(Context *cx, Numeric n, Numeric *result);
MUST_USE bool numeric_ln(Context *cx, Numeric n, Numeric *result);
MUST_USE bool numeric_log(Context *cx, Numeric base, Numeric n, Numeric *result);
MUST_USE bool numeric_power(Context *cx, Numeric base, Numeric exponent, Numeric *result);

/* The domains of these functions, which are the same for floating point. A sign is -1, 0 or 1. */
MUST_USE bool check_root_domain(Context *cx, int sign);
MUST_USE bool check_logarithm_domain(Context *cx, int sign);
MUST_USE bool check_power_domain(Context *cx, int base_sign, int exponent_sign, bool exponent_is_whole);
