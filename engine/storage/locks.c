#include "engine/storage/locks.h"
#include "engine/base/hash.h"
#include "engine/storage/store.h"
#include <stdlib.h>

enum { CANCEL_CHECK_NANOSECONDS = 20000000, MOST_WAIT_STEPS = 1 << 20 };

/* One transaction's hold on one key in one mode, or its request for it. */
typedef struct Holding {
    struct Holding *next_in_bucket;
    struct Holding *earlier; /* of the same transaction */
    Transaction *owner;
    LockKey key;
    LockMode mode;
    bool granted;
    int64_t until; /* of a right of way, which is never granted */
} Holding;

/* For each mode, a bit for each that it excludes; the weakest is the lowest. */
static const uint8_t excluded_modes[] = {
    [LOCK_ACCESS_SHARE] = 0x80,  [LOCK_ROW_SHARE] = 0xc0,
    [LOCK_ROW_EXCLUSIVE] = 0xf0, [LOCK_SHARE_UPDATE_EXCLUSIVE] = 0xf8,
    [LOCK_SHARE] = 0xec,         [LOCK_SHARE_ROW_EXCLUSIVE] = 0xfc,
    [LOCK_EXCLUSIVE] = 0xfe,     [LOCK_ACCESS_EXCLUSIVE] = 0xff,
};

static bool same_key(LockKey a, LockKey b)
{
    return a.space == b.space && a.id == b.id;
}

/* All of these need the store's mutex, down to the public functions. */

static Holding **bucket_of(Store *store, LockKey key)
{
    return &store->locks[hash_int(key.id) % LOCK_BUCKETS];
}

/* The transaction, unless it has moved on. */
static Transaction *find_blocker(Store *store, Blocker blocker)
{
    if (blocker.until && clock_nanoseconds() >= blocker.until)
        return NULL;
    for (const Holding *holding = *bucket_of(store, blocker.key); holding; holding = holding->next_in_bucket)
        if (holding->owner->turn == blocker.turn && (!blocker.attempt || holding->owner->attempt == blocker.attempt))
            return holding->owner;
    return NULL;
}

static void start_new_turn(Transaction *transaction)
{
    Store *store = transaction->store;
    for (Transaction *waiter = store->waiters; waiter; waiter = waiter->next_waiter)
        if (waiter->blocker.turn == transaction->turn)
            pthread_cond_signal(&waiter->woken);
    transaction->turn = ++store->last_turn;
}

static void end_attempt(Transaction *transaction)
{
    for (Transaction *waiter = transaction->store->waiters; waiter; waiter = waiter->next_waiter)
        if (waiter->blocker.attempt && waiter->blocker.attempt == transaction->attempt)
            pthread_cond_signal(&waiter->woken);
    transaction->attempt = 0;
}

static void remove_holding(Store *store, Holding *holding)
{
    Holding **link = bucket_of(store, holding->key);
    while (*link != holding)
        link = &(*link)->next_in_bucket;
    *link = holding->next_in_bucket;
    free(holding);
}

static void release_down_to(Store *store, Holding **list, const Holding *keep)
{
    while (*list && *list != keep) {
        Holding *holding = *list;
        *list = holding->earlier;
        remove_holding(store, holding);
    }
}

/* A transaction waits for one other at a time, so a deadlock is a chain that comes back. */
static bool is_deadlocked(const Transaction *transaction)
{
    const Transaction *other = transaction;
    for (size_t steps = 0; other && other->waiting && !other->blocker.until && steps < MOST_WAIT_STEPS; steps++) {
        other = find_blocker(transaction->store, other->blocker);
        if (other == transaction)
            return true;
    }
    return false;
}

/* One that holds nothing also queues behind earlier requests, which keeps a stream of writers from starving DDL and
 * cannot close a cycle. */
static const Holding *find_obstacle(const Holding *request)
{
    const Transaction *owner = request->owner;
    bool queues = !owner->locks && !owner->session_locks, is_earlier = false;
    for (const Holding *other = *bucket_of(owner->store, request->key); other; other = other->next_in_bucket) {
        is_earlier |= other == request;
        if (other->owner == owner || !same_key(other->key, request->key) ||
            !(excluded_modes[request->mode] >> other->mode & 1))
            continue;
        if (other->until ? clock_nanoseconds() < other->until : other->granted || (queues && is_earlier))
            return other;
    }
    return NULL;
}

typedef enum { WAIT_OVER, WAIT_PENDING, WAIT_DEADLOCKED } WaitOutcome;

static WaitOutcome wait_a_moment(Transaction *transaction)
{
    Store *store = transaction->store;
    int64_t until = clock_nanoseconds() + CANCEL_CHECK_NANOSECONDS;
    struct timespec deadline = {until / 1000000000, until % 1000000000};
    if (is_deadlocked(transaction))
        return WAIT_DEADLOCKED;
    if (find_blocker(store, transaction->blocker)) {
        transaction->next_waiter = store->waiters;
        store->waiters = transaction;
        pthread_cond_timedwait(&transaction->woken, &store->mutex, &deadline);
        Transaction **link = &store->waiters;
        while (*link != transaction)
            link = &(*link)->next_waiter;
        *link = transaction->next_waiter;
    }
    return find_blocker(store, transaction->blocker) ? WAIT_PENDING : WAIT_OVER;
}

typedef struct Wait {
    Blocker blocker;
    int64_t started;
} Wait;

static bool wait_out(Context *cx, void *argument)
{
    const Wait *wait = argument;
    Transaction *transaction = cx->transaction;
    for (;;) {
        pthread_mutex_lock(&transaction->store->mutex);
        transaction->blocker = wait->blocker;
        transaction->waiting = true;
        WaitOutcome outcome = wait_a_moment(transaction);
        transaction->waiting = outcome == WAIT_PENDING;
        pthread_mutex_unlock(&transaction->store->mutex);
        if (outcome == WAIT_OVER)
            return true;
        if (outcome == WAIT_DEADLOCKED)
            return error_set(cx, SQLSTATE_DEADLOCK_DETECTED, .message = "deadlock detected",
                             .detail = "This transaction waits for one that is waiting for it.");
        if (transaction->lock_timeout && clock_nanoseconds() - wait->started >= transaction->lock_timeout)
            return fail(cx, SQLSTATE_LOCK_NOT_AVAILABLE, "canceling statement due to lock timeout");
        if (!context_check(cx))
            return false;
    }
}

/* Guarded, so that no one is left marked as waiting. */
static bool await_since(Context *cx, Blocker blocker, int64_t started)
{
    Transaction *transaction = cx->transaction;
    context_will_wait(cx);
    bool over = context_guard(cx, wait_out, &(Wait){blocker, started});
    pthread_mutex_lock(&transaction->store->mutex);
    transaction->waiting = false;
    transaction->blocker.turn = 0;
    pthread_mutex_unlock(&transaction->store->mutex);
    return over;
}

bool locks_await(Context *cx, Blocker blocker)
{
    return await_since(cx, blocker, clock_nanoseconds());
}

static bool holds(const Holding *list, LockKey key, LockMode mode)
{
    enum { LOOKED_AT = 32 }; /* missing an older one only costs a second Holding */
    for (size_t i = 0; list && i < LOOKED_AT; list = list->earlier, i++)
        if (list->granted && list->mode == mode && same_key(list->key, key))
            return true;
    return false;
}

bool lock_acquire(Context *cx, LockKey key, LockMode mode, LockOptions options)
{
    Transaction *transaction = cx->transaction;
    Store *store = transaction->store;
    Holding **list = options & LOCK_FOR_SESSION ? &transaction->session_locks : &transaction->locks;
    if (!(options & LOCK_FOR_SESSION) && holds(*list, key, mode))
        return true;
    Holding *request = malloc(sizeof(*request));
    if (!request)
        unwind_out_of_memory(sizeof(*request));

    pthread_mutex_lock(&store->mutex);
    if (!transaction->turn)
        start_new_turn(transaction);
    *request = (Holding){*bucket_of(store, key), *list, transaction, key, mode};
    *bucket_of(store, key) = request;
    bool patient = true;
    int64_t started = 0;
    for (const Holding *obstacle; patient && (obstacle = find_obstacle(request));) {
        Blocker blocker = {key, obstacle->owner->turn, obstacle->until};
        pthread_mutex_unlock(&store->mutex);
        started = started ? started : clock_nanoseconds();
        patient = !(options & LOCK_NO_WAIT) && await_since(cx, blocker, started);
        pthread_mutex_lock(&store->mutex);
    }
    if (patient) {
        request->granted = true;
        *list = request;
    } else {
        remove_holding(store, request);
        start_new_turn(transaction);
    }
    pthread_mutex_unlock(&store->mutex);
    if (!patient && options & LOCK_NO_WAIT)
        return fail(cx, SQLSTATE_LOCK_NOT_AVAILABLE, "could not obtain lock");
    return patient;
}

void lock_claim_right_of_way(Transaction *transaction, LockKey table, int64_t until)
{
    Holding *claim = malloc(sizeof(*claim));
    if (!claim)
        return;
    Store *store = transaction->store;
    pthread_mutex_lock(&store->mutex);
    *claim = (Holding){*bucket_of(store, table), transaction->locks, transaction, table, LOCK_SHARE, .until = until};
    *bucket_of(store, table) = transaction->locks = claim;
    pthread_mutex_unlock(&store->mutex);
}

bool lock_release(Transaction *transaction, LockKey key, LockMode mode)
{
    Holding **link = &transaction->session_locks;
    while (*link && ((*link)->mode != mode || !same_key((*link)->key, key)))
        link = &(*link)->earlier;
    if (!*link)
        return false;
    pthread_mutex_lock(&transaction->store->mutex);
    release_down_to(transaction->store, link, (*link)->earlier);
    start_new_turn(transaction);
    pthread_mutex_unlock(&transaction->store->mutex);
    return true;
}

void locks_release_session(Transaction *transaction)
{
    while (transaction->session_locks)
        lock_release(transaction, transaction->session_locks->key, transaction->session_locks->mode);
}

void locks_publish(Transaction *transaction, Workspace work, const Holding *keep, News news)
{
    Savepoint previous = {transaction->work};
    if (transaction->locks) {
        pthread_mutex_lock(&transaction->store->mutex);
        transaction->work = work;
        release_down_to(transaction->store, &transaction->locks, keep);
        if (news == NEWS_OF_RELEASE)
            start_new_turn(transaction);
        else if (news == NEWS_OF_RETRY)
            end_attempt(transaction);
        else if (!transaction->attempt)
            transaction->attempt = ++transaction->store->last_turn;
        pthread_mutex_unlock(&transaction->store->mutex);
    } else {
        transaction->work = work;
    }
    savepoint_release(&previous);
}

/* References to other transactions' work, taken under the mutex. */
typedef struct Sighting {
    const Snapshot *latest;
    size_t count, capacity;
    struct {
        Blocker blocker;
        Savepoint state;
    } others[];
} Sighting;

static void release_sighting(void *resource)
{
    Sighting *sighting = resource;
    shared_release(sighting->latest);
    for (size_t i = 0; i < sighting->count; i++)
        savepoint_release(&sighting->others[i].state);
}

/* False if there was no room for them all. */
static bool sight(const Transaction *transaction, LockKey key, Sighting *sighting)
{
    Store *store = transaction->store;
    pthread_mutex_lock(&store->mutex);
    sighting->latest = shared_retain(store->latest);
    const Holding *holding = *bucket_of(store, key);
    for (; holding && sighting->count < sighting->capacity; holding = holding->next_in_bucket) {
        if (holding->owner != transaction && holding->granted && same_key(holding->key, key) &&
            (holding->mode == LOCK_ROW_SHARE || holding->mode == LOCK_ROW_EXCLUSIVE)) {
            sighting->others[sighting->count].blocker =
                (Blocker){key, holding->owner->turn, .attempt = holding->owner->attempt};
            sighting->others[sighting->count++].state = savepoint_take(holding->owner);
        }
    }
    pthread_mutex_unlock(&store->mutex);
    return !holding;
}

Rivals locks_rivals(Context *cx, Oid table)
{
    Sighting *sighting;
    size_t capacity = 4;
    do {
        capacity *= 4;
        sighting = arena_allocate(cx->arena, sizeof(Sighting) + capacity * sizeof(sighting->others[0]));
        *sighting = (Sighting){.capacity = capacity};
        arena_defer(cx->arena, release_sighting, sighting);
    } while (!sight(cx->transaction, lock_key_of(table), sighting));

    Rival *rivals = arena_allocate(cx->arena, sighting->count * sizeof(*rivals));
    size_t count = 0;
    for (size_t i = 0; i < sighting->count; i++) {
        const Workspace *work = &sighting->others[i].state.work;
        if (!work->base)
            continue;
        Rival rival = {sighting->others[i].blocker, snapshot_table(work->base, table),
                       snapshot_table(work->view, table), work->row_locks};
        if (rival.base && rival.view && (rival.view != rival.base || rival.row_locks))
            rivals[count++] = rival;
    }
    return (Rivals){snapshot_table(sighting->latest, table), rivals, count};
}

/* Fills as many as there is room for, and returns how many there are. */
static size_t copy_reports(Store *store, LockReport *reports, size_t room)
{
    size_t count = 0;
    pthread_mutex_lock(&store->mutex);
    for (size_t bucket = 0; bucket < LOCK_BUCKETS; bucket++) {
        for (const Holding *holding = store->locks[bucket]; holding; holding = holding->next_in_bucket) {
            const Transaction *owner = holding->owner,
                              *blocker = owner->waiting ? find_blocker(store, owner->blocker) : NULL;
            if (!holding->until && count++ < room)
                reports[count - 1] = (LockReport){owner->session, blocker ? blocker->session : 0, holding->key,
                                                  holding->mode, holding->granted};
        }
    }
    pthread_mutex_unlock(&store->mutex);
    return count;
}

static UInt128 report_rank(const LockReport *report)
{
    uint64_t kind = (uint64_t)report->key.space << 16 | report->mode << 8 | report->granted;
    return (UInt128)report->session << 96 | (UInt128)report->key.id << 32 | kind;
}

static int compare_reports(const void *a, const void *b)
{
    return (report_rank(a) > report_rank(b)) - (report_rank(a) < report_rank(b));
}

LockReports locks_report(Context *cx)
{
    LockReport *all = NULL;
    size_t room = 0, count = 32;
    while (count > room) {
        room = 2 * count;
        all = arena_allocate(cx->arena, room * sizeof(LockReport));
        count = copy_reports(cx->transaction->store, all, room);
    }
    qsort(all, count, sizeof(LockReport), compare_reports);
    LockReports distinct = {all};
    for (size_t i = 0; i < count; i++)
        if (i == 0 || compare_reports(&all[distinct.count - 1], &all[i]) != 0)
            all[distinct.count++] = all[i];
    return distinct;
}
