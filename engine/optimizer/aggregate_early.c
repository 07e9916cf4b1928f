/* Groups rows before some of the joins below an aggregate, when that leaves few rows to join (Yan and Larson, 1995).
 * The aggregate itself then combines the partial results. A typical gain is grouping facts by a dimension's integer
 * key, and fetching the dimension's wide columns once for each group. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"
#include "engine/optimizer/statistics.h"
#include <math.h>

enum { FEWEST_ROWS = 10000, MOST_STEPS = 16 };
/* For each row or group, in units of one probe of a join. */
static const double group_cost = 8, narrow_key_cost = 0.5, wide_key_cost = 1.5, call_cost = 0.5, gate_cost = 1;
static const double least_gain = 1.15;

/* One join on the way from the aggregate down to the rows that its calls read. */
typedef struct Step {
    const Plan *join;
    size_t toward; /* the child that leads on */
} Step;
typedef uint32_t Steps;

typedef struct Spine {
    Estimator *estimator;
    const Plan *aggregate, *bottom;
    Step steps[MOST_STEPS]; /* from the top */
    size_t count;
    Steps pinned; /* those that must come after the grouping */
} Spine;

/* For sum(CASE WHEN gate THEN x ELSE NULL or 0 END), the CASE: the gate can be applied to partial sums of x. */
static const Expr *gated_value(const Expr *call)
{
    const Expr *value = aggregate_is(call, "sum") && call->args.count == 1 ? call->args.items[0] : NULL;
    if (!value || value->kind != EXPR_CASE || value->args.count != 3)
        return NULL;
    const Expr *otherwise = value->args.items[2];
    return expr_is_null_literal(otherwise) || expr_is_zero(otherwise) ? value : NULL;
}

static ExprList operands_of(const Expr *call)
{
    const Expr *gated = gated_value(expr_unaliased(call));
    return gated ? exprs_slice(gated->args, 1, 1) : expr_unaliased(call)->args;
}

/* Whether a row that is padded with NULLs in these columns adds nothing to any call. */
static bool ignores_padding(ExprList calls, ColumnSet columns)
{
    FOR_EACH (item, calls) {
        ExprList arguments = aggregate_arguments(expr_unaliased(item));
        if (!arguments.count || !expr_is_null_when(arguments.items[0], columns))
            return false;
    }
    return true;
}

static const Plan *past_selection(const Plan *plan)
{
    return plan_only_selects(plan) ? plan_child(plan) : plan;
}

static void find_spine(Context *cx, Spine *spine)
{
    ExprList calls = spine->aggregate->aggregate.calls;
    ColumnSet read = {0};
    FOR_EACH (call, calls)
        columns_add_used_by_all(cx, &read, operands_of(call));
    const Plan *plan = past_selection(plan_child(spine->aggregate));
    while (plan->kind == PLAN_JOIN && !plan->join.dependent && spine->count < MOST_STEPS &&
           !plan_scans_only_remote(cx, plan)) {
        JoinKind kind = plan->join.kind;
        ColumnSet right = columns_defined(cx, plan_right(plan)->output);
        bool on_left = column_set_within(read, columns_defined(cx, plan_child(plan)->output));
        bool on_right = column_set_within(read, right) &&
                        (kind == JOIN_INNER || (kind == JOIN_LEFT && calls.count && ignores_padding(calls, right)));
        on_left &= !(on_right && plan_scans_remote(cx, plan_right(plan)));
        if (kind == JOIN_RIGHT || kind == JOIN_FULL || kind == JOIN_SINGLE || (!on_left && !on_right))
            break;
        spine->steps[spine->count++] = (Step){plan, !on_left};
        if (!on_left && kind == JOIN_LEFT)
            spine->pinned = ((Steps)1 << spine->count) - 1;
        plan = plan->children.items[!on_left];
    }
    spine->bottom = plan;
}

/* The plan with these steps on top of it; NULL if one of them reads a column that is not there. */
static const Plan *take_steps(Context *cx, const Spine *spine, Steps steps, const Plan *plan)
{
    for (size_t i = spine->count; i--;) {
        if (!(steps >> i & 1))
            continue;
        Step step = spine->steps[i];
        const Plan *sides[] = {plan_child(step.join), plan_right(step.join)};
        ColumnSet missing = columns_defined(cx, sides[step.toward]->output);
        column_set_remove_all(&missing, columns_defined(cx, plan->output));
        if (expr_reads(step.join->join.condition, missing) || expr_reads(step.join->join.test, missing))
            return NULL;
        sides[step.toward] = plan;
        plan = plan_with_children(cx, step.join, PLANS(sides[0], sides[1]));
    }
    return plan;
}

/* The aggregate in two stages, with the `late` steps between them. */
typedef struct Stages {
    Steps late;
    const Plan *input; /* NULL if that cannot be */
    ExprList keys, partials;
    ExprList calls, results; /* of the second stage */
    double cost;
} Stages;

static void split_call(Context *cx, Stages *stages, const Expr *call, ColumnSet early, ColumnSet *read_later)
{
    const Expr *gated = gated_value(call), *partial;
    if (gated && !column_set_within(columns_used(cx, gated), early)) {
        partial = exprs_add_named(cx, &stages->partials, expr_with_args(cx, call, operands_of(call)), "partial");
        const Expr *gate = gated->args.items[0], *otherwise = expr_convert(cx, gated->args.items[2], partial->type);
        columns_add_used(cx, read_later, gate);
        partial = expr_case(cx, EXPRS(gate, partial, otherwise));
    } else {
        partial = exprs_add_named(cx, &stages->partials, call, "partial");
    }
    list_push(cx->arena, &stages->results, aggregate_combine(cx, call, partial, &stages->calls));
}

static double grouping_cost(ExprList keys, ExprList calls)
{
    double cost = 1;
    FOR_EACH (key, keys)
        cost += key->type->storage == STORAGE_INT ? narrow_key_cost : wide_key_cost;
    FOR_EACH (call, calls)
        cost += call_cost + (gated_value(expr_unaliased(call)) ? gate_cost : 0);
    return cost;
}

/* Whether the late joins' keys will filter the first stage's scans, so that it sees only rows that they keep. */
static bool late_joins_filter(const Spine *spine, Steps late)
{
    for (size_t i = 0; i < spine->count; i++) {
        const Plan *join = spine->steps[i].join;
        if ((late >> i & 1) && (join->join.kind != JOIN_INNER || !join->join.condition ||
                                !expr_is_comparison(join->join.condition, COMPARE_EQ)))
            return false;
    }
    return true;
}

static double stages_cost(const Spine *spine, const Stages *stages)
{
    Estimator *estimator = spine->estimator;
    const Plan *aggregate = spine->aggregate, *whole = spine->steps[0].join, *input = stages->input;
    double late = __builtin_popcount(stages->late), early = (double)spine->count - late;
    double rows = estimate_rows(estimator, input), joined = estimate_rows(estimator, whole);
    if (joined < rows && late_joins_filter(spine, stages->late)) {
        input = whole;
        rows = joined;
    }
    double groups = estimate_groups(estimator, input, stages->keys);
    return rows * (early + grouping_cost(stages->keys, stages->partials)) + groups * group_cost +
           groups * fmax(1, joined / rows) * (late + grouping_cost(aggregate->aggregate.keys, stages->calls));
}

static Stages make_stages(Context *cx, const Spine *spine, Steps late)
{
    Stages stages = {late, take_steps(cx, spine, ~late, spine->bottom), .cost = INFINITY};
    if (!stages.input)
        return stages;
    ColumnSet early = columns_defined(cx, stages.input->output), read_later = {0};
    FOR_EACH (call, spine->aggregate->aggregate.calls)
        split_call(cx, &stages, expr_unaliased(call), early, &read_later);
    columns_add_used_by_all(cx, &read_later, spine->aggregate->aggregate.keys);
    for (size_t i = 0; i < spine->count; i++)
        if (late >> i & 1)
            plan_add_used(cx, &read_later, spine->steps[i].join);
    stages.keys = exprs_within(cx, stages.input->output, read_later);
    FOR_EACH (key, stages.keys)
        if (!equality_is_identity(key))
            return stages;
    if (stages.keys.count)
        stages.cost = stages_cost(spine, &stages);
    return stages;
}

/* Makes one more step late at a time, while that lowers the cost. */
static Stages cheapest_stages(Context *cx, const Spine *spine)
{
    Stages best = spine->pinned ? make_stages(cx, spine, spine->pinned) : (Stages){.cost = INFINITY};
    for (bool improved = true; improved;) {
        Steps late = best.late;
        for (size_t i = 0; i < spine->count; i++) {
            Stages stages = late >> i & 1 ? best : make_stages(cx, spine, late | (Steps)1 << i);
            if (stages.cost < best.cost)
                best = stages;
        }
        improved = best.late != late;
    }
    return best;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    ExprList keys = node->aggregate.keys, calls = node->aggregate.calls;
    const Plan *input = past_selection(plan_child(node));
    if (input->kind != PLAN_JOIN || (node->traits & EXPR_VOLATILE) || !aggregates_combine(calls))
        return node;
    /* The first stage sees rows that a late join removes. */
    FOR_EACH (call, calls)
        if (exprs_may_fail(expr_unaliased(call)->args))
            return node;
    Spine spine = {estimator, node};
    find_spine(cx, &spine);
    /* Fetching a remote row costs far more than grouping it where it is. */
    bool is_remote = plan_scans_only_remote(cx, spine.bottom);
    double rows = estimate_rows(estimator, input);
    if (!spine.count || (rows < FEWEST_ROWS && !is_remote))
        return node;
    Stages stages = is_remote ? make_stages(cx, &spine, ((Steps)1 << spine.count) - 1) : cheapest_stages(cx, &spine);
    double unstaged_cost = is_remote ? INFINITY : rows * ((double)spine.count + grouping_cost(keys, calls));
    if (stages.cost * least_gain >= unstaged_cost)
        return node;
    const Plan *grouped = plan_aggregate(cx, stages.keys, stages.partials, stages.input);
    return aggregate_rebuild(cx, node, keys, stages.calls, stages.results,
                             take_steps(cx, &spine, stages.late, grouped));
}

const Rule aggregate_early = {"AggregateEarly", KIND(PLAN_AGGREGATE), rewrite};
