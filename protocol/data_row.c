#include "protocol/data_row.h"
#include "engine/base/bytes.h"
#include "engine/vector/render.h"
#include <endian.h>

enum { LENGTH_SIZE = 4, HEADER_SIZE = 1 + LENGTH_SIZE + 2 };

typedef struct DataRowEncoder {
    RowEncoder base;
    const bool *binary;
    const Charset *charset;
} DataRowEncoder;

typedef struct Cells {
    const Text *bytes;
    const uint8_t *nulls;
} Cells;

static bool render_column(const DataRowEncoder *encoder, Context *cx, Batch *rows, size_t column, Cells *cells)
{
    const Vector *vector = batch_column(rows, column);
    bool binary = encoder->binary && encoder->binary[column];
    *cells = (Cells){vector_render_in(cx, encoder->charset, vector, rows->count, binary), vector->nulls};
    return cells->bytes != NULL;
}

INLINE char *put_length(char *out, uint32_t length)
{
    length = htobe32(length);
    memcpy(out, &length, LENGTH_SIZE);
    return out + LENGTH_SIZE;
}

static char *put_row(char *out, const Cells *columns, size_t width, size_t row)
{
    char *start = out;
    out += HEADER_SIZE;
    for (const Cells *cells = columns; cells < columns + width; cells++) {
        Text bytes = cells->bytes[row];
        bool is_null = cells->nulls && cells->nulls[row];
        out = put_bytes(put_length(out, is_null ? UINT32_MAX : (uint32_t)bytes.length), bytes);
    }
    uint16_t count = htobe16((uint16_t)width);
    *start = 'D';
    memcpy(put_length(start + 1, (uint32_t)(out - start - 1)), &count, sizeof(count));
    return out;
}

static Batch *encode(const RowEncoder *base, Context *cx, Batch *rows)
{
    const DataRowEncoder *encoder = (const DataRowEncoder *)base;
    size_t n = rows->count, size = n * (HEADER_SIZE + rows->width * LENGTH_SIZE);
    Cells *columns = NEW_ARRAY(cx->arena, Cells, rows->width);
    for (size_t column = 0; column < rows->width; column++) {
        if (!render_column(encoder, cx, rows, column, &columns[column]))
            return NULL;
        for (size_t row = 0; row < n; row++)
            size += columns[column].bytes[row].length;
    }
    char *out = arena_allocate(cx->arena, size);
    Value *messages = arena_lanes(cx->arena, n * sizeof(Value));
    for (size_t row = 0; row < n; row++) {
        char *end = put_row(out, columns, rows->width, row);
        if (end - out > INT32_MAX)
            return fail_null(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "row is too big to send: %td bytes", end - out);
        messages[row].text = (Text){out, (size_t)(end - out)};
        out = end;
    }
    Batch *encoded = batch_create(cx->arena, n, 1);
    batch_set(encoded, 0, vector_of_values(&type_bytea, messages));
    return encoded;
}

const RowEncoder *data_row_encoder(Arena *arena, const ResultShape *shape, const Charset *charset)
{
    return &MAKE(arena, DataRowEncoder, {encode}, shape->binary, charset)->base;
}

Text data_row_run(Batch *encoded, size_t *first)
{
    const Vector *messages = batch_column(encoded, 0);
    Text run = vector_value(messages, *first).text;
    size_t row = *first + 1;
    for (; row < encoded->count; row++) {
        Text next = vector_value(messages, row).text;
        if (next.data != run.data + run.length)
            break;
        run.length += next.length;
    }
    *first = row;
    return run;
}
