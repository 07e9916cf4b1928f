/* A join whose build side does not fit memory. A build partition that still does not, because one key has so many
 * rows or there are no keys, is taken in pieces, and its probe partition is read once for each. */
#include "engine/execution/join/join.h"
#include "engine/execution/spill.h"
#include "engine/vector/convert.h"

typedef struct PartitionedJoin {
    Source source;
    Sink sink;
    Join model;
    Machine *sink_keys;
    Partitions *build, *probe;
    size_t allowance;
} PartitionedJoin;

typedef struct Cursor {
    Arena *arena, *piece_arena, *input_arena;
    Join join;
    PartitionReader build, probe;
    bool in_pieces;
    LIST(uint8_t *) carried; /* for each probe batch */
    size_t batches_read;
    Batch *input;
    void *resume;
    Span leftovers;
} Cursor;

static bool partition_probe_rows(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    PartitionedJoin *self = CONTAINER_OF(sink, PartitionedJoin, sink.rows);
    Batch *keys =
        self->sink_keys ? machine_project(self->sink_keys, cx, batch) : batch_create(cx->arena, batch->count, 0);
    return keys && partitions_add(self->probe, cx, batch, keys, morsel);
}

static bool load_piece(const PartitionedJoin *self, Context *cx, Cursor *cursor)
{
    Join *join = &cursor->join;
    arena_free(cursor->piece_arena);
    Context loading = context_fork(cx, cursor->piece_arena);
    bool ended;
    if (!partition_load(&cursor->build, &loading, self->allowance, pads_probe_rows(join->node), &join->build, &ended) ||
        !join_index_rows(join, &loading, (double)partitions_rows(self->probe) / PARTITION_COUNT))
        return error_store(cx, &loading.error);
    join->more_build_rows = !ended;
    cursor->in_pieces |= !ended;
    cursor->probe = (PartitionReader){self->probe, cursor->build.number};
    cursor->batches_read = 0;
    cursor->leftovers = (Span){0, join->build_matched ? join->build.count : 0};
    return true;
}

static void *begin_partition(Source *source, Context *cx, size_t morsel)
{
    const PartitionedJoin *self = (PartitionedJoin *)source;
    Cursor *cursor = MAKE(cx->arena, Cursor, cx->arena, arena_child(cx->arena), arena_child(cx->arena), self->model,
                          {self->build, morsel});
    return load_piece(self, cx, cursor) ? cursor : NULL;
}

static bool read_input(Context *cx, Cursor *cursor)
{
    arena_reset(cursor->input_arena);
    Context reading = context_fork(cx, cursor->input_arena);
    if (!partition_read(&cursor->probe, &reading, &cursor->input))
        return error_store(cx, &reading.error);
    if (cursor->input && cursor->in_pieces) {
        size_t size = 2 * cursor->input->count;
        if (cursor->batches_read == cursor->carried.count)
            list_push(cursor->arena, &cursor->carried, memset(arena_lanes(cursor->arena, size), 0, size));
        cursor->join.carried = cursor->carried.items[cursor->batches_read++];
    }
    return true;
}

static bool next_joined(Source *source, Context *cx, void *state, Batch **batch)
{
    Cursor *cursor = state;
    if (!cursor->resume && !read_input(cx, cursor))
        return false;
    if (cursor->input) {
        if (!join_probe(&cursor->join, cx, cursor->input, &cursor->resume, batch))
            return false;
    } else if ((*batch = join_leftovers(&cursor->join, cx->arena, &cursor->leftovers)) ||
               !cursor->join.more_build_rows) {
        return true;
    } else if (!load_piece((PartitionedJoin *)source, cx, cursor)) {
        return false;
    }
    *batch = *batch ? *batch : batch_create(cx->arena, 0, 0);
    return true;
}

/* All NULL keys are in one partition. */
static bool find_null_key(Context *cx, PartitionedJoin *self)
{
    Vector null = vector_repeat(cx->arena, self->model.node->build_rows->exprs.items[0]->type, DATUM_NULL, 1);
    PartitionOrder order = partition_order(cx->arena, &null, 1, 1);
    PartitionReader reader = {self->build};
    while (order.starts[reader.number + 1] == 0)
        reader.number++;
    Context reading = context_fork(cx, arena_child(cx->arena));
    for (Batch *batch; !self->model.has_null_key; arena_reset(reading.arena)) {
        if (!partition_read(&reader, &reading, &batch))
            return error_store(cx, &reading.error);
        if (!batch)
            break;
        self->model.has_null_key = nulls_any(batch_column(batch, 0)->nulls, batch->count);
    }
    return true;
}

bool join_open_partitioned(Context *cx, const Scope *scope, const Join *join, Partitions *build, Pipeline *pipeline)
{
    const Physical *node = &join->node->base, *probe = node->children.items[0];
    PartitionedJoin *self =
        MAKE(cx->arena, PartitionedJoin, {node, PARTITION_COUNT, .begin = begin_partition, .next = next_joined},
             {{partition_probe_rows}, node}, *join,
             join->node->key_count ? machine_open(cx, scope, join->node->probe_keys) : NULL, build,
             partitions_create(cx, probe->output, (Positions){0}, false));
    if (!partitions_close(build, cx, JOIN_BYTES_PER_ROW) || (join->node->key_is_test && !find_null_key(cx, self)) ||
        !pipeline_drain(cx, scope, probe, &self->sink) || !partitions_close(self->probe, cx, 0))
        return false;
    self->model.is_partitioned = true;
    self->allowance = spill_allowance(cx);
    pipeline_add_source(cx, pipeline, &self->source);
    return true;
}
