/* Small types that only the catalogs use. */
#include "engine/types/containers/array.h"
#include "engine/types/methods.h"
#include "engine/types/system_types.h"

static bool vector_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    DatumList items = {0};
    char *rest = text_string(cx->arena, text);
    for (const char *word; (word = strsep(&rest, " \t\n"));) {
        Datum item = {0};
        if (*word && !type->element->input(cx, type->element, NO_TYPMOD, text_of(word), &item.value))
            return false;
        if (*word)
            list_push(cx->arena, &items, item);
    }
    return array_make(cx, type->element, &(ArrayShape){1, {(int32_t)items.count}, {0}}, items.items, result);
}

static bool vector_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    Array array = array_open(type, value);
    for (size_t i = 0; i < array.count; i++)
        buffer_printf(out, "%s%lld", i ? " " : "", (long long)array_get(&array, i).value.integer);
    return true;
}

#define VECTOR_TYPE(id, type_oid, element_type)         \
    const Type type_##id = {.oid = (type_oid),          \
                            .name = #id,                \
                            .sql_name = #id,            \
                            .storage = STORAGE_BYTES,   \
                            .length = -1,               \
                            .kind = 'b',                \
                            .category = 'A',            \
                            .element = &(element_type), \
                            .input = vector_input,      \
                            .output = vector_output,    \
                            .receive = array_receive,   \
                            .send = array_send,         \
                            ARRAY_ORDER}
VECTOR_TYPE(int2vector, 22, type_int2);
VECTOR_TYPE(oidvector, 30, type_oid);

static const Type *integer_like(const Type *type)
{
    return type == &type_xid ? &type_oid : &type_int8;
}

static bool xid_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return integer_like(type)->input(cx, integer_like(type), typmod, text, result);
}

static bool xid_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    return type_int8.output(cx, &type_int8, value, out);
}

static bool xid_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    return integer_like(type)->receive(cx, integer_like(type), typmod, bytes, result);
}

#define XID_TYPE(id, type_oid, array_oid, size)                                                         \
    const Type type_##id##_array = {ARRAY_TYPE(array_oid, "_" #id, #id "[]", &type_##id), ARRAY_ORDER}; \
    const Type type_##id = {.oid = (type_oid),                                                          \
                            .name = #id,                                                                \
                            .sql_name = #id,                                                            \
                            .storage = STORAGE_INT,                                                     \
                            .length = (size),                                                           \
                            .kind = 'b',                                                                \
                            .category = 'U',                                                            \
                            .array = &type_##id##_array,                                                \
                            .input = xid_input,                                                         \
                            .output = xid_output,                                                       \
                            .receive = xid_receive,                                                     \
                            .send = int_send,                                                           \
                            .compare = int_compare,                                                     \
                            .hash = int_hash}
XID_TYPE(xid, 28, 1011, 4);
XID_TYPE(xid8, 5069, 271, 8);

#define TEXT_LIKE(id, type_oid, size, type_kind, type_category)                                                       \
    .oid = (type_oid), .name = #id, .sql_name = #id, .storage = STORAGE_BYTES, .length = (size), .kind = (type_kind), \
    .category = (type_category), .input = bytes_input, .output = bytes_output, .receive = receive_as_text,            \
    .send = bytes_output

const Type type_pg_node_tree = {TEXT_LIKE(pg_node_tree, 194, -1, 'b', 'Z'), .bytewise = true, .compare = bytes_compare,
                                .hash = bytes_hash};
const Type type_cstring = {TEXT_LIKE(cstring, 2275, -2, 'p', 'P')};
