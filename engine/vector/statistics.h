/* Statistics of columns that are held in chunks (chunk.h). */
#pragma once
#include "engine/vector/chunk.h"

/* The exact facts that the chunks' summaries give, in time proportional to their number. `distinct` is a rough bound.
 * Rows hidden by a delete mask do no harm: every fact also holds for a subset. */
ColumnStatistics column_facts(ChunkList chunks);
/* The same after reading the values: a good `distinct`, and `unique` for unordered keys too. */
ColumnStatistics column_measure(Context *cx, ChunkList chunks);
/* Up to BATCH_ROWS rows spread over the column, the same ones for each column of a table; NULL if it has none.
 * It belongs to cx->arena. */
const Chunk *column_sample(Context *cx, ChunkList chunks);
