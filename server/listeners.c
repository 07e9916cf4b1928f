#include "server/listeners.h"
#include "server/connection.h"
#include <errno.h>
#include <event2/listener.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    BACKLOG = 4096,
    RESERVED_DESCRIPTORS = 64, /* left for the files of the sessions that are already in */
    PAUSE_MICROSECONDS = 100 * 1000,
};

typedef struct Listener {
    Server *server;
    struct evconnlistener *acceptor;
    struct event resumption;
    bool needs_tls;
    const char *path; /* of a Unix socket */
} Listener;

/* Accepting. */

/* The system hands out the lowest free descriptor, so a high one means that few are left. */
static bool descriptors_are_scarce(int socket)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    return (rlim_t)socket >= limit.rlim_cur - MIN(limit.rlim_cur / 4, (rlim_t)RESERVED_DESCRIPTORS);
}

static bool refuse(Context *cx, void *socket)
{
    Buffer buffer = {cx->arena};
    reply_fatal((Output){&buffer}, &(Error){SQLSTATE_TOO_MANY_CONNECTIONS, "sorry, too many clients already",
                                            .detail = "The server is near its limit of open files."});
    return send(*(int *)socket, buffer.data, buffer.length, MSG_NOSIGNAL) > 0;
}

static Peer local_peer(int socket)
{
    struct ucred credentials;
    socklen_t size = sizeof(credentials);
    bool known = getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0;
    return (Peer){.is_server_user = known && credentials.uid == geteuid()};
}

static in_port_t *port_of(const struct sockaddr *address)
{
    return address->sa_family == AF_INET ? &((struct sockaddr_in *)address)->sin_port
                                         : &((struct sockaddr_in6 *)address)->sin6_port;
}

static Endpoint endpoint_of(const struct sockaddr *address, socklen_t size)
{
    Endpoint endpoint = {.port = ntohs(*port_of(address))};
    if (getnameinfo(address, size, endpoint.address, sizeof(endpoint.address), NULL, 0, NI_NUMERICHOST) != 0)
        snprintf(endpoint.address, sizeof(endpoint.address), "unknown");
    return endpoint;
}

static Peer network_peer(const Listener *listener, int socket, const struct sockaddr *address, socklen_t size)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    Peer peer = {endpoint_of(address, size), .needs_tls = listener->needs_tls};
    struct sockaddr_storage own = {0};
    socklen_t own_size = sizeof(own);
    if (getsockname(socket, (struct sockaddr *)&own, &own_size) == 0)
        peer.server = endpoint_of((struct sockaddr *)&own, own_size);
    return peer;
}

static void on_accept(struct evconnlistener *acceptor, int socket, struct sockaddr *address, int size, void *argument)
{
    const Listener *listener = argument;
    if (descriptors_are_scarce(socket)) {
        Arena arena = {0};
        Context cx = context_make(&arena);
        bool told = context_guard(&cx, refuse, &socket);
        log_write(LOG_WARNING, "%s a connection: too many open files", told ? "refused" : "dropped");
        arena_free(&arena);
        close(socket);
        return;
    }
    Peer peer = listener->path ? local_peer(socket) : network_peer(listener, socket, address, (socklen_t)size);
    connection_accept(listener->server, socket, &peer);
}

/* The connection is still waiting, so trying again at once would spin. */
static void on_accept_error(struct evconnlistener *acceptor, void *argument)
{
    Listener *listener = argument;
    log_write(LOG_WARNING, "cannot accept a connection: %s", strerror(errno));
    evconnlistener_disable(acceptor);
    event_add(&listener->resumption, &(struct timeval){.tv_usec = PAUSE_MICROSECONDS});
}

static void on_resumption(evutil_socket_t unused, short what, void *listener)
{
    evconnlistener_enable(((Listener *)listener)->acceptor);
}

/* Binding. */

typedef struct Binder {
    Server *server;
    struct event_base *base;
    Listeners *listeners;
    size_t bound;
} Binder;

static void close_listener(void *argument)
{
    Listener *listener = argument;
    if (!listener->acceptor)
        return;
    event_del(&listener->resumption);
    evconnlistener_free(listener->acceptor);
    if (listener->path)
        unlink(listener->path);
}

/* NULL, with errno set, on failure. */
static Listener *listen_on(Context *cx, Binder *binder, const struct sockaddr *address, socklen_t size)
{
    Listener *listener = MAKE(cx->arena, Listener, .server = binder->server);
    arena_defer(cx->arena, close_listener, listener);
    evtimer_assign(&listener->resumption, binder->base, on_resumption, listener);
    unsigned flags = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE |
                     (address->sa_family == AF_INET6 ? LEV_OPT_BIND_IPV6ONLY : 0);
    /* libevent turns on keep-alive, and accepted sockets inherit it. */
    listener->acceptor = evconnlistener_new_bind(binder->base, on_accept, listener, flags, BACKLOG, address, (int)size);
    if (!listener->acceptor)
        return NULL;
    evconnlistener_set_error_cb(listener->acceptor, on_accept_error);
    return listener;
}

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
}

static bool listen_on_address(Context *cx, Binder *binder, const char *host, const struct addrinfo *found)
{
    int *port = &binder->listeners->port;
    *port_of(found->ai_addr) = htons((uint16_t)*port);
    Listener *listener = listen_on(cx, binder, found->ai_addr, found->ai_addrlen);
    if (!listener && (errno == EADDRNOTAVAIL || errno == EAFNOSUPPORT))
        return true; /* a name may have an IPv6 address on a host without IPv6 */
    if (!listener) {
        const char *hint = errno == EADDRINUSE ? "Is another server running? --port chooses another port." : NULL;
        return error_set(cx, SQLSTATE_IO_ERROR, .hint = hint,
                         .message = format(cx, "cannot listen on %s port %d: %s", host, *port, strerror(errno)));
    }
    listener->needs_tls = !is_loopback(found->ai_addr);
    socklen_t size = found->ai_addrlen;
    getsockname(evconnlistener_get_fd(listener->acceptor), found->ai_addr, &size);
    *port = ntohs(*port_of(found->ai_addr));
    binder->bound++;
    return true;
}

static void free_addresses(void *addresses)
{
    freeaddrinfo(addresses);
}

static bool listen_on_host(Context *cx, Binder *binder, const char *host)
{
    /* With no name, the resolver gives the loopback addresses, or with AI_PASSIVE the wildcards. */
    bool everywhere = strcmp(host, "*") == 0;
    const char *name = everywhere || strcmp(host, "localhost") == 0 || strcmp(host, "loopback") == 0 ? NULL : host;
    struct addrinfo hints = {.ai_flags = everywhere ? AI_PASSIVE : 0, .ai_socktype = SOCK_STREAM}, *addresses;
    int status = getaddrinfo(name, "0", &hints, &addresses);
    if (status != 0)
        return fail(cx, SQLSTATE_CONFIG_FILE_ERROR, "cannot listen on \"%s\": %s", host, gai_strerror(status));
    arena_defer(cx->arena, free_addresses, addresses);
    binder->bound = 0;
    for (const struct addrinfo *found = addresses; found; found = found->ai_next)
        if (!listen_on_address(cx, binder, host, found))
            return false;
    return binder->bound || fail(cx, SQLSTATE_IO_ERROR, "cannot listen on %s: it is not an address of this host", host);
}

/* For a user without a runtime folder. Another user could have made it first, to pose as the server. */
static const char *private_socket_dir(Context *cx)
{
    const char *path = format(cx, "/tmp/catalpa-%u", geteuid());
    struct stat status;
    mkdir(path, 0700);
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & 022))
        return path;
    return fail_null(cx, SQLSTATE_IO_ERROR, "\"%s\" is not a private folder, so --socket-dir is needed", path);
}

/* Removes the socket of a server that did not stop cleanly. */
static void remove_if_stale(const struct sockaddr_un *address)
{
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return;
    if (connect(probe, (const struct sockaddr *)address, sizeof(*address)) != 0 && errno == ECONNREFUSED)
        unlink(address->sun_path);
    close(probe);
}

static bool listen_locally(Context *cx, Binder *binder, const char *folder)
{
    char absolute[PATH_MAX];
    mkdir(folder, 0700);
    if (!realpath(folder, absolute))
        return fail(cx, SQLSTATE_IO_ERROR, "cannot use the socket folder \"%s\": %s", folder, strerror(errno));
    binder->listeners->socket_dir = arena_string(cx->arena, absolute);
    const char *path = format(cx, "%s/.s.PGSQL.%d", absolute, binder->listeners->port);
    struct sockaddr_un address = {AF_UNIX};
    if ((size_t)snprintf(address.sun_path, sizeof(address.sun_path), "%s", path) >= sizeof(address.sun_path))
        return fail(cx, SQLSTATE_CONFIG_FILE_ERROR, "the socket path \"%s\" is too long", path);
    remove_if_stale(&address);
    Listener *listener = listen_on(cx, binder, (const struct sockaddr *)&address, sizeof(address));
    if (!listener)
        return fail(cx, SQLSTATE_IO_ERROR, "cannot listen on \"%s\": %s", path, strerror(errno));
    listener->path = path;
    chmod(path, 0777); /* other users need a password, and the folder decides who gets that far */
    return true;
}

/* On failure, it leaves nothing bound. */
static bool listen_on_hosts(Context *cx, Binder *binder, const Config *config)
{
    Arena *owner = cx->arena, *bound = cx->arena = arena_child(owner);
    binder->listeners->port = (int)config->port;
    bool succeeded = true;
    for (char *hosts = arena_string(bound, config->listen), *host; succeeded && (host = strsep(&hosts, ","));)
        succeeded = listen_on_host(cx, binder, text_string(bound, text_trim(text_of(host))));
    cx->arena = owner;
    if (!succeeded)
        arena_free(bound);
    return succeeded;
}

Listeners *listeners_open(Context *cx, Server *server, struct event_base *base)
{
    enum { MOST_TRIES = 8 }; /* the port that the system picks for one address may be taken on the next */
    const Config *config = server->config;
    Binder binder = {server, base, NEW(cx->arena, Listeners)};
    for (int tries = 1; !listen_on_hosts(cx, &binder, config); tries++) {
        if (config->port || tries == MOST_TRIES)
            return NULL;
        error_clear(cx);
    }
    const char *folder = config->socket_dir ? config->socket_dir : private_socket_dir(cx);
    return folder && listen_locally(cx, &binder, folder) ? binder.listeners : NULL;
}
