/* A page stores no value for a NULL. This makes room for them. */
#pragma once
#include "engine/vector/vector.h"

/* Marks the entries whose definition level is not `defined`, and returns how many are left. */
size_t mark_nulls(uint8_t *nulls, const uint32_t *definitions, uint32_t defined, size_t entries);
/* The `count` stored values, at least one, in the rows that are not marked. Both arrays have the usual slack. */
Vector spread_values(Arena *arena, Vector stored, size_t count, const uint8_t *nulls, size_t entries);
