#include "engine/vector/string_table.h"

enum { FIRST_SLOT_BITS = 8, SLOTS_PER_STRING = 4 };

static size_t slot_count(const StringTable *table)
{
    return (size_t)1 << (64 - table->shift);
}

static void place(StringTable *table, uint32_t number)
{
    size_t slot = string_key_slot(&table->keys[number], table->shift);
    while (table->slots[slot])
        slot = (slot + 1) & (slot_count(table) - 1);
    table->slots[slot] = number + 1;
}

static void *enlarged(Arena *arena, void *items, size_t size, size_t new_size)
{
    void *larger = arena_allocate(arena, new_size);
    if (size) {
        memcpy(larger, items, size);
        arena_release(arena, items);
    }
    return larger;
}

static void resize(StringTable *table, unsigned slot_bits)
{
    Arena *arena = table->arena;
    table->shift = 64 - slot_bits;
    size_t capacity = slot_count(table) / SLOTS_PER_STRING;
    table->values = enlarged(arena, table->values, table->count * sizeof(Value), capacity * sizeof(Value));
    table->keys = enlarged(arena, table->keys, table->count * sizeof(StringKey), capacity * sizeof(StringKey));
    arena_release(arena, table->slots);
    table->slots = NEW_ARRAY(arena, uint32_t, slot_count(table));
    for (uint32_t number = 0; number < table->count; number++)
        place(table, number);
}

StringTable string_table_make(Arena *arena)
{
    StringTable table = {arena};
    resize(&table, FIRST_SLOT_BITS);
    return table;
}

uint32_t string_table_insert(StringTable *table, const StringKey *key, const char *bytes)
{
    if (table->count == slot_count(table) / SLOTS_PER_STRING)
        resize(table, 64 - table->shift + 2);
    uint32_t number = (uint32_t)table->count;
    table->values[number] = value_text(text_copy(table->arena, (Text){bytes, key->length}));
    table->keys[number] = *key;
    table->count++;
    place(table, number);
    return number;
}

uint32_t string_table_number(StringTable *table, Text text)
{
    char padded[sizeof(uint64_t)] = {0};
    if (text.length < sizeof(padded))
        text.data = text.length ? memcpy(padded, text.data, text.length) : padded;
    return string_table_number_padded(table, text.data, text.length);
}
