#include "engine/base/pages.h"
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, GROWTH = 64 << 20 };

typedef struct Extent {
    size_t start, size;
} Extent;

static struct {
    pthread_mutex_t lock;
    char *base;
    size_t reserved; /* address space */
    size_t writable;
    size_t top;   /* nothing from here on is in use */
    size_t dirty; /* nothing from here on is resident */
    Extent *gaps; /* free runs below `top`, by address, never adjacent */
    size_t gap_count, gap_capacity;
} region = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Twice the machine's memory leaves room for gaps; a limit on address space gets what it allows. */
static bool reserve(void)
{
    size_t size = round_up(2 * (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), GROWTH);
    for (; size >= GROWTH; size = size / 2 / GROWTH * GROWTH) {
        char *start = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED)
            continue;
        region.base = start + (-(uintptr_t)start & (HUGE_PAGE - 1));
        region.reserved = size;
        madvise(region.base, size, MADV_HUGEPAGE);
        return true;
    }
    return false;
}

static void *take_from_top(size_t size)
{
    if ((!region.base && !reserve()) || size > region.reserved - region.top)
        return NULL;
    size_t end = region.top + size;
    if (end > region.writable) {
        size_t writable = round_up(end, GROWTH);
        if (mprotect(region.base + region.writable, writable - region.writable, PROT_READ | PROT_WRITE) != 0)
            return NULL;
        region.writable = writable;
    }
    region.top = end;
    region.dirty = MAX(region.dirty, round_up(end, HUGE_PAGE));
    return region.base + end - size;
}

static void remove_gap(size_t at)
{
    memmove(&region.gaps[at], &region.gaps[at + 1], (--region.gap_count - at) * sizeof(Extent));
}

static void *take_from_gap(size_t size)
{
    for (size_t i = 0; i < region.gap_count; i++) {
        Extent *gap = &region.gaps[i];
        if (gap->size < size)
            continue;
        char *start = region.base + gap->start;
        gap->start += size;
        gap->size -= size;
        if (gap->size == 0)
            remove_gap(i);
        return start;
    }
    return NULL;
}

void *pages_take(size_t size)
{
    pthread_mutex_lock(&region.lock);
    void *start = take_from_gap(size);
    if (!start)
        start = take_from_top(size);
    pthread_mutex_unlock(&region.lock);
    return start;
}

static size_t first_gap_after(size_t offset)
{
    size_t low = 0, high = region.gap_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (region.gaps[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* With no memory to note the gap, its addresses are lost but its pages are not. */
static void insert_gap(size_t at, Extent gap)
{
    if (region.gap_count == region.gap_capacity) {
        size_t capacity = region.gap_capacity * 2 + 256;
        Extent *gaps = realloc(region.gaps, capacity * sizeof(Extent));
        if (!gaps) {
            madvise(region.base + gap.start, gap.size, MADV_DONTNEED);
            return;
        }
        region.gaps = gaps;
        region.gap_capacity = capacity;
    }
    memmove(&region.gaps[at + 1], &region.gaps[at], (region.gap_count++ - at) * sizeof(Extent));
    region.gaps[at] = gap;
}

void pages_give(void *start, size_t size)
{
    pthread_mutex_lock(&region.lock);
    Extent freed = {(size_t)((char *)start - region.base), size};
    size_t at = first_gap_after(freed.start);
    if (at < region.gap_count && region.gaps[at].start == freed.start + freed.size) {
        freed.size += region.gaps[at].size;
        remove_gap(at);
    }
    if (at > 0 && region.gaps[at - 1].start + region.gaps[at - 1].size == freed.start) {
        freed = (Extent){region.gaps[at - 1].start, region.gaps[at - 1].size + freed.size};
        remove_gap(--at);
    }
    if (freed.start + freed.size == region.top)
        region.top = freed.start;
    else
        insert_gap(at, freed);
    pthread_mutex_unlock(&region.lock);
}

/* Drops the whole huge pages of a free run that lie beyond its first `*keep` bytes. Returns where they start. */
static size_t trim_run(Extent run, size_t *keep)
{
    size_t kept = MIN(*keep, run.size), end = (run.start + run.size) / HUGE_PAGE * HUGE_PAGE;
    size_t start = round_up(run.start + kept, HUGE_PAGE);
    *keep -= kept;
    if (start < end)
        madvise(region.base + start, end - start, MADV_DONTNEED);
    return start;
}

void pages_trim(size_t keep)
{
    pthread_mutex_lock(&region.lock);
    for (size_t i = 0; i < region.gap_count; i++)
        trim_run(region.gaps[i], &keep);
    region.dirty = trim_run((Extent){region.top, region.dirty - region.top}, &keep);
    pthread_mutex_unlock(&region.lock);
}
