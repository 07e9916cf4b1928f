/* CASE, COALESCE, NULLIF, GREATEST and LEAST. */
#include "engine/analyzer/collations.h"
#include "engine/analyzer/expressions.h"
#include "engine/functions/syntax.h"

static bool check_no_sets(Context *cx, ExprList args, const char *construct)
{
    FOR_EACH (arg, args)
        if (arg->traits & EXPR_HAS_SET)
            return error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .position = expr_start(arg),
                             .message = format(cx, "set-returning functions are not allowed in %s", construct),
                             .hint = "You might be able to move the set-returning function into a LATERAL FROM item.");
    return true;
}

static const Expr *choice(Context *cx, ExprKind kind, const Field *common, ExprList args)
{
    return expr_make(cx, &(Expr){kind, .type = common->type, .typmod = common->typmod, .args = args});
}

/* The value, for use in several places of one expression. */
static const Expr *computed_once(Context *cx, const Expr *value)
{
    if (!value || !(value->traits & EXPR_VOLATILE) || value->traits & EXPR_HAS_SET)
        return value;
    Function *once = arena_copy(cx->arena, &syntax_once, sizeof(Function));
    once->data = value;
    return expr_call(cx, once, value->type, EXPRS(value));
}

static const Expr *resolve_when(Scope *scope, const Expr *operand, const Expr *parsed)
{
    const Expr *test = resolve(scope, parsed);
    Operation equal;
    if (test && operand)
        test = choose_operation(scope->an, operator_name("=", parsed->position), operand, test, &equal)
                   ? operation_apply(scope->an, &equal, parsed->position)
                   : NULL;
    return coerce_argument(scope->an, test, &type_bool, "CASE/WHEN");
}

const Expr *resolve_case(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    size_t first = parsed->unresolved->has_operand;
    const Expr *operand =
        first ? computed_once(cx, coerce_to_known(scope->an, resolve(scope, parsed->args.items[0]))) : NULL;
    if (first && (!operand || !check_no_sets(cx, EXPRS(operand), "CASE") ||
                  !check_repeatable(cx, operand, parsed->args.count / 2 - 1)))
        return NULL;
    ExprList args = exprs_copy(cx, exprs_slice(parsed->args, first, parsed->args.count - first));
    size_t last = args.count - 1;
    for (size_t i = 0; i <= last; i++) {
        if (i < last && i % 2 == 0)
            args.items[i] = resolve_when(scope, operand, args.items[i]);
        else
            args.items[i] = args.items[i] ? resolve(scope, args.items[i]) : expr_null(cx, &type_unknown);
        if (!args.items[i])
            return NULL;
    }

    /* ELSE has the first say in the result's type. */
    ExprList results = exprs_copy(cx, EXPRS(args.items[last]));
    for (size_t i = 1; i < last; i += 2)
        list_push(cx->arena, &results, args.items[i]);
    Field common = {0};
    if (!unify(scope->an, results, "CASE", &common) || !check_no_sets(cx, results, "CASE") ||
        !combine_collations(scope->an, results, false, &common.collation))
        return NULL;
    args.items[last] = results.items[0];
    for (size_t i = 1; i < last; i += 2)
        args.items[i] = results.items[1 + i / 2];
    return choice(cx, EXPR_CASE, &common, args);
}

const Expr *resolve_coalesce(Scope *scope, const Expr *parsed)
{
    ExprList args;
    Field common = {0};
    if (!resolve_all(scope, parsed->args, &args) || !unify(scope->an, args, "COALESCE", &common) ||
        !check_no_sets(scope->cx, args, "COALESCE") || !combine_collations(scope->an, args, false, &common.collation))
        return NULL;
    return choice(scope->cx, EXPR_COALESCE, &common, args);
}

const Expr *resolve_nullif(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    ExprList args;
    Operation equal;
    if (!resolve_all(scope, parsed->args, &args) || !check_repeatable(cx, args.items[0], 2) ||
        !choose_operation(scope->an, operator_name("=", parsed->position), computed_once(cx, args.items[0]),
                          args.items[1], &equal))
        return NULL;
    const Expr *test = operation_apply(scope->an, &equal, parsed->position);
    const Expr *value = coerce_implicitly(scope->an, equal.left, equal.left_type);
    Field result = field_of(value, NULL);
    return test ? choice(cx, EXPR_CASE, &result, EXPRS(test, expr_null(cx, result.type), value)) : NULL;
}

const Expr *resolve_extreme(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    bool greatest = parsed->unresolved->kind == UNRESOLVED_GREATEST;
    Expr draft = {EXPR_CALL, .function = greatest ? &syntax_greatest : &syntax_least};
    Field common = {0};
    if (!resolve_all(scope, parsed->args, &draft.args) ||
        !unify(scope->an, draft.args, greatest ? "GREATEST" : "LEAST", &common) ||
        !combine_collations(scope->an, draft.args, true, &draft.collation))
        return NULL;
    if (!common.type->compare)
        return fail_null_at(cx, SQLSTATE_UNDEFINED_FUNCTION, parsed->position,
                            "could not identify a comparison function for type %s", type_spelled(cx, common.type));
    draft.type = common.type;
    draft.typmod = common.typmod;
    return expr_make(cx, &draft);
}
