#include "engine/sources/parquet/row_group.h"
#include "engine/sources/parquet/nested.h"
#include "engine/sources/parquet/stored_form.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "engine/vector/column_builder.h"
#include "engine/vector/render.h"

typedef struct FieldReader {
    FieldRequest request;
    const SchemaNode *node; /* NULL for a column of NULLs */
    LeafReader *leaves;
} FieldReader;

typedef struct GroupReader {
    PieceReader pieces;
    const ParquetFile *file;
    int descriptor;
    uint64_t rows_left;
    FieldReader *fields;
    size_t count;
} GroupReader;

/* Whether the vector's values are, as they stand, values of the column. */
static bool needs_only_relabelling(const Vector *vector, const Field *column)
{
    const Type *from = vector->type, *to = column->type;
    if (type_is_integer(from) && type_is_integer(to))
        return integer_type_holds(to, vector->min) && integer_type_holds(to, vector->max);
    if (from == &type_numeric && to == from && column->typmod != NO_TYPMOD) {
        int64_t limit = powers_of_ten[MIN(numeric_typmod_precision(column->typmod), INT64_DIGITS)];
        return vector->form == VECTOR_INT && vector->scale == numeric_typmod_scale(column->typmod) &&
               vector->min > -limit && vector->max < limit;
    }
    return column->typmod == NO_TYPMOD &&
           (from == to || (from == &type_text && to == &type_varchar) || (from == &type_float4 && to == &type_float8) ||
            (type_is_integer(from) && to == &type_numeric));
}

/* Any other conversion goes through text, as reading a CSV file with declared columns would. */
static bool convert(Context *cx, const FieldRequest *request, size_t rows, Vector *vector)
{
    const Field *column = request->column;
    bool is_bytes = vector->type == &type_bytea && column->type != &type_bytea;
    if (request->is_stored ? !is_bytes : needs_only_relabelling(vector, column)) {
        vector->type = column->type;
        return true;
    }
    bool is_untagged_text = is_bytes && column->type->category == 'S';
    const Text *cells = vector_render(cx, vector, rows, is_bytes && (request->is_stored || is_untagged_text));
    Value *values = NEW_ARRAY(cx->arena, Value, rows);
    for (size_t row = 0; cells && row < rows; row++) {
        if (vector_is_null(vector, row))
            continue;
        if (request->is_stored ? !stored_form_read(cx, column->type, cells[row], &values[row])
                               : !(is_untagged_text ? receive_as_text : column->type->input)(
                                     cx, column->type, column->typmod, cells[row], &values[row]))
            return false;
    }
    *vector = vector_from_values(cx->arena, column->type, values, vector->nulls, rows);
    return cells != NULL;
}

/* Sets *rows to how many the vector has, which is no more than it was. */
static bool read_vector(Context *cx, const FieldReader *field, size_t *rows, Vector *vector)
{
    LeafReader *leaf = field->leaves;
    if (!node_is_leaf(field->node) || field->node->repetition == REPETITION_REPEATED)
        return nested_read(cx, field->node, leaf, *rows, vector);
    if (!leaf_reader_fill(cx, leaf))
        return false;
    *rows = MIN(*rows, leaf->entries - leaf->next);
    assert(*rows > 0); /* the footer has no chunk with fewer values than rows */
    *vector = vector_slice(&leaf->values, leaf->next);
    leaf->next += *rows;
    return true;
}

/* Values that become text are written alike for every session. */
static bool read_field(const GroupReader *reader, Context *cx, const FieldReader *field, size_t rows,
                       ColumnBuilder *builder, Arena *scratch)
{
    for (size_t some; rows > 0; rows -= some) {
        arena_reset(scratch);
        Context batch = context_fork(cx, scratch);
        batch.formatting = NULL;
        some = MIN(rows, (size_t)BATCH_ROWS);
        Vector vector;
        if (!read_vector(&batch, field, &some, &vector))
            return error_store(cx, &batch.error);
        if (!convert(&batch, &field->request, some, &vector)) {
            batch.error.message = format(cx, "%s (file \"%s\", column \"%s\")", batch.error.message,
                                         reader->file->source->name, field->node->name);
            return error_store(cx, &batch.error);
        }
        column_builder_add(builder, &vector, some);
    }
    return true;
}

static bool read_segment(PieceReader *pieces, Context *cx, const Chunk **chunks, size_t *rows)
{
    GroupReader *reader = (GroupReader *)pieces;
    *rows = reader->rows_left ? divide_up(reader->rows_left, divide_up(reader->rows_left, SEGMENT_ROWS)) : 0;
    reader->rows_left -= *rows;
    Arena *scratch = arena_child(cx->arena);
    bool succeeded = context_check(cx);
    for (size_t i = 0; succeeded && *rows > 0 && i < reader->count; i++) {
        const FieldReader *field = &reader->fields[i];
        ColumnBuilder *builder = column_builder_create(scratch, cx->arena, field->request.column->type, *rows);
        if (!field->node)
            column_builder_add_nulls(builder, *rows);
        succeeded = !field->node || read_field(reader, cx, field, *rows, builder, arena_child(scratch));
        chunks[i] = succeeded ? column_builder_finish(builder).items[0] : NULL;
        arena_free(scratch);
    }
    return succeeded && source_file_check(cx, reader->file->source, reader->descriptor);
}

PieceReader *row_group_open(Context *cx, const ParquetFile *file, int descriptor, size_t group,
                            const FieldRequest *requests, size_t count)
{
    GroupReader *reader = MAKE(cx->arena, GroupReader, {read_segment}, file, descriptor, file->groups.items[group].rows,
                               NEW_ARRAY(cx->arena, FieldReader, count), count);
    for (size_t i = 0; i < count; i++) {
        const SchemaNode *node = requests[i].field >= 0 ? &file->root.children.items[requests[i].field] : NULL;
        reader->fields[i] =
            (FieldReader){requests[i], node, node ? NEW_ARRAY(cx->arena, LeafReader, node->leaf_count) : NULL};
        for (size_t leaf = 0; node && leaf < node->leaf_count; leaf++)
            reader->fields[i].leaves[leaf] =
                leaf_reader_make(cx->arena, file, descriptor, group, node->first_leaf + leaf);
    }
    return &reader->pieces;
}
