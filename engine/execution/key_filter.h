/* A summary of one column of a join's build side, which lets a scan drop rows that can have no partner:
 * an exact bitmap for integers in a modest range, else a Bloom filter. It may pass a row wrongly, never drop one. */
#pragma once
#include "engine/vector/batch.h"

typedef struct KeyFilter {
    Vector coding; /* the keys, for their form and range */
    size_t count;
    bool is_range;   /* every integer in the range is a key */
    IntSet set;      /* if it has bits */
    uint64_t *bloom; /* else */
    unsigned bloom_shift;
} KeyFilter;

/* Whether a bitmap over `span` integers costs little beside the rows that build and probe it. */
bool bitmap_is_worthwhile(uint64_t span, size_t build_rows, double probe_rows);
/* An empty set in the arena, to be filled through the returned words. */
uint64_t *int_set_make(Arena *arena, int64_t low, uint64_t span, IntSet *set);

/* `known` is optional: the keys as a set, if the caller has that already. NULL when a filter would not pay. */
const KeyFilter *key_filter_create(Arena *arena, const Vector *keys, size_t n, const IntSet *known, double probe_rows);
/* Whether the column's bounds alone show that no row has a partner. */
bool key_filter_rules_out(const KeyFilter *filter, const Vector *column);
/* Clears the bits of rows that have no partner, NULLs among them. */
void key_filter_apply(const KeyFilter *filter, Arena *scratch, const Vector *column, size_t n, uint64_t *mask);
