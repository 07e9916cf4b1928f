/* GROUP BY. Each lane groups its own rows, and a group that several lanes saw is then merged into the first of them.
 * When groups are too many for that to reduce anything, or the calls cannot be merged, rows are partitioned by
 * key instead, and each partition is grouped alone as it is read. */
#include "engine/base/parallel.h"
#include "engine/execution/grouping.h"
#include "engine/execution/partitions.h"

enum {
    CACHED_GROUPS = 1 << 17, /* in a hash table that still fits the cache */
    MOST_LANE_GROUPS = 1 << 22,
    WORTH_PARTITIONS = 1 << 16, /* rows */
    BYTES_PER_GROUP = 64,
    BYTES_PER_STATE = 32,
    POOR_REDUCTION = 12, /* rows for each group */
};

typedef LIST(Grouping *) Groupings;

typedef struct Aggregation {
    Sink sink;
    Source source;
    const AggregateNode *node;
    Machine *input;
    double input_rows;
    Batch *constants;

    size_t width;
    Arena **arenas;
    Grouping **lanes;
    Call **calls; /* for each lane, once it merges or reads */
    Partitions *partitions;
    bool partition_all;

    Groupings groupings;    /* those of the lanes that saw any rows */
    PartitionOrder *orders; /* of their groups, if there are partitions */
    double partition_rows;
    _Atomic size_t partition_groups; /* in the last one read, and so about as many in the next */
} Aggregation;

static bool has_outgrown(const Aggregation *aggregation, const Grouping *grouping)
{
    if (!aggregation->partitions)
        return false;
    const GroupTable *table = grouping->table;
    if (group_table_has_outgrown(table, aggregation->width))
        return true;
    if (table->layout <= LAYOUT_ARRAY || table->count < CACHED_GROUPS)
        return false;
    bool reduces_little = aggregation->node->base.rows * POOR_REDUCTION >= aggregation->input_rows;
    return table->count >= MOST_LANE_GROUPS || (reduces_little && grouping->rows_seen < 2 * table->count);
}

/* A lane is taken to see its share of the groups, and a third more. */
static Grouping *lane_grouping(Aggregation *aggregation, size_t lane)
{
    if (!aggregation->lanes[lane]) {
        double groups = MIN(aggregation->node->base.rows * 4 / 3 / (double)aggregation->width, MOST_LANE_GROUPS);
        aggregation->lanes[lane] =
            grouping_create(aggregation->arenas[lane], aggregation->node, aggregation->input_rows, (size_t)groups);
    }
    return aggregation->lanes[lane];
}

static Call *lane_calls(Aggregation *aggregation, size_t lane)
{
    if (!aggregation->calls[lane])
        aggregation->calls[lane] = grouping_calls(aggregation->arenas[lane], aggregation->node);
    return aggregation->calls[lane];
}

static bool consume(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    Aggregation *aggregation = (Aggregation *)sink;
    if (!(batch = machine_project(aggregation->input, cx, batch)))
        return false;
    if (aggregation->partition_all || has_outgrown(aggregation, lane_grouping(aggregation, cx->lane)))
        return partitions_add(aggregation->partitions, cx, batch, NULL, morsel);
    return grouping_add(aggregation->lanes[cx->lane], cx, batch);
}

typedef struct Absorption {
    Aggregation *aggregation;
    Grouping *into, *from;
} Absorption;

static bool absorb_span(Context *cx, void *argument, size_t morsel)
{
    const Absorption *absorption = argument;
    Grouping *from = absorption->from;
    Call *calls = lane_calls(absorption->aggregation, cx->lane);
    Context merging = context_fork(cx, arena_child(cx->arena));
    Span *span = span_of_morsel(cx->arena, morsel, from->table->count);
    for (size_t first, count; (count = span_take(span, &first)); arena_reset(merging.arena)) {
        Rows rows = group_table_rows(from->table, merging.arena);
        const Vector *keys =
            batch_vectors(rows_batch(merging.arena, &rows, NULL, first, count), from->table->key_count);
        uint32_t *targets = group_table_find(absorption->into->table, merging.arena, keys, count);
        uint32_t *sources = arena_lanes(merging.arena, count * sizeof(uint32_t));
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            bool merges = targets[i] != NO_ROW && !from->absorbed[first + i];
            from->absorbed[first + i] |= merges;
            targets[found] = targets[i];
            sources[found] = (uint32_t)(first + i);
            found += merges;
        }
        if (!grouping_merge(absorption->into, targets, from, sources, found, &merging, calls))
            return error_store(cx, &merging.error);
    }
    arena_free(merging.arena);
    return true;
}

/* Only look-ups, and no two of them with the same target, so this runs in parallel without locks. */
static bool absorb(Context *cx, Aggregation *aggregation, Grouping *into, Grouping *from)
{
    if (!from->absorbed)
        from->absorbed = memset(arena_lanes(cx->arena, grouping_count(from)), 0, grouping_count(from));
    if (!into->table) {
        const uint32_t only = 0;
        bool merges = !from->absorbed[0];
        from->absorbed[0] = 1;
        return grouping_merge(into, &only, from, &only, merges, cx, lane_calls(aggregation, 0));
    }
    group_table_admit(into->table, cx->arena, from->table);
    return parallel_for(cx, divide_up(from->table->count, SPAN_ROWS), absorb_span,
                        &(Absorption){aggregation, into, from});
}

typedef struct Cursor {
    const Grouping *grouping;
    Span span;
} Cursor;

static void *begin_groups(Source *source, Context *cx, size_t morsel)
{
    Grouping *const *grouping = CONTAINER_OF(source, Aggregation, source)->groupings.items;
    for (size_t morsels; morsel >= (morsels = divide_up(grouping_count(*grouping), SPAN_ROWS)); grouping++)
        morsel -= morsels;
    return MAKE(cx->arena, Cursor, *grouping, *span_of_morsel(cx->arena, morsel, grouping_count(*grouping)));
}

static bool next_groups(Source *source, Context *cx, void *state, Batch **batch)
{
    Aggregation *aggregation = CONTAINER_OF(source, Aggregation, source);
    Cursor *cursor = state;
    const Grouping *grouping = cursor->grouping;
    *batch = NULL;
    for (size_t first, count; !*batch && (count = span_take(&cursor->span, &first));) {
        uint64_t *kept = mask_of_all(cx->arena, count);
        mask_drop_nulls(kept, grouping->absorbed ? grouping->absorbed + first : NULL, count);
        if (mask_count(kept, count) == 0)
            continue;
        Rows rows = grouping->table ? group_table_rows(grouping->table, cx->arena) : (Rows){0};
        Batch *stored = grouping->table
                            ? rows_batch(cx->arena, &rows, NULL, first, count)
                            : batch_view(cx->arena, aggregation->constants, NULL, aggregation->constants->width);
        if (!(*batch = grouping_output(grouping, cx, lane_calls(aggregation, cx->lane), first, stored)))
            return false;
        *batch = batch_filter(cx->arena, *batch, kept);
    }
    return true;
}

/* Moves a reader's groups from a lane's table. */
static bool take_groups(Grouping *into, Context *cx, const Grouping *from, const PartitionOrder *order,
                        const PartitionReader *reader)
{
    Call *calls = grouping_calls(into->arena, into->node);
    Rows rows = group_table_rows(from->table, into->arena);
    Span span = {order->starts[reader->number], order->starts[reader->number + 1]};
    for (size_t first, count; (count = span_take(&span, &first)); arena_reset(cx->arena)) {
        const uint64_t *share = partition_share_mask(reader, rows_batch(cx->arena, &rows, order->rows, first, count));
        uint32_t *sources = arena_lanes(cx->arena, count * sizeof(uint32_t));
        count = mask_to_rows(share, count, (uint32_t)first, sources);
        for (size_t i = 0; i < count; i++)
            sources[i] = order->rows[sources[i]];
        if (count == 0)
            continue;
        const uint32_t *targets =
            group_table_add(into->table, cx->arena, rows_batch(cx->arena, &rows, sources, 0, count), NULL);
        grouping_reserve(into);
        if (!grouping_merge(into, targets, from, sources, count, cx, calls))
            return false;
    }
    return true;
}

static bool group_partition(const Aggregation *aggregation, Grouping *grouping, Context *cx, size_t morsel)
{
    PartitionReader reader = partition_reader(aggregation->partitions, morsel);
    for (size_t i = 0; i < aggregation->groupings.count; i++)
        if (!take_groups(grouping, cx, aggregation->groupings.items[i], &aggregation->orders[i], &reader))
            return false;
    for (Batch *batch; partition_read(&reader, cx, &batch); arena_reset(cx->arena)) {
        if (!batch)
            return grouping_complete(grouping, cx);
        if (!grouping_add(grouping, cx, batch))
            return false;
    }
    return false;
}

static void *begin_partition(Source *source, Context *cx, size_t morsel)
{
    Aggregation *aggregation = CONTAINER_OF(source, Aggregation, source);
    Grouping *grouping = grouping_create(cx->arena, aggregation->node, aggregation->partition_rows, 0);
    grouping->table->expected_groups = aggregation->partition_groups;
    Context working = context_fork(cx, cx->arena);
    working.arena = arena_child(cx->arena);
    if (!group_partition(aggregation, grouping, &working, morsel)) {
        error_store(cx, &working.error);
        return NULL;
    }
    arena_free(working.arena);
    aggregation->partition_groups = grouping_count(grouping);
    return MAKE(cx->arena, Cursor, grouping, {0, grouping_count(grouping)});
}

static bool order_groups(Context *cx, void *argument, size_t i)
{
    Aggregation *aggregation = argument;
    const GroupTable *table = aggregation->groupings.items[i]->table;
    aggregation->orders[i] =
        partition_order(cx->arena, group_table_rows(table, cx->arena).columns, table->key_count, table->count);
    return true;
}

static bool finish(Context *cx, Aggregation *aggregation)
{
    Groupings *groupings = &aggregation->groupings;
    for (size_t lane = 0; lane < parallel_width(cx); lane++) {
        Grouping *grouping = aggregation->lanes[lane];
        if (grouping && grouping_count(grouping)) {
            list_push(cx->arena, groupings, grouping);
            if (!grouping_complete(grouping, cx))
                return false;
        }
    }
    Source *source = &aggregation->source;
    *source = (Source){&aggregation->node->base, .begin = begin_groups, .next = next_groups};
    Partitions *partitions = aggregation->partitions;
    if (partitions &&
        !partitions_close(partitions, cx, BYTES_PER_GROUP + BYTES_PER_STATE * aggregation->node->calls.count))
        return false;
    if (partitions && partitions_rows(partitions)) {
        source->morsels = PARTITION_COUNT * partitions_shares(partitions);
        source->begin = begin_partition;
        aggregation->partition_rows = (double)partitions_rows(partitions) / (double)source->morsels;
        aggregation->orders = NEW_ARRAY(cx->arena, PartitionOrder, groupings->count);
        return parallel_for(cx, groupings->count, order_groups, aggregation);
    }
    for (size_t i = 0; i < groupings->count; i++) {
        source->morsels += divide_up(grouping_count(groupings->items[i]), SPAN_ROWS);
        for (size_t later = i + 1; later < groupings->count; later++)
            if (!absorb(cx, aggregation, groupings->items[i], groupings->items[later]))
                return false;
    }
    return true;
}

static bool open_aggregate(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const AggregateNode *node = (const AggregateNode *)base;
    const Physical *input = base->children.items[0];
    size_t width = parallel_width(cx);
    Aggregation *aggregation =
        MAKE(cx->arena, Aggregation, {{consume}, base}, .node = node, .input = machine_open(cx, scope, node->input),
             .input_rows = input->rows, .width = width, .arenas = lane_arenas(cx),
             .lanes = NEW_ARRAY(cx->arena, Grouping *, width), .calls = NEW_ARRAY(cx->arena, Call *, width));
    bool mergeable = aggregate_is_mergeable(node);
    if (node->key_count == 0) {
        Batch *constants = node->constants ? code_evaluate(cx, scope, node->constants) : batch_create(cx->arena, 1, 0);
        if (!constants)
            return false;
        aggregation->constants = batch_copy(cx->arena, constants);
        lane_grouping(aggregation, 0);
    } else if (mergeable || input->rows >= WORTH_PARTITIONS) {
        aggregation->partitions = partitions_create(cx, node->input->exprs, first_positions(cx->arena, node->key_count),
                                                    aggregate_needs_order(node));
        aggregation->partition_all = !mergeable;
    }
    aggregation->sink.serial = code_is_volatile(node->input) || (!mergeable && !aggregation->partition_all);
    if (!pipeline_drain(cx, scope, input, &aggregation->sink) || !finish(cx, aggregation))
        return false;
    pipeline_add_source(cx, pipeline, &aggregation->source);
    return true;
}

static void describe_aggregate(Context *cx, const Physical *base, Buffer *out)
{
    const AggregateNode *node = (const AggregateNode *)base;
    ExprList calls = {0};
    for (size_t i = 0; i < node->calls.count; i++)
        list_push(cx->arena, &calls, node->calls.items[i].expr);
    buffer_add_string(out, "keys ");
    exprs_print(cx, (ExprList){node->input->exprs.items, node->key_count}, out);
    buffer_add_string(out, ", functions ");
    exprs_print(cx, calls, out);
}

const Operator aggregate_operator = {"HashAggregate", open_aggregate, describe_aggregate};
