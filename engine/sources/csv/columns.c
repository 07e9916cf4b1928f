#include "engine/sources/csv/columns.h"
#include "engine/base/parallel.h"
#include "engine/sources/column_names.h"

typedef struct Sniffing {
    const DatasetSpec *spec;
    CsvFile *files;
} Sniffing;

static bool sniff_file(Context *cx, void *argument, size_t index)
{
    const Sniffing *sniffing = argument;
    CsvShape *shape = &sniffing->files[index].shape;
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    bool succeeded = csv_sniff(cx, sniffing->spec, &sniffing->spec->files.items[index], shape);
    cx->arena = owner;
    size_t width = succeeded ? shape->dialect.width : 0;
    shape->evidence = arena_copy(owner, shape->evidence, width * sizeof(Evidence));
    shape->names = arena_copy(owner, shape->names, width * sizeof(char *));
    for (size_t i = 0; i < width; i++)
        shape->names[i] = shape->names[i] ? arena_string(owner, shape->names[i]) : NULL;
    arena_free(scratch);
    return succeeded;
}

/* In several files, headers that name only declared columns are matched by name; anything else by position. */
static void match_declared(Dataset *dataset, CsvTable *table, CsvFile *file)
{
    CsvShape *shape = &file->shape;
    size_t width = table->columns.count, named = shape->dialect.least_width;
    int *fields = column_fields_none(&dataset->arena, width);
    bool by_name = dataset->spec.files.count > 1 && shape->has_header;
    for (size_t i = 0; by_name && i < named; i++) {
        ptrdiff_t column = shape->names[i] ? file_column_find(table->columns, width, shape->names[i], i, fields) : -1;
        by_name = column >= 0;
        if (by_name)
            fields[column] = (int)i;
    }
    for (size_t i = 0; !by_name && i < width; i++)
        fields[i] = (int)i;
    if (!by_name && named != width)
        shape->dialect.width = shape->dialect.least_width = width;
    file->fields = fields;
}

/* The fields before those at the end that have no name and, in the first rows, no value. */
static size_t solid_width(const CsvShape *shape, const Spelling *spelling)
{
    size_t width = shape->dialect.width;
    while (width > 1 && !shape->names[width - 1] && shape->evidence[width - 1].alive == candidates_for(spelling) &&
           !shape->evidence[width - 1].seen)
        width--;
    return width;
}

/* Adds the file's fields from `first` up to `end`, as new columns where none has their name. */
static bool match_fields(Context *cx, Dataset *dataset, CsvTable *table, CsvFile *file, size_t first, size_t end)
{
    const char **names = column_names_distinct(cx, file->shape.names, file->shape.dialect.width);
    size_t known = table->columns.count;
    int *fields = (int *)file->fields;
    for (size_t i = first; i < end; i++) {
        ptrdiff_t column = file_column_find(table->columns, known, names[i], i, fields);
        if (column < 0 && (column = file_column_add(cx, dataset, &table->columns, names[i])) < 0)
            return false;
        fields[column] = (int)i;
    }
    return true;
}

static bool match_inferred(Context *cx, Dataset *dataset, CsvTable *table)
{
    const DatasetSpec *spec = &dataset->spec;
    size_t most_columns = 0;
    for (size_t i = 0; i < spec->files.count; i++)
        most_columns = MIN(most_columns + table->files[i].shape.dialect.width, MOST_FILE_COLUMNS + 1);
    for (size_t i = 0; i < spec->files.count; i++) {
        CsvFile *file = &table->files[i];
        file->fields = column_fields_none(cx->arena, most_columns);
        if (!match_fields(cx, dataset, table, file, 0, solid_width(&file->shape, &spec->options.spelling)))
            return false;
    }
    table->named_columns = table->columns.count;
    for (size_t i = 0; i < spec->files.count; i++) {
        CsvFile *file = &table->files[i];
        if (!match_fields(cx, dataset, table, file, solid_width(&file->shape, &spec->options.spelling),
                          file->shape.dialect.width))
            return false;
    }
    for (size_t i = 0; i < spec->files.count; i++)
        table->files[i].fields =
            arena_copy(&dataset->arena, table->files[i].fields, table->columns.count * sizeof(int));
    return true;
}

static void guess_types(const DatasetSpec *spec, CsvTable *table)
{
    const Spelling *spelling = &spec->options.spelling;
    bool has_decimal_comma = false;
    for (size_t c = 0; c < table->columns.count; c++) {
        table->evidence[c] = evidence_start(spec->options.infer_types == CHOICE_NO ? 0 : candidates_for(spelling));
        for (size_t i = 0; i < spec->files.count; i++)
            if (table->files[i].fields[c] >= 0)
                evidence_merge(&table->evidence[c], &table->files[i].shape.evidence[table->files[i].fields[c]]);
        has_decimal_comma |= evidence_reading(&table->evidence[c], spelling).candidate == CANDIDATE_DECIMAL_COMMA;
    }
    for (size_t c = 0; c < table->columns.count; c++) {
        table->evidence[c].seen |= has_decimal_comma ? SEEN_DECIMAL_COMMA_NEARBY : 0;
        table->untyped[c] = table->evidence[c].alive != 0 || c >= table->named_columns;
        table->readings[c] = evidence_reading(&(Evidence){0}, spelling);
    }
}

static void report_titles(Context *cx, Dataset *dataset, const CsvShape *shape)
{
    dataset_add_notice(dataset,
                       format(cx, "skipped %zu line%s above the header of file \"%s\"", shape->titles,
                              shape->titles == 1 ? "" : "s", shape->content.file->name),
                       "The option skip sets how many lines come before the table.");
}

CsvTable *csv_table_create(Context *cx, Dataset *dataset)
{
    Arena *arena = &dataset->arena;
    const DatasetSpec *spec = &dataset->spec;
    CsvTable *table =
        MAKE(arena, CsvTable, NEW_ARRAY(arena, CsvFile, spec->files.count), spec->declared, spec->declared.count);
    if (!parallel_for(cx, spec->files.count, sniff_file, &(Sniffing){spec, table->files}))
        return NULL;
    for (size_t i = 0; spec->declared.count && i < spec->files.count; i++)
        match_declared(dataset, table, &table->files[i]);
    if (!spec->declared.count && !match_inferred(cx, dataset, table))
        return NULL;
    size_t width = table->columns.count;
    table->evidence = NEW_ARRAY(arena, Evidence, width);
    table->readings = NEW_ARRAY(arena, Reading, width);
    table->untyped = NEW_ARRAY(arena, bool, width);
    for (size_t c = 0; c < spec->declared.count; c++)
        table->readings[c] = reading_declared(&spec->declared.items[c], &spec->options.spelling);
    if (!spec->declared.count)
        guess_types(spec, table);
    for (size_t i = 0; i < spec->files.count; i++) {
        CsvShape *shape = &table->files[i].shape;
        if (shape->titles && !dataset->notices.count)
            report_titles(cx, dataset, shape);
        shape->names = NULL; /* these were not in the dataset's arena */
        shape->evidence = NULL;
    }
    return table;
}

CsvTable *csv_table_copy(Dataset *dataset, const CsvTable *table)
{
    Arena *arena = &dataset->arena;
    size_t width = table->columns.count;
    return MAKE(arena, CsvTable, arena_copy(arena, table->files, dataset->spec.files.count * sizeof(CsvFile)),
                table->columns, table->named_columns, arena_copy(arena, table->evidence, width * sizeof(Evidence)),
                arena_copy(arena, table->readings, width * sizeof(Reading)), arena_copy(arena, table->untyped, width));
}
