/* A SELECT block. Its clauses are resolved in PostgreSQL's order, which decides the types of parameters and which
 * error comes first; the plan is then built from the bottom up. */
#include "engine/analyzer/queries.h"

enum { MAX_TARGETS = 1664 };

typedef struct Select {
    Scope *scope;
    const UnresolvedPlan *parsed;
    Ranges from;
    NamedExprs items;
    const Expr *where;
    ExprList having; /* none or one */
    Grouping grouping;
    ExprList order, distinct_on;
    LockedRanges locked;
} Select;

static bool resolve_targets(Select *select)
{
    Scope *scope = select->scope;
    scope->place = PLACE_SELECT;
    FOR_EACH (target, select->parsed->select.targets)
        if (!resolve_item(scope, target, &select->items))
            return false;
    return select->items.count <= MAX_TARGETS ||
           fail(scope->cx, SQLSTATE_TOO_MANY_COLUMNS, "target lists can have at most %d entries", MAX_TARGETS);
}

static const Expr *sorted_value(const Expr *key)
{
    const Expr *value = key->args.items[0];
    return value->kind == EXPR_CALL && value->collation && value->type == &type_bytea &&
                   value->function->flags & INTERNAL
               ? value->args.items[0]
               : value;
}

static ExprList item_values(Context *cx, NamedExprs items)
{
    ExprList values = {0};
    for (size_t i = 0; i < items.count; i++)
        list_push(cx->arena, &values, items.items[i].value);
    return values;
}

static bool check_distinct(Select *select)
{
    Context *cx = select->scope->cx;
    for (size_t i = 0; i < select->items.count; i++)
        if (!(select->items.items[i].value = require_equality(select->scope->an, select->items.items[i].value)))
            return false;
    ExprList values = item_values(cx, select->items);
    FOR_EACH (key, select->order)
        if (exprs_find_alike(values, sorted_value(key)) < 0)
            return fail_at(cx, SQLSTATE_INVALID_COLUMN_REFERENCE, expr_start(key),
                           "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    return true;
}

/* The keys lead the order; those that ORDER BY leaves out follow it. */
static bool resolve_distinct_on(Select *select)
{
    Scope *scope = select->scope;
    ExprList sorted = {0};
    FOR_EACH (key, select->order)
        list_push(scope->cx->arena, &sorted, sorted_value(key));
    FOR_EACH (parsed, select->parsed->select.distinct_on) {
        const Expr *key = require_equality(scope->an, resolve_key(scope, PLACE_DISTINCT_ON, parsed, select->items));
        if (!key)
            return false;
        list_push(scope->cx->arena, &select->distinct_on, key);
    }
    size_t leading = 0;
    while (leading < sorted.count && exprs_find_alike(select->distinct_on, sorted.items[leading]) >= 0)
        leading++;
    FOR_EACH (key, select->distinct_on) {
        if (exprs_find_alike(exprs_slice(sorted, 0, leading), key) >= 0)
            continue;
        if (leading < sorted.count)
            return fail_at(scope->cx, SQLSTATE_INVALID_COLUMN_REFERENCE, expr_start(key),
                           "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
        list_push(scope->cx->arena, &select->order, expr_sort_key(scope->cx, key, false, false));
    }
    return true;
}

static bool resolve_clauses(Select *select, PlanList from)
{
    Scope *scope = select->scope;
    const SelectBlock *block = &select->parsed->select;
    scope->window_specs = block->windows;
    if (!resolve_from(scope, from, &select->from) || !resolve_targets(select))
        return false;
    if (block->where && !(select->where = resolve_condition(scope, PLACE_WHERE, block->where, "WHERE")))
        return false;
    if (block->having) {
        const Expr *having = resolve_condition(scope, PLACE_HAVING, block->having, "HAVING");
        if (!having)
            return false;
        list_push(scope->cx->arena, &select->having, having);
    }
    if (!resolve_order(scope, select->parsed->tail.order, select->items, &select->order) ||
        !resolve_group_by(scope, block, select->items, &select->grouping))
        return false;
    if (block->distinct && !(block->distinct_on.count ? resolve_distinct_on : check_distinct)(select))
        return false;
    RowLockList locks = select->parsed->tail.locks;
    if (locks.count && (block->distinct || select->grouping.is_grouped || block->having || scope->aggregates.count ||
                        scope->windows.count))
        return fail(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "row locks are not allowed with DISTINCT, grouping, aggregates or window functions");
    return check_window_clause(scope) && resolve_row_locks(scope, locks, &select->locked);
}

static const Plan *plan_aggregation(Select *select, ExprList *values, const Plan *input)
{
    Scope *scope = select->scope;
    Grouping *grouping = &select->grouping;
    if (!regroup(scope, grouping, values) || !regroup(scope, grouping, &select->order) ||
        !regroup(scope, grouping, &select->distinct_on) || !regroup(scope, grouping, &select->having))
        return NULL;
    for (size_t i = 0; i < scope->windows.count; i++) {
        WindowGroup *group = &scope->windows.items[i];
        if (!regroup(scope, grouping, &group->partition) || !regroup(scope, grouping, &group->order) ||
            !regroup(scope, grouping, &group->calls))
            return NULL;
    }
    const Plan *plan = plan_grouping(scope, grouping, input);
    return plan && select->having.count ? plan_filter(scope->cx, select->having.items[0], plan) : plan;
}

/* The column of `list` that computes the value, which is added if there is none. */
static const Expr *column_for(Scope *scope, ExprList *list, const Expr *value)
{
    for (size_t i = 0; i < list->count; i++)
        if (expr_alike(expr_unaliased(list->items[i]), value))
            return expr_reference(scope->cx, list->items[i]);
    list_push(scope->cx->arena, list, define_alias(scope->an, value, "key"));
    return expr_reference(scope->cx, list->items[list->count - 1]);
}

const Expr *output_item(Scope *scope, const Expr *value, const char *name)
{
    const Expr *alias = define_alias(scope->an, value, name);
    if (value->kind != EXPR_COLUMN || !value->column.table)
        return alias;
    Expr traced = *alias;
    traced.column.table = value->column.table;
    traced.column.number = value->column.number;
    return expr_make(scope->cx, &traced);
}

/* The output and its keys are computed together, so that a volatile one is sorted by the value that is shown. */
static const Plan *plan_output(Select *select, ExprList values, const Plan *plan)
{
    Scope *scope = select->scope;
    Context *cx = scope->cx;
    const QueryTail *tail = &select->parsed->tail;
    ExprList list = {0}, shown = {0};
    bool is_plain = !select->parsed->select.distinct && !select->order.count && !tail->limit && !tail->offset &&
                    !select->locked.count;
    for (size_t i = 0; i < values.count; i++) {
        const Expr *item = output_item(scope, values.items[i], select->items.items[i].name);
        if (is_plain || !is_untyped(item))
            list_push(cx->arena, &list, item);
        list_push(cx->arena, &shown, is_untyped(item) ? item : expr_reference(cx, item));
    }
    for (size_t i = 0; i < select->distinct_on.count; i++)
        select->distinct_on.items[i] = column_for(scope, &list, select->distinct_on.items[i]);
    for (size_t i = 0; i < select->order.count; i++) {
        const Expr *key = select->order.items[i], *value = key->args.items[0],
                   *column = column_for(scope, &list, sorted_value(key));
        select->order.items[i] = expr_with_args(
            cx, key, EXPRS(value == sorted_value(key) ? column : expr_with_args(cx, value, EXPRS(column))));
    }
    for (size_t i = 0; i < select->locked.count; i++)
        list_push(cx->arena, &list, select->locked.items[i].row_id);
    plan = plan_set_calls(scope, &list, plan);
    plan = plan_project(cx, list, plan);
    if (is_plain)
        return plan;
    if (select->parsed->select.distinct && !select->distinct_on.count)
        plan = plan_aggregate(cx, plan->output, (ExprList){0}, plan);
    if (select->order.count)
        plan = plan_sort(cx, select->order, plan);
    if (select->distinct_on.count)
        plan = plan_make(cx, &(Plan){PLAN_DISTINCT_ON, .children = PLANS(plan), .distinct_on = {select->distinct_on}});
    plan = plan_tail_limit(scope, tail, exprs_slice(select->order, 0, tail->order.count), plan);
    return plan ? plan_project(cx, shown, plan_locking(cx, select->locked, plan)) : NULL;
}

const Plan *resolve_select(Scope *scope, const Plan *parsed)
{
    Context *cx = scope->cx;
    Select select = {scope, parsed->unresolved};
    if (!resolve_clauses(&select, parsed->children))
        return NULL;
    const Plan *plan = plan_from(scope, select.from);
    if (select.where)
        plan = plan_filter(cx, select.where, plan);
    plan = plan_skipping_locked(cx, select.locked, plan);
    ExprList values = item_values(cx, select.items);
    bool aggregates =
        select.grouping.is_grouped || select.having.count || scope->aggregates.count || scope->groupings.count;
    if (aggregates && !(plan = plan_aggregation(&select, &values, plan)))
        return NULL;
    return plan_output(&select, values, plan_windows(scope, plan));
}
