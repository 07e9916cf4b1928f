/* The expressions that the catalog keeps. One that holds a form with no spelling here is shown as the user wrote it. */
#include "engine/system/printing/deparse.h"
#include "engine/analyzer/domains.h"
#include "engine/catalog/domains.h"
#include "engine/system/objects.h"
#include "engine/system/printing/printer.h"

typedef struct Source {
    const CatalogEntry *owner; /* whose text it is */
    const CatalogEntry *table; /* optional: whose columns it may name */
    const char *sql;
    const Field *target; /* optional: gives a type to a string or NULL that stands alone */
} Source;

bool analysis_is_faithful(Context *cx, const char *sql, OidList named)
{
    FOR_EACH (oid, named)
        if (catalog_get_kind(cx, oid, ENTRY_FUNCTION) || catalog_get_kind(cx, oid, ENTRY_RANGE) ||
            domain_named(cx, oid))
            return false;
    return !strcasestr(sql, "collate");
}

/* NULL if it cannot be analyzed. */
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
    *is_faithful = expr && analysis_is_faithful(cx, source->sql, analysis.dependencies);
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
    Printer printer = {&own,         text_of(source->sql), pretty,
                       !is_faithful, {cx->arena},          source->table && source->table->kind == ENTRY_DOMAIN};
    if (is_faithful)
        print_expression(&printer, expr, BINDS_NOTHING);
    if (printer.gave_up)
        return format(cx, "(%s)", requalify_expression(cx, source->owner, source->sql));
    bool is_call =
        (expr->kind == EXPR_CALL && strength_of(&printer, expr) == BINDS_TIGHT) || expr->kind == EXPR_COALESCE;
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
