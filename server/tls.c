#include "server/tls.h"
#include <openssl/err.h>
#include <pthread.h>

struct Tls {
    const char *certificate_path, *key_path;
    pthread_mutex_t lock;
    SSL_CTX *context; /* connections hold their own references to it */
};

bool tls_fail(Context *cx, const char *action)
{
    unsigned long error = ERR_peek_error();
    const char *reason = ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    ERR_clear_error();
    return fail(cx, SQLSTATE_CONFIG_FILE_ERROR, "cannot %s: %s", action, reason ? reason : "unknown error");
}

static int select_protocol(SSL *connection, const unsigned char **chosen, unsigned char *chosen_length,
                           const unsigned char *offered, unsigned offered_length, void *argument)
{
    static const unsigned char ours[] = "\x0a"
                                        "postgresql";
    int status =
        SSL_select_next_proto((unsigned char **)chosen, chosen_length, ours, sizeof(ours) - 1, offered, offered_length);
    return status == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

static void configure(SSL_CTX *context)
{
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET | SSL_OP_CIPHER_SERVER_PREFERENCE |
                                     SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_num_tickets(context, 0);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_mode(context,
                     SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_alpn_select_cb(context, select_protocol, NULL);
    SSL_CTX_set_default_passwd_cb_userdata(context, ""); /* an encrypted key fails instead of prompting */
}

bool tls_reload(Context *cx, Tls *tls)
{
    const char *action =
        format(cx, "use the certificate \"%s\" with the key \"%s\"", tls->certificate_path, tls->key_path);
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context)
        return tls_fail(cx, action);
    configure(context);
    if (!SSL_CTX_use_certificate_chain_file(context, tls->certificate_path) ||
        !SSL_CTX_use_PrivateKey_file(context, tls->key_path, SSL_FILETYPE_PEM) || !SSL_CTX_check_private_key(context)) {
        SSL_CTX_free(context);
        return tls_fail(cx, action);
    }
    pthread_mutex_lock(&tls->lock);
    SSL_CTX_free(tls->context);
    tls->context = context;
    pthread_mutex_unlock(&tls->lock);
    return true;
}

static void tls_close(void *tls)
{
    SSL_CTX_free(((Tls *)tls)->context);
}

Tls *tls_open(Context *cx, const char *certificate_path, const char *key_path)
{
    Tls *tls = MAKE(cx->arena, Tls, certificate_path, key_path, PTHREAD_MUTEX_INITIALIZER);
    arena_defer(cx->arena, tls_close, tls);
    return tls_reload(cx, tls) ? tls : NULL;
}

SSL *tls_accept(Tls *tls)
{
    pthread_mutex_lock(&tls->lock);
    SSL *connection = SSL_new(tls->context);
    pthread_mutex_unlock(&tls->lock);
    return connection;
}

bool tls_protocol_was_agreed(const SSL *connection)
{
    const unsigned char *protocol;
    unsigned length;
    SSL_get0_alpn_selected(connection, &protocol, &length);
    return length > 0;
}

Text tls_certificate_hash(Arena *arena, const SSL *connection)
{
    unsigned char *hash = arena_allocate(arena, EVP_MAX_MD_SIZE);
    X509 *certificate = SSL_get_certificate(connection);
    int algorithm = NID_undef;
    X509_get_signature_info(certificate, &algorithm, NULL, NULL, NULL);
    const EVP_MD *digest =
        algorithm == NID_md5 || algorithm == NID_sha1 ? EVP_sha256() : EVP_get_digestbynid(algorithm);
    unsigned length = 0;
    if (!digest || !X509_digest(certificate, digest, hash, &length))
        return (Text){0};
    return (Text){(const char *)hash, length};
}
