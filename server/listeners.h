/* The sockets that clients connect to. They are served by the main thread's own event loop. */
#pragma once
#include "server/server.h"
#include <event2/event.h>

typedef struct Listeners {
    int port;
    const char *socket_dir; /* absolute */
} Listeners;

/* Binds them. They close when cx->arena is freed, which must happen before `base` goes. NULL after an error. */
Listeners *listeners_open(Context *cx, Server *server, struct event_base *base);
