/* Event loops that run blocking code without ever being blocked by it.
 *
 * One thread at a time leads a loop. libevent's callbacks only mark a task as ready, and the leader then runs it, so a
 * short exchange crosses no thread boundary. When a task says that it will take long, or the watchdog sees it hold the
 * loop for a millisecond, a spare thread becomes the leader. The old one carries on with that task alone, hands it
 * back when it would wait, and becomes a spare. Only a loop's leader touches its libevent structures. */
#pragma once
#include "engine/base/base.h"
#include <event2/event_struct.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct Loops Loops;
typedef struct Task Task;

/* What a task waits for after its turn. It may be run again sooner. */
typedef enum { WAIT_READABLE, WAIT_WRITABLE, WAIT_WOKEN, TASK_FINISHED } TaskWait;

typedef struct TaskKind {
    TaskWait (*run)(Task *task);
    /* The peer has gone while run() is at work on another thread. */
    void (*abandoned)(Task *task);
    /* After TASK_FINISHED, when the loop has let go of the socket. It must not block. */
    void (*destroy)(Task *task);
} TaskKind;

/* The work on one socket. Start from all zeros, and set the first two members. */
struct Task {
    const TaskKind *kind;
    int socket;
    int64_t deadline; /* run() sets it to be run by then, on clock_nanoseconds(); 0 for none */
    /* The socket is edge-triggered: the loop sets `readable`, and whoever drains the socket clears it.
     * Once `hung_up`, an end of file follows the data without a further edge. */
    atomic_bool readable, hung_up;
    /* Read from since the last write. A reset that came with the data has no edge of its own, and does not count as
     * `hung_up`: only a write or another read shows it. */
    bool unanswered;

    /* The rest is the loop's. */
    struct Loop *loop;
    struct event input, output, timer, checkup;
    int64_t armed_deadline;
    enum { TASK_WAITING, TASK_READY, TASK_RUNNING } state;
    TaskWait wait;
    bool woken;    /* while it was running */
    bool muted;    /* `input` is off, and `checkup` on */
    uint64_t turn; /* which of the loop's turns it last took */
    unsigned mail; /* why it is in the inbox */
    TAILQ_ENTRY(Task) ready_link, inbox_link;
};

/* NULL, with errno set, if they cannot be started. */
Loops *loops_start(size_t count);
/* Every task must be in its last turn, or past it. */
void loops_stop(Loops *loops);

/* Whether nothing has run since the last call. For one thread only. */
bool loops_were_idle(Loops *loops);

/* Starts running a task. Any thread may call this. */
void loops_adopt(Loops *loops, Task *task);
/* Has it run soon. Any thread may call this, until run() is about to return TASK_FINISHED. */
void task_wake(Task *task);

/* For run(), and the threads that help it: lets the loop move on without this task; and whether it has. */
void task_leave_loop(Task *task);
bool task_left_loop(const Task *task);
