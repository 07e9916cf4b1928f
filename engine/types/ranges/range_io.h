/* The text forms of ranges, [1,5), and of multiranges, {[1,5),[7,)}, and their binary forms. */
#pragma once
#include "engine/types/type.h"

bool range_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result);
bool range_output(Context *cx, const Type *type, Value value, Buffer *out);
bool range_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);
bool range_send(Context *cx, const Type *type, Value value, Buffer *out);

bool multirange_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result);
bool multirange_output(Context *cx, const Type *type, Value value, Buffer *out);
bool multirange_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);
bool multirange_send(Context *cx, const Type *type, Value value, Buffer *out);
