/* The server's certificate, and the TLS settings of its connections. */
#pragma once
#include "engine/base/context.h"
#include <openssl/ssl.h>

typedef struct Tls Tls;

/* It lives in cx->arena, and keeps the paths. NULL after an error. */
Tls *tls_open(Context *cx, const char *certificate_path, const char *key_path);
/* Reads the files again, for new connections. After a failure the old certificate stays in use. */
MUST_USE bool tls_reload(Context *cx, Tls *tls);

/* For a new connection, on any thread. NULL when there is no memory. */
SSL *tls_accept(Tls *tls);
/* Whether the handshake chose the ALPN protocol "postgresql". */
bool tls_protocol_was_agreed(const SSL *connection);
/* The tls-server-end-point channel binding (RFC 5929); empty if the certificate's signature names no hash. */
Text tls_certificate_hash(Arena *arena, const SSL *connection);

/* Fails with OpenSSL's reason for the last error on this thread: "cannot <action>: <reason>". */
bool tls_fail(Context *cx, const char *action);
