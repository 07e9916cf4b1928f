/* Splits a large join that has no key to hash on into several that have one. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

enum { FEWEST_PAIRS = 100000, LEAST_PAIRS_PER_ROW = 20, MOST_BRANCHES = 8 };

static bool has_key(Context *cx, const Plan *join, const Expr *condition)
{
    ColumnSet left = columns_defined(cx, plan_child(join)->output),
              right = columns_defined(cx, plan_right(join)->output);
    FOR_EACH (term, expr_conjuncts(cx, condition))
        if (key_operand(term, left, right))
            return true;
    return false;
}

/* a OR b: the pairs that pass a, and those that pass b but not a. */
static const Plan *split_disjunction(Context *cx, const Plan *join, const Expr *either)
{
    FOR_EACH (branch, either->args)
        if (!has_key(cx, join, branch) || exprs_may_fail(EXPRS(branch)))
            return NULL;
    SharedSides sides = shared_sides(cx, join);
    ExprList others = {0};
    FOR_EACH (term, expr_conjuncts(cx, join->join.condition))
        if (term != either)
            list_push(cx->arena, &others, term);
    PlanList parts = {0};
    FOR_EACH (branch, either->args) {
        const Expr *condition = expr_and(cx, exprs_concatenate(cx, EXPRS(branch), others));
        list_push(cx->arena, &parts, plan_join(cx, JOIN_INNER, condition, sides.left, sides.right));
        list_push(cx->arena, &others, expr_is_not(cx, branch, true));
    }
    return shared_sides_unite(cx, &sides, parts);
}

/* (a, b) NOT IN (...), where each term is `x = y IS NOT FALSE`: only rows with a NULL are compared with all others. */
static const Plan *split_not_in(Context *cx, const Plan *join)
{
    ColumnSet left = columns_defined(cx, plan_child(join)->output),
              right = columns_defined(cx, plan_right(join)->output);
    ExprList keys = {0}, null_on_left = {0}, null_on_right = {0};
    FOR_EACH (term, expr_conjuncts(cx, join->join.condition)) {
        const Expr *key = expr_is_comparison(term, COMPARE_DISTINCT) ? term->args.items[0] : NULL;
        if (!key || !expr_is_comparison(key, COMPARE_EQ) || !expr_is_bool(term->args.items[1], false) ||
            !key_operand(key, left, right))
            return join;
        list_push(cx->arena, &keys, key);
        list_push(cx->arena, &null_on_left, expr_is_null(cx, key_operand(key, left, right)));
        list_push(cx->arena, &null_on_right, expr_is_null(cx, key_operand(key, right, left)));
    }
    SharedSides sides = shared_sides(cx, join);
    const Expr *condition = join->join.condition, *partial = expr_or(cx, null_on_left);
    const Plan *whole = plan_filter(cx, expr_not(cx, partial), sides.left);
    whole = plan_join(cx, JOIN_ANTI, expr_and(cx, keys), whole, sides.right);
    whole = plan_join(cx, JOIN_ANTI, condition, whole, plan_filter(cx, expr_or(cx, null_on_right), sides.right));
    return shared_sides_unite(
        cx, &sides,
        PLANS(whole, plan_join(cx, JOIN_ANTI, condition, plan_filter(cx, partial, sides.left), sides.right)));
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    JoinKind kind = node->join.kind;
    if ((kind != JOIN_INNER && kind != JOIN_ANTI) || node->join.dependent || !node->join.condition ||
        (node->join.condition->traits & (EXPR_VOLATILE | EXPR_HAS_SUBQUERY)) || has_key(cx, node, node->join.condition))
        return node;
    double left = estimate_rows(estimator, plan_child(node)), right = estimate_rows(estimator, plan_right(node));
    if (left * right < FEWEST_PAIRS || left * right < LEAST_PAIRS_PER_ROW * (left + right))
        return node;
    if (kind == JOIN_ANTI)
        return split_not_in(cx, node);
    FOR_EACH (term, expr_conjuncts(cx, node->join.condition)) {
        const Plan *split =
            term->kind == EXPR_OR && term->args.count <= MOST_BRANCHES ? split_disjunction(cx, node, term) : NULL;
        if (split)
            return split;
    }
    return node;
}

const Rule split_keyless_joins = {"SplitKeylessJoins", KIND(PLAN_JOIN), rewrite};
