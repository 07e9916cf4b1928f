/* Puts comparisons in the form `column op constant`, by casting the constant instead of the column. That form runs
 * on narrow integers, skips blocks, and can be estimated. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/simplify.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include <math.h>

/* Where a constant falls among the values of an integer or date type. */
typedef struct Position {
    int64_t floor;
    bool exact;
} Position;

static bool locate(Context *cx, const Expr *literal, const Type *type, Position *position)
{
    Value value = literal->literal.value;
    if (literal->kind != EXPR_LITERAL || literal->literal.is_null)
        return false;
    if (type == &type_date && literal->type == &type_timestamp) {
        *position = (Position){floor_divide(value.integer, MICROS_PER_DAY), value.integer % MICROS_PER_DAY == 0};
        return !timestamp_is_infinite(value.integer);
    }
    if (type_is_integer(type) && literal->type == &type_numeric) {
        Numeric floor;
        if (numeric_form(value.numeric) != NUMERIC_INLINE ||
            !numeric_round(cx, value.numeric, 0, ROUND_FLOOR, &floor) || !numeric_to_int(floor, &position->floor))
            return false;
        position->exact = numeric_compare(floor, value.numeric) == 0;
        return true;
    }
    /* A double holds every int4, but not every int8. */
    if ((type == &type_int2 || type == &type_int4) && literal->type == &type_float8 && fabs(value.real) < 0x1p53) {
        *position = (Position){(int64_t)floor(value.real), floor(value.real) == value.real};
        return true;
    }
    return false;
}

static const Expr *literal_at(Context *cx, const Type *type, Position position)
{
    return expr_int(cx, type == &type_date ? type : &type_int8, position.floor);
}

static const Expr *compare_with_position(Context *cx, Comparison comparison, const Expr *value, Position position)
{
    const Expr *floor = literal_at(cx, value->type, position);
    if (position.exact)
        return expr_compare(cx, comparison, value, floor);
    switch (comparison) {
    case COMPARE_LT:
    case COMPARE_LE:
        return expr_compare(cx, COMPARE_LE, value, floor);
    case COMPARE_GT:
    case COMPARE_GE:
        return expr_compare(cx, COMPARE_GT, value, floor);
    default:
        return NULL;
    }
}

/* The operand of a cast that changes only the type's name, so that both compare alike. */
static const Expr *unlabelled(const Expr *expr)
{
    while (expr->kind == EXPR_CAST && !expr->function) {
        const Type *source = expr->args.items[0]->type;
        bool alike = (type_is_integer(source) && type_is_integer(expr->type)) ||
                     (source->bytewise && expr->type->bytewise && source->compare == expr->type->compare);
        if (!alike)
            break;
        expr = expr->args.items[0];
    }
    return expr;
}

/* The operand of a cast to a wider type; NULL if it is anything else. */
static const Expr *widened(const Expr *expr)
{
    return expr->kind == EXPR_CAST && expr->typmod == NO_TYPMOD ? expr->args.items[0] : NULL;
}

static const Expr *compare_with_boolean(Context *cx, Comparison comparison, const Expr *value, const Expr *literal)
{
    if (comparison != COMPARE_EQ && comparison != COMPARE_NE)
        return NULL;
    return expr_is_bool(literal, comparison == COMPARE_EQ) ? value : simplify_not(cx, value);
}

/* NULL when there is nothing to gain. */
static const Expr *compare_with_literal(Context *cx, Comparison comparison, const Expr *value, const Expr *literal)
{
    if (literal->literal.is_null && comparison >= COMPARE_DISTINCT)
        return comparison == COMPARE_DISTINCT ? expr_is_not_null(cx, value) : expr_is_null(cx, value);
    if (value->type == &type_bool && !literal->literal.is_null)
        return compare_with_boolean(cx, comparison, value, literal);
    const Expr *narrow = widened(value);
    Position position;
    if (narrow && locate(cx, literal, narrow->type, &position))
        return compare_with_position(cx, comparison, narrow, position);
    return simplify_period(cx, comparison, value, literal);
}

static const Expr *simplify_compare(Context *cx, const Expr *expr)
{
    const Expr *left = unlabelled(expr->args.items[0]), *right = unlabelled(expr->args.items[1]);
    if (!(left->traits & EXPR_HAS_COLUMN) && (right->traits & EXPR_HAS_COLUMN))
        return simplify_compare(cx, expr_compare(cx, comparison_swapped(expr->comparison), right, left));
    const Expr *simple = right->kind == EXPR_LITERAL ? compare_with_literal(cx, expr->comparison, left, right) : NULL;
    return simple ? simple : expr_with_args(cx, expr, EXPRS(left, right));
}

static const Expr *simplify_in(Context *cx, const Expr *expr)
{
    if (expr->args.count == 2)
        return simplify_compare(cx, expr_compare(cx, COMPARE_EQ, expr->args.items[0], expr->args.items[1]));
    ExprList args = exprs_copy(cx, expr->args);
    args.items[0] = unlabelled(args.items[0]);
    const Expr *narrow = widened(args.items[0]);
    if (!narrow)
        return expr_with_args(cx, expr, args);
    args.items[0] = narrow;
    for (size_t i = 1; i < args.count; i++) {
        Position position;
        if (!locate(cx, args.items[i], narrow->type, &position) || !position.exact)
            return expr;
        args.items[i] = literal_at(cx, narrow->type, position);
    }
    return expr_with_args(cx, expr, args);
}

static Comparison comparison_named(const char *symbol)
{
    static const char *const symbols[] = {[COMPARE_EQ] = "=",  [COMPARE_NE] = "<>", [COMPARE_LT] = "<",
                                          [COMPARE_LE] = "<=", [COMPARE_GT] = ">",  [COMPARE_GE] = ">="};
    for (Comparison comparison = COMPARE_EQ; symbol && comparison <= COMPARE_GE; comparison++)
        if (strcmp(symbol, symbols[comparison]) == 0)
            return comparison;
    return COMPARE_NONE;
}

/* Operators that compare two different types, such as a date with a timestamp. */
static const Expr *simplify_mixed_operator(Context *cx, const Expr *expr)
{
    for (size_t side = 0; expr->args.count == 2 && side < 2; side++) {
        const Expr *value = expr->args.items[side], *simple = NULL;
        Position position;
        if (!locate(cx, expr->args.items[!side], value->type, &position))
            continue;
        Comparison comparison = comparison_named(expr->function->symbol);
        if (comparison)
            simple = compare_with_position(cx, side ? comparison_swapped(comparison) : comparison, value, position);
        return simple ? simple : expr;
    }
    return expr;
}

const Expr *simplify_comparison(Context *cx, const Expr *comparison)
{
    switch (comparison->kind) {
    case EXPR_COMPARE:
        return simplify_compare(cx, comparison);
    case EXPR_IN:
        return simplify_in(cx, comparison);
    case EXPR_CALL:
        return comparison->type == &type_bool ? simplify_mixed_operator(cx, comparison) : comparison;
    default:
        return comparison;
    }
}
