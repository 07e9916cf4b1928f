/* The Aggregate of a grouped query. What is computed above it may read only its keys and calls. */
#include "engine/analyzer/queries.h"
#include "engine/catalog/catalog.h"

typedef struct Grouping {
    Scope *scope;
    const GroupBy *group_by;
    ExprList values; /* the keys as written, then columns that depend on them */
    ExprList keys;   /* the same, as the node lists them */
    ColumnSet input; /* the attributes of FROM */
    bool in_subquery;
} Grouping;

static void add_key(Grouping *grouping, const Expr *written, const Expr *computed)
{
    Scope *scope = grouping->scope;
    bool is_column = computed->kind == EXPR_COLUMN;
    if (!is_column || !column_set_has(scope->defined, computed->column.id) || grouping->group_by->sets.count) {
        computed = define_alias(scope->an, computed, is_column ? computed->column.name : "key");
        column_set_add(scope->cx, &scope->defined, computed->column.id);
    }
    list_push(scope->cx->arena, &grouping->values, written);
    list_push(scope->cx->arena, &grouping->keys, computed);
}

static bool is_in_every_set(const GroupBy *group_by, const Expr *value)
{
    ptrdiff_t key = exprs_find_alike(group_by->keys, value);
    for (size_t i = 0; key >= 0 && i < group_by->sets.count; i++)
        if (!group_by->sets.items[i].keys[key])
            return false;
    return key >= 0;
}

static bool is_grouped_by_primary_key(const Grouping *grouping, const Range *range)
{
    const CatalogEntry *table = range->entry;
    const CatalogEntry *key =
        table && table->kind == ENTRY_TABLE ? catalog_primary_key(grouping->scope->cx, table) : NULL;
    if (!key || key->constraint.deferrable)
        return false;
    for (size_t i = 0; i < key->constraint.columns.count; i++) {
        int column = entry_column_numbered(table, key->constraint.columns.items[i]);
        if (!is_in_every_set(grouping->group_by, range->columns.items[column].value))
            return false;
    }
    depend_on(grouping->scope->an, key->oid);
    return true;
}

/* The first range that has the attribute, and its name there. */
static const Range *find_owner(const Scope *scope, ColumnId id, const char **name)
{
    FOR_EACH (range, scope->ranges) {
        for (size_t i = 0; i < range->columns.count; i++) {
            const RangeColumn *column = &range->columns.items[i];
            if (column->value->kind == EXPR_COLUMN && column->value->column.id == id) {
                *name = column->name;
                return range;
            }
        }
        if (range->present && range->present->kind == EXPR_COLUMN && range->present->column.id == id)
            return range;
    }
    return NULL;
}

/* A column that is no key becomes one if the keys determine it. */
static const Expr *admit_column(Grouping *grouping, const Expr *column)
{
    Context *cx = grouping->scope->cx;
    const char *name = column->column.name;
    const Range *range = find_owner(grouping->scope, column->column.id, &name);
    if (range && is_grouped_by_primary_key(grouping, range)) {
        add_key(grouping, column, column);
        return expr_reference(cx, grouping->keys.items[grouping->keys.count - 1]);
    }
    name = format(cx, "%s.%s", range && range->name ? range->name : "unnamed_subquery", name);
    if (grouping->in_subquery)
        return fail_null_at(cx, SQLSTATE_GROUPING_ERROR, column->position,
                            "subquery uses ungrouped column \"%s\" from outer query", name);
    return fail_null_at(cx, SQLSTATE_GROUPING_ERROR, column->position,
                        "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function", name);
}

static const Expr *over_groups(Context *cx, const Expr *expr, void *argument);

static const Plan *subquery_over_groups(Context *cx, const Plan *plan, void *argument)
{
    plan = plan_map_children(cx, plan, subquery_over_groups, argument);
    return plan ? plan_map_exprs(cx, plan, over_groups, argument) : NULL;
}

/* Inside a subquery only plain columns are recognised as keys. */
static const Expr *over_groups(Context *cx, const Expr *expr, void *argument)
{
    Grouping *grouping = argument;
    bool is_input = expr->kind == EXPR_COLUMN && column_set_has(grouping->input, expr->column.id);
    bool may_be_key = expr->kind == EXPR_LITERAL ? grouping->group_by->sets.count > 0 : true;
    ptrdiff_t key = is_input || (may_be_key && !grouping->in_subquery) ? exprs_find_alike(grouping->values, expr) : -1;
    if (key >= 0)
        return expr_reference(cx, grouping->keys.items[key]);
    if (is_input)
        return admit_column(grouping, expr);
    expr = expr_map_args(cx, expr, over_groups, argument);
    if (!expr || expr->kind != EXPR_SUBQUERY || !(expr->traits & EXPR_HAS_COLUMN))
        return expr;
    bool was_in_subquery = grouping->in_subquery;
    grouping->in_subquery = true;
    const Plan *plan = subquery_over_groups(cx, expr->subquery.plan, argument);
    grouping->in_subquery = was_in_subquery;
    return plan ? expr_with_plan(cx, expr, plan) : NULL;
}

static bool rewrite_readers(Grouping *grouping, SelectList *list, const Expr **having)
{
    Scope *scope = grouping->scope;
    Context *cx = scope->cx;
    if (!exprs_map(cx, &list->values, over_groups, grouping))
        return false;
    for (size_t i = 0; i < scope->windows.count; i++) {
        WindowGroup *window = &scope->windows.items[i];
        if (!exprs_map(cx, &window->calls, over_groups, grouping) ||
            !exprs_map(cx, &window->partition, over_groups, grouping) ||
            !exprs_map(cx, &window->order, over_groups, grouping))
            return false;
    }
    /* Direct arguments are computed below the node, but must be the same throughout a group. */
    FOR_EACH (alias, scope->aggregates) {
        const Expr *call = expr_unaliased(alias);
        ExprList direct = exprs_slice(call->args, 0, aggregate_direct_count(call));
        if (!exprs_map(cx, &direct, over_groups, grouping))
            return false;
    }
    if (!*having)
        return true;
    *having = over_groups(cx, *having, grouping);
    return *having != NULL;
}

/* A bit for each argument, set where the row's grouping set lacks it. */
static const Expr *grouping_value(Context *cx, const GroupBy *group_by, ExprList args, const Expr *set_number)
{
    int64_t *masks = NEW_ARRAY(cx->arena, int64_t, group_by->sets.count + 1);
    FOR_EACH (arg, args) {
        ptrdiff_t key = exprs_find_alike(group_by->keys, arg);
        if (key < 0)
            return fail_null_at(cx, SQLSTATE_GROUPING_ERROR, expr_start(arg),
                                "arguments to GROUPING must be grouping expressions of the associated query level");
        for (size_t i = 0; i < group_by->sets.count; i++)
            masks[i] = masks[i] << 1 | !group_by->sets.items[i].keys[key];
    }
    ExprList arms = {0};
    for (size_t i = 0; i < group_by->sets.count; i++)
        if (masks[i])
            exprs_append(cx, &arms,
                         EXPRS(expr_compare(cx, COMPARE_EQ, set_number, expr_int(cx, &type_int4, (int64_t)i)),
                               expr_int(cx, &type_int4, masks[i])));
    list_push(cx->arena, &arms, expr_int(cx, &type_int4, 0));
    return arms.count == 1 ? arms.items[0] : expr_case(cx, arms);
}

static const Plan *plan_grouping_calls(Scope *scope, const GroupBy *group_by, const Plan *aggregate)
{
    Context *cx = scope->cx;
    ExprList list = exprs_copy(cx, aggregate->output);
    for (size_t i = 0; i < scope->groupings.count; i++) {
        const GroupingCall *call = &scope->groupings.items[i];
        const Expr *value = grouping_value(cx, group_by, call->args, aggregate->aggregate.set_number);
        if (!value)
            return NULL;
        list_push(cx->arena, &list, expr_alias_as(cx, value, call->column));
    }
    return plan_project(cx, list, aggregate);
}

const Plan *plan_grouping(Scope *scope, const GroupBy *group_by, SelectList *list, const Expr **having,
                          const Plan *input)
{
    Context *cx = scope->cx;
    if (!group_by->present && !*having && !scope->aggregates.count && !scope->groupings.count)
        return input;
    Grouping grouping = {scope, group_by, .input = columns_defined(cx, input->output)};
    ExprList computed = group_by->keys;
    input = plan_set_calls(scope, &computed, input);
    for (size_t i = 0; i < computed.count; i++)
        add_key(&grouping, group_by->keys.items[i], computed.items[i]);
    if (!rewrite_readers(&grouping, list, having))
        return NULL;

    Plan draft = {PLAN_AGGREGATE, .children = PLANS(input), .aggregate = {grouping.keys, scope->aggregates}};
    for (size_t i = 0; i < group_by->sets.count; i++) {
        bool *keys = NEW_ARRAY(cx->arena, bool, grouping.keys.count);
        for (size_t k = 0; k < grouping.keys.count; k++)
            keys[k] = k >= group_by->keys.count || group_by->sets.items[i].keys[k];
        list_push(cx->arena, &draft.aggregate.sets, (GroupingSet){keys});
    }
    if (group_by->sets.count)
        draft.aggregate.set_number = expr_new_column(cx, "set_number", &type_int4, NO_TYPMOD);
    const Plan *aggregate = plan_make(cx, &draft);
    return scope->groupings.count ? plan_grouping_calls(scope, group_by, aggregate) : aggregate;
}
