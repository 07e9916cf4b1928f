/* The HashJoin, RangeJoin and NestedLoopJoin operators. */
#include "engine/execution/join/join.h"
#include "engine/execution/key_filter.h"

typedef struct ResidentJoin {
    Stage stage;
    Source leftovers;
    Join join;
} ResidentJoin;

static bool probe_step(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    return join_probe(&((ResidentJoin *)stage)->join, cx, input, resume, output);
}

static void *begin_leftovers(Source *source, Context *cx, size_t morsel)
{
    return span_of_morsel(cx->arena, morsel, CONTAINER_OF(source, ResidentJoin, leftovers)->join.build.count);
}

static bool next_leftovers(Source *source, Context *cx, void *cursor, Batch **batch)
{
    *batch = join_leftovers(&CONTAINER_OF(source, ResidentJoin, leftovers)->join, cx->arena, cursor);
    return true;
}

static const Scope *offer_filters(Context *cx, const Scope *scope, const Join *join)
{
    const JoinNode *node = join->node;
    for (size_t i = 0; i < node->key_count; i++) {
        const KeyFilterSlot *slot = node->filters[i];
        if (slot)
            scope = scope_bind(cx, scope, (uintptr_t)slot,
                               key_filter_create(cx->arena, &join->build.columns[i], join->build.count,
                                                 node->key_count == 1 ? &join->index.set : NULL, slot->scanned_rows));
    }
    return scope;
}

static bool open_resident(Context *cx, const Scope *scope, const Join *draft, Pipeline *pipeline)
{
    const JoinNode *node = draft->node;
    const Physical *probe = node->base.children.items[0];
    ResidentJoin *resident =
        MAKE(cx->arena, ResidentJoin, {&node->base, probe_step, .may_resume = true}, .join = *draft);
    Join *join = &resident->join;
    join->has_null_key = node->key_is_test && join->build.columns[0].nulls;
    double probe_rows = MAX(probe->rows, node->key_count && node->filters[0] ? node->filters[0]->scanned_rows : 0);
    if (!join_index_rows(join, cx, probe_rows) || !pipeline_open(cx, offer_filters(cx, scope, join), probe, pipeline))
        return false;
    pipeline_add_stage(cx, pipeline, &resident->stage);
    if (join->build_matched) {
        resident->leftovers = (Source){&node->base, divide_up(join->build.count, SPAN_ROWS), .begin = begin_leftovers,
                                       .next = next_leftovers};
        pipeline_add_source(cx, pipeline, &resident->leftovers);
    }
    return true;
}

static bool open_join(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const JoinNode *node = (const JoinNode *)base;
    Join join = {node};
    PartitionOverflow overflow = partition_overflow(cx, node->build_rows->exprs,
                                                    first_positions(cx->arena, node->key_count), JOIN_BYTES_PER_ROW);
    Collection build_side = {base, base->children.items[1], node->build_rows, &overflow.base};
    if (!rows_collect(cx, scope, build_side, pads_probe_rows(node), &join.build))
        return false;
    join.is_empty = join.build.count == 0 && !overflow.base.happened;
    if (join.is_empty && drops_lone_probe_rows(node))
        return true;
    join.probe_keys = machine_open(cx, scope, node->probe_keys);
    join.residual = machine_open(cx, scope, node->residual);
    join.test = machine_open(cx, scope, node->test);
    bool opened = overflow.base.happened ? join_open_partitioned(cx, scope, &join, overflow.partitions, pipeline)
                                         : open_resident(cx, scope, &join, pipeline);
    pipeline->serial |= code_is_volatile(node->residual) || code_is_volatile(node->test);
    return opened;
}

static void describe_join(Context *cx, const Physical *base, Buffer *out)
{
    const JoinNode *node = (const JoinNode *)base;
    buffer_printf(out, "%s%s", join_kind_name(node->kind), node->yields_build ? " of the build side" : "");
    if (node->key_count) {
        buffer_add_string(out, ", probe ");
        exprs_print(cx, node->probe_keys->exprs, out);
        buffer_add_string(out, ", build ");
        exprs_print(cx, (ExprList){node->build_rows->exprs.items, node->key_count}, out);
    }
    const Code *conditions[] = {node->residual, node->test};
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        if (conditions[i]) {
            buffer_add_string(out, ", ");
            expr_print(cx, conditions[i]->exprs.items[0], out);
        }
    }
}

const Operator hash_join_operator = {"HashJoin", open_join, describe_join};
const Operator range_join_operator = {"RangeJoin", open_join, describe_join};
const Operator nested_loop_operator = {"NestedLoopJoin", open_join, describe_join};
