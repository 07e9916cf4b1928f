/* An immutable ordered map to shared objects; NULL is the empty one. A change makes a new tree that shares all but a
 * logarithmic number of nodes with the old, so a snapshot is a pointer, and comparing two costs what changed. */
#pragma once
#include "engine/storage/shared.h"

typedef struct Tree Tree; /* a Shared */

typedef struct TreeKey {
    uint64_t major, minor;
} TreeKey;

const void *tree_get(const Tree *tree, TreeKey key);
/* The value of any one key with this major part; NULL if there is none. */
const void *tree_any_under(const Tree *tree, uint64_t major);
/* A NULL value removes the key. `holder` holds the result. */
const Tree *tree_put(Arena *holder, const Tree *tree, TreeKey key, const void *value);

/* A shared object that was worked out from this tree, and goes with it; NULL until one is kept. The first stays. */
const void *tree_memo(const Tree *tree);
void tree_keep_memo(const Tree *tree, const void *memo);

typedef struct TreeChange {
    TreeKey key;
    const void *before, *after; /* NULL where the key is absent */
} TreeChange;
typedef LIST(TreeChange) TreeChanges;

/* The keys whose values differ, in order. From a NULL tree, that is all of them. */
TreeChanges tree_changes(Arena *arena, const Tree *before, const Tree *after);
/* The same among the keys with one major part. */
TreeChanges tree_changes_under(Arena *arena, const Tree *before, const Tree *after, uint64_t major);
