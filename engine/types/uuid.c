/* The uuid type: 16 bytes, in the order in which they are written. */
#include "engine/base/hash.h"
#include "engine/types/digits.h"
#include "engine/types/hex_pairs.h"
#include "engine/types/methods.h"

enum { UUID_BYTES = 16 };

/* A hyphen may follow any group of four digits, and the whole may stand in braces. */
static bool uuid_parse(Text text, uint8_t *bytes)
{
    bool braced = take_char(&text, '{');
    for (size_t i = 0; i < UUID_BYTES; i++) {
        if (i > 0 && i % 2 == 0)
            take_char(&text, '-');
        if (text.length < 2)
            return false;
        int high = hex_digit_value(text.data[0]), low = hex_digit_value(text.data[1]);
        if (high < 0 || low < 0)
            return false;
        bytes[i] = (uint8_t)(high << 4 | low);
        text = (Text){text.data + 2, text.length - 2};
    }
    return (!braced || take_char(&text, '}')) && text.length == 0;
}

static bool uuid_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return uuid_parse(text, result->bytes) || fail_invalid_input(cx, type, text);
}

static bool uuid_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    enum { TEXT_BYTES = 36 };
    static const uint8_t places[UUID_BYTES] = {0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34};
    char *room = memset(buffer_reserve(out, TEXT_BYTES), '-', TEXT_BYTES);
    for (size_t i = 0; i < UUID_BYTES; i++)
        memcpy(room + places[i], hex_pairs[value.bytes[i]], 2);
    out->length += TEXT_BYTES;
    return true;
}

static bool uuid_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length != UUID_BYTES)
        return fail_invalid_binary(cx, type);
    memcpy(result->bytes, bytes.data, UUID_BYTES);
    return true;
}

static bool uuid_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add(out, value.bytes, UUID_BYTES);
    return true;
}

static int uuid_compare(const Type *type, Value a, Value b)
{
    uint64_t x[2], y[2];
    memcpy(x, a.bytes, sizeof(x));
    memcpy(y, b.bytes, sizeof(y));
    return x[0] != y[0] ? COMPARE(__builtin_bswap64(x[0]), __builtin_bswap64(y[0]))
                        : COMPARE(__builtin_bswap64(x[1]), __builtin_bswap64(y[1]));
}

static uint64_t uuid_hash(const Type *type, Value value)
{
    return hash_bytes(value.bytes, UUID_BYTES);
}

const Type type_uuid = {
    .oid = 2950,
    .name = "uuid",
    .sql_name = "uuid",
    .storage = STORAGE_FIXED,
    .length = UUID_BYTES,
    .kind = 'b',
    .category = 'U',
    .array = &type_uuid_array,
    .input = uuid_input,
    .output = uuid_output,
    .receive = uuid_receive,
    .send = uuid_send,
    .compare = uuid_compare,
    .hash = uuid_hash,
};
