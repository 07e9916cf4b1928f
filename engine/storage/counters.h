/* The states of sequences, which no rollback undoes. So that most values cost no write, the journal holds a mark some
 * way ahead of the last one given; after a crash a counter goes on from there. */
#pragma once
#include "engine/storage/transaction.h"

typedef struct Counters Counters;

typedef struct CounterState {
    int64_t value;
    bool used; /* `value` has been given out; else it is the next */
} CounterState;

typedef struct CounterRules {
    Oid counter;
    int64_t first, increment, minimum, maximum;
    bool cycle, durable;
} CounterRules;

Counters *counters_create(Arena *arena);

/* False if the counter has reached its end. These use cx->transaction. */
bool counter_next(Context *cx, const CounterRules *rules, int64_t *value);
CounterState counter_get(Context *cx, const CounterRules *rules);
void counter_set(Context *cx, const CounterRules *rules, CounterState state);
/* Call when the rules change, since the mark was set by the old ones. */
void counter_forget_mark(Context *cx, Oid counter);

/* For the journal. */
typedef struct CounterMark {
    Oid counter;
    CounterState state;
    uint64_t version;
} CounterMark;
typedef LIST(CounterMark) CounterMarks;

void counters_restore(Counters *counters, Oid counter, CounterState state);
/* The marks that are not on disk yet; or, with `exact`, those that would waste no value. */
CounterMarks counters_unsaved(Arena *arena, Counters *counters, bool exact);
void counters_saved(Counters *counters, CounterMarks marks);
