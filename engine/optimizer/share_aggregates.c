/* Computes an aggregate once when the query spells it out several times. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

enum { MOST_CANDIDATES = 256 };

typedef struct Sharing {
    PlanList candidates; /* outer ones first */
    SharedRows rows;
} Sharing;

static const Plan *collect(Context *cx, const Plan *plan, void *argument)
{
    Sharing *sharing = argument;
    if (!(plan->kinds & KIND(PLAN_AGGREGATE)) || sharing->candidates.count == MOST_CANDIDATES)
        return plan;
    /* The definition goes to the top of the plan, so it can read nothing from around it. */
    if (plan->kind == PLAN_AGGREGATE && (plan->kinds & KIND(PLAN_SCAN)) && !(plan->kinds & KIND(PLAN_SHARED)) &&
        !(plan->traits & EXPR_VOLATILE))
        list_push(cx->arena, &sharing->candidates, plan);
    return plan_map_inputs(cx, plan, collect, argument);
}

static const Plan *find_repeated(Context *cx, PlanList candidates)
{
    for (size_t i = 0; i < candidates.count; i++)
        for (size_t j = i + 1; j < candidates.count; j++)
            if (plan_equivalent(cx, candidates.items[i], candidates.items[j]) &&
                column_set_is_empty(plan_outer_references(cx, candidates.items[i])))
                return candidates.items[i];
    return NULL;
}

static const Plan *replace(Context *cx, const Plan *plan, void *argument)
{
    Sharing *sharing = argument;
    if (!(plan->kinds & KIND(PLAN_AGGREGATE)))
        return plan;
    if (!plan_equivalent(cx, plan, sharing->rows.definition))
        return plan_map_inputs(cx, plan, replace, argument);
    return shared_rows_read_as(cx, &sharing->rows, plan->output);
}

static const Plan *rewrite(Context *cx, const Plan *plan, void *argument)
{
    Sharing sharing = {0};
    plan = collect(cx, plan, &sharing);
    const Plan *repeated = find_repeated(cx, sharing.candidates);
    if (!repeated)
        return plan;
    stack_check();
    sharing.rows = shared_rows(cx, "repeated", plan_renumber(cx, repeated));
    return rewrite(cx, shared_rows_around(cx, &sharing.rows, replace(cx, plan, &sharing)), argument);
}

const Rule share_aggregates = {"ShareAggregates", KIND(PLAN_AGGREGATE), rewrite, .whole = true};
