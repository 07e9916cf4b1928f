#include "engine/execution/grouping.h"
#include "engine/execution/sort.h"
#include "engine/functions/aggregates/groups.h"

enum { LOOK_AHEAD = 16 };

/* A call with DISTINCT or ORDER BY sees its rows as: the group's number, the arguments, then the sort keys. */
typedef struct GroupedCall {
    Aggregator aggregator;
    GroupTable *seen;       /* DISTINCT */
    ColumnBuffer *deferred; /* ORDER BY: the rows, to be added once they are sorted */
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

Call *grouping_calls(Arena *arena, const AggregateNode *node)
{
    Call *calls = NEW_ARRAY(arena, Call, node->calls.count);
    for (size_t i = 0; i < node->calls.count; i++)
        calls[i] = call_for(arena, node->calls.items[i].expr, node->input->exprs, node->calls.items[i].args);
    return calls;
}

static void prepare_call(Grouping *grouping, const AggregateCall *spec, GroupedCall *call, double expected_rows)
{
    static const Expr group_number = {EXPR_COLUMN, .type = &type_int4};
    Arena *arena = grouping->arena;
    ExprList input = grouping->node->input->exprs, columns = {0};
    list_push(arena, &columns, &group_number);
    for (size_t i = 0; i < spec->args.count; i++)
        list_push(arena, &columns, input.items[spec->args.items[i]]);
    if (spec->distinct)
        call->seen = group_table_create(arena, columns, columns.count, expected_rows);
    if (spec->order.count == 0)
        return;
    for (size_t i = 0; i < spec->order.count; i++)
        list_push(arena, &columns, input.items[spec->order.items[i].column]);
    call->deferred = NEW_ARRAY(arena, ColumnBuffer, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        call->deferred[i] = column_buffer_make(arena, columns.items[i]->type);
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
        if (spec->distinct || spec->order.count)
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

/* Adds rows that start with their group's number. */
static bool add_numbered(GroupedCall *call, Context *cx, size_t group_count, Batch *rows)
{
    Vector ids = vector_resize(cx->arena, batch_column(rows, 0), rows->count, sizeof(uint32_t));
    Batch args = {cx->arena, rows->count, call->aggregator.call.count, rows->columns + 1};
    return aggregator_add(&call->aggregator, cx, &(Groups){rows->count, group_count, ids.data}, &args);
}

static bool add_selectively(const AggregateCall *spec, GroupedCall *call, Context *cx, const Groups *groups,
                            Batch *input)
{
    Arena *arena = cx->arena;
    Batch *rows = batch_create(arena, input->count, 1 + spec->args.count + spec->order.count);
    batch_set(rows, 0,
              vector_of_ints(&type_int4, group_ids(arena, groups), sizeof(uint32_t), 0, (int64_t)groups->count - 1));
    for (size_t i = 0; i < spec->args.count; i++)
        rows->columns[1 + i] = input->columns[spec->args.items[i]];
    for (size_t i = 0; i < spec->order.count; i++)
        rows->columns[1 + spec->args.count + i] = input->columns[spec->order.items[i].column];

    if (spec->has_filter) {
        const Vector *condition = batch_column(input, spec->filter);
        uint64_t *mask = mask_of_all(arena, input->count);
        mask_keep_between(mask, condition, input->count, 1, 1);
        mask_drop_nulls(mask, condition->nulls, input->count);
        if (!(rows = batch_filter(arena, rows, mask)))
            return true;
    }
    if (call->seen) {
        Selection *fresh;
        group_table_add(call->seen, arena, rows, &fresh);
        if (fresh->count == 0)
            return true;
        rows = batch_select(arena, rows, fresh);
    }
    if (!call->deferred)
        return add_numbered(call, cx, groups->count, rows);
    for (size_t i = 0; i < rows->width; i++)
        column_buffer_append(&call->deferred[i], batch_column(rows, i), rows->count);
    return true;
}

static Groups find_groups(Grouping *grouping, Arena *scratch, Batch *input)
{
    Groups groups = {input->count, 1};
    if (!grouping->table) {
        groups.masks = mask_of_all(scratch, input->count);
        groups.sizes = MAKE(scratch, uint32_t, (uint32_t)input->count);
    } else if (!group_table_add_masked(grouping->table, scratch, input, &groups)) {
        groups.ids = group_table_add(grouping->table, scratch, input, NULL);
        groups.count = grouping->table->count;
    }
    return groups;
}

bool grouping_add(Grouping *grouping, Context *cx, Batch *input)
{
    Groups groups = find_groups(grouping, cx->arena, input);
    grouping->rows_seen += input->count;
    for (size_t i = 0; i < grouping->node->calls.count; i++) {
        const AggregateCall *spec = &grouping->node->calls.items[i];
        GroupedCall *call = &grouping->calls[i];
        if (spec->has_filter || call->seen || call->deferred) {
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

static bool add_deferred(Grouping *grouping, Context *cx, const AggregateCall *spec, GroupedCall *call)
{
    size_t width = 1 + spec->args.count + spec->order.count;
    Rows rows = {call->deferred[0].count, width, NEW_ARRAY(cx->arena, Vector, width)};
    for (size_t i = 0; i < width; i++)
        rows.columns[i] = call->deferred[i].vector;
    SortOrders order = {0};
    list_push(cx->arena, &order, (SortOrder){0});
    for (size_t i = 0; i < spec->order.count; i++) {
        SortOrder key = spec->order.items[i];
        key.column = 1 + spec->args.count + i;
        list_push(cx->arena, &order, key);
    }
    const uint32_t *sorted = sort_rows(cx, &rows, order);
    if (!sorted)
        return false;
    Context adding = context_fork(cx, cx->home);
    adding.arena = arena_child(cx->arena);
    Span span = {0, rows.count};
    for (size_t first, count; (count = span_take(&span, &first)); arena_reset(adding.arena))
        if (!context_check(&adding) || !add_numbered(call, &adding, grouping_count(grouping),
                                                     rows_batch(adding.arena, &rows, sorted, first, count)))
            return error_store(cx, &adding.error);
    return true;
}

bool grouping_complete(Grouping *grouping, Context *cx)
{
    grouping_reserve(grouping);
    for (size_t i = 0; i < grouping->node->calls.count; i++)
        if (grouping->calls[i].deferred &&
            !add_deferred(grouping, cx, &grouping->node->calls.items[i], &grouping->calls[i]))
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
            size_t ahead = MIN(row + LOOK_AHEAD, n - 1);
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
