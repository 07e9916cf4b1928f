/* The binary form of a value, as the protocol sends it. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"

static const Function functions[] = {
    {"boolsend", {&type_bool}, &type_bytea, TOTAL, binary_form_row},
    {"int2send", {&type_int2}, &type_bytea, TOTAL, binary_form_row},
    {"int4send", {&type_int4}, &type_bytea, TOTAL, binary_form_row},
    {"int8send", {&type_int8}, &type_bytea, TOTAL, binary_form_row},
    {"float4send", {&type_float4}, &type_bytea, TOTAL, binary_form_row},
    {"float8send", {&type_float8}, &type_bytea, TOTAL, binary_form_row},
    {"numeric_send", {&type_numeric}, &type_bytea, TOTAL, binary_form_row},
    {"textsend", {&type_text}, &type_bytea, TOTAL, binary_form_row},
    {"uuid_send", {&type_uuid}, &type_bytea, TOTAL, binary_form_row},
    {"array_send", {&type_anyarray}, &type_bytea, STRICT, binary_form_row},
    {"record_send", {&type_record}, &type_bytea, STRICT, binary_form_row},
};

const FunctionFamily binary_forms_family = {"Binary forms", FAMILY_FUNCTIONS(functions)};
