#include "engine/commands/spark_tables.h"
#include "engine/commands/drop.h"
#include "engine/sources/spark_table.h"
#include "engine/spark/spark.h"

static const char *table_option(Context *cx, StatementOptions options)
{
    FOR_EACH (option, options)
        if (strcmp(option.name, "table") != 0)
            return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, option.position, "a Spark table has no option \"%s\"",
                                option.name);
    if (options.count != 1 || !options.items[0].value)
        return fail_null(cx, SQLSTATE_SYNTAX_ERROR, "a Spark table needs the option \"table\", once");
    return options.items[0].value;
}

bool spark_table_define(Context *cx, const CreateRelation *create, CatalogEntry *draft)
{
    if (create->elements.count)
        return error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .message = "a Spark table cannot declare its columns",
                         .hint = "They come from Spark's catalog. A view can rename or convert them.");
    const char *name = table_option(cx, create->options);
    FieldList columns;
    draft->file.format = SPARK_FORMAT;
    list_push(cx->arena, &draft->options, (NamedValue){"table", name});
    return name && spark_describe_table(cx, name, &columns) &&
           columns_add_result(cx, draft, columns, (IdentifierList){0});
}

static bool has_columns(const CatalogEntry *entry, FieldList columns)
{
    for (size_t i = 0; columns.count == entry->columns.count && i < columns.count; i++) {
        const Field *old = &entry->columns.items[i].field, *new = &columns.items[i];
        if (strcmp(old->name, new->name) != 0 || old->type != new->type || old->typmod != new->typmod)
            return false;
    }
    return columns.count == entry->columns.count;
}

bool spark_table_refresh(Context *cx, const CatalogEntry *entry)
{
    FieldList columns;
    if (!privileges_require(cx, entry, 0, PRIVILEGE_SELECT) ||
        !spark_describe_table(cx, entry_spark_name(entry), &columns))
        return false;
    if (has_columns(entry, columns))
        return true;
    if (!require_writable(cx, "REFRESH TABLE") || !claim_entry(cx, entry, LOCK_ACCESS_EXCLUSIVE))
        return false;
    CatalogEntry *draft = entry_edit(cx, entry);
    draft->columns = (Columns){0};
    draft->last_column_number = 0;
    if (!columns_add_result(cx, draft, columns, (IdentifierList){0}))
        return false;
    for (Column *column = draft->columns.items; column < draft->columns.items + columns.count; column++) {
        int old = entry_column_named(entry, column->field.name);
        column->comment = old < 0 ? NULL : entry->columns.items[old].comment;
    }
    forget_cached(cx, entry);
    return catalog_put(cx, draft) != NULL;
}
