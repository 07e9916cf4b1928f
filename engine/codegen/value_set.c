#include "engine/codegen/value_set.h"
#include "engine/base/hash.h"

ValueSet value_set_make(Arena *arena, const Type *type, size_t capacity)
{
    size_t slots = (size_t)4 << bit_length(capacity); /* sparse, since most probes miss */
    return (ValueSet){
        .type = type,
        .values = arena_lanes(arena, capacity * sizeof(Value)),
        .hashes = arena_lanes(arena, capacity * sizeof(uint64_t)),
        .slots = NEW_ARRAY(arena, uint32_t, slots),
        .slot_mask = slots - 1,
    };
}

static inline uint64_t hash_of(const Type *type, Value value)
{
    return type->storage == STORAGE_INT ? hash_int((uint64_t)value.integer) : type->hash(type, value);
}

/* The slot that holds the value, or the empty one where it belongs. */
static inline uint32_t *find_slot(const ValueSet *set, Value value, uint64_t hash)
{
    const Type *type = set->type;
    for (size_t at = hash;; at++) {
        uint32_t *slot = &set->slots[at & set->slot_mask];
        /* hash_int() maps no two integers to one hash. */
        if (!*slot || (set->hashes[*slot - 1] == hash &&
                       (type->storage == STORAGE_INT || type->compare(type, set->values[*slot - 1], value) == 0)))
            return slot;
    }
}

size_t value_set_add(ValueSet *set, Value value)
{
    uint64_t hash = hash_of(set->type, value);
    uint32_t *slot = find_slot(set, value, hash);
    if (!*slot) {
        set->values[set->count] = value;
        set->hashes[set->count] = hash;
        *slot = (uint32_t)++set->count;
    }
    return *slot - 1;
}

bool value_set_has(const ValueSet *set, Value value)
{
    return *find_slot(set, value, hash_of(set->type, value)) != 0;
}

const Dictionary *value_set_dictionary(Arena *arena, const ValueSet *set)
{
    assert(set->count > 0 && set->type->storage == STORAGE_BYTES);
    return MAKE(arena, Dictionary, .id = dictionary_new_id(), .count = set->count, .values = set->values,
                .hashes = set->hashes);
}
