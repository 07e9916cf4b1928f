#include "engine/plan/rule.h"
#include "engine/plan/integrity.h"

enum { MOST_ROUNDS = 16 }; /* every round's plan is right, so a batch that has not settled may stop */

typedef struct Application {
    const Rule *rule;
    void *argument;
} Application;

static const Plan *apply(Context *cx, const Plan *plan, void *argument)
{
    const Application *application = argument;
    const Rule *rule = application->rule;
    if (!(plan->kinds & rule->kinds) || (rule->needs && !(plan->traits & rule->needs)))
        return plan;
    if (rule->whole)
        return rule->rewrite(cx, plan, application->argument);
    plan = plan_map_inputs(cx, plan, apply, argument);
    return plan && (KIND(plan->kind) & rule->kinds) ? rule->rewrite(cx, plan, application->argument) : plan;
}

#ifdef NDEBUG
static const bool checks_integrity = false;
#else
static const bool checks_integrity = true;
#endif

static bool same_columns(ExprList a, ExprList b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (a.items[i]->column.id != b.items[i]->column.id || a.items[i]->type->oid != b.items[i]->type->oid)
            return false;
    return a.count == b.count;
}

static bool check_integrity(Context *cx, const char *step, const Plan *before, const Plan *after)
{
    const char *defect = plan_find_defect(cx, after, plan_outer_references(cx, before));
    if (!defect && !same_columns(before->output, after->output))
        defect = "the output changed";
    if (!defect)
        return true;
    Buffer plans = {cx->arena};
    plan_print(cx, before, &plans);
    buffer_add_string(&plans, "became\n");
    plan_print(cx, after, &plans);
    return error_set(cx, SQLSTATE_INTERNAL_ERROR, .message = format(cx, "bad plan after %s: %s", step, defect),
                     .detail = buffer_string(&plans));
}

static const Plan *run_round(Context *cx, const RuleBatch *batch, const Plan *plan, void *argument)
{
    for (const Rule *const *rule = batch->rules; *rule; rule++) {
        const Plan *next = apply(cx, plan, &(Application){*rule, argument});
        if (!next || (checks_integrity && next != plan && !check_integrity(cx, (*rule)->name, plan, next)))
            return NULL;
        plan = next;
    }
    return context_check(cx) ? plan : NULL;
}

const Plan *rules_run(Context *cx, const RuleBatch *batches, size_t count, const Plan *plan, void *argument)
{
    if (checks_integrity && !check_integrity(cx, "analysis", plan, plan))
        return NULL;
    for (size_t i = 0; plan && i < count; i++) {
        const Plan *before = NULL;
        for (int rounds = batches[i].repeat == ONCE ? 1 : MOST_ROUNDS; rounds && plan && plan != before; rounds--) {
            before = plan;
            plan = run_round(cx, &batches[i], plan, argument);
        }
    }
    return plan;
}
