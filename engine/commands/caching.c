/* Catalyst's own statements: CACHE TABLE and its kin, SHOW TABLES and DESCRIBE. */
#include "engine/commands/runnable.h"
#include "engine/commands/spark_tables.h"
#include "engine/commands/views.h"
#include "engine/functions/services.h"
#include <stdlib.h>

static const Plan *analyze_rows(Context *cx, void *entry)
{
    shared_hold(cx->arena, cx->transaction->work.view->catalog); /* the plan points to its names */
    const Plan *parsed = parse_whole_relation(cx, entry);
    const Runnable *runnable = parsed ? runnable_analyze(cx, parsed, (TypeList){0}, false) : NULL;
    cx->error.position = 0;
    return runnable ? runnable->result->analyzed : NULL;
}

bool command_cache(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    CreateRelation view = {statement->cache.name, .temporary = true, .query = statement->cache.query};
    const CatalogEntry *entry = view.query.plan ? view_create(cx, &view, false) : relation_named(cx, view.name);
    return entry &&
           cache_table(cx->services->cache, cx, entry->oid, statement->cache.lazy, analyze_rows, (void *)entry);
}

bool command_uncache(Context *cx, Command *command)
{
    CatalogName name = catalog_name(command->statement->table);
    if (command->statement->if_exists && !catalog_find(cx, NAMES_RELATION, &name))
        return true;
    const CatalogEntry *entry = catalog_require_relation(cx, &name);
    if (!entry || !privileges_require(cx, entry, 0, PRIVILEGE_SELECT))
        return false;
    const Relation *file = entry->kind == ENTRY_FILE_TABLE ? catalog_relation(cx, entry) : NULL;
    error_clear(cx); /* a file that is gone can still be uncached */
    cache_uncache(cx->services->cache, entry->oid, file);
    return true;
}

bool command_clear_cache(Context *cx, Command *command)
{
    if (!role_is_superuser(cx, 0))
        return error_set(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, .message = "permission denied to clear the cache",
                         .hint = "The cache is shared by all roles. UNCACHE TABLE drops one table from it.");
    cache_clear(cx->services->cache);
    return true;
}

bool command_refresh_table(Context *cx, Command *command)
{
    const CatalogEntry *entry = relation_named(cx, command->statement->table);
    const Plan *plan = entry ? analyze_rows(cx, (void *)entry) : NULL;
    if (plan)
        cache_refresh(cx->services->cache, cx, plan);
    return plan && (!entry_spark_name(entry) || spark_table_refresh(cx, entry));
}

bool show_tables_columns(Context *cx, const Statement *statement, FieldList *columns)
{
    static Field fields[] = {{"namespace", &type_text, NO_TYPMOD},
                             {"tableName", &type_text, NO_TYPMOD},
                             {"isTemporary", &type_bool, NO_TYPMOD}};
    *columns = (FieldList){fields, COUNT_OF(fields)};
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const CatalogEntry *const *)a)->name, (*(const CatalogEntry *const *)b)->name);
}

bool command_show_tables(Context *cx, Command *command)
{
    TextRows rows = {0};
    if (!show_tables_columns(cx, command->statement, &rows.columns))
        return false;
    FOR_EACH (schema, catalog_search_path(cx, true)) {
        EntryList entries = catalog_dependents(cx, schema->oid);
        qsort(entries.items, entries.count, sizeof(*entries.items), compare_names);
        bool temporary = schema->lifetime == LIFETIME_SESSION;
        FOR_EACH (entry, entries)
            if (entry_is_stored(entry) || entry->kind == ENTRY_FILE_TABLE || entry->kind == ENTRY_VIEW)
                text_rows_add(
                    cx, &rows,
                    (const char *[]){temporary ? "pg_temp" : schema->name, entry->name, temporary ? "t" : "f"});
    }
    return text_rows_finish(cx, &rows, command);
}

bool describe_columns(Context *cx, const Statement *statement, FieldList *columns)
{
    static Field fields[] = {
        {"col_name", &type_text, NO_TYPMOD}, {"data_type", &type_text, NO_TYPMOD}, {"comment", &type_text, NO_TYPMOD}};
    *columns = (FieldList){fields, COUNT_OF(fields)};
    return true;
}

bool command_describe(Context *cx, Command *command)
{
    TextRows rows = {0};
    const CatalogEntry *entry = relation_named(cx, command->statement->table);
    const Plan *plan = entry ? analyze_rows(cx, (void *)entry) : NULL;
    if (!plan || !describe_columns(cx, command->statement, &rows.columns))
        return false;
    FOR_EACH (output, plan->output) {
        int column = entry_column_named(entry, output->column.name);
        text_rows_add(cx, &rows,
                      (const char *[]){output->column.name, type_display_name(cx, output->type, output->typmod),
                                       column < 0 ? NULL : entry->columns.items[column].comment});
    }
    return text_rows_finish(cx, &rows, command);
}
