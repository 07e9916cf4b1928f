/* The command line and the configuration file. Each option is a key of the file, and the command line wins. */
#pragma once
#include "engine/engine.h"
#include "server/log.h"
#include <stdio.h>

typedef struct Config {
    enum { ACTION_SERVE, ACTION_COMMAND, ACTION_HELP, ACTION_VERSION } action;
    const char *command; /* -c */
    const char *config_file;
    PathList files, file_roots;
    const char *listen; /* addresses or host names, parted by commas */
    int64_t port;       /* 0 picks a free one */
    const char *socket_dir, *data_dir;
    int64_t threads, memory_limit; /* 0 to go by the machine */
    int64_t max_connections;
    int64_t login_timeout; /* seconds */
    int64_t slow_query;    /* milliseconds; -1 for never */
    const char *tls_cert, *tls_key;
    const char *spark;
    LogLevel log_level;
} Config;

/* The result points into cx->arena and argv. */
MUST_USE bool config_load(Context *cx, int argc, char **argv, Config *config);
void config_print_help(FILE *out);
/* The database that it describes. It is closed with cx->arena. NULL after an error. */
Database *config_open_database(Context *cx, const Config *config);
