/* Kernels for the plainest spellings of numbers and dates, which fill most files. Each writes an integer for every
 * cell, or 0 and a 1 in `doubts` for a cell that is spelled any other way, a NULL one too. They return whether there
 * is a doubt. The cells' block must also have 32 readable bytes before it. */
#pragma once
#include "engine/vector/column_builder.h"

enum { MOST_CELLS = 1024, MOST_PLAIN_SCALE = 7 };

/* An optional minus, digits with no leading zero and, unless it is 0, exactly `scale` decimals: 16 digits at most. */
bool plain_numbers(const Slices *cells, int scale, int64_t *out, uint8_t *doubts);
/* YYYY-MM-DD. */
bool plain_dates(const Slices *cells, int64_t *out, uint8_t *doubts);

/* One such number with up to `scale` decimals, padded to that many. */
bool plain_decimal(Text cell, int scale, int64_t *out);
