/* WITH RECURSIVE: a UNION whose right side reads the rows of the round before. */
#include "engine/analyzer/with.h"

static bool reads(const Plan *plan, uint32_t id)
{
    if (plan->kind == PLAN_SHARED || !(plan->kinds & KIND(PLAN_SHARED)))
        return plan->kind == PLAN_SHARED && plan->shared.id == id;
    stack_check();
    FOR_EACH (child, plan->children)
        if (reads(child, id))
            return true;
    return false;
}

size_t child_reading(const Plan *plan, uint32_t id)
{
    size_t child = 0;
    while (child < plan->children.count && !reads(plan->children.items[child], id))
        child++;
    return child;
}

/* What the node is, if rows of the previous round may not come to it from that child. */
static const char *barrier(const Plan *plan, size_t child)
{
    if (plan->kind == PLAN_JOIN) {
        bool padded = plan->join.kind == JOIN_FULL || plan->join.kind == (child ? JOIN_LEFT : JOIN_RIGHT);
        return padded ? "an outer join" : NULL;
    }
    if (plan->kind == PLAN_SET_OPERATION && plan->set.op == SET_INTERSECT)
        return plan->set.all ? "INTERSECT" : NULL;
    return plan->kind == PLAN_SET_OPERATION && plan->set.op == SET_EXCEPT && (child || plan->set.all) ? "EXCEPT" : NULL;
}

/* Follows the one path from the step down to where it names the query. */
static bool check_step(Context *cx, const Cte *cte, const Plan *plan)
{
    const char *within = NULL;
    bool aggregated = false;
    while (plan->kind != PLAN_SHARED && !within) {
        size_t child = child_reading(plan, cte->id);
        within = child == plan->children.count ? "a subquery" : barrier(plan, child);
        aggregated |= plan->kind == PLAN_AGGREGATE && plan->aggregate.calls.count;
        aggregated &= plan->kind != PLAN_PROJECT;
        plan = within ? plan : plan->children.items[child];
    }
    within = !within && plan->shared.id != cte->id ? "a subquery" : within;
    if (within)
        return fail_at(cx, SQLSTATE_INVALID_RECURSION, cte->syntax->name.position,
                       "recursive reference to query \"%s\" must not appear within %s", cte->syntax->name.text, within);
    return !aggregated || fail_at(cx, SQLSTATE_INVALID_RECURSION, cte->syntax->name.position,
                                  "aggregate functions are not allowed in a recursive query's recursive term");
}

static bool check_types(Context *cx, const Cte *cte, LooseQuery first, ExprList overall)
{
    for (size_t i = 0; i < overall.count; i++) {
        const Expr *assumed = cte->columns.items[i], *actual = overall.items[i];
        if (!same_type(assumed->type, actual->type) || assumed->typmod != actual->typmod)
            return error_set(
                cx, SQLSTATE_DATATYPE_MISMATCH, .position = expr_start(first.values.items[i]),
                .message = format(
                    cx, "recursive query \"%s\" column %zu has type %s in non-recursive term but type %s overall",
                    cte->syntax->name.text, i + 1, type_display_name(cx, assumed->type, assumed->typmod),
                    type_display_name(cx, actual->type, actual->typmod)),
                .hint = "Cast the output of the non-recursive term to the correct type.");
    }
    return true;
}

const Plan *resolve_recursive_union(Scope *scope, const Plan *parsed)
{
    Context *cx = scope->cx;
    Cte *cte = scope->recursion;
    LooseQuery first, step;

    cte->state = CTE_FIRST_ROWS;
    if (!resolve_loose_query(scope->an, scope, plan_child(parsed), &first) || !cte_set_columns(cte, first.plan->output))
        return NULL;
    cte->state = CTE_STEP;
    cte->id = ++*cx->last_id;
    if (!resolve_loose_query(scope->an, scope, plan_right(parsed), &step))
        return NULL;
    if (cte->references && !check_step(cx, cte, step.plan))
        return NULL;
    const Plan *both = combine_queries(scope->an, parsed, first, step);
    if (!both || !cte->references)
        return both;
    if (query_has_tail(parsed))
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "%s in a recursive query is not implemented",
                         parsed->unresolved->tail.order.count ? "ORDER BY"
                         : parsed->unresolved->tail.offset    ? "OFFSET"
                                                              : "LIMIT");
    if (!check_types(cx, cte, first, both->output))
        return NULL;
    Plan recursive = {PLAN_RECURSIVE, .children = both->children, .output = both->output,
                      .shared = {cte->id, cte->syntax->name.text, .distinct = !both->set.all}};
    return add_search_and_cycle(cte, parsed, &recursive) ? plan_make(cx, &recursive) : NULL;
}
