/* Sort keys as a series of levels. A level turns each row into a 64-bit code whose order is the rows' order as far
 * as it goes; rows with equal codes go on to the next. */
#pragma once
#include "engine/base/radix_sort.h"
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"

typedef enum {
    FIELD_NULL,    /* one bit */
    FIELD_INT,     /* as many bits as the range needs */
    FIELD_FLOAT,   /* or a numeric's nearest float, followed by a FIELD_COMPARE */
    FIELD_TEXT,    /* seven bytes at a time, with the count of those left */
    FIELD_COMPARE, /* has no code: the type's compare() decides */
} FieldKind;

typedef struct SortField {
    FieldKind kind;
    unsigned bits;
    Vector vector;
    bool descending; /* FIELD_NULL: NULLs come first */
} SortField;
typedef LIST(SortField) SortFields;

typedef struct SortLevel {
    size_t field;
    size_t offset; /* into the text of a FIELD_TEXT */
} SortLevel;

SortFields sort_fields(Arena *arena, const Rows *rows, SortOrders order);
/* Sets the items' codes for a level that does not start with a FIELD_COMPARE. */
void sort_encode(SortFields fields, SortLevel level, SortItem *items, size_t n);
/* The level for rows that shared this code. Its field is past the last when they are equal. */
SortLevel sort_next_level(SortFields fields, SortLevel level, uint64_t code);
/* The order of two rows by a FIELD_COMPARE. */
int sort_compare(const SortField *field, uint32_t a, uint32_t b);
