/* Where COPY FROM's bytes come from. */
#include "engine/plan/scan_reader.h"
#include "engine/sources/copy/input.h"
#include "engine/sources/source.h"
#include "engine/sources/window.h"
#include "engine/types/utf8.h"

/* A JSON or Parquet file, which is read as a table with the columns declared. */
typedef struct TableRows {
    ScanReader reader;
    size_t part, row;
} TableRows;

struct CopyReader {
    CopyInput input;
    Arena *batch_arena;
    Buffer bytes;   /* a margin, then what has been consumed, then input.data */
    Buffer encoded; /* fed, but still in the charset */
    bool has_ended;
    TextRows *text;
    BinaryRows binary;
    Window *file; /* optional */
    TableRows table;
};

bool copy_input_blame(Context *cx, const CopyInput *input, size_t ahead, const char *column, const Text *text)
{
    enum { MOST_SHOWN = 100 };
    Buffer where = {cx->arena};
    buffer_printf(&where, "COPY %s, line %llu", input->table, (unsigned long long)(input->lines + ahead + 1));
    if (column)
        buffer_printf(&where, ", column %s", column);
    if (text) {
        size_t shown = utf8_valid_prefix((Text){text->data, MIN(text->length, MOST_SHOWN)});
        buffer_printf(&where, ": \"%.*s%s\"", (int)shown, text->data, shown < text->length ? "..." : "");
    }
    Error error = cx->error;
    error.where = buffer_string(&where);
    return error_store(cx, &error);
}

static CopyReader *reader_create(Context *cx, const CopyOptions *options, const char *table)
{
    CopyReader *reader = MAKE(cx->arena, CopyReader, {*options, arena_string(cx->arena, table)}, arena_child(cx->arena),
                              {cx->arena}, {cx->arena});
    reader->input.data =
        (char *)memset(buffer_reserve(&reader->bytes, 2 * WINDOW_MARGIN), 0, 2 * WINDOW_MARGIN) + WINDOW_MARGIN;
    reader->text = options->format <= COPY_CSV ? text_rows_create(cx->arena, options) : NULL;
    return reader;
}

CopyReader *copy_reader_create(Context *cx, const CopyOptions *options, const char *table)
{
    if (options->format > COPY_BINARY)
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "COPY FROM in this format needs a file on the server");
    return reader_create(cx, options, table);
}

static bool open_as_table(CopyReader *reader, Context *cx, const char *path)
{
    const CopyOptions *options = &reader->input.options;
    SourceOption given[] = {{"path", path}, {"encoding", options->charset ? options->charset->name : NULL}};
    const Relation *relation = file_relation_create(cx, &(FileTable){options->format == COPY_JSON ? "json" : "parquet",
                                                                     {given, options->charset ? 2 : 1},
                                                                     options->columns});
    int *columns = NEW_ARRAY(cx->arena, int, options->columns.count);
    for (size_t i = 0; i < options->columns.count; i++)
        columns[i] = (int)i;
    RelationScan *scan =
        relation ? relation->kind->open(cx, relation, &(ScanRequest){columns, options->columns.count}) : NULL;
    if (scan)
        reader->table.reader = scan_reader_of_all(cx->arena, scan);
    return scan != NULL;
}

CopyReader *copy_reader_open(Context *cx, const CopyOptions *options, const char *table, const char *path)
{
    CopyReader *reader = reader_create(cx, options, table);
    if (options->format > COPY_BINARY)
        return open_as_table(reader, cx, path) ? reader : NULL;
    Content content = {source_file_find(cx, path)};
    reader->file = NEW(cx->arena, Window);
    if (!content.file || !content_detect(cx, &content) || !window_open(cx, reader->file, &content, 0, WINDOW_BYTES))
        return NULL;
    if (content.encoding)
        reader->input.options.charset = NULL;
    return reader;
}

static void append(CopyReader *reader, Text more)
{
    CopyInput *input = &reader->input;
    Buffer *bytes = &reader->bytes;
    if (input->data > bytes->data + WINDOW_MARGIN)
        memmove(bytes->data + WINDOW_MARGIN, input->data, input->length);
    bytes->length = WINDOW_MARGIN + input->length;
    buffer_add_text(bytes, more);
    memset(buffer_reserve(bytes, WINDOW_MARGIN), 0, WINDOW_MARGIN);
    input->data = bytes->data + WINDOW_MARGIN;
    input->length += more.length;
}

void copy_reader_feed(CopyReader *reader, Text bytes)
{
    if (reader->input.options.charset)
        buffer_add_text(&reader->encoded, bytes);
    else
        append(reader, bytes);
}

void copy_reader_end(CopyReader *reader)
{
    reader->has_ended = true;
}

/* Converts whole lines: in no charset is a line feed part of another character. */
static bool decode_lines(CopyReader *reader, Context *cx)
{
    Buffer *encoded = &reader->encoded;
    const char *last = encoded->length ? memrchr(encoded->data, '\n', encoded->length) : NULL;
    size_t length = reader->has_ended ? encoded->length : last ? (size_t)(last - encoded->data) + 1 : 0;
    Text text;
    if (length == 0)
        return true;
    if (!charset_decode(cx, reader->input.options.charset, (Text){encoded->data, length}, &text))
        return false;
    append(reader, text);
    memmove(encoded->data, encoded->data + length, encoded->length -= length);
    return true;
}

static bool next_from_input(CopyReader *reader, Context *cx, Batch **batch)
{
    CopyInput *input = &reader->input;
    if (!input->at_end && !decode_lines(reader, cx))
        return false;
    input->at_end = reader->has_ended;
    return reader->text ? text_rows_next(reader->text, cx, input, batch)
                        : binary_rows_next(&reader->binary, cx, input, batch);
}

/* Feeds at least as much as is waiting, so that a long row is not scanned over and over. */
static bool feed_from_file(CopyReader *reader, Context *cx)
{
    Window *file = reader->file;
    for (size_t wanted = reader->input.length, fed = 0; fed <= wanted && !reader->has_ended;) {
        copy_reader_feed(reader, (Text){file->data, file->length});
        fed += file->length;
        reader->has_ended = file->at_end;
        if (!window_check(cx, file) || !window_advance(cx, file, file->length))
            return false;
    }
    return true;
}

static bool next_from_table(TableRows *table, Context *cx, size_t width, Batch **batch)
{
    while (table->part == table->reader.parts.count) {
        if (!scan_reader_has_more(&table->reader))
            return true;
        table->part = 0;
        if (!scan_reader_next(&table->reader, cx))
            return false;
    }
    const Segment *segment = table->reader.parts.items[table->part].segment;
    *batch = batch_create(cx->arena, MIN(segment->rows - table->row, (size_t)BATCH_ROWS), width);
    for (size_t i = 0; i < width; i++)
        batch_set(*batch, i, vector_slice(&segment->columns[i]->vector, table->row));
    table->row = (table->row + (*batch)->count) % segment->rows;
    table->part += table->row == 0;
    return true;
}

static bool next_batch(CopyReader *reader, Context *cx, Batch **batch)
{
    if (reader->table.reader.scan)
        return next_from_table(&reader->table, cx, reader->input.options.columns.count, batch);
    while (next_from_input(reader, cx, batch)) {
        if (*batch || !reader->file || reader->has_ended)
            return true;
        if (!feed_from_file(reader, cx))
            return false;
    }
    return false;
}

bool copy_reader_next(CopyReader *reader, Context *cx, Batch **batch)
{
    *batch = NULL;
    arena_reset(reader->batch_arena);
    Arena *owner = cx->arena;
    cx->arena = reader->batch_arena;
    bool succeeded = next_batch(reader, cx, batch);
    cx->arena = owner;
    return succeeded;
}
