#include "engine/types/bits.h"
#include "engine/types/containers/array.h"
#include "engine/types/containers/cell.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"
#include "engine/types/utf8.h"

enum { MAX_DECLARED_BITS = 8 * 10 * 1024 * 1024 };

char *bits_resized(Arena *arena, Text bits, size_t length)
{
    char *resized = arena_allocate(arena, length);
    for (size_t i = 0; i < length; i++)
        resized[i] = i < bits.length ? bits.data[i] : '0';
    return resized;
}

static bool bits_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    size_t length = value->text.length, wanted = (size_t)typmod;
    if (typmod < 0 || length == wanted || (type == &type_varbit && length < wanted))
        return true;
    if (is_explicit) {
        value->text = (Text){bits_resized(cx->arena, value->text, wanted), wanted};
        return true;
    }
    if (type == &type_varbit)
        return fail(cx, SQLSTATE_STRING_DATA_RIGHT_TRUNCATION, "bit string too long for type bit varying(%d)", typmod);
    return fail(cx, SQLSTATE_STRING_DATA_LENGTH_MISMATCH, "bit string length %zu does not match type bit(%d)", length,
                typmod);
}

static void add_bits(Buffer *out, unsigned bits, size_t count)
{
    while (count--)
        buffer_add_char(out, (char)('0' + (bits >> count & 1)));
}

static bool bits_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    bool is_hex = take_char(&text, 'x') || take_char(&text, 'X');
    if (!is_hex && !take_char(&text, 'b'))
        take_char(&text, 'B');
    Buffer bits = {cx->arena};
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (unsigned)hex_digit_value(text.data[i]);
        if (digit > (is_hex ? 15U : 1U))
            return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "\"%.*s\" is not a valid %s digit",
                        (int)utf8_size(text.data[i]), text.data + i, is_hex ? "hexadecimal" : "binary");
        add_bits(&bits, digit, is_hex ? 4 : 1);
    }
    if (bits.length > TEXT_MAX_LENGTH)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "bit string length exceeds the maximum allowed (%d)",
                    TEXT_MAX_LENGTH);
    *result = value_text(buffer_text(&bits));
    return bits_fit(cx, type, typmod, false, result);
}

static bool bits_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    int32_t length;
    if (!take_int32(&bytes, &length) || length < 0 || length > TEXT_MAX_LENGTH ||
        bytes.length != divide_up((size_t)length, 8))
        return fail_invalid_binary(cx, type);
    Buffer bits = {cx->arena};
    for (size_t i = 0; i < bytes.length; i++)
        add_bits(&bits, (uint8_t)bytes.data[i], 8);
    *result = value_text((Text){bits.data, (size_t)length});
    return bits_fit(cx, type, typmod, false, result);
}

static bool bits_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    Text bits = value.text;
    buffer_add_big_endian(out, bits.length, 4);
    for (size_t start = 0; start < bits.length; start += 8) {
        unsigned byte = 0;
        for (size_t i = start; i < start + 8; i++)
            byte = byte << 1 | (i < bits.length && bits.data[i] == '1');
        buffer_add_char(out, (char)byte);
    }
    return true;
}

static bool bits_typmod_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod)
{
    return length_modifier(cx, type->name, numbers, count, MAX_DECLARED_BITS, typmod);
}

static void bits_typmod_output(const Type *type, int32_t typmod, Buffer *out)
{
    buffer_printf(out, "(%d)", typmod);
}

#define BITS_TYPE(type_oid, type_name, spelled)                                                                        \
    .oid = (type_oid), .name = #type_name, .sql_name = (spelled), .storage = STORAGE_BYTES, .length = -1, .kind = 'b', \
    .category = 'V', .bytewise = true, .array = &type_##type_name##_array, .input = bits_input,                        \
    .output = bytes_output, .receive = bits_receive, .send = bits_send, .compare = bytes_compare, .hash = bytes_hash,  \
    .typmod_input = bits_typmod_input, .typmod_output = bits_typmod_output, .fit = bits_fit

const Type type_bit = {BITS_TYPE(1560, bit, "bit")};
const Type type_varbit = {BITS_TYPE(1562, varbit, "bit varying"), .preferred = true};
const Type type_bit_array = {ARRAY_TYPE(1561, "_bit", "bit[]", &type_bit), ARRAY_ORDER, ARRAY_MODIFIER};
const Type type_varbit_array = {ARRAY_TYPE(1563, "_varbit", "bit varying[]", &type_varbit), ARRAY_ORDER,
                                ARRAY_MODIFIER};
