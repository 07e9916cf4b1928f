#include "protocol/startup.h"
#include "protocol/frontend.h"
#include <ctype.h>

/* Requests other than a session pose as versions of a protocol 1234. */
enum { SPECIAL_MAJOR = 1234, CANCEL_MINOR = 5678, TLS_MINOR = 5679, GSS_ENCRYPTION_MINOR = 5680 };

/* The next word of `options`, in which a backslash escapes any character; NULL at the end. */
static char *next_word(Arena *arena, const char **options)
{
    const char *at = *options;
    while (isspace((unsigned char)*at))
        at++;
    if (!*at)
        return NULL;
    Buffer word = {arena};
    for (; *at && !isspace((unsigned char)*at); at++) {
        at += at[0] == '\\' && at[1];
        buffer_add_char(&word, *at);
    }
    *options = at;
    return buffer_string(&word);
}

/* "-c name=value", "-cname=value" and "--name=value", where a dash in the name stands for an underscore. */
static bool add_options(Context *cx, Startup *startup, const char *options)
{
    for (char *word; (word = next_word(cx->arena, &options));) {
        char *name = NULL;
        if (strcmp(word, "-c") == 0)
            name = next_word(cx->arena, &options);
        else if (strncmp(word, "-c", 2) == 0 || strncmp(word, "--", 2) == 0)
            name = word + 2;
        if (!name)
            return fail(cx, SQLSTATE_SYNTAX_ERROR, "invalid command-line argument for server process: %s", word);
        char *equals = strchr(name, '=');
        if (!equals)
            return fail(cx, SQLSTATE_SYNTAX_ERROR, "-c %s requires a value", name);
        *equals = '\0';
        for (char *dash = name; (dash = strchr(dash, '-'));)
            *dash = '_';
        list_push(cx->arena, &startup->settings, (StartupSetting){name, equals + 1});
    }
    return true;
}

static bool is_off(Text value)
{
    return text_is_word(value, "false") || text_is_word(value, "off") || text_is_word(value, "no") ||
           text_is_word(value, "0");
}

static bool decode_parameters(Context *cx, FieldReader *reader, Startup *startup)
{
    LIST(StartupSetting) direct = {0};
    for (Text name; (name = field_string(reader)).length;) {
        Text value = field_string(reader);
        if (strcmp(name.data, "user") == 0) {
            startup->user = value.data;
        } else if (strcmp(name.data, "database") == 0) {
            startup->database = value.data;
        } else if (strcmp(name.data, "options") == 0) {
            if (!add_options(cx, startup, value.data))
                return false;
        } else if (strcmp(name.data, "replication") == 0) {
            if (!is_off(value))
                return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "replication connections are not supported");
        } else if (strncmp(name.data, "_pq_.", strlen("_pq_.")) == 0) {
            list_push(cx->arena, &startup->unknown_options, name.data);
        } else {
            list_push(cx->arena, &direct, (StartupSetting){name.data, value.data});
        }
    }
    if (!fields_end(cx, reader))
        return false;
    for (size_t i = 0; i < direct.count; i++)
        list_push(cx->arena, &startup->settings, direct.items[i]);
    if (!startup->user || !*startup->user)
        return fail(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION, "no user name specified in startup packet");
    if (!startup->database || !*startup->database)
        startup->database = startup->user;
    return true;
}

bool decode_startup(Context *cx, Text body, Startup *startup)
{
    FieldReader reader = {text_copy(cx->arena, body)};
    int major = (uint16_t)field_integer(&reader, 2);
    int minor = (uint16_t)field_integer(&reader, 2);
    *startup = (Startup){.kind = STARTUP_SESSION, .minor_version = minor};
    if (reader.overrun)
        return fields_end(cx, &reader);
    if (major == PROTOCOL_MAJOR)
        return decode_parameters(cx, &reader, startup);
    if (major != SPECIAL_MAJOR || minor < CANCEL_MINOR || minor > GSS_ENCRYPTION_MINOR)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "unsupported frontend protocol %d.%d: server supports %d.0 to %d.%d", major, minor, PROTOCOL_MAJOR,
                    PROTOCOL_MAJOR, PROTOCOL_NEWEST_MINOR);
    if (minor == CANCEL_MINOR) {
        startup->kind = STARTUP_CANCEL;
        startup->cancel_process = (int32_t)field_integer(&reader, 4);
        startup->cancel_secret = field_bytes(&reader, reader.rest.length);
    } else {
        startup->kind = minor == TLS_MINOR ? STARTUP_TLS : STARTUP_GSS_ENCRYPTION;
    }
    return fields_end(cx, &reader);
}
