#include "server/spark/dial.h"
#include <errno.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

enum { SILENCE_SECONDS = 30, PROBE_SECONDS = 5, READ_BYTES = 1 << 20 };

/* The certificate must chain to one that the system trusts, and name the host. */
static SSL *tls_create(const char *host)
{
    static const unsigned char protocols[] = "\2h2";
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL *tls = context && SSL_CTX_set_default_verify_paths(context) ? SSL_new(context) : NULL;
    SSL_CTX_free(context);
    if (!tls)
        return NULL;
    SSL_set_verify(tls, SSL_VERIFY_PEER, NULL);
    bool names_host = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host) ||
                      (SSL_set1_host(tls, host) && SSL_set_tlsext_host_name(tls, host));
    if (names_host && SSL_set_min_proto_version(tls, TLS1_2_VERSION) &&
        SSL_set_alpn_protos(tls, protocols, sizeof(protocols) - 1) == 0)
        return tls;
    SSL_free(tls);
    return NULL;
}

/* A query may be silent for hours, so only TCP's own probes can tell that the peer's machine is gone. */
static void tune(int descriptor)
{
    static const struct {
        int level, name, value;
    } options[] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, PROBE_SECONDS},
        {IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS},
        {IPPROTO_TCP, TCP_USER_TIMEOUT, SILENCE_SECONDS * 1000},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        setsockopt(descriptor, options[i].level, options[i].name, &options[i].value, sizeof(int));
}

/* NULL unless TLS itself failed. */
static const char *tls_failure(const Dial *dial)
{
    if (!dial->endpoint->tls)
        return NULL;
    long verdict = SSL_get_verify_result(bufferevent_openssl_get_ssl(dial->socket));
    unsigned long error = bufferevent_get_openssl_error(dial->socket);
    return verdict != X509_V_OK                ? X509_verify_cert_error_string(verdict)
           : ERR_GET_LIB(error) == ERR_LIB_SSL ? ERR_reason_error_string(error)
                                               : NULL;
}

static const char *try_next_address(Dial *dial);

static void on_read(struct bufferevent *socket, void *argument)
{
    Dial *dial = argument;
    dial->readable(dial);
}

static void on_event(struct bufferevent *socket, short what, void *argument)
{
    Dial *dial = argument;
    int error = errno;
    if (what & BEV_EVENT_CONNECTED) {
        dial->is_connected = true;
        dial->connected(dial);
        return;
    }
    const char *reason = tls_failure(dial);
    if (!reason && !dial->is_connected && dial->next_address) {
        if (!(reason = try_next_address(dial)))
            return;
    }
    dial->failed(dial, reason                            ? reason
                       : what & BEV_EVENT_ERROR && error ? strerror(error)
                                                         : "it closed the connection");
}

static bool start_connecting(Dial *dial, const struct addrinfo *address)
{
    int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return false;
    tune(descriptor);
    SSL *tls = dial->endpoint->tls ? tls_create(dial->endpoint->host) : NULL;
    if (tls)
        dial->socket = bufferevent_openssl_socket_new(dial->loop, descriptor, tls, BUFFEREVENT_SSL_CONNECTING,
                                                      BEV_OPT_CLOSE_ON_FREE);
    else if (!dial->endpoint->tls)
        dial->socket = bufferevent_socket_new(dial->loop, descriptor, BEV_OPT_CLOSE_ON_FREE);
    if (!dial->socket) {
        evutil_closesocket(descriptor);
        errno = ENOMEM;
        return false;
    }
    if (bufferevent_socket_connect(dial->socket, address->ai_addr, (int)address->ai_addrlen) != 0)
        return false;
    bufferevent_setcb(dial->socket, on_read, NULL, on_event, dial);
    bufferevent_set_max_single_read(dial->socket, READ_BYTES);
    return bufferevent_enable(dial->socket, EV_READ | EV_WRITE) == 0;
}

static void drop_socket(Dial *dial)
{
    if (dial->socket)
        bufferevent_free(dial->socket);
    dial->socket = NULL;
}

static const char *try_next_address(Dial *dial)
{
    while (dial->next_address) {
        const struct addrinfo *address = dial->next_address;
        dial->next_address = address->ai_next;
        drop_socket(dial);
        if (start_connecting(dial, address))
            return NULL;
    }
    return strerror(errno);
}

const char *dial_start(Dial *dial)
{
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = getaddrinfo(dial->endpoint->host, dial->endpoint->port, &wanted, &dial->addresses);
    if (error)
        return gai_strerror(error);
    dial->next_address = dial->addresses;
    return try_next_address(dial);
}

void dial_close(Dial *dial)
{
    drop_socket(dial);
    if (dial->addresses)
        freeaddrinfo(dial->addresses);
}
