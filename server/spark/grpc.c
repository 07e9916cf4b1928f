#include "server/spark/grpc.h"
#include "engine/base/thread.h"
#include "server/spark/http2.h"
#include <event2/http.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    PREFIX_BYTES = 5, /* of a message: whether it is compressed, and its length */
    CHECK_NANOSECONDS = 10 * 1000 * 1000,
    CLOSING_SECONDS = 1,
    REASON_BYTES = 128,
};

typedef enum { FIELD_HTTP_STATUS, FIELD_STATUS, FIELD_MESSAGE, FIELD_DETAILS, FIELD_COUNT } ResponseField;

struct GrpcCall {
    Http2Stream stream;
    GrpcChannel *channel;
    const char *method;
    TAILQ_ENTRY(GrpcCall) link;

    /* The loop's alone, until `closed`. */
    bool is_posted;
    char *fields[FIELD_COUNT];
    Http2Outcome outcome;
    char reason[REASON_BYTES];

    /* Under the channel's mutex. */
    pthread_cond_t changed;
    struct evbuffer *received;
    size_t consumed; /* since the loop last looked */
    bool closed, released, wants_cancel;
};
typedef TAILQ_HEAD(, GrpcCall) Calls;

struct GrpcChannel {
    pthread_t thread;
    int doorbell; /* an eventfd, rung when there is something for the loop to do */

    /* The loop's alone. */
    struct event_base *loop;
    struct event *listener;
    Http2Client *client;
    Calls calls;

    pthread_mutex_t mutex;
    Calls new_calls;
    bool closing;
};

static void ring(GrpcChannel *channel)
{
    eventfd_write(channel->doorbell, 1);
}

static void call_free(GrpcCall *call)
{
    for (size_t i = 0; i < FIELD_COUNT; i++)
        free(call->fields[i]);
    if (call->stream.body)
        evbuffer_free(call->stream.body);
    if (call->received)
        evbuffer_free(call->received);
    pthread_cond_destroy(&call->changed);
    free(call);
}

/* The loop's side. */

static void on_header(Http2Stream *stream, Text name, Text value)
{
    static const char *const names[FIELD_COUNT] = {":status", "grpc-status", "grpc-message", "grpc-status-details-bin"};
    GrpcCall *call = (GrpcCall *)stream;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!call->fields[i] && text_equal(name, text_of(names[i])))
            call->fields[i] = strndup(value.data, value.length);
}

static bool on_data(Http2Stream *stream, Text bytes)
{
    GrpcCall *call = (GrpcCall *)stream;
    pthread_mutex_lock(&call->channel->mutex);
    bool added = evbuffer_add(call->received, bytes.data, bytes.length) == 0;
    pthread_cond_signal(&call->changed);
    pthread_mutex_unlock(&call->channel->mutex);
    return added;
}

static void on_closed(Http2Stream *stream, Http2Outcome outcome, const char *reason)
{
    GrpcCall *call = (GrpcCall *)stream;
    call->outcome = outcome;
    evutil_snprintf(call->reason, sizeof(call->reason), "%s", reason);
    pthread_mutex_lock(&call->channel->mutex);
    call->closed = true;
    pthread_cond_signal(&call->changed);
    pthread_mutex_unlock(&call->channel->mutex);
    ring(call->channel);
}

/* Does what the call's owner has asked for since the last time. */
static void tend(GrpcChannel *channel, GrpcCall *call)
{
    static const Header headers[] = {{"content-type", "application/grpc"}, {"te", "trailers"}};
    pthread_mutex_lock(&channel->mutex);
    size_t consumed = call->consumed;
    bool cancel = call->wants_cancel, is_done = call->released && (call->closed || (cancel && !call->is_posted));
    call->consumed = 0;
    call->wants_cancel = false;
    pthread_mutex_unlock(&channel->mutex);
    if (is_done) {
        TAILQ_REMOVE(&channel->calls, call, link);
        call_free(call);
    } else if (!call->is_posted) {
        call->is_posted = true;
        http2_post(channel->client, &call->stream, call->method, headers, COUNT_OF(headers));
    } else if (cancel) {
        http2_cancel(&call->stream);
    } else if (consumed) {
        http2_consume(&call->stream, consumed);
    }
}

static void on_ring(evutil_socket_t doorbell, short what, void *argument)
{
    GrpcChannel *channel = argument;
    eventfd_read(doorbell, &(eventfd_t){0});
    pthread_mutex_lock(&channel->mutex);
    TAILQ_CONCAT(&channel->calls, &channel->new_calls, link);
    bool closing = channel->closing;
    pthread_mutex_unlock(&channel->mutex);
    for (GrpcCall *call = TAILQ_FIRST(&channel->calls), *next; call; call = next) {
        next = TAILQ_NEXT(call, link);
        tend(channel, call);
    }
    if (closing)
        event_base_loopexit(channel->loop, &(struct timeval){TAILQ_EMPTY(&channel->calls) ? 0 : CLOSING_SECONDS});
}

static void *run_loop(void *argument)
{
    GrpcChannel *channel = argument;
    event_base_dispatch(channel->loop);
    return NULL;
}

/* The other threads' side. */

static void channel_free(GrpcChannel *channel)
{
    if (channel->client)
        http2_client_destroy(channel->client);
    for (GrpcCall *call = TAILQ_FIRST(&channel->calls), *next; call; call = next) {
        next = TAILQ_NEXT(call, link);
        call_free(call);
    }
    if (channel->listener)
        event_free(channel->listener);
    if (channel->loop)
        event_base_free(channel->loop);
    if (channel->doorbell >= 0)
        close(channel->doorbell);
    pthread_mutex_destroy(&channel->mutex);
    free(channel);
}

GrpcChannel *grpc_channel_open(const Endpoint *endpoint)
{
    GrpcChannel *channel = malloc(sizeof(GrpcChannel));
    if (!channel)
        return NULL;
    *channel = (GrpcChannel){.doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                             .loop = event_base_new(),
                             .mutex = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&channel->calls);
    TAILQ_INIT(&channel->new_calls);
    if (channel->doorbell >= 0 && channel->loop &&
        (channel->listener = event_new(channel->loop, channel->doorbell, EV_READ | EV_PERSIST, on_ring, channel)) &&
        event_add(channel->listener, NULL) == 0 && (channel->client = http2_client_create(channel->loop, endpoint)) &&
        thread_start(&channel->thread, run_loop, channel))
        return channel;
    channel_free(channel);
    return NULL;
}

void grpc_channel_close(GrpcChannel *channel)
{
    pthread_mutex_lock(&channel->mutex);
    channel->closing = true;
    pthread_mutex_unlock(&channel->mutex);
    ring(channel);
    pthread_join(channel->thread, NULL);
    channel_free(channel);
}

static bool frame_request(struct evbuffer *body, const ProtobufCMessage *request)
{
    size_t size = protobuf_c_message_get_packed_size(request);
    struct evbuffer_iovec room;
    if (evbuffer_reserve_space(body, (ssize_t)(PREFIX_BYTES + size), &room, 1) != 1)
        return false;
    uint8_t *out = room.iov_base;
    out[0] = 0;
    memcpy(out + 1, &(uint32_t){htonl((uint32_t)size)}, sizeof(uint32_t));
    room.iov_len = PREFIX_BYTES + protobuf_c_message_pack(request, out + PREFIX_BYTES);
    return evbuffer_commit_space(body, &room, 1) == 0;
}

GrpcCall *grpc_call_start(GrpcChannel *channel, const char *method, const ProtobufCMessage *request)
{
    GrpcCall *call = malloc(sizeof(GrpcCall));
    if (!call)
        return NULL;
    *call = (GrpcCall){{evbuffer_new(), on_header, on_data, on_closed},
                       channel,
                       method,
                       .changed = PTHREAD_COND_INITIALIZER,
                       .received = evbuffer_new()};
    if (!call->stream.body || !call->received || !frame_request(call->stream.body, request)) {
        call_free(call);
        return NULL;
    }
    pthread_mutex_lock(&channel->mutex);
    TAILQ_INSERT_TAIL(&channel->new_calls, call, link);
    pthread_mutex_unlock(&channel->mutex);
    ring(channel);
    return call;
}

void grpc_call_release(GrpcCall *call, bool cancel)
{
    if (!call)
        return;
    GrpcChannel *channel = call->channel;
    pthread_mutex_lock(&channel->mutex);
    call->released = true;
    call->wants_cancel = cancel;
    pthread_mutex_unlock(&channel->mutex);
    ring(channel);
}

/* Takes what has come, up to `size` bytes, after a short wait if nothing has. */
static size_t take_some(GrpcCall *call, char *out, size_t size, bool *ended)
{
    int64_t until = clock_nanoseconds() + CHECK_NANOSECONDS;
    pthread_mutex_lock(&call->channel->mutex);
    if (!call->closed && !evbuffer_get_length(call->received))
        pthread_cond_clockwait(&call->changed, &call->channel->mutex, CLOCK_MONOTONIC,
                               &(struct timespec){until / 1000000000, until % 1000000000});
    size_t taken = (size_t)evbuffer_remove(call->received, out, size);
    bool is_news = taken && !call->consumed;
    call->consumed += taken;
    *ended = call->closed && !taken;
    pthread_mutex_unlock(&call->channel->mutex);
    if (is_news)
        ring(call->channel);
    return taken;
}

/* Sets *taken to `size`, or to less if the call ends first. */
static bool take(GrpcCall *call, Context *cx, char *out, size_t size, size_t *taken)
{
    *taken = 0;
    for (bool ended = false; *taken < size && !ended;) {
        if (!context_check(cx))
            return false;
        *taken += take_some(call, out + *taken, size - *taken, &ended);
    }
    return true;
}

/* gRPC may leave out the padding. */
static Text decode_base64(Context *cx, const char *encoded)
{
    size_t length = strcspn(encoded, "=");
    const char *padded = format(cx, "%.*s%.*s", (int)length, encoded, (int)(-length % 4), "===");
    unsigned char *bytes = arena_allocate(cx->arena, length + 3);
    bool valid = EVP_DecodeBlock(bytes, (const unsigned char *)padded, (int)strlen(padded)) >= (int)(length * 3 / 4);
    return (Text){(char *)bytes, valid ? length * 3 / 4 : 0};
}

/* What a proxy's own answer means, as gRPC's specification has it. */
static GrpcCode code_for_http(const char *status)
{
    switch (status ? atoi(status) : 0) {
    case 401:
        return GRPC_UNAUTHENTICATED;
    case 403:
        return GRPC_PERMISSION_DENIED;
    case 429:
    case 502:
    case 503:
    case 504:
        return GRPC_UNAVAILABLE;
    default:
        return GRPC_UNKNOWN;
    }
}

static GrpcStatus status_of(const GrpcCall *call, Context *cx, bool is_cut_short)
{
    char *const *fields = call->fields;
    if (call->outcome != HTTP2_COMPLETE)
        return (GrpcStatus){call->outcome == HTTP2_UNREACHED ? GRPC_UNREACHED : GRPC_BROKEN,
                            text_copy(cx->arena, text_of(call->reason))};
    if (!fields[FIELD_STATUS])
        return (GrpcStatus){code_for_http(fields[FIELD_HTTP_STATUS]),
                            text_of(format(cx, "the answer has HTTP status %s and no gRPC status",
                                           fields[FIELD_HTTP_STATUS] ? fields[FIELD_HTTP_STATUS] : "none"))};
    if (strcmp(fields[FIELD_STATUS], "0") == 0)
        return is_cut_short ? (GrpcStatus){GRPC_BROKEN, TEXT("a message was cut short")} : (GrpcStatus){GRPC_OK};
    int code = atoi(fields[FIELD_STATUS]);
    char *message = fields[FIELD_MESSAGE] ? evhttp_uridecode(fields[FIELD_MESSAGE], false, NULL) : NULL;
    arena_defer(cx->arena, free, message);
    return (GrpcStatus){code > 0 ? (GrpcCode)code : GRPC_UNKNOWN,
                        text_of(message ? message : format(cx, "gRPC status %d", code)),
                        decode_base64(cx, fields[FIELD_DETAILS] ? fields[FIELD_DETAILS] : "")};
}

/* Passes by what is not a message, such as the error page of a proxy. */
static bool skip_rest(GrpcCall *call, Context *cx)
{
    char skipped[4096];
    for (size_t taken = 1; taken;)
        if (!take(call, cx, skipped, sizeof(skipped), &taken))
            return false;
    return true;
}

bool grpc_call_receive(GrpcCall *call, Context *cx, const ProtobufCMessageDescriptor *kind, void **message,
                       GrpcStatus *status)
{
    char prefix[PREFIX_BYTES];
    size_t prefix_taken, taken = 0;
    *message = NULL;
    context_will_wait(cx);
    if (!take(call, cx, prefix, sizeof(prefix), &prefix_taken))
        return false;
    if (prefix_taken == sizeof(prefix) && prefix[0] == 0) {
        size_t size = (uint32_t)read_big_endian(prefix + 1, sizeof(uint32_t));
        char *bytes = arena_allocate(cx->arena, size);
        if (!take(call, cx, bytes, size, &taken))
            return false;
        if (taken == size) {
            *message = grpc_unpack(cx->arena, kind, (Text){bytes, size});
            arena_release(cx->arena, bytes);
            return *message || fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "Spark sent a malformed message");
        }
    }
    if (!skip_rest(call, cx))
        return false;
    *status = status_of(call, cx, prefix_taken > 0);
    return true;
}

static void *allocate_in_arena(void *arena, size_t size)
{
    return arena_allocate(arena, size);
}

static void leave_in_arena(void *arena, void *allocation)
{
}

void *grpc_unpack(Arena *arena, const ProtobufCMessageDescriptor *kind, Text bytes)
{
    return protobuf_c_message_unpack(kind, &(ProtobufCAllocator){allocate_in_arena, leave_in_arena, arena},
                                     bytes.length, (const uint8_t *)bytes.data);
}
