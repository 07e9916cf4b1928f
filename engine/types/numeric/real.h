/* Real functions of finite numerics in their domain, rounded half away from zero to a given scale. */
#pragma once
#include "engine/types/numeric/numeric.h"

typedef enum { REAL_EXP, REAL_LN, REAL_LOG, REAL_POWER } RealFunction;

/* exp(a), ln(a), the logarithm of a to base b, or a^b for a positive a.
 * The result has no more than about `whole_digits` digits before its point. */
MUST_USE bool numeric_real(Context *cx, RealFunction function, Numeric a, Numeric b, int whole_digits, int scale,
                           Numeric *result);
