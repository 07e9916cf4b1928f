/* Distinct non-NULL values of one type, numbered in the order in which they were added. */
#pragma once
#include "engine/vector/vector.h"

typedef struct ValueSet {
    const Type *type;
    size_t count;
    Value *values;
    uint64_t *hashes;
    uint32_t *slots; /* 1 + a value's number, or 0 */
    size_t slot_mask;
} ValueSet;

/* Room for `capacity` values; it does not grow. */
ValueSet value_set_make(Arena *arena, const Type *type, size_t capacity);
/* The value's number, adding it if it is new. Its bytes are not copied. */
size_t value_set_add(ValueSet *set, Value value);
bool value_set_has(const ValueSet *set, Value value);
/* A dictionary over the set's own arrays. The set must not be empty. */
const Dictionary *value_set_dictionary(Arena *arena, const ValueSet *set);
