/* How a session's client is connected. All zeros is no connection, as for the library. */
#pragma once

enum { ADDRESS_BYTES = 46 }; /* enough for any IPv6 address */

typedef struct Endpoint {
    char address[ADDRESS_BYTES]; /* empty on the Unix socket */
    int port;
} Endpoint;

/* Its strings are constants. */
typedef struct ClientLink {
    Endpoint client, server;
    const char *authentication;           /* the method, as pg_hba.conf would name it */
    const char *tls_version, *tls_cipher; /* NULL without TLS */
    int tls_bits;
} ClientLink;
