/* Spark Connect's connection strings: sc://host:port/;use_ssl=true;token=secret */
#pragma once
#include "engine/base/context.h"

typedef struct Header {
    const char *name, *value;
} Header;

typedef struct Endpoint {
    const char *host, *port;
    const char *authority; /* host:port, which is all that a message may show */
    bool tls;
    const char *user, *agent;
    LIST(Header) headers; /* of every call: the token, and each parameter that has no meaning of its own */
} Endpoint;

/* The result is in cx->arena. Without a token of its own, it takes $SPARK_CONNECT_AUTHENTICATE_TOKEN. */
MUST_USE bool endpoint_parse(Context *cx, const char *url, Endpoint *endpoint);
