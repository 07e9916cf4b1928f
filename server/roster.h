/* Who is connected: for the connection limit, for CancelRequest, and for shutting down. Any thread may use it. */
#pragma once
#include "engine/engine.h"
#include <pthread.h>
#include <sys/queue.h>

enum { CANCEL_SECRET_SIZE = 32 };

typedef struct RosterEntry {
    SessionClient *client;
    Session *session; /* once it has logged in. Its own connection may read this without the lock */
    char secret[CANCEL_SECRET_SIZE];
    size_t secret_length;
    LIST_ENTRY(RosterEntry) link;
} RosterEntry;

typedef struct Roster {
    pthread_mutex_t lock;
    pthread_cond_t emptied;
    LIST_HEAD(, RosterEntry) entries;
    size_t sessions, session_limit;
} Roster;

void roster_init(Roster *roster, size_t session_limit);
void roster_add(Roster *roster, RosterEntry *entry);
void roster_remove(Roster *roster, RosterEntry *entry);

/* Both fail with 53300 at the limit; attaching then closes the session. Set the secret before attaching. */
MUST_USE bool roster_check_room(Context *cx, Roster *roster);
MUST_USE bool roster_attach_session(Context *cx, Roster *roster, RosterEntry *entry, Session *session);
/* Returns the session, if any, for the caller to close. */
Session *roster_detach_session(Roster *roster, RosterEntry *entry);

/* Cancels the statement of the session that has this id and secret, if there is one. */
void roster_cancel(Roster *roster, int32_t id, Text secret);
void roster_terminate(Roster *roster, RosterEntry *entry);
/* Terminates every connection, and waits until they are gone. */
void roster_drain(Roster *roster);
