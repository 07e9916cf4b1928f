/* Finds the build rows that may match a probe row. Built once, then read by all lanes. */
#pragma once
#include "engine/execution/code_map.h"
#include "engine/execution/key_packing.h"

typedef enum {
    INDEX_IDENTITY, /* the packed key is the entry */
    INDEX_ARRAY,    /* the same, with gaps */
    INDEX_RANKED,   /* its rank among the set bits of a bitmap is the entry */
    INDEX_PACKED,   /* it is looked up in a hash table */
    INDEX_HASHED,   /* the key's hash is */
} IndexLayout;

/* Each distinct key has an entry. */
typedef struct JoinIndex {
    const Vector *keys;
    const bool *null_safe; /* for each key: NULL matches NULL */
    bool needs_all_rows;   /* else it may keep only one row for each key */

    IndexLayout layout;
    KeyPacking packing;
    IntSet set;      /* of one key's values, or else of packed keys; may have no bits */
    uint32_t *ranks; /* set bits before each word */
    SplitCodeMap map;
    bool collides; /* two keys have one hash, so the rows found are only candidates, to be compared */

    /* When no key repeats: each entry's row, or NULL if that is the entry's number. */
    uint32_t *entry_rows;
    /* Otherwise an entry's rows are rows[starts[entry] .. starts[entry + 1]). */
    uint32_t *starts, *rows;
} JoinIndex;

/* For each probe row, its build rows: rows[first .. end), or with no `end` just the row `first`. NO_ROW for none. */
typedef struct Matches {
    uint32_t *first, *end;
    const uint32_t *rows; /* NULL if they are in their own order */
} Matches;

/* Indexes n rows, in cx->arena. Start with the first three members. */
MUST_USE bool join_index_build(Context *cx, JoinIndex *index, size_t key_count, size_t n, double probe_rows);
/* The entry of each probe row, or NO_ROW; and then their rows. */
uint32_t *join_index_entries(const JoinIndex *index, Arena *scratch, const Vector *keys, size_t n);
Matches join_index_matches(const JoinIndex *index, Arena *scratch, uint32_t *entries, size_t n);
