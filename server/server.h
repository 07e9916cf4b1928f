/* The running server: what its connections share. */
#pragma once
#include "server/config.h"
#include "server/credentials.h"
#include "server/loop.h"
#include "server/roster.h"
#include "server/tls.h"

#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

typedef struct Server {
    const Config *config;
    Database *database;
    Credentials credentials;
    Tls *tls;
    Loops *loops;
    Roster roster;
} Server;

/* Serves until SIGINT or SIGTERM. Freeing cx->arena then closes the connections and the database. */
MUST_USE bool server_run(Context *cx, const Config *config);
