/* A hash map from byte strings to pointers, in an arena: NameMap map = {arena}. It does not copy its keys. */
#pragma once
#include "engine/base/text.h"

typedef struct NameMap {
    Arena *arena;
    struct NameMapEntry *entries;
    size_t count, capacity;
} NameMap;

/* NULL when the key is absent. */
void *name_map_get(const NameMap *map, Text key);
/* Where the key's value is kept, until the next call. A new key starts with NULL. */
void **name_map_slot(NameMap *map, Text key);
