#include "engine/base/name_map.h"
#include "engine/base/hash.h"

typedef struct NameMapEntry {
    uint64_t hash; /* 0 for an empty entry */
    Text key;
    void *value;
} Entry;

static uint64_t hash_key(Text key)
{
    return hash_bytes(key.data, key.length) | (uint64_t)1 << 63;
}

/* The key's entry, or the empty one where it belongs. */
static Entry *find(const NameMap *map, Text key, uint64_t hash)
{
    for (size_t i = hash;; i++) {
        Entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->hash || (entry->hash == hash && text_equal(entry->key, key)))
            return entry;
    }
}

static void grow(NameMap *map)
{
    NameMap grown = {map->arena, .count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    grown.entries = NEW_ARRAY(map->arena, Entry, grown.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].hash)
            *find(&grown, map->entries[i].key, map->entries[i].hash) = map->entries[i];
    *map = grown;
}

void *name_map_get(const NameMap *map, Text key)
{
    return map->count ? find(map, key, hash_key(key))->value : NULL;
}

void **name_map_slot(NameMap *map, Text key)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    uint64_t hash = hash_key(key);
    Entry *entry = find(map, key, hash);
    if (!entry->hash) {
        *entry = (Entry){hash, key};
        map->count++;
    }
    return &entry->value;
}
