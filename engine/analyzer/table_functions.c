/* Functions in FROM. Several run side by side, and a record's fields become columns. */
#include "engine/analyzer/domains.h"
#include "engine/analyzer/queries.h"
#include "engine/analyzer/records.h"
#include "engine/functions/syntax.h"
#include "engine/sources/source.h"
#include "engine/types/containers/record.h"

static bool is_call_of(const Expr *parsed, const char *name)
{
    return expr_is_unresolved(parsed, UNRESOLVED_CALL) && !parsed->unresolved->name.schema &&
           same_name(parsed->unresolved->name.name, name);
}

/* unnest(a, b) is ROWS FROM (unnest(a), unnest(b)). */
static TableFunctionList split_unnest(Context *cx, TableFunctionList written)
{
    TableFunctionList functions = {0};
    for (size_t i = 0; i < written.count; i++) {
        TableFunction function = written.items[i];
        if (!is_call_of(function.call, "unnest") || function.call->args.count < 2 || function.columns.count) {
            list_push(cx->arena, &functions, function);
            continue;
        }
        FOR_EACH (array, function.call->args)
            list_push(cx->arena, &functions, (TableFunction){expr_with_args(cx, function.call, EXPRS(array))});
    }
    return functions;
}

static bool returns_set(const Expr *call)
{
    return call->kind == EXPR_CALL && call->function->set;
}

/* A function that returns `record` learns the shape from its column definition list. */
static const Expr *apply_definitions(Analyzer *an, const Expr *call, TypedColumnList definitions)
{
    Context *cx = an->cx;
    if (!definitions.count)
        return call->type != &type_record
                   ? call
                   : fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, call->position,
                                  "a column definition list is required for functions returning \"record\"");
    bool has_outputs = call->function && call->function->outputs && type_is_record(call->type);
    if (has_outputs || !same_type(call->type, &type_record))
        return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, definitions.items[0].name.position,
                            "a column definition list is %s",
                            has_outputs               ? "redundant for a function with OUT parameters"
                            : call->type->kind == 'c' ? "redundant for a function returning a named composite type"
                                                      : "only allowed for functions returning \"record\"");
    FieldList fields = {0}, known = call->type->fields;
    if (!resolve_typed_columns(an, definitions, &fields))
        return NULL;
    bool agrees = !known.count || known.count == fields.count;
    for (size_t i = 0; agrees && i < known.count; i++)
        agrees = same_type(known.items[i].type, fields.items[i].type);
    if (!agrees)
        return fail_null(cx, SQLSTATE_DATATYPE_MISMATCH,
                         "function return row and query-specified return row do not match");
    Expr draft = *call;
    draft.type = record_type_make(cx->arena, fields);
    return call->kind == EXPR_CALL ? expr_make(cx, &draft) : relabel(cx, call, draft.type, NO_TYPMOD);
}

static const Expr *resolve_function(Scope *scope, const TableFunction *function, TypedColumnList definitions)
{
    const Expr *call = coerce_to_known(scope->an, resolve_in(scope, PLACE_FROM_FUNCTION, function->call));
    if (!call)
        return NULL;
    FOR_EACH (arg, call->args)
        if (arg->traits & EXPR_HAS_SET)
            return fail_null_at(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr_start(arg),
                                "set-returning functions must appear at top level of FROM");
    return apply_definitions(scope->an, call, function->columns.count ? function->columns : definitions);
}

static bool check_definitions(Context *cx, const UnresolvedPlan *node, TableFunctionList functions)
{
    if (!node->function.columns.count)
        return true;
    const char *problem = functions.count > 1 ? "multiple functions cannot share a column definition list"
                          : functions.items[0].columns.count
                              ? "multiple column definition lists are not allowed for the same function"
                          : node->function.ordinality ? "WITH ORDINALITY cannot be used with a column definition list"
                                                      : NULL;
    return !problem || fail_at(cx, SQLSTATE_SYNTAX_ERROR, node->function.columns.items[0].name.position, "%s", problem);
}

static const Plan *project_columns(Analyzer *an, NamedExprs columns, const Plan *input)
{
    ExprList list = {0};
    for (size_t i = 0; i < columns.count; i++) {
        NamedExpr column = columns.items[i];
        bool passes = column.value->kind == EXPR_COLUMN && same_name(column.value->column.name, column.name);
        list_push(an->cx->arena, &list, passes ? column.value : define_alias(an, column.value, column.name));
    }
    return exprs_identical(list, input->output) ? input : plan_project(an->cx, list, input);
}

/* PostgreSQL defines some system views by a function with the same rows, which tools call directly. */
static const CatalogEntry *system_view_behind(Context *cx, const Expr *call)
{
    static const NamedValue views[] = {
        {"pg_show_all_settings", "pg_settings"},
        {"pg_timezone_names", "pg_timezone_names"},
        {"pg_lock_status", "pg_locks"},
        {"pg_cursor", "pg_cursors"},
        {"pg_prepared_statement", "pg_prepared_statements"},
        {"pg_get_wait_events", "pg_wait_events"},
        {"pg_get_replication_slots", "pg_replication_slots"},
        {"pg_show_all_file_settings", "pg_file_settings"},
        {"pg_config", "pg_config"},
    };
    if (!expr_is_unresolved(call, UNRESOLVED_CALL) || call->args.count)
        return NULL;
    QualifiedName name = call->unresolved->name;
    for (size_t i = 0; i < COUNT_OF(views); i++)
        if (same_name(views[i].name, name.name) && (!name.schema || same_name(name.schema, "pg_catalog")))
            return catalog_child(cx, NAMES_RELATION, OID_PG_CATALOG, views[i].value);
    return NULL;
}

Range *resolve_table_function(Scope *scope, const Plan *parsed)
{
    Analyzer *an = scope->an;
    Context *cx = scope->cx;
    const UnresolvedPlan *node = parsed->unresolved;
    TableFunctionList functions = split_unnest(cx, node->function.calls);
    const Expr *first = functions.items[0].call;
    bool alone = functions.count == 1 && !node->function.ordinality;
    const char *file_format = expr_is_unresolved(first, UNRESOLVED_CALL) && !first->unresolved->name.schema
                                  ? file_function_format(first->unresolved->name.name)
                                  : NULL;
    if (file_format && alone)
        return resolve_file_function(scope, parsed, file_format);
    const CatalogEntry *view = alone ? system_view_behind(cx, first) : NULL;
    if (view) {
        Range *range = range_for_relation(scope, view, PRIVILEGE_SELECT, first->position);
        if (range)
            range->name = first->unresolved->name.name;
        return range;
    }
    if (!check_definitions(cx, node, functions))
        return NULL;

    const Plan *rows = plan_one_row(cx);
    Plan generate = {PLAN_GENERATE, .children = PLANS(rows)};
    NamedExprs columns = {0};
    const char *range_name = NULL;
    bool is_scalar = false;
    for (size_t i = 0; i < functions.count; i++) {
        const Expr *call = resolve_function(scope, &functions.items[i], node->function.columns), *value;
        if (!call)
            return NULL;
        const char *name = column_name_for(functions.items[i].call, call);
        range_name = range_name ? range_name : name;
        if (alone && sql_function_rows(call)) {
            rows = sql_function_rows(call);
            value = relabel(cx, rows->output.items[0], call->type, NO_TYPMOD);
        } else if (alone && !returns_set(call)) {
            rows = plan_project(cx, EXPRS(define_alias(an, call, name)), rows);
            value = rows->output.items[0];
        } else {
            value = generate_add_call(
                an, &generate, returns_set(call) ? call : expr_call(cx, &syntax_single_row, call->type, EXPRS(call)));
        }
        if (!(value = constrain_record_read(an, call, value)))
            return NULL;
        is_scalar = !type_is_record(value->type);
        if (!is_scalar && !expand_record(an, value, &columns))
            return NULL;
        if (call->function && call->function->outputs)
            name = call->function->outputs[0].name;
        else if (functions.count == 1 && node->alias.name.text)
            name = node->alias.name.text;
        if (is_scalar)
            list_push(cx->arena, &columns, (NamedExpr){name, value});
    }
    if (node->function.ordinality) {
        generate.generate.ordinality = expr_new_column(cx, "ordinality", &type_int8, NO_TYPMOD);
        list_push(cx->arena, &columns, (NamedExpr){"ordinality", generate.generate.ordinality});
    }
    if (generate.generate.calls.count)
        rows = plan_make(cx, &generate);
    Range *range = range_add_plan(scope, range_name, project_columns(an, columns, rows));
    range->is_scalar = is_scalar && alone;
    return range;
}
