/* Reading FlatBuffers that need no trust. What lies out of bounds reads as absent, and marks the buffer as broken. */
#pragma once
#include "engine/base/text.h"

typedef struct FlatBuffer {
    Text bytes;
    bool is_broken;
} FlatBuffer;

/* A table or a vector. An absent one is at 0, and has no fields or elements. */
typedef struct Flat {
    FlatBuffer *buffer;
    size_t at;
} Flat;

Flat flat_root(FlatBuffer *buffer);
/* A table's fields go by their number in its definition, from 0. */
int64_t flat_integer(Flat table, size_t field, size_t size, int64_t absent);
Flat flat_child(Flat table, size_t field);

size_t flat_count(Flat vector, size_t element_size);
Flat flat_table_at(Flat vector, size_t index);
/* For a vector of structs of 64-bit integers: the integer at this place among all of them. */
int64_t flat_word_at(Flat vector, size_t index);
