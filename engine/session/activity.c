/* What sessions see of each other, and the log of slow statements. */
#include "engine/catalog/privileges.h"
#include "engine/session/compiled.h"
#include "engine/types/utf8.h"
#include <stdio.h>

/* Statements that hold a password are never logged. */
static bool may_log(const Statement *statement)
{
    return statement->kind != STATEMENT_CREATE_ROLE && statement->kind != STATEMENT_ALTER_ROLE;
}

void activity_statement(Session *session, const Script *script)
{
    Text sql = script->text;
    FOR_EACH (statement, script->statements)
        sql = may_log(statement) ? sql : TEXT("<may hold a password>");
    sql = sql.length < ACTIVITY_QUERY_BYTES ? sql : utf8_clip(sql, ACTIVITY_QUERY_BYTES - 1);
    pthread_mutex_lock(&session->mutex);
    session->activity.state = "active";
    session->activity.transaction_start = session->services.transaction_start;
    session->activity.state_change = session->activity.statement_start = session->services.statement_start;
    *(char *)mempcpy(session->activity.query, sql.data, sql.length) = '\0';
    pthread_mutex_unlock(&session->mutex);
}

void activity_idle(Session *session)
{
    static const char *const states[] = {"idle", "idle", "idle in transaction", "idle in transaction (aborted)"};
    int64_t now = timestamp_now();
    pthread_mutex_lock(&session->mutex);
    session->activity.state = states[session->block];
    session->activity.state_change = now;
    if (session->block == BLOCK_NONE)
        session->activity.transaction_start = 0;
    pthread_mutex_unlock(&session->mutex);
}

void activity_settings(Session *session)
{
    pthread_mutex_lock(&session->mutex);
    session->activity.user = session->services.authenticated_user =
        session->settings.current->effects.authenticated_user;
    snprintf(session->activity.application, sizeof(session->activity.application), "%s",
             settings_get(session->settings.current, "application_name"));
    pthread_mutex_unlock(&session->mutex);
}

void activity_log_if_slow(Session *session, Context *cx, const Statement *statement)
{
    int64_t threshold = session->settings.current->effects.slow_statement;
    if (threshold < 0 || !session->database->log || !may_log(statement))
        return;
    double milliseconds = (double)(timestamp_now() - session->services.statement_start) / 1000;
    if (milliseconds >= (double)threshold)
        session->database->log(SEVERITY_NOTICE, format(cx, "duration: %.3f ms  statement: %.*s", milliseconds,
                                                       TEXT_ARGS(statement->source)));
}

size_t activity_count(Database *database, Oid user)
{
    size_t count = 0;
    pthread_mutex_lock(&database->mutex);
    for (const Session *session = database->sessions; session; session = session->next)
        count += session->activity.user == user;
    pthread_mutex_unlock(&database->mutex);
    return count;
}

SessionTotals activity_totals(Context *cx)
{
    Database *database = session_of(cx)->database;
    pthread_mutex_lock(&database->mutex);
    SessionTotals totals = database->of_closed;
    for (const Session *session = database->sessions; session; session = session->next) {
        totals.open++;
        totals.commits += session->commits;
        totals.rollbacks += session->rollbacks;
    }
    pthread_mutex_unlock(&database->mutex);
    return totals;
}

typedef struct Sighting {
    SessionReport report;
    char database[MAX_NAME_BYTES + 1], application[MAX_NAME_BYTES + 1], query[ACTIVITY_QUERY_BYTES];
} Sighting;

static void sight(Session *session, Sighting *sighting)
{
    pthread_mutex_lock(&session->mutex);
    sighting->report =
        (SessionReport){session->services.session_id,
                        session->activity.user,
                        memcpy(sighting->database, session->database_name, sizeof(sighting->database)),
                        memcpy(sighting->application, session->activity.application, sizeof(sighting->application)),
                        session->activity.state,
                        memcpy(sighting->query, session->activity.query, sizeof(sighting->query)),
                        session->services.link,
                        session->transaction.waiting,
                        session->activity.session_start,
                        session->activity.transaction_start,
                        session->activity.statement_start,
                        session->activity.state_change,
                        session->supervisor.rows_read};
    pthread_mutex_unlock(&session->mutex);
}

/* Sessions that open meanwhile may be left out. */
SessionReports activity_list(Context *cx)
{
    Database *database = session_of(cx)->database;
    size_t room = database->session_count, count = 0;
    Sighting *sightings = arena_allocate(cx->arena, room * sizeof(Sighting));
    pthread_mutex_lock(&database->mutex);
    Session *session = database->sessions;
    for (size_t newer = database->session_count - MIN(room, database->session_count); newer > 0; newer--)
        session = session->next;
    for (; session; session = session->next)
        sight(session, &sightings[count++]);
    pthread_mutex_unlock(&database->mutex);

    SessionReports reports = {0};
    while (count-- > 0) {
        SessionReport report = sightings[count].report;
        if (!role_acts_as(cx, 0, report.user) && !role_acts_as(cx, 0, OID_READ_ALL_STATS))
            report = (SessionReport){report.id, report.user, report.database, report.application,
                                     .query = "<insufficient privilege>"};
        list_push(cx->arena, &reports, report);
    }
    return reports;
}

/* Acts only if the session belongs to `user`. Returns its user, or 0 if there is no such session. */
static Oid signal_session(Database *database, int32_t id, Oid user, InterruptReason reason)
{
    pthread_mutex_lock(&database->mutex);
    Session *session = database->sessions;
    while (session && session->services.session_id != id)
        session = session->next;
    Oid owner = session ? session->activity.user : 0;
    if (session && owner == user) {
        session_interrupt(session, reason);
        if (reason == INTERRUPT_TERMINATE && session->client && session->client->terminate)
            session->client->terminate(session->client);
    }
    pthread_mutex_unlock(&database->mutex);
    return owner;
}

bool activity_interrupt(Context *cx, int32_t id, InterruptReason reason, bool *found)
{
    Database *database = session_of(cx)->database;
    Oid owner = signal_session(database, id, 0, reason);
    bool may_signal = role_acts_as(cx, 0, owner) || role_acts_as(cx, 0, OID_SIGNAL_BACKEND);
    if (owner && (!may_signal || (role_is_superuser(cx, owner) && !role_is_superuser(cx, 0))))
        return fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied to %s",
                    reason == INTERRUPT_CANCEL ? "cancel query" : "terminate process");
    *found = owner && signal_session(database, id, owner, reason);
    return true;
}
