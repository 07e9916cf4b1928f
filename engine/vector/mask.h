/* One bit for each row: row i is bit i % 64 of word i / 64. Bits past the last row are 0. */
#pragma once
#include "engine/vector/vector.h"

enum { BATCH_WORDS = BATCH_ROWS / 64 };

static inline size_t mask_words(size_t rows)
{
    return (rows + 63) / 64;
}

static inline bool mask_test(const uint64_t *mask, size_t row)
{
    return mask[row / 64] >> (row % 64) & 1;
}

static inline void mask_set(uint64_t *mask, size_t row)
{
    mask[row / 64] |= (uint64_t)1 << (row % 64);
}

/* Clears the bits past the last row. */
static inline void mask_trim(uint64_t *mask, size_t rows)
{
    if (rows % 64)
        mask[rows / 64] &= ((uint64_t)1 << (rows % 64)) - 1;
}

static inline void mask_fill(uint64_t *mask, size_t rows)
{
    memset(mask, 0xff, mask_words(rows) * sizeof(*mask));
    mask_trim(mask, rows);
}

static inline uint64_t *mask_allocate(Arena *arena, size_t rows)
{
    return arena_lanes(arena, mask_words(rows) * sizeof(uint64_t));
}

static inline uint64_t *mask_of_all(Arena *arena, size_t rows)
{
    uint64_t *mask = mask_allocate(arena, rows);
    mask_fill(mask, rows);
    return mask;
}

static inline void mask_assign(uint64_t *mask, const uint64_t *source, size_t rows)
{
    memcpy(mask, source, mask_words(rows) * sizeof(*mask));
}

static inline uint64_t *mask_clone(Arena *arena, const uint64_t *source, size_t rows)
{
    uint64_t *mask = mask_allocate(arena, rows);
    mask_assign(mask, source, rows);
    return mask;
}

static inline void mask_clear(uint64_t *mask, size_t rows)
{
    memset(mask, 0, mask_words(rows) * sizeof(*mask));
}

static inline void mask_subtract(uint64_t *restrict mask, const uint64_t *other, size_t rows)
{
    for (size_t i = 0; i < mask_words(rows); i++)
        mask[i] &= ~other[i];
}

static inline void mask_unite(uint64_t *restrict mask, const uint64_t *other, size_t rows)
{
    for (size_t i = 0; i < mask_words(rows); i++)
        mask[i] |= other[i];
}

/* Keeps the rows that are in `other`, or else those that are not. */
static inline void mask_keep_where(uint64_t *restrict mask, const uint64_t *other, bool inside, size_t rows)
{
    uint64_t flip = inside ? 0 : UINT64_MAX;
    for (size_t i = 0; i < mask_words(rows); i++)
        mask[i] &= other[i] ^ flip;
}

static inline bool mask_any(const uint64_t *mask, size_t rows)
{
    for (size_t i = 0; i < mask_words(rows); i++)
        if (mask[i])
            return true;
    return false;
}

/* Runs the statement with `row` set to each set bit in turn. */
#define FOR_EACH_ROW(row, mask, rows, ...)                                  \
    for (size_t word_ = 0; word_ < mask_words(rows); word_++)               \
        for (uint64_t left_ = (mask)[word_]; left_; left_ &= left_ - 1) {   \
            const size_t row = word_ * 64 + (size_t)__builtin_ctzll(left_); \
            __VA_ARGS__;                                                    \
        }

/* Clears each set bit for whose `row` the condition is false. */
#define KEEP_ROWS_WHERE(row, mask, rows, condition)                       \
    for (size_t word_ = 0; word_ < mask_words(rows); word_++) {           \
        uint64_t kept_ = 0;                                               \
        for (uint64_t left_ = (mask)[word_]; left_; left_ &= left_ - 1) { \
            const size_t bit_ = (size_t)__builtin_ctzll(left_);           \
            const size_t row = word_ * 64 + bit_;                         \
            kept_ |= (uint64_t)(bool)(condition) << bit_;                 \
        }                                                                 \
        (mask)[word_] = kept_;                                            \
    }

size_t mask_count(const uint64_t *mask, size_t rows);
/* Writes first + i for each set bit i, and returns how many. `out` needs LANE_SLACK bytes more. */
size_t mask_to_rows(const uint64_t *mask, size_t rows, uint32_t first, uint32_t *out);
/* To and from one byte for each row, 0 or 1. The byte arrays need LANE_SLACK bytes more. */
void mask_from_bytes(uint64_t *mask, const uint8_t *bytes, size_t rows);
void mask_to_bytes(const uint64_t *mask, size_t rows, uint8_t *bytes);
/* Clears the bit of each row whose byte is set. `nulls` may be NULL. */
void mask_drop_nulls(uint64_t *mask, const uint8_t *nulls, size_t rows);
/* `inner` has a bit for each set bit of `mask`, in order. Keeps those whose inner bit is set. */
void mask_refine(uint64_t *mask, size_t rows, const uint64_t *inner);

/* These clear the bit of each row whose integer or code fails a test. The vector is not constant.
 * They do not look at NULLs. */
void mask_keep_between(uint64_t *mask, const Vector *vector, size_t rows, int64_t low, int64_t high);

/* A set of integers: x is a member if low <= x < low + span and bit x - low is set.
 * `bits` has LANE_SLACK zero bytes after its last word. */
typedef struct IntSet {
    int64_t low;
    uint64_t span; /* below 2^31 */
    const uint64_t *bits;
} IntSet;
void mask_keep_members(uint64_t *mask, const Vector *vector, size_t rows, const IntSet *set);
