/* The server's log: one line on standard error for each event, from any thread. */
#pragma once
#include "engine/base/base.h"

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR, LOG_LEVEL_COUNT } LogLevel;
extern const char *const log_level_names[LOG_LEVEL_COUNT];

/* Call before any thread starts. */
void log_set_level(LogLevel level);
/* Control characters are escaped, so that a user's text cannot forge a line. A very long line is cut short. */
PRINTF_LIKE(2, 3) void log_write(LogLevel level, const char *format, ...);
