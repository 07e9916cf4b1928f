/* Groups by fewer keys when some of them fix the others, and not at all when each row is a group of its own. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/dependencies.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

/* The call's result for a group of one row; NULL if that is not known. */
static const Expr *of_one_row(Context *cx, const Expr *call)
{
    if (!aggregate_combines(call) || call->aggregate.has_filter)
        return NULL;
    if (!aggregate_is(call, "count"))
        return expr_convert(cx, call->args.items[0], call->type);
    const Expr *zero = expr_int(cx, call->type, 0), *one = expr_int(cx, call->type, 1);
    return call->args.count ? expr_case(cx, EXPRS(expr_is_null(cx, call->args.items[0]), zero, one)) : one;
}

static const Plan *as_projection(Context *cx, const Plan *node)
{
    ExprList list = exprs_copy(cx, node->aggregate.keys);
    FOR_EACH (call, node->aggregate.calls) {
        const Expr *value = of_one_row(cx, expr_unaliased(call));
        if (!value)
            return NULL;
        list_push(cx->arena, &list, expr_alias_as(cx, value, call));
    }
    return plan_project(cx, list, plan_child(node));
}

static ColumnSet plain_keys(Context *cx, ExprList keys, const bool *dropped)
{
    ColumnSet columns = {0};
    for (size_t i = 0; i < keys.count; i++)
        if (!dropped[i] && expr_unaliased(keys.items[i])->kind == EXPR_COLUMN)
            column_set_add(cx, &columns, expr_unaliased(keys.items[i])->column.id);
    return columns;
}

static bool is_fixed_by(const Expr *value, ColumnSet fixed, bool computed)
{
    if (value->kind == EXPR_COLUMN)
        return column_set_has(fixed, value->column.id) && (!computed || equality_is_identity(value));
    stack_check();
    FOR_EACH (arg, value->args)
        if (!is_fixed_by(arg, fixed, true))
            return false;
    return !(value->traits & EXPR_VOLATILE);
}

/* Marks the keys to drop, trying wide ones first and leaving at least one. Returns how many. */
static size_t choose_dropped(Context *cx, const Dependencies *dependencies, ExprList keys, bool *dropped)
{
    size_t count = 0;
    for (int narrow = 0; narrow < 2; narrow++) {
        for (size_t i = keys.count; i-- && count + 1 < keys.count;) {
            if ((keys.items[i]->type->storage == STORAGE_INT) != narrow)
                continue;
            dropped[i] = true;
            ColumnSet fixed = dependencies_close(cx, dependencies, plain_keys(cx, keys, dropped));
            dropped[i] = is_fixed_by(expr_unaliased(keys.items[i]), fixed, false);
            count += dropped[i];
        }
    }
    return count;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    ExprList keys = node->aggregate.keys;
    if (!keys.count)
        return node;
    const Dependencies *dependencies = dependencies_of(cx, estimator, plan_child(node));
    bool *dropped = NEW_ARRAY(cx->arena, bool, keys.count);
    const Plan *projection =
        dependencies_unique(cx, dependencies, plain_keys(cx, keys, dropped)) ? as_projection(cx, node) : NULL;
    if (projection)
        return projection;
    if (!choose_dropped(cx, dependencies, keys, dropped))
        return node;

    ExprList kept = {0}, calls = exprs_copy(cx, node->aggregate.calls), values = exprs_copy(cx, node->output);
    for (size_t i = 0; i < keys.count; i++) {
        const Expr *value = expr_unaliased(keys.items[i]);
        if (!dropped[i])
            list_push(cx->arena, &kept, keys.items[i]);
        else if (!(value->traits & EXPR_HAS_COLUMN))
            values.items[i] = value;
        else
            values.items[i] =
                exprs_add_named(cx, &calls, aggregate_dependent_value(cx, value), keys.items[i]->column.name);
    }
    return plan_project(cx, exprs_renamed(cx, values, node->output), plan_aggregate(cx, kept, calls, plan_child(node)));
}

const Rule reduce_group_keys = {"ReduceGroupKeys", KIND(PLAN_AGGREGATE), rewrite};
