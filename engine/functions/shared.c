#include "engine/functions/shared.h"
#include "engine/types/methods.h"

bool return_integer(Call *call, Int128 integer, Value *result)
{
    if (!integer_type_holds(call->result_type, integer))
        return fail_out_of_range(call->cx, call->result_type);
    return return_int((int64_t)integer, result);
}

bool need_order(Context *cx, const Type *type)
{
    return type->compare || fail(cx, SQLSTATE_UNDEFINED_FUNCTION,
                                 "could not identify a comparison function for type %s", type->sql_name);
}

bool identity_row(Call *call, const Value *args, Value *result)
{
    return return_value(args[0], result);
}

bool identity_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    *result = *args[0];
    result->nulls = NULL;
    return true;
}

bool binary_form_row(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    return call->types[0]->send(call->cx, call->types[0], args[0], &out) &&
           return_value(value_text(buffer_text(&out)), result);
}

const uint8_t *argument_nulls(Call *call, const Vector *const *args, size_t n)
{
    const uint8_t *nulls = NULL;
    for (size_t i = 0; i < call->count; i++)
        if (!args[i]->constant)
            nulls = nulls_union(call->cx->arena, nulls, args[i]->nulls, n);
    return nulls;
}
