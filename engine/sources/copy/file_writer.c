#include "engine/sources/compression.h"
#include "engine/sources/copy.h"
#include "engine/sources/new_file.h"
#include "engine/sources/parquet/writer.h"

struct FileWriter {
    CopyOptions options;
    NewFile *file;
    Compression compression;
    ParquetWriter *parquet;
};

static bool write_member(const FileWriter *writer, Context *cx, Text plain)
{
    return descriptor_write(cx, writer->file->descriptor, writer->file->path,
                            compress_member(cx->arena, writer->compression, plain));
}

FileWriter *file_writer_open(Context *cx, const CopyOptions *options, const char *path)
{
    FileWriter *writer = MAKE(cx->arena, FileWriter, *options, new_file_create(cx, path), COMPRESSION_DETECT);
    if (!writer->file)
        return NULL;
    if (options->format == COPY_PARQUET) {
        writer->parquet =
            parquet_writer_create(cx, writer->file->descriptor, path, options->columns, options->compression);
        return writer->parquet ? writer : NULL;
    }
    if (options->compression && !compression_named(options->compression, &writer->compression))
        return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "COPY compression \"%s\" not recognized",
                         options->compression);
    if (writer->compression == COMPRESSION_DETECT)
        writer->compression = compression_of_name(path);
    Buffer header = {cx->arena};
    return copy_write_header(cx, options, &header) && write_member(writer, cx, buffer_text(&header)) ? writer : NULL;
}

/* All the bytes go in the first row, compressed as a member of their own. */
Batch *file_writer_encode(const FileWriter *writer, Context *cx, Batch *rows)
{
    if (writer->parquet)
        return batch_copy(cx->arena, rows);
    Vector lines;
    if (!copy_write_rows(cx, &writer->options, rows, &lines))
        return NULL;
    Value *members = NEW_ARRAY(cx->arena, Value, rows->count + LANE_SLACK / sizeof(Value));
    members[0].text = compress_member(cx->arena, writer->compression,
                                      (Text){lines.heap, ((const uint32_t *)lines.data)[rows->count]});
    Batch *encoded = batch_create(cx->arena, rows->count, 1);
    batch_set(encoded, 0, vector_of_values(&type_bytea, members));
    return encoded;
}

bool file_writer_add(FileWriter *writer, Context *cx, Batch *encoded)
{
    if (writer->parquet)
        return parquet_writer_add(writer->parquet, cx, encoded);
    const Vector *members = batch_column(encoded, 0);
    for (size_t row = 0; row < encoded->count; row++)
        if (!descriptor_write(cx, writer->file->descriptor, writer->file->path, vector_value(members, row).text))
            return false;
    return true;
}

bool file_writer_finish(FileWriter *writer, Context *cx)
{
    Buffer trailer = {cx->arena};
    copy_write_trailer(&writer->options, &trailer);
    if (writer->parquet ? !parquet_writer_finish(writer->parquet, cx)
                        : trailer.length && !write_member(writer, cx, buffer_text(&trailer)))
        return false;
    return new_file_publish(cx, writer->file);
}
