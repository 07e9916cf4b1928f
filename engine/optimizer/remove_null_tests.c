/* Drops IS NOT NULL from a filter when the operand never is NULL. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    ExprList terms = expr_conjuncts(cx, node->filter.condition), kept = {0};
    FOR_EACH (term, terms) {
        const Expr *test = term->kind == EXPR_NOT ? term->args.items[0] : NULL;
        if (!test || test->kind != EXPR_IS_NULL || !never_null(cx, estimator, plan_child(node), test->args.items[0]))
            list_push(cx->arena, &kept, term);
    }
    return kept.count == terms.count ? node : filter_by(cx, kept, plan_child(node));
}

const Rule remove_null_tests = {"RemoveNullTests", KIND(PLAN_FILTER), rewrite};
