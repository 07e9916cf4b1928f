/* Connecting to an endpoint: each of its addresses in turn, and then TLS if it asks for that. */
#pragma once
#include "server/spark/endpoint.h"
#include <event2/bufferevent.h>

/* Its owner embeds it, fills the first part, and ends it with dial_close(). */
typedef struct Dial {
    struct event_base *loop;
    const Endpoint *endpoint;
    void (*connected)(struct Dial *dial);
    void (*readable)(struct Dial *dial);
    void (*failed)(struct Dial *dial, const char *reason); /* at any stage, and when the peer hangs up */

    struct bufferevent *socket;
    struct addrinfo *addresses, *next_address;
    bool is_connected;
} Dial;

/* Waits for the host's name to be resolved, and for nothing else. Returns NULL, or why it could not start. */
const char *dial_start(Dial *dial);
void dial_close(Dial *dial);
