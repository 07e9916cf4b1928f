/* Conditions at a join: they may make it a simpler kind, and then go to its sides, into it, or stay above it. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/infer_filters.h"
#include "engine/optimizer/push_down.h"
#include "engine/optimizer/simplify.h"

typedef struct Side {
    const Plan *plan;
    ColumnSet columns;
    ExprList terms;
} Side;

static ExprList without(Context *cx, ExprList terms, size_t index)
{
    return exprs_concatenate(cx, exprs_slice(terms, 0, index), exprs_slice(terms, index + 1, terms.count - index - 1));
}

/* The join as a semi or anti join, with constants for the columns that it no longer has. */
static const Plan *as_filtering_join(Context *cx, const Plan *join, JoinKind kind, const Expr *also)
{
    ExprList conjuncts = expr_conjuncts(cx, join->join.condition), constants = {0};
    exprs_append(cx, &conjuncts, expr_conjuncts(cx, also));
    size_t width = plan_child(join)->output.count;
    FOR_EACH (column, exprs_slice(join->output, width, join->output.count - width)) {
        const Expr *value = join->join.mark ? expr_bool(cx, kind == JOIN_SEMI) : expr_null(cx, column->type);
        list_push(cx->arena, &constants, expr_alias_as(cx, value, column));
    }
    return plan_extend(cx, join_with(cx, join, kind, conjuncts, plan_child(join), plan_right(join)), constants);
}

/* The join that is left when the term is applied to a mark join; NULL if the term does not decide it. */
static const Plan *decide_mark(Context *cx, Estimator *estimator, const Plan *join, const Expr *term)
{
    const Expr *test = join->join.test;
    if (expr_equal(term, join->join.mark))
        return as_filtering_join(cx, join, JOIN_SEMI, test);
    if (term->kind != EXPR_NOT || !expr_equal(term->args.items[0], join->join.mark))
        return NULL;
    /* NOT IN: a pair for which the test is NULL removes the row too. A mark join is the fast way for one key. */
    ExprList blocking = {0};
    FOR_EACH (part, expr_conjuncts(cx, test)) {
        bool two_valued = never_null_in_pairs(cx, estimator, join, part);
        if (!two_valued && part == test && expr_is_comparison(test, COMPARE_EQ) && !join->join.condition &&
            !join->join.dependent)
            return NULL;
        list_push(cx->arena, &blocking, two_valued ? part : expr_is_not(cx, part, false));
    }
    return as_filtering_join(cx, join, JOIN_ANTI, condition_of(cx, blocking));
}

/* LEFT JOIN ... WHERE key IS NULL keeps only the rows that have no match. */
static const Plan *decide_left(Context *cx, const Plan *join, const Expr *term)
{
    const Expr *column = term->kind == EXPR_IS_NULL ? term->args.items[0] : NULL;
    if (!column || column->kind != EXPR_COLUMN || exprs_find_column(plan_right(join)->output, column->column.id) < 0 ||
        !rejects_nulls(join->join.condition, columns_defined(cx, EXPRS(column))))
        return NULL;
    return as_filtering_join(cx, join, JOIN_ANTI, NULL);
}

/* An outer join need not pad a side whose NULLs are rejected above it. */
static JoinKind without_useless_padding(JoinKind kind, ExprList above, const Side *left, const Side *right)
{
    if (kind != JOIN_LEFT && kind != JOIN_RIGHT && kind != JOIN_FULL)
        return kind;
    bool pads_right = kind != JOIN_RIGHT && !any_rejects_nulls(above, right->columns);
    bool pads_left = kind != JOIN_LEFT && !any_rejects_nulls(above, left->columns);
    return pads_right ? (pads_left ? JOIN_FULL : JOIN_LEFT) : pads_left ? JOIN_RIGHT : JOIN_INNER;
}

/* Moves to the side each term that reads none of the `others`, and returns the rest. */
static ExprList distribute(Context *cx, ExprList terms, Side *side, ColumnSet others)
{
    ExprList rest = {0};
    FOR_EACH (term, terms) {
        bool stays = (term->traits & EXPR_VOLATILE) || expr_reads(term, others);
        list_push(cx->arena, stays ? &rest : &side->terms, term);
        if (stays && term->kind == EXPR_OR)
            exprs_append(cx, &side->terms, expr_conjuncts(cx, infer_from_disjunction(cx, term, others)));
    }
    return rest;
}

static void infer(Context *cx, ExprList conjuncts, const Side *from, Side *to)
{
    exprs_append(cx, &to->terms, infer_through_equalities(cx, conjuncts, from->terms, from->plan, to->columns));
}

const Plan *push_down_join(Context *cx, PushDown *walk, const Plan *join, ExprList terms, ExprList later)
{
    JoinKind kind = join->join.kind;
    for (size_t i = 0; (kind == JOIN_MARK || kind == JOIN_LEFT) && i < terms.count; i++) {
        const Plan *decided = kind == JOIN_MARK ? decide_mark(cx, walk->estimator, join, terms.items[i])
                                                : decide_left(cx, join, terms.items[i]);
        if (decided)
            return push_down(cx, walk, decided, without(cx, terms, i), later);
    }

    Side left = {plan_child(join), columns_defined(cx, plan_child(join)->output)};
    Side right = {plan_right(join), columns_defined(cx, plan_right(join)->output)};
    later = exprs_concatenate(cx, later, terms);
    kind = without_useless_padding(kind, later, &left, &right);
    if (kind == JOIN_RIGHT) {
        const Plan *mirror = plan_join(cx, JOIN_LEFT, join->join.condition, right.plan, left.plan);
        return plan_project(cx, join->output, push_down_join(cx, walk, mirror, terms, later));
    }

    ExprList conjuncts = condition_terms(cx, join->join.condition), above = terms;
    if (kind == JOIN_INNER) {
        exprs_append(cx, &conjuncts, terms);
        above = (ExprList){0};
    }
    bool both_must_match = kind == JOIN_INNER || kind == JOIN_SEMI;
    if (both_must_match)
        conjuncts = distribute(cx, conjuncts, &left, right.columns);
    if (kind != JOIN_FULL) {
        conjuncts = distribute(cx, conjuncts, &right, left.columns);
        ColumnSet added = columns_defined(cx, join->output);
        column_set_remove_all(&added, left.columns);
        above = distribute(cx, above, &left, added);
    }

    /* Each side is visited once: the right learns from the finished left, and the left from the right as it was. */
    if (both_must_match)
        infer(cx, conjuncts, &right, &left);
    ExprList matching = exprs_concatenate(cx, later, conjuncts), nothing = {0};
    left.plan = push_down(cx, walk, left.plan, left.terms,
                          both_must_match     ? matching
                          : kind == JOIN_FULL ? nothing
                                              : later);
    if (kind != JOIN_FULL)
        infer(cx, conjuncts, &left, &right);
    ExprList later_on_right = kind == JOIN_INNER ? matching : kind == JOIN_FULL ? nothing : conjuncts;
    right.plan = push_down(cx, walk, right.plan, right.terms, later_on_right);
    return filter_by(cx, exprs_distinct(cx, above),
                     join_with(cx, join, kind, exprs_distinct(cx, conjuncts), left.plan, right.plan));
}
