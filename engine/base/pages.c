#include "engine/base/pages.h"
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, GROWTH = 64 << 20 };

typedef struct Extent {
    size_t start, size;
} Extent;

typedef struct Region {
    char *base;
    size_t writable;
    size_t top;   /* nothing from here on is in use */
    Extent *gaps; /* free runs below `top`, by address, never adjacent */
    size_t gap_count, gap_capacity;
    bool *is_resident; /* for each huge page */
} Region;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Region regions[PAGE_KINDS]; /* end to end */
static size_t reserved;            /* address space, for each */
static size_t used, resident;

/* Twice the machine's memory leaves room for gaps; a limit on address space gets what it allows. */
static bool reserve(void)
{
    size_t size = round_up(2 * (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), GROWTH);
    bool *flags = calloc(PAGE_KINDS, size / HUGE_PAGE);
    for (; flags && size >= GROWTH; size = size / 2 / GROWTH * GROWTH) {
        char *start =
            mmap(NULL, PAGE_KINDS * size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED)
            continue;
        start += -(uintptr_t)start & (HUGE_PAGE - 1);
        madvise(start, PAGE_KINDS * size, MADV_HUGEPAGE);
        for (size_t kind = 0; kind < PAGE_KINDS; kind++)
            regions[kind] = (Region){start + kind * size, .is_resident = flags + kind * size / HUGE_PAGE};
        reserved = size;
        return true;
    }
    free(flags);
    return false;
}

static char *take_from_top(Region *region, size_t size)
{
    if ((!reserved && !reserve()) || size > reserved - region->top)
        return NULL;
    size_t end = region->top + size;
    if (end > region->writable) {
        size_t writable = round_up(end, GROWTH);
        if (mprotect(region->base + region->writable, writable - region->writable, PROT_READ | PROT_WRITE) != 0)
            return NULL;
        region->writable = writable;
    }
    region->top = end;
    return region->base + end - size;
}

static void remove_gap(Region *region, size_t at)
{
    memmove(&region->gaps[at], &region->gaps[at + 1], (--region->gap_count - at) * sizeof(Extent));
}

static char *take_from_gap(Region *region, size_t size)
{
    for (size_t i = 0; i < region->gap_count; i++) {
        Extent *gap = &region->gaps[i];
        if (gap->size < size)
            continue;
        char *start = region->base + gap->start;
        gap->start += size;
        gap->size -= size;
        if (gap->size == 0)
            remove_gap(region, i);
        return start;
    }
    return NULL;
}

/* Drops whole huge pages of a free run, from its end. */
static void drop_pages(Region *region, Extent run, size_t most_resident)
{
    size_t first = divide_up(run.start, HUGE_PAGE);
    for (size_t page = (run.start + run.size) / HUGE_PAGE; page-- > first && resident > most_resident;) {
        if (region->is_resident[page]) {
            madvise(region->base + page * HUGE_PAGE, HUGE_PAGE, MADV_DONTNEED);
            region->is_resident[page] = false;
            resident -= HUGE_PAGE;
        }
    }
}

static void shrink(Region *region, size_t most_resident)
{
    drop_pages(region, (Extent){region->top, region->writable - region->top}, most_resident);
    for (size_t i = region->gap_count; i-- > 0 && resident > most_resident;)
        drop_pages(region, region->gaps[i], most_resident);
}

/* Whether any page is new. */
static bool note_resident(Region *region, Extent run)
{
    size_t before = resident;
    for (size_t page = run.start / HUGE_PAGE; page < divide_up(run.start + run.size, HUGE_PAGE); page++) {
        resident += region->is_resident[page] ? 0 : HUGE_PAGE;
        region->is_resident[page] = true;
    }
    return resident > before;
}

void *pages_take(PageKind kind, size_t size, size_t most_resident)
{
    Region *region = &regions[kind];
    pthread_mutex_lock(&lock);
    char *start = take_from_gap(region, size);
    if (!start)
        start = take_from_top(region, size);
    used += start ? size : 0;
    if (start && note_resident(region, (Extent){(size_t)(start - region->base), size}) && resident > most_resident)
        for (size_t i = 1; i <= PAGE_KINDS; i++) /* its own region last */
            shrink(&regions[(kind + i) % PAGE_KINDS], most_resident);
    pthread_mutex_unlock(&lock);
    return start;
}

static size_t first_gap_after(const Region *region, size_t offset)
{
    size_t low = 0, high = region->gap_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (region->gaps[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* With no memory to note the gap, its addresses are lost but its pages are not. */
static void insert_gap(Region *region, size_t at, Extent gap)
{
    if (region->gap_count == region->gap_capacity) {
        size_t capacity = region->gap_capacity * 2 + 256;
        Extent *gaps = realloc(region->gaps, capacity * sizeof(Extent));
        if (!gaps) {
            madvise(region->base + gap.start, gap.size, MADV_DONTNEED);
            return;
        }
        region->gaps = gaps;
        region->gap_capacity = capacity;
    }
    memmove(&region->gaps[at + 1], &region->gaps[at], (region->gap_count++ - at) * sizeof(Extent));
    region->gaps[at] = gap;
}

void pages_give(void *start, size_t size)
{
    pthread_mutex_lock(&lock);
    Region *region = &regions[(size_t)((char *)start - regions[0].base) / reserved];
    used -= size;
    Extent freed = {(size_t)((char *)start - region->base), size};
    size_t at = first_gap_after(region, freed.start);
    if (at < region->gap_count && region->gaps[at].start == freed.start + freed.size) {
        freed.size += region->gaps[at].size;
        remove_gap(region, at);
    }
    if (at > 0 && region->gaps[at - 1].start + region->gaps[at - 1].size == freed.start) {
        freed = (Extent){region->gaps[at - 1].start, region->gaps[at - 1].size + freed.size};
        remove_gap(region, --at);
    }
    if (freed.start + freed.size == region->top)
        region->top = freed.start;
    else
        insert_gap(region, at, freed);
    pthread_mutex_unlock(&lock);
}

void pages_trim(size_t keep)
{
    pthread_mutex_lock(&lock);
    for (size_t kind = PAGE_KINDS; kind-- > 0;)
        shrink(&regions[kind], used + keep);
    pthread_mutex_unlock(&lock);
}
