/* The array type of each built-in type. */
#include "engine/types/containers/array.h"

const Type type_bool_array = {ARRAY_TYPE(1000, "_bool", "boolean[]", &type_bool), ARRAY_ORDER};
const Type type_int2_array = {ARRAY_TYPE(1005, "_int2", "smallint[]", &type_int2), ARRAY_ORDER};
const Type type_int4_array = {ARRAY_TYPE(1007, "_int4", "integer[]", &type_int4), ARRAY_ORDER};
const Type type_int8_array = {ARRAY_TYPE(1016, "_int8", "bigint[]", &type_int8), ARRAY_ORDER};
const Type type_oid_array = {ARRAY_TYPE(1028, "_oid", "oid[]", &type_oid), ARRAY_ORDER};
const Type type_float4_array = {ARRAY_TYPE(1021, "_float4", "real[]", &type_float4), ARRAY_ORDER};
const Type type_float8_array = {ARRAY_TYPE(1022, "_float8", "double precision[]", &type_float8), ARRAY_ORDER};
const Type type_numeric_array = {ARRAY_TYPE(1231, "_numeric", "numeric[]", &type_numeric), ARRAY_ORDER, ARRAY_MODIFIER};

const Type type_text_array = {ARRAY_TYPE(1009, "_text", "text[]", &type_text), ARRAY_ORDER, .collatable = true};
const Type type_varchar_array = {ARRAY_TYPE(1015, "_varchar", "character varying[]", &type_varchar), ARRAY_ORDER,
                                 ARRAY_MODIFIER, .collatable = true};
const Type type_bpchar_array = {ARRAY_TYPE(1014, "_bpchar", "character[]", &type_bpchar), ARRAY_ORDER, ARRAY_MODIFIER,
                                .collatable = true};
const Type type_name_array = {ARRAY_TYPE(1003, "_name", "name[]", &type_name), ARRAY_ORDER, .collatable = true};
const Type type_char_array = {ARRAY_TYPE(1002, "_char", "\"char\"[]", &type_char), ARRAY_ORDER};
const Type type_bytea_array = {ARRAY_TYPE(1001, "_bytea", "bytea[]", &type_bytea), ARRAY_ORDER};
const Type type_uuid_array = {ARRAY_TYPE(2951, "_uuid", "uuid[]", &type_uuid), ARRAY_ORDER};

const Type type_date_array = {ARRAY_TYPE(1182, "_date", "date[]", &type_date), ARRAY_ORDER};
const Type type_time_array = {ARRAY_TYPE(1183, "_time", "time without time zone[]", &type_time), ARRAY_ORDER,
                              ARRAY_MODIFIER};
const Type type_timetz_array = {ARRAY_TYPE(1270, "_timetz", "time with time zone[]", &type_timetz), ARRAY_ORDER,
                                ARRAY_MODIFIER};
const Type type_timestamp_array = {ARRAY_TYPE(1115, "_timestamp", "timestamp without time zone[]", &type_timestamp),
                                   ARRAY_ORDER, ARRAY_MODIFIER};
const Type type_timestamptz_array = {ARRAY_TYPE(1185, "_timestamptz", "timestamp with time zone[]", &type_timestamptz),
                                     ARRAY_ORDER, ARRAY_MODIFIER};
const Type type_interval_array = {ARRAY_TYPE(1187, "_interval", "interval[]", &type_interval), ARRAY_ORDER,
                                  ARRAY_MODIFIER};

const Type type_json_array = {ARRAY_TYPE(199, "_json", "json[]", &type_json)};
const Type type_jsonb_array = {ARRAY_TYPE(3807, "_jsonb", "jsonb[]", &type_jsonb), ARRAY_ORDER};
const Type type_record_array = {ARRAY_TYPE(2287, "_record", "record[]", &type_record), ARRAY_ORDER};

void array_type_attach(Arena *arena, Type *element, Oid oid)
{
    Buffer name = {arena}, spelled = {arena};
    buffer_printf(&name, "_%s", element->name);
    buffer_printf(&spelled, "%s[]", element->sql_name);
    element->array =
        MAKE(arena, Type, ARRAY_TYPE(oid, buffer_string(&name), buffer_string(&spelled), element), ARRAY_ORDER);
}
