#include "engine/sources/parquet/file_output.h"
#include "engine/base/parallel.h"
#include "engine/sources/new_file.h"
#include "engine/sources/parquet/chunk_writer.h"

static bool write_bytes(Context *cx, FileOutput *output, Text bytes)
{
    if (output->offset == 0) {
        output->offset = strlen(PARQUET_MAGIC);
        if (!descriptor_write(cx, output->descriptor, output->name, TEXT(PARQUET_MAGIC)))
            return false;
    }
    output->offset += bytes.length;
    return descriptor_write(cx, output->descriptor, output->name, bytes);
}

/* Segments that are encoded side by side. */
typedef struct Wave {
    const FileOutput *output;
    const Segment *const *segments;
    EncodedChunk *chunks;
} Wave;

/* Text forms are written alike in every session. */
static bool encode_chunk(Context *cx, void *argument, size_t index)
{
    const Wave *wave = argument;
    const FileOutput *output = wave->output;
    const ColumnLayout *layout = &output->layouts[index % output->width];
    const Chunk *chunk = wave->segments[index / output->width]->columns[index % output->width];
    Context scratch = context_fork(cx, arena_child(cx->arena));
    scratch.formatting = NULL;
    bool succeeded = chunk_encode(&scratch, cx->arena, layout, output->codec, chunk, &wave->chunks[index]) ||
                     error_store(cx, &scratch.error);
    arena_free(scratch.arena);
    return succeeded;
}

static void describe_chunk(ThriftWriter *writer, const FileOutput *output, const ColumnLayout *layout,
                           const EncodedChunk *chunk)
{
    int64_t start = (int64_t)(output->offset - chunk->bytes.length);
    thrift_begin(writer, THRIFT_ELEMENT);
    thrift_put_int(writer, CHUNK_OFFSET, THRIFT_I64, 0);
    thrift_begin(writer, CHUNK_DETAILS);
    thrift_put_int(writer, DETAILS_TYPE, THRIFT_I32, layout->leaf->physical);
    static const Encoding encodings[] = {ENCODING_PLAIN, ENCODING_RLE, ENCODING_RLE_DICTIONARY};
    size_t encoding_count = COUNT_OF(encodings) - !chunk->dictionary_bytes;
    thrift_put_list(writer, DETAILS_ENCODINGS, THRIFT_I32, encoding_count);
    for (size_t i = 0; i < encoding_count; i++)
        thrift_put_int(writer, THRIFT_ELEMENT, THRIFT_I32, encodings[i]);
    thrift_put_list(writer, DETAILS_PATH, THRIFT_BINARY, layout->leaf->definition_level);
    for (const SchemaNode *node = &layout->node; node; node = node->children.items)
        thrift_put_bytes(writer, THRIFT_ELEMENT, text_of(node->name));
    thrift_put_int(writer, DETAILS_CODEC, THRIFT_I32, output->codec);
    thrift_put_int(writer, DETAILS_VALUES, THRIFT_I64, (int64_t)chunk->entries);
    thrift_put_int(writer, DETAILS_PLAIN_BYTES, THRIFT_I64, (int64_t)chunk->plain_bytes);
    thrift_put_int(writer, DETAILS_STORED_BYTES, THRIFT_I64, (int64_t)chunk->bytes.length);
    thrift_put_int(writer, DETAILS_DATA_OFFSET, THRIFT_I64, start + (int64_t)chunk->dictionary_bytes);
    if (chunk->dictionary_bytes)
        thrift_put_int(writer, DETAILS_DICTIONARY_OFFSET, THRIFT_I64, start);
    thrift_begin(writer, DETAILS_STATISTICS);
    thrift_put_int(writer, STATISTICS_NULLS, THRIFT_I64, (int64_t)chunk->null_count);
    if (chunk->min.data) {
        thrift_put_bytes(writer, STATISTICS_MAX, chunk->max);
        thrift_put_bytes(writer, STATISTICS_MIN, chunk->min);
        thrift_put_bool(writer, STATISTICS_MAX_IS_EXACT, true);
        thrift_put_bool(writer, STATISTICS_MIN_IS_EXACT, true);
    }
    thrift_end(writer);
    thrift_end(writer);
    thrift_end(writer);
}

static bool write_group(Context *cx, FileOutput *output, size_t rows, const EncodedChunk *chunks)
{
    ThriftWriter writer = {&output->groups};
    size_t plain_bytes = 0;
    thrift_begin(&writer, THRIFT_ELEMENT);
    thrift_put_list(&writer, GROUP_CHUNKS, THRIFT_STRUCT, output->width);
    for (size_t i = 0; i < output->width; i++) {
        if (!write_bytes(cx, output, chunks[i].bytes))
            return false;
        describe_chunk(&writer, output, &output->layouts[i], &chunks[i]);
        plain_bytes += chunks[i].plain_bytes;
    }
    thrift_put_int(&writer, GROUP_BYTES, THRIFT_I64, (int64_t)plain_bytes);
    thrift_put_int(&writer, GROUP_ROWS, THRIFT_I64, (int64_t)rows);
    thrift_end(&writer);
    output->group_count++;
    output->rows += rows;
    return true;
}

bool file_output_add(Context *cx, FileOutput *output, SegmentList segments)
{
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    bool succeeded = true;
    for (size_t first = 0, count; succeeded && first < segments.count; first += count) {
        count = MIN(segments.count - first, 2 * parallel_width(cx));
        Wave wave = {output, segments.items + first, NEW_ARRAY(scratch, EncodedChunk, count * output->width)};
        succeeded = parallel_for(cx, count * output->width, encode_chunk, &wave);
        for (size_t i = 0; succeeded && i < count; i++)
            succeeded = write_group(cx, output, wave.segments[i]->rows, wave.chunks + i * output->width);
        arena_free(scratch);
    }
    cx->arena = owner;
    return succeeded;
}

static void put_schema(ThriftWriter *writer, const FileOutput *output)
{
    size_t elements = 1;
    for (size_t i = 0; i < output->width; i++)
        elements += output->layouts[i].leaf->definition_level; /* every node on the way is optional or repeated */
    thrift_put_list(writer, FOOTER_SCHEMA, THRIFT_STRUCT, elements);
    schema_write_node(writer, &(SchemaNode){"schema", .children.count = output->width}, true);
    for (size_t i = 0; i < output->width; i++)
        for (const SchemaNode *node = &output->layouts[i].node; node; node = node->children.items)
            schema_write_node(writer, node, false);
}

static void put_type_notes(Context *cx, ThriftWriter *writer, const FileOutput *output)
{
    size_t count = 0;
    for (size_t i = 0; i < output->width; i++)
        count += output->layouts[i].method != WRITE_NATIVE;
    thrift_put_list(writer, FOOTER_PAIRS, THRIFT_STRUCT, count);
    for (const ColumnLayout *layout = output->layouts; layout < output->layouts + output->width; layout++) {
        if (layout->method == WRITE_NATIVE)
            continue;
        thrift_begin(writer, THRIFT_ELEMENT);
        thrift_put_bytes(writer, PAIR_KEY, text_of(format(cx, PARQUET_TYPE_KEY "%s", layout->column->name)));
        thrift_put_bytes(writer, PAIR_VALUE, text_of(layout->column->type->name));
        thrift_end(writer);
    }
}

bool file_output_finish(Context *cx, FileOutput *output)
{
    Buffer footer = {cx->arena};
    ThriftWriter writer = {&footer};
    thrift_begin(&writer, THRIFT_ELEMENT);
    thrift_put_int(&writer, FOOTER_VERSION, THRIFT_I32, 1);
    put_schema(&writer, output);
    thrift_put_int(&writer, FOOTER_ROWS, THRIFT_I64, (int64_t)output->rows);
    thrift_put_list(&writer, FOOTER_GROUPS, THRIFT_STRUCT, output->group_count);
    buffer_add_text(&footer, buffer_text(&output->groups));
    put_type_notes(cx, &writer, output);
    thrift_put_bytes(&writer, FOOTER_CREATOR, TEXT("Catalpa"));
    thrift_put_list(&writer, FOOTER_ORDERS, THRIFT_STRUCT, output->width);
    for (size_t i = 0; i < output->width; i++) {
        thrift_begin(&writer, THRIFT_ELEMENT);
        thrift_put_empty(&writer, ORDER_OF_TYPE);
        thrift_end(&writer);
    }
    thrift_end(&writer);
    buffer_add(&footer, &(uint32_t){(uint32_t)footer.length}, sizeof(uint32_t));
    buffer_add_string(&footer, PARQUET_MAGIC);
    return write_bytes(cx, output, buffer_text(&footer));
}
