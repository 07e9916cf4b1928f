#include "engine/cache/plan_cache.h"
#include "engine/cache/memory_relation.h"

const Plan *scan_with_relation(Context *cx, const Plan *scan, const Relation *relation)
{
    Plan draft = *scan;
    draft.scan.relation = relation;
    return plan_make(cx, &draft);
}

bool plan_run_to_segments(Context *cx, const PlanRunner *runner, const Plan *plan, SegmentList *segments)
{
    SegmentBuilder *builder = segment_builder_create(cx, plan_fields(cx, plan));
    return runner->run(cx, plan, builder) && segment_builder_finish(builder, cx, segments);
}

typedef struct CachedPlan {
    MemoryRelation memory;
    const PlanRunner *runner;
    const Plan *plan;
} CachedPlan;

static bool fill_from_plan(Context *cx, const MemoryRelation *relation, const ScanRequest *request,
                           const CachedRows *rows)
{
    const CachedPlan *cached = (const CachedPlan *)relation;
    SegmentList segments;
    return plan_run_to_segments(cx, cached->runner, cached->plan, &segments) &&
           entry_put_segments(relation->entry, cx, relation->relation.columns, segments);
}

const Plan *plan_cache_scan(Context *cx, Shelf *shelf, const PlanRunner *runner, const Pin *pin, Text versions,
                            const Plan *plan)
{
    static const RowsOrigin origin = {fill_from_plan};
    Entry *entry = shelf_entry(shelf, cx, pin->key, versions, ENTRY_PINNED | ENTRY_INDIVISIBLE);
    Relation relation = {&in_memory_kind, "cached query", .columns = plan_fields(cx, plan)};
    CachedPlan *cached = MAKE(cx->arena, CachedPlan, {relation, &origin, entry}, runner, plan);

    /* A plan may output an attribute twice, but a scan defines each once. */
    Plan draft = {PLAN_SCAN, .scan.relation = &cached->memory.relation};
    int *columns = NEW_ARRAY(cx->arena, int, plan->output.count);
    for (size_t i = 0; i < plan->output.count; i++) {
        if (exprs_find_column(draft.output, plan->output.items[i]->column.id) < 0) {
            columns[draft.output.count] = (int)i;
            list_push(cx->arena, &draft.output, plan->output.items[i]);
        }
    }
    draft.scan.columns = columns;
    const Plan *scan = plan_make(cx, &draft);
    return draft.output.count == plan->output.count ? scan : plan_project(cx, plan->output, scan);
}

typedef struct StoredView {
    Relation relation;
    const Relation *stored;
} StoredView;

static RelationScan *open_stored(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const Relation *stored = ((const StoredView *)relation)->stored;
    return stored->kind->open(cx, stored, request);
}

static const Statistics *stored_statistics(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const Relation *stored = ((const StoredView *)relation)->stored;
    return stored->kind->statistics(cx, stored, request);
}

const Plan *plan_cache_stored_scan(Context *cx, const Plan *scan)
{
    static const RelationKind kind = {"InMemoryRelation", open_stored, stored_statistics};
    StoredView *view = MAKE(cx->arena, StoredView, *scan->scan.relation, scan->scan.relation);
    view->relation.kind = &kind;
    return view->stored->kind->statistics ? scan_with_relation(cx, scan, &view->relation) : scan;
}
