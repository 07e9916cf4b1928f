/* The text form of records, (1,"a b",), and their binary form. Reading needs a type whose fields are known. */
#pragma once
#include "engine/types/type.h"

bool record_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result);
bool record_output(Context *cx, const Type *type, Value value, Buffer *out);
bool record_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);
bool record_send(Context *cx, const Type *type, Value value, Buffer *out);
