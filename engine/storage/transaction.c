#include "engine/storage/commit.h"
#include "engine/storage/locks.h"
#include "engine/storage/store.h"

static Workspace workspace_retain(Workspace work)
{
    return (Workspace){shared_retain(work.base), shared_retain(work.view), shared_retain(work.row_locks)};
}

static void set_workspace(Transaction *transaction, Workspace work)
{
    locks_publish(transaction, workspace_retain(work), transaction->locks, NEWS_OF_WORK);
}

void transaction_init(Transaction *transaction, Store *store)
{
    *transaction = (Transaction){store};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&transaction->woken, &attributes);
    pthread_condattr_destroy(&attributes);
}

void transaction_destroy(Transaction *transaction)
{
    transaction_rollback(transaction);
    locks_release_session(transaction);
    pthread_cond_destroy(&transaction->woken);
}

const Snapshot *transaction_latest(Context *cx)
{
    return store_latest(cx->transaction->store, cx->arena);
}

void transaction_refresh(Context *cx)
{
    Transaction *transaction = cx->transaction;
    if (transaction->pinned)
        return;
    const Snapshot *latest = transaction_latest(cx);
    const Workspace *work = &transaction->work;
    if (latest != work->base)
        set_workspace(transaction, (Workspace){latest, workspace_replay(cx, work, latest), work->row_locks});
}

void transaction_rollback(Transaction *transaction)
{
    if (transaction->commit)
        commit_await(transaction);
    transaction->commit = NULL;
    locks_publish(transaction, (Workspace){0}, NULL, NEWS_OF_RELEASE);
    transaction->pinned = transaction->must_retry = transaction->used_sequence = false;
    transaction->reading = NULL;
    transaction->deferrals = NULL;
    transaction->tables_read.count = transaction->tables_read.capacity = 0;
    arena_free(&transaction->arena);
}

Savepoint savepoint_take(const Transaction *transaction)
{
    return (Savepoint){workspace_retain(transaction->work), transaction->locks};
}

void savepoint_release(Savepoint *savepoint)
{
    shared_release(savepoint->work.base);
    shared_release(savepoint->work.view);
    shared_release(savepoint->work.row_locks);
    savepoint->work = (Workspace){0};
}

void transaction_restore(Transaction *transaction, const Savepoint *savepoint, bool to_retry)
{
    locks_publish(transaction, workspace_retain(savepoint->work), to_retry ? transaction->locks : savepoint->locks,
                  to_retry ? NEWS_OF_RETRY : NEWS_OF_RELEASE);
}

static void set_view(Context *cx, const Tree *catalog, const Tree *tables)
{
    Workspace work = cx->transaction->work;
    work.view = snapshot_make(cx->arena, catalog, tables);
    set_workspace(cx->transaction, work);
}

void transaction_set_catalog(Context *cx, const Tree *catalog)
{
    set_view(cx, catalog, cx->transaction->work.view->tables);
}

void transaction_set_table(Context *cx, Oid oid, const Table *table)
{
    const Snapshot *view = cx->transaction->work.view;
    set_view(cx, view->catalog, tree_put(cx->arena, view->tables, (TreeKey){0, oid}, table));
}

/* With a loop, since a long transaction makes a long list. */
static void destroy_row_locks(Shared *object)
{
    while (object) {
        Shared *earlier = (Shared *)((RowLocks *)object)->earlier;
        shared_free(object);
        object = earlier && atomic_fetch_sub(&earlier->references, 1) == 1 ? earlier : NULL;
    }
}

void transaction_lock_rows(Context *cx, Oid table, RowIds ids, bool exclusive)
{
    if (ids.count == 0)
        return;
    Workspace work = cx->transaction->work;
    RowLocks *locks = shared_create(cx->arena, sizeof(RowLocks) + ids.count * sizeof(int64_t), destroy_row_locks);
    locks->earlier = shared_retain(work.row_locks);
    locks->table = table;
    locks->exclusive = exclusive;
    locks->count = ids.count;
    memcpy(locks->ids, ids.items, ids.count * sizeof(int64_t));
    work.row_locks = locks;
    set_workspace(cx->transaction, work);
}

void transaction_note_read(Transaction *transaction, Oid table)
{
    if (transaction->isolation != ISOLATION_SERIALIZABLE)
        return;
    for (size_t i = 0; i < transaction->tables_read.count; i++)
        if (transaction->tables_read.items[i] == table)
            return;
    list_push(&transaction->arena, &transaction->tables_read, table);
}

bool transaction_fail_stale(Context *cx)
{
    cx->transaction->must_retry = !cx->transaction->pinned;
    return fail(cx, SQLSTATE_SERIALIZATION_FAILURE, "could not serialize access due to concurrent update");
}

bool transaction_fail_blocked(Context *cx, Blocker blocker)
{
    cx->transaction->must_retry = true;
    cx->transaction->blocker = blocker;
    return fail(cx, SQLSTATE_LOCK_NOT_AVAILABLE, "could not obtain lock on row");
}

/* Quick writers could keep a long statement from ever getting through, so it is given the right of way for a while. */
bool transaction_await_retry(Context *cx, int64_t wasted)
{
    enum { PATIENCE_NANOSECONDS = 20000000 };
    Transaction *transaction = cx->transaction;
    if (transaction->contended && wasted > PATIENCE_NANOSECONDS)
        lock_claim_right_of_way(transaction, lock_key_of(transaction->contended), clock_nanoseconds() + 4 * wasted);
    transaction->contended = 0;
    transaction->must_retry = false;
    error_clear(cx);
    return transaction->blocker.turn ? locks_await(cx, transaction->blocker) : context_check(cx);
}
