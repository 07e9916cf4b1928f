/* The query workers. The thread that runs a statement does its own share of the work, and the pool's threads help,
 * taking one item at a time from each running statement in turn. */
#pragma once
#include "engine/base/context.h"

typedef struct Pool Pool;

/* A pool that lets a statement use `threads` threads, its own included. NULL if they cannot be started. */
Pool *pool_create(size_t threads);
void pool_destroy(Pool *pool);

/* How many lanes parallel_for() may use. */
size_t parallel_width(const Context *cx);

/* Calls work() for each index below `count`, starting them in order, and returns when all are done.
 * Each call gets a guarded context whose `lane` no concurrent call shares, and whose arena lasts as long as
 * cx->arena. Cancellation is checked between items. After a failure no more items start, and the error is
 * that of the lowest index. With more than one item, a parallel_for() inside work() runs on that thread alone. */
typedef bool (*ParallelWork)(Context *cx, void *argument, size_t index);
MUST_USE bool parallel_for(Context *cx, size_t count, ParallelWork work, void *argument);
