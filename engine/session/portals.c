/* A session's portals: making them by Bind or DECLARE, finding them, and closing them. */
#include "engine/session/portal.h"
#include "engine/types/binary_form.h"
#include "engine/types/utf8.h"
#include <inttypes.h>

static Portal **link_of(Session *session, const char *name)
{
    Portal **link = &session->portals;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

Portal *portal_find(Session *session, const char *name)
{
    return *link_of(session, name);
}

static Portal *portal_require(Context *cx, const char *name, const char *kind)
{
    Portal *portal = portal_find(session_of(cx), name);
    return portal ? portal : fail_null(cx, SQLSTATE_INVALID_CURSOR_NAME, "%s \"%s\" does not exist", kind, name);
}

static void close_linked(Portal **link)
{
    Portal *portal = *link;
    *link = portal->next;
    arena_free(&portal->arena);
}

void session_close_portal(Session *session, const char *name)
{
    Portal **link = link_of(session, name);
    if (*link && !(*link)->running)
        close_linked(link);
}

void portals_close_since(Session *session, uint64_t tick, bool spare_held)
{
    for (Portal **link = &session->portals; *link;) {
        if ((*link)->tick >= tick && !(*link)->running && !(spare_held && (*link)->held))
            close_linked(link);
        else
            link = &(*link)->next;
    }
}

Portal *portal_create(Context *cx, const char *name, Compiled *compiled)
{
    Session *session = session_of(cx);
    if (!*name)
        session_close_portal(session, name);
    if (portal_find(session, name))
        return fail_null(cx, SQLSTATE_DUPLICATE_CURSOR, "cursor \"%s\" already exists", name);
    Arena arena = {0};
    size_t name_size = strlen(name) + 1;
    Portal *portal = arena_zeroed(&arena, sizeof(Portal) + name_size);
    portal->arena = arena;
    portal->name = memcpy(portal + 1, name, name_size);
    portal->session = session;
    portal->tick = session->tick;
    portal->created = session->services.statement_start;
    portal->next = session->portals;
    session->portals = portal;
    portal->cx = session_context(session, &portal->arena);
    portal->compiled = shared_hold(&portal->arena, compiled);
    portal->snapshot = shared_hold(&portal->arena, cx->transaction->work.view);
    portal->shape = compiled->shape;
    return portal;
}

static bool read_argument(Context *cx, const Type *type, const Argument *argument, Datum *datum)
{
    *datum = (Datum){.is_null = argument->form == ARGUMENT_NULL};
    switch (argument->form) {
    case ARGUMENT_NULL:
        return true;
    case ARGUMENT_VALUE:
        datum->value = value_copy(cx->arena, type, argument->value);
        return true;
    case ARGUMENT_TEXT:
        return utf8_check(cx, argument->value.text) &&
               type->input(cx, type, NO_TYPMOD, text_copy(cx->arena, argument->value.text), &datum->value);
    case ARGUMENT_BINARY:
        if (type->length > 0 && type->storage != STORAGE_BYTES && argument->value.text.length < (size_t)type->length)
            return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "insufficient data left in message");
        return binary_form_read(cx, argument->charset, type, NO_TYPMOD, text_copy(cx->arena, argument->value.text),
                                &datum->value);
    }
    return false;
}

typedef struct Bind {
    const BindRequest *request;
    Portal *portal;
} Bind;

static bool read_arguments(Context *cx, void *argument)
{
    const Bind *bind = argument;
    const BindRequest *request = bind->request;
    Portal *portal = bind->portal;
    Datum *parameters = arena_allocate(cx->arena, request->argument_count * sizeof(Datum));
    for (size_t i = 0; i < request->argument_count; i++) {
        if (!read_argument(cx, portal->compiled->parameters.items[i], &request->arguments[i], &parameters[i])) {
            cx->error.where = format(cx, "parameter $%zu", i + 1);
            return false;
        }
    }
    portal->parameters = parameters;
    size_t given = request->binary_result_count, count = portal->shape.count;
    if (given > 1 && given != count && portal->shape.has_rows)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "bind message has %zu result formats but query has %zu columns",
                    given, count);
    bool *binary = given && memchr(request->binary_results, true, given) ? NEW_ARRAY(cx->arena, bool, count) : NULL;
    for (size_t i = 0; binary && i < count; i++)
        binary[i] = request->binary_results[given > 1 ? i : 0];
    portal->shape.binary = binary;
    return true;
}

static bool bind_portal(Context *cx, void *argument)
{
    Bind *bind = argument;
    const BindRequest *request = bind->request;
    Session *session = session_of(cx);
    Prepared *prepared = prepared_require(cx, request->statement);
    if (!prepared)
        return false;
    size_t wanted = prepared->compiled->parameters.count;
    if (request->argument_count != wanted)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION,
                    "bind message supplies %zu parameters, but prepared statement \"%s\" requires %zu",
                    request->argument_count, request->statement, wanted);
    session_point_errors_at(session, prepared->compiled->script);
    session_begin_statement(session);
    block_refresh(cx);
    Compiled *compiled = block_admit(cx, prepared->compiled->statement) ? prepared_current(cx, prepared) : NULL;
    bind->portal = compiled ? portal_create(cx, request->portal, compiled) : NULL;
    return bind->portal && portal_enter(cx, bind->portal, read_arguments, bind);
}

Portal *session_bind(Session *session, const BindRequest *request)
{
    Bind bind = {request};
    return session_call(session, bind_portal, &bind) ? bind.portal : NULL;
}

static bool fail_no_portal(Context *cx, void *name)
{
    return portal_require(cx, name, "portal") != NULL;
}

Portal *session_find_portal(Session *session, const char *name)
{
    Portal *portal = portal_find(session, name);
    return portal || session_call(session, fail_no_portal, (void *)name) ? portal : NULL;
}

const ResultShape *portal_shape(const Portal *portal)
{
    return &portal->shape;
}

Arena *portal_arena(Portal *portal)
{
    return &portal->arena;
}

static bool is_holdable(const Portal *portal)
{
    return portal->declaration && portal->declaration->declare.hold && portal->state != PORTAL_FAILED;
}

static bool exhaust(Context *cx, void *portal)
{
    return cursor_exhaust(&((Portal *)portal)->cursor);
}

bool portals_exhaust_holdable(Context *cx)
{
    for (Portal *portal = session_of(cx)->portals; portal; portal = portal->next)
        if (is_holdable(portal) && !portal->held && !portal_enter(cx, portal, exhaust, portal))
            return false;
    return true;
}

void portals_hold(Session *session)
{
    for (Portal *portal = session->portals; portal; portal = portal->next)
        portal->held = is_holdable(portal);
}

bool command_declare(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    Session *session = session_of(cx);
    if (!statement->declare.hold && !block_is_open(session))
        return fail(cx, SQLSTATE_NO_ACTIVE_SQL_TRANSACTION, "DECLARE CURSOR can only be used in transaction blocks");
    if (statement->declare.scroll && statement->declare.no_scroll)
        return fail(cx, SQLSTATE_INVALID_CURSOR_DEFINITION, "cannot specify both SCROLL and NO SCROLL");
    Compiled *compiled =
        compile(cx, session->error_script, statement->declare.statement, command->parameter_types, false);
    if (compiled && compiled->runnable->writers.count > 0)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "DECLARE CURSOR must not contain data-modifying statements in WITH");
    Portal *portal = compiled ? portal_create(cx, statement->declare.name, compiled) : NULL;
    if (!portal)
        return false;
    Arena *arena = &portal->arena;
    Datum *parameters = arena_copy(arena, command->parameters, command->parameter_types.count * sizeof(Datum));
    for (size_t i = 0; i < command->parameter_types.count; i++)
        parameters[i].value = value_copy(arena, command->parameter_types.items[i], parameters[i].value);
    portal->parameters = parameters;
    portal->declaration = statement;
    if (statement->declare.binary)
        portal->shape.binary = memset(arena_allocate(arena, portal->shape.count), true, portal->shape.count);
    return portal_enter(cx, portal, portal_start, portal);
}

typedef struct Fetch {
    Portal *source;
    Command *command;
    uint64_t count;
} Fetch;

static bool fetch_rows(Context *cx, void *argument)
{
    Fetch *fetch = argument;
    Portal *source = fetch->source;
    if (source->state == PORTAL_READY && !portal_start(cx, source))
        return false;
    if (source->state != PORTAL_ROWS || source->encoded_by_workers)
        return fail(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "portal \"%s\" cannot be run", source->name);
    return cursor_fetch(&source->cursor, fetch->command->statement, &fetch->command->rows, &fetch->count);
}

bool command_fetch(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    Fetch fetch = {portal_require(cx, statement->fetch.name, "cursor"), command};
    if (!fetch.source)
        return false;
    if (fetch.source->running)
        return fail(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "portal \"%s\" cannot be run", fetch.source->name);
    const Portal *own = CONTAINER_OF(cx, Portal, cx); /* described before this name may have come to mean another */
    if (!statement->fetch.move && !require_same_shape(cx, &own->shape, &fetch.source->shape))
        return false;
    if (!portal_enter(cx, fetch.source, fetch_rows, &fetch))
        return false;
    command->tag = format(cx, "%s %" PRIu64, statement->fetch.move ? "MOVE" : "FETCH", fetch.count);
    return true;
}

bool command_close(Context *cx, Command *command)
{
    const char *name = command->statement->name;
    if (name && !portal_require(cx, name, "cursor"))
        return false;
    if (name) {
        session_close_portal(session_of(cx), name);
    } else {
        portals_close_since(session_of(cx), 0, false);
        command->tag = "CLOSE CURSOR ALL";
    }
    return true;
}

StatementReports portals_list(Context *cx)
{
    StatementReports reports = {0};
    for (const Portal *portal = session_of(cx)->portals; portal; portal = portal->next)
        if (!portal->from_simple_query)
            list_push(cx->arena, &reports,
                      (StatementReport){arena_string(cx->arena, portal->name),
                                        text_string(cx->arena, portal->compiled->script->text), portal->created,
                                        .holdable = is_holdable(portal),
                                        .binary = portal->declaration && portal->declaration->declare.binary,
                                        .scrollable = portal->declaration && !portal->declaration->declare.no_scroll});
    return reports;
}
