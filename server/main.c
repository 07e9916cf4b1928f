#include "server/command.h"
#include "server/server.h"
#include <config.h>
#include <stdlib.h>

typedef struct Arguments {
    int count;
    char **values;
} Arguments;

static bool run(Context *cx, void *argument)
{
    const Arguments *arguments = argument;
    Config *config = NEW(cx->arena, Config);
    if (!config_load(cx, arguments->count, arguments->values, config))
        return false;
    log_set_level(config->log_level);
    switch (config->action) {
    case ACTION_HELP:
        config_print_help(stdout);
        return true;
    case ACTION_VERSION:
        puts("catalpa " PACKAGE_VERSION);
        return true;
    case ACTION_COMMAND:
        return command_run(cx, config);
    default:
        return server_run(cx, config);
    }
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    Context cx = context_make(&arena);
    bool succeeded = context_guard(&cx, run, &(Arguments){argc, argv});
    if (!succeeded)
        command_print_report("catalpa", &cx.error);
    arena_free(&arena);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
