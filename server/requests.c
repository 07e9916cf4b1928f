#include "server/requests.h"
#include "protocol/data_row.h"
#include "server/log.h"

static Session *session_of(const Connection *connection)
{
    return connection->entry.session;
}

void request_report_settings(Connection *connection)
{
    for (SettingValue setting; session_next_report(session_of(connection), &setting);) {
        if (strcmp(setting.name, "client_encoding") == 0) {
            const Charset *charset = charset_by_name(setting.value);
            connection->charset = charset && charset->iconv ? charset : NULL;
        }
        reply_setting(connection_output(connection), setting);
    }
}

void request_ready(Connection *connection)
{
    request_report_settings(connection);
    reply_ready(connection_output(connection), session_status(session_of(connection)));
    int64_t patience = session_idle_milliseconds(session_of(connection));
    connection->task.deadline = patience ? clock_nanoseconds() + patience * (NANOSECONDS_PER_SECOND / 1000) : 0;
    connection->phase = PHASE_IDLE;
    connection->ends_with_ready = false;
    connection->flush_wanted = true;
}

/* Errors. */

/* The classes that say something about the server rather than the statement. */
static bool concerns_operator(const Error *error)
{
    return strncmp(error->sqlstate, "XX", 2) == 0 || strcmp(error->sqlstate, SQLSTATE_DISK_FULL) == 0 ||
           strcmp(error->sqlstate, SQLSTATE_OUT_OF_MEMORY) == 0 || strcmp(error->sqlstate, SQLSTATE_IO_ERROR) == 0;
}

static void send_error(Connection *connection, const Error *error, Text sql)
{
    if (strcmp(error->sqlstate, SQLSTATE_ADMIN_SHUTDOWN) == 0) {
        connection->terminating = true;
        return;
    }
    /* Other messages stay out of the log: they may quote the statement, and so a password. */
    if (concerns_operator(error))
        log_write(LOG_ERROR, "session %d: %s %s", session_id(session_of(connection)), error->sqlstate, error->message);
    reply_error(connection_output(connection), error, sql);
    connection->portal = NULL;
    connection->phase = PHASE_SKIPPING;
    connection->flush_wanted = true;
    if (connection->ends_with_ready)
        request_ready(connection);
}

static void send_session_error(Connection *connection)
{
    Session *session = session_of(connection);
    send_error(connection, session_error(session), session_error_text(session));
}

/* Running portals. */

static void start_portal(Connection *connection, Portal *portal, uint64_t row_limit)
{
    portal_execute(portal, row_limit,
                   data_row_encoder(portal_arena(portal), portal_shape(portal), connection->charset));
    connection->portal = portal;
    connection->in_copy_out = false;
    connection->phase = PHASE_RUNNING;
}

static bool start_next_statement(Connection *connection)
{
    Portal *portal;
    if (!session_next_portal(session_of(connection), &portal))
        return false;
    if (!portal) {
        request_ready(connection);
        return true;
    }
    if (portal_shape(portal)->has_rows)
        reply_shape(connection_output(connection), portal_shape(portal));
    start_portal(connection, portal, 0);
    return true;
}

static bool end_portal(Connection *connection)
{
    connection->portal = NULL;
    connection->phase = PHASE_IDLE;
    request_report_settings(connection); /* the next statement's rows follow a new client_encoding */
    return !connection->ends_with_ready || start_next_statement(connection);
}

static bool step_portal(Connection *connection)
{
    Output out = connection_output(connection);
    Portal *portal = connection->portal;
    Batch *batch;
    switch (portal_next(portal, &batch)) {
    case STEP_FAILED:
        return false;
    case STEP_ROWS:
        connection->rows = batch;
        connection->rows_sent = 0;
        return true;
    case STEP_COPY_IN:
        reply_copy_in(out, portal_copy_shape(portal));
        connection->phase = PHASE_COPY_IN;
        connection->flush_wanted = true;
        return true;
    case STEP_COPY_OUT:
        reply_copy_out(out, portal_copy_shape(portal));
        connection->in_copy_out = true;
        return true;
    case STEP_COPY_DATA:
        reply_copy_data(out, batch_column(batch, 0), batch->count);
        return true;
    case STEP_PARKED:
        return true;
    case STEP_SUSPENDED:
        reply_bare(out, REPLY_PORTAL_SUSPENDED);
        break;
    case STEP_EMPTY:
        reply_bare(out, REPLY_EMPTY_QUERY);
        break;
    case STEP_DONE:
        if (connection->in_copy_out)
            reply_bare(out, REPLY_COPY_DONE);
        reply_complete(out, portal_tag(portal));
        break;
    }
    return end_portal(connection);
}

static bool step_sync(Connection *connection)
{
    connection->phase = PHASE_SYNCING;
    if (!session_sync(session_of(connection)))
        return false;
    if (!session_is_parked(session_of(connection)))
        request_ready(connection);
    return true;
}

void request_continue(Connection *connection)
{
    if (!connection->rows && !(connection->phase == PHASE_SYNCING ? step_sync : step_portal)(connection))
        send_session_error(connection);
    if (!connection->rows)
        return;
    stream_lend(&connection->stream, data_row_run(connection->rows, &connection->rows_sent));
    if (connection->rows_sent == connection->rows->count)
        connection->rows = NULL;
}

/* Messages. Each handler returns false after an error: its own in cx, or else the session's. */

static bool decode_text(Context *cx, const Connection *connection, Text *text)
{
    return text->length == 0 || charset_decode(cx, connection->charset, *text, text);
}

/* Makes `name->data` a string in UTF-8. */
static bool decode_name(Context *cx, const Connection *connection, Text *name)
{
    if (!decode_text(cx, connection, name))
        return false;
    if (connection->charset)
        name->data = text_string(cx->arena, *name);
    return true;
}

static bool on_query(Context *cx, Connection *connection, Text body)
{
    Text sql;
    connection->ends_with_ready = true;
    return decode_string(cx, body, &sql) && decode_text(cx, connection, &sql) &&
           session_submit(session_of(connection), sql) && start_next_statement(connection);
}

static bool on_parse(Context *cx, Connection *connection, Text body)
{
    ParseMessage parse;
    if (!decode_parse(cx, body, &parse) || !decode_name(cx, connection, &parse.statement) ||
        !decode_text(cx, connection, &parse.sql) ||
        !session_prepare(session_of(connection), parse.statement.data, parse.sql, parse.types, parse.type_count))
        return false;
    reply_bare(connection_output(connection), REPLY_PARSE_COMPLETE);
    return true;
}

static const Argument *decode_arguments(Context *cx, Connection *connection, const BindMessage *bind)
{
    Argument *arguments = NEW_ARRAY(cx->arena, Argument, bind->value_count);
    for (size_t i = 0; i < bind->value_count; i++) {
        Text bytes = bind->values[i];
        if (!bytes.data)
            continue;
        bool binary = format_is_binary(bind->value_formats, i);
        if (!binary && !decode_text(cx, connection, &bytes))
            return NULL;
        arguments[i] = (Argument){binary ? ARGUMENT_BINARY : ARGUMENT_TEXT, value_text(bytes), connection->charset};
    }
    return arguments;
}

static bool on_bind(Context *cx, Connection *connection, Text body)
{
    BindMessage bind;
    if (!decode_bind(cx, body, &bind) || !decode_name(cx, connection, &bind.statement) ||
        !decode_name(cx, connection, &bind.portal))
        return false;
    bool *binary_results = NEW_ARRAY(cx->arena, bool, bind.result_formats.count);
    for (size_t i = 0; i < bind.result_formats.count; i++)
        binary_results[i] = format_is_binary(bind.result_formats, i);
    BindRequest request = {
        .statement = bind.statement.data,
        .portal = bind.portal.data,
        .arguments = decode_arguments(cx, connection, &bind),
        .argument_count = bind.value_count,
        .binary_results = binary_results,
        .binary_result_count = bind.result_formats.count,
    };
    if (!request.arguments || !session_bind(session_of(connection), &request))
        return false;
    reply_bare(connection_output(connection), REPLY_BIND_COMPLETE);
    return true;
}

static bool on_describe(Context *cx, Connection *connection, Text body)
{
    TargetMessage target;
    if (!decode_target(cx, body, &target) || !decode_name(cx, connection, &target.name))
        return false;
    if (target.is_portal) {
        const Portal *portal = session_find_portal(session_of(connection), target.name.data);
        if (portal)
            reply_shape(connection_output(connection), portal_shape(portal));
        return portal != NULL;
    }
    const Prepared *prepared = session_find_prepared(session_of(connection), target.name.data);
    if (!prepared)
        return false;
    size_t count;
    const Type *const *types = prepared_parameters(prepared, &count);
    reply_parameter_types(connection_output(connection), types, count);
    reply_shape(connection_output(connection), prepared_shape(prepared));
    return true;
}

static bool on_execute(Context *cx, Connection *connection, Text body)
{
    ExecuteMessage execute;
    if (!decode_execute(cx, body, &execute) || !decode_name(cx, connection, &execute.portal))
        return false;
    Portal *portal = session_find_portal(session_of(connection), execute.portal.data);
    if (portal)
        start_portal(connection, portal, execute.max_rows);
    return portal != NULL;
}

static bool on_close(Context *cx, Connection *connection, Text body)
{
    TargetMessage target;
    if (!decode_target(cx, body, &target) || !decode_name(cx, connection, &target.name))
        return false;
    if (target.is_portal)
        session_close_portal(session_of(connection), target.name.data);
    else
        session_close_prepared(session_of(connection), target.name.data);
    reply_bare(connection_output(connection), REPLY_CLOSE_COMPLETE);
    return true;
}

static bool on_sync(Context *cx, Connection *connection, Text body)
{
    connection->ends_with_ready = true;
    return fields_end(cx, &(FieldReader){body}) && step_sync(connection);
}

static bool on_copy_fail(Context *cx, Connection *connection, Text body)
{
    Text reason;
    return decode_string(cx, body, &reason) && decode_text(cx, connection, &reason) &&
           fail(cx, SQLSTATE_QUERY_CANCELED, "COPY from stdin failed: %.*s", TEXT_ARGS(reason));
}

static bool handle_when_idle(Context *cx, Connection *connection, Message message)
{
    switch (message.kind) {
    case MESSAGE_QUERY:
        return on_query(cx, connection, message.body);
    case MESSAGE_PARSE:
        return on_parse(cx, connection, message.body);
    case MESSAGE_BIND:
        return on_bind(cx, connection, message.body);
    case MESSAGE_DESCRIBE:
        return on_describe(cx, connection, message.body);
    case MESSAGE_EXECUTE:
        return on_execute(cx, connection, message.body);
    case MESSAGE_CLOSE:
        return on_close(cx, connection, message.body);
    case MESSAGE_SYNC:
        return on_sync(cx, connection, message.body);
    case MESSAGE_FLUSH:
        connection->flush_wanted = true;
        return fields_end(cx, &(FieldReader){message.body});
    case MESSAGE_FUNCTION_CALL:
        connection->ends_with_ready = true;
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "fast-path function calls are not supported");
    default:
        return true; /* the rest of a COPY that has already failed */
    }
}

static bool belongs_in_copy(MessageKind kind)
{
    return kind == MESSAGE_COPY_DATA || kind == MESSAGE_COPY_DONE || kind == MESSAGE_COPY_FAIL ||
           kind == MESSAGE_FLUSH || kind == MESSAGE_SYNC;
}

static bool handle_in_copy(Context *cx, Connection *connection, Message message)
{
    switch (message.kind) {
    case MESSAGE_COPY_DATA:
        return portal_copy_data(connection->portal, message.body);
    case MESSAGE_COPY_DONE:
        connection->phase = PHASE_RUNNING;
        return true;
    case MESSAGE_COPY_FAIL:
        return on_copy_fail(cx, connection, message.body);
    default:
        return true; /* drivers send Flush and Sync before they learn that the statement is a COPY */
    }
}

bool request_handle(Context *cx, Connection *connection, Message message)
{
    connection->task.deadline = 0;
    if (message.kind == MESSAGE_TERMINATE) {
        connection->phase = PHASE_CLOSING;
        return true;
    }
    if (connection->phase == PHASE_SKIPPING && message.kind != MESSAGE_SYNC)
        return true;
    bool copying = connection->phase == PHASE_COPY_IN;
    if (copying && !belongs_in_copy(message.kind))
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "unexpected message type 0x%02X during COPY from stdin",
                    message.kind);
    if (copying ? handle_in_copy(cx, connection, message) : handle_when_idle(cx, connection, message))
        return true;
    if (cx->error.sqlstate) {
        session_abort(session_of(connection));
        send_error(connection, &cx->error, (Text){0});
    } else {
        send_session_error(connection);
    }
    return true;
}
