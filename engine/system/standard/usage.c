/* information_schema's views of what uses what. Each shows the uses of what the current user owns. */
#include "engine/catalog/privileges.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/standard/standard.h"

/* The entries of one kind that use it. */
static EntryList users_of(Context *cx, const CatalogEntry *used, EntryKind kind)
{
    EntryList users = {0};
    FOR_EACH (user, role_acts_as(cx, 0, used->owner) ? catalog_dependents(cx, used->oid) : (EntryList){0})
        if (user->kind == kind)
            list_push(cx->arena, &users, user);
    return users;
}

static NameList columns_used_by(Context *cx, const CatalogEntry *user, const CatalogEntry *table)
{
    NameList names = {0};
    FOR_EACH (dependency, user->dependencies)
        if (dependency.on == table->oid && dependency.column)
            list_push(cx->arena, &names, column_numbered(table, dependency.column)->field.name);
    return names;
}

static void add_views_of_table(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (view, users_of(cx, table, ENTRY_VIEW))
        if (is_table_or_view(table))
            ROW(rows, NAMED(cx, "view", view), NAMED(cx, "table", table));
}

static void add_views_of_columns(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (view, users_of(cx, table, ENTRY_VIEW))
        FOR_EACH (name, columns_used_by(cx, view, table))
            ROW(rows, NAMED(cx, "view", view), NAMED(cx, "table", table), {"column_name", STRING(name)});
}

static void add_views_of_routine(Rows *rows, const CatalogEntry *function)
{
    Context *cx = rows->cx;
    FOR_EACH (view, users_of(cx, function, ENTRY_VIEW))
        ROW(rows, NAMED(cx, "table", view), SPECIFIC(cx, "specific", function));
}

static void add_checks_of_routine(Rows *rows, const CatalogEntry *function)
{
    Context *cx = rows->cx;
    FOR_EACH (check, users_of(cx, function, ENTRY_CONSTRAINT))
        ROW(rows, NAMED_IN(cx, "constraint", schema_name(cx, catalog_get(cx, check->parent)), check->name),
            SPECIFIC(cx, "specific", function));
}

static void add_routines_of_routine(Rows *rows, const CatalogEntry *used)
{
    Context *cx = rows->cx;
    FOR_EACH (function, users_of(cx, used, ENTRY_FUNCTION))
        ROW(rows, SPECIFIC(cx, "specific", function), SPECIFIC(cx, "routine", used));
}

#define ROUTINE(cx, function) SPECIFIC(cx, "specific", function), NAMED(cx, "routine", function)

static void add_routines_of_table(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (function, users_of(cx, table, ENTRY_FUNCTION))
        if (is_table_or_view(table))
            ROW(rows, ROUTINE(cx, function), NAMED(cx, "table", table));
}

static void add_routines_of_columns(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (function, users_of(cx, table, ENTRY_FUNCTION))
        FOR_EACH (name, columns_used_by(cx, function, table))
            ROW(rows, ROUTINE(cx, function), NAMED(cx, "table", table), {"column_name", STRING(name)});
}

static void add_routines_of_sequence(Rows *rows, const CatalogEntry *sequence)
{
    Context *cx = rows->cx;
    FOR_EACH (function, users_of(cx, sequence, ENTRY_FUNCTION))
        ROW(rows, ROUTINE(cx, function), NAMED(cx, "sequence", sequence));
}

static void add_generated_columns(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (column, table->columns)
        if (column.generated_sql && role_acts_as(cx, 0, table->owner))
            FOR_EACH (name, columns_named_in(cx, table, column.generated_sql))
                ROW(rows, NAMED(cx, "table", table), {"column_name", STRING(name)},
                    {"dependent_column", STRING(column.field.name)});
}

static void add_column_types(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (column, is_shown_table(cx, table) ? relation_columns(cx, table, rows->is_of_few) : (Columns){0})
        ROW(rows, TYPE_NAMED(cx, "udt", column.field.type), NAMED(cx, "table", table),
            {"column_name", STRING(column.field.name)});
}

static void add_type_descriptors(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (column, is_shown_table(cx, table) ? table->columns : (Columns){0})
        ROW(rows, NAMED(cx, "object", table), {"dtd_identifier", STRING(format(cx, "%d", column.number))});
}

#define TABLE NAME_COLUMNS("table")
#define COLUMN TABLE ", column_name name"
#define USING_ROUTINE NAME_COLUMNS("specific") ", " NAME_COLUMNS("routine")
#define BY_ROUTINE(add)               \
    {                                 \
        add, KIND_BIT(ENTRY_FUNCTION) \
    }

static const SystemRelation relations[] = {
    {"view_table_usage", 0, NAME_COLUMNS("view") ", " TABLE, .entries = BY_TABLE_NAME(add_views_of_table)},
    {"view_column_usage", 0, NAME_COLUMNS("view") ", " COLUMN, .entries = BY_TABLE_NAME(add_views_of_columns)},
    {"view_routine_usage", 0, TABLE ", " NAME_COLUMNS("specific"), .entries = BY_ROUTINE(add_views_of_routine)},
    {"check_constraint_routine_usage", 0, NAME_COLUMNS("constraint") ", " NAME_COLUMNS("specific"),
     .entries = BY_ROUTINE(add_checks_of_routine)},
    {"routine_routine_usage", 0, USING_ROUTINE, .entries = BY_ROUTINE(add_routines_of_routine)},
    {"routine_table_usage", 0, USING_ROUTINE ", " TABLE, .entries = BY_TABLE_NAME(add_routines_of_table)},
    {"routine_column_usage", 0, USING_ROUTINE ", " COLUMN, .entries = BY_TABLE_NAME(add_routines_of_columns)},
    {"routine_sequence_usage", 0, USING_ROUTINE ", " NAME_COLUMNS("sequence"),
     .entries = {add_routines_of_sequence, KIND_BIT(ENTRY_SEQUENCE)}},
    {"column_column_usage", 0, COLUMN ", dependent_column name", .entries = BY_TABLE_NAME(add_generated_columns)},
    {"column_udt_usage", 0, NAME_COLUMNS("udt") ", " COLUMN, .entries = BY_TABLE_NAME(add_column_types)},
    {"data_type_privileges", 0, NAME_COLUMNS("object") ", object_type varchar=TABLE, dtd_identifier name",
     .entries = BY_TABLE(add_type_descriptors)},
};
SYSTEM_RELATIONS(standard_usage_views, OID_INFORMATION_SCHEMA, relations);
