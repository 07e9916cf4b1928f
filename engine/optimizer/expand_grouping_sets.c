/* GROUPING SETS, as a UNION ALL of plain aggregates. When the calls can be combined, the input is grouped once by
 * all the keys, and each set groups the result of the smallest set that contains it. Otherwise each groups the input.
 */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

/* Shared rows that sets can be computed from. Its columns are the keys it has, then what the calls need. */
typedef struct Source {
    SharedRows rows;
    const bool *keys; /* NULL for all */
    size_t key_count;
} Source;

typedef struct Expansion {
    const Plan *node;
    bool combines;
    ExprList arguments; /* without `combines`: the input columns that the calls read */
    LIST(Source) sources;
} Expansion;

static size_t count_keys(const Plan *node, const bool *keys)
{
    size_t count = 0;
    for (size_t i = 0; i < node->aggregate.keys.count; i++)
        count += keys[i];
    return count;
}

static bool has_key(const Source *source, size_t key)
{
    return !source->keys || source->keys[key];
}

static const Source *smallest_source(const Expansion *expansion, const bool *keys)
{
    /* They were added from the largest down, and the first has every key. */
    for (size_t i = expansion->sources.count - 1;; i--) {
        const Source *source = &expansion->sources.items[i];
        size_t key = 0, count = expansion->node->aggregate.keys.count;
        while (key < count && (!keys[key] || has_key(source, key)))
            key++;
        if (key == count)
            return source;
    }
}

typedef struct SetKeys {
    ExprList written, values;
} SetKeys;

static const Expr *over_set_keys(Context *cx, const Expr *expr, void *argument)
{
    const SetKeys *keys = argument;
    ptrdiff_t key = exprs_find(keys->written, expr);
    return key >= 0 ? keys->values.items[key] : expr_map_args(cx, expr, over_set_keys, argument);
}

/* The direct arguments of an ordered-set aggregate read the keys, and those that the set lacks are NULL. */
static const Expr *bind_direct_arguments(Context *cx, const Plan *node, const Expr *call, ExprList columns,
                                         const bool *wanted)
{
    SetKeys keys = {node->aggregate.keys};
    for (size_t i = 0; i < keys.written.count; i++)
        list_push(cx->arena, &keys.values, wanted[i] ? columns.items[i] : expr_null(cx, keys.written.items[i]->type));
    ExprList args = exprs_copy(cx, call->args);
    for (size_t i = 0; i < aggregate_direct_count(call); i++)
        args.items[i] = over_set_keys(cx, args.items[i], &keys);
    return expr_with_args(cx, call, args);
}

/* The set's keys, then its results. */
static const Plan *group_source(Context *cx, const Expansion *expansion, const Source *source, const bool *wanted)
{
    const Plan *node = expansion->node, *input = shared_rows_read(cx, &source->rows);
    ExprList keys = {0}, calls = {0}, results = {0};
    for (size_t key = 0, column = 0; key < node->aggregate.keys.count; column += has_key(source, key++))
        if (wanted[key])
            list_push(cx->arena, &keys, input->output.items[column]);
    if (expansion->combines && keys.count == source->key_count)
        return input;

    ExprList rest = exprs_slice(input->output, source->key_count, input->output.count - source->key_count);
    for (size_t i = 0; i < node->aggregate.calls.count; i++) {
        const Expr *call = node->aggregate.calls.items[i], *result;
        if (expansion->combines) {
            result = aggregate_combine(cx, call, rest.items[i], &calls);
        } else {
            const Expr *own = bind_direct_arguments(cx, node, expr_unaliased(call), input->output, wanted);
            own = expr_substitute(cx, own, expansion->arguments, rest);
            result = exprs_add_named(cx, &calls, own, call->column.name);
        }
        list_push(cx->arena, &results, expr_alias(cx, result, call->column.name));
    }
    return plan_project(cx, exprs_concatenate(cx, keys, results), plan_aggregate(cx, keys, calls, input));
}

/* A set's rows in the layout of the whole aggregate. */
static const Plan *pad(Context *cx, const Plan *node, size_t set, const Plan *grouped)
{
    ExprList values = {0};
    size_t column = 0;
    for (size_t key = 0; key < node->aggregate.keys.count; key++) {
        bool present = node->aggregate.sets.items[set].keys[key];
        list_push(cx->arena, &values,
                  present ? grouped->output.items[column++] : expr_null(cx, node->output.items[key]->type));
    }
    exprs_append(cx, &values, exprs_slice(grouped->output, column, node->aggregate.calls.count));
    if (node->aggregate.set_number)
        list_push(cx->arena, &values, expr_int(cx, &type_int4, (int64_t)set));
    return plan_project(cx, exprs_renamed(cx, values, exprs_fresh_columns(cx, node->output)), grouped);
}

static const Plan *first_source(Context *cx, Expansion *expansion)
{
    const Plan *node = expansion->node, *child = plan_child(node);
    ExprList keys = {0}, calls = {0};
    FOR_EACH (key, node->aggregate.keys)
        list_push(cx->arena, &keys, expr_alias(cx, expr_unaliased(key), key->column.name));
    if (expansion->combines) {
        FOR_EACH (call, node->aggregate.calls)
            list_push(cx->arena, &calls, expr_alias(cx, expr_unaliased(call), call->column.name));
        return plan_aggregate(cx, keys, calls, child);
    }
    ColumnSet used = {0};
    columns_add_used_by_all(cx, &used, node->aggregate.calls);
    expansion->arguments = exprs_within(cx, child->output, used);
    return plan_project(cx, exprs_concatenate(cx, keys, expansion->arguments), child);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    GroupingSets sets = node->aggregate.sets;
    if (!sets.count)
        return node;
    size_t key_count = node->aggregate.keys.count;
    Expansion expansion = {node, aggregates_combine(node->aggregate.calls)};
    Source first = {shared_rows(cx, "groups", first_source(cx, &expansion)), NULL, key_count};
    list_push(cx->arena, &expansion.sources, first);

    PlanList branches = {NEW_ARRAY(cx->arena, const Plan *, sets.count), sets.count};
    for (size_t size = key_count + 1; size--;) {
        for (size_t set = 0; set < sets.count; set++) {
            const bool *keys = sets.items[set].keys;
            if (count_keys(node, keys) != size)
                continue;
            const Plan *grouped = group_source(cx, &expansion, smallest_source(&expansion, keys), keys);
            enum { MOST_SOURCES = 64 }; /* each nests the plan one deeper */
            if (expansion.combines && size && grouped->kind != PLAN_SHARED && expansion.sources.count < MOST_SOURCES) {
                Source source = {shared_rows(cx, "groups", grouped), keys, size};
                list_push(cx->arena, &expansion.sources, source);
                grouped = shared_rows_read(cx, &source.rows);
            }
            branches.items[set] = pad(cx, node, set, grouped);
        }
    }
    const Plan *plan = plan_union_all(cx, node->output, branches);
    for (size_t i = expansion.sources.count; i--;)
        plan = shared_rows_around(cx, &expansion.sources.items[i].rows, plan);
    return plan;
}

const Rule expand_grouping_sets = {"ExpandGroupingSets", KIND(PLAN_AGGREGATE), rewrite};
