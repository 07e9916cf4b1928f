/* A vector that grows, changing its form when new rows need it. It copies the bytes that are not lasting. */
#pragma once
#include "engine/vector/vector.h"

typedef struct ColumnBuffer {
    Arena *arena;
    Vector vector; /* the rows so far; appending may move them */
    size_t count, capacity;
    bool has_value; /* a row is not NULL */
} ColumnBuffer;

ColumnBuffer column_buffer_make(Arena *arena, const Type *type);
ColumnBuffer column_buffer_with_room(Arena *arena, const Type *type, size_t rows);
void column_buffer_append(ColumnBuffer *buffer, const Vector *rows, size_t n);
