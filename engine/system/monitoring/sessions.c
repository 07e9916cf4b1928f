/* Views and functions about the server's sessions and their connections. */
#include "engine/functions/services.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"
#include "engine/types/network/inet.h"
#include "engine/types/time/zone.h"

static Datum address_of(Context *cx, const Endpoint *endpoint)
{
    Datum address = {0};
    Context trial = context_fork(cx, cx->arena);
    Text without_zone = {endpoint->address, strcspn(endpoint->address, "%")};
    address.is_null =
        !without_zone.length || !type_inet.input(&trial, &type_inet, NO_TYPMOD, without_zone, &address.value);
    return address;
}

static void add_details(Rows *rows, const SessionReport *session)
{
    const Endpoint *client = &session->link.client;
    AMEND(rows, {"client_addr", address_of(rows->cx, client)},
          {"client_port", NUMBER(*client->address ? client->port : -1)},
          {"backend_start", NUMBER_OR_NULL(session->session_start)},
          {"xact_start", NUMBER_OR_NULL(session->transaction_start)},
          {"query_start", NUMBER_OR_NULL(session->statement_start)},
          {"state_change", NUMBER_OR_NULL(session->state_change)}, {"state", STRING(session->state)},
          {"backend_type", STRING("client backend")});
    if (session->waiting || strcmp(session->state, "active") != 0)
        AMEND(rows, {"wait_event_type", STRING(session->waiting ? "Lock" : "Client")},
              {"wait_event", STRING(session->waiting ? "transactionid" : "ClientRead")});
}

static void fill_activity(Rows *rows)
{
    Context *cx = rows->cx;
    FOR_EACH (session, cx->services->list_sessions(cx)) {
        ROW(rows, {"datid", NUMBER(OID_DATABASE)}, {"datname", STRING(session.database)}, {"pid", NUMBER(session.id)},
            {"usesysid", NUMBER(session.user)}, {"usename", STRING(entry_name(cx, session.user))},
            {"application_name", STRING(session.application)}, {"query", STRING(session.query)});
        if (session.state)
            add_details(rows, &session);
    }
}

static void fill_wait_events(Rows *rows)
{
    ROW(rows, {"type", STRING("Client")}, {"name", STRING("ClientRead")},
        {"description", STRING("Waiting for the client's next message")});
    ROW(rows, {"type", STRING("Lock")}, {"name", STRING("transactionid")},
        {"description", STRING("Waiting for another transaction")});
}

static void fill_tls(Rows *rows)
{
    FOR_EACH (session, rows->cx->services->list_sessions(rows->cx))
        if (session.state)
            ROW(rows, {"pid", NUMBER(session.id)}, {"ssl", FLAG(session.link.tls_version)},
                {"version", STRING(session.link.tls_version)}, {"cipher", STRING(session.link.tls_cipher)},
                {"bits", NUMBER_OR_NULL(session.link.tls_bits)});
}

static void fill_gssapi(Rows *rows)
{
    FOR_EACH (session, rows->cx->services->list_sessions(rows->cx))
        if (session.state)
            ROW(rows, {"pid", NUMBER(session.id)});
}

static void fill_progress(Rows *rows)
{
    int64_t now = timestamp_now();
    FOR_EACH (session, rows->cx->services->list_sessions(rows->cx))
        if (session.state && strcmp(session.state, "active") == 0)
            ROW(rows, {"pid", NUMBER(session.id)}, {"elapsed", {{.interval = {now - session.statement_start}}}},
                {"rows_read", NUMBER((int64_t)session.rows_read)}, {"waiting", FLAG(session.waiting)},
                {"query", STRING(session.query)});
}

static void fill_database_statistics(Rows *rows)
{
    Context *cx = rows->cx;
    SessionTotals totals = cx->services->total_sessions(cx);
    ROW(rows, {"datid", NUMBER(OID_DATABASE)}, {"datname", database_name(cx)}, {"numbackends", NUMBER(totals.open)},
        {"xact_commit", NUMBER(totals.commits)}, {"xact_rollback", NUMBER(totals.rollbacks)},
        {"sessions", NUMBER(totals.open + totals.closed)}, {"stats_reset", NUMBER(cx->services->server_start)});
}

static void fill_database_conflicts(Rows *rows)
{
    ROW(rows, {"datid", NUMBER(OID_DATABASE)}, {"datname", database_name(rows->cx)});
}

static const SystemRelation relations[] = {
    {"pg_stat_activity", 0,
     "datid oid, datname name, pid int4, leader_pid int4, usesysid oid, usename name, application_name text, "
     "client_addr inet, client_hostname text, client_port int4, backend_start timestamptz, xact_start timestamptz, "
     "query_start timestamptz, state_change timestamptz, wait_event_type text, wait_event text, state text, "
     "backend_xid xid, backend_xmin xid, query_id int8, query text, backend_type text",
     fill_activity},
    {"pg_wait_events", 0, "type text, name text, description text", fill_wait_events},
    {"pg_stat_ssl", 0,
     "pid int4, ssl bool, version text, cipher text, bits int4, client_dn text, client_serial numeric, issuer_dn text",
     fill_tls},
    {"pg_stat_gssapi", 0,
     "pid int4, gss_authenticated bool=f, principal text, encrypted bool=f, credentials_delegated bool=f", fill_gssapi},
    {"catalpa_progress", 0, "pid int4, elapsed interval, rows_read int8, waiting bool, query text", fill_progress},
    /* A counter is 0 where the event never happens here, and NULL where it is not counted. */
    {"pg_stat_database", 0,
     "datid oid, datname name, numbackends int4, xact_commit int8, xact_rollback int8, blks_read int8=0, "
     "blks_hit int8=0, tup_returned int8, tup_fetched int8, tup_inserted int8, tup_updated int8, tup_deleted int8, "
     "conflicts int8=0, temp_files int8, temp_bytes int8, deadlocks int8, checksum_failures int8, "
     "checksum_last_failure timestamptz, blk_read_time float8=0, blk_write_time float8=0, session_time float8, "
     "active_time float8, idle_in_transaction_time float8, sessions int8, sessions_abandoned int8, "
     "sessions_fatal int8, sessions_killed int8, parallel_workers_to_launch int8=0, parallel_workers_launched int8=0, "
     "stats_reset timestamptz",
     fill_database_statistics},
    {"pg_stat_database_conflicts", 0,
     "datid oid, datname name, confl_tablespace int8=0, confl_lock int8=0, confl_snapshot int8=0, "
     "confl_bufferpin int8=0, confl_deadlock int8=0, confl_active_logicalslot int8=0",
     fill_database_conflicts},
};
SYSTEM_RELATIONS(session_views, OID_PG_CATALOG, relations);

/* The function's data is set for the server's end. */
static const Endpoint *endpoint_asked_for(const Call *call)
{
    const ClientLink *link = &call->cx->services->link;
    return call->function->data ? &link->server : &link->client;
}

static bool endpoint_address(Call *call, const Value *args, Value *result)
{
    return return_datum(call, address_of(call->cx, endpoint_asked_for(call)), result);
}

static bool endpoint_port(Call *call, const Value *args, Value *result)
{
    const Endpoint *endpoint = endpoint_asked_for(call);
    return return_datum(call, *endpoint->address ? NUMBER(endpoint->port) : DATUM_NULL, result);
}

static bool system_user(Call *call, const Value *args, Value *result)
{
    const SessionServices *services = call->cx->services;
    if (!services->link.authentication)
        return call_return_null(call);
    const char *user = entry_name(call->cx, services->authenticated_user);
    return return_datum(call, STRING(user ? format(call->cx, "%s:%s", services->link.authentication, user) : NULL),
                        result);
}

/* Statistics are read as they are at each query, so there is no snapshot of them to clear and nothing to flush. */
static bool nothing_to_do(Call *call, const Value *args, Value *result)
{
    return return_int(0, result);
}

static const Function functions[] = {
    {"inet_client_addr", {NULL}, &type_inet, STABLE, endpoint_address},
    {"inet_client_port", {NULL}, &type_int4, STABLE, endpoint_port},
    {"inet_server_addr", {NULL}, &type_inet, STABLE, endpoint_address, .data = "server"},
    {"inet_server_port", {NULL}, &type_int4, STABLE, endpoint_port, .data = "server"},
    {"system_user", {NULL}, &type_text, STABLE, system_user},
    {"pg_stat_clear_snapshot", {NULL}, &type_void, VOLATILE, nothing_to_do},
    {"pg_stat_force_next_flush", {NULL}, &type_void, VOLATILE, nothing_to_do},
};

const FunctionFamily connections_family = {"Connections and their statistics", FAMILY_FUNCTIONS(functions)};
