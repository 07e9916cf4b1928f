/* Expression trees as terms. What has a row in functions.c is left to it. */
#include "engine/codegen/program.h"
#include "engine/spark/select.h"
#include "engine/types/containers/array.h"

/* Spark's parser and analyzer recurse, and some rows of functions.c repeat their arguments. */
enum { MOST_DEPTH = 100, LONGEST_TERM = 32 << 10 };

static bool is_constant(const Expr *expr)
{
    return !(expr->traits & ~(EXPR_STABLE | EXPR_FALLIBLE));
}

bool constant_value(Context *cx, const Expr *expr, Datum *value)
{
    Context trial = context_fork(cx, cx->arena);
    if (expr->kind == EXPR_LITERAL)
        *value = expr->literal;
    return expr->kind == EXPR_LITERAL || (is_constant(expr) && expr_evaluate(&trial, expr, value));
}

/* Spark's sorts and sets, and Parquet's filters, tell -0 from 0 unless zero is added first. */
const char *term_key(Context *cx, const Term *term)
{
    if (!spark_type_has(term->type, SPARK_COMPUTES))
        return NULL;
    if (term->type->storage == STORAGE_FLOAT)
        return format(cx, "(%s + 0)", term->sql);
    return term->type == &type_bpchar ? format(cx, "rtrim(%s)", term->sql) : term->sql;
}

const Term *term_of_column(NamedTerms scope, const Expr *column)
{
    for (size_t i = scope.count; i--;)
        if (scope.items[i].id == column->column.id)
            return &scope.items[i].term;
    return NULL;
}

bool translate_exprs(Translation *t, NamedTerms scope, ExprList exprs, Terms *results)
{
    *results = (Terms){NEW_ARRAY(t->cx->arena, Term, exprs.count), exprs.count};
    for (size_t i = 0; i < exprs.count; i++)
        if (!translate_expr(t, scope, exprs.items[i], &results->items[i]))
            return false;
    return true;
}

static Strings sql_of(Context *cx, Terms terms)
{
    Strings strings = {0};
    FOR_EACH (term, terms)
        list_push(cx->arena, &strings, term.sql);
    return strings;
}

bool comparison_keys(Translation *t, Terms terms, Strings *keys)
{
    Term common;
    if (!terms_align(t, terms, &common))
        return false;
    *keys = (Strings){0};
    FOR_EACH (term, terms)
        list_push(t->cx->arena, keys, term_key(t->cx, &term));
    return true;
}

static const char *comparison_sql(Translation *t, Comparison comparison, Terms operands)
{
    Strings keys;
    return comparison_keys(t, operands, &keys)
               ? format(t->cx, "(%s %s %s)", keys.items[0], comparison_symbol(comparison), keys.items[1])
               : NULL;
}

static const char *membership_sql(Translation *t, Terms operands)
{
    Strings keys;
    if (!comparison_keys(t, operands, &keys))
        return NULL;
    const char *list = strings_joined(t->cx, (Strings){keys.items + 1, keys.count - 1}, ", ");
    t->list_bytes += strlen(list);
    return format(t->cx, "(%s IN (%s))", keys.items[0], list);
}

/* = ANY and <> ALL of a constant array, which is how drivers send a list. */
static const char *quantified_sql(Translation *t, NamedTerms scope, const Expr *expr)
{
    Context *cx = t->cx;
    const Expr *list = expr->args.items[1];
    Datum value;
    Terms operands;
    if (expr->quantified.comparison != (expr->quantified.all ? COMPARE_NE : COMPARE_EQ) ||
        !constant_value(cx, list, &value) || value.is_null ||
        !translate_exprs(t, scope, exprs_slice(expr->args, 0, 1), &operands))
        return NULL;
    Array array = array_open(list->type, value.value);
    for (size_t i = 0; i < array.count; i++) {
        Term item;
        if (!term_of_value(cx, array.element, array_get(&array, i), &item))
            return NULL;
        list_push(cx->arena, &operands, item);
    }
    const char *member = array.count ? membership_sql(t, operands) : "false";
    return member && expr->quantified.all ? format(cx, "(NOT %s)", member) : member;
}

static const char *case_sql(Context *cx, Strings conditions, Strings results)
{
    Buffer out = {cx->arena};
    buffer_add_string(&out, "CASE");
    for (size_t i = 0; i + 1 < results.count; i++)
        buffer_printf(&out, " WHEN %s THEN %s", conditions.items[i], results.items[i]);
    buffer_printf(&out, " ELSE %s END", results.items[results.count - 1]);
    return results.count > 1 ? buffer_string(&out) : results.items[0];
}

/* CASE and COALESCE. */
static bool translate_choice(Translation *t, const Expr *expr, Terms args, Term *result)
{
    Context *cx = t->cx;
    Strings conditions = {0}, scales = {0};
    Terms choices = {0};
    for (size_t i = 0; i < args.count; i++) {
        bool is_condition = expr->kind == EXPR_CASE && i % 2 == 0 && i + 1 < args.count;
        if (is_condition || expr->kind == EXPR_COALESCE)
            list_push(cx->arena, &conditions,
                      is_condition ? args.items[i].sql : format(cx, "%s IS NOT NULL", args.items[i].sql));
        if (!is_condition) {
            list_push(cx->arena, &choices, args.items[i]);
            list_push(cx->arena, &scales, term_shown(cx, &args.items[i]));
        }
    }
    bool varies = terms_vary(choices);
    if (!terms_align(t, choices, result))
        return false;
    result->sql = expr->kind == EXPR_CASE ? case_sql(cx, conditions, sql_of(cx, choices))
                                          : format(cx, "coalesce(%s)", strings_joined(cx, sql_of(cx, choices), ", "));
    result->shown = varies ? case_sql(cx, conditions, scales) : NULL;
    return true;
}

/* An interval has no term of its own. The rows that take one read it from the call. */
static bool translate_arguments(Translation *t, NamedTerms scope, ExprList exprs, Terms *args)
{
    bool ends_in_interval = exprs.count && exprs.items[exprs.count - 1]->type == &type_interval &&
                            is_constant(exprs.items[exprs.count - 1]);
    if (!translate_exprs(t, scope, exprs_slice(exprs, 0, exprs.count - ends_in_interval), args))
        return false;
    if (ends_in_interval)
        list_push(t->cx->arena, args, (Term){.type = &type_interval});
    return true;
}

/* Whether the cast leaves the value alone, and Spark has one type for both. */
static bool only_relabels(const Expr *cast)
{
    const SparkType *from = spark_type(cast->args.items[0]->type), *to = spark_type(cast->type);
    return !cast->function && from && to &&
           (from == to ? from->type != NULL : from->flags & to->flags & SPARK_COMPUTES) &&
           strcmp(from->name, to->name) == 0;
}

static const char *condition_sql(Translation *t, const Expr *expr, Terms args)
{
    Context *cx = t->cx;
    switch (expr->kind) {
    case EXPR_COMPARE:
        return comparison_sql(t, expr->comparison, args);
    case EXPR_IN:
        return membership_sql(t, args);
    case EXPR_AND:
    case EXPR_OR:
        return format(cx, "(%s)", strings_joined(cx, sql_of(cx, args), expr->kind == EXPR_AND ? " AND " : " OR "));
    case EXPR_NOT:
        return format(cx, "(NOT %s)", args.items[0].sql);
    case EXPR_IS_NULL:
        return format(cx, "(%s IS NULL)", args.items[0].sql);
    default:
        return NULL;
    }
}

static bool translate_node(Translation *t, NamedTerms scope, const Expr *expr, Term *result)
{
    Datum value;
    Terms args;
    *result = (Term){.type = expr->type};
    if (is_constant(expr))
        return constant_value(t->cx, expr, &value) && term_of_value(t->cx, expr->type, value, result);
    switch (expr->kind) {
    case EXPR_COLUMN:
        if (term_of_column(scope, expr))
            *result = *term_of_column(scope, expr);
        return result->sql != NULL;
    case EXPR_SUBQUERY:
        return translate_subquery(t, expr, result);
    case EXPR_QUANTIFIED:
        return (result->sql = quantified_sql(t, scope, expr)) != NULL;
    case EXPR_CASE:
    case EXPR_COALESCE:
        return translate_exprs(t, scope, expr->args, &args) && translate_choice(t, expr, args, result);
    case EXPR_CAST:
    case EXPR_CALL:
        if (expr->kind == EXPR_CAST && only_relabels(expr))
            return translate_expr(t, scope, expr->args.items[0], result);
        return translate_arguments(t, scope, expr->args, &args) && translate_call(t, expr, args, "", result);
    default:
        return translate_exprs(t, scope, expr->args, &args) && (result->sql = condition_sql(t, expr, args));
    }
}

bool translate_expr(Translation *t, NamedTerms scope, const Expr *expr, Term *result)
{
    if (expr->kind == EXPR_ALIAS || expr->kind == EXPR_SORT_KEY)
        return translate_expr(t, scope, expr->args.items[0], result);
    if (expr->traits & (EXPR_VOLATILE | EXPR_HAS_PARAMETER) || t->depth >= MOST_DEPTH ||
        (expr->kind != EXPR_IN && expr->args.count > SPARK_MOST_TERMS))
        return false;
    t->depth++;
    bool travels = translate_node(t, scope, expr, result);
    t->depth--;
    result->type = expr->type;
    return travels &&
           strlen(result->sql) + (result->shown ? strlen(result->shown) : 0) < LONGEST_TERM + 2 * t->list_bytes;
}

/* A FILTER goes inside the call, since Spark allows none on a window. That serves the calls that skip NULLs. */
bool translate_aggregate(Translation *t, NamedTerms scope, const Expr *call, const char *over, Term *result)
{
    Context *cx = t->cx;
    bool is_window = call->kind == EXPR_WINDOW,
         has_filter = is_window ? call->window.has_filter : call->aggregate.has_filter;
    const Frame *frame = &call->window.frame;
    size_t offsets = is_window ? frame_bound_has_offset(frame->start) + frame_bound_has_offset(frame->end) : 0;
    size_t count = call->args.count - offsets - has_filter;
    Terms args;
    Term filter;
    if ((!is_window && call->aggregate.key_count) ||
        !translate_exprs(t, scope, exprs_slice(call->args, 0, count), &args) ||
        (has_filter && !translate_expr(t, scope, call->args.items[count], &filter)))
        return false;
    if (!is_window && call->aggregate.distinct && strcmp(call->function->name, "count") == 0 &&
        !(args.items[0].sql = term_key(cx, &args.items[0])))
        return false;
    if (has_filter && !count)
        list_push(cx->arena, &args, (Term){"1", &type_int4});
    if (has_filter) {
        args.items[0].sql = format(cx, "IF(%s, %s, NULL)", filter.sql, args.items[0].sql);
        args.items[0].unchecked = NULL;
    }
    return translate_call(t, call, args, over, result);
}
