/* Counting the arguments that are NULL. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"

static bool count_nulls(Call *call, const Value *args, Value *result)
{
    bool wanted = *(const bool *)call->function->data;
    int64_t count = 0;
    for (size_t i = 0; i < call->count; i++)
        count += call->nulls[i] == wanted;
    return return_int(count, result);
}

static const Function functions[] = {
    {"num_nulls", {&type_any}, &type_int4, VARIADIC | INFALLIBLE, count_nulls, .data = &(const bool){true}},
    {"num_nonnulls", {&type_any}, &type_int4, VARIADIC | INFALLIBLE, count_nulls, .data = &(const bool){false}},
};

const FunctionFamily nulls_family = {"Counting NULLs", FAMILY_FUNCTIONS(functions)};
