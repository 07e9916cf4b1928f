/* What one thread needs to work on one statement: memory, a place for its error, and the session around it.
 * A failure stores one error here and returns false or NULL; callers pass that up. */
#pragma once
#include "engine/base/sqlstate.h"
#include "engine/base/text.h"
#include <stdatomic.h>

/* An error or a notice. The message is short and lower-case; detail and hint are sentences. */
typedef struct Error {
    const char *sqlstate; /* NULL when there is no error */
    const char *message, *detail, *hint;
    const char *where; /* what was being done: a file and line, a COPY row */
    const char *schema, *table, *column, *constraint;
    int position; /* 1 + a byte offset into the statement's text; 0 for none */
} Error;

typedef enum { SEVERITY_NOTICE, SEVERITY_WARNING } Severity;
typedef enum { INTERRUPT_NONE, INTERRUPT_CANCEL, INTERRUPT_TERMINATE } InterruptReason;

/* Whoever runs the statement. All of its contexts share this, on any thread. */
typedef struct Supervisor {
    _Atomic InterruptReason interrupt;
    int64_t deadline; /* on clock_nanoseconds(); 0 for none */
    void (*notice)(struct Supervisor *supervisor, Severity severity, const Error *notice); /* optional; copies it */
    /* Optional. The statement is about to wait or to work for long, so an event loop should move on without it. */
    void (*leave_loop)(struct Supervisor *supervisor);
    _Atomic uint64_t rows_read; /* by its scans so far, which shows its progress */
} Supervisor;

typedef struct Context {
    Arena *arena; /* where results go; a caller may point it at scratch memory for a while */
    Arena *home;  /* lasts as long as the context, and holds the error */
    Error error;
    Supervisor *supervisor;               /* optional */
    struct Pool *pool;                    /* optional: the threads that parallel_for() may use */
    size_t lane;                          /* inside parallel_for(): which of its threads this is */
    uint32_t *last_id;                    /* numbers the attributes of the statement's plans */
    const char *spill_folder;             /* for temporary files; NULL for the system's */
    const struct Charset *binary_charset; /* types/binary_form.h: passes the client's on to elements and fields */

    /* The session, through interfaces that the layers above declare. */
    const struct Formatting *formatting;    /* types/formatting.h; NULL means the defaults */
    const struct SessionServices *services; /* functions/services.h */
    struct FileRoots *file_roots;           /* sources/ */
    struct DatasetStore *datasets;          /* sources/: where decoded files are kept; NULL to read them afresh */
    struct Transaction *transaction;        /* storage/ */
} Context;

/* A context with no session. Free the arena to be done with it. */
Context context_make(Arena *arena);
/* The same session with other memory and no error, for another thread or a shorter lifetime. */
Context context_fork(const Context *cx, Arena *arena);

/* Runs work(cx, argument), turning exhausted memory (53200) or stack (54001) below it into an ordinary failure.
 * Every thread enters the engine through a guard. */
MUST_USE bool context_guard(Context *cx, bool (*work)(Context *cx, void *argument), void *argument);
_Noreturn void unwind_out_of_memory(size_t size);
/* Recursive functions call this: it unwinds to the guard when the stack is nearly used up. */
void stack_check(void);

/* False, with the error set, once the statement is cancelled or out of time. Long loops call it every millisecond. */
MUST_USE bool context_check(Context *cx);
/* Call before I/O, sleeping or waiting for another session. */
void context_will_wait(Context *cx);

int64_t clock_nanoseconds(void); /* monotonic */

PRINTF_LIKE(2, 3) char *format(Context *cx, const char *format, ...);

/* These store the error, copying its strings, and yield false (fail_null: NULL). A later error replaces it. */
bool error_store(Context *cx, const Error *error);
PRINTF_LIKE(4, 5) void error_printf(Context *cx, const char *sqlstate, int position, const char *format, ...);
static inline bool error_false(void)
{
    return false;
}
static inline void *error_null(void)
{
    return NULL;
}
#define error_set(cx, state, ...) (error_store(cx, &(Error){.sqlstate = (state), __VA_ARGS__}), error_false())
#define fail(cx, state, ...) (error_printf(cx, state, 0, __VA_ARGS__), error_false())
#define fail_at(cx, state, position, ...) (error_printf(cx, state, position, __VA_ARGS__), error_false())
#define fail_null(cx, state, ...) (error_printf(cx, state, 0, __VA_ARGS__), error_null())
#define fail_null_at(cx, state, position, ...) (error_printf(cx, state, position, __VA_ARGS__), error_null())

static inline bool error_is(const Context *cx, const char *sqlstate)
{
    return cx->error.sqlstate && strcmp(cx->error.sqlstate, sqlstate) == 0;
}

static inline void error_clear(Context *cx)
{
    cx->error = (Error){0};
}

void notice_send(Context *cx, Severity severity, const Error *notice);
#define notice_set(cx, severity, state, ...) notice_send(cx, severity, &(Error){.sqlstate = (state), __VA_ARGS__})
