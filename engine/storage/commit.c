/* Group commit. Transactions queue up; the first to find no one at work replays all that are queued on the latest
 * snapshot, writes them to the journal with one sync, and publishes the result. */
#include "engine/storage/journal.h"
#include "engine/storage/store.h"

typedef struct Commit {
    struct Commit *next;
    Context *cx;         /* its thread only waits, so the leader may use it */
    StagedWrite *staged; /* NULL if it changes nothing durable */
    const Snapshot *before, *after;
    enum { COMMIT_QUEUED, COMMIT_LEADING, COMMIT_DONE } state;
    bool succeeded;
} Commit;

/* Writers then have the effect of running one at a time in the order of their commits, and each reader sees a state
 * between two of them. */
static bool reads_still_hold(Context *cx, const Snapshot *latest)
{
    const Transaction *transaction = cx->transaction;
    for (size_t i = 0; i < transaction->tables_read.count; i++) {
        Oid oid = transaction->tables_read.items[i];
        if (snapshot_table(latest, oid) != snapshot_table(transaction->work.base, oid))
            return error_set(cx, SQLSTATE_SERIALIZATION_FAILURE,
                             .message = "could not serialize access due to read/write dependencies among transactions",
                             .hint = "The transaction might succeed if retried.");
    }
    return true;
}

static bool apply(Context *cx, void *argument)
{
    Commit *commit = argument;
    const Workspace *work = &cx->transaction->work;
    if (work->view != work->base && !reads_still_hold(cx, commit->before))
        return false;
    commit->after = workspace_settle(cx, work, commit->before);
    return commit->after != NULL;
}

static bool record_group(Context *cx, void *argument)
{
    Journal *journal = cx->transaction->store->journal;
    if (!journal_begin(journal, cx))
        return false;
    for (const Commit *commit = argument; commit; commit = commit->next) {
        if (commit->succeeded && commit->staged && !journal_record(journal, cx, commit->staged, commit->before))
            return false;
    }
    return journal_commit(journal, cx);
}

static bool copy_error(Context *cx, void *error)
{
    return error_store(cx, error);
}

static void commit_group(Context *cx, Commit *group)
{
    Store *store = cx->transaction->store;
    const Snapshot *state = store->latest; /* only the leader changes it */
    bool durable = false;
    for (Commit *commit = group; commit; commit = commit->next) {
        commit->before = state;
        commit->succeeded = context_guard(commit->cx, apply, commit);
        state = commit->succeeded ? commit->after : state;
        durable |= commit->succeeded && commit->staged;
    }
    Arena scratch = {0};
    Context recorder = context_fork(cx, &scratch);
    if (durable)
        context_will_wait(cx);
    if (!durable || context_guard(&recorder, record_group, group)) {
        store_publish(store, state);
    } else {
        for (Commit *commit = group; commit; commit = commit->next)
            if (commit->succeeded)
                commit->succeeded = context_guard(commit->cx, copy_error, &recorder.error);
    }
    if (durable)
        journal_end(store->journal);
    arena_free(&scratch);
}

static void commit_in_turn(Commit *commit, Context *waiter)
{
    Transaction *transaction = commit->cx->transaction;
    Store *store = transaction->store;
    pthread_mutex_lock(&store->mutex);
    Commit **link = &store->commit_queue;
    while (*link)
        link = &(*link)->next;
    *link = commit;
    if (store->committing) {
        pthread_mutex_unlock(&store->mutex);
        context_will_wait(waiter);
        pthread_mutex_lock(&store->mutex);
        while (commit->state == COMMIT_QUEUED)
            pthread_cond_wait(&transaction->woken, &store->mutex);
    }
    if (commit->state != COMMIT_DONE) {
        Commit *group = store->commit_queue;
        store->commit_queue = NULL;
        store->committing = true;
        pthread_mutex_unlock(&store->mutex);
        commit_group(waiter, group);
        pthread_mutex_lock(&store->mutex);
        store->committing = store->commit_queue != NULL;
        if (store->committing) {
            store->commit_queue->state = COMMIT_LEADING;
            pthread_cond_signal(&store->commit_queue->cx->transaction->woken);
        }
        for (; group; group = group->next) {
            group->state = COMMIT_DONE;
            pthread_cond_signal(&group->cx->transaction->woken);
        }
    }
    pthread_mutex_unlock(&store->mutex);
}

static bool commit_changes(Context *cx, void *argument)
{
    (void)argument;
    Transaction *transaction = cx->transaction;
    Context uninterrupted = context_fork(cx, cx->arena);
    uninterrupted.supervisor = NULL;
    uninterrupted.pool = NULL;
    Commit commit = {.cx = &uninterrupted};
    Journal *journal = transaction->store->journal;
    if (journal && !journal_stage(journal, cx, &commit.staged))
        return false;
    commit_in_turn(&commit, cx);
    return commit.succeeded || error_store(cx, &uninterrupted.error);
}

bool transaction_commit(Context *cx)
{
    Transaction *transaction = cx->transaction;
    bool changed = transaction->work.view != transaction->work.base || transaction->used_sequence;
    bool committed = !changed || context_guard(cx, commit_changes, NULL);
    transaction_rollback(transaction);
    return committed;
}
