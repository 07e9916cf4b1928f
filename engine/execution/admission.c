#include "engine/execution/admission.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include <pthread.h>
#include <time.h>

enum {
    HEAVY_COST = 20000000,     /* about 20 ms of work */
    LIMIT_PER_HEAVY_COST = 32, /* under a small memory limit, less work than that may hold much of it */
    MEMORY_PER_TURN = 256 << 20,
    TURNS_PER_THREAD = 2,
    STALLED_NANOSECONDS = 2000000000,
    WIND_DOWN_NANOSECONDS = 250000000,
    CHECK_NANOSECONDS = 20000000,
};

/* The process has one queue, as it has one memory budget. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ended = PTHREAD_COND_INITIALIZER;
static Turn *queue;

/* A statement that already has a turn keeps it for the queries that it starts. */
static bool may_run(const Turn *turn, size_t allowed)
{
    int64_t now = clock_nanoseconds();
    size_t ahead = 0;
    bool is_earlier = true;
    for (const Turn *other = queue; other; other = other->next) {
        if (other->running && other->supervisor == turn->supervisor)
            return true;
        is_earlier &= other != turn;
        ahead += other->running ? now - other->last_progress < STALLED_NANOSECONDS : is_earlier;
    }
    return ahead < allowed;
}

static bool try_to_run(Turn *turn, size_t allowed, bool wait)
{
    pthread_mutex_lock(&lock);
    if (wait && !may_run(turn, allowed)) {
        int64_t until = clock_nanoseconds() + CHECK_NANOSECONDS;
        pthread_cond_clockwait(&ended, &lock, CLOCK_MONOTONIC,
                               &(struct timespec){until / 1000000000, until % 1000000000});
    }
    turn_note_progress(turn);
    bool runs = turn->running = may_run(turn, allowed);
    pthread_mutex_unlock(&lock);
    return runs;
}

void turn_wind_down(Turn *turn)
{
    if (turn)
        turn->last_progress = clock_nanoseconds() - STALLED_NANOSECONDS + WIND_DOWN_NANOSECONDS;
}

static void end_turn(void *resource)
{
    Turn *turn = resource;
    pthread_mutex_lock(&lock);
    Turn **link = &queue;
    while (*link && *link != turn)
        link = &(*link)->next;
    if (*link)
        *link = turn->next;
    pthread_cond_broadcast(&ended);
    pthread_mutex_unlock(&lock);
}

bool turn_take(Context *cx, const Physical *plan, Turn **taken)
{
    if (plan->cost < MIN(HEAVY_COST, (double)memory_limit() / LIMIT_PER_HEAVY_COST))
        return true;
    Turn *turn = *taken = MAKE(cx->arena, Turn, .supervisor = cx->supervisor);
    arena_defer(cx->arena, end_turn, turn);
    pthread_mutex_lock(&lock);
    Turn **link = &queue;
    while (*link)
        link = &(*link)->next;
    *link = turn;
    pthread_mutex_unlock(&lock);

    size_t allowed = MIN(MAX(memory_limit() / MEMORY_PER_TURN, 1), TURNS_PER_THREAD * parallel_width(cx));
    for (bool waited = false; !try_to_run(turn, allowed, waited); waited = true) {
        context_will_wait(cx);
        if (!context_check(cx))
            return false;
    }
    return true;
}
