/* Finds the build rows that have a probe row's key. Built once, then read by all lanes. */
#pragma once
#include "engine/execution/code_map.h"
#include "engine/execution/key_packing.h"

typedef enum {
    INDEX_IDENTITY, /* the packed key is the row's number */
    INDEX_ARRAY,    /* it indexes `first` */
    INDEX_RANKED,   /* its rank among the set bits of a bitmap indexes `first` */
    INDEX_PACKED,   /* it is looked up in a hash table */
    INDEX_HASHED,   /* the key's hash is: the rows found are only candidates, to be compared */
} IndexLayout;

typedef struct JoinIndex {
    IndexLayout layout;
    KeyPacking packing;
    const bool *null_safe;
    uint32_t *first; /* NULL in INDEX_RANKED when the rank is the row's number */
    IntSet set;      /* of one key's values, or else of packed keys; may have no bits */
    uint32_t *ranks; /* set bits before each word */
    CodeMap map;
    uint32_t *next; /* the next row with the same key, or NO_ROW; NULL if no key repeats */
} JoinIndex;

/* Indexes n rows, in cx->arena. A NULL key matches nothing unless it is null-safe. */
MUST_USE bool join_index_build(Context *cx, const Vector *keys, size_t key_count, const bool *null_safe, size_t n,
                               double probe_rows, JoinIndex *index);
/* For each probe row, the first build row with its key, or NO_ROW. */
uint32_t *join_index_find(const JoinIndex *index, Arena *scratch, const Vector *keys, size_t n);
