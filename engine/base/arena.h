/* Memory freed by lifetime. One thread uses an arena at a time.
 * Allocation never returns NULL: exhaustion unwinds to the nearest context_guard(), which fails with 53200.
 * So a resource that is not arena memory registers a clean-up, and nothing allocates under a lock. */
#pragma once
#include "engine/base/base.h"

typedef struct ArenaBlock ArenaBlock;
typedef struct ArenaCleanup ArenaCleanup;

/* All zeros is an empty arena. It may be moved until its first arena_child(). */
typedef struct Arena {
    char *next, *end;
    ArenaBlock *blocks; /* shared by small allocations; the current one first */
    ArenaBlock *large;  /* one allocation each */
    ArenaCleanup *cleanups;
    size_t held; /* bytes in its blocks, not counting children */
} Arena;

/* Runs the clean-ups, newest first, and frees everything. The arena is then empty and usable. */
void arena_free(Arena *arena);
/* The same, but keeps a block for the next round. */
void arena_reset(Arena *arena);
/* An arena that is freed with its parent, or earlier by arena_free(). Another thread may use it. */
Arena *arena_child(Arena *parent);
/* Calls cleanup(resource) when the arena is freed or reset, or at once if there is no memory to register it. */
void arena_defer(Arena *arena, void (*cleanup)(void *resource), void *resource);

void *arena_allocate_slowly(Arena *arena, size_t size);

/* Aligned to 16 bytes, not zeroed. */
static inline __attribute__((returns_nonnull, malloc)) void *arena_allocate(Arena *arena, size_t size)
{
    if (UNLIKELY(size >= (size_t)(arena->end - arena->next)))
        return arena_allocate_slowly(arena, size);
    void *start = arena->next;
    arena->next += (size + 15) & ~(size_t)15;
    return start;
}

static inline void *arena_zeroed(Arena *arena, size_t size)
{
    return memset(arena_allocate(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

enum { LANE_SLACK = 64 };
/* Room for the data of a vector: aligned to 64 bytes, with LANE_SLACK more bytes that kernels may read and write. */
static inline void *arena_lanes(Arena *arena, size_t size)
{
    char *start = arena_allocate(arena, size + LANE_SLACK + 48);
    return start + (-(uintptr_t)start & 63);
}

/* Gives a large allocation back early. A small one stays until the arena goes. */
void arena_release(Arena *arena, const void *allocation);

char *arena_string(Arena *arena, const char *string);

#define NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, n) ((Type *)arena_zeroed(arena, sizeof(Type) * (size_t)(n)))
/* A new object with these initialisers: MAKE(arena, Point, .x = 1). */
#define MAKE(arena, Type, ...) ((Type *)arena_copy(arena, &(Type){__VA_ARGS__}, sizeof(Type)))

/* A growing array in an arena; all zeros is empty. Copies share their items, so push only to a list you built. */
#define LIST(Item)              \
    struct {                    \
        Item *items;            \
        size_t count, capacity; \
    }
void *list_grow(Arena *arena, const void *items, size_t count, size_t item_size, size_t *capacity);
#define list_push(arena, list, ...)                                                                             \
    do {                                                                                                        \
        __typeof__(*(list)->items) pushed_ = (__VA_ARGS__);                                                     \
        if ((list)->count >= (list)->capacity)                                                                  \
            (list)->items = list_grow(arena, (list)->items, (list)->count, sizeof(pushed_), &(list)->capacity); \
        (list)->items[(list)->count++] = pushed_;                                                               \
    } while (0)
