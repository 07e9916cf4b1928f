/* Analyzed expressions. */
#include "engine/functions/syntax.h"
#include "engine/system/objects.h"
#include "engine/system/printing/printer.h"
#include <ctype.h>

void put_line(Printer *printer, int further, const char *text)
{
    while (printer->out.length && printer->out.data[printer->out.length - 1] == ' ')
        printer->out.length--;
    buffer_printf(&printer->out, "\n%*s%s", printer->indent + further, "", text);
}

void print_list(Printer *printer, ExprList list, const char *separator, Strength least)
{
    for (size_t i = 0; i < list.count; i++) {
        put(printer, i ? separator : "");
        print_expression(printer, list.items[i], least);
    }
}

static void print_quoted(Printer *printer, const char *text)
{
    put(printer, "'");
    for (; *text; text++)
        buffer_add(&printer->out, *text == '\'' ? "''" : text, *text == '\'' ? 2 : 1);
    put(printer, "'");
}

/* A number that analysis has already converted is shown as the cast that it was. */
static void print_literal(Printer *printer, const Expr *literal, const Type *type)
{
    Context *cx = printer->cx;
    Buffer value = {cx->arena};
    printer->gave_up |= !literal->literal.is_null && !type->output(cx, type, literal->literal.value, &value);
    const char *text = buffer_string(&value), *type_name = type_sql_name(cx, type, literal->typmod);
    bool is_number = (type_is_integer(type) || type == &type_numeric || type->storage == STORAGE_FLOAT) && *text &&
                     !text[strspn(text, "0123456789.")];
    bool is_decimal = is_number && strchr(text, '.');
    if (literal->literal.is_null) {
        put(printer, "NULL");
    } else if (type == &type_bool || (is_number && type == &type_int4) || (is_decimal && type == &type_numeric)) {
        put(printer, type != &type_bool ? text : literal->literal.value.integer ? "true" : "false");
        return;
    } else if (is_decimal || (is_number && value.length < sizeof("999999999"))) {
        buffer_printf(&printer->out, printer->pretty ? "%s" : "(%s)", text);
    } else {
        print_quoted(printer, text);
    }
    if (type != &type_unknown)
        buffer_printf(&printer->out, "::%s", type == &type_bpchar && literal->typmod < 0 ? "bpchar" : type_name);
}

static void print_cast(Printer *printer, const Expr *cast)
{
    const Expr *operand = cast->args.items[0];
    /* A change of type and then of modifier is one cast. */
    if (operand->kind == EXPR_CAST && operand->type == cast->type && operand->typmod < 0)
        operand = operand->args.items[0];
    if (operand->kind == EXPR_LITERAL && operand->type == cast->type) {
        print_literal(printer, &(Expr){.typmod = cast->typmod, .literal = operand->literal}, cast->type);
        return;
    }
    put(printer, printer->pretty ? "" : "(");
    print_expression(printer, operand, BINDS_TIGHT);
    buffer_printf(&printer->out, "%s::%s", printer->pretty ? "" : ")",
                  cast->type == &type_bpchar && cast->typmod < 0
                      ? "bpchar"
                      : type_sql_name(printer->cx, cast->type, cast->typmod));
}

/* One function may be both abs() and @. NULL if the call was written by name. */
static const char *symbol_written(const Printer *printer, const Expr *call)
{
    const char *name = call->function->name;
    size_t at = (size_t)call->position - 1;
    bool is_named = at < printer->source.length && strncasecmp(printer->source.data + at, name, strlen(name)) == 0;
    return is_named ? NULL : call->function->symbol;
}

/* x < ALL (query) is analyzed as NOT over this. */
static bool is_negated_all(const Expr *expr)
{
    return expr->kind == EXPR_SUBQUERY && expr->args.count && expr->args.items[0]->kind == EXPR_NOT;
}

Strength strength_of(const Printer *printer, const Expr *expr)
{
    const char *symbol = expr->kind == EXPR_CALL ? symbol_written(printer, expr) : NULL;
    if (symbol && expr->args.count == 2 && !symbol[1] && strchr("+-*/%", *symbol))
        return strchr("+-", *symbol) ? BINDS_SUM : BINDS_PRODUCT;
    switch (expr->kind) {
    case EXPR_OR:
        return BINDS_OR;
    case EXPR_AND:
        return BINDS_AND;
    case EXPR_NOT:
        if (is_negated_all(expr->args.items[0]))
            return BINDS_TIGHT;
        return expr->args.items[0]->kind == EXPR_IS_NULL ? BINDS_OPERATOR : BINDS_NOT;
    case EXPR_COMPARE:
    case EXPR_IS_NULL:
    case EXPR_IN:
    case EXPR_QUANTIFIED:
        return BINDS_OPERATOR;
    default:
        return symbol ? BINDS_OPERATOR : BINDS_TIGHT;
    }
}

/* Only arithmetic within arithmetic goes without parentheses. */
static void print_operator(Printer *printer, const Expr *expr, const char *symbol)
{
    Strength own = strength_of(printer, expr);
    if (expr->args.count == 2) {
        print_expression(printer, expr->args.items[0], own > BINDS_OPERATOR ? own : BINDS_TIGHT);
        put(printer, " ");
    }
    buffer_printf(&printer->out, "%s ", symbol);
    print_expression(printer, expr->args.items[expr->args.count - 1], own > BINDS_OPERATOR ? own + 1 : BINDS_TIGHT);
}

/* PostgreSQL compares varchar as text. */
static const Expr *as_compared(Printer *printer, const Expr *value)
{
    if (value->type != &type_varchar || printer->is_exact)
        return value;
    if (value->kind == EXPR_LITERAL)
        return expr_literal(printer->cx, &type_text, value->literal);
    return expr_make(printer->cx, &(Expr){EXPR_CAST, .type = &type_text, .typmod = NO_TYPMOD, .args = EXPRS(value)});
}

static void print_comparison(Printer *printer, const Expr *expr)
{
    const Expr *right = expr->args.items[1];
    if (expr->comparison < COMPARE_DISTINCT || right->type != &type_bool || right->kind != EXPR_LITERAL ||
        right->literal.is_null) {
        ExprList sides = EXPRS(as_compared(printer, expr->args.items[0]), as_compared(printer, right));
        print_operator(printer, expr_with_args(printer->cx, expr, sides), comparison_symbol(expr->comparison));
        return;
    }
    print_expression(printer, expr->args.items[0], BINDS_TIGHT);
    buffer_printf(&printer->out, " IS %s%s", expr->comparison == COMPARE_DISTINCT ? "NOT " : "",
                  expr_is_bool(right, true) ? "TRUE" : "FALSE");
}

static void print_in(Printer *printer, const Expr *in, bool negated)
{
    const Expr *value = in->args.items[0];
    ExprList items = {in->args.items + 1, in->args.count - 1};
    if (printer->is_exact) {
        print_expression(printer, value, BINDS_TIGHT);
        put(printer, negated ? " NOT IN (" : " IN (");
        print_list(printer, items, ", ", BINDS_NOTHING);
        put(printer, ")");
        return;
    }
    value = as_compared(printer, value);
    bool of_varchar = value->kind == EXPR_CAST && value->args.items[0]->type == &type_varchar;
    FOR_EACH (item, items)
        of_varchar &= item->kind == EXPR_LITERAL;
    print_expression(printer, value, BINDS_TIGHT);
    buffer_printf(&printer->out, " %s (%sARRAY[", negated ? "<> ALL" : "= ANY",
                  of_varchar && !printer->pretty ? "(" : "");
    for (size_t i = 0; i < items.count; i++) {
        put(printer, i ? ", " : "");
        if (of_varchar)
            print_literal(printer, items.items[i], &type_varchar);
        else
            print_expression(printer, items.items[i], BINDS_NOTHING);
    }
    put(printer, !of_varchar ? "])" : printer->pretty ? "]::text[])" : "])::text[])");
}

static void print_not(Printer *printer, const Expr *operand)
{
    if (operand->kind == EXPR_IN) {
        print_in(printer, operand, true);
    } else if (is_negated_all(operand)) {
        print_subquery(printer, operand, true);
    } else if (operand->kind == EXPR_IS_NULL) {
        print_expression(printer, operand->args.items[0], BINDS_TIGHT);
        put(printer, " IS NOT NULL");
    } else {
        put(printer, "NOT ");
        print_expression(printer, operand, BINDS_NOT);
    }
}

/* Analysis leaves NULLIF as a CASE that holds the very same value twice. */
bool is_nullif(const Expr *expr)
{
    const Expr *const *args = expr->args.items;
    return expr->kind == EXPR_CASE && expr->args.count == 3 && args[0]->kind == EXPR_COMPARE &&
           args[0]->comparison == COMPARE_EQ && expr_is_null_literal(args[1]) && args[0]->args.items[0] == args[2];
}

static void print_case(Printer *printer, ExprList args)
{
    enum { STEP = 4 };
    put_line(printer, 0, "CASE");
    printer->indent += STEP;
    for (size_t i = 0; i < args.count; i++) {
        if (i % 2)
            put(printer, " THEN ");
        else
            put_line(printer, 0, i + 1 == args.count ? "ELSE " : "WHEN ");
        print_expression(printer, args.items[i], BINDS_NOTHING);
    }
    printer->indent -= STEP;
    put_line(printer, 0, "END");
}

static void print_arguments(Printer *printer, const char *open, ExprList args, const char *close)
{
    put(printer, open);
    print_list(printer, args, ", ", BINDS_NOTHING);
    put(printer, close);
}

static void print_subscripts(Printer *printer, ExprList args)
{
    bool is_column = args.items[0]->kind == EXPR_COLUMN && !is_query_call(printer, args.items[0]);
    print_arguments(printer, is_column ? "" : "(", exprs_slice(args, 0, 1), is_column ? "" : ")");
    FOR_EACH (subscript, exprs_slice(args, 1, args.count - 1)) {
        if (subscript->kind == EXPR_CAST && subscript->type == &type_int8)
            subscript = subscript->args.items[0];
        if (subscript->kind == EXPR_LITERAL &&
            subscript->literal.value.integer == (int32_t)subscript->literal.value.integer)
            subscript = expr_literal(printer->cx, &type_int4, subscript->literal);
        print_arguments(printer, "[", EXPRS(subscript), "]");
    }
}

static void print_call(Printer *printer, const Expr *call)
{
    const Function *function = call->function;
    const Expr *first = call->args.count ? call->args.items[0] : NULL;
    bool is_keyword = !first && (function->flags & INTERNAL || keyword_find(text_of(function->name)));
    if (symbol_written(printer, call)) {
        print_operator(printer, call, function->symbol);
    } else if (function == &syntax_array && first) {
        print_arguments(printer, "ARRAY[", call->args, "]");
    } else if (function == &syntax_element) {
        print_subscripts(printer, call->args);
    } else if (function == &syntax_greatest || function == &syntax_least) {
        print_arguments(printer, function == &syntax_least ? "LEAST(" : "GREATEST(", call->args, ")");
    } else if (is_keyword && function != &syntax_array) {
        for (const char *c = function->name; *c; c++)
            buffer_add_char(&printer->out, (char)toupper((unsigned char)*c));
    } else if (strcmp(function->name, "extract") == 0 && first->kind == EXPR_LITERAL) {
        const char *field = text_string(printer->cx->arena, first->literal.value.text);
        printer->gave_up |= field[strspn(field, "abcdefghijklmnopqrstuvwxyz_")] != '\0';
        print_arguments(printer, format(printer->cx, "EXTRACT(%s FROM ", field), (ExprList){call->args.items + 1, 1},
                        ")");
    } else {
        printer->gave_up |= function->flags & INTERNAL ||
                            function != function_find(function->name, function->args, function_arity(function));
        print_arguments(printer, format(printer->cx, "%s(", identifier_quoted(printer->cx, function->name)), call->args,
                        ")");
    }
}

static void print_bare(Printer *printer, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_LITERAL:
        print_literal(printer, expr, expr->type);
        break;
    case EXPR_COLUMN:
        if (printer->level)
            print_query_column(printer, expr);
        else
            put(printer, printer->in_domain ? "VALUE" : identifier_quoted(printer->cx, expr->column.name));
        break;
    case EXPR_SUBQUERY:
        print_subquery(printer, expr, false);
        break;
    case EXPR_CALL:
        print_call(printer, expr);
        break;
    case EXPR_CAST:
        print_cast(printer, expr);
        break;
    case EXPR_COMPARE:
        print_comparison(printer, expr);
        break;
    case EXPR_AND:
    case EXPR_OR:
        print_list(printer, expr->args, expr->kind == EXPR_AND ? " AND " : " OR ", strength_of(printer, expr));
        break;
    case EXPR_NOT:
        print_not(printer, expr->args.items[0]);
        break;
    case EXPR_IS_NULL:
        print_expression(printer, expr->args.items[0], BINDS_TIGHT);
        put(printer, " IS NULL");
        break;
    case EXPR_CASE:
        if (is_nullif(expr))
            print_arguments(printer, "NULLIF(", expr->args.items[0]->args, ")");
        else
            print_case(printer, expr->args);
        break;
    case EXPR_COALESCE:
        print_arguments(printer, "COALESCE(", expr->args, ")");
        break;
    case EXPR_IN:
        print_in(printer, expr, false);
        break;
    case EXPR_QUANTIFIED:
        print_expression(printer, expr->args.items[0], BINDS_TIGHT);
        buffer_printf(&printer->out, " %s %s ",
                      expr->function ? expr->function->symbol : comparison_symbol(expr->quantified.comparison),
                      expr->quantified.all ? "ALL" : "ANY");
        print_arguments(printer, "(", (ExprList){expr->args.items + 1, 1}, ")");
        break;
    default:
        printer->gave_up = true;
    }
}

void print_expression(Printer *printer, const Expr *expr, Strength least)
{
    stack_check();
    const Expr *test = expr->kind == EXPR_NOT ? expr->args.items[0] : expr;
    bool is_array_test = test->kind == EXPR_IN || expr->kind == EXPR_QUANTIFIED;
    bool encloses = strength_of(printer, expr) < (printer->pretty ? least : BINDS_TIGHT) ||
                    (is_array_test && least > BINDS_NOTHING);
    put(printer, encloses ? "(" : "");
    print_bare(printer, expr);
    put(printer, encloses ? ")" : "");
}

static void print_key(Printer *printer, const Expr *key)
{
    const Expr *value = key->kind == EXPR_SORT_KEY ? key->args.items[0] : key;
    bool is_call = value->kind == EXPR_COLUMN ? is_query_call(printer, value)
                                              : value->kind == EXPR_CALL && strength_of(printer, value) == BINDS_TIGHT;
    bool is_enclosed =
        is_call || (printer->pretty && value->kind != EXPR_COLUMN) || (value->kind == EXPR_CAST && value->function);
    put(printer, is_enclosed ? "(" : "");
    print_expression(printer, value, BINDS_NOTHING);
    put(printer, is_enclosed ? ")" : "");
    put(printer, key == value ? "" : sort_direction_text(key->sort.descending, key->sort.nulls_first));
}

void print_keys(Printer *printer, const char *before, ExprList keys)
{
    for (size_t i = 0; i < keys.count; i++) {
        put(printer, i ? ", " : before);
        print_key(printer, keys.items[i]);
    }
}
