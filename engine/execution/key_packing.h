/* Several integer or dictionary keys as one small integer, when their ranges allow it. Such a code can index an
 * array, and needs no comparison of the keys themselves. */
#pragma once
#include "engine/vector/mask.h"

typedef struct KeyRange {
    Vector coding; /* the form, scale or dictionary, min and max that it covers; no rows */
    bool has_null; /* NULL has a code of its own, after the largest value's */
    uint64_t stride;
} KeyRange;

typedef struct KeyPacking {
    size_t count;
    KeyRange *ranges;
    uint64_t span; /* codes are below this, which itself stands for a row that has none */
} KeyPacking;

/* Sets the strides and the span from the ranges. False if they need more than 63 bits. */
bool key_packing_finish(KeyPacking *packing);
/* Whether every row of the vector has a code in the range. */
bool key_range_covers(const KeyRange *range, const Vector *key);

/* The codes of n rows, as integers of `width` bytes that can hold the span. A row whose key is outside its range,
 * or is NULL without a code for that, gets the span. */
Vector key_packing_encode(Arena *arena, const KeyPacking *packing, const Vector *keys, size_t n, uint8_t width);
