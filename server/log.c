#include "server/log.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { MESSAGE_LIMIT = 4096, PREFIX_LIMIT = 64, ESCAPE_SIZE = 4 };

const char *const log_level_names[LOG_LEVEL_COUNT] = {"debug", "info", "warning", "error"};

static LogLevel least_level = LOG_INFO;

void log_set_level(LogLevel level)
{
    least_level = level;
}

static size_t write_prefix(char *line, LogLevel level)
{
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(line, PREFIX_LIMIT, "%F %T", gmtime_r(&now.tv_sec, &utc));
    return length + (size_t)sprintf(line + length, ".%03ld UTC %s: ", now.tv_nsec / 1000000, log_level_names[level]);
}

void log_write(LogLevel level, const char *format, ...)
{
    if (level < least_level)
        return;
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);

    char line[PREFIX_LIMIT + ESCAPE_SIZE * MESSAGE_LIMIT];
    size_t length = write_prefix(line, level);
    for (const char *c = message; *c; c++) {
        if (iscntrl((unsigned char)*c))
            length += (size_t)sprintf(line + length, "\\x%02x", *c);
        else
            line[length++] = *c;
    }
    line[length++] = '\n';
    fwrite(line, 1, length, stderr);
}
