/* The pieces of an index: immutable arrays of (code, row id), sorted. A code is the key itself when that is one
 * integer, else its hash. An index is a few runs of falling size, merged as it grows.
 * A run for which memory is short is paged out, to a mapped file. */
#pragma once
#include "engine/storage/shared.h"
#include "engine/vector/page_file.h"

typedef struct KeyEntry {
    int64_t code, id;
} KeyEntry;

typedef struct KeyRun {
    Shared shared;
    size_t count, capacity;
    KeyEntry *entries;
    PageFile *file; /* where they are, if they are paged out */
} KeyRun;

enum { KEY_SORT_BYTES = 40 }; /* for each entry, while a run is sorted */

/* An empty run, to be filled and sorted before it is shared. */
KeyRun *key_run_create(Arena *holder, size_t capacity);
/* By code, keeping the order of equal ones. */
void key_run_sort(Arena *scratch, KeyRun *run);
/* The first entry whose code is not below this one. */
size_t key_run_seek(const KeyRun *run, int64_t code);
/* Gives back the memory that reading a run that is paged out has taken. Ignores NULL. */
void key_run_rest(const KeyRun *run);

/* Makes a run of entries that come in order, in memory or paged out. */
typedef struct KeyRunWriter {
    KeyRun *run;
    Arena *scratch; /* with a file */
    int descriptor;
    KeyEntry *buffer;
    size_t count, capacity; /* of the buffer */
} KeyRunWriter;

MUST_USE bool key_run_begin(Context *cx, Arena *holder, size_t most_entries, KeyRunWriter *writer);
/* Call when the buffer is full. */
MUST_USE bool key_run_flush(Context *cx, KeyRunWriter *writer);
MUST_USE bool key_run_end(Context *cx, KeyRunWriter *writer);
