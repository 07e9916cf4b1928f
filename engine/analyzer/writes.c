#include "engine/analyzer/writes.h"
#include "engine/catalog/catalog.h"
#include "engine/parser/parser.h"

const Relation *placeholder_relation(Context *cx, const char *name, ExprList columns)
{
    static const RelationKind kind = {"Rows"};
    Relation *relation = MAKE(cx->arena, Relation, &kind, name);
    FOR_EACH (column, columns)
        list_push(cx->arena, &relation->columns, field_of(column, column->column.name));
    return relation;
}

/* An expression that the catalog keeps as text, over a row of the table if one is given. */
static const Expr *resolve_stored(Analyzer *an, const char *sql, const CatalogEntry *table, ExprList row,
                                  const Column *column)
{
    Scope *scope = scope_open(an, NULL);
    Range *range = range_add(scope, table->name);
    for (size_t i = 0; i < row.count; i++)
        list_push(an->cx->arena, &range->columns, (RangeColumn){table->columns.items[i].field.name, row.items[i]});
    scope_show(scope, range);
    const Expr *parsed = parse_expression(an->cx, text_of(sql));
    return parsed ? coerce_to_column(an, resolve_in(scope, row.count ? PLACE_GENERATED : PLACE_DEFAULT, parsed),
                                     &column->field)
                  : NULL;
}

static const Expr *default_value(Analyzer *an, const CatalogEntry *table, size_t at)
{
    const Column *column = &table->columns.items[at];
    const char *sql = column->generated_sql ? NULL : catalog_default_sql(an->cx, column);
    return sql ? resolve_stored(an, sql, table, (ExprList){0}, column) : expr_null(an->cx, column->field.type);
}

/* The columns of Write.changes. A NULL item of `row` takes its default. */
static const Plan *plan_changes(Scope *scope, const Write *write, const Expr *row_id, ExprList row, ExprList extra,
                                const Plan *input)
{
    Context *cx = scope->cx;
    const CatalogEntry *table = write->table;
    ExprList list = {0};
    list_push(cx->arena, &list, expr_alias(cx, expr_int(cx, &type_int4, write->kind), "action"));
    list_push(cx->arena, &list, expr_alias(cx, row_id ? row_id : expr_null(cx, &type_int8), "row_id"));
    for (size_t i = 0; i < row.count; i++) {
        const Expr *value = row.items[i] ? row.items[i] : default_value(scope->an, table, i);
        if (!value)
            return NULL;
        list_push(cx->arena, &list, define_alias(scope->an, value, table->columns.items[i].field.name));
    }
    FOR_EACH (column, extra)
        list_push(cx->arena, &list, define_alias(scope->an, column, column->column.name));
    input = plan_set_calls(scope, &list, input);
    const Plan *plan = plan_project(cx, list, input);
    list = exprs_copy(cx, plan->output);
    bool generates = false;
    for (size_t i = 0; write->kind != WRITE_DELETE && i < row.count; i++) {
        const Column *column = &table->columns.items[i];
        if (!column->generated_sql)
            continue;
        const Expr *value = resolve_stored(scope->an, column->generated_sql, table,
                                           exprs_slice(plan->output, CHANGE_VALUES, row.count), column);
        if (!value)
            return NULL;
        list.items[CHANGE_VALUES + i] = define_alias(scope->an, value, column->field.name);
        generates = true;
    }
    return generates ? plan_project(cx, list, plan) : plan;
}

static ExprList empty_row(Context *cx, const CatalogEntry *table)
{
    return (ExprList){NEW_ARRAY(cx->arena, const Expr *, table->columns.count), table->columns.count};
}

Write *write_for_rows(Analyzer *an, const CatalogEntry *table, const int *columns, ExprList values, const Plan *rows)
{
    Write *write = MAKE(an->cx->arena, Write, WRITE_INSERT, table);
    ExprList row = empty_row(an->cx, table);
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i] &&
            !(row.items[columns[i]] = coerce_to_column(an, values.items[i], &table->columns.items[columns[i]].field)))
            return NULL;
    write->changes = plan_changes(scope_open(an, NULL), write, NULL, row, (ExprList){0}, rows);
    return write->changes ? write : NULL;
}

static int target_column(Context *cx, const CatalogEntry *table, const Expr *target)
{
    if (!expr_is_unresolved(target, UNRESOLVED_COLUMN))
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, target->position,
                       "assigning to part of a column is not supported") -
               1;
    const char *name = target->unresolved->parts.items[0].text;
    int at = entry_column_named(table, name);
    if (at < 0)
        error_printf(cx, SQLSTATE_UNDEFINED_COLUMN, target->position, "column \"%s\" of relation \"%s\" does not exist",
                     name, table->name);
    return at;
}

static bool check_given(Context *cx, const Column *column, Overriding overriding)
{
    if (column->generated_sql || (column->identity == IDENTITY_ALWAYS && overriding == OVERRIDING_NOTHING))
        return fail(cx, SQLSTATE_GENERATED_ALWAYS, "column \"%s\" can only be given its DEFAULT", column->field.name);
    return true;
}

/* A value for a column; DEFAULT is that column's. */
static const Expr *resolve_assigned(Scope *scope, const CatalogEntry *table, int at, const Expr *parsed,
                                    Overriding overriding)
{
    const Column *column = &table->columns.items[at];
    if (expr_is_unresolved(parsed, UNRESOLVED_DEFAULT) || (column->identity && overriding == OVERRIDING_USER_VALUE))
        return default_value(scope->an, table, (size_t)at);
    const Expr *value = coerce_to_column(scope->an, resolve(scope, parsed), &column->field);
    return value && check_given(scope->cx, column, overriding) ? value : NULL;
}

static bool check_width(Context *cx, const WriteBlock *block, size_t targets, size_t values, int position)
{
    if (values > targets)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, position, "INSERT has more expressions than target columns");
    return values == targets || !block->columns.count ||
           fail_at(cx, SQLSTATE_SYNTAX_ERROR, position, "INSERT has more target columns than expressions");
}

/* Each cell is coerced to its column, not to a type common to the rows. */
static const Plan *resolve_inserted_values(Scope *scope, const WriteBlock *block, const CatalogEntry *table,
                                           const int *columns, size_t targets, const UnresolvedPlan *source)
{
    Context *cx = scope->cx;
    size_t rows = source->values.rows.count, width = source->values.rows.items[0].count;
    ExprList cells = {0}, output = {0};
    scope->place = rows == 1 ? PLACE_INSERTED_ROW : PLACE_VALUES;
    for (size_t i = 0; i < rows; i++) {
        ExprList row = source->values.rows.items[i];
        if (row.count != width)
            return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, row.items[0]->position,
                                "VALUES lists must all be the same length");
        if (!check_width(cx, block, targets, width, source->position))
            return NULL;
        for (size_t at = 0; at < width; at++) {
            const Expr *value = resolve_assigned(scope, table, columns[at], row.items[at], block->overriding);
            if (!value)
                return NULL;
            list_push(cx->arena, &cells, rows == 1 ? define_alias(scope->an, value, "value") : value);
        }
    }
    if (rows == 1) {
        const Plan *input = plan_set_calls(scope, &cells, plan_one_row(cx));
        return plan_project(cx, cells, input);
    }
    for (size_t at = 0; at < width; at++)
        list_push(cx->arena, &output, column_for_field(scope->an, &table->columns.items[columns[at]].field));
    return plan_values(cx, output, rows, cells);
}

static const Plan *resolve_inserted_query(Scope *scope, const WriteBlock *block, const CatalogEntry *table,
                                          const int *columns, size_t targets, const Plan *source)
{
    const Plan *plan = resolve_untyped_query(scope->an, scope, source);
    if (!plan || !check_width(scope->cx, block, targets, plan->output.count, source->unresolved->position))
        return NULL;
    ExprList values = output_values(scope->cx, plan);
    for (size_t i = 0; i < values.count; i++) {
        const Column *column = &table->columns.items[columns[i]];
        bool ignored = column->identity && block->overriding == OVERRIDING_USER_VALUE;
        values.items[i] = coerce_to_column(scope->an, values.items[i], &column->field);
        if (!values.items[i] || !check_given(scope->cx, column, block->overriding) ||
            (ignored && !(values.items[i] = default_value(scope->an, table, (size_t)columns[i]))))
            return NULL;
    }
    return replace_output(scope->an, plan, values);
}

static Write *resolve_insert(Scope *scope, const Plan *parsed, const CatalogEntry *table)
{
    Context *cx = scope->cx;
    const WriteBlock *block = &parsed->unresolved->write;
    size_t targets = block->columns.count ? block->columns.count : table->columns.count;
    int *columns = NEW_ARRAY(cx->arena, int, targets);
    for (size_t i = 0; i < targets; i++) {
        if ((columns[i] = block->columns.count ? target_column(cx, table, block->columns.items[i]) : (int)i) < 0)
            return NULL;
        for (size_t earlier = 0; block->columns.count && earlier < i; earlier++)
            if (columns[earlier] == columns[i])
                return fail_null_at(cx, SQLSTATE_DUPLICATE_COLUMN, block->columns.items[i]->position,
                                    "column \"%s\" specified more than once",
                                    table->columns.items[columns[i]].field.name);
    }
    const Plan *rows = plan_one_row(cx);
    if (parsed->children.count) {
        const UnresolvedPlan *source = plan_child(parsed)->unresolved;
        bool is_bare = source->kind == UNRESOLVED_VALUES && !source->with && !source->tail.order.count &&
                       !source->tail.limit && !source->tail.offset;
        rows = is_bare ? resolve_inserted_values(scope, block, table, columns, targets, source)
                       : resolve_inserted_query(scope, block, table, columns, targets, plan_child(parsed));
    }
    return rows ? write_for_rows(scope->an, table, columns, rows->output, rows) : NULL;
}

static bool resolve_assignments(Scope *scope, AssignmentList assignments, Write *write, ExprList row)
{
    Context *cx = scope->cx;
    bool *assigned = NEW_ARRAY(cx->arena, bool, row.count);
    write->assigned = assigned;
    scope->place = PLACE_UPDATE;
    for (size_t i = 0; i < row.count; i++)
        assigned[i] = false;
    for (const Assignment *set = assignments.items; set < assignments.items + assignments.count; set++) {
        if (set->is_multiple && !expr_is_unresolved(set->value, UNRESOLVED_ROW))
            return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, set->value->position,
                           "the source of a multiple-column UPDATE item must be a row");
        if (set->is_multiple && set->value->args.count != set->targets.count)
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, set->value->position,
                           "number of columns does not match number of values");
        for (size_t i = 0; i < set->targets.count; i++) {
            int at = target_column(cx, write->table, set->targets.items[i]);
            if (at < 0)
                return false;
            if (assigned[at])
                return fail(cx, SQLSTATE_SYNTAX_ERROR, "multiple assignments to same column \"%s\"",
                            write->table->columns.items[at].field.name);
            assigned[at] = true;
            const Expr *parsed = set->is_multiple ? set->value->args.items[i] : set->value;
            if (!(row.items[at] = resolve_assigned(scope, write->table, at, parsed, OVERRIDING_NOTHING)))
                return false;
        }
    }
    for (size_t i = 0; i < row.count; i++)
        assigned[i] |= write->table->columns.items[i].generated_sql != NULL;
    return true;
}

static Range *open_target(Scope *scope, const Plan *parsed, const CatalogEntry *table, Privileges needs)
{
    Range *target = range_for_relation(scope, table, needs, parsed->unresolved->position);
    if (!target || !range_apply_alias(scope, target, &parsed->unresolved->alias))
        return NULL;
    scope_show(scope, target);
    return target;
}

/* RETURNING is resolved over the statement's own columns, and runs over a stand-in that has the same ones. */
static bool resolve_returning(Scope *scope, const Returning *returning, Write *write, ExprList row, ExprList extra)
{
    Context *cx = scope->cx;
    if (!returning->targets.count)
        return true;
    NamedExprs items = {0};
    scope->place = PLACE_RETURNING;
    FOR_EACH (target, returning->targets)
        if (!resolve_item(scope, target, &items))
            return false;
    write->written = placeholder_relation(cx, "written", write->changes->output);
    const Plan *scan = plan_scan(cx, write->written);
    ExprList restored = {0}, list = {0}, own = exprs_concatenate(cx, row, extra);
    for (size_t i = write->kind == WRITE_DELETE ? row.count : 0; i < own.count; i++)
        list_push(cx->arena, &restored, expr_alias_as(cx, scan->output.items[CHANGE_VALUES + i], own.items[i]));
    for (size_t i = 0; i < items.count; i++) {
        const Expr *value = coerce_to_known(scope->an, items.items[i].value);
        if (!value)
            return false;
        list_push(cx->arena, &list, define_alias(scope->an, value, items.items[i].name));
    }
    write->returning = plan_with_ctes(scope, plan_project(cx, list, plan_project(cx, restored, scan)));
    return true;
}

static Write *resolve_modification(Scope *scope, const Plan *parsed, const CatalogEntry *table)
{
    Context *cx = scope->cx;
    const WriteBlock *block = &parsed->unresolved->write;
    bool deletes = parsed->unresolved->kind == UNRESOLVED_DELETE;
    Write *write = MAKE(cx->arena, Write, deletes ? WRITE_DELETE : WRITE_UPDATE, table);
    Range *target = open_target(scope, parsed, table, deletes ? PRIVILEGE_DELETE : PRIVILEGE_UPDATE);
    if (!target)
        return NULL;
    ExprList old = target->plan->output, row = exprs_copy(cx, old), extra = {0};
    Ranges ranges = {0};
    list_push(cx->arena, &ranges, target);
    const Expr *where = NULL, *row_id = range_row_id(scope, target);
    if (!resolve_from(scope, parsed->children, &ranges) ||
        (block->where && !(where = resolve_condition(scope, PLACE_WHERE, block->where, "WHERE"))) ||
        !resolve_assignments(scope, block->assignments, write, row))
        return NULL;
    for (size_t i = 0; deletes && i < row.count; i++)
        row.items[i] = expr_null(cx, old.items[i]->type);
    const Plan *input = plan_from(scope, ranges);
    size_t first_extra = deletes ? 0 : old.count + 1;
    if (block->returning.targets.count)
        extra = exprs_slice(input->output, first_extra, input->output.count - first_extra);
    write->changes = plan_changes(scope, write, row_id, row, extra, where ? plan_filter(cx, where, input) : input);
    return write->changes && resolve_returning(scope, &block->returning, write, old, extra) ? write : NULL;
}

Write *resolve_write(Analyzer *an, Scope *parent, const Plan *parsed)
{
    Context *cx = an->cx;
    const UnresolvedPlan *statement = parsed->unresolved;
    const WriteBlock *block = &statement->write;
    Scope *scope = scope_open(an, parent);
    CatalogName name = name_in_catalog(an, block->table);
    if ((statement->with && !resolve_with(scope, statement->with)) || !check_database(an, block->table))
        return NULL;
    const CatalogEntry *table = catalog_require_relation(cx, &name);
    if (!table)
        return NULL;
    if (table->kind == ENTRY_VIEW || statement->kind == UNRESOLVED_MERGE || block->on_conflict)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, statement->position,
                            "MERGE, ON CONFLICT and writing to a view are not supported");
    if (table->kind != ENTRY_TABLE)
        return fail_null_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, name.position, "cannot change %s \"%s\"",
                            entry_kind_name(table->kind), table->name);
    Write *write;
    if (statement->kind == UNRESOLVED_INSERT) {
        write = resolve_insert(scope, parsed, table);
        const Range *target = write ? open_target(scope, parsed, table, PRIVILEGE_INSERT) : NULL;
        if (!target || !resolve_returning(scope, &block->returning, write, target->plan->output, (ExprList){0}))
            return NULL;
    } else if (!(write = resolve_modification(scope, parsed, table))) {
        return NULL;
    }
    write->changes = plan_with_ctes(scope, write->changes);
    return write;
}
