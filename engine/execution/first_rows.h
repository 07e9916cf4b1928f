/* Picks out the first row for each key, keeping their order. While the keys fit memory, a row is judged as it comes.
 * After that, rows are set aside, to be judged together. One thread uses it at a time. */
#pragma once
#include "engine/execution/rows.h"

typedef struct FirstRows FirstRows;

/* `keys` gives their types. `expected_rows` is as for a GroupTable. */
FirstRows *first_rows_create(Arena *arena, ExprList keys, double expected_rows);
/* Narrows *rows to those that are known to be first; NULL for none. The keys are the first columns of `keys`. */
MUST_USE bool first_rows_add(FirstRows *firsts, Context *cx, Batch *keys, Batch **rows);

/* Judges the rows that were set aside, and says how many batches of them there have been. More may then be added, but
 * each judging reads the keys of all. */
MUST_USE bool first_rows_judge(FirstRows *firsts, Context *cx, size_t *late_batches);
/* The first rows in one of those, in cx->arena. There may be none. */
MUST_USE Batch *first_rows_late(const FirstRows *firsts, Context *cx, size_t number);
