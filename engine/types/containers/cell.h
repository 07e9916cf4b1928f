/* What arrays and records share: values laid out inside them, and elements of their text and binary forms. */
#pragma once
#include "engine/base/ascii.h"
#include "engine/base/bytes.h"
#include "engine/types/type.h"

/* The size of every cell of a storage class; 0 if it varies. */
static inline size_t cell_fixed_size(Storage storage)
{
    return storage == STORAGE_INT || storage == STORAGE_FLOAT ? 8 : storage == STORAGE_FIXED ? 16 : 0;
}

/* A numeric is its `low` word, then its `high` word or the bytes that this points to. */
static inline size_t cell_size(Storage storage, Value value)
{
    if (storage == STORAGE_BYTES)
        return value.text.length;
    if (storage != STORAGE_NUMERIC)
        return cell_fixed_size(storage);
    return 8 + (numeric_form(value.numeric) == NUMERIC_BIG ? numeric_big_bytes(value.numeric).length : 8);
}

/* Returns the cell's size. */
static inline size_t cell_write(Storage storage, Value value, char *out)
{
    size_t size = cell_size(storage, value);
    if (storage == STORAGE_NUMERIC && numeric_form(value.numeric) == NUMERIC_BIG) {
        memcpy(out, &value.numeric.low, 8);
        memcpy(out + 8, numeric_big_bytes(value.numeric).data, size - 8);
    } else {
        put_bytes(out, (Text){storage == STORAGE_BYTES ? value.text.data : (const char *)&value, size});
    }
    return size;
}

/* The value may point into the cell. */
static inline Value cell_read(Storage storage, Text cell)
{
    Value value = value_int(0);
    if (storage == STORAGE_BYTES)
        return value_text(cell);
    if (cell_fixed_size(storage) == 8) {
        memcpy(&value, cell.data, 8);
        return value;
    }
    memcpy(&value, cell.data, 16);
    if (storage == STORAGE_NUMERIC && numeric_form(value.numeric) == NUMERIC_BIG)
        value.numeric.high = (uintptr_t)(cell.data + 8);
    return value;
}

static inline uint32_t load_uint32(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof(word));
    return word;
}

/* Elements are ordered with NULL last, and equal to NULL. */
int element_compare(const Type *type, Datum a, Datum b);
uint64_t element_hash(const Type *type, Datum datum);

/* Puts what was written from `start` on in double quotes if it is empty or has white space, a comma or one of the
 * two or more `brackets`, or if `always`. A quote inside gets `quote_escape` before it, and a backslash is doubled. */
void element_quote(Buffer *out, size_t start, const char *brackets, char quote_escape, bool always);

/* Takes a field or a bound off the front, up to one of `ends` outside quotes. False if nothing ends it. */
bool element_take_text(Text *rest, const char *ends, Buffer *field);

/* These read from the front of a binary form, and move past what they read. */
bool take_int32(Text *bytes, int32_t *result);
/* A length, which is -1 for NULL, and that many bytes. */
MUST_USE bool element_receive(Context *cx, const Type *type, int32_t typmod, Text *bytes, Datum *result);
MUST_USE bool element_send(Context *cx, const Type *type, Datum datum, Buffer *out);
