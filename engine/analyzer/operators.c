/* Operators, over single values and over rows. */
#include "engine/analyzer/absent.h"
#include "engine/analyzer/collations.h"
#include "engine/analyzer/expressions.h"
#include "engine/analyzer/overloads.h"
#include "engine/analyzer/records.h"
#include "engine/catalog/catalog.h"
#include "engine/functions/registry.h"

/* An untyped operand is first taken to have the type of the other. */
static const Function *find_exact(Overloads overloads, ExprList args)
{
    const Type *first = args.items[0]->type, *last = args.items[args.count - 1]->type;
    first = first == &type_unknown ? last : first;
    last = last == &type_unknown ? first : last;
    FOR_EACH (function, overloads)
        if (function->args[0] == first && function->args[args.count - 1] == last &&
            function_arity(function) == args.count)
            return function;
    return NULL;
}

static bool fail_no_operator(Context *cx, QualifiedName name, const Expr *left, const Expr *right, Match match)
{
    const char *signature = format(cx, "%s%s%s %s", left ? type_spelled(cx, left->type) : "", left ? " " : "",
                                   qualified_name_text(cx, name), type_spelled(cx, right->type));
    if (match == MATCH_AMBIGUOUS)
        return error_set(cx, SQLSTATE_AMBIGUOUS_FUNCTION, .position = name.position,
                         .message = format(cx, "operator is not unique: %s", signature),
                         .hint =
                             "Could not choose a best candidate operator. You might need to add explicit type casts.");
    return error_set(cx, SQLSTATE_UNDEFINED_FUNCTION, .position = name.position,
                     .message = format(cx, "operator does not exist: %s", signature),
                     .hint = "No operator matches the given name and argument types. "
                             "You might need to add explicit type casts.");
}

/* Records are compared field by field, with no coercion. */
static bool check_same_fields(Context *cx, const Type *left, const Type *right)
{
    if (left->element && right->element)
        return check_same_fields(cx, left->element, right->element);
    FieldList a = left->fields, b = right->fields;
    for (size_t i = 0; i < MIN(a.count, b.count); i++)
        if (!same_type(a.items[i].type, b.items[i].type))
            return fail(cx, SQLSTATE_DATATYPE_MISMATCH,
                        "cannot compare dissimilar column types %s and %s at record column %zu",
                        type_spelled(cx, a.items[i].type), type_spelled(cx, b.items[i].type), i + 1);
    return !a.count || !b.count || a.count == b.count ||
           fail(cx, SQLSTATE_DATATYPE_MISMATCH, "cannot compare record types with different numbers of columns");
}

/* Integers of any width compare as they are, and so does varchar with text. */
static const Expr *operand_for(const Function *function, const Expr *written, const Expr *coerced)
{
    if (!function->comparison)
        return coerced;
    bool both_integers = type_is_integer(written->type) && type_is_integer(coerced->type);
    return both_integers || (written->type == &type_varchar && coerced->type == &type_text) ? written : coerced;
}

bool choose_operation(Analyzer *an, QualifiedName name, const Expr *left, const Expr *right, Operation *chosen)
{
    Context *cx = an->cx;
    const Expr *operands[] = {left, right};
    ExprList args = {left ? operands : operands + 1, left ? 2 : 1};
    if ((name.schema && !catalog_require_schema(cx, name.schema, name.position)) ||
        refuse_absent_operator(cx, name, left, right))
        return false;
    Overloads overloads =
        !name.schema || same_name(name.schema, "pg_catalog") ? operators_named(name.name) : (Overloads){0};
    Candidate candidate = {find_exact(overloads, args)};
    if (!candidate.function) {
        Candidates candidates = {0};
        FOR_EACH (function, overloads)
            if (function_arity(function) == args.count)
                list_push(cx->arena, &candidates, (Candidate){function, .types = function->args});
        Match match = choose_candidate(cx, candidates, args, &candidate);
        if (match == MATCH_NONE || match == MATCH_AMBIGUOUS)
            return fail_no_operator(cx, name, left, right, match), false;
    }
    TypeBindings bindings;
    if (!coerce_to_declared(an, candidate.function->args, args, &bindings))
        return false;
    *chosen = (Operation){candidate.function,
                          bound_type(cx, &bindings, candidate.function->result),
                          operand_for(candidate.function, left, operands[0]),
                          operand_for(candidate.function, right, operands[1]),
                          left ? operands[0]->type : NULL,
                          operands[1]->type};
    return chosen->result &&
           (!candidate.function->comparison || check_same_fields(cx, chosen->left_type, chosen->right_type));
}

/* id || 'x' depends on the session only if the text of id does. If not, it is a cast and the immutable operator. */
static const Function *settled_concatenation(Analyzer *an, const Function *function, ExprList args)
{
    if (!same_name(function->symbol, "||") || function->result != &type_text || !(function->flags & STABLE) ||
        !has_fixed_text(args.items[0]->type) || !has_fixed_text(args.items[1]->type))
        return function;
    for (size_t i = 0; i < args.count; i++)
        args.items[i] = coerce(an, args.items[i], &type_text, NO_TYPMOD, CAST_EXPLICIT);
    return FUNCTION_FOR("textcat", &type_text, &type_text);
}

const Expr *operation_apply(Analyzer *an, const Operation *operation, int position)
{
    Context *cx = an->cx;
    const Expr *operands[] = {operation->left, operation->right};
    ExprList args = {operands[0] ? operands : operands + 1, operands[0] ? 2 : 1};
    Expr draft = {EXPR_CALL, .type = operation->result, .typmod = NO_TYPMOD, .position = position, .args = args};
    const Collation *collation;
    Comparison comparison = operation->function->comparison;
    if (!combine_collations(an, args, comparison != COMPARE_NONE, &collation))
        return NULL;
    if (comparison == COMPARE_NONE) {
        draft.function = settled_concatenation(an, operation->function, args);
        draft.collation = collation;
        return expr_make(cx, &draft);
    }

    bool orders = comparison != COMPARE_EQ && comparison != COMPARE_NE;
    for (size_t i = 0; i < args.count; i++) {
        if (!require_equality(an, args.items[i]))
            return NULL;
        if (orders && collation)
            args.items[i] = collated_value(cx, args.items[i], collation);
    }
    draft.kind = EXPR_COMPARE;
    draft.comparison = comparison;
    return expr_make(cx, &draft);
}

static const Expr *apply_to_values(Analyzer *an, QualifiedName name, const Expr *left, const Expr *right)
{
    Operation operation;
    return choose_operation(an, name, left, right, &operation) ? operation_apply(an, &operation, name.position) : NULL;
}

/* The first pair that differs decides: a < x OR a = x AND (b < y OR ...). */
static const Expr *compare_in_order(Context *cx, ExprList pairs)
{
    const Expr *rest = pairs.items[pairs.count - 1];
    Comparison strict = rest->comparison == COMPARE_LT || rest->comparison == COMPARE_LE ? COMPARE_LT : COMPARE_GT;
    for (size_t i = pairs.count - 1; i-- > 0;) {
        const Expr *a = pairs.items[i]->args.items[0], *b = pairs.items[i]->args.items[1];
        const Expr *tie = expr_and(cx, EXPRS(expr_compare(cx, COMPARE_EQ, a, b), rest));
        rest = expr_or(cx, EXPRS(expr_compare(cx, strict, a, b), tie));
    }
    return rest;
}

const Expr *compare_rows(Analyzer *an, QualifiedName name, ExprList left, ExprList right)
{
    Context *cx = an->cx;
    if (left.count != right.count)
        return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, name.position, "unequal number of entries in row expressions");
    if (!left.count)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, name.position, "cannot compare rows of zero length");
    ExprList pairs = {0};
    for (size_t i = 0; i < left.count; i++) {
        const Expr *pair = apply_to_values(an, name, left.items[i], right.items[i]);
        if (!pair)
            return NULL;
        if (pair->type != &type_bool)
            return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, name.position,
                                "row comparison operator must yield type boolean, not type %s",
                                type_spelled(cx, pair->type));
        if (pair->traits & EXPR_HAS_SET)
            return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, name.position,
                                "row comparison operator must not return a set");
        if (!check_repeatable(cx, pair, i + 1 < left.count ? 2 : 1))
            return NULL;
        list_push(cx->arena, &pairs, pair);
    }
    if (pairs.count == 1)
        return pairs.items[0];
    FOR_EACH (pair, pairs)
        if (pair->kind != EXPR_COMPARE)
            return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, name.position,
                                "could not determine interpretation of row comparison operator %s", name.name);
    Comparison comparison = pairs.items[0]->comparison;
    if (comparison == COMPARE_EQ || comparison == COMPARE_NE)
        return comparison == COMPARE_EQ ? expr_and(cx, pairs) : expr_or(cx, pairs);
    return compare_in_order(cx, pairs);
}

const Expr *apply_operator(Analyzer *an, QualifiedName name, const Expr *left, const Expr *right)
{
    if (!right)
        return NULL;
    if (left && is_row_constructor(left) && is_row_constructor(right))
        return compare_rows(an, name, left->args, right->args);
    return apply_to_values(an, name, left, right);
}

const Expr *resolve_operator(Scope *scope, const Expr *parsed)
{
    QualifiedName name = parsed->unresolved->name;
    name.position = parsed->position;
    const Expr *first = resolve(scope, parsed->args.items[0]);
    if (!first || parsed->args.count == 1)
        return apply_operator(scope->an, name, NULL, first);
    const Expr *second = parsed->args.items[1];
    if (is_row_constructor(first) && expr_is_unresolved(second, UNRESOLVED_SCALAR_SUBQUERY))
        return compare_row_with_subquery(scope, name, first, second);
    return apply_operator(scope->an, name, first, resolve(scope, second));
}
