#include "engine/types/enum.h"
#include "engine/types/containers/array.h"
#include "engine/types/methods.h"

static bool enum_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    EnumLabelList labels = enum_labels(type);
    for (size_t i = 0; i < labels.count; i++)
        if (text_equal(text, text_of(labels.items[i].name))) {
            *result = value_int(labels.items[i].value);
            return true;
        }
    return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "invalid input value for enum %s: \"%.*s\"", type->sql_name,
                TEXT_ARGS(text));
}

static bool enum_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    EnumLabelList labels = enum_labels(type);
    for (size_t i = 0; i < labels.count; i++)
        if (labels.items[i].value == value.integer) {
            buffer_add_string(out, labels.items[i].name);
            return true;
        }
    return fail(cx, SQLSTATE_INVALID_BINARY_REPRESENTATION, "invalid internal value for enum %s", type->sql_name);
}

const Type *enum_type_make(Arena *arena, Oid oid, Oid array_oid, const char *name, EnumLabelList labels)
{
    EnumLabelList *copies = NEW(arena, EnumLabelList);
    for (size_t i = 0; i < labels.count; i++)
        list_push(arena, copies, (EnumLabel){arena_string(arena, labels.items[i].name), labels.items[i].value});
    name = arena_string(arena, name);
    Type *type = MAKE(arena, Type, .oid = oid, .name = name, .sql_name = name, .storage = STORAGE_INT, .length = 4,
                      .kind = 'e', .category = 'E', .details = copies, .input = enum_input, .output = enum_output,
                      .receive = receive_as_text, .send = enum_output, .compare = int_compare, .hash = int_hash);
    array_type_attach(arena, type, array_oid);
    return type;
}
