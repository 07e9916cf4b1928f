/* Calls of the user's LANGUAGE sql functions. A body of one query is analyzed in place of each call: as an expression
 * if it is one, and else as a subquery. Any other body is run by the session for each row. */
#include "engine/analyzer/domains.h"
#include "engine/analyzer/records.h"
#include "engine/analyzer/with.h"
#include "engine/catalog/domains.h"
#include "engine/catalog/privileges.h"
#include "engine/functions/services.h"
#include "engine/functions/syntax.h"
#include "engine/parser/parser.h"
#include "engine/types/containers/record.h"

/* The type of the result, and the OUT parameters, with polymorphic types settled. Unnamed ones are column1, column2 and
 * so on. */
static const Type *find_result(Context *cx, const CatalogEntry *function, const TypeBindings *bindings,
                               FieldList *outputs)
{
    for (size_t i = 0; i < function->function.arguments.count; i++) {
        const FunctionArgument *argument = &function->function.arguments.items[i];
        if (argument_is_input(argument) && argument->mode != 'b')
            continue;
        Field output = {argument->name, bound_type(cx, bindings, argument->type), NO_TYPMOD,
                        .domain = argument->domain};
        if (!output.type)
            return NULL;
        list_push(cx->arena, outputs, output);
    }
    for (size_t i = 0; outputs->count > 1 && i < outputs->count; i++)
        if (!outputs->items[i].name)
            outputs->items[i].name = format(cx, "column%zu", i + 1);
    return outputs->count > 1 ? record_type_make(cx->arena, *outputs)
                              : bound_type(cx, bindings, function->function.result);
}

static const Expr *fail_result(Context *cx, const Type *type, const char *detail)
{
    error_store(cx,
                &(Error){SQLSTATE_INVALID_FUNCTION_DEFINITION,
                         format(cx, "return type mismatch in function declared to return %s", type_spelled(cx, type)),
                         detail});
    return NULL;
}

/* The function's value for one row of its query. */
static const Expr *unchecked_result(Analyzer *an, ExprList columns, const Type *type)
{
    Context *cx = an->cx;
    if (type == &type_void)
        return expr_null(cx, type);
    if (!type_is_record(type) || (columns.count == 1 && type_is_record(columns.items[0]->type) &&
                                  can_coerce(columns.items[0]->type, type, CAST_ASSIGNMENT))) {
        if (columns.count != 1)
            return fail_result(cx, type, "Final statement must return exactly one column.");
        if (!can_coerce(columns.items[0]->type, type, CAST_ASSIGNMENT))
            return fail_result(cx, type,
                               format(cx, "Actual return type is %s.", type_spelled(cx, columns.items[0]->type)));
        return type == &type_record ? columns.items[0] : coerce(an, columns.items[0], type, NO_TYPMOD, CAST_ASSIGNMENT);
    }
    if (type != &type_record && columns.count != type->fields.count)
        return fail_result(
            cx, type,
            format(cx, "Final statement returns too %s columns.", columns.count < type->fields.count ? "few" : "many"));
    NamedExprs fields = {0};
    FOR_EACH (column, columns) {
        Field field = type == &type_record ? field_of(column, column->column.name) : type->fields.items[fields.count];
        if (!can_coerce(column->type, field.type, CAST_ASSIGNMENT))
            return fail_result(cx, type,
                               format(cx, "Final statement returns %s instead of %s at column %zu.",
                                      type_spelled(cx, column->type), type_spelled(cx, field.type), fields.count + 1));
        list_push(cx->arena, &fields, (NamedExpr){field.name, coerce_to_column(an, column, &field)});
    }
    const Expr *record = record_of(cx, fields, NULL);
    return type == &type_record ? record : expr_call(cx, &syntax_record, type, record->args);
}

static const Expr *result_of_row(Analyzer *an, const CatalogEntry *function, ExprList columns, const Type *type)
{
    const Expr *value = unchecked_result(an, columns, type);
    Oid domain = function->function.result_domain;
    if (!domain)
        return value;
    Field declared = field_declared_as(an->cx, catalog_type(an->cx, domain));
    return coerce_to_field(an, value, &declared, CAST_ASSIGNMENT);
}

/* `query` is left NULL if the body cannot take the place of this call. */
static bool find_query(Analyzer *an, const CatalogEntry *function, const Plan **query)
{
    StatementList body;
    *query = NULL;
    if (is_being_expanded(an, function))
        return true;
    if (!parse_script(an->cx, text_of(function->function.body), &body))
        return false;
    const Plan *only = body.count == 1 && body.items[0]->kind == STATEMENT_QUERY ? body.items[0]->query : NULL;
    if (only && !plan_is_unresolved_write(only) && !has_writing_cte(only))
        *query = only;
    return true;
}

static const Plan *resolve_body(Analyzer *an, const CatalogEntry *function, const Plan *query, ExprList args,
                                int position)
{
    if (!expansion_enter(an, function, args))
        return NULL;
    const Plan *plan = resolve_query(an, NULL, query);
    expansion_leave(an, position);
    return plan;
}

/* The arguments as the body names them: a variadic function has the repeated ones as an array. */
static bool prepare_arguments(Analyzer *an, const Candidate *chosen, ExprList *args)
{
    Context *cx = an->cx;
    size_t inputs = 0;
    for (size_t i = 0; i < chosen->entry->function.arguments.count; i++)
        inputs += argument_is_input(&chosen->entry->function.arguments.items[i]);
    if (chosen->repeats) {
        ExprList repeated = exprs_slice(*args, inputs - 1, args->count - (inputs - 1));
        const Type *type = array_type_of(cx, repeated.items[0]->type, 0);
        if (!type)
            return false;
        *args = exprs_concatenate(cx, exprs_slice(*args, 0, inputs - 1),
                                  EXPRS(expr_call(cx, &syntax_array, type, repeated)));
    }
    const Expr **value = args->items;
    FOR_EACH (argument, chosen->entry->function.arguments) {
        if (!argument_is_input(&argument))
            continue;
        *value = record_as_value(cx, *value);
        if (argument.domain) {
            Field declared = field_declared_as(cx, catalog_type(cx, argument.domain));
            *value = coerce_to_field(an, *value, &declared, CAST_IMPLICIT);
        }
        if (!*value || !check_repeatable(cx, *value++, 2))
            return false;
    }
    return true;
}

static const Expr *any_is_null(Context *cx, ExprList args)
{
    ExprList tests = {0};
    FOR_EACH (arg, args)
        list_push(cx->arena, &tests, expr_is_null(cx, arg));
    return expr_or(cx, tests);
}

static bool is_one_expression(const Plan *body)
{
    const Plan *input = body->kind == PLAN_PROJECT ? plan_child(body) : NULL;
    return input && input->kind == PLAN_VALUES && input->values.rows == 1 && !input->output.count;
}

static const Expr *substitute_output(Context *cx, const Expr *expr, void *body)
{
    ExprList list = ((const Plan *)body)->project.list;
    ptrdiff_t place = expr->kind == EXPR_COLUMN ? exprs_find_column(list, expr->column.id) : -1;
    return place < 0 ? expr : expr_unaliased(list.items[place]);
}

/* A set's rows are gathered in an array of records, which a set-returning call takes apart. */
static const Expr *gather_rows(Analyzer *an, const Expr *value, const Plan *rows)
{
    Context *cx = an->cx;
    const Expr *boxed = record_of(cx, (NamedExprs){&(NamedExpr){"value", value}, 1}, NULL);
    return array_subquery(an, plan_project(cx, EXPRS(expr_alias(cx, boxed, "boxed")), rows));
}

/* `rows` is optional: a plan that FROM can use instead of the call. */
static const Expr *scatter_rows(Context *cx, const char *name, FieldList outputs, const Type *type, const Expr *array,
                                const Plan *rows)
{
    Function *function = arena_copy(cx->arena, &syntax_unbox, sizeof(Function));
    function->name = name;
    function->data = rows;
    if (outputs.count == 1 && outputs.items[0].name)
        function->outputs = arena_copy(cx->arena, (Field[2]){outputs.items[0]}, sizeof(Field[2]));
    return array ? expr_call(cx, function, type, EXPRS(array)) : NULL;
}

static const Expr *first_row(Analyzer *an, const Expr *value, const Plan *rows)
{
    return scalar_subquery(an, value, plan_limit(an->cx, expr_int(an->cx, &type_int8, 1), NULL, rows));
}

static const Expr *call_at_run_time(Analyzer *an, const CatalogEntry *function, FieldList outputs, const Type *type,
                                    ExprList args)
{
    Context *cx = an->cx;
    if (!an->statement)
        return fail_null(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         "function \"%s\" runs statements of its own, so only a query or a write can call it",
                         function->name);
    bool returns_set = function->function.returns_set;
    FunctionFlags flags = INTERNAL | VOLATILE | (function->function.strict ? STRICT : 0);
    const Function *runner =
        MAKE(cx->arena, Function, function->name, .result = returns_set ? &type_record_array : type, .flags = flags,
             .row = cx->services->call_function, .data = function);
    const Expr *call = expr_call(cx, runner, runner->result, args);
    an->analysis->runs_functions = true;
    return returns_set ? scatter_rows(cx, function->name, outputs, type, call, NULL) : call;
}

const Plan *sql_function_rows(const Expr *call)
{
    return call->kind == EXPR_CALL && call->function->set == syntax_unbox.set ? call->function->data : NULL;
}

/* An argument that must be computed just once is a column of a row that the body is joined to. */
static const Plan *bind_arguments(Analyzer *an, ExprList args)
{
    ExprList bound = {0};
    for (size_t i = 0; i < args.count; i++) {
        if (args.items[i]->traits & EXPR_VOLATILE) {
            list_push(an->cx->arena, &bound, define_alias(an, args.items[i], "argument"));
            args.items[i] = expr_reference(an->cx, bound.items[bound.count - 1]);
        }
    }
    return bound.count ? plan_project(an->cx, bound, plan_one_row(an->cx)) : NULL;
}

const Expr *call_sql_function(Analyzer *an, const Candidate *chosen, ExprList args, const TypeBindings *bindings,
                              int position)
{
    Context *cx = an->cx;
    const CatalogEntry *function = chosen->entry;
    FieldList outputs = {0};
    depend_on(an, function->oid);
    /* The statement's own calls are checked with its dependencies. */
    if (an->expansion && cx->services && !privileges_require(cx, function, 0, PRIVILEGE_EXECUTE))
        return NULL;
    const Type *type = find_result(cx, function, bindings, &outputs);
    const Plan *query;
    if (!type || !prepare_arguments(an, chosen, &args) || !find_query(an, function, &query))
        return NULL;
    if (!query || exprs_any(args, EXPR_HAS_SET))
        return call_at_run_time(an, function, outputs, type, args);
    const Plan *arguments = bind_arguments(an, args), *rows = resolve_body(an, function, query, args, position);
    const Expr *value = rows ? result_of_row(an, function, rows->output, type) : NULL;
    if (!value)
        return NULL;

    const Expr *skips = function->function.strict && args.count ? any_is_null(cx, args) : NULL;
    if (!function->function.returns_set && !arguments && is_one_expression(rows)) {
        value = expr_transform_up(cx, value, substitute_output, (void *)rows);
        return skips ? expr_case(cx, EXPRS(skips, expr_null(cx, value->type), value)) : record_as_value(cx, value);
    }
    if (skips)
        rows = plan_filter(cx, expr_not(cx, skips), rows);
    if (arguments)
        rows = plan_make(cx, &(Plan){PLAN_JOIN, .children = PLANS(arguments, rows), .join = {JOIN_INNER, true}});
    if (!function->function.returns_set)
        return first_row(an, value, rows);
    rows = plan_project(cx, EXPRS(define_alias(an, value, function->name)), rows);
    return scatter_rows(cx, function->name, outputs, value->type, gather_rows(an, rows->output.items[0], rows), rows);
}

void enter_function_body(Analyzer *an)
{
    ExprList args = {0};
    while (args.count < an->analysis->parameters.count)
        list_push(an->cx->arena, &args, parameter_reference(an, args.count + 1, 0));
    an->expansion = MAKE(an->cx->arena, Expansion, an->analysis->function, args);
}

const Plan *plan_function_result(Analyzer *an, const Plan *rows)
{
    Context *cx = an->cx;
    const CatalogEntry *function = an->analysis->function;
    TypeList declared = {0};
    TypeBindings bindings;
    for (size_t i = 0; i < function->function.arguments.count; i++)
        if (argument_is_input(&function->function.arguments.items[i]))
            list_push(cx->arena, &declared, function->function.arguments.items[i].type);
    bind_types(cx, declared.items, an->expansion->arguments, &bindings);
    const Type *type = find_result(cx, function, &bindings, &(FieldList){0});
    if (!type)
        return NULL;
    const Expr *value = rows ? result_of_row(an, function, rows->output, type)
                             : fail_result(cx, type, "Function's final statement must be SELECT or have RETURNING.");
    value = value ? (function->function.returns_set ? gather_rows : first_row)(an, value, rows) : NULL;
    return value ? plan_project(cx, EXPRS(expr_alias(cx, value, function->name)), plan_one_row(cx)) : NULL;
}
