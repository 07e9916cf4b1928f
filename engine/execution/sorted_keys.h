/* Grouping by one integer key that never falls, which needs no table: a group is a run of equal keys. */
#pragma once
#include "engine/vector/vector.h"

/* Whether the key has no NULLs, never falls, and starts no lower than the last of `count` earlier keys. */
bool sorted_keys_continue(const Vector *earlier, size_t count, const Vector *key, size_t n);
/* Numbers the runs after the earlier keys, and lists the first row of each new one. Returns how many are new. */
size_t sorted_keys_add(Arena *scratch, const Vector *earlier, size_t count, const Vector *key, size_t n, uint32_t *ids,
                       uint32_t *fresh);
/* Where each of n rising keys is among `count` others, or NO_ROW. */
void sorted_keys_find(const Vector *among, size_t count, const Vector *key, size_t n, uint32_t *ids);
