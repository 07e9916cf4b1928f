#include "engine/base/context.h"
#include <time.h>

Context context_make(Arena *arena)
{
    return (Context){.arena = arena, .home = arena, .last_id = NEW(arena, uint32_t)};
}

Context context_fork(const Context *cx, Arena *arena)
{
    Context fork = *cx;
    fork.arena = fork.home = arena;
    error_clear(&fork);
    return fork;
}

int64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

bool context_check(Context *cx)
{
    const Supervisor *supervisor = cx->supervisor;
    if (!supervisor)
        return true;
    switch (atomic_load_explicit(&supervisor->interrupt, memory_order_relaxed)) {
    case INTERRUPT_CANCEL:
        return fail(cx, SQLSTATE_QUERY_CANCELED, "canceling statement due to user request");
    case INTERRUPT_TERMINATE:
        return fail(cx, SQLSTATE_ADMIN_SHUTDOWN, "terminating connection due to administrator command");
    case INTERRUPT_NONE:
        break;
    }
    if (supervisor->deadline && clock_nanoseconds() >= supervisor->deadline)
        return fail(cx, SQLSTATE_QUERY_CANCELED, "canceling statement due to statement timeout");
    return true;
}

void context_will_wait(Context *cx)
{
    if (cx->supervisor && cx->supervisor->leave_loop)
        cx->supervisor->leave_loop(cx->supervisor);
}

char *format(Context *cx, const char *format, ...)
{
    Buffer buffer = {cx->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    return buffer_string(&buffer);
}

bool error_store(Context *cx, const Error *error)
{
    Error copy = *error;
    const char **strings[] = {&copy.sqlstate, &copy.message, &copy.detail, &copy.hint,      &copy.where,
                              &copy.schema,   &copy.table,   &copy.column, &copy.constraint};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (*strings[i])
            *strings[i] = arena_string(cx->home, *strings[i]);
    cx->error = copy;
    return false;
}

void error_printf(Context *cx, const char *sqlstate, int position, const char *format, ...)
{
    Buffer message = {cx->home};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    cx->error = (Error){.sqlstate = sqlstate, .message = buffer_string(&message), .position = position};
}

void notice_send(Context *cx, Severity severity, const Error *notice)
{
    if (cx->supervisor && cx->supervisor->notice)
        cx->supervisor->notice(cx->supervisor, severity, notice);
}
