/* Numbers distinct byte strings from 0, in the order in which they are first seen. Made for short strings that
 * repeat: up to STRING_KEY_BYTES are found with no call and no branch on their length. */
#pragma once
#include "engine/base/hash.h"
#include "engine/types/value.h"

enum { STRING_KEY_BYTES = 24 };

/* Three overlapping words that hold all of a short string. For a long one, `middle` is its hash. */
typedef struct StringKey {
    uint64_t head, middle, tail, length;
} StringKey;

typedef struct StringTable {
    Arena *arena;
    Value *values; /* copies of the strings, by number */
    StringKey *keys;
    size_t count;
    uint32_t *slots; /* 1 + a number, or 0 when free */
    unsigned shift;  /* from a hash to a slot */
} StringTable;

StringTable string_table_make(Arena *arena);
uint32_t string_table_insert(StringTable *table, const StringKey *key, const char *bytes);

INLINE uint64_t load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof(word));
    return word;
}

INLINE size_t string_key_slot(const StringKey *key, unsigned shift)
{
    uint64_t mixed = (key->head + key->length) * 0x9e3779b97f4a7c15U + key->middle * 0xc2b2ae3d27d4eb4fU;
    mixed += (key->tail ^ key->tail >> 29) * 0xd6e8feb86659fd93U;
    return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U >> shift;
}

/* The number of a string, at which eight bytes may be read however short it is. */
INLINE uint32_t string_table_number_padded(StringTable *table, const char *bytes, size_t length)
{
    static const uint64_t masks[] = {
        0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff, UINT64_MAX};
    size_t in_head = MIN(length, 8), last = length - in_head;
    uint64_t mask = masks[in_head];
    StringKey key = {load_word(bytes) & mask, load_word(bytes + last / 2) & mask, load_word(bytes + last) & mask,
                     length};
    if (UNLIKELY(length > STRING_KEY_BYTES))
        key.middle = hash_bytes(bytes, length);
    for (size_t slot = string_key_slot(&key, table->shift);; slot = (slot + 1) & (UINT64_MAX >> table->shift)) {
        if (UNLIKELY(!table->slots[slot])) {
            StringKey fresh = key; /* so that `key` stays in registers */
            return string_table_insert(table, &fresh, bytes);
        }
        uint32_t number = table->slots[slot] - 1;
        const StringKey *held = &table->keys[number];
        uint64_t difference =
            (held->head ^ key.head) | (held->middle ^ key.middle) | (held->tail ^ key.tail) | (held->length ^ length);
        if (LIKELY(!difference) &&
            (LIKELY(length <= STRING_KEY_BYTES) || memcmp(table->values[number].text.data, bytes, length) == 0))
            return number;
    }
}

uint32_t string_table_number(StringTable *table, Text text);
