/* Random columns in every form, for tests that compare vector code with the obvious loop. */
#pragma once
#include "engine/vector/batch.h"

typedef enum {
    SAMPLE_TINY_INTS,
    SAMPLE_SHORT_INTS,
    SAMPLE_MEDIUM_INTS,
    SAMPLE_SPARSE_INTS,
    SAMPLE_FLOATS,
    SAMPLE_PRICES,         /* numerics of one scale */
    SAMPLE_MIXED_NUMERICS, /* the same values at several scales */
    SAMPLE_TEXTS,
    SAMPLE_CODED_TEXTS, /* the same values through a dictionary */
    SAMPLE_KIND_COUNT
} SampleKind;

/* n rows with many repeats, in the test's arena. */
Vector random_vector(SampleKind kind, size_t n, bool with_nulls);
/* As ORDER BY compares two rows, with NULL last. */
int compare_vector_rows(const Vector *a, size_t a_row, const Vector *b, size_t b_row);
/* Lowers cpu_isa to the next instruction set. False when all have been tried. */
bool next_isa(void);
