/* Values whose bytes lie in one block. */
#include "engine/vector/convert.h"

size_t values_heap_size(const Type *type, const Value *values, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; type->storage != STORAGE_FIXED && i < count; i++) {
        if (type->storage == STORAGE_BYTES)
            bytes += values[i].text.length;
        else if (numeric_form(values[i].numeric) == NUMERIC_BIG)
            bytes += round_up(numeric_big_bytes(values[i].numeric).length, sizeof(uint64_t));
    }
    return bytes;
}

void values_pack(const Type *type, Value *out, char *heap, const Value *values, size_t count)
{
    memcpy(out, values, count * sizeof(Value));
    for (size_t i = 0; type->storage != STORAGE_FIXED && i < count; i++) {
        if (type->storage == STORAGE_BYTES) {
            Text *text = &out[i].text;
            text->data = text->length ? memcpy(heap, text->data, text->length) : heap;
            heap += text->length;
        } else if (numeric_form(values[i].numeric) == NUMERIC_BIG) {
            Text bytes = numeric_big_bytes(values[i].numeric);
            out[i].numeric.high = (uintptr_t)memcpy(heap, bytes.data, bytes.length);
            heap += round_up(bytes.length, sizeof(uint64_t));
        }
    }
}

void values_relocate(const Type *type, Value *values, size_t count, uintptr_t distance)
{
    for (size_t i = 0; type->storage != STORAGE_FIXED && i < count; i++) {
        if (type->storage == STORAGE_BYTES)
            values[i].text.data = (const char *)((uintptr_t)values[i].text.data + distance);
        else if (numeric_form(values[i].numeric) == NUMERIC_BIG)
            values[i].numeric.high += distance;
    }
}
