/* From cells of text to a vector, for CSV, JSON and COPY alike. */
#pragma once
#include "engine/sources/cells/inference.h"
#include "engine/sources/cells/plain.h"

/* What becomes of a cell that does not fit. With neither pointer set, it is an error. */
typedef struct Misfits {
    Evidence *evidence; /* it is NULL, and this learns of it and of anything else that could change the reading */
    uint8_t *rows;      /* it is NULL, and its row is marked here; the first one's error stays in the context */
    size_t count, first;
    Text first_text;
} Misfits;

/* Up to MOST_CELLS cells of valid UTF-8, with 32 readable bytes before their block. The vector is in cx->arena, and
 * may point into the block. After an error, misfits->first is the cell's row. */
MUST_USE bool cells_decode(Context *cx, const Reading *reading, const Slices *cells, Misfits *misfits, Vector *vector);
/* Records a cell that has just failed to decode; `earlier` is the error that the context had before.
 * False if that ends the decoding. */
MUST_USE bool misfits_add(Context *cx, Misfits *misfits, const Error *earlier, size_t row, Text cell);
/* Decodes one cell. */
MUST_USE bool cell_decode(Context *cx, const Reading *reading, Text cell, Datum *datum);
/* The cells as they are. */
Vector cells_as_text(Arena *arena, const Type *type, const Slices *cells);
/* Shows every cell to the evidence. */
void cells_observe(Evidence *evidence, const Spelling *spelling, const Slices *cells);

static inline Text cell_text(const Slices *cells, size_t row)
{
    return (Text){cells->base + cells->starts[row], cells->lengths[row]};
}
