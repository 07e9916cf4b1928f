#include "engine/types/methods.h"
#include "engine/base/hash.h"
#include "engine/types/utf8.h"

int int_compare(const Type *type, Value a, Value b)
{
    return COMPARE(a.integer, b.integer);
}

uint64_t int_hash(const Type *type, Value value)
{
    return hash_int((uint64_t)value.integer);
}

bool int_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length != (size_t)type->length)
        return fail_invalid_binary(cx, type);
    *result = value_int(read_big_endian(bytes.data, bytes.length));
    return true;
}

bool int_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_big_endian(out, (uint64_t)value.integer, (size_t)type->length);
    return true;
}

int bytes_compare(const Type *type, Value a, Value b)
{
    return text_compare(a.text, b.text);
}

uint64_t bytes_hash(const Type *type, Value value)
{
    return hash_bytes(value.text.data, value.text.length);
}

bool bytes_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    *result = value_text(text);
    return true;
}

bool bytes_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_text(out, value.text);
    return true;
}

bool receive_as_text(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    return utf8_check(cx, bytes) && type->input(cx, type, typmod, bytes, result);
}

bool length_modifier(Context *cx, const char *name, const int64_t *numbers, size_t count, int32_t most, int32_t *length)
{
    if (count != 1)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid type modifier");
    if (numbers[0] < 1)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "length for type %s must be at least 1", name);
    if (numbers[0] > most)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "length for type %s cannot exceed %d", name, most);
    *length = (int32_t)numbers[0];
    return true;
}

bool fail_invalid_input(Context *cx, const Type *type, Text text)
{
    return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "invalid input syntax for type %s: \"%.*s\"", type->sql_name,
                TEXT_ARGS(text));
}

bool fail_invalid_binary(Context *cx, const Type *type)
{
    return fail(cx, SQLSTATE_INVALID_BINARY_REPRESENTATION, "incorrect binary data format for type %s", type->sql_name);
}

bool fail_out_of_range(Context *cx, const Type *type)
{
    return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range", type->sql_name);
}

bool fail_division_by_zero(Context *cx)
{
    return fail(cx, SQLSTATE_DIVISION_BY_ZERO, "division by zero");
}
