/* Group commit. Transactions queue up; a leader replays all that are queued on the latest snapshot, writes them to the
 * journal with one sync, and publishes the result. A transaction that finds no one else about leads its own commit.
 * Otherwise the committer's thread does, so that a session need not hold a thread while it waits. */
#include "engine/storage/commit.h"
#include "engine/base/thread.h"
#include "engine/storage/journal.h"
#include "engine/storage/store.h"

/* In its transaction's arena. */
typedef struct Commit {
    struct Commit *next;
    Context cx;          /* the leader's to use until the commit is done */
    StagedWrite *staged; /* NULL if it changes nothing durable */
    const Snapshot *before, *after;
    bool succeeded;
    _Atomic bool done;
    void (*wake)(void *waiter);
    void *waiter;
} Commit;

struct Committer {
    Store *store;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t work_posted, group_done;
    Commit *queue, **queue_end;
    bool led;     /* someone is working on a group, and only they may publish */
    bool crowded; /* the last group had company */
    bool stopping;
};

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
    const Commit *group = argument;
    Journal *journal = group->cx.transaction->store->journal;
    if (!journal_begin(journal, cx))
        return false;
    for (const Commit *commit = group; commit; commit = commit->next)
        if (commit->succeeded && commit->staged && !journal_record(journal, cx, commit->staged, commit->before))
            return false;
    return journal_commit(journal, cx);
}

static bool copy_error(Context *cx, void *error)
{
    return error_store(cx, error);
}

static void commit_group(Store *store, Commit *group)
{
    const Snapshot *state = store->latest;
    bool durable = false;
    for (Commit *commit = group; commit; commit = commit->next) {
        commit->before = state;
        commit->succeeded = context_guard(&commit->cx, apply, commit);
        state = commit->succeeded ? commit->after : state;
        durable |= commit->succeeded && commit->staged;
    }
    Arena scratch = {0};
    Context recorder = {&scratch, &scratch};
    if (!durable || context_guard(&recorder, record_group, group)) {
        store_publish(store, state);
    } else {
        for (Commit *commit = group; commit; commit = commit->next)
            if (commit->succeeded)
                commit->succeeded = context_guard(&commit->cx, copy_error, &recorder.error);
    }
    if (durable)
        journal_end(store->journal);
    arena_free(&scratch);
}

/* Called with the mutex held, which it lets go of meanwhile. */
static void lead(Committer *committer, Commit *group)
{
    committer->led = true;
    pthread_mutex_unlock(&committer->mutex);
    commit_group(committer->store, group);
    pthread_mutex_lock(&committer->mutex);
    committer->led = false;
    committer->crowded = group->next || committer->queue;
    for (; group; group = group->next) {
        group->done = true;
        if (group->wake)
            group->wake(group->waiter);
    }
    pthread_cond_broadcast(&committer->group_done);
}

static void *committer_main(void *argument)
{
    Committer *committer = argument;
    pthread_mutex_lock(&committer->mutex);
    while (!committer->stopping) {
        Commit *group = committer->queue;
        if (!group || committer->led) {
            pthread_cond_wait(&committer->work_posted, &committer->mutex);
            continue;
        }
        committer->queue = NULL;
        committer->queue_end = &committer->queue;
        lead(committer, group);
    }
    pthread_mutex_unlock(&committer->mutex);
    return NULL;
}

static void stop_committer(void *resource)
{
    Committer *committer = resource;
    pthread_mutex_lock(&committer->mutex);
    committer->stopping = true;
    pthread_cond_signal(&committer->work_posted);
    pthread_mutex_unlock(&committer->mutex);
    pthread_join(committer->thread, NULL);
}

Committer *committer_start(Arena *arena, Store *store)
{
    Committer *committer = MAKE(arena, Committer, store, .mutex = PTHREAD_MUTEX_INITIALIZER,
                                .work_posted = PTHREAD_COND_INITIALIZER, .group_done = PTHREAD_COND_INITIALIZER);
    committer->queue_end = &committer->queue;
    if (!thread_start(&committer->thread, committer_main, committer))
        return NULL;
    arena_defer(arena, stop_committer, committer);
    return committer;
}

static void submit(Context *cx, Commit *commit)
{
    Committer *committer = cx->transaction->store->committer;
    pthread_mutex_lock(&committer->mutex);
    if (committer->led || committer->queue || (committer->crowded && commit->staged && commit->wake)) {
        *committer->queue_end = commit;
        committer->queue_end = &commit->next;
    } else {
        commit->wake = NULL;
        if (commit->staged)
            context_will_wait(cx);
        lead(committer, commit);
    }
    bool is_due = committer->queue && !committer->led;
    pthread_mutex_unlock(&committer->mutex);
    if (is_due)
        pthread_cond_signal(&committer->work_posted);
}

static bool stage(Context *cx, void *argument)
{
    Commit *commit = argument;
    Journal *journal = cx->transaction->store->journal;
    return !journal || journal_stage(journal, cx, &commit->staged);
}

void transaction_begin_commit(Context *cx, void (*wake)(void *waiter), void *waiter)
{
    Transaction *transaction = cx->transaction;
    if (transaction->work.view == transaction->work.base && !transaction->used_sequence)
        return;
    Commit *commit =
        MAKE(&transaction->arena, Commit, .cx = context_fork(cx, &transaction->arena), .wake = wake, .waiter = waiter);
    transaction->commit = commit;
    commit->done = !context_guard(&commit->cx, stage, commit);
    commit->cx.supervisor = NULL; /* from here on it is not cancelled */
    commit->cx.pool = NULL;
    if (!commit->done)
        submit(cx, commit);
}

bool transaction_is_committing(const Transaction *transaction)
{
    return transaction->commit && !transaction->commit->done;
}

/* Takes the mutex even if the commit is done, since the leader may not have finished with it. */
void commit_await(Transaction *transaction)
{
    Committer *committer = transaction->store->committer;
    pthread_mutex_lock(&committer->mutex);
    while (!transaction->commit->done)
        pthread_cond_wait(&committer->group_done, &committer->mutex);
    pthread_mutex_unlock(&committer->mutex);
}

bool transaction_end_commit(Context *cx)
{
    Transaction *transaction = cx->transaction;
    const Commit *commit = transaction->commit;
    if (transaction_is_committing(transaction)) {
        context_will_wait(cx);
        commit_await(transaction);
    }
    bool committed = !commit || commit->succeeded || context_guard(cx, copy_error, (void *)&commit->cx.error);
    transaction_rollback(transaction);
    return committed;
}
