#include "server/loop.h"
#include "engine/base/context.h"
#include "server/crew.h"
#include <event2/event.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

enum {
    WATCHDOG_TICK_NS = 1000 * 1000,
    WATCHDOG_QUIET_TICKS = 50, /* after which it sleeps until the next turn */
    /* Waking a sleeping thread costs more than a small statement, so a loop whose last wait was shorter than this
     * polls for that long before it sleeps. */
    POLL_NS = 100 * 1000,
    CROWDED_NS = 500 * 1000,
    POLL_PAUSE_FACTOR = 20, /* so at most a twentieth of the time is lost to finding the cores crowded */
    CHECKUP_MICROSECONDS = 25 * 1000,
};

enum { MAIL_ADOPTED = 1 << 0, MAIL_RETURNED = 1 << 1, MAIL_WOKEN = 1 << 2 };

typedef struct Loop {
    _Alignas(64) Loops *group;
    Job leadership;

    /* The leader's. */
    struct event_base *base;
    TAILQ_HEAD(, Task) ready;
    size_t tasks;
    Task *current; /* whose turn it is, or was when the loop changed hands */
    bool busy;     /* its last wait was short */
    int64_t no_polling_until;

    /* Counts turns twice: it is odd while the leader runs a task. Whoever makes it even again has the loop. */
    _Atomic uint64_t turn;
    uint64_t turn_last_seen; /* by the watchdog */

    pthread_mutex_t inbox_lock;
    TAILQ_HEAD(, Task) inbox;
    int doorbell;
    struct event doorbell_event;
} Loop;

struct Loops {
    Crew *crew;
    atomic_bool stopping;
    atomic_size_t adopted;
    atomic_int tasks_away; /* running without a loop */
    Job watchdog;
    atomic_bool watchdog_asleep;
    sem_t watchdog_alarm;
    uint64_t turns_last_counted;
    size_t count;
    Loop *loops;
};

/* From any thread. */

static void post(Task *task, unsigned mail)
{
    Loop *loop = task->loop;
    pthread_mutex_lock(&loop->inbox_lock);
    if (!task->mail)
        TAILQ_INSERT_TAIL(&loop->inbox, task, inbox_link);
    task->mail |= mail;
    pthread_mutex_unlock(&loop->inbox_lock);
    eventfd_write(loop->doorbell, 1);
}

void loops_adopt(Loops *loops, Task *task)
{
    task->loop = &loops->loops[loops->adopted++ % loops->count];
    post(task, MAIL_ADOPTED);
}

void task_wake(Task *task)
{
    post(task, MAIL_WOKEN);
}

static bool end_turn(Loop *loop, uint64_t turn)
{
    return atomic_compare_exchange_strong(&loop->turn, &turn, turn + 1);
}

static void replace_leader(Loop *loop, uint64_t turn)
{
    if (end_turn(loop, turn)) {
        loop->group->tasks_away++;
        crew_assign(loop->group->crew, &loop->leadership);
    }
}

bool task_left_loop(const Task *task)
{
    return atomic_load_explicit(&task->loop->turn, memory_order_relaxed) != task->turn;
}

void task_leave_loop(Task *task)
{
    if (!task_left_loop(task))
        replace_leader(task->loop, task->turn);
}

bool loops_were_idle(Loops *loops)
{
    uint64_t before = loops->turns_last_counted;
    loops->turns_last_counted = 0;
    for (size_t i = 0; i < loops->count; i++)
        loops->turns_last_counted += loops->loops[i].turn;
    return loops->turns_last_counted == before && loops->tasks_away == 0;
}

/* The watchdog. */

static void wake_watchdog(Loops *loops)
{
    if (loops->watchdog_asleep && atomic_exchange(&loops->watchdog_asleep, false))
        sem_post(&loops->watchdog_alarm);
}

/* Takes each loop from a task that has held it since the last look. True if any loop has been at work since. */
static bool inspect_loops(Loops *loops)
{
    bool active = false;
    for (Loop *loop = loops->loops; loop < loops->loops + loops->count; loop++) {
        uint64_t turn = loop->turn;
        if (turn != loop->turn_last_seen)
            active = true;
        else if (turn % 2)
            replace_leader(loop, turn);
        loop->turn_last_seen = turn;
    }
    return active;
}

static void watch(Job *job)
{
    Loops *loops = CONTAINER_OF(job, Loops, watchdog);
    for (int quiet_ticks = 0; !loops->stopping;) {
        nanosleep(&(struct timespec){.tv_nsec = WATCHDOG_TICK_NS}, NULL);
        /* It says that it sleeps before its last look, so a turn that the look misses will wake it. */
        bool sleepy = quiet_ticks >= WATCHDOG_QUIET_TICKS;
        if (sleepy)
            loops->watchdog_asleep = true;
        quiet_ticks = inspect_loops(loops) ? 0 : quiet_ticks + 1;
        if (sleepy && quiet_ticks > 0)
            sem_wait(&loops->watchdog_alarm);
    }
}

/* The leader. */

static void make_ready(Task *task)
{
    if (task->state == TASK_RUNNING) {
        task->woken = true;
    } else if (task->state == TASK_WAITING) {
        task->state = TASK_READY;
        TAILQ_INSERT_TAIL(&task->loop->ready, task, ready_link);
    }
}

/* While a task runs elsewhere, its input matters only if the peer has gone. So the loop stops listening, rather than
 * wake for every packet of a COPY, and looks a little later. That also lets a client's last, short statement finish. */
static void mute(Task *task)
{
    task->muted = true;
    event_del(&task->input);
    event_add(&task->checkup, &(struct timeval){.tv_usec = CHECKUP_MICROSECONDS});
}

static void listen_for_input(Task *task)
{
    task->muted = false;
    event_del(&task->checkup);
    if (event_add(&task->input, NULL) != 0)
        task->kind->abandoned(task);
}

static void on_checkup(evutil_socket_t unused, short what, void *argument)
{
    Task *task = argument;
    if (poll(&(struct pollfd){task->socket, POLLRDHUP}, 1, 0) > 0)
        task->kind->abandoned(task);
    else
        listen_for_input(task);
}

static void on_input(evutil_socket_t socket, short what, void *argument)
{
    Task *task = argument;
    if (what & EV_CLOSED)
        task->hung_up = true;
    task->readable = true;
    if (task->state == TASK_RUNNING)
        mute(task);
    else
        make_ready(task);
}

static void on_output(evutil_socket_t socket, short what, void *task)
{
    make_ready(task);
}

static void on_timer(evutil_socket_t socket, short what, void *argument)
{
    Task *task = argument;
    task->armed_deadline = 0;
    make_ready(task);
}

static void arm_timer(Task *task)
{
    task->armed_deadline = task->deadline;
    if (!task->deadline) {
        event_del(&task->timer);
        return;
    }
    int64_t microseconds = (task->deadline - clock_nanoseconds()) / 1000;
    microseconds = MAX(microseconds, 0) + 1;
    event_add(&task->timer, &(struct timeval){microseconds / 1000000, microseconds % 1000000});
}

static void begin_task(Task *task)
{
    struct event_base *base = task->loop->base;
    event_assign(&task->input, base, task->socket, EV_READ | EV_CLOSED | EV_ET | EV_PERSIST, on_input, task);
    event_assign(&task->output, base, task->socket, EV_WRITE | EV_ET, on_output, task);
    evtimer_assign(&task->timer, base, on_timer, task);
    evtimer_assign(&task->checkup, base, on_checkup, task);
    task->loop->tasks++;
    listen_for_input(task);
    make_ready(task);
}

static void end_task(Task *task)
{
    Loop *loop = task->loop;
    event_del(&task->input);
    event_del(&task->output);
    event_del(&task->timer);
    event_del(&task->checkup);
    pthread_mutex_lock(&loop->inbox_lock);
    if (task->mail)
        TAILQ_REMOVE(&loop->inbox, task, inbox_link);
    pthread_mutex_unlock(&loop->inbox_lock);
    loop->tasks--;
    task->kind->destroy(task);
}

/* Arranges what a task waits for after its turn. The usual wait, for input, needs no system call. */
static void settle(Task *task)
{
    if (task->wait == TASK_FINISHED) {
        end_task(task);
        return;
    }
    task->state = TASK_WAITING;
    if (task->muted)
        listen_for_input(task);
    if (task->deadline != task->armed_deadline)
        arm_timer(task);
    if (task->wait == WAIT_WRITABLE)
        event_add(&task->output, NULL);
    if (task->wait == WAIT_READABLE && task->unanswered)
        task->readable = true;
    if (task->woken || (task->wait == WAIT_READABLE && task->readable))
        make_ready(task);
    task->woken = false;
}

static Task *take_mail(Loop *loop, unsigned *mail)
{
    pthread_mutex_lock(&loop->inbox_lock);
    Task *task = TAILQ_FIRST(&loop->inbox);
    if (task) {
        TAILQ_REMOVE(&loop->inbox, task, inbox_link);
        *mail = task->mail;
        task->mail = 0;
    }
    pthread_mutex_unlock(&loop->inbox_lock);
    return task;
}

static void on_doorbell(evutil_socket_t doorbell, short what, void *loop)
{
    eventfd_t rings;
    eventfd_read(doorbell, &rings);
    unsigned mail;
    for (Task *task; (task = take_mail(loop, &mail));) {
        if (mail & MAIL_ADOPTED)
            begin_task(task);
        if (mail & MAIL_WOKEN)
            make_ready(task);
        if (mail & MAIL_RETURNED)
            settle(task);
    }
}

/* Polling is for spare cores. A statement that runs elsewhere may want them all; and if the core went to another
 * thread for long, sleeping is better, because the system favours a thread that wakes over one that yields. */
static bool poll_for_events(Loop *loop, int64_t started)
{
    if (!loop->busy || started < loop->no_polling_until)
        return false;
    for (int64_t now = started; now < started + POLL_NS && loop->group->tasks_away == 0;) {
        event_base_loop(loop->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
        if (!TAILQ_EMPTY(&loop->ready))
            return true;
        sched_yield();
        int64_t before = now;
        now = clock_nanoseconds();
        if (now - before > CROWDED_NS)
            loop->no_polling_until = now + POLL_PAUSE_FACTOR * (now - before);
    }
    return false;
}

static bool is_finished(const Loop *loop)
{
    return loop->group->stopping && loop->tasks == 0;
}

static void collect_events(Loop *loop)
{
    if (!TAILQ_EMPTY(&loop->ready)) {
        event_base_loop(loop->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
        return;
    }
    int64_t started = clock_nanoseconds();
    if (poll_for_events(loop, started) || is_finished(loop)) /* a poll may have answered the doorbell */
        return;
    event_base_loop(loop->base, EVLOOP_ONCE);
    loop->busy = clock_nanoseconds() < started + POLL_NS;
}

/* False if the loop went to another thread meanwhile. */
static bool take_turn(Loop *loop, Task *task)
{
    TAILQ_REMOVE(&loop->ready, task, ready_link);
    task->state = TASK_RUNNING;
    loop->current = task;
    task->turn = atomic_load_explicit(&loop->turn, memory_order_relaxed) + 1;
    loop->turn = task->turn;
    wake_watchdog(loop->group);
    task->wait = task->kind->run(task);
    if (!end_turn(loop, task->turn)) {
        loop->group->tasks_away--;
        post(task, MAIL_RETURNED);
        return false;
    }
    settle(task);
    return true;
}

static void lead(Job *job)
{
    Loop *loop = CONTAINER_OF(job, Loop, leadership);
    if (loop->current) /* its peer may have gone before it began */
        mute(loop->current);
    while (!is_finished(loop)) {
        collect_events(loop);
        /* A task that is ready again after its turn goes behind the next round of events. */
        size_t round = 0;
        for (Task *task = TAILQ_FIRST(&loop->ready); task; task = TAILQ_NEXT(task, ready_link))
            round++;
        for (; round > 0; round--)
            if (!take_turn(loop, TAILQ_FIRST(&loop->ready)))
                return;
    }
}

/* Starting and stopping. */

static bool loop_open(Loop *loop, Loops *group)
{
    *loop = (Loop){.group = group, .leadership = {lead}, .inbox_lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&loop->ready);
    TAILQ_INIT(&loop->inbox);
    struct event_config *config = event_config_new();
    if (!config)
        return false;
    event_config_require_features(config, EV_FEATURE_ET | EV_FEATURE_EARLY_CLOSE);
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV);
    loop->base = event_base_new_with_config(config);
    event_config_free(config);
    if (!loop->base)
        return false;
    loop->doorbell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    event_assign(&loop->doorbell_event, loop->base, loop->doorbell, EV_READ | EV_PERSIST, on_doorbell, loop);
    if (loop->doorbell >= 0 && event_add(&loop->doorbell_event, NULL) == 0)
        return true;
    event_base_free(loop->base);
    return false;
}

Loops *loops_start(size_t count)
{
    Loops *loops = malloc(sizeof(*loops));
    if (!loops)
        return NULL;
    *loops = (Loops){.crew = crew_create(), .watchdog = {watch}};
    loops->loops = aligned_alloc(_Alignof(Loop), count * sizeof(Loop));
    sem_init(&loops->watchdog_alarm, 0, 0);
    while (loops->crew && loops->loops && loops->count < count && loop_open(&loops->loops[loops->count], loops))
        loops->count++;
    if (loops->count < count) {
        loops_stop(loops);
        return NULL;
    }
    crew_assign(loops->crew, &loops->watchdog);
    for (size_t i = 0; i < count; i++)
        crew_assign(loops->crew, &loops->loops[i].leadership);
    return loops;
}

void loops_stop(Loops *loops)
{
    loops->stopping = true;
    sem_post(&loops->watchdog_alarm);
    for (size_t i = 0; i < loops->count; i++)
        eventfd_write(loops->loops[i].doorbell, 1);
    if (loops->crew)
        crew_destroy(loops->crew);
    for (size_t i = 0; i < loops->count; i++) {
        event_del(&loops->loops[i].doorbell_event);
        event_base_free(loops->loops[i].base);
        close(loops->loops[i].doorbell);
    }
    free(loops->loops);
    free(loops);
}
