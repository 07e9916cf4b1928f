#include "engine/analyzer/scope.h"
#include "engine/sources/source.h"
#include "engine/types/methods.h"

enum { WIDE_RANGE = 32 }; /* columns from which a map beats a search */
enum { IN_QUERIES = HOLDS_SUBQUERY, IN_OUTPUT = HOLDS_AGGREGATE | HOLDS_WINDOW | HOLDS_SET | HOLDS_SUBQUERY };

static const struct {
    const char *name;
    unsigned allows;
} places[] = {
    [PLACE_SELECT] = {"SELECT", IN_OUTPUT},
    [PLACE_WHERE] = {"WHERE", IN_QUERIES},
    [PLACE_JOIN_ON] = {"JOIN conditions", IN_QUERIES},
    [PLACE_FROM_SUBQUERY] = {"FROM clause of their own query level", IN_QUERIES},
    [PLACE_FROM_FUNCTION] = {"functions in FROM", IN_QUERIES | HOLDS_SET},
    [PLACE_GROUP_BY] = {"GROUP BY", IN_QUERIES | HOLDS_SET},
    [PLACE_HAVING] = {"HAVING", IN_QUERIES | HOLDS_AGGREGATE},
    [PLACE_FILTER] = {"FILTER", IN_QUERIES},
    [PLACE_WINDOW_KEY] = {"window definitions", IN_QUERIES | HOLDS_AGGREGATE | HOLDS_SET},
    [PLACE_WINDOW_FRAME] = {"window frames", IN_QUERIES},
    [PLACE_ORDER_BY] = {"ORDER BY", IN_OUTPUT},
    [PLACE_DISTINCT_ON] = {"DISTINCT ON", IN_OUTPUT},
    [PLACE_LIMIT] = {"LIMIT", IN_QUERIES},
    [PLACE_OFFSET] = {"OFFSET", IN_QUERIES},
    [PLACE_VALUES] = {"VALUES", IN_QUERIES},
    [PLACE_INSERTED_ROW] = {"VALUES", IN_QUERIES | HOLDS_SET},
    [PLACE_UPDATE] = {"UPDATE", IN_QUERIES},
    [PLACE_MERGE_WHEN] = {"MERGE WHEN conditions", IN_QUERIES},
    [PLACE_RETURNING] = {"RETURNING", IN_QUERIES},
    [PLACE_DEFAULT] = {"DEFAULT expressions"},
    [PLACE_CHECK] = {"check constraints"},
    [PLACE_GENERATED] = {"column generation expressions"},
    [PLACE_INDEX] = {"index expressions"},
    [PLACE_INDEX_PREDICATE] = {"index predicates"},
    [PLACE_TRANSFORM] = {"transform expressions"},
    [PLACE_ARGUMENT] = {"EXECUTE parameters"},
    [PLACE_COPY_WHERE] = {"COPY FROM WHERE conditions"},
};

Scope *scope_open(Analyzer *an, Scope *parent)
{
    stack_check();
    return MAKE(an->cx->arena, Scope, .an = an, .cx = an->cx, .parent = parent);
}

bool scope_allows(const Scope *scope, Holding holding, const char *what, int position)
{
    if (places[scope->place].allows & holding)
        return true;
    const char *state = holding == HOLDS_AGGREGATE ? SQLSTATE_GROUPING_ERROR
                        : holding == HOLDS_WINDOW  ? SQLSTATE_WINDOWING_ERROR
                                                   : SQLSTATE_FEATURE_NOT_SUPPORTED;
    return fail_at(scope->cx, state, position, "%s are not allowed in %s", what, places[scope->place].name);
}

Range *range_add(Scope *scope, const char *name)
{
    Range *range = MAKE(scope->cx->arena, Range, .name = name);
    list_push(scope->cx->arena, &scope->ranges, range);
    return range;
}

Range *range_add_plan(Scope *scope, const char *name, const Plan *plan)
{
    Range *range = range_add(scope, name);
    range->plan = plan;
    FOR_EACH (column, plan->output) {
        list_push(scope->cx->arena, &range->columns, (RangeColumn){column->column.name, column});
        scope->an->collated |= column->collation != NULL;
    }
    columns_add_defined(scope->cx, &scope->defined, plan->output);
    return range;
}

bool range_apply_alias(Scope *scope, Range *range, const TableAlias *alias)
{
    if (!alias->name.text)
        return true;
    range->name = alias->name.text;
    range->aliased = true;
    size_t named = 0;
    for (size_t i = 0; i < range->columns.count && named < alias->columns.count; i++)
        if (range->columns.items[i].name)
            range->columns.items[i].name = alias->columns.items[named++].text;
    if (named == alias->columns.count)
        return true;
    return fail(scope->cx, SQLSTATE_INVALID_COLUMN_REFERENCE,
                "%s \"%s\" has %zu columns available but %zu columns specified",
                range->join.left ? "join expression" : "table", range->name, named, alias->columns.count);
}

/* The column with exactly this name, if the range is wide and has just one. */
static const RangeColumn *look_up_in_wide_range(Scope *scope, Range *range, const char *name)
{
    static RangeColumn repeated;
    if (range->columns.count < WIDE_RANGE)
        return NULL;
    if (!range->places.arena) {
        range->places.arena = scope->cx->arena;
        for (size_t i = 0; i < range->columns.count; i++) {
            RangeColumn *column = &range->columns.items[i];
            void **slot = name_map_slot(&range->places, text_of(column->name ? column->name : ""));
            *slot = *slot ? &repeated : column;
        }
    }
    const RangeColumn *column = name_map_get(&range->places, text_of(name));
    return column == &repeated ? NULL : column;
}

static bool matches(const Scope *scope, const RangeColumn *column, const char *name, bool in_any_case)
{
    if (!in_any_case || !column->name)
        return same_name(column->name, name) || (column->name && strlen(column->name) > NAME_MAX_BYTES &&
                                                 file_column_has_identifier(column->name, name, false));
    const Expr *source = column->value;
    while (source->args.count)
        source = source->args.items[0];
    return source->kind == EXPR_COLUMN && column_set_has(scope->an->file_columns, source->column.id) &&
           file_column_has_identifier(column->name, name, true);
}

static size_t count_matches(Scope *scope, const Range *range, const char *name, bool in_any_case,
                            const RangeColumn **found)
{
    size_t count = 0;
    for (size_t i = 0; i < range->columns.count && count < 2; i++) {
        if (matches(scope, &range->columns.items[i], name, in_any_case)) {
            *found = &range->columns.items[i];
            count++;
        }
    }
    return count;
}

size_t range_find_column(Scope *scope, Range *range, const char *name, bool in_any_case, const RangeColumn **found)
{
    const RangeColumn *column = look_up_in_wide_range(scope, range, name);
    if (column)
        *found = column;
    size_t count = column ? 1 : count_matches(scope, range, name, false, found);
    return count || !in_any_case ? count : count_matches(scope, range, name, true, found);
}

const Expr *range_column_read(Scope *scope, const RangeColumn *column, int position)
{
    if (column->used)
        *column->used = true;
    return expr_at(scope->cx, column->value, position);
}

static const Expr *add_hidden_column(Scope *scope, const char *name, const Type *type)
{
    const Expr *column = expr_new_column(scope->cx, name, type, NO_TYPMOD);
    column_set_add(scope->cx, &scope->defined, column->column.id);
    return column;
}

const Expr *range_presence(Scope *scope, Range *range)
{
    if (!range->present)
        range->present = add_hidden_column(scope, "*", &type_bool);
    return range->present;
}

const Expr *range_row_id(Scope *scope, Range *range)
{
    if (range->row_id)
        return range->row_id;
    Context *cx = scope->cx;
    range->row_id = add_hidden_column(scope, "row_id", &type_int8);
    Plan scan = *range->plan;
    int *columns = first_numbers(cx, scan.output.count + 1);
    columns[scan.output.count] = ROW_ID_COLUMN;
    scan.scan.columns = columns;
    scan.output = exprs_concatenate(cx, scan.output, EXPRS(range->row_id));
    range->plan = plan_make(cx, &scan);
    return range->row_id;
}

const Plan *scope_join(Scope *scope, JoinKind kind, const Expr *condition, const Plan *left, const Plan *right)
{
    Context *cx = scope->cx;
    bool dependent =
        scope->has_lateral && column_sets_overlap(plan_outer_references(cx, right), columns_defined(cx, left->output));
    return plan_make(cx, &(Plan){PLAN_JOIN, .children = PLANS(left, right), .join = {kind, dependent, condition}});
}

const Plan *range_plan(Scope *scope, const Range *range)
{
    Context *cx = scope->cx;
    const Plan *plan = range->plan;
    stack_check();
    if (!plan)
        plan = scope_join(scope, range->join.kind, range->join.condition, range_plan(scope, range->join.left),
                          range_plan(scope, range->join.right));
    if (range->filter)
        plan = plan_filter(cx, range->filter, plan);
    if (!range->present)
        return plan;
    const Expr *mark = expr_alias_as(cx, expr_bool(cx, true), range->present);
    return plan_project(cx, exprs_concatenate(cx, plan->output, EXPRS(mark)), plan);
}

bool scope_check_names(const Scope *scope, size_t first, size_t second)
{
    const Visible *items = scope->visible.items;
    for (size_t i = second; i < scope->visible.count; i++) {
        const Range *b = items[i].range;
        for (size_t j = first; items[i].by_name && j < second; j++) {
            const Range *a = items[j].range;
            bool distinct_tables = a->entry && b->entry && !a->aliased && !b->aliased && a->entry->oid != b->entry->oid;
            if (items[j].by_name && same_name(a->name, b->name) && !distinct_tables)
                return fail(scope->cx, SQLSTATE_DUPLICATE_ALIAS, "table name \"%s\" specified more than once", a->name);
        }
    }
    return true;
}
