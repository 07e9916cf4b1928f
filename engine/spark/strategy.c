/* Finds the largest sub-plans that can be sent, from the root down. A node of which only a part can is split. */
#include "engine/cache/plan_cache.h"
#include "engine/functions/services.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/estimate.h"
#include "engine/spark/files.h"
#include "engine/spark/select.h"
#include "engine/spark/spark_scan.h"
#include "engine/spark/splits.h"

typedef struct Search {
    Estimator *estimator;
    RunHere run_here;
    bool cautious;
    LIST(SharedRows) fetched_once;
} Search;

/* Where a node stands in the plan. */
typedef struct Place {
    Search *search;
    ColumnSet needed; /* of its columns */
    bool ordered;     /* the order of its rows matters */
    bool repeated;    /* it runs once for each row, or round, of something else */
} Place;

static const Plan *offload(Context *cx, const Plan *plan, Place place);
static const Plan *offload_all(Context *cx, const Plan *plan, Search search, bool ordered);

static const Plan *below_rowwise(const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER || plan->kind == PLAN_WITH)
        plan = plan->kind == PLAN_WITH ? plan_right(plan) : plan_child(plan);
    return plan;
}

/* Spark reads one file's splits in order, and hands over their rows as they come if nothing moves them. */
static const Plan *scan_in_file_order(const Plan *plan)
{
    plan = below_rowwise(plan->kind == PLAN_LIMIT ? plan_child(plan) : plan);
    const SparkFile *file = plan->kind == PLAN_SCAN ? spark_file_of(plan->scan.relation) : NULL;
    return file && file->view.paths.count == 1 ? plan : NULL;
}

/* Some nodes are better left here even though they could go. */
static bool gains_by_going(Context *cx, const Plan *plan, const Translation *t)
{
    SparkPushdown mode = cx->services->spark_pushdown;
    if (mode == PUSHDOWN_OFF)
        return plan->kind == PLAN_SCAN;
    if (mode == PUSHDOWN_AUTO && !t->query.reads_catalog && !plan_is_heavy(plan))
        return false;
    /* A whole sort, or a product, would bring as many rows back, or more. */
    if (below_rowwise(plan)->kind == PLAN_SORT ||
        (plan->kind == PLAN_JOIN && plan->join.kind == JOIN_INNER && !plan->join.condition))
        return false;
    /* What is left to do after a grouping is little, and not worth a doubt: the division of an average, say. */
    return t->doubts == t->doubts_below || plan_own_traits(plan) & EXPR_HAS_SUBQUERY ||
           !(plan->kind == PLAN_PROJECT || plan->kinds & KIND(PLAN_AGGREGATE));
}

static const char *with_definitions(Context *cx, const Translation *t, const char *sql)
{
    Strings definitions = {0};
    FOR_EACH (definition, t->definitions)
        list_push(cx->arena, &definitions, format(cx, "%s AS (%s)", definition->name, definition->sql));
    return definitions.count ? format(cx, "WITH %s %s", strings_joined(cx, definitions, ", "), sql) : sql;
}

static const Plan *keep_file(Context *cx, const Plan *plan, void *argument)
{
    const SparkFile *file = plan->kind == PLAN_SCAN ? spark_file_of(plan->scan.relation) : NULL;
    return file ? scan_with_relation(cx, plan, file->local) : plan;
}

static bool fall_back(Context *cx, const Shipment *shipment, bool keeps_files, SegmentBuilder *rows)
{
    const Plan *plan = project_to(cx, shipment->columns, shipment->plan);
    Search search = {.run_here = shipment->run_here, .cautious = true};
    plan = keeps_files ? plan_transform_up(cx, plan, keep_file, NULL) : plan;
    return shipment->run_here(cx, offload_all(cx, plan, search, shipment->ordered), rows);
}

/* A SparkScan of the node's columns that are needed; NULL if it stays. */
static const Plan *send_whole(Context *cx, const Plan *plan, Place place)
{
    Search *search = place.search;
    Translation t = {cx, search->cautious, .in_file_order = scan_in_file_order(plan)};
    Select select;
    if (!translate_plan(&t, plan, place.ordered, &select) || !gains_by_going(cx, plan, &t))
        return NULL;
    Shipment shipment = {t.query,
                         exprs_within(cx, plan->output, place.needed),
                         .is_sorted = select.order.count || (t.in_file_order && place.ordered),
                         .files = {t.files.items, t.files.count},
                         .rows = estimate_rows(search->estimator, plan),
                         t.doubts > 0,
                         fall_back,
                         plan,
                         place.ordered,
                         search->run_here};
    const char *sql = select_sql(&t, &select, shipment.columns, place.ordered, &shipment.outputs);
    shipment.query.sql = with_definitions(cx, &t, sql);
    const Plan *scan = spark_scan(cx, &shipment);
    if (!place.repeated)
        return scan;
    SharedRows rows = shared_rows(cx, "spark", plan_renumber(cx, scan));
    list_push(cx->arena, &search->fetched_once, rows);
    return shared_rows_read_as(cx, &rows, scan->output);
}

static const Plan *offload_subquery(Context *cx, const Plan *plan, void *argument)
{
    const Place *outer = argument;
    return project_to(
        cx, plan->output,
        offload(cx, plan, (Place){outer->search, columns_defined(cx, plan->output), false, outer->repeated}));
}

/* A set operation and a shared definition find their children's columns by position, and others by their ids. */
static const Plan *offload_inputs(Context *cx, const Plan *plan, Place place)
{
    if (plan->kind == PLAN_PROJECT && !(plan_own_traits(plan) & EXPR_VOLATILE))
        plan = plan_project(cx, exprs_within(cx, plan->project.list, place.needed), plan_child(plan));
    ColumnSet needed = column_set_copy(cx, place.needed);
    plan_add_used(cx, &needed, plan);
    bool is_dependent = plan->kind == PLAN_JOIN && plan->join.dependent;
    if (is_dependent)
        column_set_add_all(cx, &needed, plan_outer_references(cx, plan_right(plan)));
    PlanList children = {NEW_ARRAY(cx->arena, const Plan *, plan->children.count), plan->children.count};
    for (size_t i = 0; i < children.count; i++) {
        const Plan *child = plan->children.items[i];
        bool by_position =
            plan->kind == PLAN_SET_OPERATION || plan->kind == PLAN_RECURSIVE || (plan->kind == PLAN_WITH && i == 0);
        Place own = {place.search, by_position ? columns_defined(cx, child->output) : needed,
                     child_order_matters(plan, i, place.ordered),
                     place.repeated || (i == 1 && (is_dependent || plan->kind == PLAN_RECURSIVE))};
        children.items[i] = offload(cx, child, own);
        if (by_position)
            children.items[i] = project_to(cx, child->output, children.items[i]);
    }
    return plan_map_subqueries(cx, plan_with_children(cx, plan, children), offload_subquery, &place);
}

static const Plan *offload(Context *cx, const Plan *plan, Place place)
{
    stack_check();
    if (!plan_scans_remote(cx, plan))
        return plan;
    const Plan *sent = send_whole(cx, plan, place);
    if (sent)
        return sent;
    if (plan->kind == PLAN_SCAN)
        return keep_file(cx, plan, NULL);
    return offload_inputs(
        cx, cx->services->spark_pushdown == PUSHDOWN_OFF ? plan : split_for_spark(cx, plan, place.search->cautious),
        place);
}

static const Plan *offload_all(Context *cx, const Plan *plan, Search search, bool ordered)
{
    search.estimator = estimator_create(cx);
    estimate_rows(search.estimator, plan);
    const Plan *result = offload(cx, plan, (Place){&search, columns_defined(cx, plan->output), ordered});
    result = project_to(cx, plan->output, result);
    FOR_EACH (rows, search.fetched_once)
        result = shared_rows_around(cx, &rows, result);
    return result;
}

const Plan *spark_strategy(Context *cx, const Plan *optimized, RunHere run_here)
{
    return plan_scans_remote(cx, optimized) ? offload_all(cx, optimized, (Search){.run_here = run_here}, true)
                                            : optimized;
}
