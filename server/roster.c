#include "server/roster.h"
#include <openssl/crypto.h>

void roster_init(Roster *roster, size_t session_limit)
{
    *roster = (Roster){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .session_limit = session_limit};
}

void roster_add(Roster *roster, RosterEntry *entry)
{
    pthread_mutex_lock(&roster->lock);
    LIST_INSERT_HEAD(&roster->entries, entry, link);
    pthread_mutex_unlock(&roster->lock);
}

void roster_remove(Roster *roster, RosterEntry *entry)
{
    pthread_mutex_lock(&roster->lock);
    LIST_REMOVE(entry, link);
    entry->client = NULL;
    if (LIST_EMPTY(&roster->entries))
        pthread_cond_signal(&roster->emptied);
    pthread_mutex_unlock(&roster->lock);
}

static bool fail_full(Context *cx)
{
    return fail(cx, SQLSTATE_TOO_MANY_CONNECTIONS, "sorry, too many clients already");
}

bool roster_check_room(Context *cx, Roster *roster)
{
    pthread_mutex_lock(&roster->lock);
    bool has_room = roster->sessions < roster->session_limit;
    pthread_mutex_unlock(&roster->lock);
    return has_room || fail_full(cx);
}

bool roster_attach_session(Context *cx, Roster *roster, RosterEntry *entry, Session *session)
{
    pthread_mutex_lock(&roster->lock);
    bool has_room = roster->sessions < roster->session_limit;
    if (has_room) {
        roster->sessions++;
        entry->session = session;
    }
    pthread_mutex_unlock(&roster->lock);
    if (!has_room)
        session_close(session);
    return has_room || fail_full(cx);
}

Session *roster_detach_session(Roster *roster, RosterEntry *entry)
{
    pthread_mutex_lock(&roster->lock);
    Session *session = entry->session;
    entry->session = NULL;
    roster->sessions -= session != NULL;
    pthread_mutex_unlock(&roster->lock);
    return session;
}

void roster_cancel(Roster *roster, int32_t id, Text secret)
{
    pthread_mutex_lock(&roster->lock);
    for (RosterEntry *entry = LIST_FIRST(&roster->entries); entry; entry = LIST_NEXT(entry, link))
        if (entry->session && session_id(entry->session) == id && entry->secret_length == secret.length &&
            CRYPTO_memcmp(entry->secret, secret.data, secret.length) == 0)
            session_interrupt(entry->session, INTERRUPT_CANCEL);
    pthread_mutex_unlock(&roster->lock);
}

static void terminate(RosterEntry *entry)
{
    if (entry->client)
        entry->client->terminate(entry->client);
    if (entry->session)
        session_interrupt(entry->session, INTERRUPT_TERMINATE);
}

void roster_terminate(Roster *roster, RosterEntry *entry)
{
    pthread_mutex_lock(&roster->lock);
    terminate(entry);
    pthread_mutex_unlock(&roster->lock);
}

void roster_drain(Roster *roster)
{
    pthread_mutex_lock(&roster->lock);
    for (RosterEntry *entry = LIST_FIRST(&roster->entries); entry; entry = LIST_NEXT(entry, link))
        terminate(entry);
    while (!LIST_EMPTY(&roster->entries))
        pthread_cond_wait(&roster->emptied, &roster->lock);
    pthread_mutex_unlock(&roster->lock);
}
