/* The FROM list, and joins. */
#include "engine/analyzer/queries.h"

static void make_nullable(Range *range)
{
    stack_check();
    range->nullable = true;
    if (range->join.left) {
        make_nullable(range->join.left);
        make_nullable(range->join.right);
    }
}

static const RangeColumn *using_column(Scope *scope, Range *range, Identifier name, const char *side)
{
    const RangeColumn *column = NULL;
    size_t count = range_find_column(scope, range, name.text, !name.quoted, &column);
    if (count == 1)
        return column;
    if (count)
        return fail_null(scope->cx, SQLSTATE_AMBIGUOUS_COLUMN,
                         "common column name \"%s\" appears more than once in %s table", name.text, side);
    return fail_null(scope->cx, SQLSTATE_UNDEFINED_COLUMN,
                     "column \"%s\" specified in USING clause does not exist in %s table", name.text, side);
}

static IdentifierList common_names(Scope *scope, Range *left, Range *right)
{
    IdentifierList names = {0};
    for (size_t i = 0; i < left->columns.count; i++) {
        const char *name = left->columns.items[i].name;
        const RangeColumn *found;
        if (name && range_find_column(scope, right, name, false, &found))
            list_push(scope->cx->arena, &names, (Identifier){name, .quoted = true});
    }
    return names;
}

typedef LIST(const RangeColumn *) MergedColumns;

/* Adds one column for each name, and sets the condition. */
static bool merge_columns(Scope *scope, Range *join, IdentifierList names, MergedColumns *merged)
{
    Context *cx = scope->cx;
    ExprList terms = {0};
    for (size_t i = 0; i < names.count; i++) {
        Identifier name = names.items[i];
        for (size_t earlier = 0; earlier < i; earlier++)
            if (same_name(names.items[earlier].text, name.text))
                return fail(cx, SQLSTATE_DUPLICATE_COLUMN, "column name \"%s\" appears more than once in USING clause",
                            name.text);
        const RangeColumn *left = using_column(scope, join->join.left, name, "left");
        const RangeColumn *right = left ? using_column(scope, join->join.right, name, "right") : NULL;
        if (!right)
            return false;
        ExprList pair =
            EXPRS(range_column_read(scope, left, name.position), range_column_read(scope, right, name.position));
        ExprList unified = exprs_copy(cx, pair);
        if (!unify(scope->an, unified, "JOIN/USING", &(Field){0}))
            return false;
        const Expr *term = apply_operator(scope->an, operator_name("=", name.position), pair.items[0], pair.items[1]);
        if (!term)
            return false;
        list_push(cx->arena, &terms, term);
        JoinKind kind = join->join.kind;
        bool from_right = kind == JOIN_RIGHT || (kind == JOIN_INNER && unified.items[0] != pair.items[0] &&
                                                 unified.items[1] == pair.items[1]);
        list_push(
            cx->arena, &join->columns,
            (RangeColumn){left->name, kind == JOIN_FULL ? expr_coalesce(cx, unified) : unified.items[from_right]});
        list_push(cx->arena, merged, left);
        list_push(cx->arena, merged, right);
    }
    join->join.condition = terms.count ? expr_and(cx, terms) : NULL;
    return true;
}

static void add_other_columns(Context *cx, Range *join, const Range *side, MergedColumns merged)
{
    for (size_t i = 0; i < side->columns.count; i++) {
        bool is_merged = false;
        FOR_EACH (column, merged)
            is_merged |= column == &side->columns.items[i];
        if (!is_merged)
            list_push(cx->arena, &join->columns, side->columns.items[i]);
    }
}

/* The condition sees the two sides alone. */
static bool resolve_on(Scope *scope, Range *join, const Expr *parsed, size_t first)
{
    VisibleList all = scope->visible;
    scope->visible = (VisibleList){all.items + first, all.count - first};
    join->join.condition = resolve_condition(scope, PLACE_JOIN_ON, parsed, "JOIN/ON");
    scope->visible = all;
    return join->join.condition != NULL;
}

static bool resolve_sides(Scope *scope, const Plan *parsed, Range **left, Range **right)
{
    size_t first = scope->visible.count;
    if (!(*left = resolve_from_item(scope, plan_child(parsed))))
        return false;
    size_t second = scope->visible.count;
    JoinKind kind = parsed->unresolved->join.kind;
    for (size_t i = first; i < second && (kind == JOIN_RIGHT || kind == JOIN_FULL); i++)
        scope->visible.items[i].forbidden = "The combining JOIN type must be INNER or LEFT for a LATERAL reference.";
    *right = resolve_from_item(scope, plan_right(parsed));
    for (size_t i = first; i < second; i++)
        scope->visible.items[i].forbidden = NULL;
    return *right && scope_check_names(scope, first, second);
}

static Range *resolve_join(Scope *scope, const Plan *parsed)
{
    Context *cx = scope->cx;
    const UnresolvedPlan *item = parsed->unresolved;
    size_t first = scope->visible.count;
    Range *left, *right;
    if (!resolve_sides(scope, parsed, &left, &right))
        return NULL;
    Range *join = range_add(scope, NULL);
    join->join.left = left;
    join->join.right = right;
    JoinKind kind = join->join.kind = item->join.kind;
    MergedColumns merged = {0};
    if (!merge_columns(scope, join, item->join.natural ? common_names(scope, left, right) : item->join.using_columns,
                       &merged) ||
        (item->join.condition && !resolve_on(scope, join, item->join.condition, first)))
        return NULL;
    size_t merged_count = join->columns.count;
    add_other_columns(cx, join, left, merged);
    add_other_columns(cx, join, right, merged);
    if (kind == JOIN_RIGHT || kind == JOIN_FULL)
        make_nullable(left);
    if (kind == JOIN_LEFT || kind == JOIN_FULL)
        make_nullable(right);

    for (size_t i = first; i < scope->visible.count; i++)
        scope->visible.items[i].by_columns = false;
    if (item->join.using_alias) {
        Range *alias = range_add(scope, item->join.using_alias);
        alias->columns = (RangeColumns){arena_copy(cx->arena, join->columns.items, merged_count * sizeof(RangeColumn)),
                                        merged_count};
        list_push(cx->arena, &scope->visible, (Visible){alias, .by_name = true});
        if (!scope_check_names(scope, first, scope->visible.count - 1))
            return NULL;
    }
    if (item->alias.name.text)
        scope->visible.count = first;
    return join;
}

static Range *resolve_derived_table(Scope *scope, const Plan *parsed)
{
    Place outer = scope->place;
    scope->place = PLACE_FROM_SUBQUERY;
    scope->hidden = !parsed->unresolved->lateral;
    const Plan *plan = resolve_query(scope->an, scope, plan_child(parsed));
    scope->hidden = false;
    scope->place = outer;
    return plan ? range_add_plan(scope, NULL, plan) : NULL;
}

Range *resolve_from_item(Scope *scope, const Plan *parsed)
{
    static Range *(*const resolvers[])(Scope * scope, const Plan *parsed) = {
        [UNRESOLVED_TABLE] = resolve_table,
        [UNRESOLVED_FILE] = resolve_file,
        [UNRESOLVED_DERIVED_TABLE] = resolve_derived_table,
        [UNRESOLVED_TABLE_FUNCTION] = resolve_table_function,
        [UNRESOLVED_JOIN] = resolve_join,
    };
    stack_check();
    Range *range = resolvers[parsed->unresolved->kind](scope, parsed);
    if (!range || !range_apply_alias(scope, range, &parsed->unresolved->alias))
        return NULL;
    scope_show(scope, range);
    return range;
}

bool resolve_from(Scope *scope, PlanList items, Ranges *ranges)
{
    FOR_EACH (item, items) {
        size_t earlier = scope->visible.count;
        Range *range = resolve_from_item(scope, item);
        if (!range || !scope_check_names(scope, 0, earlier))
            return false;
        list_push(scope->cx->arena, ranges, range);
    }
    return true;
}

const Plan *plan_from(Scope *scope, Ranges ranges)
{
    const Plan *plan = NULL;
    FOR_EACH (range, ranges)
        plan = plan ? scope_join(scope, JOIN_INNER, NULL, plan, range_plan(scope, range)) : range_plan(scope, range);
    return plan ? plan : plan_one_row(scope->cx);
}
