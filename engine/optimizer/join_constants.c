/* A join of many rows with exactly one, as in FROM sales, (SELECT avg(price) ...) a, is no join: that row's columns
 * become uncorrelated subqueries, which are constants, and the condition becomes a filter that a scan can take. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"
#include "engine/optimizer/simplify.h"

enum { FEWEST_ROWS = 5000 };

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    const Plan *many = plan_child(node), *one = plan_right(node);
    if (node->join.kind != JOIN_INNER || node->join.dependent || !plan_has_one_row(one) ||
        (one->traits & EXPR_VOLATILE) || !column_set_is_empty(plan_outer_references(cx, one)) ||
        estimate_rows(estimator, many) < FEWEST_ROWS)
        return node;
    ExprList terms = expr_conjuncts(cx, node->join.condition), constants = {0};
    FOR_EACH (term, terms)
        if (expr_equates(term))
            return node; /* a key filters the scan already */

    SharedRows row = shared_rows(cx, "constants", one);
    for (size_t i = 0; i < one->output.count; i++) {
        const Plan *reader = shared_rows_read(cx, &row);
        const Expr *column = reader->output.items[i];
        list_push(cx->arena, &constants,
                  expr_make(cx, &(Expr){EXPR_SUBQUERY, .type = column->type, .typmod = column->typmod,
                                        .subquery = {SUBQUERY_SCALAR, plan_project(cx, EXPRS(column), reader)}}));
    }
    for (size_t i = 0; i < terms.count; i++)
        terms.items[i] = expr_simplify(cx, expr_substitute(cx, terms.items[i], one->output, constants));
    if (many->kind == PLAN_FILTER) {
        terms = exprs_concatenate(cx, expr_conjuncts(cx, many->filter.condition), terms);
        many = plan_child(many);
    }
    many = plan_extend(cx, filter_by(cx, terms, many), exprs_renamed(cx, constants, one->output));
    return shared_rows_around(cx, &row, many);
}

const Rule join_constants = {"JoinConstants", KIND(PLAN_JOIN), rewrite};
