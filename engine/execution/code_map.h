/* A hash table from 64-bit codes to row numbers. A code is a packed key, or the hash of a key.
 * A bucket is one cache line and is searched at once, so a look-up has no branch that depends on the data. */
#pragma once
#include "engine/base/arena.h"

#define NO_ROW UINT32_MAX

typedef struct CodeMap {
    struct CodeBucket *buckets;
    size_t bucket_count;
} CodeMap;

/* With room for this many codes. */
CodeMap code_map_make(Arena *arena, size_t codes);
size_t code_map_room(CodeMap map);
/* The same entries with more room. The old map's memory is released. */
CodeMap code_map_grow(Arena *arena, CodeMap map, size_t codes);
void code_map_clear(CodeMap map);
/* Replaces each row, which is below `count`, by rows[row]. */
void code_map_renumber(CodeMap map, const uint32_t *rows, size_t count);

/* Sets the row for each code, or NO_ROW. */
void code_map_find(CodeMap map, const uint64_t *codes, size_t n, uint32_t *rows);
/* For each position in `which`, or each below n if that is NULL, sets rows[position] to its code's row. Codes that
 * are new take the numbers from `next` on, and their positions are listed in `fresh`, which may be `which` itself.
 * Returns how many were new. */
size_t code_map_add(CodeMap map, const uint64_t *codes, const uint32_t *which, size_t n, uint32_t next, uint32_t *rows,
                    uint32_t *fresh);

/* A map in parts, a power of two of them, that threads can fill side by side. */
typedef struct SplitCodeMap {
    CodeMap *parts;
    size_t part_count;
} SplitCodeMap;

static inline uint64_t code_mix(uint64_t code)
{
    return (code ^ code >> 29) * 0x9e3779b97f4a7c15U;
}

/* From the bits below those that choose a bucket. */
static inline size_t code_part(uint64_t code, size_t part_count)
{
    return (uint64_t)(uint32_t)code_mix(code) * part_count >> 32;
}

/* With room for so many codes in each part, which must be cleared before it is used. */
SplitCodeMap split_code_map_make(Arena *arena, const size_t *codes, size_t part_count);
void split_code_map_find(SplitCodeMap map, const uint64_t *codes, size_t n, uint32_t *rows);

/* Row numbers as a vector, in which NO_ROW is -1. */
#define ROW_NUMBERS(rows) vector_of_ints(&type_int4, rows, sizeof(uint32_t), -1, INT32_MAX)
