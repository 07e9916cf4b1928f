#include "engine/sources/parquet/segments.h"
#include "engine/base/parallel.h"
#include "engine/sources/parquet/file_output.h"
#include "engine/sources/parquet/row_group.h"
#include "engine/vector/segment_builder.h"

bool parquet_write_segments(Context *cx, int descriptor, FieldList columns, SegmentList rows)
{
    FileOutput output = {descriptor,    "of a stored table",
                         CODEC_LZ4_RAW, layouts_choose(cx, columns, &(LayoutBasis){rows, true, true}),
                         columns.count, {cx->arena}};
    return file_output_add(cx, &output, rows) && file_output_finish(cx, &output);
}

typedef struct Loading {
    ParquetFile file;
    int descriptor;
    FieldRequest *requests;
    size_t width;
    SegmentList segments; /* one for each row group */
} Loading;

static bool load_group(Context *cx, void *argument, size_t index)
{
    const Loading *loading = argument;
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    PieceReader *reader =
        row_group_open(cx, &loading->file, loading->descriptor, index, loading->requests, loading->width);
    const Chunk **chunks = NEW_ARRAY(scratch, const Chunk *, loading->width);
    size_t rows;
    bool succeeded = reader->next(reader, cx, chunks, &rows);
    if (succeeded)
        loading->segments.items[index] = segment_create_paging(cx, owner, rows, chunks, loading->width);
    cx->arena = owner;
    arena_free(scratch);
    return succeeded;
}

bool parquet_read_segments(Context *cx, int descriptor, const char *path, FieldList columns, SegmentList *rows)
{
    SourceFile source;
    Loading loading = {.descriptor = descriptor, NEW_ARRAY(cx->arena, FieldRequest, columns.count), columns.count};
    if (!source_file_of_descriptor(cx, descriptor, path, &source) ||
        !footer_read(cx, cx->arena, &source, descriptor, &loading.file))
        return false;
    size_t groups = loading.file.groups.count;
    bool is_ours = loading.file.root.children.count == columns.count;
    for (size_t i = 0; i < groups; i++)
        is_ours &= loading.file.groups.items[i].rows <= SEGMENT_ROWS;
    if (!is_ours)
        return fail_corrupt(cx, &source, "the shape of its table");
    for (size_t i = 0; i < columns.count; i++)
        loading.requests[i] = (FieldRequest){(int)i, &columns.items[i], true};
    *rows = loading.segments = (SegmentList){NEW_ARRAY(cx->arena, const Segment *, groups), groups};
    return parallel_for(cx, groups, load_group, &loading) && segments_share_dictionaries(cx, columns.count, rows);
}
