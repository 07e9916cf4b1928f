/* Copies of keys of one index, numbered in the order that they were added: KeySet set = {arena, shape}. */
#pragma once
#include "engine/storage/index.h"

typedef struct KeySet {
    Arena *arena;
    const IndexShape *shape;
    size_t count, capacity;
    LIST(Datum) datums;
    struct KeySlot *slots;
} KeySet;

/* The key's number, or -1. */
ptrdiff_t key_set_find(const KeySet *set, const Datum *key);
/* Ignores a key that the index has no place for, and says whether it had. */
bool key_set_add(KeySet *set, const Datum *key);

static inline const Datum *key_set_key(const KeySet *set, size_t number)
{
    return set->datums.items + number * set->shape->width;
}
