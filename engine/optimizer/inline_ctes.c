/* Puts a WITH definition in the place of its readers, when there is only one or keeping its rows would cost more
 * than making them again. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

enum { MOST_COPIES = 8 };

typedef struct Readers {
    const Plan *with;
    size_t count;
    bool repeats; /* of the place being visited: it runs more than once */
} Readers;

static const Plan *count_readers(Context *cx, const Plan *plan, void *argument)
{
    Readers *readers = argument;
    if (!(plan->kinds & KIND(PLAN_SHARED)))
        return plan;
    if (plan->kind == PLAN_SHARED && plan->shared.id == readers->with->shared.id)
        readers->count += readers->repeats ? 2 : 1;
    bool outer = readers->repeats;
    readers->repeats |= plan->kind == PLAN_RECURSIVE;
    plan = plan_map_inputs(cx, plan, count_readers, argument);
    readers->repeats = outer;
    return plan;
}

static const Plan *replace_readers(Context *cx, const Plan *plan, void *argument)
{
    const Plan *with = ((Readers *)argument)->with;
    if (!(plan->kinds & KIND(PLAN_SHARED)))
        return plan;
    if (plan->kind != PLAN_SHARED || plan->shared.id != with->shared.id)
        return plan_map_inputs(cx, plan, replace_readers, argument);
    const Plan *copy = ((Readers *)argument)->count > 1 ? plan_renumber(cx, plan_child(with)) : plan_child(with);
    ExprList columns = {0};
    for (size_t i = 0; i < plan->output.count; i++)
        list_push(cx->arena, &columns, copy->output.items[plan->shared.columns[i]]);
    return plan_project(cx, exprs_renamed(cx, columns, plan->output), copy);
}

static double rows_scanned(Estimator *estimator, const Plan *plan)
{
    stack_check();
    double rows = plan->kind == PLAN_SCAN ? estimate_rows(estimator, plan) : 0;
    FOR_EACH (child, plan->children)
        rows += rows_scanned(estimator, child);
    return rows;
}

/* A filtered scan is cheap, and so are joins that give more rows than they read. */
static bool is_cheap(Estimator *estimator, const Plan *plan)
{
    PlanKinds others = plan->kinds & ~(KIND(PLAN_SCAN) | KIND(PLAN_FILTER) | KIND(PLAN_PROJECT));
    if (others != KIND(PLAN_JOIN) || (plan->traits & EXPR_HAS_SUBQUERY))
        return plan_is_cheap(plan);
    return estimator && estimate_rows(estimator, plan) > rows_scanned(estimator, plan);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    const Plan *definition = plan_child(node);
    Readers readers = {node};
    const Plan *query = count_readers(cx, plan_right(node), &readers);
    if (!readers.count)
        return query;
    if (node->shared.materialized || (definition->traits & EXPR_VOLATILE))
        return node;
    if (readers.count > 1 && (readers.count > MOST_COPIES || !is_cheap(estimator, definition)))
        return node;
    return replace_readers(cx, query, &readers);
}

static const Plan *without_statistics(Context *cx, const Plan *node, void *estimator)
{
    return rewrite(cx, node, NULL);
}

const Rule inline_ctes = {"InlineCTEs", KIND(PLAN_WITH), without_statistics};
const Rule inline_ctes_by_cost = {"InlineCTEsByCost", KIND(PLAN_WITH), rewrite};
