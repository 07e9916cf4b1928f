/* IS ..., BETWEEN, IN a list, and ANY or ALL of an array. */
#include "engine/analyzer/collations.h"
#include "engine/analyzer/expressions.h"
#include "engine/analyzer/overloads.h"
#include "engine/analyzer/records.h"
#include "engine/functions/syntax.h"
#include "engine/types/collation.h"
#include "engine/types/containers/record.h"

static const Expr *negated_if(Context *cx, bool negated, const Expr *test)
{
    return negated && test ? expr_not(cx, test) : test;
}

const Expr *resolve_null_test(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    bool negated = parsed->unresolved->negated;
    const Expr *value = resolve(scope, parsed->args.items[0]);
    if (!value)
        return NULL;
    if (!type_is_record(value->type))
        return negated_if(cx, negated, expr_is_null(cx, value));
    if (!is_row_constructor(value))
        return expr_call(cx, negated ? &syntax_row_is_not_null : &syntax_row_is_null, &type_bool, EXPRS(value));
    ExprList tests = {0};
    FOR_EACH (field, value->args)
        list_push(cx->arena, &tests, negated_if(cx, negated, expr_is_null(cx, field)));
    return expr_and(cx, tests);
}

const Expr *resolve_truth_test(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    const UnresolvedExpr *node = parsed->unresolved;
    static const char *const words[][2] = {
        {"IS TRUE", "IS NOT TRUE"}, {"IS FALSE", "IS NOT FALSE"}, {"IS UNKNOWN", "IS NOT UNKNOWN"}};
    const Expr *value = resolve_condition(scope, scope->place, parsed->args.items[0],
                                          words[node->kind - UNRESOLVED_IS_TRUE][node->negated]);
    if (!value)
        return NULL;
    if (node->kind == UNRESOLVED_IS_UNKNOWN)
        return negated_if(cx, node->negated, expr_is_null(cx, value));
    return expr_compare(cx, node->negated ? COMPARE_DISTINCT : COMPARE_NOT_DISTINCT, value,
                        expr_bool(cx, node->kind == UNRESOLVED_IS_TRUE));
}

static const Expr *test_distinct(Analyzer *an, const Expr *left, const Expr *right, const Expr *parsed)
{
    Operation operation;
    if (!choose_operation(an, operator_name("=", parsed->position), left, right, &operation))
        return NULL;
    const Expr *equal = operation_apply(an, &operation, parsed->position);
    if (!equal)
        return NULL;
    if (equal->kind != EXPR_COMPARE)
        return fail_null_at(an->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, parsed->position,
                            "IS DISTINCT FROM is not supported for type %s", type_spelled(an->cx, left->type));
    return expr_compare(an->cx, parsed->unresolved->negated ? COMPARE_NOT_DISTINCT : COMPARE_DISTINCT,
                        equal->args.items[0], equal->args.items[1]);
}

static bool is_bare_null(const Expr *value)
{
    return is_untyped(value) && expr_is_null_literal(value);
}

const Expr *resolve_distinct_test(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    bool negated = parsed->unresolved->negated;
    ExprList args;
    if (!resolve_all(scope, parsed->args, &args))
        return NULL;
    const Expr *left = args.items[0], *right = args.items[1];
    if (is_bare_null(left) || is_bare_null(right))
        return negated_if(cx, !negated, expr_is_null(cx, is_bare_null(right) ? left : right));
    if (!is_row_constructor(left) || !is_row_constructor(right))
        return test_distinct(scope->an, left, right, parsed);

    if (left->args.count != right->args.count)
        return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, parsed->position,
                            "unequal number of entries in row expressions");
    ExprList tests = exprs_copy(cx, left->args);
    for (size_t i = 0; i < tests.count; i++) {
        tests.items[i] = test_distinct(scope->an, left->args.items[i], right->args.items[i], parsed);
        if (!tests.items[i])
            return NULL;
    }
    return negated ? expr_and(cx, tests) : expr_or(cx, tests);
}

static const Expr *test_between(Scope *scope, const Expr *parsed, const Expr *value, const Expr *low, const Expr *high)
{
    bool negated = parsed->unresolved->negated;
    const char *symbols[] = {negated ? "<" : ">=", negated ? ">" : "<="};
    const Expr *tests[] = {low, high};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        /* The first comparison may have given a parameter its type. */
        const Expr *operand = i > 0 && is_untyped(value) ? resolve(scope, parsed->args.items[0]) : value;
        tests[i] = apply_operator(scope->an, operator_name(symbols[i], parsed->position), operand, tests[i]);
        if (!tests[i])
            return NULL;
    }
    return (negated ? expr_or : expr_and)(scope->cx, (ExprList){tests, COUNT_OF(tests)});
}

const Expr *resolve_between(Scope *scope, const Expr *parsed)
{
    ExprList args;
    if (!resolve_all(scope, parsed->args, &args))
        return NULL;
    FOR_EACH (arg, exprs_slice(args, 0, parsed->unresolved->symmetric ? 3 : 1))
        if (!check_repeatable(scope->cx, arg, 2))
            return NULL;
    const Expr *test = test_between(scope, parsed, args.items[0], args.items[1], args.items[2]);
    if (!test || !parsed->unresolved->symmetric)
        return test;
    const Expr *swapped = test_between(scope, parsed, args.items[0], args.items[2], args.items[1]);
    return swapped ? (parsed->unresolved->negated ? expr_and : expr_or)(scope->cx, EXPRS(test, swapped)) : NULL;
}

/* The type in which a value and all the constants of its list can be compared at once; NULL if there is none. */
static const Type *list_type(Context *cx, const Expr *value, ExprList constants)
{
    TypeList types = {0};
    FOR_EACH (item, exprs_concatenate(cx, EXPRS(value), constants))
        list_push(cx->arena, &types, item->type);
    const Type *common = find_common_type(types.items, types.count, &(size_t){0});
    if (constants.count < 2 || !common || type_is_record(common) || !common->compare)
        return NULL;
    FOR_EACH (type, types)
        if (!can_coerce(type, common, CAST_IMPLICIT))
            return NULL;
    return common;
}

static const Expr *test_membership(Analyzer *an, const Expr *value, ExprList constants, const Type *type, int position)
{
    Context *cx = an->cx;
    Operation operation;
    if (!choose_operation(an, operator_name("=", position), value, expr_null(cx, type), &operation))
        return NULL;
    ExprList args = exprs_concatenate(cx, EXPRS(operation.left), constants);
    for (size_t i = 1; i < args.count; i++) {
        args.items[i] = coerce_implicitly(an, coerce_implicitly(an, args.items[i], type), operation.right_type);
        if (!args.items[i])
            return NULL;
    }
    return expr_make(cx, &(Expr){EXPR_IN, .type = &type_bool, .typmod = NO_TYPMOD, .position = position, .args = args});
}

const Expr *resolve_in_list(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    bool negated = parsed->unresolved->negated;
    ExprList args, constants = {0}, others = {0}, tests = {0};
    if (!resolve_all(scope, parsed->args, &args))
        return NULL;
    const Expr *value = args.items[0];
    ExprList items = exprs_slice(args, 1, args.count - 1);
    FOR_EACH (item, items)
        list_push(cx->arena, item->traits & EXPR_HAS_COLUMN ? &others : &constants, item);

    const Type *type = list_type(cx, value, constants);
    if (!check_repeatable(cx, value, type ? others.count + 1 : items.count))
        return NULL;
    if (type) {
        const Expr *test =
            negated_if(cx, negated, test_membership(scope->an, value, constants, type, parsed->position));
        if (!test)
            return NULL;
        list_push(cx->arena, &tests, test);
    }
    FOR_EACH (item, type ? others : items) {
        const Expr *test =
            apply_operator(scope->an, operator_name(negated ? "<>" : "=", parsed->position), value, item);
        if (!test)
            return NULL;
        list_push(cx->arena, &tests, test);
    }
    return negated ? expr_and(cx, tests) : expr_or(cx, tests);
}

const Expr *resolve_quantified(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    QualifiedName name = parsed->unresolved->name;
    name.position = parsed->position;
    ExprList args;
    if (!resolve_all(scope, parsed->args, &args))
        return NULL;
    const Expr *array = args.items[1];
    const Type *element = is_untyped(array) ? &type_unknown : array->type->element;
    if (!element)
        return fail_null_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, name.position,
                            "op ANY/ALL (array) requires array on right side");
    Operation operation;
    if (!choose_operation(scope->an, name, args.items[0], expr_null(cx, element), &operation))
        return NULL;
    if (operation.result != &type_bool)
        return fail_null_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, name.position,
                            "op ANY/ALL (array) requires operator to yield boolean");
    if (!same_type(element, operation.right_type)) {
        const Type *type = array_type_of(cx, operation.right_type, name.position);
        array = type ? coerce_implicitly(scope->an, array, type) : NULL;
    }
    Comparison comparison = operation.function->comparison;
    Expr draft = {EXPR_QUANTIFIED,
                  .type = &type_bool,
                  .typmod = NO_TYPMOD,
                  .position = name.position,
                  .args = EXPRS(operation.left, array),
                  .function = comparison ? NULL : operation.function,
                  .quantified = {comparison, parsed->unresolved->all}};
    if (!array || !combine_collations(scope->an, draft.args, false, &draft.collation))
        return NULL;
    if (comparison > COMPARE_NE && !collation_is_bytewise(draft.collation)) {
        draft.function = &syntax_collated_order[comparison - COMPARE_LT];
        draft.quantified.comparison = COMPARE_NONE;
    }
    return expr_make(cx, &draft);
}
