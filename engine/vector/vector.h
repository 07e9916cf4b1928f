/* A column of values in one of a few physical forms. The form is chosen for each vector at run time, from the data:
 * a bigint column may arrive as 8-bit integers in one batch and as 32-bit ones in the next.
 * A vector is immutable, and does not know its length. Its arrays are followed by LANE_SLACK readable bytes. */
#pragma once
#include "engine/types/type.h"

enum { BATCH_ROWS = 4096 }; /* the most rows in a batch */

/* Distinct, non-NULL values of a STORAGE_BYTES type. Immutable, and never empty. */
typedef struct Dictionary {
    uint64_t id; /* from dictionary_new_id(): equal ids mean equal codes */
    size_t count;
    const Value *values;
    const uint64_t *hashes; /* type->hash() of each value */
    bool sorted;            /* codes are in the order of their values */
} Dictionary;
uint64_t dictionary_new_id(void);

typedef enum {
    VECTOR_INT,        /* signed integers of `width` bytes: any STORAGE_INT type, or numerics that share `scale` */
    VECTOR_FLOAT,      /* doubles: every STORAGE_FLOAT vector */
    VECTOR_VALUE,      /* Values: the other storage classes */
    VECTOR_DICTIONARY, /* signed codes of `width` bytes into `dictionary` */
    VECTOR_PACKED,     /* row i is heap[data[i] .. data[i + 1]), with uint32_t offsets; in segments only */
} VectorForm;

typedef struct Vector {
    const Type *type;
    VectorForm form;
    uint8_t width; /* bytes in an element of `data` */
    bool constant; /* element 0 stands for every row; only among a kernel's arguments, never in a batch */
    bool lasting;  /* the bytes and dictionary that its values point to outlive the query, so they need no copy */
    int16_t scale; /* of a numeric held as integers: the value is element / 10^scale, and shows `scale` decimals */
    const void *data;
    const uint8_t *nulls; /* 1 for a NULL row, else 0; may be NULL when no row is. A NULL row's Value is all zeros */
    int64_t min, max;     /* bounds on integers or codes, those in NULL rows too; not always tight */
    const Dictionary *dictionary;
    const char *heap;
} Vector;

/* Runs the statement with `Lane` defined as the signed integer type of that many bytes. */
#define WITH_WIDTH(width, Lane, ...) \
    do {                             \
        switch (width) {             \
        case 1: {                    \
            typedef int8_t Lane;     \
            __VA_ARGS__;             \
        } break;                     \
        case 2: {                    \
            typedef int16_t Lane;    \
            __VA_ARGS__;             \
        } break;                     \
        case 4: {                    \
            typedef int32_t Lane;    \
            __VA_ARGS__;             \
        } break;                     \
        default: {                   \
            typedef int64_t Lane;    \
            __VA_ARGS__;             \
        }                            \
        }                            \
    } while (0)

/* The fewest bytes that hold every integer in the range. */
static inline uint8_t width_for(int64_t min, int64_t max)
{
    if (min >= INT16_MIN && max <= INT16_MAX)
        return min >= INT8_MIN && max <= INT8_MAX ? 1 : 2;
    return min >= INT32_MIN && max <= INT32_MAX ? 4 : 8;
}

static inline bool vector_has_ints(const Vector *vector)
{
    return vector->form == VECTOR_INT || vector->form == VECTOR_DICTIONARY;
}

static inline bool vector_is_null(const Vector *vector, size_t row)
{
    return vector->nulls && vector->nulls[vector->constant ? 0 : row];
}

/* The integer or code in a row. */
static inline int64_t vector_int(const Vector *vector, size_t row)
{
    row = vector->constant ? 0 : row;
    WITH_WIDTH(vector->width, Lane, return ((const Lane *)vector->data)[row]);
}

/* One row of a vector in any form. The value of a NULL row means nothing. */
static inline Value vector_value(const Vector *vector, size_t row)
{
    row = vector->constant ? 0 : row;
    switch (vector->form) {
    case VECTOR_INT:
        if (vector->type->storage == STORAGE_NUMERIC)
            return value_numeric(numeric_inline(vector_int(vector, row), vector->scale));
        return value_int(vector_int(vector, row));
    case VECTOR_FLOAT:
        return value_float(((const double *)vector->data)[row]);
    case VECTOR_DICTIONARY:
        return vector->dictionary->values[vector_int(vector, row)];
    case VECTOR_PACKED: {
        const uint32_t *offsets = vector->data;
        return value_text((Text){vector->heap + offsets[row], offsets[row + 1] - offsets[row]});
    }
    default:
        return ((const Value *)vector->data)[row];
    }
}

static inline Datum vector_datum(const Vector *vector, size_t row)
{
    return vector_is_null(vector, row) ? DATUM_NULL : (Datum){vector_value(vector, row)};
}

/* These wrap an array without copying it. */
static inline Vector vector_of_ints(const Type *type, const void *data, uint8_t width, int64_t min, int64_t max)
{
    return (Vector){.type = type, .form = VECTOR_INT, .width = width, .data = data, .min = min, .max = max};
}

static inline Vector vector_of_floats(const Type *type, const double *data)
{
    return (Vector){.type = type, .form = VECTOR_FLOAT, .width = sizeof(double), .data = data};
}

static inline Vector vector_of_values(const Type *type, const Value *data)
{
    return (Vector){.type = type, .form = VECTOR_VALUE, .width = sizeof(Value), .data = data};
}

/* The rows from `first` on. */
static inline Vector vector_slice(const Vector *vector, size_t first)
{
    Vector slice = *vector;
    if (!vector->constant) {
        slice.data = (const char *)vector->data + first * vector->width;
        slice.nulls = vector->nulls ? vector->nulls + first : NULL;
    }
    return slice;
}

/* What follows allocates in the arena, and returns its input where that already is the answer. */

/* The best form for these values: narrow integers where they allow it. The bytes they point to are not copied.
 * `nulls` may be NULL. Needs no slack after either array, and keeps neither. */
Vector vector_from_values(Arena *arena, const Type *type, const Value *values, const uint8_t *nulls, size_t n);
/* The same for every `stride`th of these datums. */
Vector vector_from_datums(Arena *arena, const Type *type, const Datum *datums, size_t stride, size_t n);
/* A `constant` vector, and the same value written out n times. */
Vector vector_constant(Arena *arena, const Type *type, Datum datum);
Vector vector_repeat(Arena *arena, const Type *type, Datum datum, size_t n);
/* In a form that a batch may hold: neither constant nor packed. */
Vector vector_flatten(Arena *arena, const Vector *vector, size_t n);
/* n Values, for any form and storage class. */
const Value *vector_values(Arena *arena, const Vector *vector, size_t n);
/* Integers or codes at another width, which must hold their range. */
Vector vector_resize(Arena *arena, const Vector *vector, size_t n, uint8_t width);
/* Sets min and max of integers or codes to those of the n rows. */
void vector_measure(Vector *vector, size_t n);
/* A vector of these n integers, with their own min and max. */
Vector vector_of_measured_ints(const Type *type, const void *data, uint8_t width, size_t n);
/* The rows named by `rows`, in that order. */
Vector vector_gather(Arena *arena, const Vector *vector, const uint32_t *rows, size_t n);
/* A copy that points only into the arena, and to lasting bytes. */
Vector vector_copy(Arena *arena, const Vector *vector, size_t n);
/* The rows of several vectors of one type, end to end, in the narrowest form that holds them all.
 * Bytes that values point to are not copied. `counts` gives each one's length. */
Vector vector_concatenate(Arena *arena, const Type *type, const Vector *parts, const size_t *counts, size_t n_parts);
/* Rows that are NULL in either; NULL if both are. */
const uint8_t *nulls_union(Arena *arena, const uint8_t *a, const uint8_t *b, size_t n);
