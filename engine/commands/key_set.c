#include "engine/commands/key_set.h"
#include "engine/base/hash.h"

typedef struct KeySlot {
    int64_t code;
    size_t after; /* 1 + the key's number; 0 in an empty slot */
} KeySlot;

ptrdiff_t key_set_find(const KeySet *set, const Datum *key)
{
    int64_t code;
    if (set->count == 0 || !index_code(set->shape, key, &code))
        return -1;
    for (size_t at = hash_int((uint64_t)code);; at++) {
        KeySlot slot = set->slots[at & (set->capacity - 1)];
        if (!slot.after || (slot.code == code && index_keys_equal(set->shape, key, key_set_key(set, slot.after - 1))))
            return (ptrdiff_t)slot.after - 1;
    }
}

static void place(KeySet *set, KeySlot slot)
{
    size_t at = hash_int((uint64_t)slot.code);
    while (set->slots[at & (set->capacity - 1)].after)
        at++;
    set->slots[at & (set->capacity - 1)] = slot;
}

bool key_set_add(KeySet *set, const Datum *key)
{
    int64_t code;
    if (!index_code(set->shape, key, &code))
        return false;
    if (2 * set->count >= set->capacity) {
        KeySet old = *set;
        set->capacity = MAX(4 * old.capacity, 8);
        set->slots = NEW_ARRAY(set->arena, KeySlot, set->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].after)
                place(set, old.slots[i]);
    }
    for (size_t i = 0; i < set->shape->width; i++)
        list_push(set->arena, &set->datums,
                  key[i].is_null ? DATUM_NULL : (Datum){value_copy(set->arena, set->shape->types[i], key[i].value)});
    place(set, (KeySlot){code, ++set->count});
    return true;
}
