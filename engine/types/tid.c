
#include "engine/types/tid.h"
#include "engine/types/containers/array.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"

enum { OFFSET_BITS = 16, TID_BYTES = 6 };

static bool tid_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Text pair = text_trim(text);
    const char *comma = pair.length > 2 ? memchr(pair.data, ',', pair.length) : NULL;
    int64_t block, offset;
    if (!comma || pair.data[0] != '(' || pair.data[pair.length - 1] != ')')
        return fail_invalid_input(cx, type, text);
    size_t split = (size_t)(comma - pair.data);
    if (int_parse(text_trim((Text){pair.data + 1, split - 1}), &block) != PARSE_OK ||
        int_parse(text_trim((Text){comma + 1, pair.length - split - 2}), &offset) != PARSE_OK || block < 0 ||
        block > UINT32_MAX || offset < 0 || offset > UINT16_MAX)
        return fail_invalid_input(cx, type, text);
    *result = value_int(block << OFFSET_BITS | offset);
    return true;
}

static bool tid_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_printf(out, "(%lld,%d)", (long long)(value.integer >> OFFSET_BITS), (int)(value.integer & UINT16_MAX));
    return true;
}

static bool tid_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length != TID_BYTES)
        return fail_invalid_binary(cx, type);
    *result = value_int(read_big_endian(bytes.data, TID_BYTES) & ((INT64_C(1) << 8 * TID_BYTES) - 1));
    return true;
}

const Type type_tid = {
    .oid = 27,
    .name = "tid",
    .sql_name = "tid",
    .storage = STORAGE_INT,
    .length = TID_BYTES,
    .kind = 'b',
    .category = 'U',
    .array = &type_tid_array,
    .input = tid_input,
    .output = tid_output,
    .receive = tid_receive,
    .send = int_send,
    .compare = int_compare,
    .hash = int_hash,
};
const Type type_tid_array = {ARRAY_TYPE(1010, "_tid", "tid[]", &type_tid), ARRAY_ORDER};
