/* From one dictionary's codes to another's. */
#pragma once
#include "engine/vector/vector.h"

/* Writes table[code] for each of n rows of codes. The table has `count` entries, and `out` has the usual slack. */
void recode(uint32_t *out, const Vector *codes, size_t n, const uint32_t *table, size_t count);
