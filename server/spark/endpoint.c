#include "server/spark/endpoint.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <event2/http.h>
#include <stdlib.h>
#include <strings.h>

enum { DEFAULT_PORT = 15002 };

/* It does not quote the URL, which may hold a token. */
static bool fail_url(Context *cx, const char *problem)
{
    return error_set(cx, SQLSTATE_CONFIG_FILE_ERROR, .message = format(cx, "invalid Spark URL: %s", problem),
                     .hint = "The form is sc://host:port/;use_ssl=true;token=secret, and only the host is required.");
}

static bool is_loopback(const char *host)
{
    struct in_addr v4;
    struct in6_addr v6;
    return strcasecmp(host, "localhost") == 0 ||
           (inet_pton(AF_INET, host, &v4) == 1 && ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET) ||
           (inet_pton(AF_INET6, host, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

static bool is_printable(const char *text)
{
    while (isprint((unsigned char)*text))
        text++;
    return !*text;
}

static void free_uri(void *uri)
{
    evhttp_uri_free(uri);
}

static bool read_address(Context *cx, const char *url, Endpoint *endpoint)
{
    struct evhttp_uri *uri = evhttp_uri_parse(url);
    if (uri)
        arena_defer(cx->arena, free_uri, uri);
    const char *scheme = uri ? evhttp_uri_get_scheme(uri) : NULL, *host = uri ? evhttp_uri_get_host(uri) : NULL;
    if (!scheme || strcmp(scheme, "sc") != 0 || !host || !*host)
        return fail_url(cx, "it must start with sc:// and a host");
    if (evhttp_uri_get_userinfo(uri) || evhttp_uri_get_query(uri) || strlen(evhttp_uri_get_path(uri)) > 1)
        return fail_url(cx, "only parameters may follow the port");
    endpoint->port = format(cx, "%d", evhttp_uri_get_port(uri) < 0 ? DEFAULT_PORT : evhttp_uri_get_port(uri));
    endpoint->authority = format(cx, "%s:%s", host, endpoint->port);
    endpoint->host = *host == '[' ? text_string(cx->arena, (Text){host + 1, strlen(host) - 2}) : host;
    return true;
}

typedef struct Security {
    const char *use_ssl, *token;
} Security;

static bool read_parameter(Context *cx, char *parameter, Endpoint *endpoint, Security *security)
{
    char *name = strsep(&parameter, "="), *value = parameter ? evhttp_uridecode(parameter, false, NULL) : NULL;
    arena_defer(cx->arena, free, value);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (!value || !*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.-")] || !is_printable(value))
        return fail_url(cx, "each parameter must be name=value, in printable ASCII");
    if (strcmp(name, "session_id") == 0)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "session_id in a Spark URL is not supported");
    const char **known = strcmp(name, "use_ssl") == 0      ? &security->use_ssl
                         : strcmp(name, "token") == 0      ? &security->token
                         : strcmp(name, "user_id") == 0    ? &endpoint->user
                         : strcmp(name, "user_agent") == 0 ? &endpoint->agent
                                                           : NULL;
    if (known)
        *known = value;
    else
        list_push(cx->arena, &endpoint->headers, (Header){name, value});
    return true;
}

/* A token turns TLS on, as it does in Spark's own clients, so that it never crosses a network in the clear. */
static bool apply_security(Context *cx, Security security, Endpoint *endpoint)
{
    bool has_token = security.token && *security.token, needs_tls = has_token && !is_loopback(endpoint->host);
    endpoint->tls = security.use_ssl ? strcasecmp(security.use_ssl, "true") == 0 : needs_tls;
    if (security.use_ssl && !endpoint->tls && strcasecmp(security.use_ssl, "false") != 0)
        return fail_url(cx, "use_ssl must be true or false");
    if (needs_tls && !endpoint->tls)
        return fail_url(cx, "a token needs TLS, unless the host is this machine");
    if (has_token && !is_printable(security.token))
        return fail_url(cx, "the token must be printable ASCII");
    if (has_token)
        list_push(cx->arena, &endpoint->headers, (Header){"authorization", format(cx, "Bearer %s", security.token)});
    return true;
}

bool endpoint_parse(Context *cx, const char *url, Endpoint *endpoint)
{
    *endpoint = (Endpoint){.user = "catalpa", .agent = "catalpa"};
    Security security = {.token = getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN")};
    char *rest = arena_string(cx->arena, url);
    if (!read_address(cx, strsep(&rest, ";"), endpoint))
        return false;
    for (char *parameter; (parameter = strsep(&rest, ";"));)
        if (*parameter && !read_parameter(cx, parameter, endpoint, &security))
            return false;
    return apply_security(cx, security, endpoint);
}
