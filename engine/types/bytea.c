#include "engine/types/bytea.h"
#include "engine/types/formatting.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"
#include "engine/types/utf8.h"

static bool read_hex_digit(Context *cx, Text text, size_t at, int *digit)
{
    if (at == text.length)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid hexadecimal data: odd number of digits");
    *digit = hex_digit_value(text.data[at]);
    return *digit >= 0 || fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid hexadecimal digit: \"%.*s\"",
                               (int)utf8_size(text.data[at]), text.data + at);
}

bool bytea_parse_hex(Context *cx, Text text, Text *bytes)
{
    char *out = arena_allocate(cx->arena, text.length / 2);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        if (c == ' ' || c == '\t' || c == '\n' || c == '\r')
            continue;
        int high, low;
        if (!read_hex_digit(cx, text, at, &high) || !read_hex_digit(cx, text, ++at, &low))
            return false;
        out[length++] = (char)(high << 4 | low);
    }
    *bytes = (Text){out, length};
    return true;
}

bool octal_escape_parse(Text text, uint8_t *byte)
{
    if (text.length < 4 || text.data[0] != '\\')
        return false;
    unsigned value = 0;
    for (size_t i = 1; i < 4; i++) {
        if (text.data[i] < '0' || text.data[i] > '7')
            return false;
        value = value * 8 + (unsigned)(text.data[i] - '0');
    }
    if (value <= UINT8_MAX)
        *byte = (uint8_t)value;
    return value <= UINT8_MAX;
}

bool bytea_parse_escapes(Context *cx, Text text, Text *bytes)
{
    uint8_t *out = arena_allocate(cx->arena, text.length);
    size_t length = 0;
    for (size_t at = 0; at < text.length; length++) {
        Text rest = {text.data + at, text.length - at};
        out[length] = (uint8_t)rest.data[0];
        if (rest.data[0] != '\\')
            at++;
        else if (rest.length > 1 && rest.data[1] == '\\')
            at += 2;
        else if (octal_escape_parse(rest, &out[length]))
            at += 4;
        else
            return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "invalid input syntax for type bytea");
    }
    *bytes = (Text){(const char *)out, length};
    return true;
}

static bool bytea_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    if (text.length >= 2 && memcmp(text.data, "\\x", 2) == 0)
        return bytea_parse_hex(cx, (Text){text.data + 2, text.length - 2}, &result->text);
    return bytea_parse_escapes(cx, text, &result->text);
}

static bool bytea_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    if (formatting_of(cx)->bytea_output == BYTEA_OUTPUT_HEX) {
        buffer_add_string(out, "\\x");
        hex_print(out, value.text);
        return true;
    }
    for (size_t i = 0; i < value.text.length; i++) {
        uint8_t byte = (uint8_t)value.text.data[i];
        if (byte == '\\')
            buffer_add_string(out, "\\\\");
        else if (byte < ' ' || byte > '~')
            buffer_printf(out, "\\%03o", byte);
        else
            buffer_add_char(out, (char)byte);
    }
    return true;
}

const Type type_bytea = {
    .oid = 17,
    .name = "bytea",
    .sql_name = "bytea",
    .storage = STORAGE_BYTES,
    .length = -1,
    .kind = 'b',
    .category = 'U',
    .bytewise = true,
    .array = &type_bytea_array,
    .input = bytea_input,
    .output = bytea_output,
    .receive = bytes_input,
    .send = bytes_output,
    .compare = bytes_compare,
    .hash = bytes_hash,
};
