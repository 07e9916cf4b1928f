/* The server's side of a SCRAM-SHA-256 exchange (RFC 5802), with channel binding when there is TLS (RFC 5929).
 * Everything is allocated in cx->arena, which must last from the first step to the second. */
#pragma once
#include "engine/catalog/password.h"

typedef struct Scram {
    /* The caller sets these. */
    const char *user;
    Verifier verifier;
    Text certificate_hash; /* the tls-server-end-point data; empty when binding is not on offer */

    const char *binding, *nonce; /* what the client's last message must repeat */
    Buffer transcript;
} Scram;

/* The names of the mechanisms on offer, as AuthenticationSASL lists them. */
Text scram_mechanisms(const Scram *scram);
/* Each takes a message of the client's and returns the server's next, or NULL. A wrong proof fails with 28P01. */
const char *scram_challenge(Context *cx, Scram *scram, Text mechanism, Text client_first);
const char *scram_conclude(Context *cx, Scram *scram, Text client_final);
