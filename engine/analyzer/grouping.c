/* GROUP BY with its sets, and the check that what is computed above it reads only keys and aggregates. */
#include "engine/analyzer/queries.h"
#include "engine/catalog/catalog.h"

enum { MAX_SETS = 4096, MAX_CUBE = 12 };

typedef LIST(size_t) KeySet; /* positions in Grouping.values */
typedef LIST(KeySet) KeySets;

typedef struct SetBuilder {
    Scope *scope;
    NamedExprs items;
    Grouping *grouping;
} SetBuilder;

static bool add_keys(SetBuilder *builder, const Expr *parsed, KeySet *set)
{
    Scope *scope = builder->scope;
    if (expr_is_unresolved(parsed, UNRESOLVED_ROW) && !parsed->unresolved->row_keyword) {
        FOR_EACH (arg, parsed->args)
            if (!add_keys(builder, arg, set))
                return false;
        return true;
    }
    const Expr *value = require_equality(scope->an, resolve_key(scope, PLACE_GROUP_BY, parsed, builder->items));
    if (!value)
        return false;
    ExprList *values = &builder->grouping->values;
    ptrdiff_t at = exprs_find_alike(*values, value);
    list_push(scope->cx->arena, set, at < 0 ? values->count : (size_t)at);
    if (at < 0)
        list_push(scope->cx->arena, values, value);
    return true;
}

static KeySet set_union(Context *cx, KeySet a, KeySet b)
{
    KeySet both = {0};
    for (size_t i = 0; i < a.count + b.count; i++)
        list_push(cx->arena, &both, i < a.count ? a.items[i] : b.items[i - a.count]);
    return both;
}

static bool expand_item(SetBuilder *builder, const Expr *parsed, KeySets *sets)
{
    Context *cx = builder->scope->cx;
    bool is_cube = expr_is_unresolved(parsed, UNRESOLVED_CUBE);
    stack_check();
    if (expr_is_unresolved(parsed, UNRESOLVED_GROUPING_SETS)) {
        FOR_EACH (item, parsed->args)
            if (!expand_item(builder, item, sets))
                return false;
        return true;
    }
    if (!is_cube && !expr_is_unresolved(parsed, UNRESOLVED_ROLLUP)) {
        list_push(cx->arena, sets, (KeySet){0});
        return add_keys(builder, parsed, &sets->items[sets->count - 1]);
    }
    size_t count = parsed->args.count;
    if (is_cube && count > MAX_CUBE)
        return fail_at(cx, SQLSTATE_TOO_MANY_COLUMNS, parsed->position, "CUBE is limited to %d elements", MAX_CUBE);
    KeySet *parts = NEW_ARRAY(cx->arena, KeySet, count);
    for (size_t i = 0; i < count; i++)
        if (!add_keys(builder, parsed->args.items[i], &parts[i]))
            return false;
    for (size_t choice = is_cube ? (size_t)1 << count : count + 1; choice-- > 0;) {
        KeySet set = {0};
        for (size_t i = 0; i < count; i++)
            if (is_cube ? choice >> (count - 1 - i) & 1 : i < choice)
                set = set_union(cx, set, parts[i]);
        list_push(cx->arena, sets, set);
    }
    return true;
}

static void store_sets(Context *cx, Grouping *grouping, KeySets sets, bool distinct)
{
    size_t width = grouping->values.count;
    for (size_t i = 0; i < sets.count; i++) {
        bool *keys = NEW_ARRAY(cx->arena, bool, width), repeated = false;
        for (size_t at = 0; at < sets.items[i].count; at++)
            keys[sets.items[i].items[at]] = true;
        for (size_t earlier = 0; distinct && earlier < grouping->sets.count; earlier++)
            repeated |= memcmp(grouping->sets.items[earlier].keys, keys, width) == 0;
        if (!repeated)
            list_push(cx->arena, &grouping->sets, (GroupingSet){keys});
    }
    grouping->set_number = expr_new_column(cx, "set", &type_int4, NO_TYPMOD);
}

bool resolve_group_by(Scope *scope, const SelectBlock *block, NamedExprs items, Grouping *grouping)
{
    Context *cx = scope->cx;
    SetBuilder builder = {scope, items, grouping};
    KeySets product = {0};
    list_push(cx->arena, &product, (KeySet){0});
    FOR_EACH (item, block->group_by) {
        KeySets choices = {0}, extended = {0};
        if (!expand_item(&builder, item, &choices))
            return false;
        if (product.count * choices.count > MAX_SETS)
            return fail_at(cx, SQLSTATE_STATEMENT_TOO_COMPLEX, item->position,
                           "too many grouping sets present (maximum %d)", MAX_SETS);
        for (size_t i = 0; i < product.count * choices.count; i++)
            list_push(cx->arena, &extended,
                      set_union(cx, product.items[i / choices.count], choices.items[i % choices.count]));
        product = extended;
    }
    grouping->is_grouped = block->group_by.count > 0;
    if (product.count > 1)
        store_sets(cx, grouping, product, block->group_distinct);
    FOR_EACH (value, grouping->values) {
        bool is_own_column = value->kind == EXPR_COLUMN && column_set_has(scope->defined, value->column.id);
        const char *name = value->kind == EXPR_COLUMN ? value->column.name : "key";
        list_push(cx->arena, &grouping->keys,
                  is_own_column && !grouping->sets.count ? value : define_alias(scope->an, value, name));
    }
    return true;
}

typedef struct Regrouping {
    Scope *scope;
    Grouping *grouping;
} Regrouping;

static bool in_every_set(const Grouping *grouping, ptrdiff_t key)
{
    for (size_t i = 0; key >= 0 && i < grouping->sets.count; i++)
        if (!grouping->sets.items[i].keys[key])
            return false;
    return key >= 0;
}

static const Range *range_of(const Scope *scope, const Expr *column)
{
    FOR_EACH (range, scope->ranges)
        for (size_t i = 0; range->plan && i < range->columns.count; i++)
            if (expr_equal(range->columns.items[i].value, column))
                return range;
    return NULL;
}

static bool has_grouped_key(Context *cx, const Grouping *grouping, const Range *range)
{
    const CatalogEntry *key = range && range->entry ? catalog_primary_key(cx, range->entry) : NULL;
    for (size_t i = 0; key && i < key->constraint.columns.count; i++) {
        int at = entry_column_numbered(range->entry, key->constraint.columns.items[i]);
        if (!in_every_set(grouping, exprs_find(grouping->values, range->columns.items[at].value)))
            return false;
    }
    return key != NULL;
}

/* A column that a grouped primary key decides becomes one more key. */
static const Expr *regroup_column(Context *cx, const Regrouping *regrouping, const Expr *column)
{
    Scope *scope = regrouping->scope;
    Grouping *grouping = regrouping->grouping;
    const Range *range = range_of(scope, column);
    if (!has_grouped_key(cx, grouping, range))
        return fail_null_at(cx, SQLSTATE_GROUPING_ERROR, column->position,
                            "column \"%s%s%s\" must appear in the GROUP BY clause or be used in an aggregate function",
                            range && range->name ? range->name : "", range && range->name ? "." : "",
                            column->column.name);
    for (size_t i = 0; i < grouping->sets.count; i++) {
        bool *keys = memset(arena_allocate(cx->arena, grouping->values.count + 1), true, grouping->values.count + 1);
        grouping->sets.items[i].keys = memcpy(keys, grouping->sets.items[i].keys, grouping->values.count);
    }
    list_push(cx->arena, &grouping->values, column);
    list_push(cx->arena, &grouping->keys,
              grouping->sets.count ? define_alias(scope->an, column, column->column.name) : column);
    return expr_reference(cx, grouping->keys.items[grouping->keys.count - 1]);
}

static const Expr *regroup_expr(Context *cx, const Expr *expr, void *argument);

static const Plan *regroup_plan(Context *cx, const Plan *plan, void *argument)
{
    stack_check();
    plan = plan_map_children(cx, plan, regroup_plan, argument);
    return plan ? plan_map_exprs(cx, plan, regroup_expr, argument) : NULL;
}

static const Expr *regroup_expr(Context *cx, const Expr *expr, void *argument)
{
    const Regrouping *regrouping = argument;
    const Scope *scope = regrouping->scope;
    const Grouping *grouping = regrouping->grouping;
    stack_check();
    ptrdiff_t key =
        expr->kind == EXPR_LITERAL || expr->kind == EXPR_ALIAS ? -1 : exprs_find_alike(grouping->values, expr);
    if (key >= 0)
        return expr_at(cx, expr_reference(cx, grouping->keys.items[key]), expr->position);
    if (expr->kind == EXPR_COLUMN) {
        ColumnId id = expr->column.id;
        bool is_input = column_set_has(scope->defined, id) && !column_set_has(scope->aggregated, id) &&
                        !column_set_has(scope->windowed, id);
        return is_input ? regroup_column(cx, regrouping, expr) : expr;
    }
    if (expr->kind == EXPR_SUBQUERY && expr->traits & EXPR_HAS_COLUMN) {
        const Plan *plan = regroup_plan(cx, expr->subquery.plan, argument);
        if (!plan)
            return NULL;
        expr = expr_with_plan(cx, expr, plan);
    }
    return expr_map_args(cx, expr, regroup_expr, argument);
}

bool regroup(Scope *scope, Grouping *grouping, ExprList *exprs)
{
    return exprs_map(scope->cx, exprs, regroup_expr, &(Regrouping){scope, grouping});
}

/* GROUPING(a, b) has a bit for each argument that the row's set leaves out. */
static const Expr *grouping_value(Context *cx, const Grouping *grouping, ExprList args)
{
    size_t count = MAX(grouping->sets.count, 1);
    int64_t *bits = NEW_ARRAY(cx->arena, int64_t, count);
    FOR_EACH (arg, args) {
        ptrdiff_t key = exprs_find_alike(grouping->values, arg);
        if (key < 0)
            return fail_null_at(cx, SQLSTATE_GROUPING_ERROR, expr_start(arg),
                                "arguments to GROUPING must be grouping expressions of the associated query level");
        for (size_t set = 0; set < grouping->sets.count; set++)
            bits[set] = bits[set] * 2 + !grouping->sets.items[set].keys[key];
    }
    ExprList cases = {0};
    for (size_t set = 1; set < count; set++) {
        list_push(cx->arena, &cases,
                  expr_compare(cx, COMPARE_EQ, grouping->set_number, expr_int(cx, &type_int4, (int64_t)set)));
        list_push(cx->arena, &cases, expr_int(cx, &type_int4, bits[set]));
    }
    list_push(cx->arena, &cases, expr_int(cx, &type_int4, bits[0]));
    return count > 1 ? expr_case(cx, cases) : cases.items[0];
}

const Plan *plan_grouping(Scope *scope, Grouping *grouping, const Plan *input)
{
    Context *cx = scope->cx;
    input = plan_set_calls(scope, &grouping->keys, input);
    const Plan *plan =
        plan_make(cx, &(Plan){PLAN_AGGREGATE, .children = PLANS(input),
                              .aggregate = {grouping->keys, scope->aggregates, grouping->sets, grouping->set_number}});
    ExprList list = exprs_copy(cx, plan->output);
    for (size_t i = 0; i < scope->groupings.count; i++) {
        const Expr *value = grouping_value(cx, grouping, scope->groupings.items[i].args);
        if (!value)
            return NULL;
        list_push(cx->arena, &list, expr_alias_as(cx, value, scope->groupings.items[i].column));
    }
    return scope->groupings.count ? plan_project(cx, list, plan) : plan;
}
