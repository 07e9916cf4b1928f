#include "server/command.h"
#include "engine/sources/copy.h"
#include "engine/types/utf8.h"
#include "server/progress_bar.h"
#include <errno.h>

enum { STDIN_CHUNK = 256 << 10 };

typedef struct CsvEncoder {
    RowEncoder base;
    CopyOptions options;
} CsvEncoder;

void command_print_report(const char *label, const Error *report)
{
    fprintf(stderr, "%s: %s\n", label, report->message);
    if (report->detail)
        fprintf(stderr, "DETAIL: %s\n", report->detail);
    if (report->hint)
        fprintf(stderr, "HINT: %s\n", report->hint);
    if (report->where)
        fprintf(stderr, "CONTEXT: %s\n", report->where);
}

static void on_notice(SessionClient *client, Severity severity, const Error *notice)
{
    progress_bar_hide();
    command_print_report(severity == SEVERITY_WARNING ? "WARNING" : "NOTICE", notice);
    progress_bar_allow();
}

static bool fail_as_session(Context *cx, const Session *session)
{
    Error error = *session_error(session);
    Text sql = session_error_text(session);
    if (error.position && sql.length) {
        size_t before = utf8_length((Text){sql.data, MIN((size_t)error.position - 1, sql.length)});
        error.message = format(cx, "%s at character %zu", error.message, before + 1);
    }
    error.message = format(cx, "%s (SQLSTATE %s)", error.message, error.sqlstate);
    return error_store(cx, &error);
}

static Batch *encode_csv(const RowEncoder *encoder, Context *cx, Batch *rows)
{
    return copy_encode_rows(cx, &((const CsvEncoder *)encoder)->options, rows);
}

static CsvEncoder *csv_encoder(Context *cx, const ResultShape *shape)
{
    FieldList columns = {0};
    for (const ResultColumn *column = shape->columns; column < shape->columns + shape->count; column++)
        list_push(cx->arena, &columns, (Field){column->name, column->type, column->typmod});
    SourceOption given[] = {{"format", "csv"}, {"header", "true"}};
    CsvEncoder *encoder = MAKE(cx->arena, CsvEncoder, {encode_csv});
    return copy_options_parse(cx, (SourceOptions){given, COUNT_OF(given)}, COPY_TO, columns, &encoder->options)
               ? encoder
               : NULL;
}

static bool print_header(Context *cx, const CsvEncoder *encoder)
{
    Buffer header = {cx->arena};
    if (!copy_write_header(cx, &encoder->options, &header))
        return false;
    fputs(buffer_string(&header), stdout);
    return true;
}

static bool output_is_sound(Context *cx)
{
    return !ferror(stdout) || fail(cx, SQLSTATE_IO_ERROR, "cannot write the result: %s", strerror(errno));
}

static bool print_lines(Context *cx, Batch *batch)
{
    const Vector *lines = batch_column(batch, 0);
    for (size_t i = 0; i < batch->count; i++) {
        Text line = vector_value(lines, i).text;
        fwrite_unlocked(line.data, 1, line.length, stdout);
    }
    return output_is_sound(cx);
}

static bool copy_from_stdin(Context *cx, Session *session, Portal *portal)
{
    char *chunk = arena_allocate(cx->arena, STDIN_CHUNK);
    for (size_t length; (length = fread(chunk, 1, STDIN_CHUNK, stdin));)
        if (!portal_copy_data(portal, (Text){chunk, length}))
            return fail_as_session(cx, session);
    return !ferror(stdin) || fail(cx, SQLSTATE_IO_ERROR, "cannot read standard input: %s", strerror(errno));
}

static bool run_portal(Context *cx, Session *session, Portal *portal)
{
    const CsvEncoder *encoder = NULL;
    bool owes_header = portal_shape(portal)->has_rows; /* held back, so that a query that fails prints nothing */
    if (owes_header && !(encoder = csv_encoder(cx, portal_shape(portal))))
        return false;
    portal_execute(portal, 0, encoder ? &encoder->base : NULL);
    for (;;) {
        Batch *batch;
        progress_bar_allow();
        PortalStep step = portal_next(portal, &batch);
        progress_bar_hide();
        if (step == STEP_FAILED)
            return fail_as_session(cx, session);
        if (owes_header && !print_header(cx, encoder))
            return false;
        owes_header = false;
        if (step == STEP_DONE || step == STEP_EMPTY)
            return true;
        if ((step == STEP_ROWS || step == STEP_COPY_DATA) && !print_lines(cx, batch))
            return false;
        if (step == STEP_COPY_IN && !copy_from_stdin(cx, session, portal))
            return false;
    }
}

static void close_session(void *session)
{
    session_close(session);
}

static Session *open_session(Context *cx, const Config *config)
{
    static SessionClient client = {.notice = on_notice};
    Database *database = config_open_database(cx, config);
    if (!database)
        return NULL;
    Session *session = session_open(cx, database, &(SessionOptions){SUPERUSER_NAME, SUPERUSER_NAME, .client = &client});
    if (session)
        arena_defer(cx->arena, close_session, session);
    return session;
}

bool command_run(Context *cx, const Config *config)
{
    Text sql = text_of(config->command);
    Session *session = utf8_check(cx, sql) ? open_session(cx, config) : NULL;
    if (!session)
        return false;
    progress_bar_start(cx->arena);
    if (!session_submit(session, sql))
        return fail_as_session(cx, session);
    for (Portal *portal;;) {
        progress_bar_allow();
        bool has_next = session_next_portal(session, &portal);
        progress_bar_hide();
        if (!has_next)
            return fail_as_session(cx, session);
        if (!portal)
            break;
        if (!run_portal(cx, session, portal))
            return false;
    }
    fflush(stdout);
    return output_is_sound(cx);
}
