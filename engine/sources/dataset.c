/* Making datasets. dataset_scan.c reads them. */
#include "engine/sources/dataset.h"
#include "engine/sources/path_columns.h"
#include <strings.h>

void dataset_retain(const Dataset *dataset)
{
    ((Dataset *)dataset)->references++;
}

void dataset_release(const Dataset *dataset)
{
    while (dataset && --((Dataset *)dataset)->references == 0) {
        const Dataset *previous = dataset->previous;
        arena_free((Arena *)&dataset->arena);
        dataset = previous;
    }
}

static void release_owned(void *dataset)
{
    dataset_release(dataset);
}

void dataset_release_with(Arena *arena, const Dataset *dataset)
{
    arena_defer(arena, release_owned, (void *)dataset);
}

static const char *optional_string(Arena *arena, const char *string)
{
    return string ? arena_string(arena, string) : NULL;
}

static DatasetSpec spec_copy(Arena *arena, const DatasetSpec *spec)
{
    DatasetSpec copy = {spec->format, arena_string(arena, spec->key), spec->options,
                        .files = source_files_copy(arena, spec->files)};
    Spelling *spelling = &copy.options.spelling;
    const char **strings[] = {&copy.options.path, &copy.options.encoding, &spelling->null, &spelling->date_format,
                              &spelling->timestamp_format};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = optional_string(arena, *strings[i]);
    copy.declared = fields_copy(arena, spec->declared);
    return copy;
}

FieldList fields_copy(Arena *arena, FieldList fields)
{
    FieldList copy = {0};
    for (size_t i = 0; i < fields.count; i++) {
        list_push(arena, &copy, fields.items[i]);
        copy.items[i].name = arena_string(arena, fields.items[i].name);
    }
    return copy;
}

static ptrdiff_t find_field(FieldList fields, const char *name)
{
    for (size_t i = 0; i < fields.count; i++)
        if (strcasecmp(fields.items[i].name, name) == 0)
            return (ptrdiff_t)i;
    return -1;
}

/* Declared columns keep their order. Otherwise path columns follow the own ones, which win a clash of names. */
static void arrange_columns(Dataset *dataset, FieldList declared)
{
    Arena *arena = &dataset->arena;
    size_t own_count = dataset->own_columns.count, path_count = dataset->path_columns.count;
    int *sources = NEW_ARRAY(arena, int, own_count + path_count);
    FieldList path_fields = {0};
    for (size_t i = 0; i < path_count; i++)
        list_push(arena, &path_fields, dataset->path_columns.items[i].field);
    for (size_t i = 0, own = 0; i < MAX(declared.count, own_count); i++) {
        bool is_own = !declared.count ||
                      (own < own_count && strcmp(declared.items[i].name, dataset->own_columns.items[own].name) == 0);
        sources[i] = is_own ? (int)own++ : ~(int)find_field(path_fields, declared.items[i].name);
        list_push(arena, &dataset->columns,
                  is_own ? dataset->own_columns.items[sources[i]] : path_fields.items[~sources[i]]);
    }
    for (size_t i = 0; !declared.count && i < path_count; i++) {
        if (find_field(dataset->own_columns, path_fields.items[i].name) < 0) {
            sources[dataset->columns.count] = ~(int)i;
            list_push(arena, &dataset->columns, path_fields.items[i]);
        }
    }
    dataset->sources = sources;
}

static SegmentList *arrange_segments(Context *cx, const Dataset *dataset, const SegmentList *by_piece)
{
    SegmentList *segments = NEW(cx->arena, SegmentList);
    for (size_t piece = 0; piece < dataset->pieces.count; piece++) {
        for (size_t i = 0; i < by_piece[piece].count; i++) {
            const Segment *own = by_piece[piece].items[i];
            const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, dataset->columns.count);
            for (size_t c = 0; c < dataset->columns.count; c++) {
                int source = dataset->sources[c];
                chunks[c] = source >= 0 ? own->columns[source]
                                        : path_column_chunk(cx, &dataset->path_columns.items[~source],
                                                            dataset->pieces.items[piece].file, own->rows);
            }
            list_push(cx->arena, segments, MAKE(cx->arena, Segment, own->rows, chunks));
        }
    }
    return segments;
}

/* The lists are shared, with no room, so that adding to one copies it. */
static void inherit(Dataset *dataset, const Dataset *previous)
{
    dataset->spec = previous->spec;
    dataset->path_columns = previous->path_columns;
    dataset->has_pieces = previous->has_pieces;
    dataset->pieces = previous->pieces;
    dataset->notices = previous->notices;
    dataset->repairs = previous->repairs;
    dataset->pieces.capacity = dataset->notices.capacity = 0;
}

const Dataset *dataset_describe(Context *cx, const DatasetSpec *spec, const Dataset *previous,
                                const DatasetNeeds *needs, SegmentList **kept)
{
    Arena arena = {0};
    Dataset *dataset = NEW(&arena, Dataset);
    *dataset = (Dataset){arena, 1, previous, clock_nanoseconds()};
    if (previous)
        dataset_retain(previous);
    dataset_release_with(cx->arena, dataset);
    if (previous) {
        inherit(dataset, previous);
    } else {
        dataset->spec = spec_copy(&dataset->arena, spec);
        if (!path_columns_find(cx, dataset))
            return NULL;
    }
    SegmentList *by_piece = NULL;
    if (!spec->format->describe(cx, dataset, needs, &by_piece))
        return NULL;
    arrange_columns(dataset, spec->declared);
    if (!dataset_check_width(cx, spec, dataset->columns.count, 0))
        return NULL;
    *kept = by_piece ? arrange_segments(cx, dataset, by_piece) : NULL;
    return dataset;
}

bool dataset_needs_type(const DatasetNeeds *needs, const char *column)
{
    for (size_t i = 0; needs->typed && i < needs->typed->count; i++)
        if (strcmp(column, needs->typed->items[i]) == 0 ||
            file_column_has_identifier(column, needs->typed->items[i], true))
            return true;
    return !needs->typed;
}

bool dataset_meets(const Dataset *dataset, const DatasetNeeds *needs)
{
    for (size_t i = 0; dataset->untyped && i < dataset->own_columns.count; i++)
        if (dataset->untyped[i] && dataset_needs_type(needs, dataset->own_columns.items[i].name))
            return false;
    return dataset->has_pieces || !needs->pieces;
}

bool dataset_summarise(const Dataset *dataset, size_t column, ColumnSummary *summary)
{
    if (!dataset->spec.format->summarise || dataset->sources[column] < 0)
        return false;
    *summary = dataset->spec.format->summarise(dataset, (size_t)dataset->sources[column]);
    return true;
}

size_t dataset_decoded_bytes(const DatasetSpec *spec, size_t columns, size_t width)
{
    enum { EXPANSION = 3 }; /* of a file that is compressed, as a whole or inside */
    size_t bytes = 0;
    for (size_t i = 0; i < spec->files.count; i++) {
        const SourceFile *file = &spec->files.items[i];
        bool is_compressed = spec->format->may_match || compression_of_name(file->path) != COMPRESSION_NONE;
        bytes += file->version.size * (is_compressed ? EXPANSION : 1);
    }
    return width ? bytes / width * columns : 0;
}

bool dataset_check_width(Context *cx, const DatasetSpec *spec, size_t columns, size_t spare)
{
    return columns <= MOST_FILE_COLUMNS + spare ||
           fail(cx, SQLSTATE_TOO_MANY_COLUMNS, "file \"%s\" makes a table of more than %d columns",
                spec->files.items[0].name, MOST_FILE_COLUMNS);
}

void dataset_add_notice(Dataset *dataset, const char *message, const char *hint)
{
    list_push(&dataset->arena, &dataset->notices,
              (Error){SQLSTATE_SUCCESSFUL_COMPLETION, arena_string(&dataset->arena, message),
                      .hint = optional_string(&dataset->arena, hint)});
}
