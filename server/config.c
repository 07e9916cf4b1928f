#include "server/config.h"
#include "engine/types/number_text.h"
#include "server/spark/connect.h"
#include <config.h>
#include <errno.h>
#include <getopt.h>
#include <ini.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_PORT = 5433, DEFAULT_MAX_CONNECTIONS = 10000, DEFAULT_LOGIN_TIMEOUT = 60, FIRST_OPTION_CODE = 256 };

typedef struct Option {
    const char *name, *argument, *help;
    bool (*set)(Context *cx, const struct Option *option, const char *value, void *field);
    size_t offset;
    int64_t min, max;
} Option;

static bool invalid(Context *cx, const Option *option, const char *value, const char *expected)
{
    return fail(cx, SQLSTATE_CONFIG_FILE_ERROR, "invalid value \"%s\" for %s: expected %s", value, option->name,
                expected);
}

static bool set_string(Context *cx, const Option *option, const char *value, void *field)
{
    *(const char **)field = arena_string(cx->arena, value);
    return *value || invalid(cx, option, value, option->argument);
}

static bool add_path(Context *cx, const Option *option, const char *value, void *field)
{
    list_push(cx->arena, (PathList *)field, arena_string(cx->arena, value));
    return *value || invalid(cx, option, value, option->argument);
}

static bool set_integer(Context *cx, const Option *option, const char *value, void *field)
{
    int64_t *integer = field;
    if (int_parse(text_of(value), integer) == PARSE_OK && *integer >= option->min && *integer <= option->max)
        return true;
    return invalid(cx, option, value,
                   format(cx, "a whole number from %jd to %jd", (intmax_t)option->min, (intmax_t)option->max));
}

static bool set_size(Context *cx, const Option *option, const char *value, void *field)
{
    static const char *const units[][3] = {
        {"", "B", "bytes"}, {"K", "kB", "KiB"}, {"M", "MB", "MiB"}, {"G", "GB", "GiB"}, {"T", "TB", "TiB"},
    };
    char *end;
    double bytes = strtod(value, &end);
    for (size_t power = 0; power < COUNT_OF(units); power++, bytes *= 1024) {
        for (size_t i = 0; i < COUNT_OF(units[0]); i++) {
            if (text_is_word(text_trim(text_of(end)), units[power][i]) && bytes >= (double)option->min &&
                bytes <= (double)option->max) {
                *(int64_t *)field = (int64_t)bytes;
                return true;
            }
        }
    }
    return invalid(cx, option, value,
                   format(cx, "a size such as 512MB, and at least %jdMB", (intmax_t)option->min >> 20));
}

static bool set_log_level(Context *cx, const Option *option, const char *value, void *field)
{
    for (LogLevel level = 0; level < LOG_LEVEL_COUNT; level++) {
        if (text_is_word(text_of(value), log_level_names[level])) {
            *(LogLevel *)field = level;
            return true;
        }
    }
    return invalid(cx, option, value, "debug, info, warning or error");
}

#define FIELD(member) offsetof(Config, member)
static const Option options[] = {
    {"listen", "ADDR", "addresses, parted by commas; any but loopback requires TLS (localhost)", set_string,
     FIELD(listen)},
    {"port", "N", "TCP port and name of the Unix socket; 0 picks a free one (5433)", set_integer, FIELD(port), 0,
     UINT16_MAX},
    {"socket-dir", "DIR", "where the Unix socket is (the user's runtime folder)", set_string, FIELD(socket_dir)},
    {"data-dir", "DIR", "catalog, stored tables and spill files ($XDG_DATA_HOME/catalpa)", set_string, FIELD(data_dir)},
    {"file-root", "DIR", "SQL reaches files only below these; repeatable (the FILEs and DIRs, else .)", add_path,
     FIELD(file_roots)},
    {"threads", "N", "query workers (the usable cores)", set_integer, FIELD(threads), 1, 1024},
    {"memory-limit", "SIZE", "for caches and queries together (60% of usable memory)", set_size, FIELD(memory_limit),
     8 << 20, INT64_MAX / 4},
    {"max-connections", "N", "sessions at a time (10000)", set_integer, FIELD(max_connections), 1, 1000000},
    {"login-timeout", "SECONDS", "time that a new connection has to log in (60)", set_integer, FIELD(login_timeout), 1,
     3600},
    {"tls-cert", "FILE", "certificate chain in PEM (a self-signed one in the data folder)", set_string,
     FIELD(tls_cert)},
    {"tls-key", "FILE", "its private key", set_string, FIELD(tls_key)},
    {"log-level", "LEVEL", "debug, info, warning or error (info)", set_log_level, FIELD(log_level)},
    {"slow-query", "MS", "log statements that take this long; -1 for none (-1)", set_integer, FIELD(slow_query), -1,
     INT_MAX},
    {"spark", "URL", "a Spark Connect endpoint, sc://host:port", set_string, FIELD(spark)},
};

void config_print_help(FILE *out)
{
    fputs("Usage: catalpa [OPTIONS] [FILE | DIR]...\n"
          "Serves CSV, JSON and Parquet files as tables, over PostgreSQL's protocol.\n\n"
          "  -c SQL                   run this over the FILEs, print the result as CSV, and exit\n"
          "  --config FILE            read options from this file, one \"name = value\" to a line\n",
          out);
    for (const Option *option = options; option < options + COUNT_OF(options); option++)
        fprintf(out, "  --%s %-*s %s\n", option->name, 21 - (int)strlen(option->name), option->argument, option->help);
    fputs("  --help, --version\n\n"
          "The superuser is " SUPERUSER_NAME
          ". Its password is $CATALPA_PASSWORD, or else is kept in the data folder.\n",
          out);
}

static bool apply(Context *cx, const Option *option, const char *value, Config *config)
{
    return option->set(cx, option, value, (char *)config + option->offset);
}

/* The configuration file. */

typedef struct FileReader {
    Context *cx;
    Config *config;
} FileReader;

static int on_key(void *argument, const char *section, const char *key, const char *value)
{
    const FileReader *reader = argument;
    Context *cx = reader->cx;
    char *name = arena_string(cx->arena, key);
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    Text unquoted = text_of(value);
    if (unquoted.length >= 2 && (value[0] == '"' || value[0] == '\'') && value[unquoted.length - 1] == value[0])
        unquoted = (Text){value + 1, unquoted.length - 2};
    NearestName nearest = {.wanted = name};
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        if (strcmp(option->name, name) == 0)
            return apply(cx, option, text_string(cx->arena, unquoted), reader->config);
        nearest_name_offer(&nearest, option->name);
    }
    return error_set(cx, SQLSTATE_CONFIG_FILE_ERROR, .message = format(cx, "unknown key \"%s\"", key),
                     .hint = nearest.best ? format(cx, "Did you mean \"%s\"?", nearest.best) : NULL);
}

static bool read_file(Context *cx, const char *path, Config *config)
{
    ini_max_line = 2 * PATH_MAX;
    ini_allow_multiline = false;
    ini_stop_on_first_error = true;
    ini_inline_comment_prefixes = "#";
    int line = ini_parse(path, on_key, &(FileReader){cx, config});
    if (line < 0)
        return fail(cx, SQLSTATE_CONFIG_FILE_ERROR, "cannot read \"%s\": %s", path, strerror(errno));
    if (line == 0)
        return true;
    const char *problem = cx->error.sqlstate ? cx->error.message : "expected \"name = value\"";
    return error_set(cx, SQLSTATE_CONFIG_FILE_ERROR, .message = format(cx, "%s, line %d: %s", path, line, problem),
                     .hint = cx->error.hint);
}

/* The command line. */

static bool read_arguments(Context *cx, int argc, char **argv, Config *config)
{
    struct option known[COUNT_OF(options) + 4] = {{"config", required_argument, NULL, 'f'},
                                                  {"help", no_argument, NULL, 'h'},
                                                  {"version", no_argument, NULL, 'V'}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        known[3 + i] = (struct option){options[i].name, required_argument, NULL, FIRST_OPTION_CODE + (int)i};
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, ":c:hV", known, NULL)) != -1;) {
        if (code == 'c') {
            config->command = config->command ? format(cx, "%s\n;%s", config->command, optarg) : optarg;
            config->action = MAX(config->action, ACTION_COMMAND);
        } else if (code == 'f') {
            config->config_file = optarg;
        } else if (code == 'h' || code == 'V') {
            config->action = code == 'h' ? ACTION_HELP : ACTION_VERSION;
        } else if (code < FIRST_OPTION_CODE) {
            const char *problem = code == ':' ? "needs a value" : "is unknown";
            const char *name = code == '?' && optopt ? format(cx, "-%c", optopt) : argv[optind - 1];
            return error_set(cx, SQLSTATE_CONFIG_FILE_ERROR, .message = format(cx, "option %s %s", name, problem),
                             .hint = "See catalpa --help.");
        } else if (!apply(cx, &options[code - FIRST_OPTION_CODE], optarg, config)) {
            return false;
        }
    }
    for (int i = optind; i < argc; i++)
        list_push(cx->arena, &config->files, argv[i]);
    return true;
}

static const char *absolute_path_in_environment(const char *name)
{
    const char *path = getenv(name);
    return path && path[0] == '/' ? path : NULL;
}

static bool choose_folders(Context *cx, Config *config)
{
    if (!config->socket_dir)
        config->socket_dir = absolute_path_in_environment("XDG_RUNTIME_DIR");
    if (config->data_dir)
        return true;
    const char *data_home = absolute_path_in_environment("XDG_DATA_HOME"), *home = absolute_path_in_environment("HOME");
    const struct passwd *user = home ? NULL : getpwuid(geteuid());
    if (!data_home && !home && !user)
        return fail(cx, SQLSTATE_CONFIG_FILE_ERROR, "this user has no home folder, so --data-dir is needed");
    config->data_dir = data_home ? format(cx, "%s/catalpa", data_home)
                                 : format(cx, "%s/.local/share/catalpa", home ? home : user->pw_dir);
    return true;
}

bool config_load(Context *cx, int argc, char **argv, Config *config)
{
    static const Config defaults = {
        .listen = "localhost",
        .port = DEFAULT_PORT,
        .max_connections = DEFAULT_MAX_CONNECTIONS,
        .login_timeout = DEFAULT_LOGIN_TIMEOUT,
        .slow_query = -1,
        .log_level = LOG_INFO,
    };
    *config = defaults;
    if (!read_arguments(cx, argc, argv, config))
        return false;
    if (config->config_file && config->action <= ACTION_COMMAND) {
        Config from_file = defaults;
        if (!read_file(cx, config->config_file, &from_file))
            return false;
        if (config->file_roots.count)
            from_file.file_roots = (PathList){0};
        *config = from_file;
        if (!read_arguments(cx, argc, argv, config))
            return false;
    }
    if (!config->tls_cert != !config->tls_key)
        return fail(cx, SQLSTATE_CONFIG_FILE_ERROR, "tls-cert and tls-key must be given together");
    return config->action != ACTION_SERVE || choose_folders(cx, config);
}

static void log_for_engine(Severity severity, const char *message)
{
    log_write(severity == SEVERITY_WARNING ? LOG_WARNING : LOG_INFO, "%s", message);
}

static SparkClient *open_spark(Context *cx, const char *url)
{
#ifdef HAVE_SPARK
    return spark_connect_open(cx, url);
#else
    (void)error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .message = "this build does not support Spark Connect",
                    .hint = "Install nghttp2 and protobuf-c, and run configure again.");
    return NULL;
#endif
}

static void close_database(void *database)
{
    database_close(database);
}

Database *config_open_database(Context *cx, const Config *config)
{
    DatabaseOptions options = {
        .data_dir = config->action == ACTION_SERVE ? config->data_dir : NULL,
        .files = config->files,
        .file_roots = config->file_roots,
        .threads = (size_t)config->threads,
        .memory_limit = (size_t)config->memory_limit,
        .max_connections = (size_t)config->max_connections,
        .port = (int)config->port,
        .listen_address = config->listen,
        .spark = config->spark ? open_spark(cx, config->spark) : NULL,
        .slow_statement = config->slow_query < 0 ? NULL : format(cx, "%jdms", (intmax_t)config->slow_query),
        .log = log_for_engine,
    };
    Database *database = config->spark && !options.spark ? NULL : database_open(cx, &options);
    if (database)
        arena_defer(cx->arena, close_database, database);
    return database;
}
