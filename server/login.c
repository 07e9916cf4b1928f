#include "server/login.h"
#include "engine/types/utf8.h"
#include "protocol/scram.h"
#include "server/log.h"
#include "server/requests.h"
#include <stdlib.h>

enum { SHORT_SECRET_SIZE = 4, FIRST_MINOR_WITH_LONG_SECRET = 2 };

typedef struct Handshake {
    Arena arena;
    bool asked_for_tls, asked_for_gss;
    Startup startup;
    Scram scram;
} Handshake;

void login_discard(Connection *connection)
{
    if (connection->handshake)
        arena_free(&connection->handshake->arena);
    free(connection->handshake);
    connection->handshake = NULL;
}

static ClientLink link_of(const Connection *connection)
{
    const Peer *peer = &connection->peer;
    const SSL *tls = connection->stream.tls;
    return (ClientLink){peer->client,
                        peer->server,
                        peer->is_server_user ? "peer" : "scram-sha-256",
                        tls ? SSL_get_version(tls) : NULL,
                        tls ? SSL_get_cipher_name(tls) : NULL,
                        tls ? SSL_get_cipher_bits(tls, NULL) : 0};
}

static Session *open_session(Context *cx, Connection *connection)
{
    const Startup *startup = &connection->handshake->startup;
    SettingValue *settings = NEW_ARRAY(cx->arena, SettingValue, startup->settings.count);
    for (size_t i = 0; i < startup->settings.count; i++) {
        settings[i] = (SettingValue){startup->settings.items[i].name, startup->settings.items[i].value};
        if (!utf8_check(cx, text_of(settings[i].name)) || !utf8_check(cx, text_of(settings[i].value)))
            return NULL;
    }
    SessionOptions options = {
        .user = startup->user,
        .database = startup->database,
        .settings = settings,
        .setting_count = startup->settings.count,
        .link = link_of(connection),
        .client = &connection->client,
    };
    return session_open(cx, connection->server->database, &options);
}

static bool admit(Context *cx, Connection *connection)
{
    const Startup *startup = &connection->handshake->startup;
    RosterEntry *entry = &connection->entry;
    reply_authentication(connection_output(connection), AUTH_OK, (Text){0});
    if (!database_login(cx, connection->server->database, startup->user).allowed)
        return fail(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION,
                    "role \"%s\" does not exist or is not permitted to log in", startup->user);
    entry->secret_length =
        startup->minor_version < FIRST_MINOR_WITH_LONG_SECRET ? SHORT_SECRET_SIZE : CANCEL_SECRET_SIZE;
    random_secret(entry->secret, entry->secret_length);
    Session *session = open_session(cx, connection);
    if (!session || !roster_attach_session(cx, &connection->server->roster, entry, session))
        return false;
    log_write(LOG_DEBUG, "session %d: \"%s\" logged in from %s", session_id(session), startup->user,
              peer_name(&connection->peer));
    request_report_settings(connection);
    reply_cancel_key(connection_output(connection), session_id(session), (Text){entry->secret, entry->secret_length});
    request_ready(connection);
    return true;
}

static bool answer_encryption_request(Context *cx, Connection *connection, StartupKind kind)
{
    bool *asked = kind == STARTUP_TLS ? &connection->handshake->asked_for_tls : &connection->handshake->asked_for_gss;
    if (*asked || connection->stream.tls)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "encryption was already negotiated");
    *asked = true;
    /* Whoever sits between us and the client could have added these bytes. */
    if (stream_input(&connection->stream).length)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "received unencrypted data after a request for encryption");
    bool agreed = kind == STARTUP_TLS && connection->peer.client.address[0];
    buffer_add_char(connection_output(connection).buffer, agreed ? 'S' : 'N');
    connection->flush_wanted = true;
    if (agreed)
        connection->phase = PHASE_STARTING_TLS;
    return true;
}

static bool ask_for_password(Context *cx, Connection *connection)
{
    Server *server = connection->server;
    Scram *scram = &connection->handshake->scram;
    scram->user = connection->handshake->startup.user;
    scram->verifier = credentials_verifier(cx, &server->credentials, server->database, scram->user);
    if (connection->stream.tls)
        scram->certificate_hash = tls_certificate_hash(cx->arena, connection->stream.tls);
    reply_authentication(connection_output(connection), AUTH_SASL, scram_mechanisms(scram));
    connection->phase = PHASE_PASSWORD;
    return true;
}

static bool start_session(Context *cx, Connection *connection)
{
    const Startup *startup = &connection->handshake->startup;
    if (connection->peer.needs_tls && !connection->stream.tls)
        return error_set(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION, .message = "this server requires TLS",
                         .hint = "Connect with sslmode=require.");
    if (!utf8_check(cx, text_of(startup->user)) || !utf8_check(cx, text_of(startup->database)) ||
        !roster_check_room(cx, &connection->server->roster))
        return false;
    reply_negotiation(connection_output(connection), startup);
    return connection->peer.is_server_user ? admit(cx, connection) : ask_for_password(cx, connection);
}

static bool handle_startup(Context *cx, Connection *connection, Text body)
{
    Handshake *handshake = connection->handshake;
    if (connection->stream.tls && !handshake->asked_for_tls && !tls_protocol_was_agreed(connection->stream.tls))
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "a direct TLS connection must negotiate ALPN");
    if (!decode_startup(cx, body, &handshake->startup))
        return false;
    switch (handshake->startup.kind) {
    case STARTUP_SESSION:
        return start_session(cx, connection);
    case STARTUP_CANCEL:
        roster_cancel(&connection->server->roster, handshake->startup.cancel_process, handshake->startup.cancel_secret);
        connection->phase = PHASE_CLOSING;
        return true;
    default:
        return answer_encryption_request(cx, connection, handshake->startup.kind);
    }
}

static bool handle_password(Context *cx, Connection *connection, Text body)
{
    Scram *scram = &connection->handshake->scram;
    if (scram->nonce) {
        const char *signature = scram_conclude(cx, scram, body);
        if (signature)
            reply_authentication(connection_output(connection), AUTH_SASL_FINAL, text_of(signature));
        return signature && admit(cx, connection);
    }
    Text mechanism, response;
    if (!decode_sasl_initial(cx, body, &mechanism, &response))
        return false;
    const char *challenge = scram_challenge(cx, scram, mechanism, response);
    if (challenge)
        reply_authentication(connection_output(connection), AUTH_SASL_CONTINUE, text_of(challenge));
    return challenge != NULL;
}

bool login_handle(Context *cx, Connection *connection, Message message)
{
    if (!connection->handshake && !(connection->handshake = calloc(1, sizeof(Handshake))))
        unwind_out_of_memory(sizeof(Handshake));
    Arena *scratch = cx->arena;
    cx->arena = &connection->handshake->arena;
    bool alive = message.kind == MESSAGE_STARTUP ? handle_startup(cx, connection, message.body)
                                                 : handle_password(cx, connection, message.body);
    cx->arena = scratch;
    if (connection->entry.session)
        login_discard(connection);
    return alive;
}
