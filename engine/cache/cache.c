#include "engine/cache/cache.h"
#include "engine/base/memory.h"
#include "engine/cache/file_cache.h"
#include "engine/cache/plan_cache.h"
#include <stdlib.h>

struct Cache {
    PlanRunner runner;
    Shelf shelf;
    FileCache files;
    DatasetStore pinned_files;
    Pins pins;
    _Atomic uint64_t last_pin;
};

static void reclaim(void *shelf, size_t bytes)
{
    shelf_reclaim(shelf, bytes);
}

static bool is_pinned(PinList pins, const DatasetSpec *spec)
{
    for (size_t i = 0; i < pins.count; i++)
        if (strcmp(pins.items[i]->key, spec->key) == 0)
            return true;
    return false;
}

static const Dataset *find_pinned(DatasetStore *store, Context *cx, const DatasetSpec *spec, const DatasetNeeds *needs)
{
    Cache *cache = CONTAINER_OF(store, Cache, pinned_files);
    Arena *scratch = arena_child(cx->arena);
    bool pinned = is_pinned(pins_hold(&cache->pins, scratch), spec);
    arena_free(scratch);
    SegmentList *kept;
    return pinned ? cache->files.store.find(&cache->files.store, cx, spec, needs)
                  : dataset_describe(cx, spec, NULL, needs, &kept);
}

Cache *cache_create(const PlanRunner *runner)
{
    Cache *cache = calloc(1, sizeof(Cache));
    if (!cache)
        return NULL;
    cache->runner = *runner;
    shelf_init(&cache->shelf);
    cache->files = file_cache_make(&cache->shelf);
    cache->pinned_files.find = find_pinned;
    pthread_mutex_init(&cache->pins.lock, NULL);
    memory_set_reclaimer(reclaim, &cache->shelf);
    return cache;
}

void cache_destroy(Cache *cache)
{
    if (!cache)
        return;
    memory_set_reclaimer(NULL, NULL);
    cache_clear(cache);
    shelf_destroy(&cache->shelf);
    pthread_mutex_destroy(&cache->pins.lock);
    free(cache);
}

DatasetStore *cache_datasets(Cache *cache, bool automatic)
{
    return automatic ? &cache->files.store : &cache->pinned_files;
}

static bool same_columns(FieldList a, FieldList b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (a.items[i].type != b.items[i].type || strcmp(a.items[i].name, b.items[i].name) != 0)
            return false;
    return a.count == b.count;
}

/* A file that changes between analysis and execution will do if it still has the columns that were analyzed. */
static const Plan *use_current_files(Context *cx, const Plan *plan, void *argument)
{
    const Relation *analyzed = plan->kind == PLAN_SCAN ? plan->scan.relation : NULL;
    const Relation *current = analyzed ? file_relation_current(cx, analyzed) : NULL;
    if (current == analyzed)
        return plan;
    if (current && !same_columns(current->columns, analyzed->columns))
        return fail_null(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                         "the columns of \"%s\" changed after the statement was prepared", analyzed->name);
    return current ? scan_with_relation(cx, plan, current) : NULL;
}

static const Plan *require_current_files(Context *cx, const Plan *plan, void *argument)
{
    return plan->kind != PLAN_SCAN || file_relation_is_current(cx, plan->scan.relation) ? plan : NULL;
}

bool cache_plan_is_current(Context *cx, const Plan *plan)
{
    return plan_transform_up(cx, plan, require_current_files, NULL) != NULL;
}

typedef struct Substitution {
    Cache *cache;
    PinList pins;
    const Plan *whole;
    ExprList terms; /* of the whole plan's filters, once a file needs them */
} Substitution;

static bool matches(Context *cx, const Pin *pin, const Plan *plan, Buffer *versions)
{
    const Plan *wanted = pin->pattern;
    if (!wanted || wanted->kind != plan->kind || wanted->kinds != plan->kinds ||
        wanted->output.count != plan->output.count)
        return false;
    const Plan *pattern = plan_pattern(cx, plan, versions, NULL);
    return pattern && plan_equivalent(cx, pattern, wanted);
}

static const Plan *substitute_file(Context *cx, const Plan *scan, Substitution *substitution)
{
    const DatasetSpec *spec = file_relation_spec(scan->scan.relation);
    bool pinned = spec && is_pinned(substitution->pins, spec);
    if (!spec || !(pinned || cx->datasets == &substitution->cache->files.store))
        return scan;
    if (!pinned && !substitution->terms.count)
        substitution->terms = plan_filter_terms(cx, substitution->whole);
    ScanBounds hints = pinned ? (ScanBounds){0} : scan_hints(cx, scan, substitution->terms);
    return scan_with_relation(cx, scan,
                              file_cache_relation(&substitution->cache->files, cx, scan->scan.relation, pinned, hints));
}

static const Plan *substitute(Context *cx, const Plan *plan, Substitution *substitution);

static const Expr *substitute_in_subquery(Context *cx, const Expr *expr, void *substitution)
{
    if (expr->kind != EXPR_SUBQUERY)
        return expr;
    Expr draft = *expr;
    draft.subquery.plan = substitute(cx, expr->subquery.plan, substitution);
    return draft.subquery.plan == expr->subquery.plan ? expr : expr_make(cx, &draft);
}

static const Expr *substitute_in_expr(Context *cx, const Expr *expr, void *substitution)
{
    return expr->traits & EXPR_HAS_SUBQUERY ? expr_transform_up(cx, expr, substitute_in_subquery, substitution) : expr;
}

static const Plan *substitute_below(Context *cx, const Plan *plan, Substitution *substitution)
{
    if (plan->kind == PLAN_SCAN)
        return substitute_file(cx, plan, substitution);
    PlanList children = {0};
    bool changed = false;
    for (size_t i = 0; i < plan->children.count; i++) {
        list_push(cx->arena, &children, substitute(cx, plan->children.items[i], substitution));
        changed |= children.items[i] != plan->children.items[i];
    }
    return plan_map_exprs(cx, changed ? plan_with_children(cx, plan, children) : plan, substitute_in_expr,
                          substitution);
}

/* Matches a node as it was analyzed, and only then goes below it, so that the largest cached sub-plan is used. */
static const Plan *substitute(Context *cx, const Plan *plan, Substitution *substitution)
{
    stack_check();
    Cache *cache = substitution->cache;
    for (size_t i = 0; i < substitution->pins.count; i++) {
        const Pin *pin = substitution->pins.items[i];
        Buffer versions = {cx->arena};
        if (!matches(cx, pin, plan, &versions))
            continue;
        if (plan->kind == PLAN_SCAN && !plan->scan.relation->kind->is_remote)
            return plan_cache_stored_scan(cx, plan);
        return plan_cache_scan(cx, &cache->shelf, &cache->runner, pin, buffer_text(&versions),
                               substitute_below(cx, plan, substitution));
    }
    return substitute_below(cx, plan, substitution);
}

const Plan *cache_substitute(Cache *cache, Context *cx, const Plan *plan)
{
    if (!(plan->kinds & KIND(PLAN_SCAN)) && cache->pins.count == 0)
        return plan;
    plan = plan_transform_up(cx, plan, use_current_files, NULL);
    return plan ? substitute(cx, plan, &(Substitution){cache, pins_hold(&cache->pins, cx->arena), plan}) : NULL;
}

/* The scan that supplies every column of a plan unchanged, and the request for them; NULL if there is none. */
static const Plan *bare_scan(Context *cx, const Plan *plan, ScanRequest *request)
{
    int *columns = NEW_ARRAY(cx->arena, int, plan->output.count);
    *request = (ScanRequest){columns, plan->output.count};
    for (size_t i = 0; i < request->column_count; i++)
        columns[i] = (int)i;
    for (; plan->kind == PLAN_PROJECT; plan = plan_child(plan)) {
        for (size_t i = 0; i < request->column_count; i++) {
            const Expr *value = expr_unaliased(plan->project.list.items[columns[i]]);
            if (value->kind != EXPR_COLUMN ||
                (columns[i] = (int)exprs_find_column(plan_child(plan)->output, value->column.id)) < 0)
                return NULL;
        }
    }
    for (size_t i = 0; plan->kind == PLAN_SCAN && i < request->column_count; i++)
        if ((columns[i] = plan->scan.columns[columns[i]]) == ROW_ID_COLUMN)
            return NULL;
    return plan->kind == PLAN_SCAN ? plan : NULL;
}

/* Loads a plan that is only columns of an InMemoryRelation. rows->columns is NULL for any other, or if they do not fit.
 */
static bool load_bare_scan(Context *cx, const Plan *plan, ScanRequest *request, CachedRows *rows)
{
    const Plan *scan = bare_scan(cx, plan, request);
    const MemoryRelation *relation = scan ? as_memory_relation(scan->scan.relation) : NULL;
    *rows = (CachedRows){0};
    if (relation && relation->notice)
        notice_send(cx, SEVERITY_NOTICE, relation->notice);
    return !relation || memory_relation_load(cx, relation, request, rows);
}

bool cache_materialize(Cache *cache, Context *cx, const Plan *plan, SegmentList *segments)
{
    ScanRequest request;
    CachedRows rows;
    if (!load_bare_scan(cx, plan, &request, &rows))
        return false;
    if (!rows.columns || request.column_count == 0 || !segments_may_stay_in_memory())
        return plan_run_to_segments(cx, &cache->runner, plan, segments);
    *segments = (SegmentList){0};
    const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, request.column_count);
    for (size_t i = 0; i < rows.columns[request.columns[0]]->chunks.count; i++) {
        for (size_t c = 0; c < request.column_count; c++)
            chunks[c] = rows.columns[request.columns[c]]->chunks.items[i];
        list_push(cx->arena, segments,
                  segment_create(cx->arena, chunk_summary(chunks[0])->rows, chunks, request.column_count));
    }
    return true;
}

/* Returns the analyzed plan, in the pin's arena. The pin gets no key if the plan cannot be cached. */
static const Plan *define_pin(Cache *cache, Context *cx, Pin *pin, CacheAnalyze analyze, void *argument)
{
    Arena *owner = cx->arena;
    cx->arena = &pin->arena;
    const Plan *plan = analyze(cx, argument);
    if (plan) {
        plan = plan_without_renaming(plan);
        const DatasetSpec *spec = plan->kind == PLAN_SCAN ? file_relation_spec(plan->scan.relation) : NULL;
        if (spec)
            pin->key = arena_string(cx->arena, spec->key);
        else if (!(plan->traits & (EXPR_STABLE | EXPR_VOLATILE)) && (pin->pattern = plan_pattern(cx, plan, NULL, pin)))
            pin->key = format(cx, "plan %llu", (unsigned long long)++cache->last_pin);
    }
    cx->arena = owner;
    return plan;
}

static void unpin(Cache *cache, Oid table)
{
    for (Pin *pin; (pin = pins_take(&cache->pins, table));) {
        shelf_empty(&cache->shelf, pin->key);
        pin_release(pin);
    }
}

bool cache_table(Cache *cache, Context *cx, Oid table, bool lazy, CacheAnalyze analyze, void *argument)
{
    Pin *pin = pin_create(cx->arena, table);
    const Plan *plan = define_pin(cache, cx, pin, analyze, argument);
    if (!plan)
        return false;
    if (!pin->key) {
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION, .message = "nothing is cached",
                   .detail = "The rows depend on the session, the time or chance, so cached ones could be stale.",
                   .hint = "CREATE TEMP TABLE ... AS keeps one result.");
        return true;
    }
    bool is_new = !pins_have(&cache->pins, table);
    if (is_new)
        pins_add(&cache->pins, pin);
    ScanRequest request;
    CachedRows rows;
    if (lazy)
        return true;
    if (!(plan = cache_substitute(cache, cx, plan)) || !load_bare_scan(cx, plan, &request, &rows)) {
        if (is_new)
            unpin(cache, table);
        return false;
    }
    if (!pin->pattern && !rows.columns)
        notice_set(
            cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION, .message = "the table is too large to cache whole",
            .detail = "Queries keep the columns that fit in half the memory limit, and read the rest from the files.");
    return true;
}

void cache_uncache(Cache *cache, Oid table, const Relation *relation)
{
    if (table)
        unpin(cache, table);
    if (relation && file_relation_spec(relation))
        shelf_empty(&cache->shelf, file_relation_spec(relation)->key);
}

static const Plan *forget_rows(Context *cx, const Plan *plan, void *argument)
{
    const Substitution *substitution = argument;
    if (plan->kind == PLAN_SCAN && file_relation_spec(plan->scan.relation))
        shelf_remove(&substitution->cache->shelf, file_relation_spec(plan->scan.relation)->key);
    for (size_t i = 0; i < substitution->pins.count; i++)
        if (matches(cx, substitution->pins.items[i], plan, NULL))
            shelf_remove(&substitution->cache->shelf, substitution->pins.items[i]->key);
    return plan;
}

void cache_refresh(Cache *cache, Context *cx, const Plan *plan)
{
    plan = plan_transform_up(cx, plan, forget_rows, &(Substitution){cache, pins_hold(&cache->pins, cx->arena)});
    assert(plan);
}

CacheReports cache_report(Cache *cache, Context *cx)
{
    Arena *scratch = arena_child(cx->arena);
    Entries entries = shelf_entries(&cache->shelf, scratch);
    PinList pins = pins_hold(&cache->pins, scratch);
    CacheReports reports = {0};
    for (size_t i = 0; i < entries.count; i++) {
        EntryUsage usage = entry_usage(entries.items[i]);
        const Dataset *dataset = entry_dataset(entries.items[i], scratch);
        CacheReport report = {dataset ? arena_string(cx->arena, dataset->spec.options.path) : NULL,
                              0,
                              usage.rows,
                              usage.bytes,
                              usage.columns,
                              usage.hits};
        for (size_t p = 0; p < pins.count; p++)
            report.table = strcmp(pins.items[p]->key, usage.key) == 0 ? pins.items[p]->table : report.table;
        if (usage.columns > 0)
            list_push(cx->arena, &reports, report);
    }
    arena_free(scratch);
    return reports;
}

void cache_clear(Cache *cache)
{
    unpin(cache, 0);
    shelf_empty(&cache->shelf, NULL);
}
