/* Methods and errors that several types share. */
#pragma once
#include "engine/types/type.h"

/* STORAGE_INT: the order of the integer, and a big-endian binary form of type->length bytes. */
int int_compare(const Type *type, Value a, Value b);
uint64_t int_hash(const Type *type, Value value);
bool int_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);
bool int_send(Context *cx, const Type *type, Value value, Buffer *out);

/* STORAGE_BYTES: the order of the bytes, and the bytes themselves as a text or binary form. */
int bytes_compare(const Type *type, Value a, Value b);
uint64_t bytes_hash(const Type *type, Value value);
bool bytes_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result);
bool bytes_output(Context *cx, const Type *type, Value value, Buffer *out);
/* For a type whose binary form is its text form: checks the encoding, then calls type->input(). */
bool receive_as_text(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);

/* Checks the modifier of a type that has a length, such as varchar(10). */
MUST_USE bool length_modifier(Context *cx, const char *name, const int64_t *numbers, size_t count, int32_t most,
                              int32_t *length);

/* These set the error and yield false. */
bool fail_invalid_input(Context *cx, const Type *type, Text text); /* 22P02: invalid input syntax for type ... */
bool fail_invalid_binary(Context *cx, const Type *type);           /* 22P03 */
bool fail_out_of_range(Context *cx, const Type *type);             /* 22003: integer out of range */
bool fail_division_by_zero(Context *cx);

/* The largest value of int2, int4 or int8; the smallest is its complement. */
static inline int64_t integer_type_max(const Type *type)
{
    return INT64_MAX >> (64 - 8 * type->length);
}

static inline bool integer_type_holds(const Type *type, Int128 integer)
{
    return integer <= integer_type_max(type) && integer >= ~integer_type_max(type);
}

/* The spellings of the boolean type's text form: t, yes, ON, 0 and so on. */
bool bool_parse(Text text, bool *result);

enum { NAME_MAX_BYTES = 63 };
/* The modifier of varchar(n) and character(n) is n plus this. */
enum { LENGTH_TYPMOD_OFFSET = 4 };

/* A character(n) value without its padding, which comparisons and casts to text ignore. */
static inline Text bpchar_trim(Text text)
{
    while (text.length && text.data[text.length - 1] == ' ')
        text.length--;
    return text;
}
