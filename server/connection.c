#include "server/connection.h"
#include "server/log.h"
#include "server/login.h"
#include "server/requests.h"
#include <stdlib.h>
#include <unistd.h>

/* Sends the error as the connection's last words. */
static void end_with(Connection *connection, const Error *error)
{
    log_write(LOG_INFO, "closing a connection from %s: %s", peer_name(&connection->peer), error->message);
    if (connection->stream.buffers->lent.length == 0) /* else it would land in the middle of a row */
        reply_fatal(connection_output(connection), error);
    connection->phase = PHASE_CLOSING;
}

/* False, with the reason, if something other than a message ends the connection. */
static bool may_continue(Context *cx, Connection *connection)
{
    if (connection->terminating)
        return fail(cx, SQLSTATE_ADMIN_SHUTDOWN, "terminating connection due to administrator command");
    if (!connection->task.deadline || clock_nanoseconds() < connection->task.deadline)
        return true;
    if (!connection->entry.session)
        return fail(cx, SQLSTATE_QUERY_CANCELED, "canceling authentication due to timeout");
    if (session_status(connection->entry.session) == STATUS_IDLE)
        return fail(cx, SQLSTATE_IDLE_SESSION_TIMEOUT, "terminating connection due to idle-session timeout");
    return fail(cx, SQLSTATE_IDLE_IN_TRANSACTION_SESSION_TIMEOUT,
                "terminating connection due to idle-in-transaction timeout");
}

static StreamResult flush(Connection *connection)
{
    StreamResult result = stream_flush(&connection->stream);
    connection->flush_wanted = result != STREAM_DONE;
    return result;
}

static StreamResult start_tls(Connection *connection)
{
    connection->phase = PHASE_STARTUP;
    return stream_start_tls(&connection->stream, tls_accept(connection->server->tls)) ? STREAM_DONE : STREAM_CLOSED;
}

static StreamResult greet(Connection *connection)
{
    bool is_tls;
    StreamResult result = stream_detect_tls(&connection->stream, &is_tls);
    if (result == STREAM_DONE)
        connection->phase = is_tls ? PHASE_STARTING_TLS : PHASE_STARTUP;
    return result;
}

/* Answers the next message, or reads more of it. */
static StreamResult receive(Context *cx, Connection *connection)
{
    Stream *stream = &connection->stream;
    Framing framing = connection->phase == PHASE_STARTUP    ? FRAMING_STARTUP
                      : connection->phase == PHASE_PASSWORD ? FRAMING_PASSWORD
                                                            : FRAMING_SESSION;
    Message message;
    bool alive = message_frame(cx, framing, stream_input(stream), &message);
    if (alive && message.size == 0)
        return stream_has_output(stream) ? flush(connection) : stream_read(stream);
    stream_consume(stream, message.size);
    if (alive && framing == FRAMING_SESSION)
        alive = request_handle(cx, connection, message);
    else if (alive)
        alive = login_handle(cx, connection, message);
    if (!alive)
        end_with(connection, &cx->error);
    return STREAM_DONE;
}

static bool is_parked(const Connection *connection)
{
    return connection->entry.session && session_is_parked(connection->entry.session);
}

/* One step, unless the socket is in the way. Nothing is produced while output is backed up. */
static StreamResult advance(Context *cx, Connection *connection)
{
    if (connection->phase != PHASE_CLOSING && !may_continue(cx, connection))
        end_with(connection, &cx->error);
    if (connection->phase == PHASE_CLOSING) {
        flush(connection); /* one try: a client that does not read is not waited for */
        return STREAM_CLOSED;
    }
    if (connection->flush_wanted || stream_is_full(&connection->stream))
        return flush(connection);
    switch (connection->phase) {
    case PHASE_ACCEPTED:
        return greet(connection);
    case PHASE_STARTING_TLS:
        return start_tls(connection);
    case PHASE_RUNNING:
    case PHASE_SYNCING:
        request_continue(connection);
        return is_parked(connection) ? STREAM_NEEDS_READ : STREAM_DONE;
    default:
        return receive(cx, connection);
    }
}

typedef struct Turn {
    Connection *connection;
    size_t whole_output; /* how much of the output is known to be whole messages */
    StreamResult result;
} Turn;

/* In the middle of a transfer, a thread that is already off the loop stays with it. */
static bool worth_lingering(const Connection *connection, StreamResult need)
{
    return (need == STREAM_NEEDS_WRITE || (need == STREAM_NEEDS_READ && connection->phase == PHASE_COPY_IN)) &&
           task_left_loop(&connection->task);
}

static bool serve(Context *cx, void *argument)
{
    Turn *turn = argument;
    Connection *connection = turn->connection;
    do {
        turn->whole_output = connection->stream.buffers->output.length;
        turn->result = advance(cx, connection);
        error_clear(cx);
        arena_reset(cx->arena);
    } while (turn->result == STREAM_DONE ||
             (worth_lingering(connection, turn->result) && stream_linger(&connection->stream, turn->result)));
    return true;
}

static bool report_exhaustion(Context *cx, void *argument)
{
    Turn *turn = argument;
    turn->connection->stream.buffers->output.length = turn->whole_output;
    end_with(turn->connection, &cx->error);
    return flush(turn->connection) == STREAM_DONE;
}

static TaskWait finish(Connection *connection)
{
    login_discard(connection);
    stream_close(&connection->stream);
    Session *session = roster_detach_session(&connection->server->roster, &connection->entry);
    if (session)
        session_close(session);
    roster_remove(&connection->server->roster, &connection->entry);
    return TASK_FINISHED;
}

static TaskWait run(Task *task)
{
    Connection *connection = CONTAINER_OF(task, Connection, task);
    if (!stream_borrow_buffers(&connection->stream))
        return finish(connection);
    Context cx = context_make(&connection->stream.buffers->scratch);
    Turn turn = {connection};
    if (!context_guard(&cx, serve, &turn)) {
        if (!context_guard(&cx, report_exhaustion, &turn))
            log_write(LOG_WARNING, "a client could not be told why its connection ends");
        return finish(connection);
    }
    if (turn.result == STREAM_CLOSED)
        return finish(connection);
    stream_return_buffers(&connection->stream);
    if (turn.result == STREAM_NEEDS_READ)
        return is_parked(connection) ? WAIT_WOKEN : WAIT_READABLE;
    return WAIT_WRITABLE;
}

static void abandoned(Task *task)
{
    Connection *connection = CONTAINER_OF(task, Connection, task);
    roster_terminate(&connection->server->roster, &connection->entry);
}

static void destroy(Task *task)
{
    close(task->socket);
    free(CONTAINER_OF(task, Connection, task));
}

typedef struct Notice {
    Connection *connection;
    Severity severity;
    const Error *report;
} Notice;

static bool write_notice(Context *cx, void *argument)
{
    const Notice *notice = argument;
    reply_notice(connection_output(notice->connection), notice->severity, notice->report);
    return true;
}

/* The connection's own thread is inside the engine, and so leaves the output alone. */
static void on_notice(SessionClient *client, Severity severity, const Error *report)
{
    Connection *connection = CONTAINER_OF(client, Connection, client);
    if (!connection->stream.buffers)
        return;
    Buffer *output = &connection->stream.buffers->output;
    size_t whole_output = output->length;
    Context cx = context_make(output->arena);
    if (!context_guard(&cx, write_notice, &(Notice){connection, severity, report}))
        output->length = whole_output;
}

static void on_leave_loop(SessionClient *client)
{
    task_leave_loop(&CONTAINER_OF(client, Connection, client)->task);
}

static void on_wake(SessionClient *client)
{
    task_wake(&CONTAINER_OF(client, Connection, client)->task);
}

static void on_terminate(SessionClient *client)
{
    Connection *connection = CONTAINER_OF(client, Connection, client);
    connection->terminating = true;
    task_wake(&connection->task);
}

void connection_accept(Server *server, int socket, const Peer *peer)
{
    static const TaskKind kind = {run, abandoned, destroy};
    Connection *connection = malloc(sizeof(*connection));
    if (!connection) {
        close(socket);
        return;
    }
    *connection = (Connection){
        .task = {&kind, socket, clock_nanoseconds() + server->config->login_timeout * NANOSECONDS_PER_SECOND},
        .stream = {&connection->task},
        .client = {on_notice, on_leave_loop, on_terminate, on_wake},
        .server = server,
        .peer = *peer,
        .entry = {&connection->client},
    };
    roster_add(&server->roster, &connection->entry);
    loops_adopt(server->loops, &connection->task);
}
