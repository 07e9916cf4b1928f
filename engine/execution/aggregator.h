/* One aggregate function's states for many groups, fed and read a batch at a time. */
#pragma once
#include "engine/execution/operators.h"

typedef struct Aggregator {
    const Aggregate *aggregate;
    Call call;
    char *states;
    size_t count, capacity;
    size_t expected; /* optional: the groups to make room for, once there are many */
} Aggregator;

/* A Call for `expr` with arguments of these columns' types, keeping its state in the arena. */
Call call_for(Arena *arena, const Expr *expr, ExprList columns, Positions args);

Aggregator aggregator_make(Call call);
/* Makes room for this many groups; new ones are empty. */
void aggregator_reserve(Aggregator *aggregator, size_t groups);

static inline void *aggregator_state(const Aggregator *aggregator, size_t group)
{
    return aggregator->states + group * aggregator->aggregate->state_size;
}

/* Adds the rows of a batch of its arguments. */
MUST_USE bool aggregator_add(Aggregator *aggregator, Context *cx, const Groups *groups, Batch *args);
/* The same, with every row for one state. */
MUST_USE bool aggregator_add_to(Aggregator *aggregator, Context *cx, size_t state, Batch *args);
/* The same for rows that start with the number of a group that it has room for. */
MUST_USE bool aggregator_add_numbered(Aggregator *aggregator, Context *cx, Batch *rows);
/* The results of n groups from `first` on. `direct` holds their direct arguments. `call` is the reading lane's own. */
MUST_USE bool aggregator_finish(const Aggregator *aggregator, Call *call, size_t first, Batch *direct, Vector *result);
