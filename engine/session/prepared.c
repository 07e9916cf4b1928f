/* Prepared statements, whether made by Parse or by PREPARE. */
#include "engine/catalog/catalog.h"
#include "engine/catalog/domains.h"
#include "engine/codegen/program.h"
#include "engine/session/portal.h"
#include <search.h>
#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static Prepared *prepared_find(Session *session, const char *name)
{
    char **found = tfind(name, &session->prepared_names, compare_names);
    return found ? CONTAINER_OF(*found, Prepared, name) : NULL;
}

Prepared *prepared_require(Context *cx, const char *name)
{
    Prepared *prepared = prepared_find(session_of(cx), name);
    if (!prepared && !*name)
        return fail_null(cx, SQLSTATE_INVALID_SQL_STATEMENT_NAME, "unnamed prepared statement does not exist");
    return prepared
               ? prepared
               : fail_null(cx, SQLSTATE_INVALID_SQL_STATEMENT_NAME, "prepared statement \"%s\" does not exist", name);
}

void session_close_prepared(Session *session, const char *name)
{
    Prepared *prepared = prepared_find(session, name);
    if (prepared) {
        tdelete(name, &session->prepared_names, compare_names);
        *(prepared->previous ? &prepared->previous->next : &session->prepared) = prepared->next;
        if (prepared->next)
            prepared->next->previous = prepared->previous;
        shared_release(prepared->compiled);
        free(prepared);
    }
}

void prepared_close_all(Session *session)
{
    while (session->prepared)
        session_close_prepared(session, session->prepared->name);
}

static bool add(Context *cx, const char *name, Compiled *compiled, bool from_sql)
{
    Session *session = session_of(cx);
    if (*name && prepared_find(session, name))
        return fail(cx, SQLSTATE_DUPLICATE_PREPARED_STATEMENT, "prepared statement \"%s\" already exists", name);
    size_t name_size = strlen(name) + 1;
    Prepared *prepared = malloc(sizeof(Prepared) + name_size);
    if (!prepared)
        unwind_out_of_memory(sizeof(Prepared) + name_size);
    *prepared = (Prepared){NULL, session->prepared, NULL, session->services.statement_start, from_sql};
    if (!tsearch(memcpy(prepared->name, name, name_size), &session->prepared_names, compare_names)) {
        free(prepared);
        unwind_out_of_memory(0);
    }
    prepared->compiled = shared_retain(compiled);
    if (prepared->next)
        prepared->next->previous = prepared;
    session->prepared = prepared;
    return true;
}

Compiled *prepared_current(Context *cx, Prepared *prepared)
{
    Compiled *current = compiled_current(cx, prepared->compiled);
    if (current && current != prepared->compiled) {
        shared_release(prepared->compiled);
        prepared->compiled = shared_retain(current);
    }
    return current;
}

typedef struct Parse {
    const char *name;
    Text sql;
    const Oid *types;
    size_t type_count;
} Parse;

static Compiled *compile_text(Context *cx, Text sql, TypeList declared)
{
    Script *script = script_create(cx, sql);
    session_point_errors_at(session_of(cx), script);
    if (!script_parse(cx, script))
        return NULL;
    if (script->statements.count > 1)
        return fail_null(cx, SQLSTATE_SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
    const Statement *statement = script->statements.count ? script->statements.items[0] : NULL;
    return block_admit(cx, statement) ? compile(cx, script, statement, declared, true) : NULL;
}

static bool prepare(Context *cx, void *argument)
{
    const Parse *parse = argument;
    Session *session = session_of(cx);
    if (!*parse->name)
        session_close_prepared(session, "");
    session_begin_statement(session);
    block_refresh(cx);
    TypeList declared = {NEW_ARRAY(cx->arena, const Type *, parse->type_count), parse->type_count};
    for (size_t i = 0; i < declared.count; i++) {
        if (!parse->types[i] || parse->types[i] == type_unknown.oid)
            continue;
        const Type *type = catalog_type(cx, parse->types[i]);
        declared.items[i] = type ? field_declared_as(cx, type).type : NULL;
        if (!declared.items[i])
            return fail(cx, SQLSTATE_UNDEFINED_OBJECT, "type with OID %u does not exist", parse->types[i]);
    }
    Compiled *compiled = plan_pool_take(cx, parse->sql, declared, true);
    if (compiled && !block_admit(cx, compiled->statement))
        return false;
    compiled = compiled ? compiled : compile_text(cx, parse->sql, declared);
    return compiled && add(cx, parse->name, compiled, false);
}

bool session_prepare(Session *session, const char *name, Text sql, const Oid *types, size_t type_count)
{
    return session_call(session, prepare, &(Parse){name, sql, types, type_count});
}

typedef struct Lookup {
    const char *name;
    Prepared *found;
} Lookup;

static bool find_current(Context *cx, void *argument)
{
    Lookup *lookup = argument;
    lookup->found = prepared_require(cx, lookup->name);
    if (!lookup->found)
        return false;
    Compiled *compiled = lookup->found->compiled;
    session_point_errors_at(session_of(cx), compiled->script);
    block_refresh(cx);
    return !compiled->shape.has_rows || (block_admit(cx, compiled->statement) && prepared_current(cx, lookup->found));
}

Prepared *session_find_prepared(Session *session, const char *name)
{
    Lookup lookup = {name};
    return session_call(session, find_current, &lookup) ? lookup.found : NULL;
}

const Type *const *prepared_parameters(const Prepared *prepared, size_t *count)
{
    *count = prepared->compiled->parameters.count;
    return prepared->compiled->parameters.items;
}

const ResultShape *prepared_shape(const Prepared *prepared)
{
    return &prepared->compiled->shape;
}

bool command_prepare(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    TypeList declared = {0};
    FOR_EACH (name, statement->prepare.types) {
        Field field = {0};
        if (!analyze_type_name(cx, &(Analysis){0}, name, &field))
            return false;
        list_push(cx->arena, &declared, field.type == &type_unknown ? NULL : field.type);
    }
    Compiled *compiled = compile(cx, session_of(cx)->error_script, statement->prepare.statement, declared, true);
    return compiled && add(cx, statement->prepare.name, compiled, true);
}

bool command_deallocate(Context *cx, Command *command)
{
    const char *name = command->statement->name;
    if (name && !prepared_require(cx, name))
        return false;
    if (name) {
        session_close_prepared(session_of(cx), name);
    } else {
        prepared_close_all(session_of(cx));
        command->tag = "DEALLOCATE ALL";
    }
    return true;
}

/* Positions in the prepared statement's text would mislead. */
static Compiled *named_statement(Context *cx, const char *name)
{
    Prepared *prepared = prepared_require(cx, name);
    Compiled *compiled = prepared ? prepared_current(cx, prepared) : NULL;
    cx->error.position = 0;
    return shared_hold(cx->arena, compiled);
}

Compiled *execute_resolve(Context *cx, const Statement *execute, const Datum **arguments)
{
    Compiled *compiled = named_statement(cx, execute->execute.name);
    if (!compiled)
        return NULL;
    size_t count = compiled->parameters.count;
    if (count > 0 && execute->execute.args.count != count) {
        error_store(
            cx, &(Error){SQLSTATE_SYNTAX_ERROR,
                         format(cx, "wrong number of parameters for prepared statement \"%s\"", execute->execute.name),
                         format(cx, "Expected %zu parameters but got %zu.", count, execute->execute.args.count)});
        return NULL;
    }
    Datum *values = NEW_ARRAY(cx->arena, Datum, count);
    for (size_t i = 0; i < count; i++) {
        Field target = {format(cx, "$%zu", i + 1), compiled->parameters.items[i], NO_TYPMOD};
        const Expr *value = analyze_expression(
            cx, &(Analysis){0}, &(Standalone){STANDALONE_ARGUMENT, .target = &target}, execute->execute.args.items[i]);
        if (!value || !expr_evaluate(cx, value, &values[i]))
            return NULL;
    }
    *arguments = values;
    return compiled;
}

static void copy_shape(Context *cx, const ResultShape *model, ResultShape *shape)
{
    ResultColumn *columns = arena_copy(cx->arena, model->columns, model->count * sizeof(ResultColumn));
    for (size_t i = 0; i < model->count; i++)
        columns[i].name = arena_string(cx->arena, columns[i].name);
    *shape = (ResultShape){model->has_rows, model->count, columns};
    if (model->binary)
        shape->binary = arena_copy(cx->arena, model->binary, model->count);
}

/* A name that is unknown now fails when the statement runs. */
bool borrowed_shape(Context *cx, const Statement *statement, ResultShape *shape)
{
    Session *session = session_of(cx);
    if (statement->kind == STATEMENT_FETCH) {
        const Portal *cursor = statement->fetch.move ? NULL : portal_find(session, statement->fetch.name);
        if (cursor)
            copy_shape(cx, &cursor->shape, shape);
    } else if (prepared_find(session, statement->execute.name)) {
        stack_check();
        const Compiled *compiled = named_statement(cx, statement->execute.name);
        if (!compiled)
            return false;
        copy_shape(cx, &compiled->shape, shape);
    }
    return true;
}

StatementReports prepared_list(Context *cx)
{
    StatementReports reports = {0};
    for (const Prepared *prepared = session_of(cx)->prepared; prepared; prepared = prepared->next) {
        const Compiled *compiled = shared_hold(cx->arena, prepared->compiled);
        const Type **results = NEW_ARRAY(cx->arena, const Type *, compiled->shape.count);
        for (size_t i = 0; i < compiled->shape.count; i++)
            results[i] = compiled->shape.columns[i].type;
        if (*prepared->name)
            list_push(cx->arena, &reports,
                      (StatementReport){arena_string(cx->arena, prepared->name), compiled->script->text.data,
                                        prepared->created, compiled->parameters.items,
                                        compiled->shape.has_rows ? results : NULL, compiled->parameters.count,
                                        compiled->shape.count, prepared->from_sql});
    }
    return reports;
}
