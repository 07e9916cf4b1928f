/* One client, from accept() to close(). connection.c moves its bytes; login.c and requests.c answer its messages. */
#pragma once
#include "protocol/backend.h"
#include "protocol/frontend.h"
#include "server/server.h"
#include "server/stream.h"
#include <netinet/in.h>

typedef enum {
    PHASE_ACCEPTED,     /* nothing has been read */
    PHASE_STARTING_TLS, /* the handshake follows once our answer is out */
    PHASE_STARTUP,
    PHASE_PASSWORD,
    PHASE_IDLE,     /* logged in, between messages */
    PHASE_SKIPPING, /* to the next Sync, after an error */
    PHASE_RUNNING,  /* a portal has more to send */
    PHASE_SYNCING,  /* a Sync waits for its commit */
    PHASE_COPY_IN,
    PHASE_CLOSING,
} Phase;

/* Who is at the other end. */
typedef struct Peer {
    Endpoint client, server;
    bool is_server_user; /* on the Unix socket, the OS user that runs the server */
    bool needs_tls;
} Peer;

typedef struct Connection {
    Task task;
    Stream stream;
    SessionClient client;
    Server *server;
    Peer peer;
    Phase phase;
    bool flush_wanted;
    atomic_bool terminating;

    struct Handshake *handshake; /* until it has logged in */
    RosterEntry entry;           /* holds its session */
    const Charset *charset;      /* NULL for UTF-8 */

    /* While a statement runs. */
    Portal *portal;
    bool ends_with_ready; /* it is a simple query, after which ReadyForQuery comes without a Sync */
    bool in_copy_out;
    Batch *rows; /* encoded, and not yet all in the stream */
    size_t rows_sent;
} Connection;

/* Takes over the socket, and serves it on one of the server's loops. */
void connection_accept(Server *server, int socket, const Peer *peer);

static inline Output connection_output(Connection *connection)
{
    return (Output){&connection->stream.buffers->output, connection->charset};
}

/* For the log. */
static inline const char *peer_name(const Peer *peer)
{
    return peer->client.address[0] ? peer->client.address : "the Unix socket";
}
