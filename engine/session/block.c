/* Transaction blocks: BEGIN, COMMIT, savepoints, the implicit transactions around other statements, and failure. */
#include "engine/commands/foreign_keys.h"
#include "engine/session/portal.h"
#include <stdio.h>
#include <stdlib.h>

enum { LEVEL_READ_UNCOMMITTED = ISOLATION_SERIALIZABLE + 1, NANOSECONDS_PER_MILLISECOND = 1000000 };

static void set_level(Session *session, int64_t level)
{
    session->level = level;
    session->transaction.isolation = level == LEVEL_READ_UNCOMMITTED ? ISOLATION_READ_COMMITTED : (Isolation)level;
}

void block_ensure(Session *session)
{
    if (session->block != BLOCK_NONE)
        return;
    const Effects *effects = &session->settings.current->effects;
    session->block = BLOCK_IMPLICIT;
    set_level(session, effects->default_isolation);
    session->transaction.read_only = effects->default_read_only;
    session->has_queried = session->deferrable = false;
    atomic_store_explicit(&session->transaction_id, 0, memory_order_relaxed);
    session->services.transaction_start = session->formatting.transaction_start = session->services.statement_start;
    session->transaction_deadline =
        effects->transaction_timeout ? clock_nanoseconds() + effects->transaction_timeout * NANOSECONDS_PER_MILLISECOND
                                     : 0;
}

void block_refresh(Context *cx)
{
    block_ensure(session_of(cx));
    transaction_refresh(cx);
    cx->transaction->reading = cx->transaction->work.view;
}

bool block_admit(Context *cx, const Statement *statement)
{
    Session *session = session_of(cx);
    RunFlags flags = statement ? statement_rule(statement)->flags : RUNS_WHEN_FAILED | RUNS_UNPINNED;
    if (session->block == BLOCK_FAILED && !(flags & RUNS_WHEN_FAILED))
        return fail(cx, SQLSTATE_IN_FAILED_SQL_TRANSACTION,
                    "current transaction is aborted, commands ignored until end of transaction block");
    if (session->block == BLOCK_NONE || !cx->transaction->work.view) /* a held cursor */
        block_refresh(cx);
    if (!(flags & RUNS_UNPINNED)) {
        session->has_queried = true;
        cx->transaction->pinned = cx->transaction->isolation != ISOLATION_READ_COMMITTED;
    }
    return true;
}

bool block_is_open(const Session *session)
{
    return session->block == BLOCK_EXPLICIT || (session->script && session->script->statements.count > 1);
}

bool block_retrying(Context *cx, bool (*work)(Context *cx, void *argument), void *argument)
{
    Transaction *transaction = cx->transaction;
    for (int64_t wasted = 0;;) {
        Savepoint start = savepoint_take(transaction);
        int64_t started = clock_nanoseconds();
        bool done = context_guard(cx, work, argument), again = !done && transaction->must_retry;
        if (again)
            transaction_restore(transaction, &start, true);
        savepoint_release(&start);
        wasted += again ? clock_nanoseconds() - started : 0;
        if (!again || !transaction_await_retry(cx, wasted))
            return done;
        transaction_refresh(cx);
    }
}

static void pop_savepoint(Session *session)
{
    NamedSavepoint *savepoint = session->savepoints;
    session->savepoints = savepoint->earlier;
    savepoint_release(&savepoint->savepoint);
    shared_release(savepoint->settings.current);
    shared_release(savepoint->settings.committed);
    free(savepoint);
}

static void end_block(Session *session, bool committed)
{
    _Atomic int64_t *ended = committed ? &session->commits : &session->rollbacks;
    atomic_store_explicit(ended, *ended + (session->block != BLOCK_NONE), memory_order_relaxed);
    transaction_rollback(&session->transaction);
    while (session->savepoints)
        pop_savepoint(session);
    if (session->before_transaction) {
        const Settings *lasting = committed ? session->settings.committed : session->before_transaction;
        session_adopt_settings(session, (SettingState){lasting, lasting});
        shared_release(session->before_transaction);
        session->before_transaction = NULL;
    }
    if (committed)
        portals_hold(session);
    portals_close_since(session, 0, true);
    session->block = BLOCK_NONE;
    session->parked = false;
    session->tick++;
}

void block_rollback(Session *session)
{
    end_block(session, false);
}

static bool settle(Context *cx, void *argument)
{
    cx->transaction->reading = shared_hold(cx->arena, cx->transaction->work.view);
    return constraints_before_commit(cx) && temporary_before_commit(cx);
}

static void wake_client(void *client)
{
    ((SessionClient *)client)->wake(client);
}

static bool begin_commit(Context *cx, void *client)
{
    const Session *session = session_of(cx);
    if (!portals_exhaust_holdable(cx))
        return false;
    if (cx->transaction->deferrals || session->has_commit_actions) {
        transaction_refresh(cx);
        if (!block_retrying(cx, settle, NULL))
            return false;
    }
    transaction_begin_commit(cx, client ? wake_client : NULL, client);
    return true;
}

bool block_commit(Context *cx, bool may_park)
{
    Session *session = session_of(cx);
    SessionClient *client = may_park && session->client && session->client->wake ? session->client : NULL;
    bool begun = session->parked || context_guard(cx, begin_commit, client);
    session->parked = begun && client && transaction_is_committing(cx->transaction);
    if (session->parked)
        return true;
    bool committed = begun && transaction_end_commit(cx);
    end_block(session, committed);
    return committed;
}

static void return_to(Session *session, const NamedSavepoint *savepoint)
{
    portals_close_since(session, savepoint->tick, true);
    transaction_restore(&session->transaction, &savepoint->savepoint, false);
    session_adopt_settings(session, savepoint->settings);
    session->transaction.read_only = savepoint->read_only;
}

/* What the failure has doomed is undone at once, so that no one waits for it. */
void block_fail(Session *session)
{
    session->transaction.must_retry = false;
    session->transaction.blocker.turn = 0;
    if (session->parked || (session->block != BLOCK_EXPLICIT && session->block != BLOCK_FAILED)) {
        block_rollback(session);
        return;
    }
    if (session->savepoints)
        transaction_restore(&session->transaction, &session->savepoints->savepoint, false);
    else
        transaction_rollback(&session->transaction);
    session->block = BLOCK_FAILED;
}

const char *block_get_setting(const Session *session, const Setting *setting)
{
    const Effects *defaults = &session->settings.current->effects;
    bool open = session->block != BLOCK_NONE;
    if (setting->choices)
        return setting->choices[open ? session->level : defaults->default_isolation];
    if (strcmp(setting->name, "transaction_deferrable") == 0)
        return open && session->deferrable ? "on" : "off";
    return (open ? session->transaction.read_only : defaults->default_read_only) ? "on" : "off";
}

bool block_set_setting(Context *cx, const Setting *setting, const char *value)
{
    Session *session = session_of(cx);
    int64_t number;
    if (!setting_parse(cx, setting, value, &number))
        return false;
    bool too_late = session->has_queried || session->savepoints;
    if (setting->choices) {
        if (number != session->level && too_late)
            return fail(cx, SQLSTATE_ACTIVE_SQL_TRANSACTION,
                        "SET TRANSACTION ISOLATION LEVEL must be called before any query");
        set_level(session, number);
    } else if (strcmp(setting->name, "transaction_deferrable") == 0) {
        if (too_late)
            return fail(cx, SQLSTATE_ACTIVE_SQL_TRANSACTION,
                        "SET TRANSACTION [NOT] DEFERRABLE must be called before any query");
        session->deferrable = number;
    } else {
        if (!number && session->transaction.read_only && too_late)
            return fail(cx, SQLSTATE_ACTIVE_SQL_TRANSACTION,
                        "transaction read-write mode must be set before any query");
        session->transaction.read_only = number;
    }
    return true;
}

static bool set_modes(Context *cx, StatementOptions modes, const char *prefix)
{
    for (size_t i = 0; i < modes.count; i++)
        if (!session_set_setting(cx, format(cx, "%s%s", prefix, modes.items[i].name), modes.items[i].value, false))
            return false;
    return true;
}

static bool require_explicit(Context *cx, const char *command)
{
    BlockState block = session_of(cx)->block;
    return block == BLOCK_EXPLICIT || block == BLOCK_FAILED ||
           fail(cx, SQLSTATE_NO_ACTIVE_SQL_TRANSACTION, "%s can only be used in transaction blocks", command);
}

static bool finish(Context *cx, Command *command, bool commits)
{
    Session *session = session_of(cx);
    bool chain = command->statement->transaction.chain, read_only = session->transaction.read_only;
    int64_t level = session->level;
    if (chain && !require_explicit(cx, commits ? "COMMIT AND CHAIN" : "ROLLBACK AND CHAIN"))
        return false;
    if (session->block == BLOCK_IMPLICIT)
        notice_set(cx, SEVERITY_WARNING, SQLSTATE_NO_ACTIVE_SQL_TRANSACTION,
                   .message = "there is no transaction in progress");
    commits &= session->block != BLOCK_FAILED;
    command->tag = commits ? "COMMIT" : "ROLLBACK";
    if (!commits)
        block_rollback(session);
    else if (!block_commit(cx, !chain))
        return false;
    if (chain) {
        block_ensure(session);
        session->block = BLOCK_EXPLICIT;
        set_level(session, level);
        session->transaction.read_only = read_only;
    }
    return true;
}

static bool add_savepoint(Context *cx, const char *name)
{
    Session *session = session_of(cx);
    NamedSavepoint *savepoint = malloc(sizeof(*savepoint));
    if (!savepoint)
        unwind_out_of_memory(sizeof(*savepoint));
    *savepoint =
        (NamedSavepoint){session->savepoints,
                         .savepoint = savepoint_take(cx->transaction),
                         {shared_retain(session->settings.current), shared_retain(session->settings.committed)},
                         cx->transaction->read_only,
                         session->tick};
    snprintf(savepoint->name, sizeof(savepoint->name), "%s", name);
    session->savepoints = savepoint;
    return true;
}

/* Forgets the savepoints after the named one. */
static bool unwind_to(Context *cx, const char *name)
{
    Session *session = session_of(cx);
    const NamedSavepoint *savepoint = session->savepoints;
    while (savepoint && strcmp(savepoint->name, name) != 0)
        savepoint = savepoint->earlier;
    if (!savepoint)
        return fail(cx, SQLSTATE_INVALID_SAVEPOINT_SPECIFICATION, "savepoint \"%s\" does not exist", name);
    while (session->savepoints != savepoint)
        pop_savepoint(session);
    return true;
}

bool command_transaction(Context *cx, Command *command)
{
    Session *session = session_of(cx);
    const Statement *statement = command->statement;
    const char *name = statement->transaction.savepoint;
    switch (statement->transaction.command) {
    case TRANSACTION_BEGIN:
    case TRANSACTION_START:
        if (session->block == BLOCK_EXPLICIT)
            notice_set(cx, SEVERITY_WARNING, SQLSTATE_ACTIVE_SQL_TRANSACTION,
                       .message = "there is already a transaction in progress");
        if (!set_modes(cx, statement->transaction.modes, ""))
            return false;
        session->block = BLOCK_EXPLICIT;
        return true;
    case TRANSACTION_COMMIT:
    case TRANSACTION_ROLLBACK:
        return finish(cx, command, statement->transaction.command == TRANSACTION_COMMIT);
    case TRANSACTION_SAVEPOINT:
        return require_explicit(cx, "SAVEPOINT") && add_savepoint(cx, name);
    case TRANSACTION_RELEASE:
        if (!require_explicit(cx, "RELEASE SAVEPOINT") || !unwind_to(cx, name))
            return false;
        pop_savepoint(session);
        return true;
    case TRANSACTION_ROLLBACK_TO:
        if (!require_explicit(cx, "ROLLBACK TO SAVEPOINT") || !unwind_to(cx, name))
            return false;
        return_to(session, session->savepoints);
        session->block = BLOCK_EXPLICIT;
        return true;
    case TRANSACTION_SET:
        if (!block_is_open(session))
            notice_set(cx, SEVERITY_WARNING, SQLSTATE_NO_ACTIVE_SQL_TRANSACTION,
                       .message = "SET TRANSACTION can only be used in transaction blocks");
        return set_modes(cx, statement->transaction.modes, "");
    case TRANSACTION_SET_DEFAULTS:
        return set_modes(cx, statement->transaction.modes, "default_");
    }
    return false;
}
