#include "engine/sources/csv/columns.h"
#include "engine/base/parallel.h"
#include "engine/sources/column_names.h"
#include "engine/sources/csv/sniff.h"

enum { MOST_NOTICES = 5 }; /* about the shapes of files, of which there may be thousands */

typedef struct Matching {
    Dataset *dataset;
    TextTable *table;
    CsvShape *shapes; /* for each file, as are the fields */
    int **fields;
    FieldList columns;
} Matching;

static bool sniff_file(Context *cx, void *argument, size_t index)
{
    const Matching *matching = argument;
    CsvShape *shape = &matching->shapes[index];
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    bool succeeded = csv_sniff(cx, &matching->dataset->spec, &matching->table->files[index].content, shape);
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
static void match_declared(Context *cx, Matching *matching, size_t file)
{
    CsvShape *shape = &matching->shapes[file];
    size_t width = matching->columns.count, named = shape->dialect.least_width;
    int *fields = matching->fields[file] = column_fields_none(cx->arena, width);
    bool by_name = matching->dataset->spec.files.count > 1 && shape->has_header;
    for (size_t i = 0; by_name && i < named; i++) {
        ptrdiff_t column =
            shape->names[i] ? file_column_find(matching->columns, width, shape->names[i], i, fields) : -1;
        by_name = column >= 0;
        if (by_name)
            fields[column] = (int)i;
    }
    for (size_t i = 0; !by_name && i < width; i++)
        fields[i] = (int)i;
    if (!by_name && named != width)
        shape->dialect.width = shape->dialect.least_width = width;
}

/* The fields before those at the end that have no name and, in the first rows, no value. */
static size_t solid_width(const Matching *matching, size_t file)
{
    const CsvShape *shape = &matching->shapes[file];
    size_t width = shape->dialect.width;
    while (width > 1 && !shape->names[width - 1] && !shape->evidence[width - 1].seen)
        width--;
    return width;
}

/* Adds the file's fields from `first` up to `end`, as new columns where none has their name. */
static bool match_fields(Context *cx, Matching *matching, size_t file, size_t first, size_t end)
{
    const CsvShape *shape = &matching->shapes[file];
    const char **names = column_names_distinct(cx, shape->names, shape->dialect.width);
    size_t known = matching->columns.count;
    for (size_t i = first; i < end; i++) {
        ptrdiff_t column = file_column_find(matching->columns, known, names[i], i, matching->fields[file]);
        if (column < 0 && (column = file_column_add(cx, matching->dataset, &matching->columns, names[i])) < 0)
            return false;
        matching->fields[file][column] = (int)i;
    }
    return true;
}

static void guess_types(const Matching *matching, size_t solid_columns)
{
    const DatasetSpec *spec = &matching->dataset->spec;
    TextTable *table = matching->table;
    bool has_decimal_comma = false;
    for (size_t c = 0; c < matching->columns.count; c++) {
        Evidence evidence =
            evidence_start(spec->options.infer_types == CHOICE_NO ? 0 : candidates_for(table->spelling));
        for (size_t i = 0; i < spec->files.count; i++)
            if (matching->fields[i][c] >= 0)
                evidence_merge(&evidence, &matching->shapes[i].evidence[matching->fields[i][c]]);
        has_decimal_comma |= evidence_reading(&evidence, table->spelling).candidate == CANDIDATE_DECIMAL_COMMA;
        bool is_spare = c >= solid_columns;
        list_push(&matching->dataset->arena, &table->columns,
                  (TextColumn){matching->columns.items[c].name, evidence, reading_as_text(), evidence.alive || is_spare,
                               is_spare});
    }
    for (size_t c = 0; has_decimal_comma && c < table->columns.count; c++)
        table->columns.items[c].evidence.seen |= SEEN_DECIMAL_COMMA_NEARBY;
}

static bool match_inferred(Context *cx, Matching *matching)
{
    size_t file_count = matching->dataset->spec.files.count, most_columns = 0;
    for (size_t i = 0; i < file_count; i++)
        most_columns = MIN(most_columns + matching->shapes[i].dialect.width, MOST_FILE_COLUMNS + 1);
    for (size_t i = 0; i < file_count; i++) {
        matching->fields[i] = column_fields_none(cx->arena, most_columns);
        if (!match_fields(cx, matching, i, 0, solid_width(matching, i)))
            return false;
    }
    size_t solid_columns = matching->columns.count;
    for (size_t i = 0; i < file_count; i++)
        if (!match_fields(cx, matching, i, solid_width(matching, i), matching->shapes[i].dialect.width))
            return false;
    guess_types(matching, solid_columns);
    return true;
}

static void report_guesses(Context *cx, Dataset *dataset, const CsvShape *shape, const char *file)
{
    if (shape->titles)
        dataset_add_notice(dataset,
                           format(cx, "skipped %zu line%s above the header of file \"%s\"", shape->titles,
                                  shape->titles == 1 ? "" : "s", file),
                           "The option skip sets how many lines come before the table.");
    if (shape->header_is_doubtful)
        dataset_add_notice(dataset,
                           format(cx, "took the first row of file \"%s\" for its header, though it may be data", file),
                           "Set the option header to true or false.");
    if (shape->is_padded)
        dataset_add_notice(dataset,
                           format(cx, "a space follows each delimiter in file \"%s\", and was %s", file,
                                  shape->dialect.skip_spaces ? "skipped" : "kept as part of the text"),
                           "Set the option skip_spaces to true or false.");
    if (shape->has_units)
        dataset_add_notice(
            dataset,
            format(cx, "the row under the header of file \"%s\" fits no type of the rows below it, and may hold units",
                   file),
            "The option skip_after_header sets how many rows under the header are not data.");
}

bool csv_table_begin(Context *cx, Dataset *dataset, TextTable *table)
{
    const DatasetSpec *spec = &dataset->spec;
    size_t file_count = spec->files.count;
    Matching matching = {dataset, table, NEW_ARRAY(cx->arena, CsvShape, file_count),
                         NEW_ARRAY(cx->arena, int *, file_count), spec->declared};
    if (!parallel_for(cx, file_count, sniff_file, &matching))
        return false;
    for (size_t i = 0; spec->declared.count && i < file_count; i++)
        match_declared(cx, &matching, i);
    if (!spec->declared.count && !match_inferred(cx, &matching))
        return false;
    for (size_t i = 0; i < file_count; i++) {
        const CsvShape *shape = &matching.shapes[i];
        const int *fields = arena_copy(&dataset->arena, matching.fields[i], table->columns.count * sizeof(int));
        table->files[i] = (TextFile){table->files[i].content, shape->start, shape->row_bytes,
                                     MAKE(&dataset->arena, CsvLayout, shape->dialect, fields)};
        if (dataset->notices.count < MOST_NOTICES)
            report_guesses(cx, dataset, shape, spec->files.items[i].name);
    }
    return true;
}
