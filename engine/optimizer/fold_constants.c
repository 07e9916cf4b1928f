/* Evaluates what is constant, and drops the branches that cannot be taken. */
#include "engine/codegen/program.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"
#include "engine/optimizer/simplify.h"

typedef struct Folding {
    bool raises; /* a constant that cannot be evaluated fails the statement, as it does in PostgreSQL */
} Folding;

static const Expr *fold(Context *cx, const Expr *expr, void *folding);

/* Like the next two, this stops where evaluation would, so that what is never reached raises no error. */
static const Expr *fold_connective(Context *cx, const Expr *expr, Folding *folding)
{
    ExprList terms = {0};
    FOR_EACH (arg, expr->args) {
        const Expr *term = fold(cx, arg, folding);
        if (!term || expr_is_bool(term, expr->kind == EXPR_OR))
            return term;
        list_push(cx->arena, &terms, term);
    }
    const Expr *simple = simplify_connective(cx, expr->kind, terms);
    return simple->kind == expr->kind && exprs_identical(simple->args, expr->args) ? expr : simple;
}

static const Expr *with_branches(Context *cx, const Expr *expr, ExprList args)
{
    return args.count == 1 ? expr_relabel(cx, args.items[0], expr->type) : expr_with_args(cx, expr, args);
}

static const Expr *fold_case(Context *cx, const Expr *expr, Folding *folding)
{
    ExprList args = {0};
    size_t next = 0;
    for (; next + 1 < expr->args.count; next += 2) {
        const Expr *condition = fold(cx, expr->args.items[next], folding);
        if (!condition)
            return NULL;
        if (expr_is_bool(condition, true)) {
            next++;
            break;
        }
        if (condition->kind == EXPR_LITERAL)
            continue;
        const Expr *result = fold(cx, expr->args.items[next + 1], folding);
        if (!result)
            return NULL;
        exprs_append(cx, &args, EXPRS(condition, result));
    }
    const Expr *otherwise = fold(cx, expr->args.items[next], folding);
    if (!otherwise)
        return NULL;
    list_push(cx->arena, &args, otherwise);
    return with_branches(cx, expr, args);
}

static const Expr *fold_coalesce(Context *cx, const Expr *expr, Folding *folding)
{
    ExprList args = {0};
    FOR_EACH (arg, expr->args) {
        const Expr *value = fold(cx, arg, folding);
        if (!value)
            return NULL;
        if (expr_is_null_literal(value))
            continue;
        list_push(cx->arena, &args, value);
        if (value->kind == EXPR_LITERAL)
            break;
    }
    return args.count ? with_branches(cx, expr, args) : expr_null(cx, expr->type);
}

static bool is_null_for_its_arguments(const Expr *expr)
{
    bool strict =
        (expr->kind == EXPR_COMPARE && expr->comparison < COMPARE_DISTINCT) ||
        ((expr->kind == EXPR_CALL || expr->kind == EXPR_CAST) && (!expr->function || (expr->function->flags & STRICT)));
    FOR_EACH (arg, expr->args)
        if (strict && expr_is_null_literal(arg))
            return true;
    return expr->kind == EXPR_IN && expr_is_null_literal(expr->args.items[0]);
}

static bool is_constant(const Expr *expr)
{
    FOR_EACH (arg, expr->args)
        if (arg->kind != EXPR_LITERAL)
            return false;
    return !(expr->traits & (EXPR_STABLE | EXPR_VOLATILE));
}

static const Expr *fold_operation(Context *cx, const Expr *expr, const Folding *folding)
{
    if (expr->traits & EXPR_HAS_SET)
        return expr;
    if (is_null_for_its_arguments(expr))
        return expr_null(cx, expr->type);
    if (!is_constant(expr))
        return simplify_comparison(cx, expr);
    Datum value;
    if (expr_evaluate(cx, expr, &value))
        return expr_literal(cx, expr->type, value);
    if (folding->raises)
        return NULL;
    error_clear(cx);
    return expr;
}

static const Expr *fold(Context *cx, const Expr *expr, void *folding)
{
    stack_check();
    if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
        return fold_connective(cx, expr, folding);
    if (expr->kind == EXPR_CASE)
        return fold_case(cx, expr, folding);
    if (expr->kind == EXPR_COALESCE)
        return fold_coalesce(cx, expr, folding);
    if (!(expr = expr_map_args(cx, expr, fold, folding)))
        return NULL;
    switch (expr->kind) {
    case EXPR_NOT: {
        const Expr *negation = simplify_not(cx, expr->args.items[0]);
        return negation->kind == EXPR_NOT && exprs_identical(negation->args, expr->args) ? expr : negation;
    }
    case EXPR_CALL:
    case EXPR_CAST:
    case EXPR_COMPARE:
    case EXPR_IS_NULL:
    case EXPR_IN:
    case EXPR_QUANTIFIED:
        return fold_operation(cx, expr, folding);
    default:
        return expr;
    }
}

const Expr *expr_simplify(Context *cx, const Expr *expr)
{
    return fold(cx, expr, &(Folding){.raises = false});
}

/* From the top, so that a subquery in a branch that is dropped raises nothing. */
static const Plan *fold_or_fail(Context *cx, const Plan *plan, void *argument)
{
    plan = plan_map_exprs(cx, plan, fold, &(Folding){.raises = true});
    return plan ? plan_map_inputs(cx, plan, fold_or_fail, argument) : NULL;
}

const Rule fold_constants = {"FoldConstants", ANY_KIND, fold_or_fail, .whole = true};
