/* Small pieces that many definitions share. */
#pragma once
#include "engine/functions/function.h"

/* Defined for all arguments that are not NULL. */
#define TOTAL (STRICT | INFALLIBLE)

/* These set the result, and yield true. */
static inline bool return_int(int64_t integer, Value *result)
{
    *result = value_int(integer);
    return true;
}

static inline bool return_float(double real, Value *result)
{
    *result = value_float(real);
    return true;
}

static inline bool return_value(Value value, Value *result)
{
    *result = value;
    return true;
}

/* Fails with 22003 unless the call's result type, an integer type, holds the number. */
bool return_integer(Call *call, Int128 integer, Value *result);

/* Fails with 42883 for a type, such as json, whose values cannot be compared. */
MUST_USE bool need_order(Context *cx, const Type *type);

/* The first argument, unchanged. */
bool identity_row(Call *call, const Value *args, Value *result);
bool identity_kernel(Call *call, const Vector *const *args, size_t n, Vector *result);

/* The first argument in its binary form, as a bytea. */
bool binary_form_row(Call *call, const Value *args, Value *result);

/* The rows that are NULL in an argument that is not constant; NULL if there are none. */
const uint8_t *argument_nulls(Call *call, const Vector *const *args, size_t n);

/* For a kernel that has met an error: forgets it, and declines. */
static inline bool kernel_decline(Call *call)
{
    error_clear(call->cx);
    return false;
}
