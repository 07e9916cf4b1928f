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
    Spool kept;          /* every row so far, unless it keeps nothing */
    Batch *batch;        /* where the last read was; NULL if it has to be read again */
    size_t batch_number; /* among those kept */
    int64_t batch_start; /* its first row, from 0 */
    Arena *loaded, *scratch;
    int64_t produced;
    int64_t position; /* as in SQL: 0 before the first row, n on the nth, and one more after the last */
} Cursor;

Cursor cursor_over_execution(Context *cx, Execution *execution, Keeping keeping);
Cursor cursor_over_rows(Context *cx, Spool rows);

/* Errors go to cursor->cx. Up to `limit` rows after the position, valid until the next call; NULL at the end. */
MUST_USE bool cursor_next(Cursor *cursor, uint64_t limit, Batch **batch);
/* Runs the execution to its end, keeping the rows. */
MUST_USE bool cursor_exhaust(Cursor *cursor);
/* FETCH or MOVE. Adds copies of the rows unless it only moves. */
MUST_USE bool cursor_fetch(Cursor *cursor, const Statement *fetch, Spool *rows, uint64_t *count);
