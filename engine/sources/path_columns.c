#include "engine/sources/path_columns.h"
#include "engine/sources/cells/decode.h"
#include "engine/types/number_text.h"
#include "engine/types/utf8.h"
#include "engine/vector/column_builder.h"

/* Writers put %2F for a slash, and so on. */
static Text percent_decoded(Arena *arena, Text text)
{
    Buffer decoded = {arena};
    for (size_t i = 0; i < text.length; i++) {
        bool is_escape = text.data[i] == '%' && i + 2 < text.length && hex_digit_value(text.data[i + 1]) >= 0 &&
                         hex_digit_value(text.data[i + 2]) >= 0;
        buffer_add_char(&decoded,
                        is_escape ? (char)(hex_digit_value(text.data[i + 1]) * 16 + hex_digit_value(text.data[i + 2]))
                                  : text.data[i]);
        i += is_escape ? 2 : 0;
    }
    return utf8_valid_prefix(buffer_text(&decoded)) == decoded.length ? buffer_text(&decoded) : text;
}

/* The column of this name, added with NULL for every file if it is new. */
static Datum *values_of(Dataset *dataset, const char *name)
{
    for (size_t i = 0; i < dataset->path_columns.count; i++)
        if (strcmp(dataset->path_columns.items[i].field.name, name) == 0)
            return (Datum *)dataset->path_columns.items[i].values;
    Datum *values = NEW_ARRAY(&dataset->arena, Datum, dataset->spec.files.count);
    for (size_t i = 0; i < dataset->spec.files.count; i++)
        values[i] = DATUM_NULL;
    list_push(&dataset->arena, &dataset->path_columns, (PathColumn){{name, &type_text, NO_TYPMOD}, values});
    return values;
}

/* Only folders below what the user spelled out count, unless partitions were asked for. */
static void add_partitions(Dataset *dataset, size_t file)
{
    const ReadOptions *options = &dataset->spec.options;
    const char *path = dataset->spec.files.items[file].path, *part = path;
    for (size_t i = 0; options->partitions == CHOICE_INFER && path[i] && path[i] == options->path[i]; i++)
        part = path[i] == '/' || !options->path[i + 1] ? path + i + 1 : part;
    if (options->partitions == CHOICE_INFER && !options->path[part - path] && *part != '/' && part[-1] != '/')
        return;
    for (const char *slash; (slash = strchr(part, '/')); part = slash + 1) {
        const char *equals = memchr(part, '=', (size_t)(slash - part));
        if (!equals || equals == part ||
            utf8_valid_prefix((Text){part, (size_t)(slash - part)}) < (size_t)(slash - part))
            continue;
        Text key = percent_decoded(&dataset->arena, (Text){part, (size_t)(equals - part)});
        Text value = percent_decoded(&dataset->arena, (Text){equals + 1, (size_t)(slash - equals - 1)});
        bool is_null = !value.length || text_equal(value, TEXT("__HIVE_DEFAULT_PARTITION__"));
        values_of(dataset, text_string(&dataset->arena, key))[file] = is_null ? DATUM_NULL : (Datum){value_text(value)};
    }
}

static Reading inferred_reading(const Dataset *dataset, const PathColumn *column, const Spelling *spelling)
{
    Evidence evidence = evidence_start(CANDIDATES_ISO | CANDIDATES_NUMBERS | CANDIDATE_BIT(CANDIDATE_BOOL));
    for (size_t i = 0; i < dataset->spec.files.count; i++)
        if (!column->values[i].is_null)
            evidence_observe(&evidence, spelling, column->values[i].value.text);
    return evidence_reading(&evidence, spelling);
}

static bool convert_values(Context *cx, Dataset *dataset, PathColumn *column, const Reading *reading)
{
    column->field.type = reading->type;
    column->field.typmod = reading->typmod;
    for (size_t i = 0; i < dataset->spec.files.count; i++) {
        Datum *datum = (Datum *)&column->values[i];
        if (!datum->is_null && !cell_decode(cx, reading, datum->value.text, datum))
            return error_set(cx, cx->error.sqlstate,
                             .message = format(cx, "%s (path of file \"%s\", column \"%s\")", cx->error.message,
                                               dataset->spec.files.items[i].name, column->field.name));
        datum->value = value_copy(&dataset->arena, reading->type, datum->value);
    }
    return true;
}

/* Takes the declared column of this name out of the list; false if there is none. */
static bool take_declared(FieldList *declared, const char *name, Field *field)
{
    for (size_t i = 0; i < declared->count; i++) {
        if (text_is_word(text_of(declared->items[i].name), name)) {
            *field = declared->items[i];
            memmove(&declared->items[i], &declared->items[i + 1], (--declared->count - i) * sizeof(Field));
            return true;
        }
    }
    return false;
}

bool path_columns_find(Context *cx, Dataset *dataset)
{
    static const Spelling spelling = {.is_exact = true};
    DatasetSpec *spec = &dataset->spec;
    for (size_t i = 0; spec->options.partitions != CHOICE_NO && i < spec->files.count; i++)
        add_partitions(dataset, i);
    size_t partitions = dataset->path_columns.count;
    for (size_t i = 0; spec->options.filename == CHOICE_YES && i < spec->files.count; i++) {
        Text name = text_of(spec->files.items[i].name);
        if (!utf8_check(cx, name))
            return false;
        values_of(dataset, "filename")[i] = (Datum){value_text(name)};
    }
    for (size_t i = 0; i < dataset->path_columns.count; i++) {
        PathColumn *column = &dataset->path_columns.items[i];
        bool is_declared =
            spec->declared.count > 1 && take_declared(&spec->declared, column->field.name, &column->field);
        Reading reading = is_declared || i >= partitions ? reading_declared(&column->field, &spelling)
                                                         : inferred_reading(dataset, column, &spelling);
        if (!convert_values(cx, dataset, column, &reading))
            return false;
    }
    return true;
}

const Chunk *path_column_chunk(Context *cx, const PathColumn *column, size_t file, size_t rows)
{
    Arena *scratch = arena_child(cx->arena);
    ColumnBuilder *builder = column_builder_create(scratch, cx->arena, column->field.type, rows);
    Vector batch = vector_repeat(scratch, column->field.type, column->values[file], MIN(rows, (size_t)BATCH_ROWS));
    for (size_t done = 0; done < rows; done += BATCH_ROWS)
        column_builder_add(builder, &batch, MIN(rows - done, (size_t)BATCH_ROWS));
    const Chunk *chunk = column_builder_finish(builder).items[0];
    arena_free(scratch);
    return chunk;
}

bool path_column_may_match(const PathColumn *column, size_t file, const ScanBound *bound)
{
    const Type *type = column->field.type;
    Datum datum = column->values[file];
    return !datum.is_null && (bound->low.is_null || type->compare(type, datum.value, bound->low.value) >= 0) &&
           (bound->high.is_null || type->compare(type, datum.value, bound->high.value) <= 0);
}
