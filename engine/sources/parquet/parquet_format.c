#include "engine/sources/parquet/parquet_format.h"
#include "engine/base/parallel.h"
#include "engine/sources/column_names.h"
#include "engine/sources/parquet/estimates.h"
#include "engine/sources/parquet/row_group.h"
#include "engine/types/numeric/numeric.h"

/* A Parquet dataset's details. A piece is a row group, whose number is its `start`. */
typedef struct ParquetTable {
    const DatasetSpec *spec;
    ParquetFile *files;
    Arena **arenas; /* of the footers, one for each lane */
    FieldList columns;
    int **fields; /* for each file and column: the field, or -1 */
} ParquetTable;

static bool read_footer(Context *cx, void *argument, size_t index)
{
    const ParquetTable *table = argument;
    const SourceFile *source = &table->spec->files.items[index];
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    int descriptor = source_file_open(cx, source);
    bool succeeded =
        descriptor >= 0 && footer_read(cx, table->arenas[cx->lane], source, descriptor, &table->files[index]);
    cx->arena = owner;
    arena_free(scratch);
    return succeeded;
}

/* A type that holds the values of both. */
static const Type *common_type(const Type *a, const Type *b)
{
    if (a == b)
        return a;
    if (a->element && b->element)
        return common_type(a->element, b->element)->array;
    if (type_is_integer(a) && type_is_integer(b))
        return a->length > b->length ? a : b;
    if (a->category == 'N' && b->category == 'N')
        return a == &type_numeric || b == &type_numeric ? &type_numeric : &type_float8;
    if ((a == &type_date && b == &type_timestamp) || (a == &type_timestamp && b == &type_date))
        return &type_timestamp;
    return &type_text;
}

/* Writers give a column of nothing but NULLs any type, so it has no say. */
static bool is_all_null(const ParquetFile *file, const SchemaNode *node)
{
    for (size_t i = 0; node_is_leaf(node) && i < file->groups.count; i++) {
        const ColumnChunk *chunk = &file->groups.items[i].chunks[node->first_leaf];
        if (chunk->nulls < chunk->values)
            return false;
    }
    return node_is_leaf(node) && node->repetition == REPETITION_OPTIONAL;
}

static bool match_fields(Context *cx, Dataset *dataset, ParquetTable *table, size_t index, bool *has_values)
{
    const ParquetFile *file = &table->files[index];
    size_t count = file->root.children.count, known = table->columns.count;
    const char **names = NEW_ARRAY(cx->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = file->root.children.items[i].name[0] ? file->root.children.items[i].name : NULL;
    names = column_names_distinct(cx, names, count);
    int *fields = table->fields[index] = column_fields_none(cx->arena, MOST_FILE_COLUMNS + 1);
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t column = file_column_find(table->columns, known, names[i], i, fields);
        if (column < 0 && dataset->spec.declared.count)
            continue;
        if (column < 0 && (column = file_column_add(cx, dataset, &table->columns, names[i])) < 0)
            return false;
        fields[column] = (int)i;
        Field *field = &table->columns.items[column];
        bool has_value = !is_all_null(file, &file->root.children.items[i]);
        if (!dataset->spec.declared.count && (has_value || (size_t)column >= known))
            field->type = has_values[column] ? common_type(field->type, file->types[i]) : file->types[i];
        has_values[column] |= has_value;
    }
    return true;
}

static void report_absent(Context *cx, Dataset *dataset, const ParquetTable *table, size_t column)
{
    for (size_t i = 0; i < dataset->spec.files.count; i++)
        if (table->fields[i][column] >= 0)
            return;
    dataset_add_notice(
        dataset, format(cx, "no file has a column \"%s\", so it is NULL", table->columns.items[column].name), NULL);
}

static bool describe(Context *cx, Dataset *dataset, const DatasetNeeds *needs, SegmentList **kept)
{
    Arena *arena = &dataset->arena;
    size_t file_count = dataset->spec.files.count, lanes = parallel_width(cx);
    ParquetTable *table = MAKE(arena, ParquetTable, &dataset->spec, NEW_ARRAY(arena, ParquetFile, file_count),
                               NEW_ARRAY(arena, Arena *, lanes), fields_copy(arena, dataset->spec.declared),
                               NEW_ARRAY(arena, int *, file_count));
    for (size_t i = 0; i < lanes; i++)
        table->arenas[i] = arena_child(arena);
    if (!parallel_for(cx, file_count, read_footer, table))
        return false;
    bool *has_values = NEW_ARRAY(cx->arena, bool, MOST_FILE_COLUMNS + 1);
    for (size_t i = 0; i < file_count; i++)
        if (!match_fields(cx, dataset, table, i, has_values))
            return false;
    for (size_t i = 0; i < file_count; i++) {
        table->fields[i] = arena_copy(arena, table->fields[i], table->columns.count * sizeof(int));
        for (size_t group = 0; group < table->files[i].groups.count; group++) {
            uint64_t rows = table->files[i].groups.items[group].rows;
            list_push(arena, &dataset->pieces, (Piece){i, group, .rows = rows});
        }
    }
    for (size_t i = 0; i < dataset->spec.declared.count; i++) {
        table->columns.items[i].not_null = false;
        report_absent(cx, dataset, table, i);
    }
    dataset->own_columns = table->columns;
    dataset->has_pieces = true;
    dataset->details = table;
    return true;
}

static PieceReader *open_piece(Context *cx, const Dataset *dataset, size_t index, const int *columns, size_t count)
{
    const ParquetTable *table = dataset->details;
    const Piece *piece = &dataset->pieces.items[index];
    const ParquetFile *file = &table->files[piece->file];
    FieldRequest *requests = NEW_ARRAY(cx->arena, FieldRequest, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = (FieldRequest){table->fields[piece->file][columns[i]], &table->columns.items[columns[i]]};
    int descriptor = source_file_open(cx, file->source);
    return descriptor < 0 ? NULL : row_group_open(cx, file, descriptor, piece->start, requests, count);
}

/* Whether the column's values are the node's as they stand, so that the statistics of one hold for the other. */
static bool is_unchanged(const SchemaNode *node, const Field *column)
{
    const Type *type = column->type;
    if (!node->type || node->repetition == REPETITION_REPEATED)
        return false;
    if (type == &type_numeric && column->typmod != NO_TYPMOD)
        return node->type == type && node->annotation.scale == numeric_typmod_scale(column->typmod) &&
               node->annotation.precision <= numeric_typmod_precision(column->typmod);
    return column->typmod == NO_TYPMOD &&
           (node->type == type || (type_is_integer(node->type) && type_is_integer(type)));
}

/* What a footer says of a column in one piece. */
typedef struct StoredChunk {
    bool is_absent;         /* the file lacks the column, so it is NULL */
    const SchemaNode *leaf; /* with `chunk`, NULL unless its statistics are the column's */
    const ColumnChunk *chunk;
} StoredChunk;

static StoredChunk stored_chunk(const Dataset *dataset, size_t index, size_t column)
{
    const ParquetTable *table = dataset->details;
    const Piece *piece = &dataset->pieces.items[index];
    const ParquetFile *file = &table->files[piece->file];
    int field = table->fields[piece->file][column];
    const SchemaNode *node = field < 0 ? NULL : &file->root.children.items[field];
    if (!node || !is_unchanged(node, &table->columns.items[column]))
        return (StoredChunk){!node};
    return (StoredChunk){false, node, &file->groups.items[piece->start].chunks[node->first_leaf]};
}

static bool may_match(const Dataset *dataset, size_t index, const ScanBound *bound)
{
    StoredChunk stored = stored_chunk(dataset, index, (size_t)bound->column);
    const ColumnChunk *chunk = stored.chunk;
    if (!chunk)
        return !stored.is_absent;
    const Type *type = dataset->own_columns.items[bound->column].type;
    return (bound->low.is_null || chunk->max.is_null || type->compare(type, chunk->max.value, bound->low.value) >= 0) &&
           (bound->high.is_null || chunk->min.is_null || type->compare(type, chunk->min.value, bound->high.value) <= 0);
}

static ColumnStatistics column_statistics(const Dataset *dataset, size_t column)
{
    FooterTotals totals = {0};
    for (size_t i = 0; i < dataset->pieces.count; i++) {
        StoredChunk stored = stored_chunk(dataset, i, column);
        if (stored.chunk)
            footer_totals_add(&totals, stored.leaf, stored.chunk);
        else
            footer_totals_add_rows(&totals, dataset->pieces.items[i].rows, stored.is_absent);
    }
    return footer_totals_statistics(&totals);
}

static void widen_range(const Type *type, Datum *min, Datum *max, const ColumnChunk *chunk)
{
    if (!chunk->min.is_null && (min->is_null || type->compare(type, chunk->min.value, min->value) < 0))
        *min = chunk->min;
    if (!chunk->max.is_null && (max->is_null || type->compare(type, chunk->max.value, max->value) > 0))
        *max = chunk->max;
}

/* A column that is declared narrower than it is stored must be read, since a row may not fit. */
static ColumnSummary summarise(const Dataset *dataset, size_t column)
{
    const Type *type = dataset->own_columns.items[column].type;
    ColumnSummary summary = {DATUM_NULL, DATUM_NULL, true};
    bool has_min = true, has_max = true;
    for (size_t i = 0; i < dataset->pieces.count; i++) {
        StoredChunk stored = stored_chunk(dataset, i, column);
        const ColumnChunk *chunk = stored.chunk;
        if (stored.is_absent)
            continue;
        if (!chunk || chunk->values != dataset->pieces.items[i].rows || stored.leaf->type->length > type->length)
            return (ColumnSummary){DATUM_NULL, DATUM_NULL};
        summary.has_count &= chunk->counts_nulls;
        summary.count += chunk->values - chunk->nulls;
        if (chunk->nulls == chunk->values)
            continue;
        has_min &= chunk->min_is_exact && !chunk->min.is_null;
        has_max &= chunk->max_is_exact && !chunk->max.is_null;
        widen_range(type, &summary.min, &summary.max, chunk);
    }
    summary.min.is_null |= !has_min;
    summary.max.is_null |= !has_max;
    return summary;
}

static bool are_stored_alike(const SchemaNode *a, const SchemaNode *b)
{
    return a->type == b->type && a->physical == b->physical && a->annotation.unit == b->annotation.unit &&
           a->annotation.is_unsigned == b->annotation.is_unsigned && a->annotation.scale == b->annotation.scale &&
           a->annotation.precision == b->annotation.precision && (a->type != &type_float4 || a->length == b->length);
}

bool parquet_column_is_uniform(const Dataset *dataset, size_t column, ParquetColumn *stored)
{
    const ParquetTable *table = dataset->details;
    const char *name = table->columns.items[column].name;
    *stored = (ParquetColumn){NULL, DATUM_NULL, DATUM_NULL};
    for (size_t i = 0; i < dataset->spec.files.count; i++) {
        const ParquetFile *file = &table->files[i];
        const SchemaNode *node =
            table->fields[i][column] < 0 ? NULL : &file->root.children.items[table->fields[i][column]];
        if (!node)
            continue;
        stored->leaf = stored->leaf ? stored->leaf : node;
        if (!node_is_leaf(node) || node->repetition == REPETITION_REPEATED || !file_column_matches(node->name, name) ||
            !are_stored_alike(node, stored->leaf))
            return false;
        for (size_t group = 0; group < file->groups.count; group++)
            widen_range(node->type, &stored->min, &stored->max, &file->groups.items[group].chunks[node->first_leaf]);
    }
    return stored->leaf != NULL;
}

const FileFormat parquet_format = {"parquet", describe, open_piece, may_match, column_statistics, summarise};
