/* Rows in COPY's formats. Each column is rendered, then escaped where it needs that, and the cells are then joined. */
#include "engine/base/cpu.h"
#include "engine/sources/copy/input.h"
#include "engine/sources/json/json_writer.h"
#include "engine/vector/render.h"

/* Whether the text has one of two characters, or a control character from backspace to carriage return. */
KERNEL(bool, has_any_of, (Text text, const char *specials), (text, specials))
{
    const uint8_t a = (uint8_t)specials[0], b = (uint8_t)specials[1], *bytes = (const uint8_t *)text.data;
    uint8_t found = 0;
    for (size_t i = 0; i < text.length; i++)
        found |= (bytes[i] == a) | (bytes[i] == b) | ((uint8_t)(bytes[i] - '\b') <= '\r' - '\b');
    return found;
}

static Text escaped(Arena *arena, const CopyOptions *options, Text text)
{
    static const char letters[] = "btnvfr"; /* for the characters from backspace on */
    char *out = arena_allocate(arena, 2 * text.length), *start = out;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        bool is_control = c >= '\b' && c <= '\r';
        if (is_control || c == '\\' || c == options->delimiter)
            *out++ = '\\';
        *out++ = is_control ? letters[c - '\b'] : c;
    }
    return (Text){start, (size_t)(out - start)};
}

static Text quoted(Arena *arena, const CopyOptions *options, Text text)
{
    char *out = arena_allocate(arena, 2 * text.length + 2), *start = out;
    *out++ = options->quote;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == options->quote || text.data[i] == options->escape)
            *out++ = options->escape;
        *out++ = text.data[i];
    }
    *out++ = options->quote;
    return (Text){start, (size_t)(out - start)};
}

static bool needs_quotes(const CopyOptions *options, Text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == options->delimiter || text.data[i] == options->quote || text.data[i] == '\n' ||
            text.data[i] == '\r')
            return true;
    return false;
}

static Text protect(Arena *arena, const CopyOptions *options, Text text, bool force_quote)
{
    bool is_csv = options->format == COPY_CSV;
    bool is_suspect = has_any_of(text, (char[]){options->delimiter, is_csv ? options->quote : '\\'});
    if (!is_csv)
        return is_suspect ? escaped(arena, options, text) : text;
    bool is_marker = text_equal(text, options->null) || (options->columns.count == 1 && text_equal(text, TEXT("\\.")));
    return force_quote || is_marker || (is_suspect && needs_quotes(options, text)) ? quoted(arena, options, text)
                                                                                   : text;
}

/* Numbers, booleans, dates and times hold none of the usual delimiters and quotes, and never look like NULL. */
static bool needs_protection(const CopyOptions *options, size_t column)
{
    bool is_usual = strchr("\t,;|", options->delimiter) && (!options->quote || options->quote == '"') &&
                    (options->null.length == 0 || text_equal(options->null, TEXT("\\N")));
    const Type *type = options->columns.items[column].type;
    bool is_plain = type_is_integer(type) || type == &type_numeric || type->storage == STORAGE_FLOAT ||
                    type == &type_bool || type->category == 'D';
    return !is_usual || !is_plain || options->force_quote[column];
}

static const Text *text_cells(Context *cx, const CopyOptions *options, size_t column, const Vector *vector, size_t rows)
{
    if (vector->form == VECTOR_DICTIONARY && vector->dictionary->count < rows) {
        Vector values = vector_of_values(vector->type, vector->dictionary->values);
        const Text *distinct = text_cells(cx, options, column, &values, vector->dictionary->count);
        Text *cells = arena_allocate(cx->arena, rows * sizeof(Text));
        for (size_t row = 0; distinct && row < rows; row++)
            cells[row] = vector_is_null(vector, row) ? options->null : distinct[vector_int(vector, row)];
        return distinct ? cells : NULL;
    }
    Text *cells = (Text *)vector_render(cx, vector, rows, false);
    bool protects = needs_protection(options, column);
    for (size_t row = 0; cells && (protects || vector->nulls) && row < rows; row++) {
        if (vector_is_null(vector, row))
            cells[row] = options->null;
        else if (protects)
            cells[row] = protect(cx->arena, options, cells[row], options->force_quote[column]);
    }
    return cells;
}

static char *put_text(char *out, Text text)
{
    return text.length ? mempcpy(out, text.data, text.length) : out;
}

static char *put_big_endian(char *out, int64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *out++ = (char)(value >> 8 * (size - 1 - i));
    return out;
}

static char *put_binary_row(char *out, Batch *batch, const Text *const *cells, size_t width, size_t row)
{
    out = put_big_endian(out, (int64_t)width, 2);
    for (size_t i = 0; i < width; i++) {
        out = put_big_endian(out, vector_is_null(batch_column(batch, i), row) ? -1 : (int64_t)cells[i][row].length, 4);
        out = put_text(out, cells[i][row]);
    }
    return out;
}

/* `leads` has what comes before each cell, and last what ends the row. */
static char *put_row(char *out, const Text *leads, const Text *const *cells, size_t width, size_t row)
{
    for (size_t i = 0; i <= width; i++) {
        if (leads[i].length == 1)
            *out++ = leads[i].data[0];
        else
            out = put_text(out, leads[i]);
        if (i < width)
            out = put_text(out, cells[i][row]);
    }
    return out;
}

static const Text *leads_of(Context *cx, const CopyOptions *options)
{
    if (options->format == COPY_JSON)
        return json_object_leads(cx, options->columns);
    size_t width = options->columns.count;
    Text *leads = NEW_ARRAY(cx->arena, Text, width + 1);
    for (size_t i = 1; i < width; i++)
        leads[i] = (Text){&options->delimiter, 1};
    leads[width] = TEXT("\n");
    return leads;
}

static bool encode_rows(Context *cx, const Charset *charset, size_t count, Vector *rows)
{
    Buffer heap = {cx->arena};
    uint32_t *offsets = arena_lanes(cx->arena, (count + 1) * sizeof(uint32_t));
    offsets[0] = 0;
    for (size_t row = 0; row < count; row++) {
        Text bytes;
        if (!charset_encode(cx, charset, vector_value(rows, row).text, &bytes))
            return false;
        buffer_add_text(&heap, bytes);
        offsets[row + 1] = (uint32_t)heap.length;
    }
    buffer_reserve(&heap, LANE_SLACK);
    rows->data = offsets;
    rows->heap = heap.data;
    return true;
}

bool copy_write_rows(Context *cx, const CopyOptions *options, Batch *batch, Vector *rows)
{
    size_t width = options->columns.count, count = batch->count, bytes = 0;
    bool is_binary = options->format == COPY_BINARY;
    const Text **cells = NEW_ARRAY(cx->arena, const Text *, width), *leads = leads_of(cx, options);
    for (size_t i = 0; i < width; i++) {
        const Vector *vector = batch_column(batch, i);
        cells[i] = is_binary                      ? vector_render_in(cx, options->binary_charset, vector, count, true)
                   : options->format == COPY_JSON ? json_render(cx, vector, count)
                                                  : text_cells(cx, options, i, vector, count);
        if (!cells[i])
            return false;
        for (size_t row = 0; row < count; row++)
            bytes += cells[i][row].length;
    }
    for (size_t i = 0; i <= width; i++)
        bytes += count * (is_binary ? sizeof(int32_t) : leads[i].length);
    if (bytes > INT32_MAX)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "rows are too long for COPY");
    char *heap = arena_lanes(cx->arena, bytes), *out = heap;
    uint32_t *offsets = arena_lanes(cx->arena, (count + 1) * sizeof(uint32_t));
    offsets[0] = 0;
    for (size_t row = 0; row < count; row++) {
        out = is_binary ? put_binary_row(out, batch, cells, width, row) : put_row(out, leads, cells, width, row);
        offsets[row + 1] = (uint32_t)(out - heap);
    }
    *rows = (Vector){&type_bytea, VECTOR_PACKED, sizeof(uint32_t), .data = offsets, .heap = heap};
    return !options->charset || encode_rows(cx, options->charset, count, rows);
}

bool copy_write_header(Context *cx, const CopyOptions *options, Buffer *out)
{
    if (options->format == COPY_BINARY) {
        buffer_add_text(out, COPY_SIGNATURE);
        buffer_add_big_endian(out, 0, sizeof(uint64_t)); /* no flags, and no extension */
    }
    if (!options->header)
        return true;
    Buffer line = {cx->arena};
    for (size_t i = 0; i < options->columns.count; i++) {
        buffer_add(&line, &options->delimiter, i > 0);
        buffer_add_text(&line, protect(cx->arena, options, text_of(options->columns.items[i].name), false));
    }
    buffer_add_char(&line, '\n');
    Text bytes;
    if (!charset_encode(cx, options->charset, buffer_text(&line), &bytes))
        return false;
    buffer_add_text(out, bytes);
    return true;
}

Batch *copy_encode_rows(Context *cx, const CopyOptions *options, Batch *rows)
{
    Vector lines;
    if (!copy_write_rows(cx, options, rows, &lines))
        return NULL;
    Batch *encoded = batch_create(cx->arena, rows->count, 1);
    batch_set(encoded, 0, lines);
    return encoded;
}

void copy_write_trailer(const CopyOptions *options, Buffer *out)
{
    if (options->format == COPY_BINARY)
        buffer_add_big_endian(out, UINT16_MAX, sizeof(uint16_t));
}
