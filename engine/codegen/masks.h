/* Whole-mask operations for the evaluator. */
#pragma once
#include "engine/vector/mask.h"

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
