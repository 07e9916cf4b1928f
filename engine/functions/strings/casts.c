/* Casts to and from the character types and bytea that do not simply go through the text form. */
#include "engine/functions/cast_table.h"
#include "engine/functions/shared.h"
#include "engine/types/methods.h"

static Text source_text(const Call *call, Value value)
{
    return call->types[0] == &type_bpchar ? bpchar_trim(value.text) : value.text;
}

static bool read_string(Call *call, const Value *args, Value *result)
{
    return call->result_type->input(call->cx, call->result_type, NO_TYPMOD, source_text(call, args[0]), result);
}

static bool char_to_string(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    return type_char.output(call->cx, &type_char, args[0], &out) && return_value(value_text(buffer_text(&out)), result);
}

static bool bool_to_string(Call *call, const Value *args, Value *result)
{
    return return_value(value_text(args[0].integer ? TEXT("true") : TEXT("false")), result);
}

static bool char_to_int4(Call *call, const Value *args, Value *result)
{
    return return_int((int8_t)args[0].integer, result);
}

static bool int4_to_char(Call *call, const Value *args, Value *result)
{
    if (args[0].integer != (int8_t)args[0].integer)
        return fail_out_of_range(call->cx, &type_char);
    return return_int((uint8_t)args[0].integer, result);
}

/* Bytes that are missing at the front count as zeros. */
static bool bytea_to_int(Call *call, const Value *args, Value *result)
{
    Text bytes = args[0].text;
    size_t size = (size_t)call->result_type->length;
    if (bytes.length > size)
        return fail_out_of_range(call->cx, call->result_type);
    char padded[sizeof(int64_t)] = {0};
    if (bytes.length)
        memcpy(padded + size - bytes.length, bytes.data, bytes.length);
    return return_int(read_big_endian(padded, size), result);
}

/* A cast to bpchar keeps the bytes, but has a function because the order and the hash change. */
#define FOR_EACH_CAST(X)                                           \
    X(bpchar, text, CAST_IMPLICIT, TOTAL, read_string, NULL)       \
    X(bpchar, varchar, CAST_IMPLICIT, TOTAL, read_string, NULL)    \
    X(text, bpchar, CAST_IMPLICIT, TOTAL, identity_row, NULL)      \
    X(varchar, bpchar, CAST_IMPLICIT, TOTAL, identity_row, NULL)   \
    X(name, bpchar, CAST_ASSIGNMENT, TOTAL, identity_row, NULL)    \
    X(text, name, CAST_IMPLICIT, TOTAL, read_string, NULL)         \
    X(varchar, name, CAST_IMPLICIT, TOTAL, read_string, NULL)      \
    X(bpchar, name, CAST_IMPLICIT, TOTAL, read_string, NULL)       \
    X(text, char, CAST_ASSIGNMENT, TOTAL, read_string, NULL)       \
    X(varchar, char, CAST_ASSIGNMENT, TOTAL, read_string, NULL)    \
    X(bpchar, char, CAST_ASSIGNMENT, TOTAL, read_string, NULL)     \
    X(char, text, CAST_IMPLICIT, TOTAL, char_to_string, NULL)      \
    X(char, varchar, CAST_ASSIGNMENT, TOTAL, char_to_string, NULL) \
    X(char, bpchar, CAST_ASSIGNMENT, TOTAL, char_to_string, NULL)  \
    X(char, int4, CAST_EXPLICIT, TOTAL, char_to_int4, NULL)        \
    X(int4, char, CAST_EXPLICIT, STRICT, int4_to_char, NULL)       \
    X(bool, text, CAST_ASSIGNMENT, TOTAL, bool_to_string, NULL)    \
    X(bool, varchar, CAST_ASSIGNMENT, TOTAL, bool_to_string, NULL) \
    X(bool, bpchar, CAST_ASSIGNMENT, TOTAL, bool_to_string, NULL)  \
    X(int2, bytea, CAST_EXPLICIT, TOTAL, binary_form_row, NULL)    \
    X(int4, bytea, CAST_EXPLICIT, TOTAL, binary_form_row, NULL)    \
    X(int8, bytea, CAST_EXPLICIT, TOTAL, binary_form_row, NULL)    \
    X(bytea, int2, CAST_EXPLICIT, STRICT, bytea_to_int, NULL)      \
    X(bytea, int4, CAST_EXPLICIT, STRICT, bytea_to_int, NULL)      \
    X(bytea, int8, CAST_EXPLICIT, STRICT, bytea_to_int, NULL)

enum { FOR_EACH_CAST(CAST_INDEX) };
static const Function functions[] = {FOR_EACH_CAST(CAST_FUNCTION)};
static const Cast casts[] = {{&type_text, &type_varchar, CAST_IMPLICIT},
                             {&type_varchar, &type_text, CAST_IMPLICIT},
                             {&type_name, &type_text, CAST_IMPLICIT},
                             {&type_name, &type_varchar, CAST_ASSIGNMENT},
                             FOR_EACH_CAST(CAST_ENTRY)};

const FunctionFamily string_casts_family = {"Conversions of strings", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
