/* Building expressions, and rewriting them. */
#include "engine/plan/plan.h"

static ExprTraits function_traits(const Function *function)
{
    if (!function)
        return 0;
    return (function->flags & STABLE ? EXPR_STABLE : 0) | (function->flags & VOLATILE ? EXPR_VOLATILE : 0) |
           (function->flags & INFALLIBLE ? 0 : EXPR_FALLIBLE) | (function->set ? EXPR_HAS_SET : 0);
}

static ExprTraits subquery_traits(Context *cx, const Expr *expr)
{
    ExprTraits escaping = EXPR_HAS_PARAMETER | EXPR_STABLE | EXPR_VOLATILE | EXPR_FALLIBLE;
    ExprTraits traits = EXPR_HAS_SUBQUERY | (expr->subquery.plan->traits & escaping);
    if (expr->subquery.kind == SUBQUERY_SCALAR)
        traits |= EXPR_FALLIBLE;
    if (!column_set_is_empty(subquery_outer_references(cx, expr)))
        traits |= EXPR_HAS_COLUMN;
    return traits;
}

static ExprTraits traits_of(Context *cx, const Expr *expr)
{
    ExprTraits traits = function_traits(expr->function);
    FOR_EACH (arg, expr->args)
        traits |= arg ? arg->traits : 0; /* an unresolved node may leave an operand out */
    switch (expr->kind) {
    case EXPR_COLUMN:
        return traits | EXPR_HAS_COLUMN;
    case EXPR_PARAMETER:
        return traits | EXPR_HAS_PARAMETER;
    case EXPR_AGGREGATE:
        return traits | EXPR_HAS_AGGREGATE;
    case EXPR_WINDOW:
        return traits | EXPR_HAS_WINDOW;
    case EXPR_SUBQUERY:
        return (traits & ~EXPR_HAS_COLUMN) | subquery_traits(cx, expr);
    default:
        return traits;
    }
}

bool exprs_are_columns(ExprList columns, ExprList exprs)
{
    bool same = columns.count == exprs.count;
    for (size_t i = 0; same && i < exprs.count; i++)
        same = exprs.items[i]->kind == EXPR_COLUMN && exprs.items[i]->column.id == columns.items[i]->column.id;
    return same;
}

ExprList exprs_copy(Context *cx, ExprList list)
{
    if (!list.count)
        return (ExprList){0};
    return (ExprList){arena_copy(cx->arena, list.items, list.count * sizeof(*list.items)), list.count};
}

const Expr *expr_make(Context *cx, const Expr *draft)
{
    Expr *expr = arena_copy(cx->arena, draft, sizeof(*draft));
    expr->args = exprs_copy(cx, draft->args);
    expr->traits = traits_of(cx, expr);
    return expr;
}

bool exprs_identical(ExprList a, ExprList b)
{
    return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof(*a.items)) == 0);
}

const Expr *expr_with_args(Context *cx, const Expr *expr, ExprList args)
{
    if (exprs_identical(expr->args, args))
        return expr;
    Expr draft = *expr;
    draft.args = args;
    if ((expr->kind == EXPR_ALIAS || expr->kind == EXPR_SORT_KEY) && args.items[0]->type != expr->type) {
        draft.type = args.items[0]->type;
        draft.typmod = args.items[0]->typmod;
    }
    return expr_make(cx, &draft);
}

const Expr *expr_with_plan(Context *cx, const Expr *subquery, const Plan *plan)
{
    if (plan == subquery->subquery.plan)
        return subquery;
    Expr draft = *subquery;
    draft.subquery.plan = plan;
    return expr_make(cx, &draft);
}

#define DRAFT(expr_kind, expr_type, ...) \
    (&(Expr){.kind = (expr_kind), .type = (expr_type), .typmod = NO_TYPMOD, __VA_ARGS__})

const Expr *expr_literal(Context *cx, const Type *type, Datum datum)
{
    return expr_make(cx, DRAFT(EXPR_LITERAL, type, .literal = datum.is_null ? DATUM_NULL : datum));
}

const Expr *expr_null(Context *cx, const Type *type)
{
    return expr_literal(cx, type, DATUM_NULL);
}

const Expr *expr_bool(Context *cx, bool value)
{
    return expr_int(cx, &type_bool, value);
}

const Expr *expr_int(Context *cx, const Type *type, int64_t value)
{
    bool decimal = type->storage == STORAGE_NUMERIC;
    return expr_literal(cx, type, (Datum){decimal ? value_numeric(numeric_inline(value, 0)) : value_int(value)});
}

const Expr *expr_new_column(Context *cx, const char *name, const Type *type, int32_t typmod)
{
    return expr_make(cx, &(Expr){EXPR_COLUMN, .type = type, .typmod = typmod, .column = {++*cx->last_id, name}});
}

/* A node that stands for its one operand. */
static Expr wrapper(ExprKind kind, const Expr *const *value)
{
    return (Expr){kind,
                  .type = (*value)->type,
                  .typmod = (*value)->typmod,
                  .position = (*value)->position,
                  .collation = (*value)->collation,
                  .domain = (*value)->domain,
                  .args = {(const Expr **)value, 1}};
}

const Expr *expr_alias(Context *cx, const Expr *value, const char *name)
{
    Expr draft = wrapper(EXPR_ALIAS, &value);
    if (value->kind == EXPR_COLUMN)
        draft.column = value->column;
    draft.column.id = ++*cx->last_id;
    draft.column.name = name;
    return expr_make(cx, &draft);
}

const Expr *expr_alias_as(Context *cx, const Expr *value, const Expr *column)
{
    Expr draft = wrapper(EXPR_ALIAS, &value);
    draft.column = column->column;
    if (column->type == value->type)
        draft.typmod = column->typmod;
    return expr_make(cx, &draft);
}

const Expr *expr_sort_key(Context *cx, const Expr *value, bool descending, bool nulls_first)
{
    Expr draft = wrapper(EXPR_SORT_KEY, &value);
    draft.sort.descending = descending;
    draft.sort.nulls_first = nulls_first;
    return expr_make(cx, &draft);
}

const Expr *expr_call(Context *cx, const Function *function, const Type *result, ExprList args)
{
    return expr_make(cx, DRAFT(EXPR_CALL, result, .function = function, .args = args));
}

const Expr *expr_aggregate(Context *cx, const Function *function, const Type *result, ExprList args)
{
    return expr_make(cx, DRAFT(EXPR_AGGREGATE, result, .function = function, .args = args));
}

const Expr *expr_compare(Context *cx, Comparison comparison, const Expr *left, const Expr *right)
{
    return expr_make(cx, DRAFT(EXPR_COMPARE, &type_bool, .args = EXPRS(left, right), .comparison = comparison));
}

static const Expr *connective(Context *cx, ExprKind kind, ExprList terms)
{
    if (terms.count <= 1)
        return terms.count ? terms.items[0] : expr_bool(cx, kind == EXPR_AND);
    ExprList flat = {0};
    FOR_EACH (term, terms) {
        if (term->kind == kind)
            exprs_append(cx, &flat, term->args);
        else
            list_push(cx->arena, &flat, term);
    }
    return expr_make(cx, DRAFT(kind, &type_bool, .args = flat));
}

const Expr *expr_and(Context *cx, ExprList terms)
{
    return connective(cx, EXPR_AND, terms);
}

const Expr *expr_or(Context *cx, ExprList terms)
{
    return connective(cx, EXPR_OR, terms);
}

const Expr *expr_not(Context *cx, const Expr *operand)
{
    return expr_make(cx, DRAFT(EXPR_NOT, &type_bool, .args = EXPRS(operand)));
}

const Expr *expr_is_null(Context *cx, const Expr *operand)
{
    return expr_make(cx, DRAFT(EXPR_IS_NULL, &type_bool, .args = EXPRS(operand)));
}

const Expr *expr_case(Context *cx, ExprList args)
{
    return expr_make(cx, DRAFT(EXPR_CASE, args.items[args.count - 1]->type, .args = args));
}

const Expr *expr_coalesce(Context *cx, ExprList args)
{
    return expr_make(cx, DRAFT(EXPR_COALESCE, args.items[0]->type, .args = args));
}

const Expr *expr_reference(Context *cx, const Expr *named)
{
    if (named->kind != EXPR_ALIAS)
        return named;
    return MAKE(cx->arena, Expr, EXPR_COLUMN, EXPR_HAS_COLUMN, named->type, named->typmod,
                .collation = named->collation, .domain = named->domain, .column = named->column);
}

ExprList expr_conjuncts(Context *cx, const Expr *condition)
{
    ExprList terms = {0};
    if (!condition || expr_is_bool(condition, true))
        return terms;
    if (condition->kind != EXPR_AND)
        return exprs_copy(cx, EXPRS(condition));
    stack_check();
    FOR_EACH (term, condition->args) {
        if (term->kind == EXPR_AND)
            exprs_append(cx, &terms, expr_conjuncts(cx, term));
        else
            list_push(cx->arena, &terms, term);
    }
    return terms;
}

Comparison comparison_swapped(Comparison comparison)
{
    static const Comparison swapped[COMPARE_NOT_DISTINCT + 1] = {
        [COMPARE_LT] = COMPARE_GT, [COMPARE_LE] = COMPARE_GE, [COMPARE_GT] = COMPARE_LT, [COMPARE_GE] = COMPARE_LE};
    return swapped[comparison] ? swapped[comparison] : comparison;
}

Comparison comparison_negated(Comparison comparison)
{
    static const Comparison negated[] = {
        [COMPARE_EQ] = COMPARE_NE,
        [COMPARE_NE] = COMPARE_EQ,
        [COMPARE_LT] = COMPARE_GE,
        [COMPARE_LE] = COMPARE_GT,
        [COMPARE_GT] = COMPARE_LE,
        [COMPARE_GE] = COMPARE_LT,
        [COMPARE_DISTINCT] = COMPARE_NOT_DISTINCT,
        [COMPARE_NOT_DISTINCT] = COMPARE_DISTINCT,
    };
    return negated[comparison];
}

bool exprs_any(ExprList list, ExprTraits traits)
{
    FOR_EACH (expr, list)
        if (expr->traits & traits)
            return true;
    return false;
}

void exprs_append(Context *cx, ExprList *list, ExprList more)
{
    FOR_EACH (expr, more)
        list_push(cx->arena, list, expr);
}

ExprList exprs_concatenate(Context *cx, ExprList a, ExprList b)
{
    ExprList both = {arena_allocate(cx->arena, (a.count + b.count) * sizeof(*a.items)), a.count + b.count};
    if (a.count)
        memcpy(both.items, a.items, a.count * sizeof(*a.items));
    if (b.count)
        memcpy(both.items + a.count, b.items, b.count * sizeof(*b.items));
    return both;
}

ptrdiff_t exprs_find_column(ExprList list, ColumnId id)
{
    for (size_t i = 0; i < list.count; i++)
        if (expr_is_named(list.items[i]) && list.items[i]->column.id == id)
            return (ptrdiff_t)i;
    return -1;
}

bool exprs_map(Context *cx, ExprList *list, ExprRewrite rewrite, void *argument)
{
    bool copied = false;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i])
            continue;
        const Expr *rewritten = rewrite(cx, list->items[i], argument);
        if (!rewritten)
            return false;
        if (rewritten == list->items[i])
            continue;
        if (!copied)
            *list = exprs_copy(cx, *list);
        copied = true;
        list->items[i] = rewritten;
    }
    return true;
}

const Expr *expr_map_args(Context *cx, const Expr *expr, ExprRewrite rewrite, void *argument)
{
    if (!expr->args.count)
        return expr;
    stack_check();
    ExprList args = expr->args;
    return exprs_map(cx, &args, rewrite, argument) ? expr_with_args(cx, expr, args) : NULL;
}

typedef struct Transform {
    ExprRewrite rewrite;
    void *argument;
} Transform;

static const Expr *transform_up(Context *cx, const Expr *expr, void *argument)
{
    const Transform *transform = argument;
    expr = expr_map_args(cx, expr, transform_up, argument);
    return expr ? transform->rewrite(cx, expr, transform->argument) : NULL;
}

const Expr *expr_transform_up(Context *cx, const Expr *expr, ExprRewrite rewrite, void *argument)
{
    return transform_up(cx, expr, &(Transform){rewrite, argument});
}
