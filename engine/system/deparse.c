/* Prints analyzed expressions as SQL. One that holds a form with no spelling here is shown as the user wrote it. */
#include "engine/system/deparse.h"
#include "engine/analyzer/analyzer.h"
#include "engine/analyzer/domains.h"
#include "engine/catalog/domains.h"
#include "engine/functions/syntax.h"
#include "engine/system/objects.h"
#include <ctype.h>

typedef enum { BINDS_OR, BINDS_AND, BINDS_NOT, BINDS_OPERATOR, BINDS_SUM, BINDS_PRODUCT, BINDS_TIGHT } Strength;

typedef struct Printer {
    Context *cx;
    bool pretty, gave_up;
    Buffer out;
    bool in_domain; /* its one column is VALUE */
} Printer;

static void print(Printer *printer, const Expr *expr, Strength least);

static void put(Printer *printer, const char *text)
{
    buffer_add_string(&printer->out, text);
}

static void print_list(Printer *printer, ExprList list, const char *separator, Strength least)
{
    for (size_t i = 0; i < list.count; i++) {
        put(printer, i ? separator : "");
        print(printer, list.items[i], least);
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
    print(printer, operand, BINDS_TIGHT);
    buffer_printf(&printer->out, "%s::%s", printer->pretty ? "" : ")",
                  cast->type == &type_bpchar && cast->typmod < 0
                      ? "bpchar"
                      : type_sql_name(printer->cx, cast->type, cast->typmod));
}

static const char *comparison_symbol(Comparison comparison)
{
    static const char *const symbols[] = {
        "", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"};
    return symbols[comparison];
}

static Strength strength_of(const Expr *expr)
{
    const char *symbol = expr->kind == EXPR_CALL ? expr->function->symbol : NULL;
    if (symbol && expr->args.count == 2 && !symbol[1] && strchr("+-*/%", *symbol))
        return strchr("+-", *symbol) ? BINDS_SUM : BINDS_PRODUCT;
    switch (expr->kind) {
    case EXPR_OR:
        return BINDS_OR;
    case EXPR_AND:
        return BINDS_AND;
    case EXPR_NOT:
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
    Strength own = strength_of(expr);
    if (expr->args.count == 2) {
        print(printer, expr->args.items[0], own > BINDS_OPERATOR ? own : BINDS_TIGHT);
        put(printer, " ");
    }
    buffer_printf(&printer->out, "%s ", symbol);
    print(printer, expr->args.items[expr->args.count - 1], own > BINDS_OPERATOR ? own + 1 : BINDS_TIGHT);
}

static void print_in(Printer *printer, const Expr *in, bool negated)
{
    const Expr *value = in->args.items[0];
    ExprList items = {in->args.items + 1, in->args.count - 1};
    if (value->type == &type_varchar)
        value =
            expr_make(printer->cx, &(Expr){EXPR_CAST, .type = &type_text, .typmod = NO_TYPMOD, .args = EXPRS(value)});
    bool of_varchar = value->kind == EXPR_CAST && value->args.items[0]->type == &type_varchar;
    FOR_EACH (item, items)
        of_varchar &= item->kind == EXPR_LITERAL;
    print(printer, value, BINDS_TIGHT);
    buffer_printf(&printer->out, " %s (%sARRAY[", negated ? "<> ALL" : "= ANY",
                  of_varchar && !printer->pretty ? "(" : "");
    for (size_t i = 0; i < items.count; i++) {
        put(printer, i ? ", " : "");
        if (of_varchar)
            print_literal(printer, items.items[i], &type_varchar);
        else
            print(printer, items.items[i], BINDS_OR);
    }
    put(printer, !of_varchar ? "])" : printer->pretty ? "]::text[])" : "])::text[])");
}

static void print_not(Printer *printer, const Expr *operand)
{
    if (operand->kind == EXPR_IN) {
        print_in(printer, operand, true);
    } else if (operand->kind == EXPR_IS_NULL) {
        print(printer, operand->args.items[0], BINDS_TIGHT);
        put(printer, " IS NOT NULL");
    } else {
        put(printer, "NOT ");
        print(printer, operand, BINDS_NOT);
    }
}

static void print_case(Printer *printer, ExprList args)
{
    put(printer, "\nCASE");
    for (size_t i = 0; i < args.count; i++) {
        put(printer, i + 1 == args.count ? "\n    ELSE " : i % 2 ? " THEN " : "\n    WHEN ");
        print(printer, args.items[i], BINDS_OR);
    }
    put(printer, "\nEND");
}

static void print_arguments(Printer *printer, const char *open, ExprList args, const char *close)
{
    put(printer, open);
    print_list(printer, args, ", ", BINDS_OR);
    put(printer, close);
}

static void print_call(Printer *printer, const Expr *call)
{
    const Function *function = call->function;
    const Expr *first = call->args.count ? call->args.items[0] : NULL;
    bool is_keyword = !first && (function->flags & INTERNAL || keyword_find(text_of(function->name)));
    if (function->symbol) {
        print_operator(printer, call, function->symbol);
    } else if (function == &syntax_array && first) {
        print_arguments(printer, "ARRAY[", call->args, "]");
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
        put(printer, printer->in_domain ? "VALUE" : identifier_quoted(printer->cx, expr->column.name));
        break;
    case EXPR_CALL:
        print_call(printer, expr);
        break;
    case EXPR_CAST:
        print_cast(printer, expr);
        break;
    case EXPR_COMPARE:
        print_operator(printer, expr, comparison_symbol(expr->comparison));
        break;
    case EXPR_AND:
    case EXPR_OR:
        print_list(printer, expr->args, expr->kind == EXPR_AND ? " AND " : " OR ", strength_of(expr));
        break;
    case EXPR_NOT:
        print_not(printer, expr->args.items[0]);
        break;
    case EXPR_IS_NULL:
        print(printer, expr->args.items[0], BINDS_TIGHT);
        put(printer, " IS NULL");
        break;
    case EXPR_CASE:
        print_case(printer, expr->args);
        break;
    case EXPR_COALESCE:
        print_arguments(printer, "COALESCE(", expr->args, ")");
        break;
    case EXPR_IN:
        print_in(printer, expr, false);
        break;
    case EXPR_QUANTIFIED:
        print(printer, expr->args.items[0], BINDS_TIGHT);
        buffer_printf(&printer->out, " %s %s ",
                      expr->function ? expr->function->symbol : comparison_symbol(expr->quantified.comparison),
                      expr->quantified.all ? "ALL" : "ANY");
        print_arguments(printer, "(", (ExprList){expr->args.items + 1, 1}, ")");
        break;
    default:
        printer->gave_up = true;
    }
}

static void print(Printer *printer, const Expr *expr, Strength least)
{
    stack_check();
    const Expr *test = expr->kind == EXPR_NOT ? expr->args.items[0] : expr;
    bool is_array_test = test->kind == EXPR_IN || expr->kind == EXPR_QUANTIFIED;
    bool encloses = strength_of(expr) < (printer->pretty ? least : BINDS_TIGHT) || (is_array_test && least > BINDS_OR);
    put(printer, encloses ? "(" : "");
    print_bare(printer, expr);
    put(printer, encloses ? ")" : "");
}

typedef struct Source {
    const CatalogEntry *owner; /* whose text it is */
    const CatalogEntry *table; /* optional: whose columns it may name */
    const char *sql;
    const Field *target; /* optional: gives a type to a string or NULL that stands alone */
} Source;

/* NULL if it cannot be analyzed. It is not faithful if analysis loses a collation, a domain or a call of the user's. */
static const Expr *analyze_source(Context *cx, const Source *source, bool *is_faithful)
{
    const Expr *parsed = parse_expression(cx, text_of(source->sql));
    Standalone place = {STANDALONE_TRANSFORM, source->table ? source->table->name : NULL, .owner = source->owner};
    FOR_EACH (column, source->table ? source->table->columns : (Columns){0})
        list_push(cx->arena, &place.columns,
                  expr_new_column(cx, column.field.name, column.field.type, column.field.typmod));
    if (source->table && source->table->kind == ENTRY_DOMAIN)
        place.columns = domain_value_column(cx, source->table);
    LiteralKind kind =
        parsed && expr_is_unresolved(parsed, UNRESOLVED_LITERAL) ? parsed->unresolved->literal.kind : LITERAL_BOOL;
    if (source->target && (kind == LITERAL_STRING || kind == LITERAL_NULL))
        place.target = MAKE(cx->arena, Field, source->target->name, source->target->type, NO_TYPMOD);

    Analysis analysis = {0};
    const Expr *expr = parsed ? analyze_expression(cx, &analysis, &place, parsed) : NULL;
    *is_faithful = expr && !strcasestr(source->sql, "collate");
    FOR_EACH (oid, analysis.dependencies)
        *is_faithful &= !catalog_get_kind(cx, oid, ENTRY_FUNCTION) && !domain_named(cx, oid);
    error_clear(cx);
    return expr;
}

Context context_for_analysis(const Context *cx)
{
    Context own = context_fork(cx, cx->arena);
    own.last_id = NEW(cx->arena, uint32_t);
    return own;
}

static const char *deparse(Context *cx, const Source *source, bool pretty, bool as_key)
{
    Context own = context_for_analysis(cx);
    bool is_faithful;
    const Expr *expr = analyze_source(&own, source, &is_faithful);
    Printer printer = {&own, pretty, !is_faithful, {cx->arena}, source->table && source->table->kind == ENTRY_DOMAIN};
    if (is_faithful)
        print(&printer, expr, BINDS_OR);
    if (printer.gave_up)
        return format(cx, "(%s)", requalify_expression(cx, source->owner, source->sql));
    bool is_call = (expr->kind == EXPR_CALL && strength_of(expr) == BINDS_TIGHT) || expr->kind == EXPR_COALESCE;
    return format(cx, as_key && !is_call ? "(%s)" : "%s", buffer_string(&printer.out));
}

const char *deparse_default(Context *cx, const CatalogEntry *table, const Column *column, bool pretty)
{
    if (!column_has_default(column))
        return NULL;
    const char *sql = column->generated_sql ? column->generated_sql : column->default_sql;
    if (column->sequence)
        sql = format(cx, "nextval('%u'::regclass)", column->sequence);
    return deparse(cx, &(Source){table, column->generated_sql ? table : NULL, sql, &column->field}, pretty, false);
}

static Source table_source(Context *cx, const CatalogEntry *owner, const char *sql)
{
    return (Source){owner, catalog_get(cx, owner->kind == ENTRY_INDEX ? owner->index.table : owner->parent), sql};
}

const char *deparse_table_expression(Context *cx, const CatalogEntry *owner, const char *sql, bool pretty)
{
    Source source = table_source(cx, owner, sql);
    return deparse(cx, &source, pretty, false);
}

const char *deparse_index_key(Context *cx, const CatalogEntry *index, const char *sql, bool pretty)
{
    Source source = table_source(cx, index, sql);
    return deparse(cx, &source, pretty, true);
}

const char *deparse_argument_default(Context *cx, const CatalogEntry *function, const FunctionArgument *argument)
{
    if (function->oid < FIRST_USER_OID)
        return argument->default_sql;
    return deparse(cx, &(Source){function, NULL, argument->default_sql, &(Field){"", argument->type}}, false, false);
}

static const Expr *note_column(Context *cx, const Expr *expr, void *argument)
{
    NameList *names = argument;
    FOR_EACH (name, *names)
        if (expr->kind == EXPR_COLUMN && strcmp(name, expr->column.name) == 0)
            return expr;
    if (expr->kind == EXPR_COLUMN)
        list_push(cx->arena, names, expr->column.name);
    return expr;
}

NameList columns_named_in(Context *cx, const CatalogEntry *table, const char *sql)
{
    Context own = context_for_analysis(cx);
    const Expr *expr = analyze_source(&own, &(Source){table, table, sql}, &(bool){false});
    NameList names = {0};
    return expr && expr_transform_up(&own, expr, note_column, &names) ? names : (NameList){0};
}

Field index_expression_field(Context *cx, const CatalogEntry *index, const char *sql)
{
    Context own = context_for_analysis(cx);
    Source source = table_source(cx, index, sql);
    const Expr *expr = analyze_source(&own, &source, &(bool){false});
    bool is_call = expr && expr->kind == EXPR_CALL && !expr->function->symbol;
    return (Field){is_call ? expr->function->name : "expr", expr ? expr->type : &type_text,
                   expr ? expr->typmod : NO_TYPMOD};
}
