#include "engine/query_execution.h"
#include "engine/functions/services.h"
#include "engine/optimizer/optimizer.h"
#include "engine/planner/planner.h"
#include "engine/spark/spark.h"
#include "engine/storage/table_relation.h"

const Plan *query_analyzed(Context *cx, Query *query)
{
    if (!query->analyzed)
        query->analyzed = analyze_query(cx, query->analysis, query->parsed);
    return query->analyzed;
}

const Plan *query_with_cached_data(Context *cx, Query *query)
{
    if (!query->with_cached_data && query_analyzed(cx, query))
        query->with_cached_data = cache_substitute(cx->services->cache, cx, query->analyzed);
    return query->with_cached_data;
}

const Plan *query_optimized(Context *cx, Query *query)
{
    if (query->optimized || !query_with_cached_data(cx, query))
        return query->optimized;
    const Plan *plan = spark_claim_files(cx, query->with_cached_data);
    if (plan && query->parameters && plan->traits & EXPR_HAS_PARAMETER && plan_scans_remote(cx, plan))
        plan = plan_bind_parameters(cx, plan, query->parameters);
    return query->optimized = plan ? optimize(cx, plan, &(OptimizerOptions){!cx->services->optimizer}) : NULL;
}

static bool run_here(Context *cx, const Plan *plan, SegmentBuilder *rows);

const Physical *query_planned(Context *cx, Query *query)
{
    if (!query->planned && query_optimized(cx, query))
        query->planned = planner_plan(cx, spark_strategy(cx, query->optimized, run_here));
    return query->planned;
}

const Physical *query_prepared(Context *cx, Query *query)
{
    if (!query->prepared && query_planned(cx, query))
        query->prepared = planner_prepare(cx, query->planned);
    return query->prepared ? query->planned : NULL;
}

typedef LIST(const Relation *) RelationList;

static const Plan *note_relation(Context *cx, const Plan *plan, void *relations)
{
    if (plan->kind == PLAN_SCAN)
        list_push(cx->arena, (RelationList *)relations, plan->scan.relation);
    return plan;
}

/* Each relation that the plan or its subqueries scan. */
static RelationList plan_relations(Context *cx, const Plan *plan)
{
    RelationList relations = {0};
    return plan_transform_up(cx, plan, note_relation, &relations) ? relations : (RelationList){0};
}

/* A physical plan, shared with the executions that use it. */
typedef struct KeptPlan {
    Shared shared;
    Arena arena;
    const Physical *physical;
    bool estimates_only;
    struct {
        uint64_t stamp;
        size_t rows;
    } tables[]; /* as they were, one for each of the keeper's */
} KeptPlan;

typedef struct PlanKeeper {
    OidList tables;
    bool keepable;    /* no other relation has statistics, whose changes could not be seen */
    uint32_t last_id; /* after analysis */
    KeptPlan *plan;
} PlanKeeper;

static void destroy_kept_plan(Shared *object)
{
    arena_free(&((KeptPlan *)object)->arena);
    shared_free(object);
}

static void release_kept_plan(void *keeper)
{
    shared_release(((PlanKeeper *)keeper)->plan);
}

void query_keep(Context *cx, Query *query)
{
    PlanKeeper *keeper = query->keeper = MAKE(cx->arena, PlanKeeper, .keepable = true, .last_id = *cx->last_id);
    arena_defer(cx->arena, release_kept_plan, keeper);
    FOR_EACH (relation, plan_relations(cx, query->analyzed)) {
        if (relation_is_table(relation))
            list_push(cx->arena, &keeper->tables, relation->oid);
        else if (relation->kind->statistics && !relation->kind->statistics_follow_catalog)
            keeper->keepable = false;
    }
}

static bool kept_plan_holds(const PlanKeeper *keeper, const Snapshot *snapshot)
{
    enum { FEW_ROWS = 1000 };
    const KeptPlan *plan = keeper->plan;
    for (size_t i = 0; plan && i < keeper->tables.count; i++) {
        const Table *table = snapshot_table(snapshot, keeper->tables.items[i]);
        size_t rows = table ? table->rows : 0, planned_rows = plan->tables[i].rows;
        bool similar = rows <= 2 * planned_rows + FEW_ROWS && planned_rows <= 2 * rows + FEW_ROWS;
        if (!table || (plan->estimates_only ? !similar : table->stamp != plan->tables[i].stamp))
            return false;
    }
    return plan != NULL;
}

static bool plan_to_keep(Context *cx, void *argument)
{
    return query_prepared(cx, argument) != NULL;
}

/* Once writes have outdated a simple plan, the next one does without exact facts, so that it survives them. */
static bool replace_kept_plan(Context *cx, PlanKeeper *keeper, Query *run)
{
    const PlanKinds gain_from_facts = KIND(PLAN_JOIN) | KIND(PLAN_AGGREGATE) | KIND(PLAN_WINDOW);
    KeptPlan *plan =
        shared_create(cx->arena, sizeof(KeptPlan) + keeper->tables.count * sizeof(plan->tables[0]), destroy_kept_plan);
    plan->estimates_only = keeper->plan && !(run->analyzed->kinds & gain_from_facts);
    Context planning = context_fork(cx, &plan->arena);
    cx->transaction->estimates_only = plan->estimates_only;
    bool planned = context_guard(&planning, plan_to_keep, run);
    cx->transaction->estimates_only = false;
    if (!planned)
        return error_store(cx, &planning.error);
    plan->physical = run->planned;
    for (size_t i = 0; i < keeper->tables.count; i++) {
        const Table *table = snapshot_table(cx->transaction->reading, keeper->tables.items[i]);
        plan->tables[i].stamp = table ? table->stamp : 0;
        plan->tables[i].rows = table ? table->rows : 0;
    }
    shared_release(keeper->plan);
    keeper->plan = shared_retain(plan);
    return true;
}

static const Physical *plan_for_another_run(Context *cx, const Query *query, const Datum *parameters)
{
    PlanKeeper *keeper = query->keeper;
    Query run = {.parameters = parameters, .analyzed = query->analyzed};
    *cx->last_id = MAX(*cx->last_id, keeper->last_id);
    if (!query_with_cached_data(cx, &run))
        return NULL;
    if (!keeper->keepable || run.with_cached_data != run.analyzed)
        return query_prepared(cx, &run);
    if (!kept_plan_holds(keeper, cx->transaction->reading) && !replace_kept_plan(cx, keeper, &run))
        return NULL;
    shared_hold(cx->arena, keeper->plan);
    return keeper->plan->physical;
}

void query_note_reads(Context *cx, const Query *query)
{
    if (cx->transaction->isolation == ISOLATION_SERIALIZABLE)
        FOR_EACH (relation, plan_relations(cx, query->analyzed))
            if (relation_is_table(relation))
                transaction_note_read(cx->transaction, relation->oid);
}

Execution *query_start(Context *cx, Query *query, const ExecutionOptions *options)
{
    const Physical *physical = query->keeper && !query->planned ? plan_for_another_run(cx, query, options->parameters)
                                                                : query_prepared(cx, query);
    if (!physical)
        return NULL;
    query_note_reads(cx, query);
    Execution *execution = execution_start(cx, physical, options);
    query->execution = execution;
    return execution;
}

bool query_collect(Context *cx, Query *query, const ExecutionOptions *options, Spool *rows)
{
    Execution *execution = query_start(cx, query, options);
    for (Batch *batch; execution && execution_next(execution, cx, &batch);) {
        if (!batch)
            return true;
        if (!spool_add(rows, cx, batch))
            return false;
    }
    return false;
}

typedef struct BuilderSink {
    RowSink sink;
    SegmentBuilder *builder;
} BuilderSink;

static bool add_to_builder(RowSink *sink, Context *cx, Batch *batch, uint64_t morsel)
{
    segment_builder_add(((BuilderSink *)sink)->builder, cx, batch, morsel);
    return true;
}

static bool run_into(Context *cx, Query *query, SegmentBuilder *rows)
{
    const Physical *physical = query_prepared(cx, query);
    BuilderSink sink = {{add_to_builder}, rows};
    return physical && execution_drain(execution_start(cx, physical, &(ExecutionOptions){0}), cx, &sink.sink);
}

static bool run_here(Context *cx, const Plan *plan, SegmentBuilder *rows)
{
    Query query = {.planned = planner_plan(cx, plan)};
    return query.planned && run_into(cx, &query, rows);
}

static bool run_for_cache(Context *cx, const Plan *plan, SegmentBuilder *rows)
{
    return run_into(cx, &(Query){.analyzed = plan, .with_cached_data = plan}, rows);
}

const PlanRunner query_runner = {run_for_cache};
