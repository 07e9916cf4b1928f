/* What the functions of real and double precision share. */
#pragma once
#include "engine/functions/function.h"
#include <float.h>
#include <math.h>

/* 22003: value out of range. */
bool fail_float_overflow(Context *cx);
bool fail_float_underflow(Context *cx);

/* Rounds to a float4 if that is the call's result type. Fails on an infinity or a zero that is not expected. */
bool return_checked_float(Call *call, double real, bool may_be_infinite, bool may_be_zero, Value *result);

/* How a kernel ends. Only a result that is zero, infinite or NaN can stand for an error, so if `in_doubt`, those
 * rows are redone by the row function; the kernel declines if one fails. */
bool finish_floats(Call *call, const Vector *const *args, size_t n, double *out, bool in_doubt, Vector *result);

/* Unlike isfinite(), this vectorises. */
static inline bool is_not_finite(double real)
{
    return !(fabs(real) <= DBL_MAX);
}
