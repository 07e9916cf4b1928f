#include "engine/execution/execution.h"
#include "engine/execution/admission.h"
#include "engine/execution/explain.h"
#include "engine/execution/operators.h"
#include "engine/execution/stream.h"

struct Execution {
    const Physical *plan;
    const RowEncoder *encoder;
    Arena *arena;
    Scope scope;
    Stream *stream;
};

Execution *execution_start(Context *cx, const Physical *plan, const ExecutionOptions *options)
{
    Execution *execution = MAKE(cx->arena, Execution, plan, options->encoder);
    execution->scope = (Scope){options->parameters, .lasting = arena_child(cx->arena)};
    execution->arena = arena_child(cx->arena); /* made last, so freed first */
    if (options->measure)
        execution->scope.measures = MAKE(cx->arena, Measures, NEW_ARRAY(cx->arena, Measure, plan->number + 1));
    return execution;
}

bool execution_next(Execution *execution, Context *cx, Batch **batch)
{
    if (!execution->stream) {
        Context opening = context_fork(cx, execution->arena);
        if (turn_take(&opening, execution->plan, &execution->scope.turn))
            execution->stream = stream_open(&opening, &execution->scope, execution->plan, execution->encoder);
        if (!execution->stream)
            return error_store(cx, &opening.error);
    }
    bool succeeded = stream_next(execution->stream, cx, batch);
    if (!succeeded || !*batch)
        turn_wind_down(execution->scope.turn);
    return succeeded;
}

typedef struct CallerSink {
    Sink base;
    RowSink *caller;
} CallerSink;

static bool pass_to_caller(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    RowSink *caller = ((CallerSink *)sink)->caller;
    return caller->consume(caller, cx, batch, morsel);
}

bool execution_drain(Execution *execution, Context *cx, RowSink *sink)
{
    CallerSink passing = {{{pass_to_caller}}, sink};
    Context draining = context_fork(cx, execution->arena);
    bool drained = turn_take(&draining, execution->plan, &execution->scope.turn) &&
                   pipeline_drain(&draining, &execution->scope, execution->plan, &passing.base);
    turn_wind_down(execution->scope.turn);
    return drained || error_store(cx, &draining.error);
}

const OperatorReport *physical_report(Context *cx, const Physical *plan, const Execution *execution)
{
    stack_check();
    Buffer details = {cx->arena}, programs = {cx->arena};
    if (plan->op->describe)
        plan->op->describe(cx, plan, &details);
    for (size_t i = 0; i < plan->code.count; i++)
        if (plan->code.items[i]->program)
            program_print(cx, plan->code.items[i]->program, &programs);

    OperatorReport *report =
        MAKE(cx->arena, OperatorReport, plan->op->name, buffer_string(&details), .programs = buffer_string(&programs),
             .estimated_rows = plan->rows, .cost = plan->cost);
    const Relation *relation = plan->op == &scan_operator ? ((const ScanNode *)plan)->relation : NULL;
    if (relation && relation->kind->is_remote)
        report->name = relation->kind->name;
    else if (relation)
        report->relation = relation->name;
    if (execution && execution->scope.measures) {
        const Measure *measure = &execution->scope.measures->operators[plan->number];
        report->measured = true;
        report->rows = measure->rows;
        report->loops = measure->loops;
        report->milliseconds = (double)measure->nanoseconds / 1e6;
    }
    for (size_t i = 0; i < plan->children.count; i++)
        list_push(cx->arena, &report->children, physical_report(cx, plan->children.items[i], execution));
    for (size_t i = 0; i < plan->subqueries.count; i++)
        list_push(cx->arena, &report->children, physical_report(cx, plan->subqueries.items[i].plan, execution));
    return report;
}
