#include "engine/types/point.h"
#include "engine/types/containers/array.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"

typedef bool (*Reader)(Context *cx, const Type *type, int32_t typmod, Text text, Value *result);
typedef bool (*Writer)(Context *cx, const Type *type, Value value, Buffer *out);

static bool read_coordinates(Context *cx, Reader read, Text x_text, Text y_text, Value *result)
{
    Value x, y;
    if (!read(cx, &type_float8, NO_TYPMOD, x_text, &x) || !read(cx, &type_float8, NO_TYPMOD, y_text, &y))
        return false;
    *result = point_value((Point){x.real, y.real});
    return true;
}

static bool write_coordinates(Context *cx, Writer write, Value value, const char *separator, Buffer *out)
{
    if (!write(cx, &type_float8, value_float(point_open(value).x), out))
        return false;
    buffer_add_string(out, separator);
    return write(cx, &type_float8, value_float(point_open(value).y), out);
}

/* x,y with or without parentheses. */
static bool point_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Text pair = text_trim(text);
    if (pair.length && pair.data[pair.length - 1] == ')' && take_char(&pair, '('))
        pair.length--;
    const char *comma = pair.length ? memchr(pair.data, ',', pair.length) : NULL;
    if (!comma)
        return fail_invalid_input(cx, type, text);
    Text x = {pair.data, (size_t)(comma - pair.data)}, y = {comma + 1, pair.length - x.length - 1};
    return read_coordinates(cx, type_float8.input, x, y, result) ||
           (error_is(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION) && fail_invalid_input(cx, type, text));
}

static bool point_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_char(out, '(');
    bool ok = write_coordinates(cx, type_float8.output, value, ",", out);
    buffer_add_char(out, ')');
    return ok;
}

static bool point_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length != sizeof(Point))
        return fail_invalid_binary(cx, type);
    Text x = {bytes.data, sizeof(double)}, y = {bytes.data + sizeof(double), sizeof(double)};
    return read_coordinates(cx, type_float8.receive, x, y, result);
}

static bool point_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    return write_coordinates(cx, type_float8.send, value, "", out);
}

const Type type_point = {
    .oid = 600,
    .name = "point",
    .sql_name = "point",
    .storage = STORAGE_FIXED,
    .length = sizeof(Point),
    .kind = 'b',
    .category = 'G',
    .array = &type_point_array,
    .input = point_input,
    .output = point_output,
    .receive = point_receive,
    .send = point_send,
};
const Type type_point_array = {ARRAY_TYPE(1017, "_point", "point[]", &type_point)};
