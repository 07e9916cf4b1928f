#include "engine/base/memory.h"
#include "engine/base/pages.h"
#include "engine/base/small_blocks.h"
#include <stdatomic.h>

/* AddressSanitizer can watch only what comes from malloc. */
#ifdef __SANITIZE_ADDRESS__
static const size_t paged_from = SIZE_MAX;
#else
static const size_t paged_from = 16 << 10;
#endif

static _Atomic size_t limit = SIZE_MAX / 4, used;
static _Atomic size_t until_refusal;
static _Atomic MemoryReclaimer reclaimer;
static void *_Atomic reclaimer_owner;

static size_t rounded(size_t size)
{
    return round_up(MAX(size, 1), size >= paged_from ? PAGE_BYTES : 64);
}

/* Small blocks may go a little over, so that a query that fills the budget does not fail everyone else's messages. */
static bool charge(size_t size)
{
    enum { SMALL = 16 << 10, ALLOWANCE_SHARE = 16 };
    size_t allowed = limit + (size < SMALL ? limit / ALLOWANCE_SHARE : 0);
    if (atomic_fetch_add_explicit(&used, size, memory_order_relaxed) + size <= allowed)
        return true;
    atomic_fetch_sub_explicit(&used, size, memory_order_relaxed);
    return false;
}

bool memory_make_room(size_t bytes)
{
    MemoryReclaimer reclaim = reclaimer;
    size_t wanted = used + bytes, allowed = limit;
    if (reclaim && wanted > allowed && bytes <= allowed)
        reclaim(reclaimer_owner, wanted - allowed);
    return used + bytes <= allowed;
}

bool memory_is_short(size_t more)
{
    enum { RESERVED_SHARE = 4 };
    return !memory_make_room(more + limit / RESERVED_SHARE);
}

size_t memory_refuse_nth(size_t n)
{
    return atomic_exchange(&until_refusal, n);
}

static bool is_refused(void)
{
    size_t left = atomic_load_explicit(&until_refusal, memory_order_relaxed);
    while (left && !atomic_compare_exchange_weak(&until_refusal, &left, left - 1))
        continue;
    return left == 1;
}

static void *allocate(PageKind kind, size_t size)
{
    if (size > limit || is_refused())
        return NULL;
    size_t charged = rounded(size);
    if (!charge(charged) && !(memory_make_room(charged) && charge(charged)))
        return NULL;
    size_t most_resident = limit - limit / 8; /* the rest is for what malloc() and mapped files keep */
    void *block = size >= paged_from ? pages_take(kind, charged, most_resident) : small_block_take(charged);
    if (!block)
        atomic_fetch_sub_explicit(&used, charged, memory_order_relaxed);
    return block;
}

void *memory_allocate(size_t size)
{
    return allocate(PAGES_SCRATCH, size);
}

void *memory_allocate_lasting(size_t size)
{
    return allocate(PAGES_LASTING, size);
}

void memory_free(void *block, size_t size)
{
    if (!block)
        return;
    if (size >= paged_from)
        pages_give(block, rounded(size));
    else
        small_block_give(block, rounded(size));
    atomic_fetch_sub_explicit(&used, rounded(size), memory_order_relaxed);
}

void memory_set_limit(size_t bytes)
{
    limit = MIN(bytes, SIZE_MAX / 4);
}

size_t memory_limit(void)
{
    return limit;
}

size_t memory_used(void)
{
    return used;
}

void memory_set_reclaimer(MemoryReclaimer reclaim, void *owner)
{
    reclaimer_owner = owner;
    reclaimer = reclaim;
}

void memory_trim(size_t keep)
{
    pages_trim(keep);
}
