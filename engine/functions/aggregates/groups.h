/* Helpers for the kernels of aggregates. */
#pragma once
#include "engine/functions/function.h"

/* The rows of one group whose argument is not NULL, when groups are given as masks. Returns how many. */
static inline size_t group_mask(const Groups *groups, size_t group, const Vector *argument, uint64_t *mask)
{
    if (groups->sizes[group] == 0)
        return 0;
    mask_assign(mask, groups->masks + group * BATCH_WORDS, groups->rows);
    if (!argument->nulls)
        return groups->sizes[group];
    mask_drop_nulls(mask, argument->nulls, groups->rows);
    return mask_count(mask, groups->rows);
}

/* The same rows as a dense vector. */
static inline size_t group_rows(Arena *arena, const Groups *groups, size_t group, const Vector *argument, Vector *rows)
{
    uint64_t mask[BATCH_WORDS + LANE_SLACK / sizeof(uint64_t)];
    size_t count = group_mask(groups, group, argument, mask);
    *rows = *argument;
    rows->nulls = NULL;
    if (count && count < groups->rows)
        *rows = vector_select(arena, rows, selection_of_mask(arena, mask, groups->rows));
    return count;
}

/* A state that is usually one integer at some scale has a tag: 0 while it is empty, a scale's tag, or TAG_LARGE.
 * No tag's bits are among another's, so one test tells that a state is either empty or at a given scale. */
#define TAG_LARGE UINT32_MAX

static inline uint32_t scale_tag(int scale)
{
    return (uint32_t)scale | (~(uint32_t)scale << 16);
}

static inline int tag_scale(uint32_t tag)
{
    return (int)(tag & 0xffff);
}

/* The group of each row, whichever way they are given. */
const uint32_t *group_ids(Arena *arena, const Groups *groups);

/* Stands for a column that is the same throughout a group. The executor keeps it from the group's first row. */
extern const Aggregate dependent_value_aggregate;
