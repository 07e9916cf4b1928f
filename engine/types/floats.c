/* real and double precision. */
#include "engine/types/floats.h"
#include "engine/types/formatting.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"
#include <errno.h>
#include <float.h>
#include <stdlib.h>

/* What the fast parser leaves: hexadecimal numbers, and a number out of range with more text after it. */
static ParseResult parse_with_libc(Context *cx, const Type *type, Text number, double *real)
{
    const char *start = text_string(cx->arena, number);
    char *end;
    errno = 0;
    *real = type == &type_float4 ? strtof(start, &end) : strtod(start, &end);
    if (errno == ERANGE && (*real == 0 || isinf(*real)))
        return PARSE_OUT_OF_RANGE;
    return end == start || *end ? PARSE_INVALID : PARSE_OK;
}

static bool float_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Text number = text_trim(text);
    double real = 0;
    ParseResult parsed = type == &type_float4 ? float4_parse(number, &real) : float8_parse(number, &real);
    if (parsed == PARSE_INVALID)
        parsed = parse_with_libc(cx, type, number, &real);
    if (parsed == PARSE_INVALID)
        return fail_invalid_input(cx, type, text);
    if (parsed == PARSE_OUT_OF_RANGE)
        return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "\"%.*s\" is out of range for type %s", TEXT_ARGS(number),
                    type->sql_name);
    *result = value_float(real);
    return true;
}

static bool float_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    int extra_digits = formatting_of(cx)->extra_float_digits;
    if (extra_digits <= 0 && isfinite(value.real)) {
        int digits = (type == &type_float4 ? FLT_DIG : DBL_DIG) + extra_digits;
        buffer_printf(out, "%.*g", MAX(digits, 1), value.real);
        return true;
    }
    char *room = buffer_reserve(out, NUMBER_TEXT_SIZE);
    out->length += type == &type_float4 ? float4_print(room, value.real) : float8_print(room, value.real);
    return true;
}

static bool float_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (!int_receive(cx, type, typmod, bytes, result))
        return false;
    if (type == &type_float4) { /* a double has its bits in place already */
        float single;
        memcpy(&single, &(int32_t){(int32_t)result->integer}, sizeof(single));
        result->real = single;
    }
    return true;
}

static bool float_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    if (type == &type_float4) {
        int32_t bits;
        memcpy(&bits, &(float){(float)value.real}, sizeof(bits));
        value.integer = bits;
    }
    return int_send(cx, type, value, out);
}

static int float_compare(const Type *type, Value a, Value b)
{
    return float_order(a.real, b.real);
}

static uint64_t float_hash(const Type *type, Value value)
{
    return hash_float(value.real);
}

#define FLOAT_TYPE(type_oid, type_name, spelled, bytes)                                                             \
    .oid = (type_oid), .name = #type_name, .sql_name = (spelled), .storage = STORAGE_FLOAT, .length = (bytes),      \
    .kind = 'b', .category = 'N', .array = &type_##type_name##_array, .input = float_input, .output = float_output, \
    .receive = float_receive, .send = float_send, .compare = float_compare, .hash = float_hash

const Type type_float4 = {FLOAT_TYPE(700, float4, "real", 4)};
const Type type_float8 = {FLOAT_TYPE(701, float8, "double precision", 8), .preferred = true};
