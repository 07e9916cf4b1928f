/* Conversions into memory that the caller provides, for code that assembles vectors. */
#pragma once
#include "engine/vector/vector.h"

/* Integers from one width to another, which must hold them. */
void convert_ints(void *out, size_t out_width, const void *in, size_t in_width, size_t n);
/* A copy of integers that may start at any byte, measured and at their narrowest width. */
Vector vector_of_unaligned_ints(Arena *arena, const Type *type, const void *data, uint8_t width, size_t n);
void convert_to_values(Value *out, const Vector *vector, size_t n);
/* The same rows as a VECTOR_VALUE. The vector is not constant. */
Vector vector_as_values(Arena *arena, const Vector *vector, size_t n);
/* Moves the bytes that these values point to into the arena. */
void values_keep(Arena *arena, const Type *type, Value *values, size_t n);
/* The same into a block of the caller's: its size; copies of the values that point into it; and moving their pointers
 * when the block has moved. */
size_t values_heap_size(const Type *type, const Value *values, size_t count);
void values_pack(const Type *type, Value *out, char *heap, const Value *values, size_t count);
void values_relocate(const Type *type, Value *values, size_t count, uintptr_t distance);
/* Whether a row is NULL. `nulls` may itself be NULL. */
bool nulls_any(const uint8_t *nulls, size_t n);

/* Assembling one vector from parts in different forms: start from shape_of_nothing(), admit every part, allocate
 * the arrays, and write each part. A shape is a Vector without its arrays. */
Vector shape_of_nothing(const Type *type);
/* Widens the shape so that it can hold these rows too. `is_first` says that it holds only NULLs so far.
 * Returns whether the rows have a value. */
bool shape_admit(Vector *shape, bool is_first, const Vector *part, size_t n);
/* Writes an admitted part's elements and NULLs into `whole`, from row `at` on. */
void shape_write(const Vector *whole, size_t at, const Vector *part, size_t n);
