/* The constant side of IN and = ANY, in the form that suits each vector tested against it. */
#pragma once
#include "engine/vector/mask.h"

typedef struct Members Members;

/* `type` is that of the items. Keeps the arena, to add forms later. The items' bytes must last as long. */
Members *members_create(Arena *arena, const Type *type, const Datum *items, size_t count);
/* Keeps the rows for which `vector IN (items)` is `wanted`, in three-valued logic. */
void keep_members(uint64_t *mask, const Vector *vector, size_t rows, Members *members, bool wanted);

/* A set of integers, which knows when it is a plain range. */
typedef struct LaneSet {
    IntSet bits;
    bool is_range;
} LaneSet;
/* The set of low + i for each set bit i below `count`. */
LaneSet lane_set_make(Arena *arena, int64_t low, const uint64_t *bits, size_t count);
/* Keeps the rows whose integer or code is in the set. Does not look at NULLs. */
void keep_lanes_in(uint64_t *mask, const Vector *vector, size_t rows, const LaneSet *set);
