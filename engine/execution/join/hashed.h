/* The hash table of a JoinIndex whose keys are too sparse for an array. */
#pragma once
#include "engine/execution/join/index.h"

/* Fills `map`, and the lists of rows if keys repeat, in an index whose layout and packing are set. */
MUST_USE bool hashed_index_build(Context *cx, JoinIndex *index, size_t n);
/* As join_index_entries(). */
uint32_t *hashed_index_entries(const JoinIndex *index, Arena *scratch, const Vector *keys, size_t n);
