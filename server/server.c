#include "server/server.h"
#include "engine/base/cpu.h"
#include "engine/base/memory.h"
#include "server/listeners.h"
#include "server/self_signed.h"
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { TIDY_SECONDS = 30, KEPT_WHEN_IDLE = 32 << 20 };

/* The main thread's loop, which accepts connections and takes signals. */
typedef struct MainLoop {
    Server *server;
    struct event_base *base;
    int signals;
    struct event signal_event, tidy_timer;
} MainLoop;

static bool reload_certificate(Context *cx, void *tls)
{
    return tls_reload(cx, tls);
}

static void on_signal(evutil_socket_t signals, short what, void *argument)
{
    MainLoop *main_loop = argument;
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof(info)) != sizeof(info))
        return;
    if (info.ssi_signo != SIGHUP) {
        log_write(LOG_INFO, "stopping");
        event_base_loopbreak(main_loop->base);
        return;
    }
    Arena arena = {0};
    Context cx = context_make(&arena);
    if (context_guard(&cx, reload_certificate, main_loop->server->tls))
        log_write(LOG_INFO, "reloaded the certificate");
    else
        log_write(LOG_ERROR, "keeping the old certificate: %s", cx.error.message);
    arena_free(&arena);
}

/* Freed pages are kept for the next query, but not through a quiet spell. */
static void on_tidy_timer(evutil_socket_t unused, short what, void *server)
{
    if (loops_were_idle(((Server *)server)->loops))
        memory_trim(KEPT_WHEN_IDLE);
}

static void close_main_loop(void *argument)
{
    MainLoop *main_loop = argument;
    event_del(&main_loop->signal_event);
    event_del(&main_loop->tidy_timer);
    event_base_free(main_loop->base);
    close(main_loop->signals);
}

/* Comes before any thread starts, so that all inherit the blocked signals and none is ever interrupted. */
static MainLoop *open_main_loop(Context *cx, Server *server)
{
    sigset_t handled;
    sigemptyset(&handled);
    sigaddset(&handled, SIGINT);
    sigaddset(&handled, SIGTERM);
    sigaddset(&handled, SIGHUP);
    sigprocmask(SIG_BLOCK, &handled, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    MainLoop *main_loop =
        MAKE(cx->arena, MainLoop, server, .signals = signalfd(-1, &handled, SFD_NONBLOCK | SFD_CLOEXEC));
    if (main_loop->signals < 0 || !(main_loop->base = event_base_new()))
        return fail_null(cx, SQLSTATE_INSUFFICIENT_RESOURCES, "cannot start an event loop: %s", strerror(errno));
    event_assign(&main_loop->signal_event, main_loop->base, main_loop->signals, EV_READ | EV_PERSIST, on_signal,
                 main_loop);
    event_add(&main_loop->signal_event, NULL);
    event_assign(&main_loop->tidy_timer, main_loop->base, -1, EV_PERSIST, on_tidy_timer, server);
    event_add(&main_loop->tidy_timer, &(struct timeval){TIDY_SECONDS});
    arena_defer(cx->arena, close_main_loop, main_loop);
    return main_loop;
}

static void allow_many_descriptors(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool open_tls(Context *cx, Server *server)
{
    const Config *config = server->config;
    const char *certificate = config->tls_cert ? config->tls_cert : format(cx, "%s/server.crt", config->data_dir);
    const char *key = config->tls_key ? config->tls_key : format(cx, "%s/server.key", config->data_dir);
    if (!config->tls_cert && !self_signed_ensure(cx, certificate, key))
        return false;
    server->tls = tls_open(cx, certificate, key);
    return server->tls != NULL;
}

static void stop_loops(void *argument)
{
    Server *server = argument;
    roster_drain(&server->roster);
    loops_stop(server->loops);
}

static bool start_loops(Context *cx, Server *server)
{
    size_t threads = server->config->threads ? (size_t)server->config->threads : usable_cores();
    server->loops = loops_start(threads);
    if (!server->loops)
        return fail(cx, SQLSTATE_INSUFFICIENT_RESOURCES, "cannot start the event loops: %s", strerror(errno));
    arena_defer(cx->arena, stop_loops, server);
    return true;
}

static const char *shell_word(Context *cx, const char *word)
{
    if (!word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-")])
        return word;
    Buffer quoted = {cx->arena};
    for (; *word; word++)
        buffer_add_text(&quoted, *word == '\'' ? TEXT("'\\''") : (Text){word, 1});
    return format(cx, "'%s'", buffer_string(&quoted));
}

static void print_welcome(Context *cx, const Server *server, const Listeners *listeners)
{
    printf("Catalpa is listening on %s, port %d.\n", server->config->listen, listeners->port);
    size_t count;
    const FileTableName *tables = database_file_tables(server->database, &count);
    if (count)
        printf("Tables:\n");
    for (size_t i = 0; i < count; i++)
        printf("  %-24s %s\n", tables[i].name, tables[i].path);
    if (server->credentials.password_file)
        printf("Over TCP, the first password of " SUPERUSER_NAME " is in %s\n", server->credentials.password_file);
    printf("Connect with:\n  psql -h %s -p %d -U " SUPERUSER_NAME "\n", shell_word(cx, listeners->socket_dir),
           listeners->port);
    fflush(stdout);
}

bool server_run(Context *cx, const Config *config)
{
    allow_many_descriptors();
    Server *server = MAKE(cx->arena, Server, config);
    roster_init(&server->roster, (size_t)config->max_connections);
    MainLoop *main_loop = open_main_loop(cx, server);
    if (!main_loop || !(server->database = config_open_database(cx, server->config)) ||
        !credentials_load(cx, &server->credentials, server->database, config->data_dir) || !open_tls(cx, server) ||
        !start_loops(cx, server))
        return false;
    const Listeners *listeners = listeners_open(cx, server, main_loop->base);
    if (!listeners)
        return false;
    print_welcome(cx, server, listeners);
    return event_base_dispatch(main_loop->base) == 0 ||
           fail(cx, SQLSTATE_INTERNAL_ERROR, "the event loop failed: %s", strerror(errno));
}
