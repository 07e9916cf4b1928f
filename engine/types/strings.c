/* The character types: text, varchar, character(n), name, and the one-byte "char". */
#include "engine/base/hash.h"
#include "engine/types/bytea.h"
#include "engine/types/methods.h"
#include "engine/types/utf8.h"

enum { MAX_DECLARED_LENGTH = 10 * 1024 * 1024 };

static bool length_typmod_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod)
{
    if (!length_modifier(cx, type == &type_bpchar ? "char" : type->name, numbers, count, MAX_DECLARED_LENGTH, typmod))
        return false;
    *typmod += LENGTH_TYPMOD_OFFSET;
    return true;
}

static void length_typmod_output(const Type *type, int32_t typmod, Buffer *out)
{
    buffer_printf(out, "(%d)", typmod - LENGTH_TYPMOD_OFFSET);
}

/* An assignment may cut off only spaces. */
static bool varchar_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    if (typmod < LENGTH_TYPMOD_OFFSET || value->text.length <= (size_t)typmod - LENGTH_TYPMOD_OFFSET)
        return true;
    size_t kept = utf8_offset(value->text, (size_t)typmod - LENGTH_TYPMOD_OFFSET);
    if (!is_explicit && bpchar_trim(value->text).length > kept)
        return fail(cx, SQLSTATE_STRING_DATA_RIGHT_TRUNCATION, "value too long for type %s",
                    type_display_name(cx, type, typmod));
    value->text.length = kept;
    return true;
}

static bool bpchar_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    if (typmod < LENGTH_TYPMOD_OFFSET)
        return true;
    size_t wanted = (size_t)typmod - LENGTH_TYPMOD_OFFSET, characters = utf8_length(value->text);
    if (characters >= wanted)
        return varchar_fit(cx, type, typmod, is_explicit, value);
    size_t length = value->text.length + wanted - characters;
    char *padded = memset(arena_allocate(cx->arena, length), ' ', length);
    if (value->text.length)
        memcpy(padded, value->text.data, value->text.length);
    value->text = (Text){padded, length};
    return true;
}

static bool fitted_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    *result = value_text(text);
    return type->fit(cx, type, typmod, false, result);
}

static int bpchar_compare(const Type *type, Value a, Value b)
{
    return text_compare(bpchar_trim(a.text), bpchar_trim(b.text));
}

static uint64_t bpchar_hash(const Type *type, Value value)
{
    Text text = bpchar_trim(value.text);
    return hash_bytes(text.data, text.length);
}

static bool name_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    *result = value_text(utf8_clip(text, NAME_MAX_BYTES));
    return true;
}

#define STRING_TYPE(type_oid, type_name, spelled, bytes)                                                          \
    .oid = (type_oid), .name = #type_name, .sql_name = (spelled), .storage = STORAGE_BYTES, .length = (bytes),    \
    .kind = 'b', .category = 'S', .collatable = true, .array = &type_##type_name##_array, .output = bytes_output, \
    .receive = receive_as_text, .send = bytes_output
#define BYTE_ORDERED .bytewise = true, .compare = bytes_compare, .hash = bytes_hash
#define WITH_LENGTH .input = fitted_input, .typmod_input = length_typmod_input, .typmod_output = length_typmod_output

const Type type_text = {STRING_TYPE(25, text, "text", -1), BYTE_ORDERED, .preferred = true, .input = bytes_input};
const Type type_name = {STRING_TYPE(19, name, "name", NAME_MAX_BYTES + 1), BYTE_ORDERED, .input = name_input};
const Type type_varchar = {STRING_TYPE(1043, varchar, "character varying", -1), BYTE_ORDERED, WITH_LENGTH,
                           .fit = varchar_fit};
const Type type_bpchar = {STRING_TYPE(1042, bpchar, "character", -1), WITH_LENGTH, .compare = bpchar_compare,
                          .hash = bpchar_hash, .fit = bpchar_fit};

/* A "char" is held as its byte, from 0 to 255. One that is not ASCII is written as \ooo. */
static bool char_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    uint8_t byte = text.length ? (uint8_t)text.data[0] : 0;
    if (text.length == 4)
        octal_escape_parse(text, &byte);
    *result = value_int(byte);
    return true;
}

static bool char_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    if (value.integer >= 0x80)
        buffer_printf(out, "\\%03o", (unsigned)value.integer);
    else if (value.integer)
        buffer_add_char(out, (char)value.integer);
    return true;
}

static bool char_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (!int_receive(cx, type, typmod, bytes, result))
        return false;
    result->integer = (uint8_t)result->integer;
    return true;
}

const Type type_char = {
    .oid = 18,
    .name = "char",
    .sql_name = "\"char\"",
    .storage = STORAGE_INT,
    .length = 1,
    .kind = 'b',
    .category = 'Z',
    .array = &type_char_array,
    .input = char_input,
    .output = char_output,
    .receive = char_receive,
    .send = int_send,
    .compare = int_compare,
    .hash = int_hash,
};
