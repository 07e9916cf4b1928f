/* A type's order as functions: the sign of a comparison, and the larger or smaller of two values. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"

static int order_of(const Call *call, const Value *args)
{
    const Type *type = call->function->args[0];
    return type->compare(type, args[0], args[1]);
}

static bool three_way(Call *call, const Value *args, Value *result)
{
    int order = order_of(call, args);
    return return_int(COMPARE(order, 0), result);
}

static bool larger(Call *call, const Value *args, Value *result)
{
    return return_value(order_of(call, args) > 0 ? args[0] : args[1], result);
}

static bool smaller(Call *call, const Value *args, Value *result)
{
    return return_value(order_of(call, args) < 0 ? args[0] : args[1], result);
}

#define BINARY(name, type, result, row)                 \
    {                                                   \
        name, {&(type), &(type)}, &(result), TOTAL, row \
    }
#define ORDER(type, comparison, prefix)                                                          \
    BINARY(comparison, type, type_int4, three_way), BINARY(prefix "larger", type, type, larger), \
        BINARY(prefix "smaller", type, type, smaller)

static const Function functions[] = {
    ORDER(type_int2, "btint2cmp", "int2"),
    ORDER(type_int4, "btint4cmp", "int4"),
    ORDER(type_int8, "btint8cmp", "int8"),
    ORDER(type_oid, "btoidcmp", "oid"),
    ORDER(type_float4, "btfloat4cmp", "float4"),
    ORDER(type_float8, "btfloat8cmp", "float8"),
    ORDER(type_numeric, "numeric_cmp", "numeric_"),
    ORDER(type_bytea, "byteacmp", "bytea_"),
    ORDER(type_date, "date_cmp", "date_"),
    ORDER(type_time, "time_cmp", "time_"),
    ORDER(type_timetz, "timetz_cmp", "timetz_"),
    ORDER(type_timestamp, "timestamp_cmp", "timestamp_"),
    ORDER(type_timestamptz, "timestamptz_cmp", "timestamptz_"),
    ORDER(type_interval, "interval_cmp", "interval_"),
    BINARY("btboolcmp", type_bool, type_int4, three_way),
    BINARY("uuid_cmp", type_uuid, type_int4, three_way),
    BINARY("jsonb_cmp", type_jsonb, type_int4, three_way),
};

const FunctionFamily three_way_family = {"Order as functions", FAMILY_FUNCTIONS(functions)};
