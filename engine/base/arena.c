#include "engine/base/arena.h"
#include "engine/base/context.h"
#include "engine/base/memory.h"

enum {
    FIRST_BLOCK = 2 << 10,
    LARGEST_BLOCK = 512 << 10,
    LARGE_ALLOCATION = 128 << 10, /* gets a block of its own, which can be released early */
    LARGEST_KEPT = 4 << 20,       /* by arena_reset() */
};

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    char bytes[];
};

struct ArenaCleanup {
    ArenaCleanup *next;
    void (*run)(void *resource);
    void *resource;
};

static ArenaBlock *try_add_block(Arena *arena, ArenaBlock **list, size_t size)
{
    ArenaBlock *block = memory_allocate(size);
    if (block) {
        *block = (ArenaBlock){*list, size};
        *list = block;
        arena->held += size;
    }
    return block;
}

static void use_block(Arena *arena, ArenaBlock *block)
{
    arena->next = block->bytes;
    arena->end = (char *)block + block->size;
}

/* Makes room for a small allocation. */
static bool try_extend(Arena *arena, size_t size)
{
    size_t block_size = arena->blocks ? MIN(arena->blocks->size * 4, (size_t)LARGEST_BLOCK) : FIRST_BLOCK;
    while (block_size < size + 2 * sizeof(ArenaBlock))
        block_size *= 2;
    ArenaBlock *block = try_add_block(arena, &arena->blocks, block_size);
    if (block)
        use_block(arena, block);
    return block != NULL;
}

void *arena_allocate_slowly(Arena *arena, size_t size)
{
    if (size < LARGE_ALLOCATION) {
        if (!try_extend(arena, size))
            unwind_out_of_memory(size);
        return arena_allocate(arena, size);
    }
    ArenaBlock *block = size < SIZE_MAX / 2 ? try_add_block(arena, &arena->large, sizeof(ArenaBlock) + size) : NULL;
    if (!block)
        unwind_out_of_memory(size);
    return block->bytes;
}

void arena_release(Arena *arena, const void *allocation)
{
    for (ArenaBlock **link = &arena->large; *link; link = &(*link)->next) {
        ArenaBlock *block = *link;
        /* arena_lanes() may have moved the start to align it. */
        if ((uintptr_t)allocation - (uintptr_t)block->bytes < 64) {
            *link = block->next;
            arena->held -= block->size;
            memory_free(block, block->size);
            return;
        }
    }
}

static void free_blocks(ArenaBlock *block)
{
    for (ArenaBlock *next; block; block = next) {
        next = block->next;
        memory_free(block, block->size);
    }
}

static void run_cleanups(Arena *arena)
{
    while (arena->cleanups) {
        ArenaCleanup *cleanup = arena->cleanups;
        arena->cleanups = cleanup->next;
        cleanup->run(cleanup->resource);
    }
}

void arena_free(Arena *arena)
{
    run_cleanups(arena);
    Arena freed = *arena; /* the arena may live in one of its own blocks */
    *arena = (Arena){0};
    free_blocks(freed.large);
    free_blocks(freed.blocks);
}

/* A round that needed several blocks is followed by one block that would have held it. */
void arena_reset(Arena *arena)
{
    run_cleanups(arena);
    if (arena->large || (arena->blocks && arena->blocks->next)) {
        size_t size = round_up(MIN(arena->held, (size_t)LARGEST_KEPT), 64);
        arena_free(arena);
        try_add_block(arena, &arena->blocks, size);
    }
    if (arena->blocks)
        use_block(arena, arena->blocks);
}

void arena_defer(Arena *arena, void (*cleanup)(void *resource), void *resource)
{
    if (sizeof(ArenaCleanup) >= (size_t)(arena->end - arena->next) && !try_extend(arena, sizeof(ArenaCleanup))) {
        cleanup(resource);
        unwind_out_of_memory(sizeof(ArenaCleanup));
    }
    arena->cleanups = MAKE(arena, ArenaCleanup, arena->cleanups, cleanup, resource);
}

static void free_child(void *child)
{
    arena_free(child);
}

/* On a cache line of its own, since another thread may allocate from it. */
Arena *arena_child(Arena *parent)
{
    Arena *child = arena_lanes(parent, 0);
    static_assert(sizeof(Arena) <= LANE_SLACK, "an arena fits a cache line");
    *child = (Arena){0};
    arena_defer(parent, free_child, child);
    return child;
}

char *arena_string(Arena *arena, const char *string)
{
    return arena_copy(arena, string, strlen(string) + 1);
}

void *list_grow(Arena *arena, const void *items, size_t count, size_t item_size, size_t *capacity)
{
    size_t grown_capacity = count * 2 + 4;
    void *grown = arena_allocate(arena, grown_capacity * item_size);
    *capacity = grown_capacity;
    return count ? memcpy(grown, items, count * item_size) : grown;
}
