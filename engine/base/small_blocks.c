#include "engine/base/small_blocks.h"
#include <pthread.h>
#include <stdlib.h>

enum { SMALLEST_KEPT = 2 << 10, KEPT_SIZES = 3 }; /* 2, 4 and 8 kB */

/* AddressSanitizer must see each block freed. */
#ifdef __SANITIZE_ADDRESS__
static const size_t kept_per_size = 0;
#else
static const size_t kept_per_size = 16;
#endif

typedef struct Shelf {
    void *first; /* each block begins with a pointer to the next */
    size_t count;
} Shelf;

static _Thread_local Shelf shelves[KEPT_SIZES];
static _Thread_local bool will_be_cleared;
static pthread_once_t key_made = PTHREAD_ONCE_INIT;
static pthread_key_t at_thread_exit;

static Shelf *shelf_for(size_t size)
{
    for (size_t i = 0; i < KEPT_SIZES; i++)
        if (size == (size_t)SMALLEST_KEPT << i)
            return &shelves[i];
    return NULL;
}

static void *pop(Shelf *shelf)
{
    void *block = shelf->first;
    shelf->first = *(void **)block;
    shelf->count--;
    return block;
}

static void clear_shelves(void *unused)
{
    will_be_cleared = false;
    for (size_t i = 0; i < KEPT_SIZES; i++)
        while (shelves[i].count)
            free(pop(&shelves[i]));
}

static void make_key(void)
{
    pthread_key_create(&at_thread_exit, clear_shelves);
}

void *small_block_take(size_t size)
{
    Shelf *shelf = shelf_for(size);
    return shelf && shelf->count ? pop(shelf) : aligned_alloc(64, size);
}

void small_block_give(void *block, size_t size)
{
    Shelf *shelf = shelf_for(size);
    if (shelf && !will_be_cleared) {
        pthread_once(&key_made, make_key);
        will_be_cleared = pthread_setspecific(at_thread_exit, shelves) == 0;
    }
    if (!shelf || !will_be_cleared || shelf->count == kept_per_size) {
        free(block);
        return;
    }
    *(void **)block = shelf->first;
    shelf->first = block;
    shelf->count++;
}
