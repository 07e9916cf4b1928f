/* Transactions over snapshots. The committed state is one immutable Snapshot; a transaction starts from it (its base)
 * and builds a private view. To commit, or to begin a statement under READ COMMITTED, is to replay the difference
 * between base and view on the latest snapshot.
 *
 * Readers take no locks. A writer locks the table against DDL, changes its view, and then looks at the views of the
 * table's other writers, so of two that conflict the later one always notices. It undoes its statement, waits for the
 * other, and runs the statement again. Unless they take a Transaction, these functions use cx->transaction. */
#pragma once
#include "engine/storage/table.h"
#include "engine/storage/tree.h"
#include <pthread.h>

typedef struct Store Store;

typedef struct Snapshot {
    Shared shared;
    const Tree *catalog; /* the keys with major part 0 are OIDs, whose values are stored; the rest are catalog/'s */
    const Tree *tables;  /* by OID */
} Snapshot;

const Snapshot *snapshot_make(Arena *holder, const Tree *catalog, const Tree *tables);

static inline const Table *snapshot_table(const Snapshot *snapshot, Oid oid)
{
    return tree_get(snapshot->tables, (TreeKey){0, oid});
}

/* Rows held by SELECT ... FOR UPDATE or FOR SHARE. */
typedef struct RowLocks {
    Shared shared;
    const struct RowLocks *earlier;
    Oid table;
    bool exclusive;
    size_t count;
    int64_t ids[]; /* ascending */
} RowLocks;

/* All that a transaction has done. Each member is a counted reference, or NULL. */
typedef struct Workspace {
    const Snapshot *base, *view;
    const RowLocks *row_locks;
} Workspace;

typedef enum { ISOLATION_READ_COMMITTED, ISOLATION_REPEATABLE_READ, ISOLATION_SERIALIZABLE } Isolation;

typedef struct LockKey {
    enum { LOCK_OBJECT, LOCK_NAME, LOCK_ADVISORY, LOCK_ADVISORY_PAIR } space;
    uint64_t id;
} LockKey;

/* Another transaction as it was at one moment. It moves on to a new turn whenever it gives anything up. */
typedef struct Blocker {
    LockKey key; /* one that it holds */
    uint64_t turn;
    int64_t until;    /* if it only has the right of way: when that ends, on clock_nanoseconds() */
    uint64_t attempt; /* if its latest statement might yet be undone and run again: which run that was */
} Blocker;

/* One for each session, used again for each of its transactions. */
typedef struct Transaction {
    Store *store;
    int32_t session; /* its number, for reports */
    Isolation isolation;
    bool read_only;
    int64_t lock_timeout;  /* nanoseconds; 0 for none */
    bool pinned;           /* its snapshot no longer moves, since a statement has read data above READ COMMITTED */
    struct Commit *commit; /* between the two steps */
    Arena arena;           /* freed when the transaction ends */

    const Snapshot *reading;            /* what scans see; held by the statement that is running */
    bool estimates_only;                /* tables' statistics leave out exact facts, so that a plan survives writes */
    bool must_retry;                    /* the statement failed only because it met another transaction */
    Oid contended;                      /* the table in which it met it over a row, or 0 */
    bool used_sequence;                 /* a value that it took is not yet safe on disk */
    LIST(Oid) tables_read;              /* under SERIALIZABLE */
    struct LockRequests *lock_requests; /* commands/: while a statement that locks rows runs */
    struct Deferrals *deferrals;        /* commands/: constraints to check at the end; in `arena` */

    /* While it holds locks, other threads read these under the store's mutex. */
    Workspace work;
    struct Holding *locks, *session_locks;
    uint64_t turn, attempt;
    Blocker blocker; /* that it waits for, or is about to; turn 0 for none */
    _Atomic bool waiting;
    struct Transaction *next_waiter;
    pthread_cond_t woken;
} Transaction;

void transaction_init(Transaction *transaction, Store *store);
/* Rolls back, and gives up the session's locks. */
void transaction_destroy(Transaction *transaction);

/* Call before each statement. Brings the view up to date unless the snapshot is pinned. */
void transaction_refresh(Context *cx);
/* A commit has two steps. If it is still under way after the first, wake() will be called on another thread when it
 * is done; that is optional. The second waits for it, and succeeds if the changes are on disk and visible. Either way
 * the transaction is then over. */
void transaction_begin_commit(Context *cx, void (*wake)(void *waiter), void *waiter);
bool transaction_is_committing(const Transaction *transaction);
MUST_USE bool transaction_end_commit(Context *cx);
void transaction_rollback(Transaction *transaction);

typedef struct Savepoint {
    Workspace work;
    const struct Holding *locks;
} Savepoint;
Savepoint savepoint_take(const Transaction *transaction);
void savepoint_release(Savepoint *savepoint);
/* To run a statement again, the locks taken since are kept. */
void transaction_restore(Transaction *transaction, const Savepoint *savepoint, bool to_retry);

/* These change the view. A NULL table drops it. */
void transaction_set_catalog(Context *cx, const Tree *catalog);
void transaction_set_table(Context *cx, Oid oid, const Table *table);
void transaction_lock_rows(Context *cx, Oid table, RowIds ids, bool exclusive);
void transaction_note_read(Transaction *transaction, Oid table);

/* The committed state, held by cx->arena. */
const Snapshot *transaction_latest(Context *cx);

/* These fail the statement: because something that it relies on has been changed since its snapshot, which is 40001
 * if that is pinned; or because it must wait for another transaction. */
bool transaction_fail_stale(Context *cx);
bool transaction_fail_blocked(Context *cx, Blocker blocker);
/* After a failure with `must_retry`, once the statement is undone: waits for its blocker, if it had one.
 * `wasted` is how many nanoseconds it has spent on attempts so far. */
MUST_USE bool transaction_await_retry(Context *cx, int64_t wasted);
