#include "engine/execution/grouping.h"
#include "engine/execution/deferred_rows.h"
#include "engine/execution/first_rows.h"
#include "engine/functions/aggregates/groups.h"
#include "engine/vector/scattered.h"

/* A call with FILTER, DISTINCT or an order sees its rows as the group's number and then its `columns`. */
typedef struct GroupedCall {
    Aggregator aggregator;
    Positions columns;
    FirstRows *firsts;      /* DISTINCT */
    DeferredRows *deferred; /* with an order */
} GroupedCall;

bool aggregate_is_mergeable(const AggregateNode *node)
{
    for (size_t i = 0; i < node->calls.count; i++) {
        const AggregateCall *call = &node->calls.items[i];
        if (call->distinct || call->order.count || !call->expr->function->aggregate->merge)
            return false;
    }
    return true;
}

bool aggregate_needs_order(const AggregateNode *node)
{
    FOR_EACH (call, node->calls)
        if (!call.expr->function->aggregate->merge)
            return true;
    return false;
}

Call *grouping_calls(Arena *arena, const AggregateNode *node)
{
    Call *calls = NEW_ARRAY(arena, Call, node->calls.count);
    for (size_t i = 0; i < node->calls.count; i++)
        calls[i] = call_for(arena, node->calls.items[i].expr, node->input->exprs, node->calls.items[i].args);
    return calls;
}

static bool is_selective(const AggregateCall *spec)
{
    return spec->has_filter || spec->distinct || spec->order.count;
}

static void prepare_call(Grouping *grouping, const AggregateCall *spec, GroupedCall *call, double expected_rows)
{
    Arena *arena = grouping->arena;
    call->columns = deferred_columns(arena, spec);
    ExprList columns = columns_with(arena, (ExprList){0}, &type_int4);
    FOR_EACH (column, call->columns)
        list_push(arena, &columns, grouping->node->input->exprs.items[column]);
    if (spec->distinct)
        call->firsts = first_rows_create(arena, exprs_slice(columns, 0, 1 + spec->args.count), expected_rows);
    if (spec->order.count)
        call->deferred = deferred_rows_create(arena, spec, columns);
}

Grouping *grouping_create(Arena *arena, const AggregateNode *node, double expected_rows, size_t expected_groups)
{
    Grouping *grouping = MAKE(arena, Grouping, node, arena, .calls = NEW_ARRAY(arena, GroupedCall, node->calls.count));
    if (node->key_count)
        grouping->table = group_table_create(arena, (ExprList){node->input->exprs.items, node->stored_count},
                                             node->key_count, expected_rows);
    Call *calls = grouping_calls(arena, node);
    for (size_t i = 0; i < node->calls.count; i++) {
        const AggregateCall *spec = &node->calls.items[i];
        grouping->calls[i].aggregator = aggregator_make(calls[i]);
        grouping->calls[i].aggregator.expected = expected_groups;
        if (is_selective(spec))
            prepare_call(grouping, spec, &grouping->calls[i], expected_rows);
    }
    grouping_reserve(grouping);
    return grouping;
}

void grouping_reserve(Grouping *grouping)
{
    for (size_t i = 0; i < grouping->node->calls.count; i++)
        aggregator_reserve(&grouping->calls[i].aggregator, grouping_count(grouping));
}

static bool pass_on(GroupedCall *call, Context *cx, Batch *rows)
{
    if (!rows || rows->count == 0)
        return true;
    return call->deferred ? deferred_rows_add(call->deferred, cx, rows)
                          : aggregator_add_numbered(&call->aggregator, cx, rows);
}

static bool add_selectively(const AggregateCall *spec, GroupedCall *call, Context *cx, const Groups *groups,
                            Batch *input)
{
    Arena *arena = cx->arena;
    aggregator_reserve(&call->aggregator, groups->count);
    Batch *rows = batch_create(arena, input->count, 1 + call->columns.count);
    batch_set(rows, 0,
              vector_of_ints(&type_int4, group_ids(arena, groups), sizeof(uint32_t), 0, (int64_t)groups->count - 1));
    for (size_t i = 0; i < call->columns.count; i++)
        rows->columns[1 + i] = input->columns[call->columns.items[i]];

    if (spec->has_filter) {
        const Vector *condition = batch_column(input, spec->filter);
        uint64_t *mask = mask_of_all(arena, input->count);
        mask_keep_between(mask, condition, input->count, 1, 1);
        mask_drop_nulls(mask, condition->nulls, input->count);
        if (!(rows = batch_filter(arena, rows, mask)))
            return true;
    }
    return (!call->firsts || first_rows_add(call->firsts, cx, rows, &rows)) && pass_on(call, cx, rows);
}

static Groups find_groups(Grouping *grouping, Arena *scratch, Batch *input)
{
    if (grouping->table)
        return group_table_add_groups(grouping->table, scratch, input);
    return (Groups){input->count, 1, .masks = mask_of_all(scratch, input->count),
                    .sizes = MAKE(scratch, uint32_t, (uint32_t)input->count)};
}

bool grouping_add(Grouping *grouping, Context *cx, Batch *input)
{
    Groups groups = find_groups(grouping, cx->arena, input);
    grouping->rows_seen += input->count;
    for (size_t i = 0; i < grouping->node->calls.count; i++) {
        const AggregateCall *spec = &grouping->node->calls.items[i];
        GroupedCall *call = &grouping->calls[i];
        if (is_selective(spec)) {
            if (!add_selectively(spec, call, cx, &groups, input))
                return false;
            continue;
        }
        for (size_t arg = 0; arg < spec->args.count; arg++)
            batch_column(input, spec->args.items[arg]); /* gathered once, for all the calls that read it */
        if (!aggregator_add(&call->aggregator, cx, &groups,
                            batch_view(cx->arena, input, spec->args.items, spec->args.count)))
            return false;
    }
    return true;
}

static bool add_late_rows(GroupedCall *call, Context *cx)
{
    size_t batches;
    if (!first_rows_judge(call->firsts, cx, &batches))
        return false;
    Context adding = context_fork(cx, cx->home);
    adding.arena = arena_child(cx->arena);
    for (size_t i = 0; i < batches; arena_reset(adding.arena), i++) {
        Batch *rows = first_rows_late(call->firsts, &adding, i);
        if (!rows || !context_check(&adding) || !pass_on(call, &adding, rows))
            return error_store(cx, &adding.error);
    }
    return true;
}

bool grouping_complete(Grouping *grouping, Context *cx)
{
    grouping_reserve(grouping);
    for (GroupedCall *call = grouping->calls; call < grouping->calls + grouping->node->calls.count; call++)
        if ((call->firsts && !add_late_rows(call, cx)) ||
            (call->deferred && !deferred_rows_deliver(call->deferred, cx, &call->aggregator)))
            return false;
    return true;
}

bool grouping_merge(Grouping *into, const uint32_t *targets, const Grouping *from, const uint32_t *sources, size_t n,
                    Context *cx, Call *calls)
{
    for (size_t i = 0; i < into->node->calls.count; i++) {
        const Aggregator *target = &into->calls[i].aggregator, *source = &from->calls[i].aggregator;
        calls[i].cx = cx;
        for (size_t row = 0; row < n; row++) {
            size_t ahead = MIN(row + PREFETCH_ROWS / 2, n - 1);
            __builtin_prefetch(aggregator_state(target, targets[ahead]));
            __builtin_prefetch(aggregator_state(source, sources[ahead]));
            if (!target->aggregate->merge(&calls[i], aggregator_state(target, targets[row]),
                                          aggregator_state(source, sources[row])))
                return false;
        }
    }
    return true;
}

Batch *grouping_output(const Grouping *grouping, Context *cx, Call *calls, size_t first, Batch *stored)
{
    const AggregateNode *node = grouping->node;
    Batch *output = batch_create(cx->arena, stored->count, node->shown_count + node->calls.count);
    for (size_t i = 0; i < node->shown_count; i++)
        output->columns[i] = stored->columns[i];
    for (size_t i = 0; i < node->calls.count; i++) {
        Positions direct = node->calls.items[i].direct;
        Vector result;
        calls[i].cx = cx;
        if (!aggregator_finish(&grouping->calls[i].aggregator, &calls[i], first,
                               batch_view(cx->arena, stored, direct.items, direct.count), &result))
            return NULL;
        batch_set(output, node->shown_count + i, result);
    }
    return output;
}
