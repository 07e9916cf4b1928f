/* Kernels for the plainest spellings of numbers and dates, which fill most files. Each writes a number for every
 * cell, or 0 and a 1 in `doubts` for a cell that is spelled any other way, a NULL one too. They return whether there
 * is a doubt. The cells' block must also have 32 readable bytes before it. */
#pragma once
#include "engine/vector/column_builder.h"

enum { MOST_CELLS = 1024, MOST_PLAIN_SCALE = 7, MOST_PLAIN_DIGITS = 16 };

/* An optional minus, digits with no leading zero and, unless it is 0, exactly `scale` decimals: 16 digits at most. */
bool plain_numbers(const Slices *cells, int scale, int64_t *out, uint8_t *doubts);
/* The same, slower, with up to `scale` decimals, which are padded to that many. It also takes any bigint but the least.
 */
bool plain_decimals(const Slices *cells, int scale, int64_t *out, uint8_t *doubts);
/* The same spellings, of any scale and up to 17 digits, if the nearest double gives those digits back. */
bool plain_floats(const Slices *cells, double *out, uint8_t *doubts);
/* YYYY-MM-DD. */
bool plain_dates(const Slices *cells, int64_t *out, uint8_t *doubts);
