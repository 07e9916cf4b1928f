/* SELECT: its clauses in the order in which they are analyzed, and then in the order in which they run. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/transcript.h"

enum { MAX_SELECT_ITEMS = 1664 };

static bool resolve_select_list(Scope *scope, ExprList parsed, SelectList *list)
{
    Context *cx = scope->cx;
    NamedExprs items = {0};
    scope->place = PLACE_SELECT;
    FOR_EACH (item, parsed)
        if (!resolve_item(scope, item, &items))
            return false;
    /* A file may be wider than a table can be, and SELECT * still shows it. */
    if (items.count > (scope->an->file_columns.count ? INT16_MAX : MAX_SELECT_ITEMS))
        return fail(cx, SQLSTATE_TOO_MANY_COLUMNS, "target lists can have at most %d entries", MAX_SELECT_ITEMS);
    for (size_t i = 0; i < items.count; i++) {
        list_push(cx->arena, &list->names, items.items[i].name);
        list_push(cx->arena, &list->values, items.items[i].value);
    }
    return true;
}

static bool select_list_project(Scope *scope, SelectList *list, ExprList *projected)
{
    Context *cx = scope->cx;
    ColumnSet passed = {0};
    *projected = exprs_copy(cx, list->values);
    for (size_t i = 0; i < projected->count; i++) {
        const Expr *value = projected->items[i];
        const char *name = i < list->names.count ? list->names.items[i] : NULL;
        value = is_untyped(value) && list->loose ? expr_null(cx, &type_text) : coerce_to_known(scope->an, value);
        if (!value)
            return false;
        bool passes = value->kind == EXPR_COLUMN && column_set_has(scope->defined, value->column.id) &&
                      !column_set_has(passed, value->column.id) && (!name || same_name(name, value->column.name));
        if (passes)
            column_set_add(cx, &passed, value->column.id);
        projected->items[i] = passes ? value : define_alias(scope->an, value, name ? name : "sort_key");
    }
    return true;
}

static const Expr *resolve_row_count(Scope *scope, Place place, const Expr *parsed)
{
    const char *construct = place == PLACE_LIMIT ? "LIMIT" : "OFFSET";
    const Expr *count = coerce_argument(scope->an, resolve_in(scope, place, parsed), &type_int8, construct);
    return count && check_no_variables(scope, count, construct) ? count : NULL;
}

static const Plan *plan_limits(Scope *scope, const QueryTail *tail, ExprList sort_keys, const Plan *input)
{
    Context *cx = scope->cx;
    Plan limit = {PLAN_LIMIT, .children = PLANS(input)};
    if (!tail->limit && !tail->offset)
        return input;
    limit.limit.offset = tail->offset ? resolve_row_count(scope, PLACE_OFFSET, tail->offset) : NULL;
    if (tail->offset && !limit.limit.offset)
        return NULL;
    limit.limit.count = tail->limit ? resolve_row_count(scope, PLACE_LIMIT, tail->limit) : NULL;
    if (tail->limit && !limit.limit.count)
        return NULL;
    if (tail->with_ties && !sort_keys.count)
        return fail_null(cx, SQLSTATE_SYNTAX_ERROR, "WITH TIES cannot be specified without ORDER BY clause");
    if (tail->with_ties && expr_is_null_literal(limit.limit.count))
        return fail_null(cx, SQLSTATE_INVALID_ROW_COUNT_IN_LIMIT,
                         "row count cannot be null in FETCH FIRST ... WITH TIES clause");
    for (size_t i = 0; tail->with_ties && i < sort_keys.count; i++)
        list_push(cx->arena, &limit.limit.ties, sort_keys.items[i]->args.items[0]);
    return plan_make(cx, &limit);
}

/* Volatile values and sets are computed after the sort, unless it needs them: nextval() then counts in order. */
static bool computes_after_sort(const SelectList *list)
{
    if (list->distinct)
        return false;
    for (size_t i = 0; i < list->order.count; i++)
        if (list->values.items[list->order.items[i].item]->traits & (EXPR_VOLATILE | EXPR_HAS_SET))
            return false;
    return exprs_any(list->values, EXPR_VOLATILE | EXPR_HAS_SET);
}

/* ORDER BY, and then DISTINCT ON. */
static const Plan *plan_order(Scope *scope, const SelectList *list, ExprList values, ExprList *keys, const Plan *input)
{
    *keys = (ExprList){0};
    for (size_t i = 0; i < list->order.count; i++) {
        const Ordering *ordering = &list->order.items[i];
        const Expr *key = sort_key_for(scope->an, values.items[ordering->item], ordering->parsed);
        if (!key)
            return NULL;
        list_push(scope->cx->arena, keys, key);
    }
    input = keys->count ? plan_sort(scope->cx, *keys, input) : input;
    Plan distinct = {PLAN_DISTINCT_ON, .children = PLANS(input)};
    for (size_t i = 0; i < list->distinct_on.count; i++)
        list_push(scope->cx->arena, &distinct.distinct_on.keys, values.items[list->distinct_on.items[i]]);
    return list->distinct_on.count ? plan_make(scope->cx, &distinct) : input;
}

bool plan_output(Scope *scope, SelectList *list, const QueryTail *tail, const Plan *input, LooseQuery *query)
{
    Context *cx = scope->cx;
    ExprList projected, sort_keys = {0};
    bool sorts_first = tail->order.count && !tail->with_ties && computes_after_sort(list);
    if (sorts_first)
        input = plan_order(scope, list, list->values, &sort_keys, input);
    if (!input)
        return false;
    input = plan_set_calls(scope, &list->values, input);
    if (!select_list_project(scope, list, &projected))
        return false;
    const Plan *plan = plan_project(cx, projected, input);
    ExprList columns = plan->output;

    if (list->distinct)
        plan = plan_aggregate(cx, columns, (ExprList){0}, plan);
    if (!sorts_first)
        plan = plan_order(scope, list, columns, &sort_keys, plan);
    plan = plan ? plan_limits(scope, tail, sort_keys, plan) : NULL;
    if (!plan)
        return false;

    plan = plan_locking(cx, list->locked, plan);
    ExprList shown = exprs_slice(columns, 0, list->names.count);
    *query = (LooseQuery){shown.count < columns.count ? plan_project(cx, shown, plan) : plan, shown};
    if (!list->loose)
        return true;
    query->values = exprs_copy(cx, shown);
    for (size_t i = 0; i < shown.count; i++) {
        const Expr *value = list->values.items[i];
        query->values.items[i] = is_untyped(value) ? value : expr_at(cx, shown.items[i], expr_start(value));
    }
    return true;
}

static bool resolve_filter(Scope *scope, Place place, const Expr *parsed, const Expr **condition)
{
    *condition = parsed ? resolve_condition(scope, place, parsed, place == PLACE_WHERE ? "WHERE" : "HAVING") : NULL;
    return !parsed || *condition;
}

bool resolve_select(Scope *scope, const Plan *parsed, bool loose, LooseQuery *query)
{
    Context *cx = scope->cx;
    const SelectBlock *block = &parsed->unresolved->select;
    const QueryTail *tail = &parsed->unresolved->tail;
    Ranges from = {0};
    SelectList list = {.loose = loose};
    GroupBy group_by = {0};
    const Expr *where, *having;
    scope->window_specs = block->windows;
    scope->locks = tail->locks;
    if (!resolve_from(scope, parsed->children, &from) || !resolve_select_list(scope, block->targets, &list) ||
        !resolve_filter(scope, PLACE_WHERE, block->where, &where) ||
        !resolve_filter(scope, PLACE_HAVING, block->having, &having) || !resolve_order_by(scope, tail->order, &list) ||
        !resolve_group_by(scope, block, &list, &group_by) || !resolve_distinct(scope, block, &list) ||
        !check_window_clause(scope))
        return false;
    transcribe_select(scope, &(QueryReading){parsed, .list = list, group_by, where, having});
    if (tail->locks.count && (block->distinct || group_by.present || having || scope->aggregates.count ||
                              scope->windows.count || exprs_any(list.values, EXPR_HAS_SET)))
        return fail(
            cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
            "row locks are not allowed with DISTINCT, grouping, or aggregate, window or set-returning functions");
    if (!resolve_row_locks(scope, tail->locks, &list.locked))
        return false;
    for (size_t i = 0; i < list.locked.count; i++)
        list_push(cx->arena, &list.values, list.locked.items[i].row_id);

    const Plan *plan = plan_from(scope, from);
    if (where)
        plan = plan_filter(cx, where, plan);
    plan = plan_grouping(scope, &group_by, &list, &having, plan_skipping_locked(cx, list.locked, plan));
    if (!plan)
        return false;
    if (having)
        plan = plan_filter(cx, having, plan);
    return plan_output(scope, &list, tail, plan_windows(scope, plan), query);
}
