/* A session's life, its errors, and simple queries. */
#include "engine/catalog/privileges.h"
#include "engine/commands/function_calls.h"
#include "engine/functions/registry.h"
#include "engine/session/portal.h"
#include "engine/types/utf8.h"
#include <stdio.h>
#include <stdlib.h>

Context session_context(Session *session, Arena *arena)
{
    const Database *database = session->database;
    Context cx = context_make(arena);
    cx.supervisor = &session->supervisor;
    cx.pool = database->pool;
    cx.formatting = &session->formatting;
    cx.services = &session->services;
    cx.file_roots = database->file_roots;
    cx.spill_folder = database->spill_folder;
    cx.datasets = cache_datasets(database->cache, session->settings.current->effects.auto_cache);
    cx.transaction = &session->transaction;
    return cx;
}

void session_point_errors_at(Session *session, Script *script)
{
    if (script != session->error_script) {
        shared_release(session->error_script);
        session->error_script = shared_retain(script);
    }
}

static bool keep_error(Context *cx, void *error)
{
    return error_store(cx, error);
}

static void end_simple_query(Session *session)
{
    shared_release(session->first_compiled);
    shared_release(session->script);
    session->first_compiled = NULL;
    session->script = NULL;
}

void session_abort(Session *session)
{
    end_simple_query(session);
    block_fail(session);
    activity_idle(session);
}

void session_fail(Session *session, const Context *cx)
{
    arena_free(&session->error_arena);
    Context keeper = {.arena = &session->error_arena, .home = &session->error_arena};
    Error error = cx->error.sqlstate ? cx->error : (Error){SQLSTATE_INTERNAL_ERROR, "a step failed without saying why"};
    bool expired = session->transaction_deadline && clock_nanoseconds() >= session->transaction_deadline;
    if (expired && session->block != BLOCK_NONE && error_is(cx, SQLSTATE_QUERY_CANCELED))
        error = (Error){SQLSTATE_TRANSACTION_TIMEOUT, "canceling statement due to transaction timeout"};
    (void)!context_guard(&keeper, keep_error, &error);
    session->error = keeper.error;
    session_abort(session);
}

typedef struct SessionCall {
    Session *session;
    bool (*work)(Context *cx, void *argument);
    void *argument;
} SessionCall;

static bool enter(Context *cx, void *argument)
{
    const SessionCall *call = argument;
    *cx = session_context(call->session, cx->arena);
    return call->work(cx, call->argument);
}

/* The scratch memory keeps its one small block between calls. */
bool session_call(Session *session, bool (*work)(Context *cx, void *argument), void *argument)
{
    enum { KEPT_BYTES = 4096 };
    Context cx = {.arena = &session->scratch, .home = &session->scratch};
    bool succeeded = context_guard(&cx, enter, &(SessionCall){session, work, argument});
    session->transaction.reading = NULL;
    if (!succeeded)
        session_fail(session, &cx);
    if (session->scratch.held > KEPT_BYTES)
        arena_free(&session->scratch);
    else
        arena_reset(&session->scratch);
    return succeeded;
}

void session_begin_statement(Session *session)
{
    InterruptReason cancel = INTERRUPT_CANCEL;
    if (!session->script && session->supervisor.interrupt == cancel)
        atomic_compare_exchange_strong(&session->supervisor.interrupt, &cancel, INTERRUPT_NONE);
    session->noticed = false;
    atomic_store_explicit(&session->supervisor.rows_read, 0, memory_order_relaxed);
    if (!session->script)
        session->services.statement_start = session->formatting.statement_start = timestamp_now();
    block_ensure(session);
    int64_t timeout = session->settings.current->effects.statement_timeout, limit = session->transaction_deadline;
    int64_t deadline = timeout ? clock_nanoseconds() + timeout * 1000000 : 0;
    session->supervisor.deadline =
        limit && session->block != BLOCK_FAILED && (!deadline || limit < deadline) ? limit : deadline;
}

static void pass_notice(Supervisor *supervisor, Severity severity, const Error *notice)
{
    enum { LEVEL_NOTICE = 8, LEVEL_WARNING = 9 }; /* among the choices of client_min_messages */
    Session *session = CONTAINER_OF(supervisor, Session, supervisor);
    pthread_mutex_lock(&session->notice_mutex);
    session->noticed = true;
    if (session->client && session->client->notice &&
        (severity == SEVERITY_WARNING ? LEVEL_WARNING : LEVEL_NOTICE) >=
            session->settings.current->effects.least_message)
        session->client->notice(session->client, severity, notice);
    pthread_mutex_unlock(&session->notice_mutex);
}

static void pass_leave_loop(Supervisor *supervisor)
{
    SessionClient *client = CONTAINER_OF(supervisor, Session, supervisor)->client;
    if (client && client->leave_loop)
        client->leave_loop(client);
}

static SettingReports list_settings(Context *cx)
{
    return settings_report(cx, session_of(cx)->settings.current, session_of(cx)->reset);
}

static bool may_connect(Context *cx, const CatalogEntry *user)
{
    if (user->role.superuser)
        return true;
    int limit = user->role.connection_limit;
    if (limit >= 0 && activity_count(session_of(cx)->database, user->oid) > (size_t)limit)
        return fail(cx, SQLSTATE_TOO_MANY_CONNECTIONS, "too many connections for role \"%s\"", user->name);
    return privileges_require_database(cx, PRIVILEGE_CONNECT);
}

static bool apply_startup_settings(Context *cx, void *argument)
{
    const SessionOptions *options = argument;
    Session *session = session_of(cx);
    transaction_refresh(cx);
    const CatalogEntry *user = catalog_child(cx, NAMES_ROLE, 0, options->user);
    if (!user)
        return fail(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION, "role \"%s\" does not exist", options->user);
    const Settings *settings = settings_for_user(cx, session->settings.current, user);
    for (size_t i = 0; i < user->role.settings.count; i++) {
        const Settings *changed =
            settings_with(cx, settings, user->role.settings.items[i].name, user->role.settings.items[i].value);
        if (!changed)
            notice_send(cx, SEVERITY_WARNING, &cx->error);
        settings = changed ? changed : settings;
    }
    for (size_t i = 0; settings && i < options->setting_count; i++)
        settings = settings_with(cx, settings, options->settings[i].name, options->settings[i].value);
    if (!settings)
        return false;
    session->reset = shared_retain(settings);
    session_adopt_settings(session, (SettingState){settings, settings});
    if (!may_connect(cx, user))
        return false;
    transaction_rollback(cx->transaction);
    return true;
}

static void enlist(Database *database, Session *session)
{
    pthread_mutex_lock(&database->mutex);
    database->last_session_id = database->last_session_id % INT32_MAX + 1;
    session->services.session_id = session->transaction.session = database->last_session_id;
    session->next = database->sessions;
    if (session->next)
        session->next->previous = session;
    database->sessions = session;
    database->session_count++;
    pthread_mutex_unlock(&database->mutex);
}

static void delist(Database *database, Session *session)
{
    pthread_mutex_lock(&database->mutex);
    *(session->previous ? &session->previous->next : &database->sessions) = session->next;
    if (session->next)
        session->next->previous = session->previous;
    database->session_count--;
    database->of_closed.closed++;
    database->of_closed.commits += session->commits;
    database->of_closed.rollbacks += session->rollbacks;
    pthread_mutex_unlock(&database->mutex);
}

Session *session_open(Context *cx, Database *database, const SessionOptions *options)
{
    Session *session = calloc(1, sizeof(Session));
    if (!session) {
        cx->error = (Error){SQLSTATE_OUT_OF_MEMORY, "out of memory"};
        return NULL;
    }
    session->services = (SessionServices){.database_name = session->database_name,
                                          .link = options->link,
                                          .temporary_schema = session->temporary_schema,
                                          .server_start = database->started,
                                          .cache = database->cache,
                                          .spark = database->spark,
                                          .get_setting = session_get_setting,
                                          .list_settings = list_settings,
                                          .list_sessions = activity_list,
                                          .total_sessions = activity_totals,
                                          .list_prepared = prepared_list,
                                          .list_cursors = portals_list,
                                          .set_setting = session_set_setting,
                                          .call_function = function_call,
                                          .interrupt_session = activity_interrupt,
                                          .sequences = &session->sequences,
                                          .random = &session->random};
    session->supervisor = (Supervisor){.notice = pass_notice, .leave_loop = pass_leave_loop};
    session->database = database;
    session->client = options->client;
    Text name = utf8_clip(text_of(options->database ? options->database : options->user), MAX_NAME_BYTES);
    memcpy(session->database_name, name.data, name.length);
    session->activity.state = "idle";
    session->activity.session_start = session->activity.state_change = timestamp_now();
    pthread_mutex_init(&session->mutex, NULL);
    pthread_mutex_init(&session->notice_mutex, NULL);
    transaction_init(&session->transaction, database->store);
    session_adopt_settings(session, (SettingState){database->settings, database->settings});
    enlist(database, session);
    snprintf(session->temporary_schema, sizeof(session->temporary_schema), "pg_temp_%d", session->services.session_id);
    if (session_call(session, apply_startup_settings, (void *)options))
        return session;
    bool kept = context_guard(cx, keep_error, &session->error);
    session_close(session);
    return kept ? session : NULL;
}

static bool drop_temporary_schema(Context *cx, void *argument)
{
    return temporary_drop_all(cx, true);
}

static bool clean_up(Context *cx, void *argument)
{
    Session *session = session_of(cx);
    session->supervisor.interrupt = INTERRUPT_NONE;
    session->supervisor.deadline = session->transaction.lock_timeout = 0;
    block_refresh(cx);
    session->transaction.isolation = ISOLATION_READ_COMMITTED;
    return block_retrying(cx, drop_temporary_schema, NULL) && block_commit(cx, false);
}

void session_close(Session *session)
{
    Database *database = session->database;
    end_simple_query(session);
    block_rollback(session);
    portals_close_since(session, 0, false);
    prepared_close_all(session);
    if (session->has_temporary_schema && !session_call(session, clean_up, NULL) && database->log)
        database->log(SEVERITY_WARNING, "could not drop a closed session's temporary tables");
    delist(database, session);
    transaction_destroy(&session->transaction);
    const void *held[] = {session->error_script, session->settings.current, session->settings.committed, session->reset,
                          session->reported};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        shared_release(held[i]);
    arena_free(&session->sequences.arena);
    arena_free(&session->function_arena);
    arena_free(&session->scratch);
    arena_free(&session->error_arena);
    pthread_mutex_destroy(&session->notice_mutex);
    pthread_mutex_destroy(&session->mutex);
    free(session);
}

const Error *session_error(const Session *session)
{
    return &session->error;
}

Text session_error_text(const Session *session)
{
    return session->error_script ? session->error_script->text : (Text){0};
}

int32_t session_id(const Session *session)
{
    return session->services.session_id;
}

bool session_is_waiting(const Session *session)
{
    return session->transaction.waiting;
}

void session_interrupt(Session *session, InterruptReason reason)
{
    InterruptReason none = INTERRUPT_NONE;
    if (reason == INTERRUPT_TERMINATE)
        session->supervisor.interrupt = reason;
    else
        atomic_compare_exchange_strong(&session->supervisor.interrupt, &none, reason);
}

TransactionStatus session_status(const Session *session)
{
    if (session->block == BLOCK_FAILED)
        return STATUS_FAILED;
    return session->block == BLOCK_EXPLICIT ? STATUS_IN_TRANSACTION : STATUS_IDLE;
}

int64_t session_idle_milliseconds(const Session *session)
{
    const Effects *effects = &session->settings.current->effects;
    if (session_status(session) == STATUS_IDLE)
        return effects->idle_session_timeout;
    int64_t idle = effects->idle_in_transaction_timeout;
    int64_t left =
        session->transaction_deadline ? MAX((session->transaction_deadline - clock_nanoseconds()) / 1000000, 1) : 0;
    return left && (!idle || left < idle) ? left : idle;
}

static bool submit(Context *cx, void *argument)
{
    Text sql = *(const Text *)argument;
    Session *session = session_of(cx);
    end_simple_query(session);
    session_close_portal(session, "");
    session_close_prepared(session, "");
    session_begin_statement(session);
    block_refresh(cx);
    Compiled *pooled = plan_pool_take(cx, sql, (TypeList){0}, false);
    session->first_compiled = shared_retain(pooled);
    session->script = shared_retain(pooled ? pooled->script : script_create(cx, sql));
    session->next_statement = 0;
    session_point_errors_at(session, session->script);
    return pooled || script_parse(cx, session->script);
}

bool session_submit(Session *session, Text sql)
{
    return session_call(session, submit, &sql);
}

static bool open_next_portal(Context *cx, void *argument)
{
    Session *session = session_of(cx);
    Script *script = session->script;
    const Statement *statement = script->statements.count ? script->statements.items[session->next_statement] : NULL;
    if (session->next_statement++ > 0) {
        session_begin_statement(session);
        block_refresh(cx);
    }
    cx->transaction->reading = cx->transaction->work.view;
    if (!block_admit(cx, statement))
        return false;
    Compiled *compiled =
        session->first_compiled ? session->first_compiled : compile(cx, script, statement, (TypeList){0}, false);
    Portal *portal = *(Portal **)argument = compiled ? portal_create(cx, "", compiled) : NULL;
    if (portal)
        portal->from_simple_query = true;
    return portal != NULL;
}

static void rest(Session *session)
{
    session_point_errors_at(session, NULL);
    activity_idle(session);
}

bool session_next_portal(Session *session, Portal **portal)
{
    *portal = NULL;
    session_close_portal(session, "");
    if (session->script && session->next_statement < MAX(session->script->statements.count, 1))
        return session_call(session, open_next_portal, portal);
    end_simple_query(session);
    rest(session);
    return true;
}

static bool commit_implicit(Context *cx, void *argument)
{
    return block_commit(cx, true);
}

bool session_is_parked(const Session *session)
{
    return session->parked;
}

bool session_sync(Session *session)
{
    if (session->block == BLOCK_IMPLICIT && !session_call(session, commit_implicit, NULL))
        return false;
    if (session->block == BLOCK_NONE)
        portals_close_since(session, 0, true);
    if (!session->parked)
        rest(session);
    return true;
}

const Formatting *session_formatting(const Session *session)
{
    return &session->formatting;
}

bool session_add_function(Context *cx, Session *session, const Function *function)
{
    bool exists = function_find(function->name, function->args, function_arity(function)) != NULL;
    FOR_EACH (other, session->services.functions)
        exists |=
            strcmp(other->name, function->name) == 0 && memcmp(other->args, function->args, sizeof(other->args)) == 0;
    if (exists)
        return fail(cx, SQLSTATE_DUPLICATE_FUNCTION, "function \"%s\" already exists with the same argument types",
                    function->name);
    list_push(&session->function_arena, &session->services.functions, function);
    return true;
}
