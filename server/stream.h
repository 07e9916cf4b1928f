/* A connection's bytes, over a non-blocking socket with or without TLS.
 * Buffers are borrowed for an exchange and given back when both are empty, so an idle connection holds none. */
#pragma once
#include "engine/base/text.h"
#include "server/loop.h"
#include <openssl/ssl.h>

typedef struct StreamBuffers {
    Arena arena;
    Buffer input, output;
    size_t consumed, sent;
    Text lent;     /* goes out after `output` */
    Arena scratch; /* for the stream's user, while it has the buffers */
} StreamBuffers;

typedef struct Stream {
    Task *task;
    SSL *tls;
    StreamBuffers *buffers;
} Stream;

typedef enum { STREAM_DONE, STREAM_NEEDS_READ, STREAM_NEEDS_WRITE, STREAM_CLOSED } StreamResult;

/* Everything below needs the buffers. False when there is no memory for them. */
MUST_USE bool stream_borrow_buffers(Stream *stream);
/* Does nothing while they hold bytes. */
void stream_return_buffers(Stream *stream);
/* Frees everything but the socket. */
void stream_close(Stream *stream);

/* Whether the client opens with a TLS handshake. Reads nothing. */
MUST_USE StreamResult stream_detect_tls(Stream *stream, bool *is_tls);
/* The stream takes over the object. Reading then performs the handshake. */
MUST_USE bool stream_start_tls(Stream *stream, SSL *tls);

/* Adds to the input, which may move. */
MUST_USE StreamResult stream_read(Stream *stream);
/* STREAM_DONE once everything has been sent. */
MUST_USE StreamResult stream_flush(Stream *stream);
/* Waits a moment for the socket, on a thread that has nothing else to do. True if it is now worth another try. */
bool stream_linger(Stream *stream, StreamResult need);

static inline Text stream_input(const Stream *stream)
{
    const StreamBuffers *buffers = stream->buffers;
    return buffers->input.data
               ? (Text){buffers->input.data + buffers->consumed, buffers->input.length - buffers->consumed}
               : TEXT("");
}

static inline void stream_consume(Stream *stream, size_t length)
{
    stream->buffers->consumed += length;
}

/* Adds to the output. A long run is not copied: it must last until a flush is done, and nothing may be added till then,
 * which stream_is_full() shows. */
void stream_lend(Stream *stream, Text bytes);
/* Whether to flush before producing more. */
bool stream_is_full(const Stream *stream);
bool stream_has_output(const Stream *stream);
