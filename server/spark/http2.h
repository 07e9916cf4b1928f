/* An HTTP/2 client on an event loop, whose thread alone may use it. Requests share one connection, which is made
 * when one is needed. A stream's server may send only a window's worth more than its owner has consumed. */
#pragma once
#include "server/spark/endpoint.h"
#include <event2/buffer.h>
#include <event2/event.h>
#include <sys/queue.h>

typedef struct Http2Client Http2Client;

typedef enum {
    HTTP2_COMPLETE,
    HTTP2_UNREACHED, /* no connection was made */
    HTTP2_BROKEN,
} Http2Outcome;

/* Its owner embeds it, fills the first part, and keeps it until closed() has been called. */
typedef struct Http2Stream {
    struct evbuffer *body;                                             /* of the request; drained as it is sent */
    void (*header)(struct Http2Stream *stream, Text name, Text value); /* trailers too */
    bool (*data)(struct Http2Stream *stream, Text bytes);              /* false if there is no memory for them */
    void (*closed)(struct Http2Stream *stream, Http2Outcome outcome, const char *reason);

    struct Http2Connection *connection; /* NULL unless it is open */
    int32_t id;
    TAILQ_ENTRY(Http2Stream) link;
} Http2Stream;

/* NULL if there is no memory. */
Http2Client *http2_client_create(struct event_base *loop, const Endpoint *endpoint);
/* Closes the streams that are still open. */
void http2_client_destroy(Http2Client *client);

/* Starts a POST with these headers and the endpoint's. It may close the stream at once. */
void http2_post(Http2Client *client, Http2Stream *stream, const char *path, const Header *headers, size_t count);
/* These ignore a stream that is closed. */
void http2_consume(Http2Stream *stream, size_t bytes);
void http2_cancel(Http2Stream *stream);
