/* A numeric's scale, and whether arrays are plain lists, are known only from the values. So a table that has such
 * columns is held in memory for as long as that is cheap, and its layout is chosen from what has come by then. */
#include "engine/sources/parquet/writer.h"
#include "engine/base/memory.h"
#include "engine/sources/column_names.h"
#include "engine/sources/parquet/codecs.h"
#include "engine/sources/parquet/file_output.h"
#include "engine/vector/segment_builder.h"

struct ParquetWriter {
    Arena *arena, *building; /* the second holds the builder */
    FileOutput output;
    FieldList columns;
    SegmentBuilder *builder;
    size_t building_rows;
    Arena *holding; /* of the segments that wait for the layout */
    SegmentList held;
    size_t held_bytes, most_held_bytes;
};

ParquetWriter *parquet_writer_create(Context *cx, int descriptor, const char *name, FieldList columns,
                                     const char *compression)
{
    ParquetWriter *writer = MAKE(cx->arena, ParquetWriter, cx->arena, arena_child(cx->arena),
                                 {descriptor, name, CODEC_SNAPPY, .width = columns.count, .groups = {cx->arena}},
                                 fields_copy(cx->arena, columns), .holding = arena_child(cx->arena));
    if (compression && !codec_named(compression, &writer->output.codec))
        return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "Parquet compression \"%s\" not recognized",
                         compression);
    const char **names = NEW_ARRAY(cx->arena, const char *, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        names[i] = writer->columns.items[i].name;
    names = column_names_distinct(cx, names, columns.count);
    for (size_t i = 0; i < columns.count; i++) {
        const Field *column = &columns.items[i];
        writer->columns.items[i].name = names[i];
        if (column->type->element || (column->type == &type_numeric && column->typmod == NO_TYPMOD))
            writer->most_held_bytes = memory_limit() / 4;
    }
    return writer;
}

static bool check_layouts(const ParquetWriter *writer, Context *cx)
{
    for (size_t i = 0; i < writer->held.count; i++)
        for (size_t c = 0; c < writer->columns.count; c++)
            if (!layout_holds(&writer->output.layouts[c], writer->held.items[i]->columns[c]))
                return error_set(cx, SQLSTATE_DATA_EXCEPTION,
                                 .message = format(
                                     cx, "a value of column \"%s\" does not fit the Parquet type of the rows before it",
                                     writer->columns.items[c].name),
                                 .hint = "Cast the column to numeric(precision, scale), or to text.");
    return true;
}

static bool write_held(ParquetWriter *writer, Context *cx, bool is_last)
{
    Arena *owner = cx->arena;
    cx->arena = writer->arena;
    if (!writer->output.layouts)
        writer->output.layouts = layouts_choose(cx, writer->columns, &(LayoutBasis){writer->held, is_last});
    cx->arena = writer->holding;
    bool succeeded = check_layouts(writer, cx) && file_output_add(cx, &writer->output, writer->held);
    cx->arena = owner;
    arena_free(writer->holding);
    writer->held = (SegmentList){0};
    writer->held_bytes = writer->most_held_bytes = 0;
    return succeeded;
}

static bool hold_built(ParquetWriter *writer, Context *cx)
{
    SegmentList built = {0};
    Arena *owner = cx->arena;
    cx->arena = writer->holding;
    bool succeeded = !writer->builder || segment_builder_finish(writer->builder, cx, &built);
    cx->arena = owner;
    for (size_t i = 0; i < built.count; i++) {
        list_push(writer->holding, &writer->held, built.items[i]);
        for (size_t c = 0; c < writer->columns.count; c++)
            writer->held_bytes += chunk_bytes(built.items[i]->columns[c]);
    }
    arena_free(writer->building);
    writer->builder = NULL;
    writer->building_rows = 0;
    return succeeded;
}

bool parquet_writer_add(ParquetWriter *writer, Context *cx, Batch *rows)
{
    enum { MOST_BUILDING_VALUES = 64 * SEGMENT_ROWS };
    size_t most_rows =
        MAX(MIN(MOST_BUILDING_VALUES / MAX(writer->columns.count, 1) / SEGMENT_ROWS, 4), 1) * SEGMENT_ROWS;
    if (writer->building_rows + rows->count > most_rows &&
        (!hold_built(writer, cx) || (writer->held_bytes >= writer->most_held_bytes && !write_held(writer, cx, false))))
        return false;
    if (!writer->builder) {
        Context building = context_fork(cx, writer->building);
        writer->builder = segment_builder_create(&building, writer->columns);
    }
    segment_builder_add(writer->builder, cx, rows, 0);
    writer->building_rows += rows->count;
    return true;
}

bool parquet_writer_finish(ParquetWriter *writer, Context *cx)
{
    return hold_built(writer, cx) && write_held(writer, cx, true) && file_output_finish(cx, &writer->output);
}
