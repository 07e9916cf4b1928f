/* A type's order as functions: the sign of a comparison, and the larger or smaller of two values. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/money.h"
#include "engine/types/network/inet.h"
#include "engine/types/network/macaddr.h"
#include "engine/types/ranges/range.h"

static int order_of(const Call *call, const Value *args)
{
    const Type *type = call->types[0];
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
    ORDER(type_inet, "network_cmp", "network_"),
    ORDER(type_money, "cash_cmp", "cash"),
    BINARY("macaddr_cmp", type_macaddr, type_int4, three_way),
    BINARY("macaddr8_cmp", type_macaddr8, type_int4, three_way),
    BINARY("range_cmp", type_anyrange, type_int4, three_way),
    BINARY("multirange_cmp", type_anymultirange, type_int4, three_way),
    ORDER(type_anyenum, "enum_cmp", "enum_"),
    BINARY("btboolcmp", type_bool, type_int4, three_way),
    BINARY("uuid_cmp", type_uuid, type_int4, three_way),
    BINARY("jsonb_cmp", type_jsonb, type_int4, three_way),
};

const FunctionFamily three_way_family = {"Order as functions", FAMILY_FUNCTIONS(functions)};
