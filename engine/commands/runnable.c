#include "engine/commands/runnable.h"
#include "engine/catalog/privileges.h"
#include "engine/commands/foreign_keys.h"
#include "engine/commands/row_locks.h"
#include "engine/commands/writer.h"
#include "engine/functions/services.h"
#include "engine/parser/parser.h"

/* A write that reads its target's columns, in WHERE or RETURNING say, needs SELECT as well. */
static Privileges privileges_needed(const RelationUse *use)
{
    for (size_t i = 0; i < use->relation->columns.count; i++)
        if (use->columns[i])
            return use->needs | PRIVILEGE_SELECT;
    return use->needs;
}

static bool check_privileges(Context *cx, const Analysis *analysis)
{
    FOR_EACH (use, analysis->uses)
        if (!privileges_require(cx, use->relation, use->view ? use->view->owner : 0, privileges_needed(use)))
            return false;
    FOR_EACH (oid, analysis->dependencies) {
        const CatalogEntry *used = catalog_get(cx, oid);
        if (used && used->kind == ENTRY_FUNCTION && !privileges_require(cx, used, 0, PRIVILEGE_EXECUTE))
            return false;
    }
    return true;
}

/* Sets up the writers and queries of a statement whose analysis is complete. */
static Runnable *assemble(Context *cx, Runnable *runnable, Query *select)
{
    StandIns stand_ins = {0};
    FOR_EACH (write, runnable->analysis.writes)
        list_push(cx->arena, &runnable->writers, writer_create(cx, write, &stand_ins));
    if (runnable->write)
        list_push(cx->arena, &runnable->writers, writer_create(cx, runnable->write, &stand_ins));
    FOR_EACH (writer, runnable->writers) {
        writer->runs_functions = runnable->analysis.runs_functions;
        if (!writer_prepare(cx, writer, stand_ins))
            return NULL;
        runnable->locks_rows |=
            plan_locks_rows(cx, writer->write->table ? writer->write->changes : writer->write->returning);
    }
    if (select) {
        select->analyzed = stand_ins_substitute(cx, stand_ins, select->analyzed);
        query_keep(cx, select);
        runnable->locks_rows |= plan_locks_rows(cx, select->analyzed);
        runnable->source = runnable->result = select;
    } else {
        Writer *own = runnable->writers.items[runnable->writers.count - 1];
        runnable->source = &own->changes;
        runnable->result = runnable->write->returning ? &own->returning : NULL;
    }
    return runnable;
}

static Runnable *analyze(Context *cx, const Plan *parsed, Analysis analysis)
{
    TypeList declared = analysis.parameters;
    analysis.parameters =
        (TypeList){arena_copy(cx->arena, declared.items, declared.count * sizeof(Type *)), declared.count};
    Runnable *runnable = MAKE(cx->arena, Runnable, .analysis = analysis);
    if (plan_is_unresolved_write(parsed)) {
        runnable->write = analyze_write(cx, &runnable->analysis, parsed);
        return runnable->write ? assemble(cx, runnable, NULL) : NULL;
    }
    Query *select = MAKE(cx->arena, Query, &runnable->analysis, parsed);
    return query_analyzed(cx, select) ? assemble(cx, runnable, select) : NULL;
}

Runnable *runnable_analyze_with(Context *cx, const Plan *parsed, Analysis analysis)
{
    Runnable *runnable = analyze(cx, parsed, analysis);
    return runnable && check_privileges(cx, &runnable->analysis) ? runnable : NULL;
}

Runnable *runnable_analyze(Context *cx, const Plan *parsed, TypeList parameters, bool infer_parameters)
{
    return runnable_analyze_with(cx, parsed, (Analysis){parameters, infer_parameters});
}

Runnable *runnable_load(Context *cx, const CatalogEntry *table, const int *columns, const Plan *rows)
{
    Runnable *runnable = NEW(cx->arena, Runnable);
    runnable->write = analyze_load(cx, &runnable->analysis, table, columns, rows);
    return runnable->write ? assemble(cx, runnable, NULL) : NULL;
}

const Plan *parse_query(Context *cx, const char *sql)
{
    StatementList statements = {0};
    return parse_script(cx, text_of(sql), &statements) ? statements.items[0]->query : NULL;
}

Runnable *runnable_from_sql(Context *cx, const char *sql, TypeList parameters)
{
    const Plan *parsed = parse_query(cx, sql);
    Runnable *runnable = parsed ? analyze(cx, parsed, (Analysis){parameters}) : NULL;
    cx->error.position = 0;
    return runnable;
}

const Plan *parse_whole_relation(Context *cx, const CatalogEntry *relation)
{
    return parse_query(cx, format(cx, "SELECT * FROM %s", catalog_sql_name(cx, relation)));
}

bool runnable_has_effects(const Runnable *runnable)
{
    return runnable->writers.count > 0 || runnable->locks_rows || runnable->analysis.runs_functions;
}

bool runnable_write(Context *cx, Runnable *runnable, const ExecutionOptions *options, uint64_t *count)
{
    FOR_EACH (writer, runnable->writers)
        if (!writer_lock(cx, writer))
            return false;
    Written *written = NEW_ARRAY(cx->arena, Written, runnable->writers.count);
    for (size_t i = 0; i < runnable->writers.count; i++) {
        if (!writer_run(cx, runnable->writers.items[i], options, &written[i]))
            return false;
        *count = written[i].count;
    }
    for (size_t i = 0; i < runnable->writers.count; i++)
        if (written[i].rules && !constraints_after_write(cx, &written[i]))
            return false;
    return true;
}

typedef struct WholeRun {
    Runnable *runnable;
    ExecutionOptions options;
    Spool *rows;
    uint64_t *count;
} WholeRun;

static bool run_whole(Context *cx, void *argument)
{
    const WholeRun *run = argument;
    Query *result = run->runnable->result;
    return runnable_write(cx, run->runnable, &run->options, run->count) &&
           (!result || query_collect(cx, result, &run->options, run->rows));
}

bool runnable_run(Context *cx, Runnable *runnable, const Datum *parameters, Spool *rows, uint64_t *count)
{
    WholeRun run = {runnable, {parameters}, rows, count};
    if (!(runnable->locks_rows ? with_row_locks(cx, run_whole, &run) : run_whole(cx, &run)))
        return false;
    if (!runnable->write)
        *count = spool_rows(rows);
    return true;
}

bool runnable_materialize(Context *cx, Runnable *runnable, const Datum *parameters, SegmentList *rows)
{
    uint64_t count;
    if (!runnable_write(cx, runnable, &(ExecutionOptions){parameters}, &count))
        return false;
    Query query = {.analyzed = runnable->result->analyzed};
    query_note_reads(cx, &query);
    query.analyzed = plan_bind_parameters(cx, query.analyzed, parameters);
    return query_with_cached_data(cx, &query) &&
           cache_materialize(cx->services->cache, cx, query.with_cached_data, rows);
}

const char *runnable_tag(const Runnable *runnable)
{
    if (!runnable->write)
        return "SELECT";
    return runnable->write->kind == WRITE_INSERT ? "INSERT 0" : write_kind_name(runnable->write->kind);
}
