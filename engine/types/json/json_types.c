/* The types json, which is checked text, and jsonb. */
#include "engine/types/json/json.h"
#include "engine/types/methods.h"

static bool json_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    *result = value_text(text);
    return json_parse(cx, text, NULL);
}

const Type type_json = {
    .oid = 114,
    .name = "json",
    .sql_name = "json",
    .storage = STORAGE_BYTES,
    .length = -1,
    .kind = 'b',
    .category = 'U',
    .array = &type_json_array,
    .input = json_input,
    .output = bytes_output,
    .receive = receive_as_text,
    .send = bytes_output,
};

static bool jsonb_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return json_to_jsonb(cx, text, result);
}

static bool jsonb_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    jsonb_print(value.text, false, out);
    return true;
}

enum { WIRE_VERSION = 1 };

bool json_receive_versioned(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length == 0 || bytes.data[0] != WIRE_VERSION)
        return fail_invalid_binary(cx, type);
    return receive_as_text(cx, type, typmod, (Text){bytes.data + 1, bytes.length - 1}, result);
}

bool json_send_versioned(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_char(out, WIRE_VERSION);
    return type->output(cx, type, value, out);
}

static bool is_empty_array(Jsonb document)
{
    return jsonb_kind(document) == JSON_ARRAY && jsonb_count(document) == 0;
}

/* As in PostgreSQL, an empty array at the top sorts before everything else. */
static int jsonb_order(const Type *type, Value a, Value b)
{
    int order = is_empty_array(b.text) - is_empty_array(a.text);
    return order ? order : jsonb_compare(a.text, b.text);
}

static uint64_t jsonb_value_hash(const Type *type, Value value)
{
    return jsonb_hash(value.text);
}

const Type type_jsonb = {
    .oid = 3802,
    .name = "jsonb",
    .sql_name = "jsonb",
    .storage = STORAGE_BYTES,
    .length = -1,
    .kind = 'b',
    .category = 'U',
    .array = &type_jsonb_array,
    .input = jsonb_input,
    .output = jsonb_output,
    .receive = json_receive_versioned,
    .send = json_send_versioned,
    .compare = jsonb_order,
    .hash = jsonb_value_hash,
};
