/* Locks on tables, catalog objects and names, in PostgreSQL's modes; and waiting, with deadlock detection. */
#pragma once
#include "engine/storage/transaction.h"

typedef enum {
    LOCK_ACCESS_SHARE,
    LOCK_ROW_SHARE,
    LOCK_ROW_EXCLUSIVE,
    LOCK_SHARE_UPDATE_EXCLUSIVE,
    LOCK_SHARE,
    LOCK_SHARE_ROW_EXCLUSIVE,
    LOCK_EXCLUSIVE,
    LOCK_ACCESS_EXCLUSIVE,
} LockMode;

typedef enum {
    LOCK_WAIT = 0,
    LOCK_NO_WAIT = 1 << 0,     /* fail with 55P03 instead */
    LOCK_FOR_SESSION = 1 << 1, /* held until lock_release(), once for each time that it was taken */
} LockOptions;

static inline LockKey lock_key_of(Oid oid)
{
    return (LockKey){LOCK_OBJECT, oid};
}

/* Fails on deadlock (40P01), lock_timeout (55P03) and cancellation. */
MUST_USE bool lock_acquire(Context *cx, LockKey key, LockMode mode, LockOptions options);
/* Holds back transactions that have not written the table yet, until that time or the end of this one. */
void lock_claim_right_of_way(Transaction *transaction, LockKey table, int64_t until);
/* Of a session's lock; false if it is not held. */
bool lock_release(Transaction *transaction, LockKey key, LockMode mode);
void locks_release_session(Transaction *transaction);

typedef struct Rival {
    Blocker blocker;
    const Table *base, *view;
    const RowLocks *row_locks;
} Rival;

/* What others have done to a table, at one moment; held by cx->arena. */
typedef struct Rivals {
    const Table *latest; /* committed; NULL if there is no such table */
    const Rival *items;  /* the transactions that have changed or locked rows of it */
    size_t count;
} Rivals;
Rivals locks_rivals(Context *cx, Oid table);

typedef struct LockReport {
    int32_t session, blocker; /* the one that it waits for, over this lock or anything else; or 0 */
    LockKey key;
    LockMode mode;
    bool granted;
} LockReport;
typedef LIST(LockReport) LockReports;
/* The locks that are held or asked for at one moment, each once, by session. */
LockReports locks_report(Context *cx);

/* For transaction.c. */
typedef enum {
    NEWS_OF_WORK,
    NEWS_OF_RETRY, /* wakes only those who saw the attempt: two that woke each other would never find their deadlock */
    NEWS_OF_RELEASE, /* wakes all who wait for the transaction */
} News;
/* Replaces the workspace, taking over its references, and releases the locks taken after `keep`. */
void locks_publish(Transaction *transaction, Workspace work, const struct Holding *keep, News news);
MUST_USE bool locks_await(Context *cx, Blocker blocker);
