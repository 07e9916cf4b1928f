#include "engine/commands/function_calls.h"
#include "engine/parser/parser.h"
#include "engine/storage/transaction.h"

bool function_prepare(Context *cx, const CatalogEntry *function, TypeList arguments, RunnableList *body)
{
    StatementList statements;
    if (!parse_script(cx, text_of(function->function.body), &statements))
        return false;
    if (!statements.count && function->function.result != &type_void)
        return fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, "the body of function \"%s\" is empty", function->name);
    FOR_EACH (statement, statements) {
        if (statement->kind != STATEMENT_QUERY)
            return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "a SQL function may hold only queries and writes");
        bool yields = body->count + 1 == statements.count && function->function.result != &type_void;
        Runnable *runnable = runnable_analyze_with(
            cx, statement->query, (Analysis){.parameters = arguments, .function = function, .yields_result = yields});
        if (!runnable)
            return false;
        list_push(cx->arena, body, runnable);
    }
    return true;
}

/* A volatile function sees what the transaction has written so far; any other, what its caller sees. */
static bool run_body(Context *cx, const CatalogEntry *function, RunnableList body, const Datum *arguments,
                     Datum *result)
{
    Transaction *transaction = cx->transaction;
    bool is_volatile = function->function.volatility == 'v';
    FOR_EACH (statement, body) {
        Spool spool = {cx->arena};
        BatchList rows;
        if (!is_volatile && statement->writers.count)
            return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "writing is not allowed in a non-volatile function");
        if (is_volatile)
            transaction->reading = shared_hold(cx->arena, transaction->work.view);
        if (!runnable_run(cx, statement, arguments, &spool, &(uint64_t){0}) || !spool_load(&spool, cx, &rows))
            return false;
        FOR_EACH (batch, rows)
            if (statement->analysis.yields_result && batch->count)
                *result = vector_datum(batch_column(batch, 0), 0);
    }
    return true;
}

typedef struct Invocation {
    Call *call;
    const Value *args;
    Value *result;
} Invocation;

static bool invoke(Context *cx, void *argument)
{
    const Invocation *invocation = argument;
    Call *call = invocation->call;
    const CatalogEntry *function = call->function->data;
    if (!call->memo) {
        Context lasting = context_fork(cx, call->memo_arena);
        RunnableList *body = NEW(call->memo_arena, RunnableList);
        if (!function_prepare(&lasting, function, (TypeList){(const Type **)call->types, call->count}, body))
            return error_store(cx, &lasting.error);
        call->memo = body;
    }
    Datum *arguments = NEW_ARRAY(cx->arena, Datum, call->count), result = DATUM_NULL;
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = call->nulls[i] ? DATUM_NULL : (Datum){invocation->args[i]};
    if (!run_body(cx, function, *(RunnableList *)call->memo, arguments, &result))
        return false;
    *invocation->result = value_copy(call->cx->arena, call->result_type, result.value);
    call->returns_null = result.is_null;
    return true;
}

bool function_call(Call *call, const Value *args, Value *result)
{
    Context scratch = context_fork(call->cx, arena_child(call->cx->arena));
    scratch.last_id = &(uint32_t){0};
    const Snapshot *callers = scratch.transaction->reading;
    stack_check();
    context_will_wait(&scratch);
    bool succeeded = context_check(&scratch) && context_guard(&scratch, invoke, &(Invocation){call, args, result});
    scratch.transaction->reading = callers;
    scratch.error.position = 0;
    succeeded = succeeded || error_store(call->cx, &scratch.error);
    arena_free(scratch.arena);
    return succeeded;
}
