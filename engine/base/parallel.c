#include "engine/base/parallel.h"
#include "engine/base/thread.h"
#include <sched.h>
#include <stdlib.h>

enum {
    /* A query is a quick series of parallel steps, and waking a thread takes longer than many of them. */
    SPIN_NANOSECONDS = 300000,
};

typedef struct Lane {
    Context cx;
    size_t failed_at; /* SIZE_MAX if no item has failed here */
} Lane;

typedef struct Job {
    struct Job *next; /* in the pool's queue */
    ParallelWork work;
    void *argument;
    size_t count;
    _Atomic size_t started;
    _Atomic size_t helpers; /* pool threads that are inside it */
    Lane **lanes;
} Job;

typedef struct Worker {
    Pool *pool;
    size_t lane;
    pthread_t thread;
} Worker;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t work_posted, helper_left;
    Job *queue;
    _Atomic size_t queued;
    bool stopping;
    size_t worker_count;
    Worker workers[];
};

typedef struct Item {
    const Job *job;
    size_t index;
} Item;

static bool run_item(Context *cx, void *argument)
{
    const Item *item = argument;
    return context_check(cx) && item->job->work(cx, item->job->argument, item->index);
}

/* False when the job has no more items to start. */
static bool run_next_item(Job *job, size_t lane_number)
{
    Item item = {job, atomic_fetch_add(&job->started, 1)};
    if (item.index >= job->count)
        return false;
    Lane *lane = job->lanes[lane_number];
    if (context_guard(&lane->cx, run_item, &item))
        return true;
    lane->failed_at = item.index;
    job->started = job->count;
    return false;
}

/* These two need the lock. */
static void enqueue(Pool *pool, Job *job)
{
    Job **link = &pool->queue;
    while (*link)
        link = &(*link)->next;
    job->next = NULL;
    *link = job;
    pool->queued++;
}

static void dequeue(Pool *pool, const Job *job)
{
    for (Job **link = &pool->queue; *link; link = &(*link)->next) {
        if (*link == job) {
            *link = job->next;
            pool->queued--;
            return;
        }
    }
}

/* Yields the processor until the counter is zero or not, as asked, or a moment has passed. */
static void spin_until(const _Atomic size_t *counter, bool zero)
{
    int64_t give_up = clock_nanoseconds() + SPIN_NANOSECONDS;
    while ((*counter == 0) != zero && clock_nanoseconds() < give_up)
        sched_yield();
}

/* The next job in turn, joined; NULL when the pool is stopping. */
static Job *join_job(Pool *pool)
{
    spin_until(&pool->queued, false);
    pthread_mutex_lock(&pool->lock);
    while (!pool->queue && !pool->stopping) {
        pthread_cond_wait(&pool->work_posted, &pool->lock);
        if (!pool->queue && !pool->stopping) { /* too late for that step, but the next one is near */
            pthread_mutex_unlock(&pool->lock);
            spin_until(&pool->queued, false);
            pthread_mutex_lock(&pool->lock);
        }
    }
    Job *job = pool->queue;
    if (job) {
        dequeue(pool, job);
        enqueue(pool, job);
        job->helpers++;
    }
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *worker_main(void *argument)
{
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    for (Job *job; (job = join_job(pool));) {
        bool more;
        do
            more = run_next_item(job, worker->lane);
        while (more && pool->queued <= 1);
        pthread_mutex_lock(&pool->lock);
        if (!more)
            dequeue(pool, job);
        job->helpers--; /* the job may be gone from here on */
        pthread_cond_broadcast(&pool->helper_left);
        pthread_mutex_unlock(&pool->lock);
    }
    return NULL;
}

Pool *pool_create(size_t threads)
{
    size_t wanted = threads ? threads - 1 : 0;
    Pool *pool = calloc(1, sizeof(Pool) + wanted * sizeof(Worker));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->helper_left, NULL);

    for (; pool->worker_count < wanted; pool->worker_count++) {
        Worker *worker = &pool->workers[pool->worker_count];
        *worker = (Worker){pool, pool->worker_count + 1};
        if (!thread_start(&worker->thread, worker_main, worker))
            break;
    }
    if (pool->worker_count == wanted)
        return pool;
    pool_destroy(pool);
    return NULL;
}

void pool_destroy(Pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t parallel_width(const Context *cx)
{
    return cx->pool ? cx->pool->worker_count + 1 : 1;
}

static void run_with_help(Pool *pool, Job *job)
{
    pthread_mutex_lock(&pool->lock);
    enqueue(pool, job);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->work_posted);

    while (run_next_item(job, 0))
        continue;

    pthread_mutex_lock(&pool->lock);
    dequeue(pool, job);
    pthread_mutex_unlock(&pool->lock);
    spin_until(&job->helpers, true);
    pthread_mutex_lock(&pool->lock);
    while (job->helpers)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static bool run_alone(Context *cx, size_t count, ParallelWork work, void *argument)
{
    Job job = {.work = work, .argument = argument, .count = count};
    size_t outer_lane = cx->lane;
    bool succeeded = true;
    cx->lane = 0;
    for (Item item = {&job, 0}; succeeded && item.index < count; item.index++)
        succeeded = context_guard(cx, run_item, &item);
    cx->lane = outer_lane;
    return succeeded;
}

bool parallel_for(Context *cx, size_t count, ParallelWork work, void *argument)
{
    size_t width = parallel_width(cx);
    if (count <= 1 || width == 1)
        return run_alone(cx, count, work, argument);

    context_will_wait(cx);
    Job job = {.work = work, .argument = argument, .count = count, .lanes = NEW_ARRAY(cx->arena, Lane *, width)};
    for (size_t i = 0; i < width; i++) {
        Lane *lane = job.lanes[i] = arena_lanes(cx->arena, sizeof(Lane));
        *lane = (Lane){context_fork(cx, arena_child(cx->arena)), SIZE_MAX};
        lane->cx.lane = i;
        lane->cx.pool = NULL;
    }
    run_with_help(cx->pool, &job);

    const Lane *first_failure = job.lanes[0];
    for (size_t i = 1; i < width; i++)
        if (job.lanes[i]->failed_at < first_failure->failed_at)
            first_failure = job.lanes[i];
    return first_failure->failed_at == SIZE_MAX || error_store(cx, &first_failure->cx.error);
}
