/* The list of built-in types, and the pseudo-types. */
#include "engine/types/bits.h"
#include "engine/types/json/jsonpath.h"
#include "engine/types/methods.h"
#include "engine/types/money.h"
#include "engine/types/network/inet.h"
#include "engine/types/network/macaddr.h"
#include "engine/types/point.h"
#include "engine/types/ranges/range.h"
#include "engine/types/system_types.h"
#include "engine/types/tid.h"

const Type type_unknown = {
    .oid = 705,
    .name = "unknown",
    .sql_name = "unknown",
    .storage = STORAGE_BYTES,
    .length = -2,
    .kind = 'p',
    .category = 'X',
    .bytewise = true,
    .input = bytes_input,
    .output = bytes_output,
    .receive = receive_as_text,
    .send = bytes_output,
    .compare = bytes_compare,
    .hash = bytes_hash,
};

static bool void_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    *result = value_int(0);
    return true;
}

static bool void_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    return true;
}

const Type type_void = {
    .oid = 2278,
    .name = "void",
    .sql_name = "void",
    .storage = STORAGE_INT,
    .length = 4,
    .kind = 'p',
    .category = 'P',
    .input = void_input,
    .output = void_output,
    .receive = void_input,
    .send = void_output,
};

static bool refuse_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot accept a value of type %s", type->name);
}

static bool refuse_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot display a value of type %s", type->name);
}

#define POLYMORPHIC_TYPE(type_oid, type_name, spelled, type_length)                                            \
    {                                                                                                          \
        .oid = (type_oid), .name = (type_name), .sql_name = (spelled), .storage = STORAGE_BYTES,               \
        .length = (type_length), .kind = 'p', .category = 'P', .input = refuse_input, .output = refuse_output, \
        .receive = refuse_input, .send = refuse_output                                                         \
    }
const Type type_any = POLYMORPHIC_TYPE(2276, "any", "\"any\"", 4);
const Type type_anyelement = POLYMORPHIC_TYPE(2283, "anyelement", "anyelement", 4);
const Type type_anyarray = POLYMORPHIC_TYPE(2277, "anyarray", "anyarray", -1);
const Type type_anynonarray = POLYMORPHIC_TYPE(2776, "anynonarray", "anynonarray", 4);
const Type type_anyenum = POLYMORPHIC_TYPE(3500, "anyenum", "anyenum", 4);
const Type type_anycompatible = POLYMORPHIC_TYPE(5077, "anycompatible", "anycompatible", 4);
const Type type_anycompatiblearray = POLYMORPHIC_TYPE(5078, "anycompatiblearray", "anycompatiblearray", -1);
const Type type_anycompatiblenonarray = POLYMORPHIC_TYPE(5079, "anycompatiblenonarray", "anycompatiblenonarray", 4);
const Type type_anyrange = POLYMORPHIC_TYPE(3831, "anyrange", "anyrange", -1);
const Type type_anymultirange = POLYMORPHIC_TYPE(4537, "anymultirange", "anymultirange", -1);
const Type type_anycompatiblerange = POLYMORPHIC_TYPE(5080, "anycompatiblerange", "anycompatiblerange", -1);
const Type type_anycompatiblemultirange =
    POLYMORPHIC_TYPE(4538, "anycompatiblemultirange", "anycompatiblemultirange", -1);
const Type type_trigger = POLYMORPHIC_TYPE(2279, "trigger", "trigger", 4);
const Type type_internal = POLYMORPHIC_TYPE(2281, "internal", "internal", 8);
const Type type_event_trigger = POLYMORPHIC_TYPE(3838, "event_trigger", "event_trigger", 4);

#define WITH_ARRAY(name) &type_##name, &type_##name##_array
#define LISTED_WITH_ARRAY(name) WITH_ARRAY(name),
#define LISTED_RANGES(prefix, ...) WITH_ARRAY(prefix##range), WITH_ARRAY(prefix##multirange),

static const Type *const types[] = {WITH_ARRAY(bool),
                                    WITH_ARRAY(int2),
                                    WITH_ARRAY(int4),
                                    WITH_ARRAY(int8),
                                    WITH_ARRAY(oid),
                                    WITH_ARRAY(float4),
                                    WITH_ARRAY(float8),
                                    WITH_ARRAY(numeric),
                                    WITH_ARRAY(text),
                                    WITH_ARRAY(varchar),
                                    WITH_ARRAY(bpchar),
                                    WITH_ARRAY(name),
                                    WITH_ARRAY(char),
                                    WITH_ARRAY(bytea),
                                    WITH_ARRAY(uuid),
                                    WITH_ARRAY(tid),
                                    WITH_ARRAY(bit),
                                    WITH_ARRAY(varbit),
                                    WITH_ARRAY(date),
                                    WITH_ARRAY(time),
                                    WITH_ARRAY(timetz),
                                    WITH_ARRAY(timestamp),
                                    WITH_ARRAY(timestamptz),
                                    WITH_ARRAY(interval),
                                    WITH_ARRAY(json),
                                    WITH_ARRAY(jsonb),
                                    WITH_ARRAY(jsonpath),
                                    WITH_ARRAY(record),
                                    WITH_ARRAY(inet),
                                    WITH_ARRAY(cidr),
                                    WITH_ARRAY(macaddr),
                                    WITH_ARRAY(macaddr8),
                                    WITH_ARRAY(money),
                                    WITH_ARRAY(point),
                                    &type_unknown,
                                    &type_void,
                                    &type_any,
                                    &type_anyelement,
                                    &type_anyarray,
                                    &type_anynonarray,
                                    &type_anyenum,
                                    &type_anycompatible,
                                    &type_anycompatiblearray,
                                    &type_anycompatiblenonarray,
                                    &type_anyrange,
                                    &type_anymultirange,
                                    &type_anycompatiblerange,
                                    &type_anycompatiblemultirange,
                                    &type_int2vector,
                                    &type_oidvector,
                                    &type_pg_node_tree,
                                    &type_cstring,
                                    &type_internal,
                                    &type_trigger,
                                    &type_event_trigger,
                                    FOR_EACH_RANGE_TYPE(LISTED_RANGES) FOR_EACH_SYSTEM_ELEMENT_TYPE(LISTED_WITH_ARRAY)};

const Type *const *builtin_types(size_t *count)
{
    *count = COUNT_OF(types);
    return types;
}

const Type *type_by_oid(Oid oid)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i]->oid == oid)
            return types[i];
    return NULL;
}

const Type *type_by_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i]->name, name) == 0)
            return types[i];
    return NULL;
}

const char *type_display_name(Context *cx, const Type *type, int32_t typmod)
{
    if (typmod < 0)
        return type->sql_name;
    if (type->element)
        return format(cx, "%s[]", type_display_name(cx, type->element, typmod));
    if (!type->typmod_output)
        return type->sql_name;
    /* The modifier comes before the clause about a zone: time(3) with time zone. */
    const char *clause = strstr(type->sql_name, " with");
    size_t name_length = clause ? (size_t)(clause - type->sql_name) : strlen(type->sql_name);
    Buffer out = {cx->arena};
    buffer_add(&out, type->sql_name, name_length);
    type->typmod_output(type, typmod, &out);
    buffer_add_string(&out, type->sql_name + name_length);
    return buffer_string(&out);
}
