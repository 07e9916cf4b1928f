#include "engine/storage/key_run.h"
#include "engine/base/context.h"
#include "engine/base/memory.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, FEW_ENTRIES = 64 };

static void destroy(Shared *object)
{
    KeyRun *run = (KeyRun *)object;
    memory_free(run->entries, run->capacity * sizeof(KeyEntry));
    shared_free(object);
}

KeyRun *key_run_create(Arena *holder, size_t capacity)
{
    KeyRun *run = shared_create(holder, sizeof(KeyRun), destroy);
    run->capacity = capacity;
    run->entries = memory_allocate(capacity * sizeof(KeyEntry));
    if (!run->entries)
        unwind_out_of_memory(capacity * sizeof(KeyEntry));
    return run;
}

static void sort_by_insertion(KeyEntry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        KeyEntry entry = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1].code > entry.code; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static size_t digit_of(KeyEntry entry, int64_t lowest, unsigned shift)
{
    return ((uint64_t)entry.code - (uint64_t)lowest) >> shift & (DIGIT_VALUES - 1);
}

static void distribute(KeyEntry *to, const KeyEntry *from, size_t count, int64_t lowest, unsigned shift)
{
    size_t next[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        next[digit_of(from[i], lowest, shift)]++;
    for (size_t digit = 0, start = 0; digit < DIGIT_VALUES; digit++) {
        size_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[next[digit_of(from[i], lowest, shift)]++] = from[i];
}

void key_run_sort(Arena *scratch, KeyRun *run)
{
    if (run->count <= FEW_ENTRIES) {
        sort_by_insertion(run->entries, run->count);
        return;
    }
    int64_t lowest = run->entries[0].code, highest = lowest;
    bool sorted = true;
    for (size_t i = 1; i < run->count; i++) {
        int64_t code = run->entries[i].code;
        sorted &= code >= highest;
        lowest = MIN(lowest, code);
        highest = MAX(highest, code);
    }
    if (sorted)
        return;
    size_t size = run->count * sizeof(KeyEntry);
    KeyEntry *spare = arena_allocate(scratch, size), *from = run->entries, *to = spare;
    for (unsigned shift = 0; shift < bit_length((uint64_t)highest - (uint64_t)lowest); shift += DIGIT_BITS) {
        distribute(to, from, run->count, lowest, shift);
        KeyEntry *filled = to;
        to = from;
        from = filled;
    }
    if (from == spare)
        memcpy(run->entries, spare, size);
    arena_release(scratch, spare);
}

size_t key_run_seek(const KeyRun *run, int64_t code)
{
    const KeyEntry *first = run->entries;
    size_t count = run->count;
    if (count == 0 || code <= first->code)
        return 0;
    if (code > first[count - 1].code)
        return count;
    /* Consecutive keys, the commonest kind, are found at the first guess. */
    uint64_t guess = (uint64_t)code - (uint64_t)first->code;
    if (guess < count && first[guess].code == code && first[guess - 1].code < code)
        return guess;
    while (count > 1) {
        size_t half = count / 2;
        __builtin_prefetch(&first[half / 2]);
        __builtin_prefetch(&first[half + half / 2]);
        first += first[half].code < code ? half : 0;
        count -= half;
    }
    return (size_t)(first - run->entries) + 1;
}
