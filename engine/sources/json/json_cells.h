/* The types of JSON values, and their decoding. */
#pragma once
#include "engine/sources/json/tokens.h"
#include "engine/sources/text/table.h"

/* One key's values in some records, as they are written. A row whose kind is TOKEN_NULL may have any place. */
typedef struct JsonCells {
    uint32_t starts[MOST_CELLS], lengths[MOST_CELLS];
    uint8_t kinds[MOST_CELLS];
} JsonCells;

Evidence json_evidence_start(const Spelling *spelling);
/* Scalars of one kind have a type of their own, arrays of those are arrays of it, and anything else is jsonb. */
Reading json_reading(const Evidence *evidence, const Spelling *spelling);
/* As TextFormat.decode. It changes the cells, and takes the escapes out of their text in place. */
MUST_USE bool json_cells_decode(Context *cx, const Reading *reading, char *base, JsonCells *cells, size_t count,
                                Misfits *misfits, Decoded *decoded);
