/* UNION, INTERSECT and EXCEPT, in terms of UNION ALL, joins and grouping. */
#include "engine/functions/registry.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"

static const Plan *expand(Context *cx, const Plan *plan, void *argument);

/* Nested unions are one list of branches, but for a distinct one below UNION ALL. */
static void add_branches(Context *cx, PlanList *branches, const Plan *node, bool distinct)
{
    stack_check();
    FOR_EACH (child, node->children) {
        if (child->kind == PLAN_SET_OPERATION && child->set.op == SET_UNION && (distinct || child->set.all))
            add_branches(cx, branches, child, distinct);
        else
            list_push(cx->arena, branches, expand(cx, child, NULL));
    }
}

static const Plan *expand_union(Context *cx, const Plan *node)
{
    PlanList branches = {0};
    add_branches(cx, &branches, node, !node->set.all);
    const Plan *all = plan_union_all(cx, node->output, branches);
    return node->set.all ? all : plan_distinct(cx, all);
}

/* The distinct rows of the left side that have a match, or have none. */
static const Plan *expand_distinct(Context *cx, const Plan *node)
{
    const Plan *left = plan_child(node), *right = plan_right(node);
    left = plan_project(cx, exprs_renamed(cx, left->output, node->output), left);
    const Expr *same = condition_of(cx, exprs_paired(cx, COMPARE_NOT_DISTINCT, left->output, right->output));
    return plan_distinct(cx, plan_join(cx, node->set.op == SET_INTERSECT ? JOIN_SEMI : JOIN_ANTI, same, left, right));
}

/* Counts each row's copies on both sides, and repeats it as often as the operator says. */
static const Plan *expand_all(Context *cx, const Plan *node)
{
    const Expr *one = expr_int(cx, &type_int4, 1), *zero = expr_int(cx, &type_int4, 0);
    const Plan *sides[2];
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i] = plan_extend(cx, node->children.items[i],
                               EXPRS(expr_alias(cx, i ? zero : one, "left"), expr_alias(cx, i ? one : zero, "right")));
    ExprList tags = exprs_fresh_columns(cx, exprs_slice(sides[0]->output, node->output.count, 2)), counts = {0};
    const Plan *both = plan_union_all(cx, exprs_concatenate(cx, node->output, tags), PLANS(sides[0], sides[1]));

    const Expr *left = exprs_add_named(cx, &counts, expr_builtin_aggregate(cx, "sum", EXPRS(tags.items[0])), "left");
    const Expr *right = exprs_add_named(cx, &counts, expr_builtin_aggregate(cx, "sum", EXPRS(tags.items[1])), "right");
    const Expr *copies = node->set.op == SET_EXCEPT
                             ? expr_operator(cx, "-", left, right)
                             : expr_case(cx, EXPRS(expr_compare(cx, COMPARE_LT, left, right), left, right));
    const Expr *series = expr_call(cx, FUNCTION_FOR("generate_series", &type_int8, &type_int8), &type_int8,
                                   EXPRS(expr_int(cx, &type_int8, 1), copies));
    const Plan *counted = plan_aggregate(cx, node->output, counts, both);
    const Expr *copy = expr_new_column(cx, "copy", &type_int8, NO_TYPMOD);
    return plan_project(
        cx, node->output,
        plan_make(cx, &(Plan){PLAN_GENERATE, .children = PLANS(counted), .generate = {EXPRS(series), EXPRS(copy)}}));
}

static const Plan *expand(Context *cx, const Plan *plan, void *argument)
{
    if (!(plan->kinds & KIND(PLAN_SET_OPERATION)))
        return plan;
    if (plan->kind == PLAN_SET_OPERATION && plan->set.op == SET_UNION)
        return expand_union(cx, plan);
    plan = plan_map_inputs(cx, plan, expand, argument);
    if (plan->kind != PLAN_SET_OPERATION)
        return plan;
    return plan->set.all ? expand_all(cx, plan) : expand_distinct(cx, plan);
}

const Rule expand_set_operations = {"ExpandSetOperations", KIND(PLAN_SET_OPERATION), expand, .whole = true};
