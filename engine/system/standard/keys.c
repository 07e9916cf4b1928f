/* information_schema's views of constraints. */
#include "engine/system/definitions.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/standard/standard.h"

#define CONSTRAINT_NAMED(cx, prefix, table, name) NAMED_IN(cx, prefix, schema_name(cx, table), name)

typedef void (*ConstraintRows)(Rows *rows, const CatalogEntry *table, const CatalogEntry *constraint);

/* NOT NULL counts as a check. */
static const CatalogEntry *not_null_as_check(Context *cx, const CatalogEntry *table, const Column *column)
{
    return MAKE(cx->arena, CatalogEntry, .kind = ENTRY_CONSTRAINT, .name = not_null_name(cx, table, column),
                .constraint = {RULE_CHECK, {arena_copy(cx->arena, &column->number, sizeof(int)), 1}});
}

static void for_each_constraint(Rows *rows, const CatalogEntry *table, ConstraintRows add)
{
    Context *cx = rows->cx;
    if (table->kind != ENTRY_DOMAIN && !is_shown_table(cx, table))
        return;
    FOR_EACH (oid, table->constraints)
        if (rows_may_pass(rows, "constraint_name", entry_name(cx, oid)))
            add(rows, table, catalog_get(cx, oid));
    FOR_EACH (column, table->columns)
        if (column.field.not_null && table->kind == ENTRY_TABLE)
            add(rows, table, not_null_as_check(cx, table, &column));
    if (table->kind == ENTRY_DOMAIN && table->domain.value.field.not_null)
        add(rows, table, not_null_as_check(cx, table, &table->domain.value));
}

static void add_table_constraint(Rows *rows, const CatalogEntry *table, const CatalogEntry *entry)
{
    static const char *const types[] = {"PRIMARY KEY", "UNIQUE", "CHECK", "FOREIGN KEY"};
    Context *cx = rows->cx;
    ROW(rows, CONSTRAINT_NAMED(cx, "constraint", table, entry->name), NAMED(cx, "table", table),
        {"constraint_type", STRING(types[entry->constraint.rule])},
        {"is_deferrable", YES_NO(entry->constraint.deferrable)},
        {"initially_deferred", YES_NO(entry->constraint.initially_deferred)});
    if (entry->constraint.rule == RULE_UNIQUE)
        AMEND(rows, {"nulls_distinct", YES_NO(!catalog_get(cx, entry->constraint.index)->index.nulls_not_distinct)});
}

/* Where the column that a foreign key's part refers to is in the key that it refers to, from 1. */
static Datum place_in_referenced_key(Context *cx, const CatalogEntry *key, size_t part)
{
    const CatalogEntry *index =
        key->constraint.rule == RULE_FOREIGN_KEY ? catalog_get(cx, key->constraint.index) : NULL;
    for (size_t i = 0; index && i < index->index.keys.count; i++)
        if (index->index.keys.items[i].column == key->constraint.referenced_columns.items[part])
            return NUMBER((int64_t)i + 1);
    return DATUM_NULL;
}

static void add_key_columns(Rows *rows, const CatalogEntry *table, const CatalogEntry *key)
{
    Context *cx = rows->cx;
    for (size_t i = 0; key->constraint.rule != RULE_CHECK && i < key->constraint.columns.count; i++)
        ROW(rows, CONSTRAINT_NAMED(cx, "constraint", table, key->name), NAMED(cx, "table", table),
            {"column_name", STRING(column_numbered(table, key->constraint.columns.items[i])->field.name)},
            {"ordinal_position", NUMBER((int64_t)i + 1)},
            {"position_in_unique_constraint", place_in_referenced_key(cx, key, i)});
}

static void add_reference(Rows *rows, const CatalogEntry *table, const CatalogEntry *key)
{
    Context *cx = rows->cx;
    if (key->constraint.rule != RULE_FOREIGN_KEY)
        return;
    ROW(rows, CONSTRAINT_NAMED(cx, "constraint", table, key->name),
        {"match_option", STRING(key->constraint.match_full ? "FULL" : "NONE")},
        {"update_rule", STRING(refer_action_text(key->constraint.on_update))},
        {"delete_rule", STRING(refer_action_text(key->constraint.on_delete))});
    const CatalogEntry *index = catalog_get(cx, key->constraint.index);
    if (index->index.constraint)
        AMEND(rows, CONSTRAINT_NAMED(cx, "unique_constraint", index, entry_name(cx, index->index.constraint)));
}

/* What a foreign key uses is the table that it refers to. */
static const CatalogEntry *used_table(Context *cx, const CatalogEntry *table, const CatalogEntry *entry)
{
    return entry->constraint.rule == RULE_FOREIGN_KEY ? catalog_get(cx, entry->constraint.referenced_table) : table;
}

static void add_used_table(Rows *rows, const CatalogEntry *table, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    const CatalogEntry *used = used_table(cx, table, entry);
    if (entry->constraint.rule != RULE_CHECK)
        ROW(rows, NAMED(cx, "table", used), CONSTRAINT_NAMED(cx, "constraint", table, entry->name));
}

static void add_used_columns(Rows *rows, const CatalogEntry *table, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    const CatalogEntry *used = used_table(cx, table, entry);
    FOR_EACH (number, entry->constraint.rule == RULE_FOREIGN_KEY ? entry->constraint.referenced_columns
                                                                 : entry->constraint.columns)
        ROW(rows, NAMED(cx, "table", used), {"column_name", STRING(column_numbered(used, number)->field.name)},
            CONSTRAINT_NAMED(cx, "constraint", table, entry->name));
}

static void add_check(Rows *rows, const CatalogEntry *table, const CatalogEntry *check)
{
    Context *cx = rows->cx;
    if (check->constraint.rule != RULE_CHECK)
        return;
    const char *clause = check->constraint.check_sql
                             ? deparse_table_expression(cx, check, check->constraint.check_sql, false)
                             : format(cx, "%s IS NOT NULL",
                                      table->kind == ENTRY_DOMAIN
                                          ? "VALUE"
                                          : column_numbered(table, check->constraint.columns.items[0])->field.name);
    ROW(rows, CONSTRAINT_NAMED(cx, "constraint", table, check->name), {"check_clause", STRING(clause)});
}

#define FOR_WHOLE_TABLE(add)                                           \
    static void add##_for_table(Rows *rows, const CatalogEntry *table) \
    {                                                                  \
        for_each_constraint(rows, table, add);                         \
    }
FOR_WHOLE_TABLE(add_table_constraint)
FOR_WHOLE_TABLE(add_key_columns)
FOR_WHOLE_TABLE(add_reference)
FOR_WHOLE_TABLE(add_used_table)
FOR_WHOLE_TABLE(add_used_columns)
FOR_WHOLE_TABLE(add_check)

static const SystemRelation relations[] = {
    {"table_constraints", 0,
     "constraint_catalog name, constraint_schema name, constraint_name name, table_catalog name, table_schema name, "
     "table_name name, constraint_type varchar, is_deferrable varchar, initially_deferred varchar, "
     "enforced varchar=YES, nulls_distinct varchar",
     .entries = BY_TABLE_NAME(add_table_constraint_for_table)},
    {"key_column_usage", 0,
     "constraint_catalog name, constraint_schema name, constraint_name name, table_catalog name, table_schema name, "
     "table_name name, column_name name, ordinal_position int4, position_in_unique_constraint int4",
     .entries = BY_TABLE_NAME(add_key_columns_for_table), .flags = ORDERED},
    {"referential_constraints", 0,
     "constraint_catalog name, constraint_schema name, constraint_name name, unique_constraint_catalog name, "
     "unique_constraint_schema name, unique_constraint_name name, match_option varchar, update_rule varchar, "
     "delete_rule varchar",
     .entries = BY_TABLE(add_reference_for_table)},
    {"constraint_table_usage", 0,
     "table_catalog name, table_schema name, table_name name, constraint_catalog name, constraint_schema name, "
     "constraint_name name",
     .entries = BY_TABLE(add_used_table_for_table)},
    {"constraint_column_usage", 0,
     "table_catalog name, table_schema name, table_name name, column_name name, constraint_catalog name, "
     "constraint_schema name, constraint_name name",
     .entries = BY_TABLE(add_used_columns_for_table)},
    {"check_constraints", 0,
     "constraint_catalog name, constraint_schema name, constraint_name name, check_clause varchar",
     .entries = {add_check_for_table, KINDS_WITH_COLUMNS | KIND_BIT(ENTRY_DOMAIN)}},
};
SYSTEM_RELATIONS(standard_key_views, OID_INFORMATION_SCHEMA, relations);
