/* A position in a result, whose rows come from an execution as they are needed, or are all there already. */
#pragma once
#include "engine/commands/command.h"

typedef enum {
    KEEP_NOTHING,
    KEEP_WHILE_SMALL, /* it can go back until its rows take too much memory */
    KEEP_ALL,
} Keeping;

typedef struct Cursor {
    Context *cx;          /* that runs the execution, and whose arena holds the cursor */
    Execution *execution; /* NULL once it has ended */
    Keeping keeping;
    BatchList batches; /* those still at hand; they end with row `produced` */
    Arena *kept, *scratch;
    size_t batch_number; /* where the last read was: this batch, */
    int64_t batch_start; /* which starts at this row, from 0 */
    int64_t produced;
    int64_t position; /* as in SQL: 0 before the first row, n on the nth, and one more after the last */
} Cursor;

Cursor cursor_over_execution(Context *cx, Execution *execution, Keeping keeping);
Cursor cursor_over_rows(Context *cx, BatchList rows);

/* Errors go to cursor->cx. Up to `limit` rows after the position, valid until the next call; NULL at the end. */
MUST_USE bool cursor_next(Cursor *cursor, uint64_t limit, Batch **batch);
/* Runs the execution to its end, keeping the rows. */
MUST_USE bool cursor_exhaust(Cursor *cursor);
/* FETCH or MOVE. Adds copies of the rows, in the arena, unless it only moves. */
MUST_USE bool cursor_fetch(Cursor *cursor, const Statement *fetch, Arena *arena, BatchList *rows, uint64_t *count);
