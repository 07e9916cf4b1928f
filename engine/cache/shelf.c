#include "engine/cache/shelf.h"
#include <time.h>

enum { MOST_ENTRIES = 1024, OVERFLOW_SECONDS = 30, WAIT_NANOSECONDS = 5000000 };

typedef struct Slot {
    const CachedColumn *column;
    uint64_t last_used;
} Slot;

struct Entry {
    Arena arena;
    _Atomic size_t references; /* the shelf's, and the statements' */
    Shelf *shelf;
    const char *key;
    Text version;
    _Atomic int64_t overflowed_at;

    /* Under the shelf's lock. */
    Entry *next;
    EntryFlags flags;
    bool is_filling, has_rows;
    const Dataset *dataset;
    uint64_t rows, hits;
    Slot *slots; /* set once, by the thread that is filling */
    size_t width;
};

void shelf_init(Shelf *shelf)
{
    *shelf = (Shelf){0};
    pthread_mutex_init(&shelf->lock, NULL);
    pthread_cond_init(&shelf->filled, NULL);
}

void shelf_destroy(Shelf *shelf)
{
    shelf_remove(shelf, NULL);
    pthread_cond_destroy(&shelf->filled);
    pthread_mutex_destroy(&shelf->lock);
}

/* Returns the bytes that it held. */
static size_t empty_slot(Slot *slot)
{
    size_t bytes = slot->column ? slot->column->bytes : 0;
    if (slot->column)
        cached_column_release(slot->column);
    slot->column = NULL;
    return bytes;
}

static void entry_release(void *resource)
{
    Entry *entry = resource;
    if (--entry->references > 0)
        return;
    for (size_t i = 0; i < entry->width; i++)
        empty_slot(&entry->slots[i]);
    dataset_release(entry->dataset);
    arena_free(&entry->arena);
}

static Entry *unlink_entry(Entry **link)
{
    Entry *entry = *link;
    *link = entry->next;
    entry->shelf->count--;
    return entry;
}

/* Puts the key's entry first, or `fresh` if there is none for this version, and retains it. Needs the lock. */
static Entry *bring_forward(Shelf *shelf, const char *key, Text version, Entry *fresh)
{
    Entry *found = NULL;
    size_t count = 0;
    for (Entry **link = &shelf->entries; *link && !found;) {
        bool is_same = strcmp((*link)->key, key) == 0;
        if (is_same && text_equal((*link)->version, version))
            found = unlink_entry(link);
        else if (is_same || (++count >= MOST_ENTRIES && !((*link)->flags & ENTRY_PINNED)))
            entry_release(unlink_entry(link));
        else
            link = &(*link)->next;
    }
    if (!found && fresh) {
        found = fresh;
        fresh->references++;
    }
    if (found) {
        found->next = shelf->entries;
        shelf->entries = found;
        shelf->count++;
        found->references++;
    }
    return found;
}

static Entry *entry_create(Shelf *shelf, Arena *owner, const char *key, Text version)
{
    Arena arena = {0};
    Entry *entry = NEW(&arena, Entry);
    *entry = (Entry){arena, 1, shelf};
    arena_defer(owner, entry_release, entry);
    entry->key = arena_string(&entry->arena, key);
    entry->version = text_copy(&entry->arena, version);
    return entry;
}

Entry *shelf_entry(Shelf *shelf, Context *cx, const char *key, Text version, EntryFlags flags)
{
    for (Entry *fresh = NULL;; fresh = entry_create(shelf, cx->arena, key, version)) {
        pthread_mutex_lock(&shelf->lock);
        Entry *entry = bring_forward(shelf, key, version, fresh);
        if (entry)
            entry->flags |= flags;
        pthread_mutex_unlock(&shelf->lock);
        if (entry) {
            arena_defer(cx->arena, entry_release, entry);
            return entry;
        }
    }
}

static void discard(Shelf *shelf, const char *key, bool keeps_datasets)
{
    pthread_mutex_lock(&shelf->lock);
    for (Entry **link = &shelf->entries; *link;) {
        Entry *entry = *link;
        bool is_meant = !key || strcmp(entry->key, key) == 0;
        if (is_meant && !(keeps_datasets && entry->dataset)) {
            entry_release(unlink_entry(link));
            continue;
        }
        for (size_t i = 0; is_meant && i < entry->width; i++)
            empty_slot(&entry->slots[i]);
        entry->flags &= is_meant ? ~ENTRY_PINNED : ~0;
        link = &entry->next;
    }
    pthread_mutex_unlock(&shelf->lock);
}

void shelf_remove(Shelf *shelf, const char *key)
{
    discard(shelf, key, false);
}

void shelf_empty(Shelf *shelf, const char *key)
{
    discard(shelf, key, true);
}

static void release_entries(void *resource)
{
    const Entries *entries = resource;
    for (size_t i = 0; i < entries->count; i++)
        entry_release(entries->items[i]);
}

Entries shelf_entries(Shelf *shelf, Arena *arena)
{
    size_t room = shelf->count + 1;
    Entries *held = MAKE(arena, Entries, NEW_ARRAY(arena, Entry *, room));
    arena_defer(arena, release_entries, held);
    pthread_mutex_lock(&shelf->lock);
    for (Entry *entry = shelf->entries; entry && held->count < room; entry = entry->next) {
        entry->references++;
        held->items[held->count++] = entry;
    }
    pthread_mutex_unlock(&shelf->lock);
    return *held;
}

/* Evicts the column that is least worth keeping; 0 if there is none. Needs the lock. */
static size_t evict_one(Shelf *shelf)
{
    Entry *victim = NULL;
    size_t column = 0;
    uint64_t least_worth = UINT64_MAX;
    for (Entry *entry = shelf->entries; entry; entry = entry->next) {
        if ((entry->flags & ENTRY_INDIVISIBLE) && entry->references > 1)
            continue;
        for (size_t i = 0; i < entry->width; i++) {
            const Slot *slot = &entry->slots[i];
            uint64_t worth = slot->last_used + (entry->flags & ENTRY_PINNED ? shelf->clock : 0);
            if (slot->column && slot->column->references == 1 && worth < least_worth) {
                victim = entry;
                column = i;
                least_worth = worth;
            }
        }
    }
    size_t bytes = victim != NULL;
    for (size_t i = 0; victim && i < victim->width; i++)
        if (i == column || (victim->flags & ENTRY_INDIVISIBLE))
            bytes += empty_slot(&victim->slots[i]);
    return bytes;
}

void shelf_reclaim(Shelf *shelf, size_t bytes)
{
    pthread_mutex_lock(&shelf->lock);
    for (size_t freed = 0, more; freed < bytes && (more = evict_one(shelf));)
        freed += more;
    pthread_mutex_unlock(&shelf->lock);
}

static void end_filling(void *resource)
{
    Entry *entry = resource;
    pthread_mutex_lock(&entry->shelf->lock);
    entry->is_filling = false;
    pthread_cond_broadcast(&entry->shelf->filled);
    pthread_mutex_unlock(&entry->shelf->lock);
}

static bool try_filling(Entry *entry)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + WAIT_NANOSECONDS) / 1000000000;
    deadline.tv_nsec = (deadline.tv_nsec + WAIT_NANOSECONDS) % 1000000000;
    pthread_mutex_lock(&entry->shelf->lock);
    if (entry->is_filling)
        pthread_cond_timedwait(&entry->shelf->filled, &entry->shelf->lock, &deadline);
    bool is_ours = !entry->is_filling;
    entry->is_filling = true;
    pthread_mutex_unlock(&entry->shelf->lock);
    return is_ours;
}

bool entry_begin_filling(Entry *entry, Context *cx)
{
    context_will_wait(cx);
    while (!try_filling(entry))
        if (!context_check(cx))
            return false;
    arena_defer(cx->arena, end_filling, entry);
    return true;
}

const Dataset *entry_dataset(Entry *entry, Arena *arena)
{
    pthread_mutex_lock(&entry->shelf->lock);
    const Dataset *dataset = entry->dataset;
    if (dataset)
        dataset_retain(dataset);
    pthread_mutex_unlock(&entry->shelf->lock);
    if (dataset)
        dataset_release_with(arena, dataset);
    return dataset;
}

void entry_set_dataset(Entry *entry, const Dataset *dataset)
{
    dataset_retain(dataset);
    pthread_mutex_lock(&entry->shelf->lock);
    const Dataset *old = entry->dataset;
    entry->dataset = dataset;
    pthread_mutex_unlock(&entry->shelf->lock);
    dataset_release(old);
}

EntryUsage entry_usage(Entry *entry)
{
    pthread_mutex_lock(&entry->shelf->lock);
    EntryUsage usage = {entry->key, entry->rows, .hits = entry->hits};
    for (size_t i = 0; i < entry->width; i++) {
        usage.columns += entry->slots[i].column != NULL;
        usage.bytes += entry->slots[i].column ? entry->slots[i].column->bytes : 0;
    }
    pthread_mutex_unlock(&entry->shelf->lock);
    return usage;
}

typedef LIST(const CachedColumn *) HeldColumns;

static void release_held(void *resource)
{
    const HeldColumns *held = resource;
    for (size_t i = 0; i < held->count; i++)
        cached_column_release(held->items[i]);
}

bool entry_take(Entry *entry, Arena *arena, FieldList fields, const ScanRequest *request, CachedRows *rows)
{
    HeldColumns *held = MAKE(arena, HeldColumns, NEW_ARRAY(arena, const CachedColumn *, request->column_count));
    arena_defer(arena, release_held, held);
    pthread_mutex_lock(&entry->shelf->lock);
    bool has_all = entry->has_rows;
    rows->count = entry->rows;
    for (size_t i = 0; i < request->column_count; i++) {
        int number = request->columns[i];
        if (number == ROW_ID_COLUMN || rows->columns[number])
            continue;
        Slot *slot = (size_t)number < entry->width ? &entry->slots[number] : NULL;
        if (slot && slot->column && slot->column->type == fields.items[number].type) {
            cached_column_retain(rows->columns[number] = held->items[held->count++] = slot->column);
            slot->last_used = ++entry->shelf->clock;
        } else {
            has_all = false;
        }
    }
    entry->hits += has_all;
    pthread_mutex_unlock(&entry->shelf->lock);
    return has_all;
}

void entry_put(Entry *entry, size_t width, const CachedRows *rows)
{
    assert(entry->is_filling && (!entry->slots || width == entry->width));
    Slot *slots = entry->slots ? entry->slots : NEW_ARRAY(&entry->arena, Slot, width);
    pthread_mutex_lock(&entry->shelf->lock);
    entry->slots = slots;
    entry->width = width;
    entry->rows = rows->count;
    entry->has_rows = true;
    for (size_t i = 0; i < width; i++) {
        if (rows->columns[i]) {
            cached_column_retain(rows->columns[i]);
            empty_slot(&slots[i]);
            slots[i] = (Slot){rows->columns[i], ++entry->shelf->clock};
        }
    }
    pthread_mutex_unlock(&entry->shelf->lock);
}

void entry_note_overflow(Entry *entry)
{
    entry->overflowed_at = clock_nanoseconds();
}

bool entry_overflowed_lately(const Entry *entry)
{
    int64_t at = entry->overflowed_at;
    return at && (clock_nanoseconds() - at) / 1000000000 < OVERFLOW_SECONDS;
}
