/* The cache's entries: one for each file table or cached plan, holding columns of one version of its rows.
 * Any thread may use these. They allocate nothing while they hold the shelf's lock, so that it can give memory back
 * from inside any allocation. */
#pragma once
#include "engine/cache/cached_column.h"
#include "engine/sources/dataset.h"
#include <pthread.h>

typedef struct Entry Entry;

typedef struct Shelf {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    _Atomic size_t count;
    Entry *entries; /* the most recently used first */
    uint64_t clock;
} Shelf;

void shelf_init(Shelf *shelf);
void shelf_destroy(Shelf *shelf);

typedef enum {
    ENTRY_PINNED = 1 << 0,      /* a user cached it, so it is evicted last */
    ENTRY_INDIVISIBLE = 1 << 1, /* its columns are evicted together, since they can only be made together */
} EntryFlags;

/* The entry for this version of the key, which replaces one for any other. It is held by cx->arena. */
Entry *shelf_entry(Shelf *shelf, Context *cx, const char *key, Text version, EntryFlags flags);
/* Statements that hold the entry go on using it. A NULL key removes all. */
void shelf_remove(Shelf *shelf, const char *key);
/* The same, but a file's entry stays, unpinned and with no columns, to keep what was inferred. */
void shelf_empty(Shelf *shelf, const char *key);
typedef LIST(Entry *) Entries;
/* The entries as they are now, held by the arena. */
Entries shelf_entries(Shelf *shelf, Arena *arena);
/* Evicts columns that no statement holds, until this many bytes are freed. */
void shelf_reclaim(Shelf *shelf, size_t bytes);

/* Waits until no other thread is filling the entry, then keeps others out until cx->arena goes. */
MUST_USE bool entry_begin_filling(Entry *entry, Context *cx);

/* A file's description, held by the arena; NULL if it has none yet. */
const Dataset *entry_dataset(Entry *entry, Arena *arena);
void entry_set_dataset(Entry *entry, const Dataset *dataset);

typedef struct EntryUsage {
    const char *key;
    uint64_t rows, bytes, hits;
    size_t columns;
} EntryUsage;
EntryUsage entry_usage(Entry *entry);
/* Adds to `rows` those of the request's columns that the entry has with these fields' types, held by the arena.
 * Returns whether `rows` now has them all, and their count. */
bool entry_take(Entry *entry, Arena *arena, FieldList fields, const ScanRequest *request, CachedRows *rows);
void entry_put(Entry *entry, size_t width, const CachedRows *rows);

/* After loading has run out of memory, it is not tried again for a while. */
void entry_note_overflow(Entry *entry);
bool entry_overflowed_lately(const Entry *entry);
