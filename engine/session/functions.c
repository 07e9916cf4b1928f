/* Functions about the session and the server. */
#include "config.h"
#include "engine/catalog/catalog.h"
#include "engine/functions/registry.h"
#include "engine/session/session.h"
#include "engine/storage/locks.h"
#include "engine/types/containers/array.h"
#include "engine/types/system_types.h"
#include <time.h>

static bool return_string(Call *call, const char *string, Value *result)
{
    *result = string ? value_text(text_copy(call->cx->arena, text_of(string))) : (Value){{0}};
    return string || call_return_null(call);
}

static bool version(Call *call, const Value *args, Value *result)
{
    return return_string(call, "PostgreSQL 18.0 (Catalpa " PACKAGE_VERSION "), 64-bit", result);
}

static bool current_user(Call *call, const Value *args, Value *result)
{
    return return_string(call, call->cx->services->current_user_name, result);
}

static bool session_user(Call *call, const Value *args, Value *result)
{
    return return_string(call, call->cx->services->session_user_name, result);
}

static bool current_database(Call *call, const Value *args, Value *result)
{
    return return_string(call, call->cx->services->database_name, result);
}

static bool current_schema(Call *call, const Value *args, Value *result)
{
    EntryList path = catalog_search_path(call->cx, false);
    return return_string(call, path.count ? path.items[0]->name : NULL, result);
}

static bool current_schemas(Call *call, const Value *args, Value *result)
{
    DatumList names = {0};
    FOR_EACH (schema, catalog_search_path(call->cx, args[0].integer))
        list_push(call->cx->arena, &names, (Datum){value_text(text_of(schema->name))});
    return array_make_list(call->cx, &type_name, names.items, names.count, result);
}

static bool current_query(Call *call, const Value *args, Value *result)
{
    *result = value_text(text_copy(call->cx->arena, session_error_text(session_of(call->cx))));
    return true;
}

static bool current_setting(Call *call, const Value *args, Value *result)
{
    const char *name = text_string(call->cx->arena, args[0].text), *value = session_get_setting(call->cx, name);
    return value || (call->count > 1 && args[1].integer) ? return_string(call, value, result)
                                                         : fail_unknown_setting(call->cx, name);
}

static bool set_config(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    if (call->nulls[0])
        return fail(cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "SET requires parameter name");
    const char *name = text_string(cx->arena, args[0].text);
    return session_set_setting(cx, name, call->nulls[1] ? NULL : text_string(cx->arena, args[1].text),
                               !call->nulls[2] && args[2].integer) &&
           return_string(call, session_get_setting(cx, name), result);
}

static bool backend_pid(Call *call, const Value *args, Value *result)
{
    *result = value_int(call->cx->services->session_id);
    return true;
}

static bool start_time(Call *call, const Value *args, Value *result)
{
    *result = value_int(call->cx->services->server_start);
    return true;
}

static bool never(Call *call, const Value *args, Value *result)
{
    *result = value_int(false);
    return true;
}

/* A transaction gets its number when it first asks. They rise across restarts too, since they start from the clock. */
static bool transaction_id(Call *call, const Value *args, Value *result)
{
    Session *session = session_of(call->cx);
    int64_t none = 0;
    atomic_compare_exchange_strong(&session->transaction_id, &none, ++session->database->last_transaction_id);
    *result = value_int(session->transaction_id);
    return true;
}

static bool transaction_id_if_assigned(Call *call, const Value *args, Value *result)
{
    const Workspace *work = &call->cx->transaction->work;
    bool is_assigned = session_of(call->cx)->transaction_id || work->view != work->base;
    return is_assigned ? transaction_id(call, args, result) : call_return_null(call);
}

static bool signal_backend(Call *call, const Value *args, Value *result)
{
    bool found;
    if (!activity_interrupt(call->cx, (int32_t)args[0].integer,
                            call->function->data ? INTERRUPT_TERMINATE : INTERRUPT_CANCEL, &found))
        return false;
    if (!found)
        notice_set(call->cx, SEVERITY_WARNING, SQLSTATE_WARNING,
                   .message = format(call->cx, "PID %d is not a session", (int)args[0].integer));
    *result = value_int(found);
    return context_check(call->cx);
}

static bool sleep_for(Context *cx, double seconds, Value *result)
{
    const double step = 0.01; /* between looks for a cancellation */
    int64_t start = clock_nanoseconds();
    *result = (Value){{0}};
    context_will_wait(cx);
    for (double left; context_check(cx); nanosleep(&(struct timespec){0, (long)(MIN(left, step) * 1e9)}, NULL)) {
        left = seconds - (double)(clock_nanoseconds() - start) / 1e9;
        if (!(left > 0))
            return true;
    }
    return false;
}

static bool is_open(Context *cx, int32_t id)
{
    Arena *scratch = arena_child(cx->arena);
    Context looking = context_fork(cx, scratch);
    bool found = false;
    FOR_EACH (session, activity_list(&looking))
        found |= session.id == id;
    arena_free(scratch);
    return found;
}

/* With a timeout, the result says whether the session ended within that many milliseconds. */
static bool terminate_and_wait(Call *call, const Value *args, Value *result)
{
    const double step = 0.005;
    if (args[1].integer < 0)
        return fail(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "\"timeout\" must not be negative");
    if (!signal_backend(call, args, result))
        return false;
    int64_t start = clock_nanoseconds();
    while (result->integer && args[1].integer && is_open(call->cx, (int32_t)args[0].integer)) {
        if (!sleep_for(call->cx, step, &(Value){{0}}))
            return false;
        result->integer = (double)(clock_nanoseconds() - start) / 1e6 < (double)args[1].integer;
    }
    return true;
}

static bool sleep_seconds(Call *call, const Value *args, Value *result)
{
    return sleep_for(call->cx, args[0].real, result);
}

static bool sleep_interval(Call *call, const Value *args, Value *result)
{
    Interval span = args[0].interval;
    return sleep_for(call->cx, (double)span.microseconds / 1e6 + 86400.0 * (span.days + 30.0 * span.months), result);
}

static bool sleep_until(Call *call, const Value *args, Value *result)
{
    return sleep_for(call->cx, ((double)args[0].integer - (double)timestamp_now()) / 1e6, result);
}

typedef struct Advisory {
    LockMode mode;
    LockOptions options;
} Advisory;

static LockKey advisory_key(const Call *call, const Value *args)
{
    if (call->count == 1)
        return (LockKey){LOCK_ADVISORY, (uint64_t)args[0].integer};
    return (LockKey){LOCK_ADVISORY_PAIR, (uint64_t)args[0].integer << 32 | (uint32_t)args[1].integer};
}

static bool advisory_lock(Call *call, const Value *args, Value *result)
{
    const Advisory *advisory = call->function->data;
    bool taken = lock_acquire(call->cx, advisory_key(call, args), advisory->mode, advisory->options);
    if (!(advisory->options & LOCK_NO_WAIT)) {
        *result = (Value){{0}};
        return taken;
    }
    error_clear(call->cx);
    *result = value_int(taken);
    return true;
}

static bool advisory_unlock(Call *call, const Value *args, Value *result)
{
    *result = value_int(
        lock_release(call->cx->transaction, advisory_key(call, args), ((const Advisory *)call->function->data)->mode));
    if (!result->integer)
        notice_set(call->cx, SEVERITY_WARNING, SQLSTATE_WARNING, .message = "you don't own that advisory lock");
    return true;
}

static bool advisory_unlock_all(Call *call, const Value *args, Value *result)
{
    locks_release_session(call->cx->transaction);
    *result = (Value){{0}};
    return true;
}

#define ADVISORY_KEYS(name, result, row, mode, options)                                             \
    {name, {&type_int8}, result, VOLATILE | STRICT, row, .data = &(const Advisory){mode, options}}, \
    {                                                                                               \
        name, {&type_int4, &type_int4}, result, VOLATILE | STRICT, row, .data = &(const Advisory)   \
        {                                                                                           \
            mode, options                                                                           \
        }                                                                                           \
    }
#define ADVISORY(name, result, row, options)                   \
    ADVISORY_KEYS(name, result, row, LOCK_EXCLUSIVE, options), \
        ADVISORY_KEYS(name "_shared", result, row, LOCK_SHARE, options)

static const Function functions[] = {
    {"version", {NULL}, &type_text, STABLE, version},
    {"current_user", {NULL}, &type_name, STABLE, current_user},
    {"getpgusername", {NULL}, &type_name, STABLE, current_user},
    {"session_user", {NULL}, &type_name, STABLE, session_user},
    {"current_database", {NULL}, &type_name, STABLE, current_database},
    {"current_schema", {NULL}, &type_name, STABLE, current_schema},
    {"current_schemas", {&type_bool}, &type_name_array, STABLE | STRICT, current_schemas},
    {"current_query", {NULL}, &type_text, STABLE, current_query},
    {"current_setting", {&type_text}, &type_text, STABLE | STRICT, current_setting},
    {"current_setting", {&type_text, &type_bool}, &type_text, STABLE | STRICT, current_setting},
    {"set_config", {&type_text, &type_text, &type_bool}, &type_text, VOLATILE, set_config},
    {"pg_backend_pid", {NULL}, &type_int4, STABLE, backend_pid},
    {"pg_postmaster_start_time", {NULL}, &type_timestamptz, STABLE, start_time},
    {"pg_conf_load_time", {NULL}, &type_timestamptz, STABLE, start_time},
    {"pg_is_in_recovery", {NULL}, &type_bool, STABLE, never},
    {"txid_current", {NULL}, &type_int8, STABLE, transaction_id},
    {"pg_current_xact_id", {NULL}, &type_xid8, STABLE, transaction_id},
    {"txid_current_if_assigned", {NULL}, &type_int8, STABLE, transaction_id_if_assigned},
    {"pg_current_xact_id_if_assigned", {NULL}, &type_xid8, STABLE, transaction_id_if_assigned},
    {"pg_cancel_backend", {&type_int4}, &type_bool, VOLATILE | STRICT, signal_backend},
    {"pg_terminate_backend",
     {&type_int4, &type_int8},
     &type_bool,
     VOLATILE | STRICT,
     terminate_and_wait,
     .arg_names = (const char *const[]){"pid", "timeout"},
     .defaults = (const char *const[]){"0", NULL},
     .data = "terminate"},
    {"pg_sleep", {&type_float8}, &type_void, VOLATILE | STRICT, sleep_seconds},
    {"pg_sleep_for", {&type_interval}, &type_void, VOLATILE | STRICT, sleep_interval},
    {"pg_sleep_until", {&type_timestamptz}, &type_void, VOLATILE | STRICT, sleep_until},
    ADVISORY("pg_advisory_lock", &type_void, advisory_lock, LOCK_FOR_SESSION),
    ADVISORY("pg_advisory_xact_lock", &type_void, advisory_lock, LOCK_WAIT),
    ADVISORY("pg_try_advisory_lock", &type_bool, advisory_lock, LOCK_FOR_SESSION | LOCK_NO_WAIT),
    ADVISORY("pg_try_advisory_xact_lock", &type_bool, advisory_lock, LOCK_NO_WAIT),
    ADVISORY("pg_advisory_unlock", &type_bool, advisory_unlock, LOCK_FOR_SESSION),
    {"pg_advisory_unlock_all", {NULL}, &type_void, VOLATILE, advisory_unlock_all},
};

const FunctionFamily session_family = {"Sessions, settings and locks", FAMILY_FUNCTIONS(functions)};
