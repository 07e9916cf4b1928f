#include "engine/plan/node.h"

static void add_references(Context *cx, ExprList *output, ExprList named)
{
    FOR_EACH (item, named)
        list_push(cx->arena, output, expr_reference(cx, item));
}

static ExprList with_optional(Context *cx, ExprList output, const Expr *column)
{
    return column ? exprs_concatenate(cx, output, EXPRS(column)) : output;
}

static ExprList last_child_output(Context *cx, const Plan *plan)
{
    return plan->children.items[plan->children.count - 1]->output;
}

static ExprList project_output(Context *cx, const Plan *plan)
{
    ExprList output = exprs_copy(cx, plan->project.list);
    for (size_t i = 0; i < output.count; i++)
        output.items[i] = expr_reference(cx, output.items[i]);
    return output;
}

static ExprList join_output(Context *cx, const Plan *plan)
{
    if (!join_outputs_right(plan->join.kind))
        return with_optional(cx, plan_child(plan)->output, plan->join.mark);
    return exprs_concatenate(cx, plan_child(plan)->output, plan_right(plan)->output);
}

static ExprList aggregate_output(Context *cx, const Plan *plan)
{
    ExprList output = {0};
    add_references(cx, &output, plan->aggregate.keys);
    add_references(cx, &output, plan->aggregate.calls);
    return with_optional(cx, output, plan->aggregate.set_number);
}

static ExprList window_output(Context *cx, const Plan *plan)
{
    ExprList output = exprs_copy(cx, plan_child(plan)->output);
    add_references(cx, &output, plan->window.calls);
    return output;
}

static ExprList generate_output(Context *cx, const Plan *plan)
{
    ExprList output = exprs_concatenate(cx, plan_child(plan)->output, plan->generate.columns);
    return with_optional(cx, output, plan->generate.ordinality);
}

static bool same_numbers(const int *a, const int *b, size_t count)
{
    return !count || memcmp(a, b, count * sizeof(*a)) == 0;
}

static bool same_unresolved(const Plan *a, const Plan *b)
{
    return a->unresolved == b->unresolved;
}

bool relation_same(const Relation *a, const Relation *b)
{
    return a == b || (a->kind == b->kind && a->kind->same && a->kind->same(a, b));
}

static bool same_scan(const Plan *a, const Plan *b)
{
    return relation_same(a->scan.relation, b->scan.relation) &&
           same_numbers(a->scan.columns, b->scan.columns, a->output.count);
}

static bool same_values(const Plan *a, const Plan *b)
{
    return a->values.rows == b->values.rows;
}

static bool same_join(const Plan *a, const Plan *b)
{
    return a->join.kind == b->join.kind && a->join.dependent == b->join.dependent;
}

static bool same_aggregate(const Plan *a, const Plan *b)
{
    size_t keys = a->aggregate.keys.count;
    if (keys != b->aggregate.keys.count || a->aggregate.sets.count != b->aggregate.sets.count)
        return false;
    for (size_t i = 0; keys && i < a->aggregate.sets.count; i++)
        if (memcmp(a->aggregate.sets.items[i].keys, b->aggregate.sets.items[i].keys, keys) != 0)
            return false;
    return true;
}

static bool same_set_operation(const Plan *a, const Plan *b)
{
    return a->set.op == b->set.op && a->set.all == b->set.all;
}

static bool same_recursive(const Plan *a, const Plan *b)
{
    return a->shared.distinct == b->shared.distinct;
}

static bool same_shared(const Plan *a, const Plan *b)
{
    return same_numbers(a->shared.columns, b->shared.columns, a->output.count);
}

/* clang-format off */
#define ONE(role, member) {SLOT_##role, false, offsetof(Plan, member)}
#define MANY(role, member) {SLOT_##role, true, offsetof(Plan, member)}
/* clang-format on */

const NodeKind node_kinds[PLAN_KIND_COUNT] = {
    [PLAN_UNRESOLVED] = {"Unresolved", .same = same_unresolved},
    [PLAN_SCAN] = {"Relation", .same = same_scan},
    [PLAN_VALUES] = {"LocalRelation", {MANY(READS, values.cells)}, .same = same_values},
    [PLAN_PROJECT] = {"Project", {MANY(NAMED, project.list)}, project_output},
    [PLAN_FILTER] = {"Filter", {ONE(READS, filter.condition)}, last_child_output},
    [PLAN_JOIN] = {"Join",
                   {ONE(READS, join.condition), ONE(READS, join.test), ONE(DEFINES, join.mark)},
                   join_output,
                   same_join},
    [PLAN_AGGREGATE] = {"Aggregate",
                        {MANY(NAMED, aggregate.keys), MANY(NAMED, aggregate.calls), ONE(DEFINES, aggregate.set_number)},
                        aggregate_output,
                        same_aggregate},
    [PLAN_WINDOW] = {"Window",
                     {MANY(NAMED, window.calls), MANY(READS, window.partition), MANY(READS, window.order)},
                     window_output},
    [PLAN_GENERATE] = {"Generate",
                       {MANY(READS, generate.calls), MANY(DEFINES, generate.columns),
                        ONE(DEFINES, generate.ordinality)},
                       generate_output},
    [PLAN_SORT] = {"Sort", {MANY(READS, sort.keys)}, last_child_output},
    [PLAN_LIMIT] = {"Limit",
                    {ONE(READS, limit.count), ONE(READS, limit.offset), MANY(READS, limit.ties)},
                    last_child_output},
    [PLAN_DISTINCT_ON] = {"DistinctOn", {MANY(READS, distinct_on.keys)}, last_child_output},
    [PLAN_SET_OPERATION] = {"SetOperation", .same = same_set_operation},
    [PLAN_WITH] = {"WithCTE", .output = last_child_output},
    [PLAN_RECURSIVE] = {"RecursiveUnion", .same = same_recursive},
    [PLAN_SHARED] = {"CTERelationRef", .same = same_shared},
};
