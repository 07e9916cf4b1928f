/* Hashing and matching rows by key. Equal values hash alike whatever the forms of their vectors. */
#pragma once
#include "engine/vector/mask.h"

/* Hashes n rows of these columns together. */
uint64_t *keys_hash(Arena *arena, const Vector *columns, size_t width, size_t n);
/* Whether different keys in columns like these always have different hashes. */
static inline bool keys_hash_is_exact(const Vector *columns, size_t width)
{
    return width == 1 && (columns->type->storage == STORAGE_INT || columns->type->storage == STORAGE_FLOAT) &&
           !columns->nulls;
}

/* Clears the bit of each row in which the two vectors differ. NULL equals NULL. */
void mask_keep_equal(Arena *scratch, uint64_t *mask, const Vector *a, const Vector *b, size_t n);

/* For integers, floats, numerics, intervals, UUIDs and bytewise types: a code that never falls as the value rises,
 * whatever its form. Only integers and floats never share one. */
uint64_t key_order_code(const Type *type, Value value);
uint64_t *keys_order_codes(Arena *arena, const Vector *vector, size_t n, uint64_t for_null);

/* Whether equal integers in these vectors, and only those, mean equal values. */
static inline bool vectors_share_coding(const Vector *a, const Vector *b)
{
    if (a->form != b->form || !vector_has_ints(a))
        return false;
    return a->form == VECTOR_INT ? a->scale == b->scale : a->dictionary->id == b->dictionary->id;
}

/* An integer with the order and equality of a float: -0 is 0, and every NaN is one largest value. */
static inline uint64_t float_rank(double real)
{
    uint64_t bits;
    real += 0.0;
    memcpy(&bits, &real, sizeof(bits));
    bits ^= (uint64_t)((int64_t)bits >> 63) | (uint64_t)1 << 63;
    return __builtin_isnan(real) ? UINT64_MAX : bits;
}
