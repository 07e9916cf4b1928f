/* EXPLAIN: a query's stages, printed. */
#include "engine/base/cpu.h"
#include "engine/commands/explain_output.h"
#include "engine/commands/runnable.h"
#include "engine/optimizer/estimate.h"
#include <strings.h>

typedef struct Explain {
    bool analyze, extended, cost, codegen, verbose, generic;
    PlanOutput output;
    Buffer out;
} Explain;

static bool read_format(Context *cx, const StatementOption *option, ExplainFormat *format)
{
    static const char *const names[] = {"text", "json", "xml"};
    for (size_t i = 0; option->value && i < COUNT_OF(names); i++) {
        if (strcasecmp(option->value, names[i]) == 0) {
            *format = (ExplainFormat)i;
            return true;
        }
    }
    bool is_yaml = option->value && strcasecmp(option->value, "yaml") == 0;
    return fail_at(cx, is_yaml ? SQLSTATE_FEATURE_NOT_SUPPORTED : SQLSTATE_INVALID_PARAMETER_VALUE, option->position,
                   "the FORMAT of EXPLAIN must be TEXT, JSON or XML");
}

static bool read_options(Context *cx, StatementOptions options, Explain *explain)
{
    bool of_postgres; /* counts of pages and WAL, of which there are none to show */
    *explain = (Explain){.output.timing = true, .out = {cx->arena}};
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {
        {"analyze", &explain->analyze},      {"analyse", &explain->analyze},
        {"extended", &explain->extended},    {"cost", &explain->cost},
        {"codegen", &explain->codegen},      {"verbose", &explain->verbose},
        {"generic_plan", &explain->generic}, {"costs", &explain->output.costs},
        {"timing", &explain->output.timing}, {"summary", &explain->output.summary},
        {"buffers", &of_postgres},           {"wal", &of_postgres},
        {"settings", &of_postgres},          {"memory", &of_postgres},
    };
    for (const StatementOption *option = options.items; option < options.items + options.count; option++) {
        size_t i = 0;
        while (i < COUNT_OF(flags) && strcmp(option->name, flags[i].name) != 0)
            i++;
        if (i == COUNT_OF(flags) && strcmp(option->name, "format") != 0)
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "unrecognized EXPLAIN option \"%s\"",
                           option->name);
        if (i < COUNT_OF(flags) ? !option_bool(cx, option, flags[i].flag)
                                : !read_format(cx, option, &explain->output.format))
            return false;
    }
    if (explain->analyze && explain->generic)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE,
                    "EXPLAIN options ANALYZE and GENERIC_PLAN cannot be used together");
    if (!option_find(options, "costs"))
        explain->output.costs =
            explain->cost || explain->verbose || explain->analyze || explain->output.format != EXPLAIN_TEXT;
    if (!option_find(options, "summary"))
        explain->output.summary = explain->analyze;
    explain->output.programs = explain->codegen;
    return true;
}

bool explain_columns(Context *cx, const Statement *statement, FieldList *columns)
{
    Explain explain;
    if (!read_options(cx, statement->explain.options, &explain))
        return false;
    list_push(cx->arena, columns,
              (Field){"QUERY PLAN", explain.output.format == EXPLAIN_JSON ? &type_json : &type_text, NO_TYPMOD});
    return true;
}

static void heading(Explain *explain, const char *title)
{
    if (explain->output.format == EXPLAIN_TEXT)
        buffer_printf(&explain->out, "%s== %s ==\n", explain->out.length ? "\n" : "", title);
}

static void add_estimate(Context *cx, const Plan *node, Buffer *out, void *estimator)
{
    buffer_printf(out, ", Statistics(rowCount=%.0f)", estimate_rows(estimator, node));
}

static void print_analyzed(Context *cx, Explain *explain, const Plan *plan)
{
    for (size_t i = 0; i < plan->output.count; i++) {
        const Expr *column = plan->output.items[i];
        buffer_printf(&explain->out, "%s%s: %s", i ? ", " : "", column->column.name,
                      type_display_name(cx, column->type, column->typmod));
    }
    buffer_add_char(&explain->out, '\n');
    plan_print(cx, plan, &explain->out);
}

static bool discard(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    return true;
}

static bool run(Context *cx, Runnable *runnable, const Datum *parameters)
{
    ExecutionOptions options = {parameters, .measure = true};
    uint64_t count;
    if (!runnable_write(cx, runnable, &options, &count))
        return false;
    Execution *execution = runnable->result ? query_start(cx, runnable->result, &options) : NULL;
    return !runnable->result || (execution && execution_drain(execution, cx, &(RowSink){discard}));
}

static const OperatorReport *report_of(Context *cx, const Runnable *runnable)
{
    static const char *const names[] = {
        [WRITE_INSERT] = "Insert", [WRITE_UPDATE] = "Update", [WRITE_DELETE] = "Delete", [WRITE_MERGE] = "Merge"};
    const OperatorReport *source = physical_report(cx, runnable->source->planned, runnable->source->execution);
    if (!runnable->write)
        return source;
    const char *table = runnable->write->table->name;
    OperatorReport *write = MAKE(cx->arena, OperatorReport, names[runnable->write->kind], table, table,
                                 .estimated_rows = source->estimated_rows, .cost = source->cost,
                                 .measured = source->measured, .rows = source->rows, .loops = 1);
    list_push(cx->arena, &write->children, source);
    return write;
}

static double milliseconds_since(int64_t start)
{
    return (double)(clock_nanoseconds() - start) / 1e6;
}

/* Each heading comes before its stage is computed, so that a failure shows under it. */
static bool print_stages(Context *cx, Explain *explain, const Command *command, const Plan *parsed)
{
    bool is_text = explain->output.format == EXPLAIN_TEXT, extended = explain->extended && is_text;
    int64_t start = clock_nanoseconds();
    if (extended) {
        heading(explain, "Parsed Logical Plan");
        plan_print(cx, parsed, &explain->out);
        heading(explain, "Analyzed Logical Plan");
    }
    Runnable *runnable = runnable_analyze(cx, parsed, command->parameter_types, explain->generic);
    if (!runnable)
        return false;
    Query *query = runnable->source;
    query->parameters = explain->generic ? NULL : command->parameters;
    if (extended)
        print_analyzed(cx, explain, query->analyzed);
    if (extended || (explain->cost && is_text)) {
        heading(explain, "Optimized Logical Plan");
        if (!query_optimized(cx, query))
            return false;
        plan_print_annotated(cx, query->optimized, &explain->out, explain->cost ? add_estimate : NULL,
                             estimator_create(cx));
    }
    heading(explain, "Physical Plan");
    if (!query_prepared(cx, query))
        return false;
    explain->output.planning_milliseconds = milliseconds_since(start);
    start = clock_nanoseconds();
    if (explain->analyze && !run(cx, runnable, command->parameters))
        return false;
    explain->output.execution_milliseconds = milliseconds_since(start);
    plan_output_write(&explain->output, report_of(cx, runnable), &explain->out);
    if (is_text && (extended || explain->codegen))
        buffer_printf(&explain->out,
                      "\nCode Generation: programs of precompiled vector kernels (%s); no machine code is generated\n",
                      isa_name(cpu_isa));
    return true;
}

static const Plan *explained_query(const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_QUERY:
        return statement->query;
    case STATEMENT_DECLARE:
        return explained_query(statement->declare.statement);
    case STATEMENT_CREATE_TABLE:
    case STATEMENT_CREATE_MATERIALIZED_VIEW:
        return statement->relation.query.plan;
    default:
        return NULL;
    }
}

/* EXTENDED shows how far a query gets, so an error in the query is part of its answer. */
static bool is_part_of_answer(const Context *cx, const Explain *explain)
{
    return explain->extended && !explain->analyze && explain->output.format == EXPLAIN_TEXT &&
           !error_is(cx, SQLSTATE_QUERY_CANCELED) && !error_is(cx, SQLSTATE_ADMIN_SHUTDOWN);
}

bool command_explain(Context *cx, Command *command)
{
    const Statement *statement = command->statement, *inner = statement->explain.statement;
    Explain explain;
    TextRows rows = {0};
    if (!read_options(cx, statement->explain.options, &explain) || !explain_columns(cx, statement, &rows.columns))
        return false;
    const Plan *parsed = explained_query(inner);
    if (!parsed || (explain.analyze && inner->kind != STATEMENT_QUERY && inner->kind != STATEMENT_DECLARE))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "EXPLAIN%s is not supported for this kind of statement",
                    parsed ? " ANALYZE" : "");
    if (!print_stages(cx, &explain, command, parsed)) {
        if (!is_part_of_answer(cx, &explain))
            return false;
        buffer_printf(&explain.out, "ERROR %s: %s\n", cx->error.sqlstate, cx->error.message);
        if (cx->error.hint)
            buffer_printf(&explain.out, "HINT: %s\n", cx->error.hint);
        error_clear(cx);
    }
    char *rest = buffer_string(&explain.out);
    while (rest && *rest)
        text_rows_add(cx, &rows, (const char *[]){strsep(&rest, explain.output.format == EXPLAIN_TEXT ? "\n" : "")});
    return text_rows_finish(cx, &rows, command);
}
