#include "engine/sources/json/json_writer.h"
#include "engine/types/array.h"
#include "engine/types/formatting.h"
#include "engine/types/json.h"
#include "engine/vector/render.h"

const Text *json_object_leads(Context *cx, FieldList columns)
{
    Text *leads = NEW_ARRAY(cx->arena, Text, columns.count + 1);
    for (size_t i = 0; i < columns.count; i++) {
        Buffer lead = {cx->arena};
        buffer_add_char(&lead, i ? ',' : '{');
        json_print_string(text_of(columns.items[i].name), &lead);
        buffer_add_char(&lead, ':');
        leads[i] = buffer_text(&lead);
    }
    leads[columns.count] = columns.count ? TEXT("}\n") : TEXT("{}\n");
    return leads;
}

/* Writes a scalar, given its text form. */
static void write_scalar(const Type *type, Text text, Buffer *out)
{
    size_t start = out->length;
    bool is_number = type->category == 'N' && text.data[text.length - 1] <= '9' && type->storage != STORAGE_BYTES;
    if (type == &type_bool)
        buffer_add_string(out, text.data[0] == 't' ? "true" : "false");
    else if (is_number || type == &type_json || type == &type_jsonb)
        buffer_add_text(out, text);
    else
        json_print_string(text, out);
    for (size_t i = start; type == &type_json && i < out->length; i++)
        out->data[i] = out->data[i] == '\n' || out->data[i] == '\r' ? ' ' : out->data[i];
    char *space = type == &type_timestamp || type == &type_timestamptz
                      ? memchr(out->data + start, ' ', out->length - start)
                      : NULL;
    if (space)
        *space = 'T';
    if (space && type == &type_timestamptz && strchr("+-", out->data[out->length - 4])) {
        out->length--;
        buffer_add_string(out, ":00\"");
    }
}

static bool write_elements(Context *cx, const Array *array, int dimension, size_t *next, Buffer *out)
{
    buffer_add_char(out, '[');
    for (int i = 0; dimension < array->shape.rank && i < array->shape.lengths[dimension]; i++) {
        buffer_add(out, ",", i > 0);
        if (dimension + 1 < array->shape.rank ? !write_elements(cx, array, dimension + 1, next, out)
                                              : !json_write_value(cx, array->element, array_get(array, (*next)++), out))
            return false;
    }
    buffer_add_char(out, ']');
    return true;
}

bool json_write_value(Context *cx, const Type *type, Datum datum, Buffer *out)
{
    if (datum.is_null) {
        buffer_add_string(out, "null");
        return true;
    }
    if (type->category == 'A') {
        Array array = array_open(type, datum.value);
        return write_elements(cx, &array, 0, &(size_t){0}, out);
    }
    Buffer text = {cx->arena};
    if (!type->output(cx, type, datum.value, &text))
        return false;
    write_scalar(type, buffer_text(&text), out);
    return true;
}

const Text *json_render(Context *session_cx, const Vector *vector, size_t rows)
{
    Formatting iso = *formatting_of(session_cx);
    iso.date_style = DATE_STYLE_ISO;
    Context cx = *session_cx;
    cx.formatting = &iso;
    bool is_nested = vector->type->category == 'A';
    Text *cells = is_nested ? NEW_ARRAY(cx.arena, Text, rows) : (Text *)vector_render(&cx, vector, rows, false);
    Buffer out = {cx.arena};
    for (size_t row = 0; cells && row < rows; row++) {
        size_t start = out.length;
        if (!is_nested && !vector_is_null(vector, row))
            write_scalar(vector->type, cells[row], &out);
        else if (!json_write_value(&cx, vector->type, vector_datum(vector, row), &out))
            cells = NULL;
        if (cells)
            cells[row].length = out.length - start;
    }
    for (size_t row = 0, at = 0; cells && row < rows; at += cells[row++].length)
        cells[row].data = out.data + at;
    session_cx->error = cx.error;
    return cells;
}
