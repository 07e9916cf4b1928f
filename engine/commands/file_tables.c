#include "engine/commands/file_tables.h"
#include "engine/commands/drop.h"
#include "engine/commands/spark_tables.h"
#include "engine/sources/source.h"
#include "engine/sources/spark_table.h"
#include "engine/types/utf8.h"
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

SourceOptions source_options(Context *cx, StatementOptions options)
{
    SourceOptions converted = {0};
    for (const StatementOption *option = options.items; option < options.items + options.count; option++)
        list_push(
            cx->arena, &converted,
            (SourceOption){option->name, option->value, {option->list.items, option->list.count}, option->position});
    return converted;
}

static bool declare_columns(Context *cx, TableElements elements, FieldList *columns)
{
    for (const TableElement *element = elements.items; element < elements.items + elements.count; element++) {
        Field field;
        bool serial = false;
        if (element->column && !column_field(cx, element->column, &field, &serial))
            return false;
        if (!element->column || serial || element->column->constraints.count > 0)
            return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                        "the columns of a file table can have only names and types");
        list_push(cx->arena, columns, field);
    }
    return true;
}

static bool define_from_files(Context *cx, const CreateRelation *create, CatalogEntry *draft)
{
    FileTable table = {create->format, source_options(cx, create->options), .name = draft->name, .oid = draft->oid};
    const Relation *relation =
        declare_columns(cx, create->elements, &table.columns) ? file_relation_create(cx, &table) : NULL;
    if (!relation || !columns_add_result(cx, draft, relation->columns, (IdentifierList){0}))
        return false;
    const FileTable *settled = file_relation_table(relation);
    draft->file.format = settled->format;
    draft->file.inferred = table.columns.count == 0;
    for (size_t i = 0; i < settled->options.count; i++)
        list_push(cx->arena, &draft->options,
                  (NamedValue){settled->options.items[i].name, settled->options.items[i].value});
    return true;
}

bool file_table_create(Context *cx, const Statement *statement, const CatalogEntry *schema)
{
    const CreateRelation *create = &statement->relation;
    if (create->query.plan)
        return error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .message = "a file table cannot be made from a query",
                         .hint = "Write the file with COPY (query) TO 'path'.");
    const CatalogEntry *old =
        statement->or_replace ? catalog_child(cx, NAMES_RELATION, schema->oid, create->name.name) : NULL;
    if (old && old->kind != ENTRY_FILE_TABLE && old->kind != ENTRY_VIEW)
        return fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is not a view or a file table", old->name);
    if (!privileges_require_files(cx, false) ||
        (old ? !claim_entry(cx, old, LOCK_ACCESS_EXCLUSIVE) : !require_name_free(cx, schema, create->name.name)))
        return false;

    CatalogEntry *draft = entry_draft(cx, ENTRY_FILE_TABLE, schema, create->name.name);
    draft->oid = old ? old->oid : draft->oid;
    bool is_spark = strcasecmp(create->format, SPARK_FORMAT) == 0;
    if (!(is_spark ? spark_table_define : define_from_files)(cx, create, draft))
        return false;
    if (old)
        forget_cached(cx, old);
    return catalog_put(cx, draft) != NULL;
}

/* "Sales 2024.csv.gz" is sales_2024. */
static const char *table_name_of(Context *cx, const char *path)
{
    const char *slash = strrchr(path, '/');
    char *stem = arena_string(cx->arena, slash ? slash + 1 : path), *dot = strrchr(stem, '.');
    if (dot && (strcasecmp(dot, ".gz") == 0 || strcasecmp(dot, ".zst") == 0))
        *dot = '\0';
    dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    bool is_utf8 = utf8_valid_prefix(text_of(stem)) == strlen(stem);
    Buffer name = {cx->arena};
    if (isdigit((unsigned char)*stem))
        buffer_add_char(&name, '_');
    for (const unsigned char *at = (const unsigned char *)stem; *at; at++) {
        if (isalnum(*at) || *at == '_' || (*at > SCHAR_MAX && is_utf8))
            buffer_add_char(&name, (char)tolower(*at));
        else if (name.length > 0 && name.data[name.length - 1] != '_')
            buffer_add_char(&name, '_');
    }
    name.length -= name.length > 1 && name.data[name.length - 1] == '_';
    enum { ROOM_FOR_NUMBER = 8 };
    return name.length ? text_string(cx->arena, utf8_clip(buffer_text(&name), MAX_NAME_BYTES - ROOM_FOR_NUMBER))
                       : "data";
}

static bool register_file(Context *cx, const char *path, EntryList *tables)
{
    const CatalogEntry *schema = catalog_require_schema(cx, "public", 0);
    if (!schema)
        return false;
    const char *stem = table_name_of(cx, path), *format_name = file_name_format(path);
    CatalogEntry *draft = entry_draft(cx, ENTRY_FILE_TABLE, schema, stem);
    for (int number = 2; catalog_child(cx, NAMES_RELATION, schema->oid, draft->name); number++)
        draft->name = format(cx, "%s_%d", stem, number);
    draft->lifetime = LIFETIME_RUN;
    draft->file.format = format_name ? format_name : "csv";
    draft->file.inferred = true;
    list_push(cx->arena, &draft->options, (NamedValue){"path", path});
    list_push(cx->arena, tables, catalog_install(cx, draft));
    return true;
}

static bool fail_path(Context *cx, const char *path)
{
    return fail(cx, errno == ENOENT ? SQLSTATE_UNDEFINED_FILE : SQLSTATE_IO_ERROR, "could not open \"%s\": %s", path,
                strerror(errno));
}

static int is_data_file(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && file_name_format(entry->d_name);
}

bool file_tables_register(Context *cx, const char *path, EntryList *tables)
{
    char working_folder[PATH_MAX];
    struct stat status;
    if (stat(path, &status) != 0 || (path[0] != '/' && !getcwd(working_folder, sizeof(working_folder))))
        return fail_path(cx, path);
    path = path[0] == '/' ? path : format(cx, "%s/%s", working_folder, path);
    if (!S_ISDIR(status.st_mode))
        return register_file(cx, path, tables);
    struct dirent **entries;
    int count = scandir(path, &entries, is_data_file, alphasort);
    if (count < 0)
        return fail_path(cx, path);
    arena_defer(cx->arena, free, entries);
    for (int i = 0; i < count; i++)
        arena_defer(cx->arena, free, entries[i]);
    for (int i = 0; i < count; i++)
        if (!register_file(cx, format(cx, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", entries[i]->d_name),
                           tables))
            return false;
    return true;
}
