#include "engine/execution/scope.h"
#include "engine/base/parallel.h"
#include "engine/execution/stream.h"

typedef struct Binding {
    const struct Binding *outer;
    uintptr_t key;
    const void *value;
} Binding;

const Scope *scope_bind(Context *cx, const Scope *scope, uintptr_t key, const void *value)
{
    Scope *inner = arena_copy(cx->arena, scope, sizeof(*scope));
    inner->bindings = MAKE(cx->arena, Binding, scope->bindings, key, value);
    return inner;
}

const void *scope_find(const Scope *scope, uintptr_t key)
{
    for (const Binding *binding = scope->bindings; binding; binding = binding->outer)
        if (binding->key == key)
            return binding->value;
    return NULL;
}

const Scope *scope_for_round(Context *cx, const Scope *scope)
{
    Scope *round = arena_copy(cx->arena, scope, sizeof(*scope));
    round->lasting = arena_child(cx->arena);
    return round;
}

struct Machine {
    BoundProgram *program;
    Evaluator *lanes[];
};

static bool read_subquery(Context *cx, const Scope *scope, SubqueryKind kind, const Physical *plan, Datum *result)
{
    Stream *stream = stream_open(cx, scope, plan, NULL);
    Batch *batch;
    if (!stream || !stream_next(stream, cx, &batch))
        return false;
    if (kind == SUBQUERY_EXISTS || !batch) {
        *result = kind == SUBQUERY_EXISTS ? (Datum){value_int(batch != NULL)} : DATUM_NULL;
        return true;
    }
    const Vector *column = batch_column(batch, 0);
    *result = vector_datum(column, 0);
    result->value = value_copy(scope->lasting, column->type, result->value);
    if (batch->count == 1 && !stream_next(stream, cx, &batch))
        return false;
    return !batch ||
           fail(cx, SQLSTATE_CARDINALITY_VIOLATION, "more than one row returned by a subquery used as an expression");
}

/* An error is kept for the first row that needs the value: no row may. */
static External run_subquery(Context *cx, const Scope *scope, const Physical *owner, const Expr *expr)
{
    const Subquery *subquery = owner->subqueries.items;
    while (subquery->logical != expr->subquery.plan)
        subquery++;
    External external = {DATUM_NULL};
    Context inner = context_fork(cx, arena_child(cx->arena));
    if (!read_subquery(&inner, scope, expr->subquery.kind, subquery->plan, &external.datum)) {
        Context keeper = context_fork(cx, scope->lasting);
        error_store(&keeper, &inner.error);
        external.error = arena_copy(scope->lasting, &keeper.error, sizeof(Error));
    }
    arena_free(inner.home);
    return external;
}

static External find_external(Context *cx, const Scope *scope, const Physical *owner, const Expr *expr)
{
    static const Error unbound = {SQLSTATE_INTERNAL_ERROR, "an expression reads a column that its plan does not have"};
    if (expr->kind == EXPR_PARAMETER)
        return (External){scope->parameters[expr->parameter]};
    if (expr->kind == EXPR_SUBQUERY)
        return run_subquery(cx, scope, owner, expr);
    const Datum *outer = scope_find(scope, expr->column.id);
    return outer ? (External){*outer} : (External){DATUM_NULL, &unbound};
}

Machine *machine_open(Context *cx, const Scope *scope, const Code *code)
{
    if (!code)
        return NULL;
    ExprList wanted = program_externals(code->program);
    External *externals = NEW_ARRAY(scope->lasting, External, wanted.count);
    for (size_t i = 0; i < wanted.count; i++)
        externals[i] = find_external(cx, scope, code->owner, wanted.items[i]);
    Machine *machine = arena_zeroed(cx->arena, sizeof(Machine) + parallel_width(cx) * sizeof(Evaluator *));
    Context lasting = context_fork(cx, scope->lasting);
    machine->program = program_bind(&lasting, code->program, externals);
    return machine;
}

static Evaluator *lane_evaluator(Machine *machine, Context *cx)
{
    if (UNLIKELY(!machine->lanes[cx->lane])) {
        Context home = context_fork(cx, cx->home);
        machine->lanes[cx->lane] = evaluator_create(&home, machine->program);
    }
    return machine->lanes[cx->lane];
}

Batch *machine_project(Machine *machine, Context *cx, Batch *input)
{
    return evaluator_project(lane_evaluator(machine, cx), cx, input);
}

bool machine_filter(Machine *machine, Context *cx, Batch *input, uint64_t *mask)
{
    return evaluator_filter(lane_evaluator(machine, cx), cx, input, mask);
}

Batch *code_evaluate(Context *cx, const Scope *scope, const Code *code)
{
    return machine_project(machine_open(cx, scope, code), cx, batch_create(cx->arena, 1, 0));
}
