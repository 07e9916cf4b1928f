#include "engine/sources/csv/csv_format.h"
#include "engine/sources/json/json_format.h"
#include "engine/sources/parquet/parquet_format.h"
#include "engine/sources/roots.h"
#include "engine/types/formatting.h"
#include <strings.h>

typedef struct FileRelation {
    Relation relation;
    FileTable table;
    DatasetSpec spec;
    const Dataset *dataset;
} FileRelation;

static const Dataset *with_pieces(Context *cx, const FileRelation *file)
{
    static const ColumnNames no_more_types;
    SegmentList *kept;
    DatasetNeeds needs = {&no_more_types, .pieces = true};
    return file->dataset->has_pieces ? file->dataset : dataset_describe(cx, &file->spec, file->dataset, &needs, &kept);
}

static RelationScan *open_scan(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const Dataset *dataset = with_pieces(cx, (const FileRelation *)relation);
    if (dataset && dataset->repairs.sqlstate)
        notice_send(cx, SEVERITY_NOTICE, &dataset->repairs);
    return dataset ? dataset_stream(cx, dataset, request) : NULL;
}

static const Statistics *file_statistics(Context *cx, const Relation *relation, const ScanRequest *request)
{
    enum { TYPICAL_FIELD_BYTES = 8 };
    const Dataset *dataset = ((const FileRelation *)relation)->dataset;
    if (dataset->has_pieces)
        return dataset_statistics(cx, dataset, request);
    size_t rows = dataset_decoded_bytes(&dataset->spec, 1, relation->columns.count) / TYPICAL_FIELD_BYTES;
    return MAKE(cx->arena, Statistics, (double)rows);
}

static bool same_files(const Relation *a, const Relation *b)
{
    const DatasetSpec *of_a = file_relation_spec(a), *of_b = file_relation_spec(b);
    return strcmp(of_a->key, of_b->key) == 0 && source_files_equal(of_a->files, of_b->files);
}

#define FILE_KIND(name)                              \
    {                                                \
        name, open_scan, file_statistics, same_files \
    }
static const struct {
    const FileFormat *format;
    RelationKind kind;
    const char *extensions[6];
} formats[] = {
    {&csv_format, FILE_KIND("Relation csv"), {".csv", ".tsv", ".txt", ".tab", ".psv", ".tbl"}},
    {&json_format, FILE_KIND("Relation json"), {".json", ".jsonl", ".ndjson"}},
    {&parquet_format, FILE_KIND("Relation parquet"), {".parquet", ".parq", ".pq"}},
};

static const FileFormat *format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].format->name) == 0)
            return formats[i].format;
    return NULL;
}

const char *file_function_format(const char *function)
{
    const FileFormat *format = strncmp(function, "read_", 5) == 0 ? format_named(function + 5) : NULL;
    return format ? format->name : NULL;
}

const char *file_name_format(const char *path)
{
    size_t length = compression_of_name(path) == COMPRESSION_NONE ? strlen(path) : (size_t)(strrchr(path, '.') - path);
    const char *dot = memrchr(path, '.', length);
    for (size_t i = 0; dot && i < COUNT_OF(formats); i++)
        for (size_t e = 0; e < COUNT_OF(formats[i].extensions) && formats[i].extensions[e]; e++)
            if (text_is_word((Text){dot, (size_t)(path + length - dot)}, formats[i].extensions[e]))
                return formats[i].format->name;
    return NULL;
}

static const RelationKind *kind_of(const FileFormat *format)
{
    size_t i = 0;
    while (formats[i].format != format)
        i++;
    return &formats[i].kind;
}

static const FileRelation *as_file_relation(const Relation *relation)
{
    return relation->kind->open == open_scan ? (const FileRelation *)relation : NULL;
}

const FileTable *file_relation_table(const Relation *relation)
{
    return as_file_relation(relation) ? &as_file_relation(relation)->table : NULL;
}

const Dataset *file_relation_dataset(const Relation *relation)
{
    return as_file_relation(relation) ? as_file_relation(relation)->dataset : NULL;
}

const DatasetSpec *file_relation_spec(const Relation *relation)
{
    return as_file_relation(relation) ? &as_file_relation(relation)->spec : NULL;
}

/* Declared dates and times are read by the session's settings, so those are part of the key. */
static const char *key_of(Context *cx, const FileTable *table)
{
    Buffer key = {cx->arena};
    buffer_add_string(&key, table->format);
    for (size_t i = 0; i < table->options.count; i++) {
        const char *value = table->options.items[i].value ? table->options.items[i].value : "true";
        buffer_printf(&key, " %s=%zu:%s", table->options.items[i].name, strlen(value), value);
    }
    for (size_t i = 0; i < table->columns.count; i++) {
        const Field *field = &table->columns.items[i];
        buffer_printf(&key, " %zu:%s %u %p %d", strlen(field->name), field->name, field->type->oid,
                      (const void *)field->type, field->typmod);
        const Type *type = field->type->element ? field->type->element : field->type;
        if (type->category == 'D')
            buffer_printf(&key, " %d", (int)formatting_of(cx)->date_order);
        if (type == &type_timestamptz || type == &type_timetz)
            buffer_printf(&key, " %p", (const void *)formatting_of(cx)->zone);
    }
    return buffer_string(&key);
}

static FileTable table_copy(Context *cx, const FileTable *table, const SourceOption *path)
{
    Arena *arena = cx->arena;
    FileTable copy = {.columns = fields_copy(arena, table->columns),
                      .name = arena_string(arena, table->name ? table->name : path->value),
                      .oid = table->oid};
    for (size_t i = 0; i < table->options.count; i++) {
        const SourceOption *option = &table->options.items[i];
        const char *value = option == path ? file_roots_absolute(cx, option->value) : option->value;
        list_push(arena, &copy.options,
                  (SourceOption){arena_string(arena, option->name), value ? arena_string(arena, value) : NULL,
                                 .position = option->position});
    }
    if (table->mentioned) {
        ColumnNames *mentioned = NEW(arena, ColumnNames);
        for (size_t i = 0; i < table->mentioned->count; i++)
            list_push(arena, mentioned, arena_string(arena, table->mentioned->items[i]));
        copy.mentioned = mentioned;
    }
    return copy;
}

/* A folder or a glob is of its first file's format; a file of no known name is tried as CSV. */
static const FileFormat *choose_format(Context *cx, const char *name, const char *path)
{
    if (!name)
        name = file_name_format(path);
    if (!name) {
        SourceFiles files;
        if (!source_files_find(cx, path, NULL, &files))
            return NULL;
        name = file_name_format(files.items[0].path);
    }
    const FileFormat *chosen = name ? format_named(name) : &csv_format;
    if (!chosen)
        (void)error_set(cx, SQLSTATE_UNDEFINED_OBJECT, .message = format(cx, "unknown file format \"%s\"", name),
                        .hint = "The formats are csv, json and parquet.");
    return chosen;
}

static const Relation *describe(Context *cx, const FileTable *table, const DatasetSpec *spec)
{
    DatasetNeeds needs = {table->mentioned};
    SegmentList *kept;
    const Dataset *dataset = cx->datasets ? cx->datasets->find(cx->datasets, cx, spec, &needs)
                                          : dataset_describe(cx, spec, NULL, &needs, &kept);
    if (!dataset)
        return NULL;
    FileRelation *file = MAKE(cx->arena, FileRelation, .table = *table, .spec = *spec, .dataset = dataset);
    file->relation = (Relation){kind_of(spec->format), table->name, table->oid, dataset->columns};
    return &file->relation;
}

const Relation *file_relation_create(Context *cx, const FileTable *given)
{
    const SourceOption *path = source_options_path(given->options);
    if (!path)
        return fail_null(cx, SQLSTATE_SYNTAX_ERROR, "a file table needs the option \"path\"");
    FileTable table = table_copy(cx, given, path);
    DatasetSpec spec = {choose_format(cx, given->format, path->value), .declared = table.columns};
    if (!spec.format)
        return NULL;
    table.format = spec.format->name;
    spec.key = key_of(cx, &table);
    if (!read_options_parse(cx, table.format, table.options, &spec.options) ||
        !source_files_find(cx, path->value, table.format, &spec.files))
        return NULL;
    int64_t start = clock_nanoseconds();
    const Relation *relation = describe(cx, &table, &spec);
    const Dataset *dataset = relation ? file_relation_dataset(relation) : NULL;
    bool is_news = dataset && (!given->is_announced || dataset->made_at >= start);
    for (size_t i = 0; is_news && i < dataset->notices.count; i++)
        notice_send(cx, SEVERITY_NOTICE, &dataset->notices.items[i]);
    return relation;
}

/* The spec that would describe the relation now. Sets *is_current if that is the one it has. */
static bool find_current_spec(Context *cx, const FileRelation *file, DatasetSpec *spec, bool *is_current)
{
    *spec = file->spec;
    spec->key = key_of(cx, &file->table);
    if (!source_files_find(cx, spec->options.path, spec->format->name, &spec->files))
        return false;
    *is_current = strcmp(spec->key, file->spec.key) == 0 && source_files_equal(spec->files, file->spec.files);
    return true;
}

bool file_relation_is_current(Context *cx, const Relation *relation)
{
    const FileRelation *file = as_file_relation(relation);
    DatasetSpec spec;
    bool is_current = !file;
    if (file && !find_current_spec(cx, file, &spec, &is_current))
        error_clear(cx);
    return is_current;
}

const Relation *file_relation_current(Context *cx, const Relation *relation)
{
    const FileRelation *file = as_file_relation(relation);
    DatasetSpec spec;
    bool is_current = !file;
    if (file && !find_current_spec(cx, file, &spec, &is_current))
        return NULL;
    return is_current ? relation : describe(cx, &file->table, &spec);
}
