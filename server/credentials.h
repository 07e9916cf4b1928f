/* What a log-in is checked against. */
#pragma once
#include "engine/catalog/password.h"
#include "engine/engine.h"

typedef struct Credentials {
    ScramKey secret;           /* from which the salts of roles that cannot log in are made up */
    const char *password_file; /* where the superuser's first password was put; NULL with $CATALPA_PASSWORD */
    /* $CATALPA_PASSWORD is not stored. It holds for this run, until ALTER ROLE replaces the stored verifier. */
    Verifier from_environment;
    const char *overridden;
} Credentials;

/* Gives the superuser a password if it has none. The result points into cx->arena. */
MUST_USE bool credentials_load(Context *cx, Credentials *credentials, Database *database, const char *data_dir);
/* For a role that cannot log in, one that looks real and that no password matches. */
Verifier credentials_verifier(Context *cx, const Credentials *credentials, Database *database, const char *role);
