/* Sessions, their errors, and running statements. */
#include "engine/base/memory.h"
#include "engine/types/utf8.h"
#include "library/library.h"
#include <stdlib.h>

static const catalpa_error out_of_memory = {SQLSTATE_OUT_OF_MEMORY, "out of memory"};

static bool copy_error(Context *cx, void *error)
{
    return error_store(cx, error);
}

static void keep_error(catalpa_session *owner, Error *error)
{
    arena_free(&owner->error_arena);
    Context keeper = {.arena = &owner->error_arena, .home = &owner->error_arena};
    (void)!context_guard(&keeper, copy_error, error); /* which leaves that error, or else that memory ran out */
    owner->error = (catalpa_error){keeper.error.sqlstate, keeper.error.message, keeper.error.detail, keeper.error.hint};
}

static bool guarded_call(catalpa_session *owner, bool (*work)(Context *cx, void *argument), void *argument)
{
    Arena scratch = {0};
    uint32_t last_id = 0;
    Context cx = {.arena = &scratch, .home = &scratch, .last_id = &last_id};
    cx.formatting = owner->session ? session_formatting(owner->session) : NULL;
    bool succeeded = context_guard(&cx, work, argument);
    if (!succeeded && cx.error.sqlstate)
        keep_error(owner, &cx.error);
    arena_free(&scratch);
    return succeeded;
}

bool library_call(catalpa_session *owner, bool (*work)(Context *cx, void *argument), void *argument)
{
    return owner && owner->session && guarded_call(owner, work, argument);
}

bool fail_as_session(Context *cx, const catalpa_session *owner)
{
    return error_store(cx, session_error(owner->session));
}

bool check_text(Context *cx, const char *text)
{
    return text ? utf8_check(cx, text_of(text))
                : fail(cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "a string argument is NULL");
}

const char *quoted_name(Context *cx, const char *name)
{
    if (!check_text(cx, name))
        return NULL;
    Buffer quoted = {cx->arena};
    buffer_add_char(&quoted, '"');
    for (; *name; name++)
        buffer_add(&quoted, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    buffer_add_char(&quoted, '"');
    return buffer_string(&quoted);
}

typedef struct Opening {
    catalpa_session *owner;
    catalpa_options options;
} Opening;

static bool open_session(Context *cx, void *argument)
{
    Opening *opening = argument;
    catalpa_session *owner = opening->owner;
    DatabaseOptions options = {opening->options.data_dir,
                               .file_roots = {&opening->options.file_root, opening->options.file_root != NULL},
                               .threads = opening->options.threads, .memory_limit = opening->options.memory_limit};
    owner->database = database_open(cx, &options);
    owner->session =
        owner->database ? session_open(cx, owner->database, &(SessionOptions){SUPERUSER_NAME, SUPERUSER_NAME}) : NULL;
    return owner->session != NULL;
}

catalpa_session *catalpa_open(const catalpa_options *options)
{
    catalpa_session *owner = calloc(1, sizeof(catalpa_session));
    if (owner)
        guarded_call(owner, open_session, &(Opening){owner, options ? *options : (catalpa_options){0}});
    return owner;
}

void catalpa_close(catalpa_session *session)
{
    if (!session)
        return;
    while (session->results)
        catalpa_free_rows(session->results);
    if (session->session)
        session_close(session->session);
    if (session->database)
        database_close(session->database);
    arena_free(&session->built);
    arena_free(&session->error_arena);
    arena_free(&session->arena);
    free(session);
    memory_trim(0);
}

void catalpa_clear(catalpa_session *session)
{
    if (session)
        arena_free(&session->built);
}

const catalpa_error *catalpa_last_error(const catalpa_session *session)
{
    if (!session)
        return &out_of_memory;
    return session->error.sqlstate ? &session->error : NULL;
}

void catalpa_cancel(catalpa_session *session)
{
    if (session && session->session)
        session_interrupt(session->session, INTERRUPT_CANCEL);
}

static bool run_portal(Context *cx, catalpa_session *owner, Portal *portal, catalpa_rows *rows)
{
    if (rows)
        result_describe(rows, portal_shape(portal));
    portal_execute(portal, 0, NULL);
    for (;;) {
        Batch *batch;
        PortalStep step = portal_next(portal, &batch);
        if (step == STEP_FAILED)
            return fail_as_session(cx, owner);
        if (step == STEP_DONE || step == STEP_EMPTY)
            return true;
        if (step != STEP_ROWS)
            return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "the library has no STDIN or STDOUT for COPY");
        if (rows)
            result_add(rows, batch);
    }
}

typedef struct Running {
    catalpa_session *owner;
    const char *sql;
    catalpa_rows *rows;
} Running;

static bool run_portals(Context *cx, void *argument)
{
    const Running *running = argument;
    Session *session = running->owner->session;
    if (!session_submit(session, text_of(running->sql)))
        return fail_as_session(cx, running->owner);
    for (Portal *portal; session_next_portal(session, &portal);)
        if (!portal || !run_portal(cx, running->owner, portal, running->rows))
            return !portal;
    return fail_as_session(cx, running->owner);
}

/* The statement must be ended even when it is the library that fails, in the middle of it. */
bool run_sql(Context *cx, catalpa_session *owner, const char *sql, catalpa_rows *rows)
{
    if (!check_text(cx, sql))
        return false;
    bool ran = context_guard(cx, run_portals, &(Running){owner, sql, rows});
    if (!ran)
        session_abort(owner->session);
    return ran;
}

static bool execute(Context *cx, void *argument)
{
    const Running *running = argument;
    return run_sql(cx, running->owner, running->sql, NULL);
}

bool catalpa_execute(catalpa_session *session, const char *sql)
{
    return library_call(session, execute, &(Running){session, sql});
}
