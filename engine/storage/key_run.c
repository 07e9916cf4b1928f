#include "engine/storage/key_run.h"
#include "engine/base/file_io.h"
#include "engine/base/memory.h"
#include "engine/base/radix_sort.h"
#include <errno.h>

enum {
    BUFFERED_ENTRIES = 1 << 16, /* a run with no more is never paged out */
    RESERVED_SHARE = 3,         /* of the memory limit, which runs leave free */
};

static void destroy(Shared *object)
{
    KeyRun *run = (KeyRun *)object;
    if (run->file)
        page_file_release(run->file);
    else
        memory_free(run->entries, run->capacity * sizeof(KeyEntry));
    shared_free(object);
}

KeyRun *key_run_create(Arena *holder, size_t capacity)
{
    KeyRun *run = shared_create(holder, sizeof(KeyRun), destroy);
    run->capacity = capacity = MAX(capacity, 1);
    run->entries = memory_allocate_lasting(capacity * sizeof(KeyEntry));
    if (!run->entries)
        unwind_out_of_memory(capacity * sizeof(KeyEntry));
    return run;
}

void key_run_sort(Arena *scratch, KeyRun *run)
{
    const uint64_t sign_bit = (uint64_t)1 << 63;
    KeyEntry *entries = run->entries;
    size_t n = run->count, ordered = 1;
    while (ordered < n && entries[ordered - 1].code <= entries[ordered].code)
        ordered++;
    if (ordered >= n)
        return;
    SortItem *items = arena_allocate(scratch, 2 * n * sizeof(SortItem)), *spare = items + n;
    for (size_t i = 0; i < n; i++)
        items[i] = (SortItem){(uint64_t)entries[i].code ^ sign_bit, (uint32_t)i};
    radix_sort(items, spare, n);
    for (size_t i = 0; i < n; i++)
        spare[i].code = (uint64_t)entries[items[i].row].id;
    for (size_t i = 0; i < n; i++)
        entries[i] = (KeyEntry){(int64_t)(items[i].code ^ sign_bit), (int64_t)spare[i].code};
    arena_release(scratch, items);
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

void key_run_rest(const KeyRun *run)
{
    if (run && run->file)
        page_file_rest(run->file);
}

bool key_run_begin(Context *cx, Arena *holder, size_t most_entries, KeyRunWriter *writer)
{
    if (most_entries <= BUFFERED_ENTRIES ||
        memory_make_room(most_entries * sizeof(KeyEntry) + memory_limit() / RESERVED_SHARE)) {
        KeyRun *run = key_run_create(holder, most_entries);
        *writer = (KeyRunWriter){run, .buffer = run->entries, .capacity = SIZE_MAX};
        return true;
    }
    context_will_wait(cx);
    Arena *scratch = arena_child(holder);
    *writer = (KeyRunWriter){shared_create(holder, sizeof(KeyRun), destroy), scratch,
                             .buffer = arena_allocate(scratch, BUFFERED_ENTRIES * sizeof(KeyEntry)),
                             .capacity = BUFFERED_ENTRIES};
    writer->descriptor = temporary_file_open(cx, scratch);
    return writer->descriptor >= 0 || fail_temporary_file(cx, "create", errno);
}

bool key_run_flush(Context *cx, KeyRunWriter *writer)
{
    Text bytes = {(const char *)writer->buffer, writer->count * sizeof(KeyEntry)};
    off_t offset = (off_t)(writer->run->count * sizeof(KeyEntry));
    writer->run->count += writer->count;
    writer->count = 0;
    return !writer->scratch || write_fully(writer->descriptor, bytes, offset) ||
           fail_temporary_file(cx, "write to", errno);
}

bool key_run_end(Context *cx, KeyRunWriter *writer)
{
    KeyRun *run = writer->run;
    if (!key_run_flush(cx, writer))
        return false;
    if (!writer->scratch)
        return true;
    if (run->count > 0) {
        const void *start;
        PageFile *file = page_file_map(writer->scratch, writer->descriptor, run->count * sizeof(KeyEntry), &start);
        if (!file)
            return fail_temporary_file(cx, "map", errno);
        page_file_retain(run->file = file);
        run->entries = (KeyEntry *)start;
    }
    arena_free(writer->scratch);
    return true;
}
