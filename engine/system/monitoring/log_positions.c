/* pg_lsn, and what monitors ask of a server that is no standby and has no write-ahead log. Their queries name these
 * even where no row or branch reaches them, so what cannot be answered is refused only when it is called. */
#include "engine/system/names.h"
#include "engine/system/rows.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include <stdlib.h>

/* Takes one to eight hexadecimal digits, and the character that must follow them. */
static bool take_half(const char **text, char end, uint64_t *half)
{
    size_t digits = strspn(*text, "0123456789abcdefABCDEF");
    *half = strtoull(*text, NULL, 16);
    *text += digits + 1;
    return digits >= 1 && digits <= 8 && (*text)[-1] == end;
}

/* Its integer has the top bit flipped, so that signed order is the positions' order. */
static uint64_t position_of(Value value)
{
    return (uint64_t)value.integer ^ (uint64_t)INT64_MIN;
}

static Value value_of(uint64_t position)
{
    return value_int((int64_t)(position ^ (uint64_t)INT64_MIN));
}

static bool lsn_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    const char *rest = text_string(cx->arena, text);
    uint64_t high, low;
    if (!take_half(&rest, '/', &high) || !take_half(&rest, '\0', &low))
        return fail_invalid_input(cx, type, text);
    return return_value(value_of(high << 32 | low), result);
}

static bool lsn_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_printf(out, "%X/%X", (unsigned)(position_of(value) >> 32), (unsigned)position_of(value));
    return true;
}

static bool lsn_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    return type_int8.receive(cx, &type_int8, typmod, bytes, result) &&
           return_value(value_of((uint64_t)result->integer), result);
}

static bool lsn_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    return type_int8.send(cx, &type_int8, value_int((int64_t)position_of(value)), out);
}

const Type type_pg_lsn_array = {ARRAY_TYPE(3221, "_pg_lsn", "pg_lsn[]", &type_pg_lsn), ARRAY_ORDER};
const Type type_pg_lsn = {
    .oid = 3220,
    .name = "pg_lsn",
    .sql_name = "pg_lsn",
    .storage = STORAGE_INT,
    .length = 8,
    .kind = 'b',
    .category = 'U',
    .array = &type_pg_lsn_array,
    .input = lsn_input,
    .output = lsn_output,
    .receive = lsn_receive,
    .send = lsn_send,
    .compare = int_compare,
    .hash = int_hash,
};

static bool distance(Call *call, const Value *args, Value *result)
{
    uint64_t a = position_of(args[0]), b = position_of(args[1]);
    const char *digits = format(call->cx, "%s%llu", a < b ? "-" : "", (unsigned long long)(a < b ? b - a : a - b));
    return type_numeric.input(call->cx, &type_numeric, NO_TYPMOD, text_of(digits), result);
}

static bool never_recovered(Call *call, const Value *args, Value *result)
{
    return call_return_null(call);
}

static bool refuse_recovery(Call *call, const Value *args, Value *result)
{
    return fail(call->cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "recovery is not in progress");
}

static bool refuse_position(Call *call, const Value *args, Value *result)
{
    return error_set(call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                     .message = format(call->cx, "function %s is not supported", call->function->name),
                     .hint = "Catalpa has no write-ahead log of PostgreSQL's kind.");
}

static const Function functions[] = {
    {"pg_lsn_mi", {&type_pg_lsn, &type_pg_lsn}, &type_numeric, STRICT, distance, .symbol = "-"},
    {"pg_wal_lsn_diff", {&type_pg_lsn, &type_pg_lsn}, &type_numeric, STRICT, distance},
    {"pg_last_wal_receive_lsn", {NULL}, &type_pg_lsn, STABLE, never_recovered},
    {"pg_last_wal_replay_lsn", {NULL}, &type_pg_lsn, STABLE, never_recovered},
    {"pg_last_xact_replay_timestamp", {NULL}, &type_timestamptz, STABLE, never_recovered},
    {"pg_is_wal_replay_paused", {NULL}, &type_bool, VOLATILE, refuse_recovery},
    {"pg_get_wal_replay_pause_state", {NULL}, &type_text, VOLATILE, refuse_recovery},
    {"pg_current_wal_lsn", {NULL}, &type_pg_lsn, VOLATILE, refuse_position},
    {"pg_current_wal_flush_lsn", {NULL}, &type_pg_lsn, VOLATILE, refuse_position},
    {"pg_current_wal_insert_lsn", {NULL}, &type_pg_lsn, VOLATILE, refuse_position},
};

const FunctionFamily log_positions_family = {"Log positions and recovery", FAMILY_FUNCTIONS(functions)};
