/* The groups that one thread has seen, with the states of an Aggregate operator's calls. */
#pragma once
#include "engine/execution/aggregator.h"
#include "engine/execution/group_table.h"

typedef struct Grouping {
    const AggregateNode *node;
    Arena *arena;
    GroupTable *table; /* NULL when there are no keys */
    struct GroupedCall *calls;
    uint64_t rows_seen;
    uint8_t *absorbed; /* optional, for each group: it has been merged into another Grouping */
} Grouping;

Grouping *grouping_create(Arena *arena, const AggregateNode *node, double expected_rows, size_t expected_groups);

static inline size_t grouping_count(const Grouping *grouping)
{
    return grouping->table ? grouping->table->count : 1;
}

/* Whether partial results of all the calls can be combined. */
bool aggregate_is_mergeable(const AggregateNode *node);
/* Whether the order of the rows can show in a result. */
bool aggregate_needs_order(const AggregateNode *node);

/* Adds a batch of the operator's evaluated input. */
MUST_USE bool grouping_add(Grouping *grouping, Context *cx, Batch *input);
/* Call after the last batch, before the groups are read. */
MUST_USE bool grouping_complete(Grouping *grouping, Context *cx);

/* The calling lane's own Calls, for merging and reading states. */
Call *grouping_calls(Arena *arena, const AggregateNode *node);
/* Merges n groups of `from` into groups that `into` already has. */
MUST_USE bool grouping_merge(Grouping *into, const uint32_t *targets, const Grouping *from, const uint32_t *sources,
                             size_t n, Context *cx, Call *calls);
/* Makes room for states after groups were added to the table directly. */
void grouping_reserve(Grouping *grouping);

/* The operator's output for these groups, whose stored columns are given. NULL after an error. */
MUST_USE Batch *grouping_output(const Grouping *grouping, Context *cx, Call *calls, size_t first, Batch *stored);
