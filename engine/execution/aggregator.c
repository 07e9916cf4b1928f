#include "engine/execution/aggregator.h"
#include "engine/base/cpu.h"
#include "engine/base/memory.h"
#include "engine/execution/rows.h"
#include "engine/functions/aggregates/groups.h"
#include "engine/functions/ordering.h"
#include "engine/vector/scattered.h"

static const Ordering *within_group(Arena *arena, const Expr *expr)
{
    if (!(expr->function->flags & ORDERED_SET))
        return NULL;
    ExprList keys = aggregate_sort_keys(expr);
    Ordering *order = NEW_ARRAY(arena, Ordering, keys.count);
    for (size_t i = 0; i < keys.count; i++) {
        const Expr *key = keys.items[i];
        order[i] = (Ordering){key->args.items[0]->collation, key->sort.descending, key->sort.nulls_first};
    }
    return order;
}

enum { MANY_GROUPS = 1 << 14, LARGEST_GUESS_SHARE = 256 };

Call call_for(Arena *arena, const Expr *expr, ExprList columns, Positions args)
{
    const Type **types = NEW_ARRAY(arena, const Type *, args.count);
    for (size_t i = 0; i < args.count; i++)
        types[i] = columns.items[args.items[i]]->type;
    return (Call){.function = expr->function,
                  .count = args.count,
                  .types = types,
                  .result_type = expr->type,
                  .typmod = expr->typmod,
                  .collation = expr->collation,
                  .order = within_group(arena, expr),
                  .nulls = NEW_ARRAY(arena, bool, args.count),
                  .memo_arena = arena};
}

Aggregator aggregator_make(Call call)
{
    return (Aggregator){call.function->aggregate, call};
}

/* States are zeroed as their groups appear, which also brings them into the cache. */
void aggregator_reserve(Aggregator *aggregator, size_t groups)
{
    if (groups <= aggregator->count)
        return;
    size_t size = aggregator->aggregate->state_size, used = aggregator->count * size;
    if (groups > aggregator->capacity) {
        aggregator->capacity = MAX(groups, aggregator->capacity * 2);
        if (groups >= MANY_GROUPS && aggregator->expected * size <= memory_limit() / LARGEST_GUESS_SHARE)
            aggregator->capacity = MAX(aggregator->capacity, aggregator->expected);
        char *states = arena_lanes(aggregator->call.memo_arena, aggregator->capacity * size);
        if (used)
            memcpy(states, aggregator->states, used);
        arena_release(aggregator->call.memo_arena, aggregator->states);
        aggregator->states = states;
    }
    memset(aggregator->states + used, 0, groups * size - used);
    aggregator->count = groups;
}

static bool add_rows(Aggregator *aggregator, const uint32_t *ids, const Vector *const *args, size_t n)
{
    Call *call = &aggregator->call;
    Value *values = NEW_ARRAY(call->cx->arena, Value, call->count);
    bool *nulls = (bool *)call->nulls, strict = call->function->flags & STRICT;
    for (size_t row = 0; row < n; row++) {
        bool any_null = false;
        for (size_t i = 0; i < call->count; i++) {
            Datum datum = vector_datum(args[i], row);
            values[i] = datum.value;
            nulls[i] = datum.is_null && !strict;
            any_null |= datum.is_null;
        }
        if (!(strict && any_null) && !aggregator->aggregate->add(call, aggregator_state(aggregator, ids[row]), values))
            return false;
    }
    return true;
}

/* A batch's states fit the cache, and a loop that does nothing else waits for many more of them at once. */
static void prefetch_states(const Aggregator *aggregator, const Groups *groups)
{
    size_t size = aggregator->aggregate->state_size;
    if (groups->ids && places_are_scattered(groups->ids, groups->rows, size))
        for (size_t i = 0; i < groups->rows; i++)
            __builtin_prefetch(aggregator->states + groups->ids[i] * size, 1);
}

KERNEL(size_t, mark_changes, (uint8_t *restrict changes, const uint32_t *ids, size_t n), (changes, ids, n))
{
    uint32_t count = changes[0] = 1;
    for (size_t i = 1; i < n; i++)
        count += changes[i] = ids[i] != ids[i - 1];
    return count;
}

/* Where each run of one group's rows starts, and then the end. NULL unless the runs are long, as in data that is
 * ordered by time: adding those a row at a time makes each row wait for the one before. */
static const uint32_t *find_long_runs(Arena *arena, const Groups *groups)
{
    enum { LONG_RUN = 64 };
    const uint32_t *ids = groups->ids;
    size_t n = groups->rows;
    if (!ids || n < LONG_RUN || (ids[0] != ids[3]) + (ids[n / 2] != ids[n / 2 + 3]) + (ids[n - 4] != ids[n - 1]) > 1)
        return NULL;
    uint8_t *changes = arena_lanes(arena, n);
    size_t count = mark_changes(changes, ids, n);
    if (count > n / LONG_RUN)
        return NULL;
    uint64_t *mask = mask_allocate(arena, n);
    uint32_t *starts = arena_lanes(arena, (count + 1) * sizeof(*starts));
    mask_from_bytes(mask, changes, n);
    starts[mask_to_rows(mask, n, 0, starts)] = (uint32_t)n;
    return starts;
}

bool aggregator_add_to(Aggregator *aggregator, Context *cx, size_t state, Batch *args)
{
    Groups all = {args->count, 1, .masks = mask_of_all(cx->arena, args->count),
                  .sizes = &(uint32_t){(uint32_t)args->count}};
    Aggregator one = *aggregator;
    one.states = aggregator_state(aggregator, state);
    bool added = aggregator_add(&one, cx, &all, args);
    aggregator->call.memo = one.call.memo;
    return added;
}

bool aggregator_add(Aggregator *aggregator, Context *cx, const Groups *groups, Batch *args)
{
    const Aggregate *aggregate = aggregator->aggregate;
    aggregator->call.cx = cx;
    aggregator_reserve(aggregator, groups->count);
    const Vector **vectors = NEW_ARRAY(cx->arena, const Vector *, args->width);
    for (size_t i = 0; i < args->width; i++)
        vectors[i] = batch_column(args, i);
    const uint32_t *run = aggregate->add_kernel ? find_long_runs(cx->arena, groups) : NULL;
    for (; run && *run < groups->rows; run++)
        if (!aggregator_add_to(aggregator, cx, groups->ids[*run],
                               batch_slice(cx->arena, args, run[0], run[1] - run[0])))
            return false;
    if (run)
        return true;
    prefetch_states(aggregator, groups);
    if (codegen_kernels && aggregate->add_kernel &&
        aggregate->add_kernel(&aggregator->call, aggregator->states, groups, vectors))
        return true;
    return add_rows(aggregator, group_ids(cx->arena, groups), vectors, groups->rows);
}

bool aggregator_add_numbered(Aggregator *aggregator, Context *cx, Batch *rows)
{
    Groups groups = {rows->count, aggregator->count};
    if (groups.count == 1) {
        groups.masks = mask_of_all(cx->arena, rows->count);
        groups.sizes = MAKE(cx->arena, uint32_t, (uint32_t)rows->count);
    } else {
        groups.ids = vector_resize(cx->arena, batch_column(rows, 0), rows->count, sizeof(uint32_t)).data;
    }
    Batch args = {cx->arena, rows->count, aggregator->call.count, rows->columns + 1};
    return aggregator_add(aggregator, cx, &groups, &args);
}

bool aggregator_finish(const Aggregator *aggregator, Call *call, size_t first, Batch *direct, Vector *result)
{
    const Aggregate *aggregate = aggregator->aggregate;
    Arena *arena = call->cx->arena;
    size_t n = direct->count;
    if (codegen_kernels && aggregate->finish_kernel &&
        aggregate->finish_kernel(call, aggregator_state(aggregator, first), n, result))
        return true;
    Value *values = NEW_ARRAY(arena, Value, n);
    uint8_t *nulls = arena_allocate(arena, n);
    Datum *arguments = NEW_ARRAY(arena, Datum, direct->width);
    for (size_t row = 0; row < n; row++) {
        for (size_t i = 0; i < direct->width; i++)
            arguments[i] = vector_datum(batch_column(direct, i), row);
        call->returns_null = false;
        if (!aggregate->finish(call, aggregator_state(aggregator, first + row), arguments, &values[row]))
            return false;
        nulls[row] = call->returns_null;
    }
    *result = vector_from_values(arena, call->result_type, values, nulls, n);
    return true;
}
