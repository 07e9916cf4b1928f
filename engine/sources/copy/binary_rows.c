/* Reading COPY's binary format. */
#include "engine/sources/cells/plain.h"
#include "engine/sources/copy/input.h"
#include "engine/types/binary_form.h"

static bool fail_format(Context *cx, const char *message)
{
    return fail(cx, SQLSTATE_BAD_COPY_FILE_FORMAT, "%s", message);
}

static bool read_header(BinaryRows *reader, Context *cx, CopyInput *input)
{
    enum { SIGNATURE = 11, FIXED = SIGNATURE + 8, CRITICAL_FLAGS = 16 };
    if (input->length >= SIGNATURE ? !text_equal((Text){input->data, SIGNATURE}, COPY_SIGNATURE) : input->at_end)
        return fail_format(cx, "COPY file signature not recognized");
    int64_t extension = input->length >= FIXED ? read_big_endian(input->data + FIXED - 4, 4) : 0;
    if (extension < 0 || input->length < FIXED + (size_t)extension)
        return (extension >= 0 && !input->at_end) || fail_format(cx, "invalid COPY file header (wrong length)");
    if (read_big_endian(input->data + SIGNATURE, 4) >> CRITICAL_FLAGS)
        return fail_format(cx, "unrecognized critical flags in COPY file header");
    copy_input_consume(input, FIXED + (size_t)extension);
    reader->has_header = true;
    return true;
}

/* Points a cell at each field, with NULL data for a NULL. Sets *size to the row's, or to 0 if it is not all there. */
static bool split_row(Context *cx, const CopyInput *input, Text *cells, size_t *size)
{
    size_t width = input->options.columns.count, at = 2;
    int64_t fields = read_big_endian(input->data, 2);
    *size = 0;
    if (fields != (int64_t)width)
        return fail(cx, SQLSTATE_BAD_COPY_FILE_FORMAT, "row field count is %d, expected %zu", (int)fields, width);
    for (size_t i = 0; i < width; i++) {
        int64_t length = at + 4 <= input->length ? read_big_endian(input->data + at, 4) : 0;
        if (length < -1 || length > TEXT_MAX_LENGTH)
            return fail_format(cx, "invalid field size");
        cells[i] = length < 0 ? (Text){0} : (Text){input->data + at + 4, (size_t)length};
        at += 4 + cells[i].length;
        if (at > input->length)
            return !input->at_end || fail_format(cx, "unexpected EOF in COPY data");
    }
    *size = at;
    return true;
}

/* Reads whole rows into arrays that hold MOST_CELLS for each column. */
static bool read_rows(Context *cx, CopyInput *input, Value *values, uint8_t *nulls, size_t *rows)
{
    FieldList columns = input->options.columns;
    Text *cells = NEW_ARRAY(cx->arena, Text, columns.count);
    for (size_t size; *rows < MOST_CELLS && !input->is_finished && input->length >= 2; ++*rows, input->lines++) {
        if (read_big_endian(input->data, 2) == -1) {
            copy_input_consume(input, 2);
            input->is_finished = true;
            break;
        }
        if (!split_row(cx, input, cells, &size))
            return copy_input_blame(cx, input, 0, NULL, NULL);
        if (size == 0)
            break;
        for (size_t i = 0, place = *rows; i < columns.count; i++, place += MOST_CELLS) {
            values[place] = (Value){{0}};
            nulls[place] = !cells[i].data;
            if (cells[i].data && !binary_form_read(cx, input->options.binary_charset, columns.items[i].type,
                                                   columns.items[i].typmod, cells[i], &values[place]))
                return copy_input_blame(cx, input, 0, columns.items[i].name, NULL);
        }
        copy_input_consume(input, size);
    }
    return !input->is_finished || input->length == 0 || fail_format(cx, "received copy data after EOF marker");
}

bool binary_rows_next(BinaryRows *reader, Context *cx, CopyInput *input, Batch **batch)
{
    if (!reader->has_header && !read_header(reader, cx, input))
        return false;
    FieldList columns = input->options.columns;
    Value *values = arena_allocate(cx->arena, columns.count * MOST_CELLS * sizeof(Value));
    uint8_t *nulls = arena_allocate(cx->arena, columns.count * MOST_CELLS);
    size_t rows = 0;
    if (reader->has_header && !read_rows(cx, input, values, nulls, &rows))
        return false;
    *batch = rows ? batch_create(cx->arena, rows, columns.count) : NULL;
    for (size_t i = 0; rows > 0 && i < columns.count; i++)
        batch_set(*batch, i,
                  vector_from_values(cx->arena, columns.items[i].type, values + i * MOST_CELLS, nulls + i * MOST_CELLS,
                                     rows));
    return true;
}
