/* Computing a window's calls for a batch of places. Results go to cx->arena. */
#pragma once
#include "engine/execution/window/frames.h"
#include "engine/functions/registry.h"

static inline bool window_call_is(const WindowCall *call, const char *name)
{
    const Function *function = call->expr->function;
    return function == function_find(name, function->args, function_arity(function));
}

/* row_number, lag, first_value and the other functions of functions/window.h. */
MUST_USE bool window_function_compute(Context *cx, const Places *places, const WindowCall *call, Vector *result);

/* Counts, and exact sums and means that fit 64 bits: a frame's is the difference of two running totals. */
typedef struct RunningTotals RunningTotals;
/* NULL if the call is not of that kind, or its totals would not fit memory. */
const RunningTotals *running_totals_create(Arena *arena, const WindowInput *input, const WindowCall *call);
MUST_USE bool running_totals_compute(const RunningTotals *totals, Context *cx, const Places *places, Vector *result);

/* min and max of short frames, over values that a number can rank. */
bool moving_extreme_applies(const WindowInput *input, const WindowCall *call);
MUST_USE bool moving_extreme_compute(Context *cx, const Places *places, const WindowCall *call, Vector *result);

/* Any aggregate, as its frame slides. One that can be merged takes constant time a row. */
typedef struct SlidingAggregate SlidingAggregate;
SlidingAggregate *sliding_aggregate_create(Arena *arena, const WindowInput *input, const WindowCall *call);
MUST_USE bool sliding_aggregate_compute(SlidingAggregate *aggregate, Context *cx, const Places *places, Vector *result);
