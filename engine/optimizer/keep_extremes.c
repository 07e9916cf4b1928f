/* Whether some row has y > x depends only on the largest y. So when a semi, anti or mark join has one inequality
 * beside its keys, as from x < ANY (...), its right side can keep one row for each key, and one more for NULL. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"
#include "engine/optimizer/statistics.h"

enum { LEAST_PAIRS_PER_ROW = 4 };

typedef struct Extremes {
    ColumnSet left, right;
    ExprList keys, calls;
    size_t inequalities;
    bool sees_null; /* the join tells NULL from false */
} Extremes;

static const Expr *compare_with_extreme(Context *cx, Extremes *extremes, const char *name, const Expr *term)
{
    const Expr *call = expr_builtin_aggregate(cx, name, EXPRS(term->args.items[1]));
    return call
               ? expr_with_args(cx, term, EXPRS(term->args.items[0], exprs_add_named(cx, &extremes->calls, call, name)))
               : NULL;
}

/* The term over the grouped right side; NULL if it needs every row. */
static const Expr *over_groups(Context *cx, const Expr *term, void *argument)
{
    Extremes *extremes = argument;
    if (!expr_reads(term, extremes->right))
        return term;
    if (term->kind == EXPR_AND)
        return expr_map_args(cx, term, over_groups, argument);
    if (term->kind != EXPR_COMPARE)
        return NULL;
    const Expr *x = term->args.items[0], *y = term->args.items[1];
    Comparison comparison = term->comparison;
    if (comparison == COMPARE_DISTINCT && y->type == &type_bool && expr_is_bool(y, false)) {
        extremes->sees_null = true;
        return expr_map_args(cx, term, over_groups, argument);
    }
    if (expr_reads(x, extremes->right))
        return expr_reads(y, extremes->right)
                   ? NULL
                   : over_groups(cx, expr_compare(cx, comparison_swapped(comparison), y, x), argument);
    if (expr_reads(y, extremes->left) || exprs_may_fail(EXPRS(y)) || comparison == COMPARE_DISTINCT)
        return NULL;
    if (expr_equates(term))
        return expr_with_args(cx, term, EXPRS(x, exprs_add_named(cx, &extremes->keys, y, "key")));

    extremes->inequalities++;
    if (extremes->sees_null)
        exprs_add_named(cx, &extremes->keys, expr_is_null(cx, y), "null");
    if (comparison != COMPARE_NE)
        return compare_with_extreme(cx, extremes, comparison == COMPARE_LT || comparison == COMPARE_LE ? "max" : "min",
                                    term);
    const Expr *low = compare_with_extreme(cx, extremes, "min", term),
               *high = compare_with_extreme(cx, extremes, "max", term);
    return low && high ? expr_or(cx, EXPRS(low, high)) : NULL;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    if (join_outputs_right(node->join.kind) || node->join.dependent || (plan_own_traits(node) & EXPR_VOLATILE))
        return node;
    const Plan *left = plan_child(node), *right = plan_right(node);
    Extremes extremes = {columns_defined(cx, left->output), columns_defined(cx, right->output),
                         .sees_null = node->join.test};
    const Plan *rewritten = plan_map_exprs(cx, node, over_groups, &extremes);
    if (!rewritten || extremes.inequalities != 1 ||
        estimate_pairs(estimator, node) <
            LEAST_PAIRS_PER_ROW * (estimate_rows(estimator, left) + estimate_rows(estimator, right)))
        return node;
    right = plan_aggregate(cx, extremes.keys, extremes.calls, right);
    if (node->join.kind == JOIN_SEMI && plan_has_one_row(right))
        return plan_project(cx, node->output, plan_join(cx, JOIN_INNER, rewritten->join.condition, left, right));
    return plan_with_children(cx, rewritten, PLANS(left, right));
}

const Rule keep_extremes = {"KeepExtremes", KIND(PLAN_JOIN), rewrite};
