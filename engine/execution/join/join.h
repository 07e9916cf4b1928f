/* A join in progress, for the files of this folder. The build side is held in memory and indexed, and probe rows
 * stream through. A build side too large for that is partitioned, as the probe side then is. */
#pragma once
#include "engine/execution/join/ranges.h"
#include "engine/execution/partitions.h"

enum { JOIN_BYTES_PER_ROW = 52 }; /* that an index may need */

typedef struct Join {
    const JoinNode *node;
    Machine *probe_keys, *residual, *test;
    bool is_partitioned;
    bool is_empty, has_null_key; /* of the whole build side; the second only if the key is the test */

    Rows build; /* all of the build side, or one piece */
    JoinIndex index;
    RangeIndex ranges;
    struct Translation *translations; /* for each lane, when the one key may be a dictionary's codes */
    uint8_t *build_matched;           /* when the kind needs it; lanes only ever store 1 */

    /* When a probe batch meets several pieces in turn: two flags for each of its rows, zero before the first. */
    uint8_t *carried;
    bool more_build_rows;
} Join;

static inline bool pads_probe_rows(const JoinNode *node)
{
    return node->kind == JOIN_LEFT || node->kind == JOIN_FULL || node->kind == JOIN_SINGLE;
}

static inline bool tracks_build_rows(const JoinNode *node)
{
    return node->yields_build || node->kind == JOIN_RIGHT || node->kind == JOIN_FULL;
}

static inline bool drops_lone_probe_rows(const JoinNode *node)
{
    return node->yields_build || node->kind == JOIN_INNER || node->kind == JOIN_RIGHT || node->kind == JOIN_SEMI;
}

/* Makes the index, once `build` is set. */
MUST_USE bool join_index_rows(Join *join, Context *cx, double probe_rows);
/* As Stage.step. */
MUST_USE bool join_probe(Join *join, Context *cx, Batch *input, void **resume, Batch **output);
/* The output for some build rows, once all probe rows have been seen; NULL when the span has no more. */
Batch *join_leftovers(const Join *join, Arena *arena, Span *span);

/* Partitions the probe side as the build side was, and joins each pair of partitions as a morsel. */
MUST_USE bool join_open_partitioned(Context *cx, const Scope *scope, const Join *join, Partitions *build,
                                    Pipeline *pipeline);
