/* Runs one Write: reads its changes, checks each row, and applies them all to the table at once. */
#pragma once
#include "engine/commands/stand_in.h"
#include "engine/commands/table_rules.h"

typedef struct Writer {
    const Write *write;
    const TableRules *rules;
    Query changes, conflict_changes, returning;
    StandIn *conflicts, *written, *result;
    bool runs_functions; /* its plans may write too */
} Writer;

/* What a run did, for the constraints that are checked when the statement ends. */
typedef struct Written {
    const TableRules *rules;
    const bool *assigned; /* the columns that it may have changed, if it only updated; else NULL */
    const Table *before, *after;
    RowIds deleted;  /* ascending; updated rows too. These two only if a foreign key refers to the table */
    RowIds replaced; /* for each added row, the one that it replaces or -1; empty if it only inserted */
    uint64_t count;
} Written;

/* Two steps, since one write may read the result of another. */
Writer *writer_create(Context *cx, const Write *write, StandIns *stand_ins);
MUST_USE bool writer_prepare(Context *cx, Writer *writer, StandIns stand_ins);

MUST_USE bool writer_lock(Context *cx, const Writer *writer);
MUST_USE bool writer_run(Context *cx, Writer *writer, const ExecutionOptions *options, Written *written);
/* Instead of running the changes: inserts these whole rows. */
MUST_USE bool writer_insert(Context *cx, const Writer *writer, SegmentList rows, Written *written);

/* The new rows in a batch of changes. */
static inline Batch *changed_values(Arena *arena, const Writer *writer, const Batch *changes)
{
    return MAKE(arena, Batch, arena, changes->count, writer->rules->columns.count, changes->columns + CHANGE_VALUES);
}

/* ON CONFLICT, for writer.c. A resolver lives in cx->arena, and takes conflicts' row ids from `table`. */
typedef struct ConflictResolver ConflictResolver;
ConflictResolver *conflict_resolver_create(Context *cx, Writer *writer, const Table *table,
                                           const ExecutionOptions *options);
/* The changes, in the same order, that take the place of a batch of proposed inserts. NULL after an error. */
Batch *conflicts_resolve(Context *cx, ConflictResolver *resolver, Batch *proposed);
bool fail_row_affected_twice(Context *cx, const char *command);
