/* The insides of the journal, shared by the files that implement it. */
#pragma once
#include "engine/storage/counters.h"
#include "engine/storage/journal.h"
#include "engine/storage/piece.h"
#include <sqlite3.h>

typedef enum {
    SQL_BEGIN,
    SQL_COMMIT,
    SQL_PUT_ENTRY,
    SQL_DELETE_ENTRY,
    SQL_LIST_ENTRIES,
    SQL_PUT_COUNTER,
    SQL_DELETE_COUNTER,
    SQL_LIST_COUNTERS,
    SQL_ADD_PIECE,
    SQL_READ_PIECE,
    SQL_LIST_PIECES,
    SQL_DELETE_PIECE,
    SQL_DELETE_TABLE,
    SQL_COUNT
} Sql;

/* A piece without its contents. */
typedef struct PieceEntry {
    int64_t number;
    Oid table;
    int64_t file, bytes;
} PieceEntry;
typedef LIST(PieceEntry) PieceEntries;

struct Journal {
    Store *store;
    JournalOptions options;
    int folder; /* locked */
    DataFiles files;

    pthread_mutex_t checkpoint_mutex; /* one runs at a time */
    pthread_mutex_t mutex;            /* for the rest; held from journal_begin() to journal_end() */
    sqlite3 *database;
    sqlite3_stmt *statements[SQL_COUNT];
    int64_t last_piece; /* numbers are never used again, so that a checkpoint knows its pieces by them */
    bool started;
    uint64_t commits;
    PieceEntries at_start; /* by table; only while the folder is read */
    struct Group *group;   /* the commit that is being written */

    int64_t backlog; /* roughly, the bytes that a checkpoint would tidy */
    pthread_t checkpointer;
    pthread_cond_t work_due;
    bool has_checkpointer, stopping;
    Supervisor supervisor;
};

/* folder.c. A statement is ready for new bindings. Running it resets it, unless it has a row. */
sqlite3_stmt *sql_statement(Journal *journal, Sql sql);
MUST_USE bool sql_run(Journal *journal, Context *cx, sqlite3_stmt *statement);
MUST_USE bool sql_next(Journal *journal, Context *cx, sqlite3_stmt *statement, bool *has_row);
/* Abandons the SQLite transaction, if one is open. */
void sql_roll_back(Journal *journal);
/* Makes later commits quicker, if it can. */
void sql_lengthen_log(Journal *journal);
/* An empty definition deletes the entry. */
MUST_USE bool entries_put(Journal *journal, Context *cx, Oid oid, Text definition);
MUST_USE bool pieces_add(Journal *journal, Context *cx, Oid table, const Piece *piece);
/* It is in cx->arena. */
MUST_USE bool pieces_read(Journal *journal, Context *cx, int64_t number, Piece *piece);
/* By table, and then by number. */
MUST_USE bool pieces_list(Journal *journal, Context *cx, PieceEntries *entries);
MUST_USE bool counters_save(Journal *journal, Context *cx, CounterMarks marks, bool with_next_oid);

/* checkpoint.c */
enum { CHECKPOINT_BYTES = 8 << 20, SMALL_FILE_BYTES = 2 << 20, PIECE_OVERHEAD_BYTES = 256 };
MUST_USE bool checkpointer_start(Journal *journal, Context *cx);
void checkpointer_stop(Journal *journal);
/* With the mutex held. */
void checkpointer_note(Journal *journal, int64_t backlog);
