/* What the optimizer knows of a table. Exact facts come from the chunks' summaries each time. Estimates take a pass
 * over a column, so versions of a table share them until much of it has changed. */
#pragma once
#include "engine/plan/relation.h"
#include "engine/storage/table.h"

/* Nothing measured yet, for a table of this size. */
Estimates *estimates_create(Arena *holder, const Table *table);
bool estimates_are_current(const Estimates *estimates, const Table *table);

/* In cx->arena, for the columns of the request. */
const Statistics *table_statistics(Context *cx, const Table *table, const ScanRequest *request, bool with_exact_facts);
