/* What makes commits last: the data folder.
 *
 * catalpa.db, a SQLite database, holds the catalog, the sequences, and the list of each table's pieces. A piece is what
 * one commit did to one table: the ids of the rows that it deleted, and the rows that it added, which are in the piece
 * itself if they are few and else in a Parquet file under tables/. A file is synced before the commit that names it,
 * so a crash leaves at most files that nothing names, and those are swept at the next start. In the background, a
 * checkpoint folds small pieces and mostly dead files into new files. */
#pragma once
#include "engine/storage/transaction.h"

typedef struct Journal Journal;
typedef struct StagedWrite StagedWrite;

typedef struct JournalOptions {
    const char *folder;
    /* Writes a value of the catalog's tree, or returns false for one that is not stored. */
    bool (*encode_entry)(const void *entry, Buffer *out);
    void (*log)(Severity severity, const char *message); /* optional */
} JournalOptions;

/* Makes the folder if need be, and locks it. The journal lives in cx->arena, which closes it. NULL after an error. */
Journal *journal_open(Context *cx, Store *store, const JournalOptions *options);

/* Reading, before journal_start(). A new folder has no definitions. */
typedef LIST(Text) Definitions;
MUST_USE bool journal_read_catalog(Journal *journal, Context *cx, Definitions *definitions);
MUST_USE bool journal_read_table(Journal *journal, Context *cx, Oid table, Table *draft);
/* Restores these counters, and forgets any others. */
MUST_USE bool journal_read_counters(Journal *journal, Context *cx, const Oid *counters, size_t count);
/* From now on the store's commits go through the journal. Its latest snapshot must be what was read. */
MUST_USE bool journal_start(Journal *journal, Context *cx);
/* Runs a checkpoint now. */
MUST_USE bool journal_checkpoint(Journal *journal, Context *cx);

/* Prepares what cx->transaction must write, on its own thread. *staged is NULL if there is nothing. */
MUST_USE bool journal_stage(Journal *journal, Context *cx, StagedWrite **staged);

/* For the leader of a group commit: begin, record each transaction, commit, publish the new state, and whatever
 * happened, end. `before` is the state that the staged changes were replayed on. */
MUST_USE bool journal_begin(Journal *journal, Context *cx);
MUST_USE bool journal_record(Journal *journal, Context *cx, StagedWrite *staged, const Snapshot *before);
MUST_USE bool journal_commit(Journal *journal, Context *cx);
void journal_end(Journal *journal);
