#include "engine/storage/shared.h"
#include "engine/base/context.h"
#include <stdlib.h>

static void release(void *object)
{
    shared_release(object);
}

void *shared_create(Arena *holder, size_t size, void (*destroy)(Shared *object))
{
    Shared *object = calloc(1, size);
    if (!object)
        unwind_out_of_memory(size);
    *object = (Shared){1, destroy};
    return shared_adopt(holder, object);
}

void *shared_hold(Arena *holder, const void *object)
{
    return shared_adopt(holder, shared_retain(object));
}

void *shared_adopt(Arena *holder, const void *object)
{
    if (object)
        arena_defer(holder, release, (void *)object);
    return (void *)object;
}

void shared_free(Shared *object)
{
    free(object);
}
