#include "server/spark/http2.h"
#include "server/spark/dial.h"
#include <nghttp2/nghttp2.h>
#include <stdlib.h>

enum { STREAM_WINDOW = 4 << 20, CONNECT_SECONDS = 10 };

typedef struct Http2Connection {
    Dial dial;
    Http2Client *client;
    nghttp2_session *session;
    struct event *sender, *deadline;
    bool has_answered; /* in HTTP/2 */
    TAILQ_HEAD(, Http2Stream) streams;
    TAILQ_ENTRY(Http2Connection) link;
} Http2Connection;

struct Http2Client {
    struct event_base *loop;
    const Endpoint *endpoint;
    nghttp2_session_callbacks *callbacks;
    nghttp2_option *options;
    TAILQ_HEAD(, Http2Connection) connections; /* the newest first; the others are finishing their streams */
};

static const char out_of_memory[] = "out of memory", not_http2[] = "it does not speak HTTP/2";

static void close_stream(Http2Stream *stream, Http2Outcome outcome, const char *reason)
{
    if (stream->connection)
        TAILQ_REMOVE(&stream->connection->streams, stream, link);
    stream->connection = NULL;
    stream->closed(stream, outcome, reason);
}

static void connection_close(Http2Connection *connection, const char *reason)
{
    nghttp2_session_del(connection->session);
    for (Http2Stream *stream; (stream = TAILQ_FIRST(&connection->streams));)
        close_stream(stream, connection->has_answered ? HTTP2_BROKEN : HTTP2_UNREACHED, reason);
    TAILQ_REMOVE(&connection->client->connections, connection, link);
    dial_close(&connection->dial);
    if (connection->sender)
        event_free(connection->sender);
    if (connection->deadline)
        event_free(connection->deadline);
    free(connection);
}

static void send_soon(Http2Connection *connection)
{
    event_active(connection->sender, 0, 0);
}

static void on_send(evutil_socket_t unused, short what, void *argument)
{
    Http2Connection *connection = argument;
    const uint8_t *bytes;
    ssize_t size;
    while (connection->dial.is_connected && (size = nghttp2_session_mem_send(connection->session, &bytes))) {
        if (size < 0 || bufferevent_write(connection->dial.socket, bytes, (size_t)size) != 0) {
            connection_close(connection, size < 0 ? nghttp2_strerror((int)size) : out_of_memory);
            return;
        }
    }
    if (!nghttp2_session_want_read(connection->session) && !nghttp2_session_want_write(connection->session))
        connection_close(connection, connection->has_answered ? "it ended the connection" : not_http2);
}

static void on_connected(Dial *dial)
{
    send_soon((Http2Connection *)dial);
}

static void on_readable(Dial *dial)
{
    Http2Connection *connection = (Http2Connection *)dial;
    struct evbuffer *input = bufferevent_get_input(dial->socket);
    for (size_t size; (size = evbuffer_get_contiguous_space(input));) {
        ssize_t taken = nghttp2_session_mem_recv(connection->session, evbuffer_pullup(input, (ssize_t)size), size);
        if (taken < 0) {
            connection_close(connection, nghttp2_strerror((int)taken));
            return;
        }
        evbuffer_drain(input, size);
    }
    send_soon(connection);
}

static void on_failed(Dial *dial, const char *reason)
{
    connection_close((Http2Connection *)dial, reason);
}

static void on_deadline(evutil_socket_t unused, short what, void *connection)
{
    connection_close(connection, "it did not answer in time");
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *argument)
{
    Http2Connection *connection = argument;
    if (!connection->has_answered)
        event_del(connection->deadline);
    connection->has_answered = true;
    return 0;
}

static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name, size_t name_length,
                     const uint8_t *value, size_t value_length, uint8_t flags, void *connection)
{
    Http2Stream *stream = nghttp2_session_get_stream_user_data(session, frame->hd.stream_id);
    if (stream)
        stream->header(stream, (Text){(const char *)name, name_length}, (Text){(const char *)value, value_length});
    return 0;
}

/* Only streams have back-pressure, so that one that nobody reads does not hold up the others. */
static int on_data(nghttp2_session *session, uint8_t flags, int32_t id, const uint8_t *bytes, size_t size,
                   void *connection)
{
    Http2Stream *stream = nghttp2_session_get_stream_user_data(session, id);
    bool taken = !stream || stream->data(stream, (Text){(const char *)bytes, size});
    return taken && nghttp2_session_consume_connection(session, size) == 0 ? 0 : NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int on_stream_close(nghttp2_session *session, int32_t id, uint32_t error, void *connection)
{
    Http2Stream *stream = nghttp2_session_get_stream_user_data(session, id);
    if (stream && !stream->connection->has_answered)
        close_stream(stream, HTTP2_UNREACHED, not_http2);
    else if (stream)
        close_stream(stream, error ? HTTP2_BROKEN : HTTP2_COMPLETE, nghttp2_http2_strerror(error));
    return 0;
}

static ssize_t read_body(nghttp2_session *session, int32_t id, uint8_t *out, size_t size, uint32_t *flags,
                         nghttp2_data_source *source, void *connection)
{
    int taken = evbuffer_remove(source->ptr, out, size);
    if (!evbuffer_get_length(source->ptr))
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return taken;
}

/* Returns NULL, or why it could not. */
static const char *connect_anew(Http2Client *client)
{
    static const nghttp2_settings_entry settings[] = {{NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
                                                      {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, STREAM_WINDOW}};
    Http2Connection *connection = malloc(sizeof(Http2Connection));
    if (!connection)
        return out_of_memory;
    *connection = (Http2Connection){{client->loop, client->endpoint, on_connected, on_readable, on_failed},
                                    client,
                                    .sender = evtimer_new(client->loop, on_send, connection),
                                    .deadline = evtimer_new(client->loop, on_deadline, connection)};
    TAILQ_INIT(&connection->streams);
    TAILQ_INSERT_HEAD(&client->connections, connection, link);
    bool made = connection->sender && connection->deadline &&
                !nghttp2_session_client_new2(&connection->session, client->callbacks, connection, client->options) &&
                !nghttp2_submit_settings(connection->session, 0, settings, COUNT_OF(settings)) &&
                !nghttp2_session_set_local_window_size(connection->session, 0, 0, NGHTTP2_MAX_WINDOW_SIZE) &&
                !evtimer_add(connection->deadline, &(struct timeval){CONNECT_SECONDS});
    const char *failure = made ? dial_start(&connection->dial) : out_of_memory;
    if (failure)
        connection_close(connection, failure);
    return failure;
}

Http2Client *http2_client_create(struct event_base *loop, const Endpoint *endpoint)
{
    Http2Client *client = malloc(sizeof(Http2Client));
    if (!client)
        return NULL;
    *client = (Http2Client){loop, endpoint};
    TAILQ_INIT(&client->connections);
    if (nghttp2_session_callbacks_new(&client->callbacks) || nghttp2_option_new(&client->options)) {
        http2_client_destroy(client);
        return NULL;
    }
    nghttp2_option_set_no_auto_window_update(client->options, true);
    /* The message of one of Spark's errors may end in a blank. */
    nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(client->options, true);
    nghttp2_session_callbacks_set_on_frame_recv_callback(client->callbacks, on_frame);
    nghttp2_session_callbacks_set_on_header_callback(client->callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(client->callbacks, on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(client->callbacks, on_stream_close);
    return client;
}

void http2_client_destroy(Http2Client *client)
{
    for (Http2Connection *connection; (connection = TAILQ_FIRST(&client->connections));)
        connection_close(connection, "the database is closing");
    nghttp2_session_callbacks_del(client->callbacks);
    nghttp2_option_del(client->options);
    free(client);
}

static void add_fields(nghttp2_nv **next, const Header *headers, size_t count)
{
    for (const Header *header = headers; header < headers + count; header++)
        *(*next)++ = (nghttp2_nv){(uint8_t *)header->name, (uint8_t *)header->value, strlen(header->name),
                                  strlen(header->value)};
}

void http2_post(Http2Client *client, Http2Stream *stream, const char *path, const Header *headers, size_t count)
{
    const Endpoint *endpoint = client->endpoint;
    Http2Connection *connection = TAILQ_FIRST(&client->connections);
    bool is_usable = connection && nghttp2_session_check_request_allowed(connection->session);
    const char *failure = is_usable ? NULL : connect_anew(client);
    if (failure) {
        close_stream(stream, HTTP2_UNREACHED, failure);
        return;
    }
    connection = TAILQ_FIRST(&client->connections);
    const Header first[] = {{":method", "POST"},
                            {":scheme", endpoint->tls ? "https" : "http"},
                            {":authority", endpoint->authority},
                            {":path", path}};
    nghttp2_nv fields[COUNT_OF(first) + count + endpoint->headers.count], *next = fields;
    add_fields(&next, first, COUNT_OF(first));
    add_fields(&next, headers, count);
    add_fields(&next, endpoint->headers.items, endpoint->headers.count);
    stream->id = nghttp2_submit_request(connection->session, NULL, fields, (size_t)(next - fields),
                                        &(nghttp2_data_provider){{.ptr = stream->body}, read_body}, stream);
    if (stream->id < 0) {
        close_stream(stream, HTTP2_BROKEN, nghttp2_strerror(stream->id));
        return;
    }
    stream->connection = connection;
    TAILQ_INSERT_TAIL(&connection->streams, stream, link);
    send_soon(connection);
}

void http2_consume(Http2Stream *stream, size_t bytes)
{
    if (stream->connection && nghttp2_session_consume_stream(stream->connection->session, stream->id, bytes) == 0)
        send_soon(stream->connection);
}

void http2_cancel(Http2Stream *stream)
{
    if (stream->connection && !nghttp2_submit_rst_stream(stream->connection->session, 0, stream->id, NGHTTP2_CANCEL))
        send_soon(stream->connection);
}
