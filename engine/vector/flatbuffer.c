#include "engine/vector/flatbuffer.h"

enum { OFFSET_BYTES = 4, SLOT_BYTES = 2, FIXED_SLOTS = 2 };

static bool holds(FlatBuffer *buffer, size_t at, size_t size)
{
    bool fits = at <= buffer->bytes.length && size <= buffer->bytes.length - at;
    buffer->is_broken |= !fits;
    return fits;
}

static uint64_t unsigned_at(FlatBuffer *buffer, size_t at, size_t size)
{
    uint64_t value = 0;
    if (holds(buffer, at, size))
        memcpy(&value, buffer->bytes.data + at, size);
    return value;
}

static int64_t signed_at(FlatBuffer *buffer, size_t at, size_t size)
{
    return (int64_t)(unsigned_at(buffer, at, size) << (64 - 8 * size)) >> (64 - 8 * size);
}

static Flat follow(FlatBuffer *buffer, size_t at)
{
    size_t offset = unsigned_at(buffer, at, OFFSET_BYTES);
    return (Flat){buffer, offset ? at + offset : 0};
}

Flat flat_root(FlatBuffer *buffer)
{
    return follow(buffer, 0);
}

/* A table starts with the distance back to its list of slots: the list's size, the table's, and each field's place. */
static size_t field_place(Flat table, size_t field)
{
    if (!table.at)
        return 0;
    size_t slots = table.at - (size_t)signed_at(table.buffer, table.at, OFFSET_BYTES);
    size_t slot = (FIXED_SLOTS + field) * SLOT_BYTES;
    size_t place =
        slot < unsigned_at(table.buffer, slots, SLOT_BYTES) ? unsigned_at(table.buffer, slots + slot, SLOT_BYTES) : 0;
    return place ? table.at + place : 0;
}

int64_t flat_integer(Flat table, size_t field, size_t size, int64_t absent)
{
    size_t place = field_place(table, field);
    return place ? signed_at(table.buffer, place, size) : absent;
}

Flat flat_child(Flat table, size_t field)
{
    size_t place = field_place(table, field);
    return place ? follow(table.buffer, place) : (Flat){table.buffer};
}

size_t flat_count(Flat vector, size_t element_size)
{
    size_t count = vector.at ? unsigned_at(vector.buffer, vector.at, OFFSET_BYTES) : 0;
    return count && holds(vector.buffer, vector.at + OFFSET_BYTES, count * element_size) ? count : 0;
}

Flat flat_table_at(Flat vector, size_t index)
{
    return follow(vector.buffer, vector.at + OFFSET_BYTES + index * OFFSET_BYTES);
}

int64_t flat_word_at(Flat vector, size_t index)
{
    return signed_at(vector.buffer, vector.at + OFFSET_BYTES + index * sizeof(int64_t), sizeof(int64_t));
}
