/* Evaluates an operand of a join's condition once for each row of a small side, instead of once for each pair. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

static const double least_gain = 2;

typedef struct Side {
    ColumnSet others; /* the other side's columns */
    ExprList computed;
} Side;

static const Expr *precompute(Context *cx, const Expr *expr, void *argument)
{
    Side *side = argument;
    if (!(expr->traits & EXPR_HAS_COLUMN) || expr->kind == EXPR_COLUMN)
        return expr;
    /* It will also be evaluated for rows that have no partner. */
    if (!expr_reads(expr, side->others) && !(expr->traits & EXPR_VOLATILE) && !exprs_may_fail(EXPRS(expr)))
        return exprs_add_named(cx, &side->computed, expr, "operand");
    return expr_map_args(cx, expr, precompute, argument);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    ExprList terms = expr_conjuncts(cx, node->join.condition);
    const Plan *sides[] = {plan_child(node), plan_right(node)};
    bool changed = false;
    for (size_t small = 0; small < COUNT_OF(sides) && !node->join.dependent; small++) {
        Side side = {columns_defined(cx, sides[!small]->output)};
        ExprList rewritten = exprs_copy(cx, terms);
        for (size_t i = 0; i < terms.count; i++)
            if (!expr_equates(terms.items[i]))
                rewritten.items[i] = precompute(cx, terms.items[i], &side);
        if (side.computed.count &&
            estimate_rows(estimator, sides[small]) * least_gain < estimate_rows(estimator, node)) {
            terms = rewritten;
            sides[small] = plan_extend(cx, sides[small], side.computed);
            changed = true;
        }
    }
    return changed ? project_to(cx, node->output, join_with(cx, node, node->join.kind, terms, sides[0], sides[1]))
                   : node;
}

const Rule compute_before_joins = {"ComputeBeforeJoins", KIND(PLAN_JOIN), rewrite};
