/* Heavy queries take turns, in the order that they came, so that each has memory enough to finish.
 * One that has stopped making progress, for a lock or a slow reader, does not hold up the others. */
#pragma once
#include "engine/execution/physical.h"

typedef struct Turn {
    struct Turn *next;
    const Supervisor *supervisor;
    bool running;
    _Atomic int64_t last_progress;
} Turn;

/* Waits if the plan is heavy, and then sets *turn, which ends with cx->arena. A light plan gets none. */
MUST_USE bool turn_take(Context *cx, const Physical *plan, Turn **turn);
/* These ignore NULL. A finished query keeps its turn for a moment, in which its memory is usually freed. */
void turn_wind_down(Turn *turn);

static inline void turn_note_progress(Turn *turn)
{
    if (turn)
        atomic_store_explicit(&turn->last_progress, clock_nanoseconds(), memory_order_relaxed);
}
