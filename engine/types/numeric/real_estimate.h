/* The fast path of numeric_real(): it computes with pairs of doubles, and keeps a bound on the error. */
#pragma once
#include "engine/types/numeric/real.h"

/* False unless every number within the error rounds alike, which is so for nearly all results of up to 24 digits. */
bool real_estimate(RealFunction function, Numeric a, Numeric b, int scale, Numeric *result);
