#include "server/stream.h"
#include "server/log.h"
#include <errno.h>
#include <openssl/err.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>

enum {
    FIRST_READ = 4 << 10,
    LARGEST_READ = 256 << 10, /* unless one message is larger */
    OUTPUT_WATERMARK = 64 << 10,
    LEAST_LENT = 16 << 10,
    LARGEST_CACHED = 64 << 10,
    LINGER_MILLISECONDS = 5,
    TLS_HANDSHAKE_RECORD = 0x16,
};

static pthread_once_t initialized = PTHREAD_ONCE_INIT;
static pthread_key_t cached_buffers; /* each thread keeps one set, so a short exchange allocates nothing */
static BIO_METHOD *socket_method;

/* The socket. These two return as recv() and sendmsg() do, with EAGAIN when it would block. */

/* A short read has drained the socket, so the next one waits for the loop instead of asking the system. */
static ssize_t socket_read(Task *task, char *bytes, size_t capacity)
{
    if (!atomic_exchange(&task->readable, false)) {
        errno = EAGAIN;
        return -1;
    }
    ssize_t length = recv(task->socket, bytes, capacity, 0);
    if ((size_t)length == capacity || (length > 0 && task->hung_up))
        task->readable = true;
    task->unanswered = length > 0;
    return length;
}

static ssize_t socket_write(Task *task, Text first, Text second)
{
    task->unanswered = false;
    if (second.length == 0)
        return send(task->socket, first.data, first.length, MSG_NOSIGNAL);
    struct iovec parts[] = {{(char *)first.data, first.length}, {(char *)second.data, second.length}};
    return sendmsg(task->socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
}

/* OpenSSL reaches the socket through the same two. */

static int bio_read(BIO *bio, char *bytes, int capacity)
{
    BIO_clear_retry_flags(bio);
    ssize_t length = socket_read(BIO_get_data(bio), bytes, (size_t)capacity);
    if (length < 0 && errno == EAGAIN)
        BIO_set_retry_read(bio);
    return (int)length;
}

static int bio_write(BIO *bio, const char *bytes, int length)
{
    BIO_clear_retry_flags(bio);
    ssize_t written = socket_write(BIO_get_data(bio), (Text){bytes, (size_t)length}, (Text){0});
    if (written < 0 && errno == EAGAIN)
        BIO_set_retry_write(bio);
    return (int)written;
}

static long bio_control(BIO *bio, int command, long number, void *pointer)
{
    return command == BIO_CTRL_FLUSH;
}

static void free_buffers(void *argument)
{
    StreamBuffers *buffers = argument;
    arena_free(&buffers->arena);
    arena_free(&buffers->scratch);
    free(buffers);
}

static void initialize(void)
{
    pthread_key_create(&cached_buffers, free_buffers);
    socket_method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "task");
    if (socket_method) {
        BIO_meth_set_read(socket_method, bio_read);
        BIO_meth_set_write(socket_method, bio_write);
        BIO_meth_set_ctrl(socket_method, bio_control);
    }
}

bool stream_borrow_buffers(Stream *stream)
{
    if (stream->buffers)
        return true;
    pthread_once(&initialized, initialize);
    stream->buffers = pthread_getspecific(cached_buffers);
    if (stream->buffers)
        return pthread_setspecific(cached_buffers, NULL) == 0;
    stream->buffers = calloc(1, sizeof(StreamBuffers));
    if (stream->buffers)
        stream->buffers->input.arena = stream->buffers->output.arena = &stream->buffers->arena;
    return stream->buffers != NULL;
}

void stream_return_buffers(Stream *stream)
{
    StreamBuffers *buffers = stream->buffers;
    if (stream_input(stream).length || stream_has_output(stream))
        return;
    stream->buffers = NULL;
    if (buffers->arena.held + buffers->scratch.held > LARGEST_CACHED || pthread_getspecific(cached_buffers) ||
        pthread_setspecific(cached_buffers, buffers) != 0)
        free_buffers(buffers);
}

void stream_close(Stream *stream)
{
    if (stream->tls && SSL_is_init_finished(stream->tls)) {
        SSL_shutdown(stream->tls);
        ERR_clear_error();
    }
    SSL_free(stream->tls);
    if (stream->buffers)
        free_buffers(stream->buffers);
    *stream = (Stream){stream->task};
}

static StreamResult socket_result(ssize_t length, StreamResult need)
{
    if (length > 0)
        return STREAM_DONE;
    return length < 0 && errno == EAGAIN ? need : STREAM_CLOSED;
}

static StreamResult tls_result(Stream *stream, int status)
{
    int error = status ? SSL_ERROR_NONE : SSL_get_error(stream->tls, status);
    if (error == SSL_ERROR_NONE)
        return STREAM_DONE;
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE)
        return error == SSL_ERROR_WANT_READ ? STREAM_NEEDS_READ : STREAM_NEEDS_WRITE;
    const char *reason = ERR_reason_error_string(ERR_peek_error());
    if (reason)
        log_write(LOG_INFO, "a TLS connection failed: %s", reason);
    ERR_clear_error();
    SSL_set_quiet_shutdown(stream->tls, 1);
    return STREAM_CLOSED;
}

StreamResult stream_detect_tls(Stream *stream, bool *is_tls)
{
    char first = 0;
    stream->task->readable = false;
    StreamResult result = socket_result(recv(stream->task->socket, &first, 1, MSG_PEEK), STREAM_NEEDS_READ);
    if (result == STREAM_DONE)
        stream->task->readable = true;
    *is_tls = first == TLS_HANDSHAKE_RECORD;
    return result;
}

bool stream_start_tls(Stream *stream, SSL *tls)
{
    stream->tls = tls;
    BIO *bio = tls && socket_method ? BIO_new(socket_method) : NULL;
    if (!bio)
        return false;
    BIO_set_data(bio, stream->task);
    BIO_set_init(bio, 1);
    SSL_set_bio(tls, bio, bio);
    SSL_set_accept_state(tls);
    return true;
}

/* The buffer grows with what has arrived, never with what a message claims. */
static void make_room_for_input(StreamBuffers *buffers)
{
    Buffer *input = &buffers->input;
    bool was_filled = input->length == input->capacity;
    if (buffers->consumed) {
        input->length -= buffers->consumed;
        memmove(input->data, input->data + buffers->consumed, input->length);
        buffers->consumed = 0;
    }
    if (input->length == input->capacity || (was_filled && input->capacity < LARGEST_READ)) {
        const char *outgrown = input->data;
        buffer_grow(input, FIRST_READ);
        arena_release(input->arena, outgrown);
    }
}

StreamResult stream_read(Stream *stream)
{
    Buffer *input = &stream->buffers->input;
    make_room_for_input(stream->buffers);
    char *end = input->data + input->length;
    size_t room = input->capacity - input->length;
    if (stream->tls) {
        size_t length = 0;
        int status = SSL_read_ex(stream->tls, end, room, &length);
        input->length += length;
        return tls_result(stream, status);
    }
    ssize_t length = socket_read(stream->task, end, room);
    input->length += (size_t)MAX(length, 0);
    return socket_result(length, STREAM_NEEDS_READ);
}

static StreamResult write_some(Stream *stream, Text first, Text second, size_t *written)
{
    if (stream->tls) {
        Text bytes = first.length ? first : second;
        return tls_result(stream, SSL_write_ex(stream->tls, bytes.data, bytes.length, written));
    }
    ssize_t length = socket_write(stream->task, first, second);
    *written = (size_t)MAX(length, 0);
    return socket_result(length, STREAM_NEEDS_WRITE);
}

StreamResult stream_flush(Stream *stream)
{
    StreamBuffers *buffers = stream->buffers;
    while (stream_has_output(stream)) {
        size_t owned = buffers->output.length - buffers->sent, written = 0;
        Text first = {owned ? buffers->output.data + buffers->sent : NULL, owned};
        StreamResult result = write_some(stream, first, buffers->lent, &written);
        if (result != STREAM_DONE)
            return result;
        buffers->sent += MIN(written, owned);
        if (written > owned)
            buffers->lent = (Text){buffers->lent.data + (written - owned), buffers->lent.length - (written - owned)};
    }
    buffers->output.length = buffers->sent = 0;
    return STREAM_DONE;
}

bool stream_linger(Stream *stream, StreamResult need)
{
    struct pollfd wanted = {stream->task->socket, need == STREAM_NEEDS_READ ? POLLIN : POLLOUT};
    if (poll(&wanted, 1, LINGER_MILLISECONDS) <= 0)
        return false;
    if (need == STREAM_NEEDS_READ)
        stream->task->readable = true;
    return true;
}

void stream_lend(Stream *stream, Text bytes)
{
    assert(stream->buffers->lent.length == 0);
    if (bytes.length < LEAST_LENT)
        buffer_add_text(&stream->buffers->output, bytes);
    else
        stream->buffers->lent = bytes;
}

bool stream_is_full(const Stream *stream)
{
    return stream->buffers->lent.length > 0 || stream->buffers->output.length >= OUTPUT_WATERMARK;
}

bool stream_has_output(const Stream *stream)
{
    return stream->buffers->lent.length > 0 || stream->buffers->output.length > stream->buffers->sent;
}
