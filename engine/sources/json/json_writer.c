#include "engine/sources/json/json_writer.h"
#include "engine/types/json/json.h"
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

static const Text *render_numbers(Context *cx, const Vector *vector, size_t rows)
{
    Text *cells = (Text *)vector_render(cx, vector, rows, false);
    for (size_t row = 0; cells && vector->nulls && row < rows; row++)
        cells[row] = vector->nulls[row] ? TEXT("null") : cells[row];
    return cells;
}

const Text *json_render(Context *cx, const Vector *vector, size_t rows)
{
    if (vector->form == VECTOR_INT && (type_is_integer(vector->type) || vector->type == &type_numeric))
        return render_numbers(cx, vector, rows);
    Text *cells = NEW_ARRAY(cx->arena, Text, rows);
    Buffer out = {cx->arena};
    for (size_t row = 0; row < rows; row++) {
        size_t start = out.length;
        if (!json_print_value(cx, vector->type, vector_datum(vector, row), false, &out))
            return NULL;
        cells[row].length = out.length - start;
    }
    /* The json type keeps its line breaks, which can only be between tokens. */
    for (size_t i = 0; vector->type->category != 'S' && i < out.length; i++)
        out.data[i] = out.data[i] == '\n' || out.data[i] == '\r' ? ' ' : out.data[i];
    for (size_t row = 0, at = 0; row < rows; at += cells[row++].length)
        cells[row].data = out.data + at;
    return cells;
}
