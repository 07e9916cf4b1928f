#include "engine/storage/counters.h"
#include "engine/storage/store.h"
#include <stdlib.h>

enum { BUCKETS = 256, VALUES_AHEAD = 32 };

typedef struct Counter {
    struct Counter *next, *next_unsaved;
    Oid id;
    CounterState state, mark;
    int covered;                     /* how many more values the mark allows */
    uint64_t version, saved_version; /* of the mark; while they differ, the counter is in the `unsaved` list */
} Counter;

struct Counters {
    pthread_mutex_t mutex;
    Counter *buckets[BUCKETS], *unsaved;
    _Atomic size_t count, unsaved_count;
};

static void destroy(void *resource)
{
    Counters *counters = resource;
    for (size_t i = 0; i < BUCKETS; i++) {
        for (Counter *counter = counters->buckets[i], *next; counter; counter = next) {
            next = counter->next;
            free(counter);
        }
    }
    pthread_mutex_destroy(&counters->mutex);
}

Counters *counters_create(Arena *arena)
{
    Counters *counters = NEW(arena, Counters);
    pthread_mutex_init(&counters->mutex, NULL);
    arena_defer(arena, destroy, counters);
    return counters;
}

/* Returns with the mutex held. */
static Counter *lock_counter(Counters *counters, Oid id, int64_t first)
{
    pthread_mutex_lock(&counters->mutex);
    Counter **link = &counters->buckets[id % BUCKETS];
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    if (!*link) {
        *link = malloc(sizeof(Counter));
        if (!*link) {
            pthread_mutex_unlock(&counters->mutex);
            unwind_out_of_memory(sizeof(Counter));
        }
        **link = (Counter){.id = id, .state = {first}};
        counters->count++;
    }
    return *link;
}

static void set_mark(Counters *counters, Counter *counter, CounterState mark, int covered)
{
    counter->mark = mark;
    counter->covered = covered;
    if (counter->version++ == counter->saved_version) {
        counter->next_unsaved = counters->unsaved;
        counters->unsaved = counter;
        counters->unsaved_count++;
    }
}

static bool advance(const CounterRules *rules, CounterState *state)
{
    Int128 next = (Int128)state->value + (state->used ? rules->increment : 0);
    if (next > rules->maximum || next < rules->minimum) {
        if (!rules->cycle)
            return false;
        next = rules->increment > 0 ? rules->minimum : rules->maximum;
    }
    *state = (CounterState){(int64_t)next, true};
    return true;
}

bool counter_next(Context *cx, const CounterRules *rules, int64_t *value)
{
    Counters *counters = cx->transaction->store->counters;
    Counter *counter = lock_counter(counters, rules->counter, rules->first);
    bool advanced = advance(rules, &counter->state);
    *value = counter->state.value;
    if (advanced && rules->durable && counter->covered-- == 0) {
        CounterState mark = counter->state;
        int covered = 0;
        while (covered < VALUES_AHEAD && advance(rules, &mark))
            covered++;
        set_mark(counters, counter, mark, covered);
    }
    cx->transaction->used_sequence |= counter->version != counter->saved_version;
    pthread_mutex_unlock(&counters->mutex);
    return advanced;
}

CounterState counter_get(Context *cx, const CounterRules *rules)
{
    Counters *counters = cx->transaction->store->counters;
    CounterState state = lock_counter(counters, rules->counter, rules->first)->state;
    pthread_mutex_unlock(&counters->mutex);
    return state;
}

void counter_set(Context *cx, const CounterRules *rules, CounterState state)
{
    Counters *counters = cx->transaction->store->counters;
    Counter *counter = lock_counter(counters, rules->counter, rules->first);
    counter->state = state;
    if (rules->durable)
        set_mark(counters, counter, state, 0);
    cx->transaction->used_sequence |= rules->durable;
    pthread_mutex_unlock(&counters->mutex);
}

void counter_forget_mark(Context *cx, Oid counter)
{
    Counters *counters = cx->transaction->store->counters;
    lock_counter(counters, counter, 0)->covered = 0;
    pthread_mutex_unlock(&counters->mutex);
}

void counters_restore(Counters *counters, Oid counter, CounterState state)
{
    lock_counter(counters, counter, 0)->state = state;
    pthread_mutex_unlock(&counters->mutex);
}

CounterMarks counters_unsaved(Arena *arena, Counters *counters, bool exact)
{
    for (;;) {
        size_t room = exact ? counters->count : counters->unsaved_count;
        CounterMarks marks = {arena_allocate(arena, room * sizeof(CounterMark))};
        pthread_mutex_lock(&counters->mutex);
        for (size_t i = 0; exact && i < BUCKETS; i++)
            for (Counter *counter = counters->buckets[i]; counter; counter = counter->next)
                if (counter->covered > 0)
                    set_mark(counters, counter, counter->state, 0);
        bool fits = counters->unsaved_count <= room;
        for (const Counter *counter = counters->unsaved; fits && counter; counter = counter->next_unsaved)
            marks.items[marks.count++] = (CounterMark){counter->id, counter->mark, counter->version};
        pthread_mutex_unlock(&counters->mutex);
        if (fits)
            return marks;
    }
}

void counters_saved(Counters *counters, CounterMarks marks)
{
    for (size_t i = 0; i < marks.count; i++) {
        Counter *counter = lock_counter(counters, marks.items[i].counter, 0), **link = &counters->unsaved;
        counter->saved_version = marks.items[i].version;
        if (counter->saved_version == counter->version) {
            while (*link != counter)
                link = &(*link)->next_unsaved;
            *link = counter->next_unsaved;
            counters->unsaved_count--;
        }
        pthread_mutex_unlock(&counters->mutex);
    }
}
