#include "tests/unit/sql.h"
#include <stdio.h>
#include <stdlib.h>

Database *open_database(const char *data_dir)
{
    Database *database = database_open(cx, &(DatabaseOptions){data_dir, .threads = 2});
    ck_assert_msg(database, "%s", cx->error.message);
    return database;
}

Session *open_session(Database *database)
{
    Session *session = session_open(cx, database, &(SessionOptions){SUPERUSER_NAME, "test"});
    ck_assert_msg(session, "%s", cx->error.message);
    return session;
}

static void add_rows(Batch *batch, Buffer *out)
{
    Context printing = context_make(out->arena);
    for (size_t row = 0; row < batch->count; row++) {
        for (size_t column = 0; column < batch->width; column++) {
            const Vector *vector = batch_column(batch, column);
            if (vector_is_null(vector, row))
                buffer_add_string(out, "NULL");
            else if (!vector->type->output(&printing, vector->type, vector_value(vector, row), out))
                buffer_add_string(out, "?");
            buffer_add_char(out, column + 1 < batch->width ? ',' : ';');
        }
    }
}

static const char *failure(Arena *arena, const Session *session)
{
    Buffer out = {arena};
    buffer_printf(&out, "ERROR %s", session_error(session)->sqlstate);
    return buffer_string(&out);
}

const char *read_portal(Arena *arena, Session *session, Portal *portal, uint64_t row_limit)
{
    Buffer out = {arena};
    Batch *batch;
    PortalStep step;
    portal_execute(portal, row_limit, NULL);
    while ((step = portal_next(portal, &batch)) == STEP_ROWS)
        add_rows(batch, &out);
    if (step == STEP_FAILED)
        return failure(arena, session);
    if (step == STEP_DONE && !portal_shape(portal)->has_rows)
        return arena_string(arena, portal_tag(portal));
    out.length -= out.length > 0;
    return buffer_string(&out);
}

const char *ask_into(Arena *arena, Session *session, const char *sql)
{
    const char *answer = "";
    Portal *portal = NULL;
    bool going = session_submit(session, text_of(sql));
    while (going && (going = session_next_portal(session, &portal)) && portal) {
        answer = read_portal(arena, session, portal, 0);
        if (strncmp(answer, "ERROR", 5) == 0)
            return answer;
    }
    return going ? answer : failure(arena, session);
}

const char *ask(Session *session, const char *sql, ...)
{
    Buffer text = {cx->arena};
    va_list arguments;
    va_start(arguments, sql);
    buffer_vprintf(&text, sql, arguments);
    va_end(arguments);
    return ask_into(cx->arena, session, buffer_string(&text));
}
