/* The first message of a connection: a request for a session, for encryption, or to cancel a statement. */
#pragma once
#include "engine/base/context.h"

enum { PROTOCOL_MAJOR = 3, PROTOCOL_NEWEST_MINOR = 2 };

typedef enum { STARTUP_SESSION, STARTUP_TLS, STARTUP_GSS_ENCRYPTION, STARTUP_CANCEL } StartupKind;

typedef struct StartupSetting {
    const char *name, *value;
} StartupSetting;

typedef struct Startup {
    StartupKind kind;

    int minor_version; /* as asked for */
    const char *user, *database;
    LIST(StartupSetting) settings;      /* those from `options` first, so that the others win */
    LIST(const char *) unknown_options; /* protocol extensions: names that begin with "_pq_." */

    int32_t cancel_process;
    Text cancel_secret;
} Startup;

/* Everything is copied to cx->arena. */
MUST_USE bool decode_startup(Context *cx, Text body, Startup *startup);
