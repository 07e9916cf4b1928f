/* Reference counts for immutable objects that snapshots share between threads. */
#pragma once
#include "engine/base/arena.h"
#include <stdatomic.h>

/* The first member of a shared object. */
typedef struct Shared {
    _Atomic size_t references;
    void (*destroy)(struct Shared *object); /* frees it, and releases what it refers to */
} Shared;

/* A zeroed object with one reference, which `holder` releases when it is freed. Holding every new object in an arena
 * means that none leaks when a statement fails or unwinds. `destroy` ends by calling free(). */
void *shared_create(Arena *holder, size_t size, void (*destroy)(Shared *object));
/* Adds a reference that `holder` releases. Returns the object, which may be NULL. */
void *shared_hold(Arena *holder, const void *object);
/* The same with a reference that the caller had. */
void *shared_adopt(Arena *holder, const void *object);
/* The `destroy` of an object that refers to nothing. */
void shared_free(Shared *object);

/* These ignore NULL. */
static inline void *shared_retain(const void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((Shared *)object)->references, 1, memory_order_relaxed);
    return (void *)object;
}

static inline void shared_release(const void *object)
{
    Shared *shared = (Shared *)object;
    if (shared && atomic_fetch_sub_explicit(&shared->references, 1, memory_order_acq_rel) == 1)
        shared->destroy(shared);
}
