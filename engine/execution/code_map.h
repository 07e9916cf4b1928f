/* A hash table from 64-bit codes to row numbers, by linear probing. A code is a packed key, or the hash of a key. */
#pragma once
#include "engine/base/arena.h"

#define NO_ROW UINT32_MAX

typedef struct __attribute__((packed, aligned(4))) CodeSlot {
    uint64_t code;
    uint32_t row; /* NO_ROW in an empty slot */
} CodeSlot;

typedef struct CodeMap {
    CodeSlot *slots;
    size_t capacity; /* a power of two */
    unsigned shift;
} CodeMap;

enum { CODE_MAP_LOOK_AHEAD = 16 }; /* rows between a prefetch and its use */

/* With room for this many codes, and at most half full. */
static inline CodeMap code_map_make(Arena *arena, size_t codes)
{
    unsigned bits = bit_length(MAX(codes, 8) - 1) + 1;
    size_t capacity = (size_t)1 << bits, size = capacity * sizeof(CodeSlot);
    return (CodeMap){memset(arena_lanes(arena, size), 0xff, size), capacity, 64 - bits};
}

static inline size_t code_map_home(CodeMap map, uint64_t code)
{
    return (code ^ code >> 29) * 0x9e3779b97f4a7c15U >> map.shift;
}

/* The code's slot, or the empty one where it belongs. */
static inline CodeSlot *code_map_slot(CodeMap map, uint64_t code)
{
    size_t at = code_map_home(map, code);
    while (map.slots[at].code != code && map.slots[at].row != NO_ROW)
        at = (at + 1) & (map.capacity - 1);
    return &map.slots[at];
}

static inline void code_map_prefetch(CodeMap map, const uint64_t *codes, size_t i, size_t n)
{
    if (i + CODE_MAP_LOOK_AHEAD < n)
        __builtin_prefetch(&map.slots[code_map_home(map, codes[i + CODE_MAP_LOOK_AHEAD])]);
}

/* The row for each code, or NO_ROW. */
static inline void code_map_find_all(CodeMap map, const uint64_t *codes, size_t n, uint32_t *rows)
{
    for (size_t i = 0; i < n; i++) {
        code_map_prefetch(map, codes, i, n);
        rows[i] = code_map_slot(map, codes[i])->row;
    }
}
