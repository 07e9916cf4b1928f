/* Puts a WITH definition in the place of its readers, when there is only one or it costs no more than a scan. */
#include "engine/optimizer/build.h"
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

static bool is_cheap(const Plan *plan)
{
    return !(plan->kinds & ~(KIND(PLAN_SCAN) | KIND(PLAN_FILTER) | KIND(PLAN_PROJECT) | KIND(PLAN_SHARED))) &&
           !(plan->traits & EXPR_HAS_SUBQUERY);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    (void)argument;
    const Plan *definition = plan_child(node);
    Readers readers = {node};
    const Plan *query = count_readers(cx, plan_right(node), &readers);
    if (!readers.count)
        return query;
    if (node->shared.materialized || (definition->traits & EXPR_VOLATILE))
        return node;
    if (readers.count > 1 && (readers.count > MOST_COPIES || !is_cheap(definition)))
        return node;
    return replace_readers(cx, query, &readers);
}

const Rule inline_ctes = {"InlineCTEs", KIND(PLAN_WITH), rewrite};
