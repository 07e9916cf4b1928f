#include "engine/session/compiled.h"
#include "engine/base/hash.h"
#include "engine/parser/parser.h"
#include "engine/session/portal.h"

static void destroy_script(Shared *object)
{
    arena_free(&((Script *)object)->arena);
    shared_free(object);
}

Script *script_create(Context *cx, Text sql)
{
    Script *script = shared_create(cx->arena, sizeof(Script), destroy_script);
    script->text = (Text){text_string(&script->arena, sql), sql.length};
    return script;
}

bool script_parse(Context *cx, Script *script)
{
    Context parsing = context_fork(cx, &script->arena);
    parsing.home = cx->home;
    bool parsed = parse_script(&parsing, script->text, &script->statements);
    cx->error = parsing.error;
    return parsed;
}

uint64_t session_environment(const Session *session)
{
    return session->settings.current->fingerprint + (session->has_temporary_schema || session->services.functions.count
                                                         ? hash_int((uint64_t)session->services.session_id)
                                                         : 0);
}

void compiled_destroy(Compiled *compiled)
{
    if (compiled) {
        arena_free(&compiled->arena);
        shared_free(&compiled->shared);
    }
}

static void retire(Shared *object)
{
    Compiled *compiled = (Compiled *)object;
    compiled_destroy(compiled->pool ? plan_pool_give(compiled->pool, compiled) : compiled);
}

static ResultShape shape_of_plan(Context *cx, const Plan *plan)
{
    ResultColumn *columns = NEW_ARRAY(cx->arena, ResultColumn, plan->output.count);
    for (size_t i = 0; i < plan->output.count; i++) {
        const Expr *output = plan->output.items[i];
        Attribute source = output->column;
        const CatalogEntry *table = source.table ? catalog_get(cx, source.table) : NULL;
        if (table && entry_is_stored(table) && source.number > 0)
            source.number = (int16_t)table->columns.items[source.number - 1].number;
        columns[i] = (ResultColumn){source.name, output->type, output->typmod, source.table, source.number};
    }
    return (ResultShape){true, plan->output.count, columns};
}

static ResultShape shape_of_fields(Context *cx, FieldList fields)
{
    ResultColumn *columns = NEW_ARRAY(cx->arena, ResultColumn, fields.count);
    for (size_t i = 0; i < fields.count; i++)
        columns[i] = (ResultColumn){fields.items[i].name, fields.items[i].type, fields.items[i].typmod};
    return (ResultShape){true, fields.count, columns};
}

/* The query inside a statement that may have parameters. */
static const Plan *inner_query(const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_QUERY:
        return statement->query;
    case STATEMENT_EXPLAIN:
        return inner_query(statement->explain.statement);
    case STATEMENT_DECLARE:
        return inner_query(statement->declare.statement);
    case STATEMENT_CREATE_TABLE:
        return statement->relation.query.plan;
    default:
        return NULL;
    }
}

static bool analyze_statement(Context *cx, Compiled *compiled)
{
    const Statement *statement = compiled->statement;
    const Plan *query = inner_query(statement);
    bool runs_query = statement->kind == STATEMENT_QUERY;
    if (query && (runs_query || (compiled->infers && statement->parameter_count > 0))) {
        Runnable *runnable = runnable_analyze(cx, query, compiled->declared, compiled->infers);
        if (!runnable)
            return false;
        compiled->parameters = runnable->analysis.parameters;
        compiled->runnable = runs_query ? runnable : NULL;
        compiled->reads_files = runnable->analysis.names_files;
        FOR_EACH (use, runnable->analysis.uses)
            compiled->reads_files |= use->relation->kind == ENTRY_FILE_TABLE;
        if (runs_query && runnable->result)
            compiled->shape = shape_of_plan(cx, runnable->result->analyzed);
    }
    if (statement->kind == STATEMENT_EXECUTE || statement->kind == STATEMENT_FETCH)
        return borrowed_shape(cx, statement, &compiled->shape);
    const StatementRule *rule = statement_rule(statement);
    FieldList columns = {0};
    if (rule->columns && !rule->columns(cx, statement, &columns))
        return false;
    if (rule->columns)
        compiled->shape = shape_of_fields(cx, columns);
    return true;
}

static bool analyze_guarded(Context *cx, void *argument)
{
    Compiled *compiled = argument;
    cx->last_id = NEW(cx->arena, uint32_t);
    shared_hold(cx->arena, compiled->script);
    shared_hold(cx->arena, compiled->catalog);
    compiled->declared.items =
        arena_copy(cx->arena, compiled->declared.items, compiled->declared.count * sizeof(Type *));
    compiled->parameters = compiled->declared;
    if (compiled->statement && !analyze_statement(cx, compiled))
        return false;
    for (size_t i = 0; i < compiled->parameters.count; i++)
        if (!compiled->parameters.items[i])
            return fail(cx, SQLSTATE_INDETERMINATE_DATATYPE, "could not determine data type of parameter $%zu", i + 1);
    return true;
}

/* A literal such as 'now' or 'today' is read during analysis, and means something else the next time. */
static bool may_name_the_present(Text sql)
{
    static const char *const words[] = {"now", "today", "tomorrow", "yesterday"};
    const char *literals = strpbrk(sql.data, "'$");
    for (size_t i = 0; literals && i < COUNT_OF(words); i++)
        if (strcasestr(literals, words[i]))
            return true;
    return false;
}

static bool may_be_pooled(const Session *session, const Compiled *compiled)
{
    const Script *script = compiled->script;
    return script->statements.count == 1 && compiled->statement == script->statements.items[0] &&
           (compiled->statement->kind == STATEMENT_QUERY || compiled->statement->kind == STATEMENT_TRANSACTION) &&
           !compiled->reads_files && !session->noticed && !may_name_the_present(script->text);
}

Compiled *compile(Context *cx, Script *script, const Statement *statement, TypeList declared, bool infers)
{
    Session *session = session_of(cx);
    Compiled *compiled = shared_create(cx->arena, sizeof(Compiled), retire);
    compiled->script = script;
    compiled->statement = statement;
    compiled->declared = declared;
    compiled->infers = infers;
    compiled->catalog = cx->transaction->work.view->catalog;
    compiled->user = session->services.current_user;
    compiled->environment = session_environment(session);
    compiled->tick = session->tick;
    Context analysis = context_fork(cx, &compiled->arena);
    if (!context_guard(&analysis, analyze_guarded, compiled))
        return error_store(cx, &analysis.error) ? compiled : NULL;
    if (may_be_pooled(session, compiled)) {
        compiled->pool = session->database->plans;
        compiled->hash = plan_pool_hash(script->text, compiled->environment);
    }
    return compiled;
}

static bool files_are_unchanged(Context *cx, const Runnable *runnable)
{
    return runnable && !runnable->analysis.names_files && !runnable_has_effects(runnable) &&
           cache_plan_is_current(cx, runnable->source->analyzed);
}

static bool is_current(Context *cx, Compiled *compiled)
{
    const Session *session = session_of(cx);
    if (compiled->catalog != cx->transaction->work.view->catalog || compiled->user != session->services.current_user ||
        compiled->environment != session_environment(session))
        return false;
    if (!compiled->statement || compiled->tick == session->tick)
        return true;
    return compiled->statement->kind != STATEMENT_EXECUTE && compiled->statement->kind != STATEMENT_FETCH &&
           (!compiled->reads_files || files_are_unchanged(cx, compiled->runnable));
}

bool require_same_shape(Context *cx, const ResultShape *a, const ResultShape *b)
{
    bool same = a->has_rows == b->has_rows && a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->columns[i].type->oid == b->columns[i].type->oid && a->columns[i].typmod == b->columns[i].typmod &&
               strcmp(a->columns[i].name, b->columns[i].name) == 0;
    return same || fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cached plan must not change result type");
}

Compiled *compiled_current(Context *cx, Compiled *compiled)
{
    if (is_current(cx, compiled))
        return compiled;
    Compiled *fresh = compile(cx, compiled->script, compiled->statement, compiled->parameters, compiled->infers);
    bool is_query = compiled->statement && compiled->statement->kind == STATEMENT_QUERY;
    return fresh && (!is_query || require_same_shape(cx, &compiled->shape, &fresh->shape)) ? fresh : NULL;
}
