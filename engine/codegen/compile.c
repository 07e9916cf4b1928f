/* From expressions to steps. */
#include "engine/codegen/step.h"
#include "engine/codegen/value_set.h"
#include "engine/functions/syntax.h"

typedef struct Compiler {
    Context *cx;
    StepBuilder builder;
    ExprList input, externals;
    size_t side_effects; /* volatile calls that can fail, which random() cannot */
} Compiler;

static const Step *compile(Compiler *compiler, const Expr *expr);

static StepList new_list(Compiler *compiler, size_t capacity)
{
    return (StepList){arena_allocate(compiler->cx->arena, capacity * sizeof(Step *)), 0, capacity};
}

#define ADD_STEP(compiler, ...) steps_add(&(compiler)->builder, &(Step){__VA_ARGS__})
#define STEPS(compiler, ...) \
    copy_list(compiler, (const Step *[]){__VA_ARGS__}, sizeof((const Step *[]){__VA_ARGS__}) / sizeof(Step *))

static StepList copy_list(Compiler *compiler, const Step *const *steps, size_t count)
{
    return (StepList){arena_copy(compiler->cx->arena, steps, count * sizeof(Step *)), count, count};
}

static bool compile_list(Compiler *compiler, ExprList exprs, StepList *steps)
{
    *steps = new_list(compiler, exprs.count);
    for (size_t i = 0; i < exprs.count; i++)
        if (!(steps->items[steps->count++] = compile(compiler, exprs.items[i])))
            return false;
    return true;
}

static const Step *compile_external(Compiler *compiler, const Expr *expr)
{
    size_t next = compiler->externals.count;
    const Step *step = ADD_STEP(compiler, STEP_EXTERNAL, expr->type, .expr = expr, .source = next);
    if (step->source == next)
        list_push(compiler->cx->arena, &compiler->externals, expr);
    return step;
}

static const Step *compile_column(Compiler *compiler, const Expr *expr)
{
    ptrdiff_t place = exprs_find_column(compiler->input, expr->column.id);
    if (place < 0)
        return compile_external(compiler, expr);
    return ADD_STEP(compiler, STEP_COLUMN, expr->type, .expr = expr, .source = (size_t)place);
}

static const Step *add_call(Compiler *compiler, const Expr *expr, StepList args)
{
    const Function *function = expr->function;
    if (function->comparison)
        return ADD_STEP(compiler, STEP_COMPARE, &type_bool, args, .comparison = function->comparison);
    if (!function->row)
        return fail_null_at(compiler->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr->position,
                            "function %s cannot be called in this context", function->name);
    compiler->side_effects += (function->flags & VOLATILE) && !(function->flags & INFALLIBLE);
    return ADD_STEP(compiler, STEP_CALL, expr->type, args, expr);
}

/* A constant operand goes on the right. */
static const Step *add_comparison(Compiler *compiler, Comparison comparison, const Step *left, const Step *right)
{
    if (step_is_constant(left) && !step_is_constant(right))
        return add_comparison(compiler, comparison_swapped(comparison), right, left);
    return ADD_STEP(compiler, STEP_COMPARE, &type_bool, STEPS(compiler, left, right), .comparison = comparison);
}

static const Step *add_not(Compiler *compiler, const Step *operand)
{
    return ADD_STEP(compiler, STEP_NOT, &type_bool, STEPS(compiler, operand));
}

static const Step *add_junction(Compiler *compiler, StepKind kind, StepList terms)
{
    return terms.count == 1 ? terms.items[0] : ADD_STEP(compiler, kind, &type_bool, terms);
}

typedef enum { NO_BOUND, LOWER_BOUND = 1, UPPER_BOUND = -1 } BoundSide;

static BoundSide bound_side(const Step *term)
{
    if (term->kind != STEP_COMPARE || !step_is_constant(term->args.items[1]) || term->args.items[1]->fallible)
        return NO_BOUND;
    if (term->comparison == COMPARE_GT || term->comparison == COMPARE_GE)
        return LOWER_BOUND;
    return term->comparison == COMPARE_LT || term->comparison == COMPARE_LE ? UPPER_BOUND : NO_BOUND;
}

/* Fuses a bound with an opposite one on the same operand among the earlier terms, if there is one. */
static bool fuse_range(Compiler *compiler, StepList *terms, const Step *term)
{
    enum { TERMS_SEARCHED = 32 };
    BoundSide side = bound_side(term);
    for (size_t i = terms->count - MIN(terms->count, TERMS_SEARCHED); side != NO_BOUND && i < terms->count; i++) {
        const Step *other = terms->items[i];
        if (bound_side(other) != -side || other->args.items[0] != term->args.items[0])
            continue;
        const Step *lower = side == LOWER_BOUND ? term : other, *upper = side == LOWER_BOUND ? other : term;
        StepList args = STEPS(compiler, term->args.items[0], lower->args.items[1], upper->args.items[1]);
        terms->items[i] = ADD_STEP(compiler, STEP_RANGE, &type_bool, args, .comparison = lower->comparison,
                                   .upper_comparison = upper->comparison);
        return true;
    }
    return false;
}

static const Step *add_and(Compiler *compiler, StepList args)
{
    StepList terms = new_list(compiler, args.count);
    for (size_t i = 0; i < args.count; i++)
        if (!fuse_range(compiler, &terms, args.items[i]))
            terms.items[terms.count++] = args.items[i];
    return add_junction(compiler, STEP_AND, terms);
}

/* The constant items make one set; each other item is an equality of its own. */
static const Step *add_in(Compiler *compiler, StepList args)
{
    Arena *arena = compiler->cx->arena;
    const Step *operand = args.items[0];
    StepList in_set = new_list(compiler, args.count), terms = {0};
    list_push(arena, &in_set, operand);
    for (size_t i = 1; i < args.count; i++)
        if (step_is_constant(args.items[i]))
            list_push(arena, &in_set, args.items[i]);
    if (in_set.count == 2)
        list_push(arena, &terms, add_comparison(compiler, COMPARE_EQ, operand, in_set.items[1]));
    else if (in_set.count > 2 || args.count == 1)
        list_push(arena, &terms, ADD_STEP(compiler, STEP_IN, &type_bool, in_set));
    for (size_t i = 1; i < args.count; i++)
        if (!step_is_constant(args.items[i]))
            list_push(arena, &terms, add_comparison(compiler, COMPARE_EQ, operand, args.items[i]));
    return add_junction(compiler, STEP_OR, terms);
}

static const Step *add_quantified(Compiler *compiler, const Expr *expr, StepList args)
{
    Comparison comparison = expr->quantified.comparison;
    bool all = expr->quantified.all;
    if (!step_is_constant(args.items[1]) || comparison != (all ? COMPARE_NE : COMPARE_EQ))
        return ADD_STEP(compiler, STEP_QUANTIFIED, &type_bool, args, expr, .comparison = comparison);
    const Step *member = ADD_STEP(compiler, STEP_IN_ARRAY, &type_bool, args);
    return all ? add_not(compiler, member) : member;
}

static bool is_case_result(size_t arg, size_t arg_count)
{
    return arg % 2 == 1 || arg == arg_count - 1;
}

static bool chooses_among_text_literals(const Expr *expr)
{
    bool any_text = false;
    for (size_t i = 0; expr->type->bytewise && i < expr->args.count; i++) {
        const Expr *arg = expr->args.items[i];
        if (!is_case_result(i, expr->args.count))
            continue;
        if (arg->kind != EXPR_LITERAL)
            return false;
        any_text |= !arg->literal.is_null;
    }
    return any_text;
}

/* Such a CASE chooses a small integer, which then serves as a code. */
static const Step *compile_text_case(Compiler *compiler, const Expr *expr)
{
    Context *cx = compiler->cx;
    ValueSet texts = value_set_make(cx->arena, expr->type, expr->args.count / 2 + 1);
    StepList args = new_list(compiler, expr->args.count);
    for (size_t i = 0; i < expr->args.count; i++) {
        const Expr *arg = expr->args.items[i];
        if (is_case_result(i, expr->args.count))
            arg = arg->literal.is_null ? expr_null(cx, &type_int4)
                                       : expr_int(cx, &type_int4, (int64_t)value_set_add(&texts, arg->literal.value));
        if (!(args.items[args.count++] = compile(compiler, arg)))
            return NULL;
    }
    const Step *codes = ADD_STEP(compiler, STEP_CASE, &type_int4, args);
    return ADD_STEP(compiler, STEP_DECODE, expr->type, STEPS(compiler, codes),
                    .dictionary = value_set_dictionary(cx->arena, &texts));
}

static const Step *add_operation(Compiler *compiler, const Expr *expr, StepList args)
{
    switch (expr->kind) {
    case EXPR_ALIAS:
    case EXPR_SORT_KEY:
        return args.items[0];
    case EXPR_CAST:
        if (!expr->function)
            return args.items[0]->type == expr->type ? args.items[0]
                                                     : ADD_STEP(compiler, STEP_RELABEL, expr->type, args);
        return add_call(compiler, expr, args);
    case EXPR_CALL:
        return add_call(compiler, expr, args);
    case EXPR_COMPARE:
        return add_comparison(compiler, expr->comparison, args.items[0], args.items[1]);
    case EXPR_AND:
        return add_and(compiler, args);
    case EXPR_OR:
        return add_junction(compiler, STEP_OR, args);
    case EXPR_NOT:
        return add_not(compiler, args.items[0]);
    case EXPR_IS_NULL:
        return ADD_STEP(compiler, STEP_IS_NULL, &type_bool, args);
    case EXPR_CASE:
        return ADD_STEP(compiler, STEP_CASE, expr->type, args);
    case EXPR_COALESCE:
        return ADD_STEP(compiler, STEP_COALESCE, expr->type, args);
    case EXPR_IN:
        return add_in(compiler, args);
    case EXPR_QUANTIFIED:
        return add_quantified(compiler, expr, args);
    default:
        return fail_null_at(compiler->cx, SQLSTATE_INTERNAL_ERROR, expr->position,
                            "an expression of kind %d is not scalar", expr->kind);
    }
}

static const Step *compile(Compiler *compiler, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_LITERAL:
        return ADD_STEP(compiler, STEP_LITERAL, expr->type, .expr = expr);
    case EXPR_COLUMN:
        return compile_column(compiler, expr);
    case EXPR_PARAMETER:
    case EXPR_SUBQUERY:
        return compile_external(compiler, expr);
    default:
        break;
    }

    stack_check();
    bool is_shared = expr->kind == EXPR_CALL && expr->function->row == syntax_once.row;
    const Expr *key = is_shared ? expr->function->data : expr;
    const Step *step = steps_recall(&compiler->builder, key);
    if (step)
        return step;
    StepList args;
    if (is_shared)
        step = compile(compiler, expr->args.items[0]);
    else if (expr->kind == EXPR_CASE && chooses_among_text_literals(expr))
        step = compile_text_case(compiler, expr);
    else if (compile_list(compiler, expr->args, &args))
        step = add_operation(compiler, expr, args);
    if (step)
        steps_remember(&compiler->builder, key, step);
    return step;
}

static const Program *compile_program(Context *cx, ExprList exprs, ExprList input, bool is_filter)
{
    Compiler compiler = {cx, {cx->arena}, input};
    StepList results;
    if (!compile_list(&compiler, exprs, &results))
        return NULL;
    for (size_t i = 0; i < results.count; i++)
        step_use(results.items[i]);
    return MAKE(cx->arena, Program, compiler.builder.steps, results, compiler.externals, is_filter,
                .row_by_row = !is_filter && compiler.side_effects > 1);
}

const Program *program_compile(Context *cx, ExprList exprs, ExprList input)
{
    return compile_program(cx, exprs, input, false);
}

const Program *program_compile_filter(Context *cx, const Expr *condition, ExprList input)
{
    return compile_program(cx, EXPRS(condition), input, true);
}

ExprList program_externals(const Program *program)
{
    return program->externals;
}
