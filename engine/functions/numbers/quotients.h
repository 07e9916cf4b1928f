/* The operator / and square roots, on whole vectors of numerics that are held as integers. */
#pragma once
#include "engine/vector/vector.h"

/* Writes what numeric_divide() gives for each row; one operand may be constant, and `nulls` marks rows to skip.
 * False, with no error, if a row divides by zero or is beyond what this handles. */
MUST_USE bool lanes_quotients(Arena *arena, const Vector *a, const Vector *b, const uint8_t *nulls, size_t n,
                              Value *out);
/* The same for numeric_sqrt(). */
MUST_USE bool lanes_roots(Arena *arena, const Vector *a, const uint8_t *nulls, size_t n, Value *out);
/* Rounds numerics of mixed scales, as quotients are, half away from zero, to integers that share `scale`.
 * False, with no error, if one does not fit. */
MUST_USE bool lanes_round_values(Arena *arena, const Vector *values, size_t n, int scale, Vector *result);
