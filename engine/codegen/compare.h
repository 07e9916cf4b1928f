/* Tests on vectors of any form, constant and packed ones too. Each clears the bits of the rows that fail it. */
#pragma once
#include "engine/functions/function.h"
#include "engine/vector/mask.h"

/* Keeps the rows that are NULL, or else those that are not. */
void keep_nulls(uint64_t *mask, const Vector *vector, size_t rows, bool is_null);
/* Keeps the rows where a boolean is `wanted`, and not NULL. */
void keep_boolean(uint64_t *mask, const Vector *vector, size_t rows, bool wanted);
/* Keeps the rows where `a comparison b` is true. The arena is scratch. */
void keep_compared(Arena *arena, uint64_t *mask, const Vector *a, Comparison comparison, const Vector *b, size_t rows);

typedef struct Bound {
    Comparison comparison;
    const Vector *constant;
} Bound;
/* Keeps the rows that satisfy both bounds. */
void keep_within(Arena *arena, uint64_t *mask, const Vector *vector, Bound lower, Bound upper, size_t rows);
/* Keeps the rows whose integer or code is in low..high, or else those outside. Does not look at NULLs. */
void keep_lanes_between(uint64_t *mask, const Vector *vector, size_t rows, int64_t low, int64_t high, bool inside);

/* Whether the comparison holds for operands whose order is negative, zero or positive. */
bool comparison_holds(Comparison comparison, int order);

/* A constant as a vector of integers would hold it at some scale: `floor` is the largest such integer that is not
 * above it, and is clamped just outside int64_t. */
typedef struct Scaled {
    Int128 floor;
    bool exact;
} Scaled;
/* False for a numeric that is not inline. */
bool value_scaled(const Type *type, Value value, int scale, Scaled *result);
