/* SQL values as JSON text. */
#include "engine/types/containers/array.h"
#include "engine/types/containers/record.h"
#include "engine/types/formatting.h"
#include "engine/types/json/json.h"

static void print_separator(size_t index, bool lines, Buffer *out)
{
    buffer_add(out, ",\n ", index == 0 ? 0 : lines ? 3 : 1);
}

static bool print_dimension(Context *cx, const Array *array, int dimension, size_t *next, bool lines, Buffer *out)
{
    buffer_add_char(out, '[');
    for (int32_t i = 0; dimension < array->shape.rank && i < array->shape.lengths[dimension]; i++) {
        print_separator((size_t)i, lines, out);
        if (dimension + 1 < array->shape.rank
                ? !print_dimension(cx, array, dimension + 1, next, false, out)
                : !json_print_value(cx, array->element, array_get(array, (*next)++), false, out))
            return false;
    }
    buffer_add_char(out, ']');
    return true;
}

static bool print_record(Context *cx, const Type *type, Value record, bool lines, Buffer *out)
{
    stack_check();
    size_t count = record_field_count(record);
    buffer_add_char(out, '{');
    for (size_t i = 0; i < count; i++) {
        const Field *field = type->fields.count == count ? &type->fields.items[i] : NULL;
        print_separator(i, lines, out);
        json_print_string(text_of(field ? field->name : format(cx, "f%zu", i + 1)), out);
        buffer_add_char(out, ':');
        if (!json_print_value(cx, field ? field->type : record_field_type(record, i), record_field(record, i), false,
                              out))
            return false;
    }
    buffer_add_char(out, '}');
    return true;
}

/* In ISO 8601, whatever the session's date style: with a T, and minutes in the zone. */
static bool print_moment(Context *cx, const Type *type, Value value, Buffer *out)
{
    const Formatting *session = cx->formatting;
    Formatting iso = *formatting_of(cx);
    iso.date_style = DATE_STYLE_ISO;
    cx->formatting = &iso;
    Buffer text = {cx->arena};
    bool printed = type->output(cx, type, value, &text);
    cx->formatting = session;

    char *start = buffer_string(&text), *space = type == &type_date ? NULL : strchr(start, ' ');
    const char *era = strstr(start, " BC"), *end = era ? era : start + text.length;
    bool zone_lacks_minutes = space && type == &type_timestamptz && (end[-3] == '+' || end[-3] == '-');
    if (space)
        *space = 'T';
    buffer_printf(out, "\"%.*s%s%s\"", (int)(end - start), start, zone_lacks_minutes ? ":00" : "", end);
    return printed;
}

static bool print_scalar(Context *cx, const Type *type, Value value, Buffer *out)
{
    size_t start = out->length;
    if (!type->output(cx, type, value, out))
        return false;
    if (type == &type_json || type == &type_jsonb || type_is_integer(type))
        return true;
    Text text = {out->data + start, out->length - start};
    if ((type->storage == STORAGE_FLOAT || type->storage == STORAGE_NUMERIC) && json_number_length(text) == text.length)
        return true;
    text = text_copy(cx->arena, text);
    out->length = start;
    json_print_string(text, out);
    return true;
}

bool json_print_value(Context *cx, const Type *type, Datum datum, bool lines, Buffer *out)
{
    if (datum.is_null || type == &type_bool) {
        buffer_add_string(out, datum.is_null ? "null" : datum.value.integer ? "true" : "false");
        return true;
    }
    if (type == &type_text || type == &type_varchar || type == &type_unknown) {
        json_print_string(datum.value.text, out);
        return true;
    }
    if (type->category == 'A' || (type->element && type_is_record(type->element))) {
        Array array = array_open(type, datum.value);
        return print_dimension(cx, &array, 0, &(size_t){0}, lines, out);
    }
    if (type_is_record(type))
        return print_record(cx, type, datum.value, lines, out);
    if (type == &type_date || type == &type_timestamp || type == &type_timestamptz)
        return print_moment(cx, type, datum.value, out);
    return print_scalar(cx, type, datum.value, out);
}
