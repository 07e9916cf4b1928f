/* The labels of an enum type, as values. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/containers/array.h"
#include "engine/types/enum.h"

/* The argument gives only the type. `data` is set for the last label. */
static bool end_label(Call *call, const Value *args, Value *result)
{
    EnumLabelList labels = enum_labels(call->types[0]);
    if (!labels.count)
        return fail(call->cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "enum %s contains no values",
                    call->types[0]->sql_name);
    return return_int(labels.items[call->function->data ? labels.count - 1 : 0].value, result);
}

/* A NULL bound is that end of the type. */
static bool label_range(Call *call, const Value *args, Value *result)
{
    int64_t low = call->count == 2 && !call->nulls[0] ? args[0].integer : INT64_MIN;
    int64_t high = call->count == 2 && !call->nulls[1] ? args[1].integer : INT64_MAX;
    EnumLabelList labels = enum_labels(call->types[0]);
    DatumList items = {0};
    for (size_t i = 0; i < labels.count; i++)
        if (labels.items[i].value >= low && labels.items[i].value <= high)
            list_push(call->cx->arena, &items, (Datum){value_int(labels.items[i].value)});
    return array_make_list(call->cx, call->types[0], items.items, items.count, result);
}

static const Function functions[] = {
    {"enum_first", {&type_anyenum}, &type_anyenum, STABLE, end_label},
    {"enum_last", {&type_anyenum}, &type_anyenum, STABLE, end_label, .data = "last"},
    {"enum_range", {&type_anyenum}, &type_anyarray, STABLE, label_range},
    {"enum_range", {&type_anyenum, &type_anyenum}, &type_anyarray, STABLE, label_range},
};

const FunctionFamily enums_family = {"Enums", FAMILY_FUNCTIONS(functions)};
