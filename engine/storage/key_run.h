/* The pieces of an index: immutable arrays of (code, row id), sorted. A code is the key itself when that is one
 * integer, else its hash. An index is a few runs of falling size, merged as it grows. */
#pragma once
#include "engine/storage/shared.h"

typedef struct KeyEntry {
    int64_t code, id;
} KeyEntry;

typedef struct KeyRun {
    Shared shared;
    size_t count, capacity;
    KeyEntry *entries;
} KeyRun;

/* An empty run, to be filled and sorted before it is shared. */
KeyRun *key_run_create(Arena *holder, size_t capacity);
/* By code, keeping the order of equal ones. */
void key_run_sort(Arena *scratch, KeyRun *run);
/* The first entry whose code is not below this one. */
size_t key_run_seek(const KeyRun *run, int64_t code);
