/* Exact arithmetic on whole VECTOR_INT vectors: the kernels of integers, and of numerics that share a scale.
 * The operands' bounds decide the width of the result, and whether any row has to be checked.
 * One operand may be constant. A result has bounds and a scale, but no type and no NULLs.
 * Each returns false, with no error, if some row may not fit 64 bits or divides by zero. */
#pragma once
#include "engine/types/numeric/numeric.h"
#include "engine/vector/vector.h"

typedef bool (*LanesOperator)(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);

MUST_USE bool lanes_add(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);
MUST_USE bool lanes_subtract(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);
MUST_USE bool lanes_multiply(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);
/* The whole part of the quotient, and what it leaves over. A row that is NULL in an operand may divide by zero. */
MUST_USE bool lanes_divide(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);
MUST_USE bool lanes_modulo(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);

/* These take integers. */
bool lanes_and(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);
bool lanes_or(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);
bool lanes_xor(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result);

MUST_USE bool lanes_negate(Arena *arena, const Vector *a, size_t n, Vector *result);
MUST_USE bool lanes_abs(Arena *arena, const Vector *a, size_t n, Vector *result);
/* The same numbers with `scale` decimals, which is not negative. */
MUST_USE bool lanes_rescale(Arena *arena, const Vector *a, size_t n, int scale, Rounding rounding, Vector *result);
/* Whether every row is in the range. Tightens the vector's bounds if they do not show it. */
MUST_USE bool lanes_within(Vector *vector, size_t n, int64_t min, int64_t max);

/* A constant operand that points to `integer`. */
static inline Vector lanes_constant(const int64_t *integer)
{
    Vector constant = vector_of_ints(NULL, integer, sizeof(*integer), *integer, *integer);
    constant.constant = true;
    return constant;
}

/* The largest magnitude that the bounds allow. */
static inline uint64_t lanes_reach(const Vector *vector)
{
    uint64_t below = vector->min < 0 ? -(uint64_t)vector->min : 0, above = (uint64_t)MAX(vector->max, 0);
    return MAX(below, above);
}
