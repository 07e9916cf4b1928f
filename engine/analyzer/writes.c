#include "engine/analyzer/writes.h"
#include "engine/analyzer/domains.h"
#include "engine/catalog/catalog.h"

const char *write_kind_name(WriteKind kind)
{
    static const char *const names[] = {
        [WRITE_INSERT] = "INSERT", [WRITE_UPDATE] = "UPDATE", [WRITE_DELETE] = "DELETE", [WRITE_MERGE] = "MERGE"};
    return names[kind];
}

static const Plan *plan_insertion(Scope *scope, const WriteTarget *target, Destinations destinations,
                                  const Returned *returned, const Plan *rows)
{
    Change change = {expr_int(scope->cx, &type_int4, WRITE_INSERT)};
    return inserted_row(scope, target, destinations, rows->output, &change.row)
               ? plan_changes(scope, target, &change, returned, rows)
               : NULL;
}

Write *write_for_rows(Analyzer *an, const CatalogEntry *table, const int *columns, const Plan *rows)
{
    Scope *scope = scope_open(an, NULL);
    const WriteTarget *target = target_open(scope, table, PRIVILEGE_INSERT, 0);
    Destinations destinations = {0};
    ExprList values = {0};
    FOR_EACH (read, rows->output) {
        int column = columns[values.count];
        const Expr *value = constrain(an, read, &table->columns.items[column].field);
        if (!value)
            return NULL;
        list_push(an->cx->arena, &destinations, (Destination){column});
        list_push(an->cx->arena, &values, value == read ? read : define_alias(an, value, "value"));
    }
    rows = exprs_identical(values, rows->output) ? rows : plan_project(an->cx, values, rows);
    const Plan *changes = target ? plan_insertion(scope, target, destinations, &(Returned){0}, rows) : NULL;
    return changes ? MAKE(an->cx->arena, Write, WRITE_INSERT, table, changes) : NULL;
}

/* A row of VALUES with its stars expanded, and otherwise as parsed. */
static bool expand_row(Scope *scope, ExprList parsed, ExprList *row)
{
    *row = (ExprList){0};
    FOR_EACH (item, parsed) {
        ExprList expanded = {&item, 1};
        bool is_star = expr_is_unresolved(item, UNRESOLVED_STAR) ||
                       (expr_is_unresolved(item, UNRESOLVED_FIELD) && !item->unresolved->name.name);
        if (is_star && !resolve_items(scope, EXPRS(item), &expanded))
            return false;
        exprs_append(scope->cx, row, expanded);
    }
    return true;
}

/* Each cell is coerced to its column, not to a type common to the rows. */
static const Plan *resolve_inserted_values(Scope *scope, const WriteBlock *block, const WriteTarget *target,
                                           const UnresolvedPlan *source, Destinations *destinations)
{
    Context *cx = scope->cx;
    size_t rows = source->values.rows.count;
    ExprList cells = {0}, output = {0}, row;
    scope->place = rows == 1 ? PLACE_INSERTED_ROW : PLACE_VALUES;
    for (size_t i = 0; i < rows; i++) {
        if (!expand_row(scope, source->values.rows.items[i], &row) ||
            (i == 0 && !resolve_destinations(scope, target, block->columns, row.count, source->position, destinations)))
            return NULL;
        if (row.count != destinations->count)
            return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, source->values.rows.items[i].items[0]->position,
                                "VALUES lists must all be the same length");
        for (size_t at = 0; at < row.count; at++) {
            const Expr *value = admit_value(scope, target, &destinations->items[at], row.items[at], block->overriding);
            if (!value)
                return NULL;
            list_push(cx->arena, &cells, rows == 1 ? define_alias(scope->an, value, "value") : value);
        }
    }
    if (rows == 1) {
        const Plan *input = plan_set_calls(scope, &cells, plan_one_row(cx));
        return plan_project(cx, cells, input);
    }
    for (size_t at = 0; at < destinations->count; at++)
        list_push(cx->arena, &output, column_for_field(scope->an, &destinations->items[at].field));
    return plan_values(cx, output, rows, cells);
}

static const Plan *resolve_inserted_query(Scope *scope, const WriteBlock *block, const WriteTarget *target,
                                          const Plan *source, Destinations *destinations)
{
    LooseQuery query;
    if (!resolve_loose_query(scope->an, scope, source, &query) ||
        !resolve_destinations(scope, target, block->columns, query.values.count, source->unresolved->position,
                              destinations))
        return NULL;
    ExprList list = {0};
    for (size_t i = 0; i < query.values.count; i++) {
        const Expr *value =
            admit_value(scope, target, &destinations->items[i], query.values.items[i], block->overriding);
        if (!value)
            return NULL;
        list_push(scope->cx->arena, &list, define_alias(scope->an, value, "value"));
    }
    return plan_project(scope->cx, list, query.plan);
}

static bool resolve_insert(Scope *scope, const Plan *parsed, const WriteTarget *target, Write *write,
                           Returned *returned)
{
    const WriteBlock *block = &parsed->unresolved->write;
    Destinations destinations = {0};
    const Plan *rows = plan_one_row(scope->cx);
    if (parsed->children.count) {
        const UnresolvedPlan *source = plan_child(parsed)->unresolved;
        bool is_bare = source->kind == UNRESOLVED_VALUES && !source->with && !query_has_tail(plan_child(parsed));
        rows = is_bare ? resolve_inserted_values(scope, block, target, source, &destinations)
                       : resolve_inserted_query(scope, block, target, plan_child(parsed), &destinations);
    }
    scope_show(scope, target->range);
    ConflictAction action = {0};
    if (!rows || (block->on_conflict && !resolve_conflict_action(scope, block->on_conflict, target, write, &action)) ||
        !resolve_returning(scope, &block->returning, target, WRITE_INSERT, returned))
        return false;
    scope->visible.count = 0; /* for subscripts among the destinations */
    write->changes = plan_insertion(scope, target, destinations, returned, rows);
    return write->changes && plan_conflict_action(scope, &action, returned);
}

bool resolve_other_ranges(Scope *scope, PlanList items, Ranges *ranges)
{
    scope->visible.items[0].forbidden = "The table that is written cannot be referenced from this part of the query.";
    bool resolved = resolve_from(scope, items, ranges);
    scope->visible.items[0].forbidden = NULL;
    return resolved;
}

static bool resolve_modification(Scope *scope, const Plan *parsed, const WriteTarget *target, Write *write,
                                 Returned *returned)
{
    Context *cx = scope->cx;
    const WriteBlock *block = &parsed->unresolved->write;
    bool *assigned = NEW_ARRAY(cx->arena, bool, target->row.count);
    Change change = {expr_int(cx, &type_int4, write->kind), target->range->row_id, target->row};
    Ranges others = {0};
    const Expr *where = NULL;
    if (!resolve_other_ranges(scope, parsed->children, &others) ||
        (block->where && !(where = resolve_condition(scope, PLACE_WHERE, block->where, "WHERE"))) ||
        !updated_row(scope, target, block->assignments, assigned, &change.row) ||
        !resolve_returning(scope, &block->returning, target, write->kind, returned))
        return false;
    for (size_t i = 0; write->kind == WRITE_DELETE && i < change.row.count; i++)
        change.row.items[i] = expr_null(cx, target->row.items[i]->type);
    const Plan *input = target_rows(scope, target);
    if (others.count)
        input = plan_join(cx, JOIN_INNER, NULL, input, plan_from(scope, others));
    write->assigned = assigned;
    write->may_repeat = others.count > 0;
    write->changes = plan_changes(scope, target, &change, returned, where ? plan_filter(cx, where, input) : input);
    return write->changes != NULL;
}

static Privileges needs_of(WriteKind kind, const WriteBlock *block)
{
    if (kind == WRITE_INSERT)
        return PRIVILEGE_INSERT | (block->on_conflict && block->on_conflict->assignments.count ? PRIVILEGE_UPDATE : 0);
    if (kind == WRITE_MERGE)
        return merge_needs(block);
    return kind == WRITE_UPDATE ? PRIVILEGE_UPDATE : PRIVILEGE_DELETE;
}

Write *resolve_write(Analyzer *an, Scope *parent, const Plan *parsed)
{
    Context *cx = an->cx;
    const UnresolvedPlan *statement = parsed->unresolved;
    const WriteBlock *block = &statement->write;
    WriteKind kind = (WriteKind)(statement->kind - UNRESOLVED_INSERT);
    Scope *scope = scope_open(an, parent);
    CatalogName name = name_in_catalog(an, block->table);
    if (!resolve_with(scope, parsed) || !check_database(an, block->table))
        return NULL;
    const CatalogEntry *named = catalog_require_relation(cx, &name);
    const WriteTarget *target = named ? target_open(scope, named, needs_of(kind, block), name.position) : NULL;
    if (!target || !range_apply_alias(scope, target->range, &statement->alias))
        return NULL;
    if (kind != WRITE_INSERT)
        scope_show(scope, target->range);
    Write *write = MAKE(cx->arena, Write, kind, target->table);
    Returned returned;
    if (!(kind == WRITE_INSERT  ? resolve_insert
          : kind == WRITE_MERGE ? resolve_merge
                                : resolve_modification)(scope, parsed, target, write, &returned))
        return NULL;
    plan_returning(scope, &returned, write);
    write->changes = plan_with_all_ctes(scope, write->changes);
    return write;
}
