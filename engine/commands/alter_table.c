/* ALTER TABLE's actions on columns and constraints. Those that change the columns write all rows anew. */
#include "engine/commands/alter.h"
#include "engine/commands/drop.h"

const CatalogEntry *constraint_require(Context *cx, const CatalogEntry *table, const char *name)
{
    const CatalogEntry *constraint = catalog_child(cx, NAMES_CONSTRAINT, table->oid, name);
    return constraint ? constraint
                      : fail_null(cx, SQLSTATE_UNDEFINED_OBJECT, "constraint \"%s\" of relation \"%s\" does not exist",
                                  name, table->name);
}

static bool skip(Context *cx, const char *sqlstate, const char *message)
{
    notice_set(cx, SEVERITY_NOTICE, sqlstate, .message = format(cx, "%s, skipping", message));
    return true;
}

/* After a failure that IF EXISTS or IF NOT EXISTS excuses. */
static bool skip_instead(Context *cx, bool excused)
{
    if (excused) {
        skip(cx, error_is(cx, SQLSTATE_DUPLICATE_COLUMN) ? SQLSTATE_DUPLICATE_COLUMN : SQLSTATE_SUCCESSFUL_COMPLETION,
             cx->error.message);
        error_clear(cx);
    }
    return excused;
}

static bool require_new_column(Context *cx, const CatalogEntry *table, const char *name)
{
    return entry_column_named(table, name) < 0 ||
           fail(cx, SQLSTATE_DUPLICATE_COLUMN, "column \"%s\" of relation \"%s\" already exists", name, table->name);
}

static bool involves(ColumnNumbers numbers, int number)
{
    FOR_EACH (listed, numbers)
        if (listed == number)
            return true;
    return false;
}

/* Checks the constraints that a column with new values takes part in. */
static bool revalidate(Context *cx, const CatalogEntry *table, int position)
{
    const Column *column = &table->columns.items[position];
    if (column->field.not_null && !table_require_no_nulls(cx, table, position))
        return false;
    FOR_EACH (dependent, catalog_dependents(cx, table->oid)) {
        if (dependent->kind != ENTRY_CONSTRAINT || !dependent->constraint.validated)
            continue;
        bool refers = dependent->constraint.referenced_table == table->oid &&
                      involves(dependent->constraint.referenced_columns, column->number);
        if (!refers && !(dependent->parent == table->oid && involves(dependent->constraint.columns, column->number)))
            continue;
        if ((dependent->constraint.rule == RULE_FOREIGN_KEY && !foreign_key_check_types(cx, dependent)) ||
            !constraint_validate(cx, dependent))
            return false;
    }
    return true;
}

/* Puts the draft, with the scan's rows except for one column, which may be a new last one. */
static bool rewrite(Context *cx, const CatalogEntry *draft, const Plan *scan, int position, const Expr *value)
{
    if (!value)
        return false;
    ExprList list = exprs_copy(cx, scan->output);
    if ((size_t)position == list.count)
        list_push(cx->arena, &list, NULL);
    list.items[position] = expr_alias(cx, value, draft->columns.items[position].field.name);
    SegmentList rows;
    return plan_materialize(cx, plan_project(cx, list, scan), &rows) && catalog_put(cx, draft) &&
           table_replace_rows(cx, draft, rows) && revalidate(cx, draft, position);
}

static const Plan *scan_of(Context *cx, const CatalogEntry *table)
{
    return plan_scan(cx, catalog_relation(cx, table));
}

/* What a column has in rows that were not given a value for it. */
static const Expr *filler(Context *cx, const CatalogEntry *table, const Column *column, const Plan *scan)
{
    if (column->generated_sql)
        return analyze_stored(cx, NULL,
                              &(Standalone){STANDALONE_GENERATED, table->name, scan->output, &column->field, table},
                              column->generated_sql);
    return analyze_default(cx, table, column);
}

static bool add_column(Context *cx, const CatalogEntry *table, const AlterAction *action)
{
    const ColumnClause *clause = action->definition;
    if (!require_new_column(cx, table, clause->name.text))
        return skip_instead(cx, action->if_not_exists);
    CatalogEntry *draft = entry_edit(cx, table);
    if (!column_define(cx, draft, clause) || !column_define_expressions(cx, draft, clause))
        return false;
    const Plan *scan = scan_of(cx, table);
    int position = (int)table->columns.count;
    return rewrite(cx, draft, scan, position, filler(cx, table, &draft->columns.items[position], scan)) &&
           constraints_add_of_column(cx, table->oid, clause, false) &&
           constraints_add_of_column(cx, table->oid, clause, true);
}

static bool require_unused_by_others(Context *cx, const CatalogEntry *table, const Column *column)
{
    FOR_EACH (dependent, catalog_dependents(cx, table->oid))
        for (size_t i = 0; i < dependent->dependencies.count; i++)
            if ((dependent->kind == ENTRY_VIEW || dependent->kind == ENTRY_MATERIALIZED_VIEW) &&
                dependent->dependencies.items[i].on == table->oid &&
                dependent->dependencies.items[i].column == column->number)
                return error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                                 .message = "cannot alter type of a column used by a view or rule",
                                 .detail = format(cx, "%s depends on column \"%s\"", entry_description(cx, dependent),
                                                  column->field.name));
    ColumnNumbers generated;
    return columns_generated_from(cx, table, column->number, &generated) &&
           (generated.count == 0 ||
            fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot alter type of a column used by a generated column"));
}

static bool change_type(Context *cx, const CatalogEntry *table, CatalogEntry *draft, Column *column,
                        const AlterAction *action)
{
    int position = (int)(column - draft->columns.items);
    Field field;
    if (!column_field(cx, action->definition, &field, NULL) || !require_unused_by_others(cx, table, column))
        return false;
    if (!column_check_type(cx, draft, &(Field){column->field.name, field.type}))
        return false;
    for (size_t i = draft->dependencies.count; i-- > 0;) {
        Dependency *dependency = &draft->dependencies.items[i];
        if (dependency->from_column == column->number && catalog_type(cx, dependency->on))
            *dependency = draft->dependencies.items[--draft->dependencies.count];
    }
    depend_on_field(cx, draft, &field, column->number);
    column->field =
        (Field){column->field.name, field.type, field.typmod, column->field.not_null, field.collation, field.domain};
    if (column->identity) {
        CatalogEntry *sequence = entry_edit(cx, catalog_get(cx, column->sequence));
        if (!sequence_configure(cx, sequence, (StatementOptions){&(StatementOption){"as", field.type->name}, 1},
                                false) ||
            !catalog_put(cx, sequence))
            return false;
    }
    const Plan *scan = scan_of(cx, table);
    const Expr *value = filler(cx, table, column, scan); /* which shows that the default still suits */
    if (value && action->value.expr)
        value = analyze_expression(cx, &(Analysis){0},
                                   &(Standalone){STANDALONE_TRANSFORM, table->name, scan->output, &column->field},
                                   action->value.expr);
    else if (value && !column->generated_sql)
        value = coerce_for_assignment(cx, scan->output.items[position], &column->field);
    if (!value && !action->value.expr && error_is(cx, SQLSTATE_DATATYPE_MISMATCH))
        cx->error.hint = "You might need to specify USING, or to drop the default first.";
    return rewrite(cx, draft, scan, position, value);
}

static bool fail_column(Context *cx, const char *sqlstate, const CatalogEntry *table, const Column *column,
                        const char *problem)
{
    return fail(cx, sqlstate, "column \"%s\" of relation \"%s\" %s", column->field.name, table->name, problem);
}

static bool drop_not_null(Context *cx, CatalogEntry *draft, Column *column)
{
    const CatalogEntry *primary = catalog_primary_key(cx, draft);
    if (column->identity)
        return fail_column(cx, SQLSTATE_SYNTAX_ERROR, draft, column, "is an identity column");
    if (primary && involves(primary->constraint.columns, column->number))
        return fail(cx, SQLSTATE_INVALID_TABLE_DEFINITION, "column \"%s\" is in a primary key", column->field.name);
    column->field.not_null = false;
    column->not_null_name = NULL;
    return catalog_put(cx, draft) != NULL;
}

static bool alter_identity(Context *cx, CatalogEntry *draft, Column *column, const AlterAction *action)
{
    const char *const unready = SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE;
    if (action->kind == ALTER_ADD_IDENTITY) {
        if (!column->field.not_null)
            return fail_column(cx, unready, draft, column, "must be declared NOT NULL before identity can be added");
        if (column->sequence || column->default_sql || column->generated_sql)
            return fail_column(cx, unready, draft, column,
                               column->identity ? "is already an identity column" : "already has a default value");
        Identity identity = action->constraint->always ? IDENTITY_ALWAYS : IDENTITY_BY_DEFAULT;
        return column_add_sequence(cx, draft, column, identity, action->constraint->sequence) && catalog_put(cx, draft);
    }
    if (!column->identity)
        return fail_column(cx, unready, draft, column, "is not an identity column") ||
               skip_instead(cx, action->if_exists);
    const CatalogEntry *sequence = catalog_get(cx, column->sequence);
    if (action->kind == ALTER_DROP_IDENTITY) {
        column->identity = IDENTITY_NONE;
        column->sequence = 0;
        return catalog_put(cx, draft) && drop_entries(cx, (EntryList){&sequence, 1}, DROP_RESTRICT);
    }
    const StatementOption *generated = option_find(action->options, "generated");
    if (generated)
        column->identity = strcmp(generated->value, "always") == 0 ? IDENTITY_ALWAYS : IDENTITY_BY_DEFAULT;
    CatalogEntry *changed = entry_edit(cx, sequence);
    return sequence_configure(cx, changed, action->options, false) && catalog_put(cx, changed) &&
           catalog_put(cx, draft);
}

static bool alter_expression(Context *cx, const CatalogEntry *table, CatalogEntry *draft, Column *column,
                             const AlterAction *action)
{
    if (!column->generated_sql)
        return fail_column(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, draft, column, "is not a generated column") ||
               skip_instead(cx, action->if_exists);
    if (!column_set_generated(cx, draft, column, action->value.expr, action->value.source))
        return false;
    if (action->kind == ALTER_DROP_EXPRESSION)
        return catalog_put(cx, draft) != NULL;
    const Plan *scan = scan_of(cx, table);
    return rewrite(cx, draft, scan, (int)(column - draft->columns.items), filler(cx, table, column, scan));
}

static bool alter_column(Context *cx, const CatalogEntry *table, const AlterAction *action)
{
    int position = column_require(cx, table, action->name);
    if (position < 0)
        return skip_instead(cx, action->kind == ALTER_DROP_COLUMN && action->if_exists);
    CatalogEntry *draft = entry_edit(cx, table);
    Column *column = &draft->columns.items[position];
    switch (action->kind) {
    case ALTER_DROP_COLUMN:
        return drop_column(cx, table->oid, column->number, action->cascade ? DROP_CASCADE : DROP_RESTRICT);
    case ALTER_COLUMN_TYPE:
        return change_type(cx, table, draft, column, action);
    case ALTER_SET_DEFAULT:
    case ALTER_DROP_DEFAULT:
        if (column->identity || column->generated_sql)
            return fail_column(cx, SQLSTATE_SYNTAX_ERROR, table, column,
                               column->identity ? "is an identity column" : "is a generated column");
        return column_set_default(cx, draft, column, action->value.expr, action->value.source) &&
               catalog_put(cx, draft);
    case ALTER_SET_NOT_NULL:
        column_set_not_null(cx, draft, column, NULL);
        return table_require_no_nulls(cx, table, position) && catalog_put(cx, draft);
    case ALTER_DROP_NOT_NULL:
        return drop_not_null(cx, draft, column);
    case ALTER_SET_EXPRESSION:
    case ALTER_DROP_EXPRESSION:
        return alter_expression(cx, table, draft, column, action);
    case ALTER_RENAME_COLUMN:
        column->field.name = action->new_name;
        return require_new_column(cx, table, action->new_name) && catalog_put(cx, draft) &&
               expressions_rename_column(cx, table->oid, action->name, action->new_name);
    default:
        return alter_identity(cx, draft, column, action);
    }
}

bool constraint_alter(Context *cx, const CatalogEntry *parent, const AlterAction *action)
{
    const CatalogEntry *constraint = constraint_require(cx, parent, action->name);
    if (!constraint)
        return skip_instead(cx, action->if_exists);
    if (action->kind == ALTER_DROP_CONSTRAINT)
        return drop_entries(cx, (EntryList){&constraint, 1}, action->cascade ? DROP_CASCADE : DROP_RESTRICT);
    if (action->kind == ALTER_RENAME_CONSTRAINT)
        return entry_rename(cx, constraint, action->new_name);
    CatalogEntry *validated = entry_edit(cx, constraint);
    validated->constraint.validated = true;
    return (parent->kind == ENTRY_DOMAIN || constraint_validate(cx, constraint)) && catalog_put(cx, validated);
}

/* NOT NULL has a name, but no entry of its own. */
static bool alter_constraint(Context *cx, const CatalogEntry *table, const AlterAction *action)
{
    CatalogEntry *draft = entry_edit(cx, table);
    for (Column *column = draft->columns.items; column < draft->columns.items + draft->columns.count; column++) {
        if (!column->not_null_name || strcmp(column->not_null_name, action->name) != 0)
            continue;
        if (action->kind == ALTER_RENAME_CONSTRAINT)
            column->not_null_name = action->new_name;
        return action->kind == ALTER_DROP_CONSTRAINT ? drop_not_null(cx, draft, column)
                                                     : catalog_put(cx, draft) != NULL;
    }
    return constraint_alter(cx, table, action);
}

bool table_alter(Context *cx, const CatalogEntry *table, const AlterAction *action)
{
    bool is_view = table->kind == ENTRY_VIEW,
         is_default = action->kind == ALTER_SET_DEFAULT || action->kind == ALTER_DROP_DEFAULT;
    bool suits_view =
        action->kind == ALTER_RENAME_COLUMN ? is_view || table->kind == ENTRY_MATERIALIZED_VIEW : is_view && is_default;
    if (!suits_view && !require_table(cx, table))
        return false;
    switch (action->kind) {
    case ALTER_ADD_COLUMN:
        return add_column(cx, table, action);
    case ALTER_ADD_CONSTRAINT:
        return constraint_add(cx, table->oid, action->constraint, NULL);
    case ALTER_DROP_CONSTRAINT:
    case ALTER_VALIDATE_CONSTRAINT:
    case ALTER_RENAME_CONSTRAINT:
        return alter_constraint(cx, table, action);
    default:
        return alter_column(cx, table, action);
    }
}
