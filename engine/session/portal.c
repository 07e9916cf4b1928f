/* Running a portal. A SELECT streams from its execution. Anything else runs whole at the first step, again from the
 * start if it meets another transaction, and what it returns is then read from memory. */
#include "engine/session/portal.h"

bool portal_enter(Context *cx, Portal *portal, bool (*work)(Context *cx, void *argument), void *argument)
{
    Transaction *transaction = &portal->session->transaction;
    const Snapshot *outer = transaction->reading;
    transaction->reading = portal->snapshot;
    portal->running = true;
    bool succeeded = context_guard(&portal->cx, work, argument);
    portal->running = false;
    transaction->reading = outer;
    if (!succeeded)
        portal->state = PORTAL_FAILED;
    return succeeded || (cx && error_store(cx, &portal->cx.error));
}

static const char *counted(Portal *portal, const char *tag, uint64_t count)
{
    char digits[20], *first = digits + sizeof(digits);
    do
        *--first = (char)('0' + count % 10);
    while (count /= 10);
    char *end = stpcpy(portal->counted_tag, tag);
    *end++ = ' ';
    *(char *)mempcpy(end, first, (size_t)(digits + sizeof(digits) - first)) = '\0';
    return portal->counted_tag;
}

/* Brings the portal's snapshot and statement up to date, unless nothing has happened since it was bound. */
static bool catch_up(Context *cx, Portal *portal)
{
    if (portal->snapshot != cx->transaction->work.view) {
        block_refresh(cx);
        portal->snapshot = shared_hold(&portal->arena, cx->transaction->work.view);
        Compiled *current = compiled_current(cx, portal->compiled);
        if (!current)
            return false;
        portal->compiled = shared_hold(&portal->arena, current);
    }
    cx->transaction->reading = portal->snapshot;
    return true;
}

static void hold_rows(Portal *portal, Spool rows)
{
    portal->cursor = cursor_over_rows(&portal->cx, rows);
    portal->state = portal->shape.has_rows ? PORTAL_ROWS : PORTAL_DONE;
}

static bool run_write(Context *cx, void *argument)
{
    Portal *portal = argument;
    Spool rows = {cx->arena};
    uint64_t count = 0;
    if (!catch_up(cx, portal) || !runnable_run(cx, portal->compiled->runnable, portal->parameters, &rows, &count))
        return false;
    portal->tag = counted(portal, runnable_tag(portal->compiled->runnable), count);
    hold_rows(portal, rows);
    return true;
}

/* EXECUTE within EXPLAIN or CREATE TABLE AS stands for the statement that it names. */
static bool inline_execute(Context *cx, Command *command)
{
    Statement outer = *command->statement;
    const Statement *inner = outer.kind == STATEMENT_EXPLAIN ? outer.explain.statement : NULL;
    inner = outer.kind == STATEMENT_CREATE_TABLE ? outer.relation.execute : inner;
    if (!inner || inner->kind != STATEMENT_EXECUTE)
        return true;
    const Compiled *compiled = execute_resolve(cx, inner, &command->parameters);
    if (!compiled)
        return false;
    if (!compiled->runnable || (outer.kind == STATEMENT_CREATE_TABLE && compiled->runnable->write))
        return fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "prepared statement is not a SELECT");
    if (outer.kind == STATEMENT_EXPLAIN)
        outer.explain.statement = compiled->statement;
    else
        outer.relation.query.plan = compiled->statement->query;
    command->statement = arena_copy(cx->arena, &outer, sizeof(outer));
    command->parameter_types = compiled->parameters;
    return true;
}

static bool run_command(Context *cx, void *argument)
{
    Portal *portal = argument;
    const StatementRule *rule = statement_rule(portal->compiled->statement);
    if (rule->flags & RUNS_IN_BLOCK && !block_is_open(portal->session))
        return fail(cx, SQLSTATE_NO_ACTIVE_SQL_TRANSACTION, "%s can only be used in transaction blocks", rule->tag);
    if (!(rule->flags & RUNS_WHEN_FAILED) && !catch_up(cx, portal))
        return false;
    Command command = {
        portal->compiled->statement, portal->compiled->parameters, portal->parameters, rule->tag, {cx->arena}};
    if ((rule->flags & RUNS_WRITING && !require_writable(cx, rule->tag)) || !inline_execute(cx, &command) ||
        !rule->run(cx, &command))
        return false;
    if (!(rule->flags & RUNS_ONCE))
        temporary_note_changes(cx, command.statement);
    portal->tag = command.tag;
    hold_rows(portal, command.rows);
    return true;
}

static Keeping keeping_of(const Statement *declaration)
{
    if (declaration && (declaration->declare.scroll || declaration->declare.hold))
        return KEEP_ALL;
    return declaration && !declaration->declare.no_scroll ? KEEP_WHILE_SMALL : KEEP_NOTHING;
}

static bool start_select(Context *cx, Portal *portal)
{
    portal->encoded_by_workers = portal->encoder && !portal->row_limit && !portal->declaration;
    ExecutionOptions options = {portal->parameters, portal->encoded_by_workers ? portal->encoder : NULL};
    Execution *execution = query_start(cx, portal->compiled->runnable->result, &options);
    portal->cursor = cursor_over_execution(cx, execution, keeping_of(portal->declaration));
    portal->state = PORTAL_ROWS;
    portal->tag = "SELECT";
    portal->tag_counts_rows = true;
    return execution != NULL;
}

static bool finish_copy_in(Context *cx, void *argument)
{
    Portal *portal = argument;
    uint64_t count;
    block_refresh(cx);
    if (!catch_up(cx, portal) || !copy_store(cx, portal->copy, &count))
        return false;
    portal->tag = counted(portal, "COPY", count);
    portal->state = PORTAL_DONE;
    return true;
}

static bool start_copy(Context *cx, void *argument)
{
    Portal *portal = argument;
    portal->copy = catch_up(cx, portal) ? copy_begin(cx, portal->compiled->statement) : NULL;
    return portal->copy != NULL;
}

static bool run_copy(Context *cx, Portal *portal)
{
    const CopyStatement *statement = &portal->compiled->statement->copy;
    if (!block_retrying(cx, start_copy, portal))
        return false;
    if (!statement->path) {
        portal->state = statement->is_from ? PORTAL_COPY_IN : PORTAL_COPY_OUT;
        return true;
    }
    if (statement->is_from)
        return copy_end_input(cx, portal->copy) && block_retrying(cx, finish_copy_in, portal);
    uint64_t count;
    if (!copy_to_file(cx, portal->copy, &count))
        return false;
    portal->tag = counted(portal, "COPY", count);
    portal->state = PORTAL_DONE;
    return true;
}

bool portal_start(Context *cx, void *argument)
{
    Portal *portal = argument;
    portal->session->tick++;
    while (portal->compiled->statement->kind == STATEMENT_EXECUTE) {
        if (!context_check(cx) || !catch_up(cx, portal))
            return false;
        Compiled *named = execute_resolve(cx, portal->compiled->statement, &portal->parameters);
        if (!named || !require_same_shape(cx, &portal->shape, &named->shape))
            return false;
        portal->compiled = named;
        if (!named->statement)
            return fail(cx, SQLSTATE_INVALID_SQL_STATEMENT_NAME, "the prepared statement is empty");
    }
    const Statement *statement = portal->compiled->statement;
    if (statement->kind == STATEMENT_COPY)
        return run_copy(cx, portal);
    if (statement->kind == STATEMENT_QUERY)
        return runnable_has_effects(portal->compiled->runnable) ? block_retrying(cx, run_write, portal)
                                                                : start_select(cx, portal);
    return statement_rule(statement)->flags & RUNS_ONCE ? run_command(cx, portal)
                                                        : block_retrying(cx, run_command, portal);
}

void portal_execute(Portal *portal, uint64_t row_limit, const RowEncoder *encoder)
{
    Session *session = portal->session;
    portal->row_limit = row_limit;
    portal->sent = 0;
    portal->encoder = encoder;
    if (!portal->from_simple_query && (portal->state != PORTAL_READY || portal->tick != session->tick))
        session_begin_statement(session);
    session_point_errors_at(session, portal->compiled->script);
    activity_statement(session, portal->compiled->script);
}

typedef struct Step {
    Portal *portal;
    PortalStep answer;
    Batch *batch;
} Step;

static bool encode_here(Context *cx, Portal *portal, Batch **batch)
{
    if (!portal->encoding)
        portal->encoding = arena_child(&portal->arena);
    arena_reset(portal->encoding);
    cx->arena = portal->encoding;
    *batch = portal->encoder->encode(portal->encoder, cx, batch_slice(cx->arena, *batch, 0, (*batch)->count));
    cx->arena = &portal->arena;
    return *batch != NULL;
}

static bool next_rows(Context *cx, Step *step)
{
    Portal *portal = step->portal;
    if (portal->row_limit && portal->sent == portal->row_limit) {
        step->answer = STEP_SUSPENDED;
        return true;
    }
    if (!context_check(cx) ||
        !cursor_next(&portal->cursor, portal->row_limit ? portal->row_limit - portal->sent : UINT64_MAX, &step->batch))
        return false;
    if (!step->batch)
        return true;
    step->answer = STEP_ROWS;
    portal->sent += step->batch->count;
    return !portal->encoder || portal->encoded_by_workers || encode_here(cx, portal, &step->batch);
}

static bool next_copy_data(Context *cx, Step *step)
{
    Portal *portal = step->portal;
    if (!copy_next_output(cx, portal->copy, &step->batch, &portal->sent))
        return false;
    if (step->batch) {
        step->answer = STEP_COPY_DATA;
    } else {
        portal->tag = counted(portal, "COPY", portal->sent);
        portal->state = PORTAL_DONE;
    }
    return true;
}

/* Leaves the answer at STEP_DONE when there is nothing more. */
static bool advance(Context *cx, Step *step)
{
    Portal *portal = step->portal;
    switch (portal->state) {
    case PORTAL_READY:
        if (!portal_start(cx, portal))
            return false;
        if (portal->state == PORTAL_COPY_IN || portal->state == PORTAL_COPY_OUT)
            step->answer = portal->state == PORTAL_COPY_IN ? STEP_COPY_IN : STEP_COPY_OUT;
        return portal->state != PORTAL_ROWS || next_rows(cx, step);
    case PORTAL_ROWS:
        return next_rows(cx, step);
    case PORTAL_COPY_IN:
        return copy_end_input(cx, portal->copy) && block_retrying(cx, finish_copy_in, portal);
    case PORTAL_COPY_OUT:
        return next_copy_data(cx, step);
    default:
        return fail(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "portal \"%s\" cannot be run", portal->name);
    }
}

static bool take_step(Context *cx, void *argument)
{
    Step *step = argument;
    Portal *portal = step->portal;
    Session *session = portal->session;
    const Statement *statement = portal->compiled->statement;
    bool resumes = session->parked;
    if (!statement)
        step->answer = STEP_EMPTY;
    else if (!resumes && (!block_admit(cx, statement) || !advance(cx, step)))
        return false;
    if (step->answer != STEP_DONE && step->answer != STEP_EMPTY)
        return true;
    bool ends_query = portal->from_simple_query && session->next_statement >= session->script->statements.count;
    if ((resumes || (ends_query && session->block == BLOCK_IMPLICIT && !session->parked)) && !block_commit(cx, true))
        return false;
    if (session->parked)
        step->answer = STEP_PARKED;
    else if (statement)
        activity_log_if_slow(session, cx, statement);
    return true;
}

PortalStep portal_next(Portal *portal, Batch **batch)
{
    Step step = {portal, STEP_DONE};
    if (!portal_enter(NULL, portal, take_step, &step)) {
        session_fail(portal->session, &portal->cx);
        return STEP_FAILED;
    }
    if (step.answer == STEP_DONE && portal->tag_counts_rows)
        counted(portal, portal->tag, portal->sent);
    *batch = step.batch;
    return step.answer;
}

const char *portal_tag(const Portal *portal)
{
    return portal->tag_counts_rows ? portal->counted_tag : portal->tag;
}

CopyShape portal_copy_shape(const Portal *portal)
{
    const CopyOptions *options = copy_options(portal->copy);
    return (CopyShape){options->format == COPY_BINARY, options->columns.count};
}

typedef struct Feed {
    Copy *copy;
    Text data;
    Batch *rows; /* instead */
} Feed;

static bool feed(Context *cx, void *argument)
{
    const Feed *fed = argument;
    if (fed->rows)
        copy_add_rows(cx, fed->copy, fed->rows);
    return context_check(cx) && (fed->rows || copy_feed(cx, fed->copy, fed->data));
}

static bool give(Portal *portal, Feed given)
{
    bool fed = portal_enter(NULL, portal, feed, &given);
    if (!fed)
        session_fail(portal->session, &portal->cx);
    return fed;
}

bool portal_copy_data(Portal *portal, Text data)
{
    return give(portal, (Feed){portal->copy, data});
}

bool portal_copy_batch(Portal *portal, Batch *rows)
{
    return give(portal, (Feed){portal->copy, .rows = rows});
}
