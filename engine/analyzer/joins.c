/* JOIN ... ON, USING and NATURAL. A join shows columns of its own only if it merges some or has an alias. */
#include "engine/analyzer/queries.h"

static void mark_nullable(Scope *scope, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        scope->ranges.items[i]->nullable = true;
}

static void forbid(Scope *scope, size_t first, size_t end, const char *reason)
{
    for (size_t i = first; i < end; i++)
        scope->visible.items[i].forbidden = reason;
}

/* The columns of one side of a join, as one range that no scope lists. */
static Range side_of(Scope *scope, size_t first, size_t end)
{
    Range side = {0};
    for (size_t i = first; i < end; i++) {
        const Visible *visible = &scope->visible.items[i];
        for (size_t c = 0; visible->by_columns && c < visible->range->columns.count; c++)
            if (visible->range->columns.items[c].name)
                list_push(scope->cx->arena, &side.columns, visible->range->columns.items[c]);
    }
    return side;
}

static IdentifierList common_names(Scope *scope, const Range *left, Range *right)
{
    IdentifierList names = {0};
    for (size_t i = 0; i < left->columns.count; i++) {
        const char *name = left->columns.items[i].name;
        if (range_find_column(scope, right, name, false, &(const RangeColumn *){0}))
            list_push(scope->cx->arena, &names, (Identifier){name, .quoted = true});
    }
    return names;
}

/* Reads the side's column of that name, and takes it out of those that the side shows. */
static const Expr *take_column(Scope *scope, Range *side, Identifier name, const char *which)
{
    Context *cx = scope->cx;
    const RangeColumn *column = NULL;
    size_t count = range_find_column(scope, side, name.text, !name.quoted, &column);
    if (count > 1)
        return fail_null(cx, SQLSTATE_AMBIGUOUS_COLUMN, "common column name \"%s\" appears more than once in %s table",
                         name.text, which);
    if (!count)
        return fail_null(cx, SQLSTATE_UNDEFINED_COLUMN,
                         "column \"%s\" specified in USING clause does not exist in %s table", name.text, which);
    side->columns.items[column - side->columns.items].name = NULL;
    return range_column_read(scope, column, 0);
}

static const Expr *merged_value(Analyzer *an, JoinKind kind, const Expr *left, const Expr *right)
{
    ExprList both = EXPRS(left, right);
    Field common = {0};
    if (!unify(an, both, "JOIN/USING", &common))
        return NULL;
    /* An inner join may show either side, so it shows one that needs no cast. */
    bool from_right = kind == JOIN_RIGHT || (kind == JOIN_INNER && both.items[0] != left && both.items[1] == right);
    const Expr *value = kind == JOIN_FULL ? expr_coalesce(an->cx, both) : both.items[from_right];
    if (kind != JOIN_FULL)
        return relabel(an->cx, value, common.type, common.typmod);
    Expr draft = *value;
    draft.typmod = common.typmod;
    return expr_make(an->cx, &draft);
}

static bool merge_columns(Scope *scope, IdentifierList names, Range *left, Range *right, Range *join)
{
    Context *cx = scope->cx;
    ExprList tests = {0};
    for (size_t i = 0; i < names.count; i++) {
        Identifier name = names.items[i];
        for (size_t j = 0; j < i; j++)
            if (same_name(names.items[j].text, name.text))
                return fail(cx, SQLSTATE_DUPLICATE_COLUMN, "column name \"%s\" appears more than once in USING clause",
                            name.text);
        const Expr *a = take_column(scope, left, name, "left");
        const Expr *b = a ? take_column(scope, right, name, "right") : NULL;
        const Expr *test = apply_operator(scope->an, operator_name("=", 0), a, b);
        const Expr *merged = test ? merged_value(scope->an, join->join.kind, a, b) : NULL;
        if (!merged)
            return false;
        list_push(cx->arena, &tests, test);
        list_push(cx->arena, &join->columns, (RangeColumn){name.text, merged});
    }
    join->join.condition = tests.count ? expr_and(cx, tests) : NULL;
    return true;
}

static void add_unmerged(Context *cx, const Range *side, Range *join)
{
    for (size_t i = 0; i < side->columns.count; i++)
        if (side->columns.items[i].name)
            list_push(cx->arena, &join->columns, side->columns.items[i]);
}

/* The join takes over the columns of its sides, which are visible from `first` and from `second`. */
static bool show_join(Scope *scope, const UnresolvedPlan *node, Range *join, size_t first, size_t second)
{
    Context *cx = scope->cx;
    Range left = side_of(scope, first, second), right = side_of(scope, second, scope->visible.count);
    IdentifierList names = node->join.natural ? common_names(scope, &left, &right) : node->join.using_columns;
    if (!merge_columns(scope, names, &left, &right, join))
        return false;
    add_unmerged(cx, &left, join);
    add_unmerged(cx, &right, join);
    for (size_t i = first; i < scope->visible.count; i++)
        scope->visible.items[i].by_columns = false;
    if (node->join.using_alias) {
        Range *merged = range_add(scope, node->join.using_alias);
        merged->columns =
            (RangeColumns){arena_copy(cx->arena, join->columns.items, names.count * sizeof(RangeColumn)), names.count};
        list_push(cx->arena, &scope->visible, (Visible){merged, .by_name = true});
        if (!scope_check_names(scope, first, scope->visible.count - 1))
            return false;
    }
    if (node->alias.name.text)
        scope->visible.count = first;
    if (!range_apply_alias(scope, join, &node->alias))
        return false;
    scope_show(scope, join);
    return true;
}

/* ON sees the join's own sides, and nothing else of this level. */
static const Expr *resolve_on(Scope *scope, const Expr *parsed, size_t first)
{
    VisibleList all = scope->visible;
    scope->visible = (VisibleList){all.items + first, all.count - first};
    const Expr *condition = resolve_condition(scope, PLACE_JOIN_ON, parsed, "JOIN/ON");
    scope->visible = all;
    return condition;
}

Range *resolve_join(Scope *scope, const Plan *parsed)
{
    const UnresolvedPlan *node = parsed->unresolved;
    JoinKind kind = node->join.kind;
    bool pads_left = kind == JOIN_RIGHT || kind == JOIN_FULL, pads_right = kind == JOIN_LEFT || kind == JOIN_FULL;
    size_t first = scope->visible.count, first_range = scope->ranges.count;
    Range *left = resolve_from_item(scope, parsed->children.items[0]);
    if (!left)
        return NULL;
    size_t second = scope->visible.count, second_range = scope->ranges.count;
    if (pads_left)
        forbid(scope, first, second, "The combining JOIN type must be INNER or LEFT for a LATERAL reference.");
    Range *right = resolve_from_item(scope, parsed->children.items[1]);
    if (!right || !scope_check_names(scope, first, second))
        return NULL;
    if (pads_left)
        forbid(scope, first, second, NULL);

    const Expr *condition = node->join.condition ? resolve_on(scope, node->join.condition, first) : NULL;
    if (node->join.condition && !condition)
        return NULL;
    mark_nullable(scope, pads_left ? first_range : second_range, pads_right ? scope->ranges.count : second_range);
    Range *join = range_add(scope, NULL);
    join->join.left = left;
    join->join.right = right;
    join->join.kind = kind;
    bool has_columns = node->join.natural || node->join.using_columns.count || node->alias.name.text;
    if (has_columns && !show_join(scope, node, join, first, second))
        return NULL;
    if (condition)
        join->join.condition = condition;
    return join;
}
