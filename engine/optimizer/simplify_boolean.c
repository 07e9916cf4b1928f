/* The algebra of AND, OR and NOT, in three-valued logic. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/simplify.h"

ExprList exprs_distinct(Context *cx, ExprList list)
{
    enum { FEW = 16 };
    ExprList kept = {0};
    if (list.count <= FEW) {
        FOR_EACH (expr, list)
            if (expr->traits & EXPR_VOLATILE || exprs_find(kept, expr) < 0)
                list_push(cx->arena, &kept, expr);
        return kept;
    }
    size_t mask = ((size_t)2 << bit_length(list.count)) - 1;
    const Expr **table = NEW_ARRAY(cx->arena, const Expr *, mask + 1);
    FOR_EACH (expr, list) {
        if (!(expr->traits & EXPR_VOLATILE)) {
            size_t slot = expr_hash(expr) & mask;
            while (table[slot] && !expr_equal(table[slot], expr))
                slot = (slot + 1) & mask;
            if (table[slot])
                continue;
            table[slot] = expr;
        }
        list_push(cx->arena, &kept, expr);
    }
    return kept;
}

/* (a AND b) OR (a AND c)  =>  a AND (b OR c); NULL if the branches share nothing. */
static const Expr *factor_out(Context *cx, ExprList branches)
{
    ExprList common = expr_conjuncts(cx, branches.items[0]);
    for (size_t i = 1; common.count && i < branches.count; i++) {
        ExprList terms = expr_conjuncts(cx, branches.items[i]), kept = {0};
        FOR_EACH (term, common)
            if (!(term->traits & EXPR_VOLATILE) && exprs_find(terms, term) >= 0)
                list_push(cx->arena, &kept, term);
        common = kept;
    }
    if (!common.count)
        return NULL;
    ExprList rests = {0};
    FOR_EACH (branch, branches) {
        ExprList rest = {0};
        FOR_EACH (term, expr_conjuncts(cx, branch))
            if (exprs_find(common, term) < 0)
                list_push(cx->arena, &rest, term);
        list_push(cx->arena, &rests, expr_and(cx, rest));
    }
    list_push(cx->arena, &common, simplify_connective(cx, EXPR_OR, rests));
    return simplify_connective(cx, EXPR_AND, common);
}

static bool tests_membership(const Expr *term)
{
    if (term->kind != EXPR_IN && !(term->kind == EXPR_COMPARE && term->comparison == COMPARE_EQ))
        return false;
    for (size_t i = 1; i < term->args.count; i++)
        if (term->args.items[i]->kind != EXPR_LITERAL)
            return false;
    return !(term->traits & EXPR_VOLATILE);
}

/* x = 1 OR x IN (2, 3)  =>  x IN (1, 2, 3), for terms that stand side by side. */
static ExprList merge_memberships(Context *cx, ExprList terms)
{
    ExprList merged = {0};
    for (size_t first = 0, end; first < terms.count; first = end) {
        const Expr *term = terms.items[first];
        for (end = first + 1; end < terms.count && tests_membership(terms.items[end]); end++)
            if ((end == first + 1 && !tests_membership(term)) ||
                !expr_equal(terms.items[end]->args.items[0], term->args.items[0]))
                break;
        if (end > first + 1) {
            ExprList args = exprs_copy(cx, EXPRS(term->args.items[0]));
            FOR_EACH (member, exprs_slice(terms, first, end - first))
                exprs_append(cx, &args, exprs_slice(member->args, 1, member->args.count - 1));
            term = expr_make(cx, &(Expr){EXPR_IN, .type = &type_bool, .typmod = NO_TYPMOD, .args = args});
        }
        list_push(cx->arena, &merged, term);
    }
    return merged;
}

const Expr *simplify_connective(Context *cx, ExprKind kind, ExprList terms)
{
    bool deciding = kind == EXPR_OR;
    ExprList flat = {0};
    FOR_EACH (term, terms) {
        if (expr_is_bool(term, deciding))
            return term;
        if (term->kind == kind)
            exprs_append(cx, &flat, term->args);
        else if (!expr_is_bool(term, !deciding))
            list_push(cx->arena, &flat, term);
    }
    flat = exprs_distinct(cx, flat);
    if (kind == EXPR_AND)
        return expr_and(cx, flat);
    const Expr *factored = flat.count > 1 ? factor_out(cx, flat) : NULL;
    return factored ? factored : expr_or(cx, merge_memberships(cx, flat));
}

const Expr *simplify_not(Context *cx, const Expr *operand)
{
    switch (operand->kind) {
    case EXPR_LITERAL:
        return operand->literal.is_null ? operand : expr_bool(cx, expr_is_bool(operand, false));
    case EXPR_NOT:
        return operand->args.items[0];
    case EXPR_COMPARE:
        return expr_compare(cx, comparison_negated(operand->comparison), operand->args.items[0],
                            operand->args.items[1]);
    case EXPR_AND:
    case EXPR_OR: {
        stack_check();
        ExprList negations = {0};
        FOR_EACH (term, operand->args)
            list_push(cx->arena, &negations, simplify_not(cx, term));
        return simplify_connective(cx, operand->kind == EXPR_AND ? EXPR_OR : EXPR_AND, negations);
    }
    default:
        return expr_not(cx, operand);
    }
}

static const Expr *comparison_as_condition(Context *cx, const Expr *condition)
{
    const Expr *left = condition->args.items[0], *right = condition->args.items[1];
    Comparison comparison = condition->comparison;
    if (comparison == COMPARE_NOT_DISTINCT && right->kind == EXPR_LITERAL && !right->literal.is_null)
        return simplify_comparison(cx, expr_compare(cx, COMPARE_EQ, left, right));
    if (comparison >= COMPARE_DISTINCT || left->kind != EXPR_COLUMN || !expr_equal(left, right))
        return condition;
    bool reflexive = comparison == COMPARE_EQ || comparison == COMPARE_LE || comparison == COMPARE_GE;
    return reflexive ? expr_is_not_null(cx, left) : expr_bool(cx, false);
}

static const Expr *as_condition(Context *cx, const Expr *condition, void *argument)
{
    ExprList args = condition->args;
    switch (condition->kind) {
    case EXPR_LITERAL:
        return condition->literal.is_null ? expr_bool(cx, false) : condition;
    case EXPR_AND:
    case EXPR_OR:
        stack_check();
        if (!exprs_map(cx, &args, as_condition, argument) || args.items == condition->args.items)
            return condition;
        return simplify_connective(cx, condition->kind, args);
    case EXPR_COALESCE:
        return args.count == 2 && expr_is_bool(args.items[1], false) ? as_condition(cx, args.items[0], NULL)
                                                                     : condition;
    case EXPR_COMPARE:
        return comparison_as_condition(cx, condition);
    default:
        return condition;
    }
}

ExprList condition_terms(Context *cx, const Expr *condition)
{
    return expr_conjuncts(cx, condition ? as_condition(cx, condition, NULL) : NULL);
}
