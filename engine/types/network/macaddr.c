#include "engine/types/network/macaddr.h"
#include "engine/types/containers/array.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"

Value macaddr_widen(Arena *arena, Text address)
{
    const char *in = address.data;
    const char wide[MACADDR8_BYTES] = {in[0], in[1], in[2], '\xff', '\xfe', in[3], in[4], in[5]};
    return value_text(text_copy(arena, (Text){wide, sizeof(wide)}));
}

/* Hexadecimal digits in groups, parted by one kind of separator. */
typedef struct Spelling {
    char bytes[MACADDR8_BYTES];
    size_t count;
    char separator;
    unsigned separated; /* a bit for each byte that a separator follows */
    bool has_lone_digit;
} Spelling;

static bool spelling_read(Text text, Spelling *spelling)
{
    while (text.length) {
        int high = hex_digit_value(text.data[0]), low = text.length > 1 ? hex_digit_value(text.data[1]) : -1;
        if (high < 0 || spelling->count == MACADDR8_BYTES)
            return false;
        size_t digits = low < 0 ? 1 : 2;
        spelling->has_lone_digit |= low < 0;
        spelling->bytes[spelling->count] = (char)(low < 0 ? high : high << 4 | low);
        text = (Text){text.data + digits, text.length - digits};
        if (text.length && !spelling->separator && strchr(":-.", text.data[0]))
            spelling->separator = text.data[0];
        spelling->separated |= (unsigned)take_char(&text, spelling->separator) << spelling->count++;
    }
    return true;
}

/* A macaddr is written whole, in halves, in thirds or byte by byte. */
static bool is_macaddr(const Spelling *spelling)
{
    enum { IN_HALVES = 0x04, IN_THIRDS = 0x0a, BY_BYTE = 0x1f };
    if (spelling->count != MACADDR_BYTES)
        return false;
    if (spelling->separated == IN_THIRDS)
        return spelling->separator != ':';
    return !spelling->separated ||
           (spelling->separator != '.' && (spelling->separated == IN_HALVES || spelling->separated == BY_BYTE));
}

static bool macaddr_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    bool widens = type == &type_macaddr8 && bytes.length == MACADDR_BYTES;
    *result = widens ? macaddr_widen(cx->arena, bytes) : value_text(bytes);
    return result->text.length == (size_t)type->length || fail_invalid_binary(cx, type);
}

static bool macaddr_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Spelling spelling = {0};
    bool ok = spelling_read(text_trim(text), &spelling);
    bool is_macaddr8 =
        !spelling.has_lone_digit && (spelling.count == MACADDR_BYTES || spelling.count == MACADDR8_BYTES);
    if (!ok || !(type == &type_macaddr ? is_macaddr(&spelling) : is_macaddr8))
        return fail_invalid_input(cx, type, text);
    return macaddr_receive(cx, type, typmod, text_copy(cx->arena, (Text){spelling.bytes, spelling.count}), result);
}

static bool macaddr_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    for (size_t i = 0; i < value.text.length; i++) {
        if (i > 0)
            buffer_add_char(out, ':');
        hex_print(out, (Text){value.text.data + i, 1});
    }
    return true;
}

#define MACADDR_TYPE(id, type_oid, size)                                                                              \
    .oid = (type_oid), .name = #id, .sql_name = #id, .storage = STORAGE_BYTES, .length = (size), .kind = 'b',         \
    .category = 'U', .bytewise = true, .array = &type_##id##_array, .input = macaddr_input, .output = macaddr_output, \
    .receive = macaddr_receive, .send = bytes_output, .compare = bytes_compare, .hash = bytes_hash

const Type type_macaddr = {MACADDR_TYPE(macaddr, 829, MACADDR_BYTES)};
const Type type_macaddr8 = {MACADDR_TYPE(macaddr8, 774, MACADDR8_BYTES)};
const Type type_macaddr_array = {ARRAY_TYPE(1040, "_macaddr", "macaddr[]", &type_macaddr), ARRAY_ORDER};
const Type type_macaddr8_array = {ARRAY_TYPE(775, "_macaddr8", "macaddr8[]", &type_macaddr8), ARRAY_ORDER};
