/* smallint, integer, bigint and oid. */
#include "engine/types/digits.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"
#include <stdlib.h>

/* Whether the digits at the start are too many for the type, whatever follows them. */
static bool starts_too_large(Text text, int64_t max)
{
    Text rest = text;
    take_sign(&rest);
    unsigned radix = take_radix(&rest);
    take_digits(&rest, radix);
    int64_t integer = 0;
    ParseResult parsed = int_parse_sql((Text){text.data, text.length - rest.length}, &integer);
    return parsed == PARSE_OUT_OF_RANGE || (uint64_t)llabs(integer / radix) > ((uint64_t)max + 1) / radix;
}

static bool read_in_range(Context *cx, const Type *type, Text text, int64_t min, int64_t max, Value *result)
{
    int64_t integer = 0;
    ParseResult parsed = int_parse(text, &integer);
    if (parsed == PARSE_INVALID)
        parsed = int_parse_sql(text_trim(text), &integer);
    if (parsed == PARSE_INVALID && (type == &type_oid || !starts_too_large(text_trim(text), max)))
        return fail_invalid_input(cx, type, text);
    if (parsed != PARSE_OK || integer < min || integer > max)
        return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "value \"%.*s\" is out of range for type %s",
                    TEXT_ARGS(text), type->sql_name);
    *result = value_int(integer);
    return true;
}

static bool integer_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return read_in_range(cx, type, text, ~integer_type_max(type), integer_type_max(type), result);
}

static bool integer_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    char *room = buffer_reserve(out, NUMBER_TEXT_SIZE);
    out->length += int_print(room, value.integer);
    return true;
}

#define INTEGER_TYPE(type_oid, type_name, spelled, bytes)                                                         \
    .oid = (type_oid), .name = #type_name, .sql_name = (spelled), .storage = STORAGE_INT, .length = (bytes),      \
    .kind = 'b', .category = 'N', .array = &type_##type_name##_array, .output = integer_output, .send = int_send, \
    .compare = int_compare, .hash = int_hash

const Type type_int2 = {INTEGER_TYPE(21, int2, "smallint", 2), .input = integer_input, .receive = int_receive};
const Type type_int4 = {INTEGER_TYPE(23, int4, "integer", 4), .input = integer_input, .receive = int_receive};
const Type type_int8 = {INTEGER_TYPE(20, int8, "bigint", 8), .input = integer_input, .receive = int_receive};

/* An oid is unsigned. A negative number stands for the oid with the same 32 bits. */
static bool as_unsigned(Value *value)
{
    value->integer = (uint32_t)value->integer;
    return true;
}

static bool oid_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return read_in_range(cx, type, text, INT32_MIN, UINT32_MAX, result) && as_unsigned(result);
}

static bool oid_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    return int_receive(cx, type, typmod, bytes, result) && as_unsigned(result);
}

const Type type_oid = {INTEGER_TYPE(26, oid, "oid", 4), .preferred = true, .input = oid_input, .receive = oid_receive};
