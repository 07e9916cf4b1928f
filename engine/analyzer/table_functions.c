/* Functions in FROM. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/records.h"
#include "engine/functions/syntax.h"
#include "engine/types/record.h"

typedef struct FunctionRange {
    ExprList calls, columns;
    NamedExprs shown;
    bool is_scalar;
} FunctionRange;

/* AS (a int, b text) gives a record its shape. */
static const Expr *declare_result(Scope *scope, const Expr *call, TypedColumnList declared)
{
    Context *cx = scope->cx;
    bool is_shapeless = call->type == &type_record;
    if (is_shapeless != (declared.count > 0))
        return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, call->position,
                            "a column definition list is %s for functions returning \"record\"",
                            is_shapeless ? "required" : "only allowed");
    if (!is_shapeless)
        return call;
    FieldList fields = {0};
    for (size_t i = 0; i < declared.count; i++) {
        Field field = {declared.items[i].name.text};
        if (!resolve_type_name(scope->an, declared.items[i].type, &field))
            return NULL;
        list_push(cx->arena, &fields, field);
    }
    Expr shaped = *call;
    shaped.type = record_type_make(cx->arena, fields);
    return expr_make(cx, &shaped);
}

static bool add_call(Scope *scope, const Expr *parsed, TypedColumnList declared, const char *alias,
                     FunctionRange *range)
{
    Context *cx = scope->cx;
    const Expr *call = coerce_to_known(scope->an, resolve_in(scope, PLACE_FROM_FUNCTION, parsed));
    if (!call || !(call = declare_result(scope, call, declared)))
        return false;
    if (exprs_any(call->args, EXPR_HAS_SET))
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, call->position,
                       "set-returning functions must appear at top level of FROM");
    const char *name = alias ? alias : column_name_for(parsed, call);
    if (call->kind != EXPR_CALL || !call->function->set)
        call = expr_call(cx, &syntax_single_row, call->type, EXPRS(call));
    ExprList columns = set_call_columns(scope->an, call, name);
    list_push(cx->arena, &range->calls, call);
    exprs_append(cx, &range->columns, columns);
    range->is_scalar = !call->type->fields.count;
    if (columns.count == 1 && !range->is_scalar)
        return expand_record(scope->an, columns.items[0], &range->shown);
    FOR_EACH (column, columns)
        list_push(cx->arena, &range->shown, (NamedExpr){column->column.name, column});
    return true;
}

/* unnest(a, b) is ROWS FROM (unnest(a), unnest(b)). */
static bool add_calls(Scope *scope, const UnresolvedPlan *item, const TableFunction *function, FunctionRange *range)
{
    const Expr *call = function->call;
    if (!expr_is_unresolved(call, UNRESOLVED_CALL) || !same_name(call->unresolved->name.name, "unnest") ||
        call->args.count < 2)
        return add_call(scope, call, function->columns.count ? function->columns : item->function.columns,
                        item->function.calls.count == 1 ? item->alias.name.text : NULL, range);
    FOR_EACH (array, call->args) {
        Expr single = *call;
        single.args = EXPRS(array);
        if (!add_call(scope, &single, (TypedColumnList){0}, NULL, range))
            return false;
    }
    return true;
}

Range *resolve_table_function(Scope *scope, const Plan *parsed)
{
    Context *cx = scope->cx;
    const UnresolvedPlan *item = parsed->unresolved;
    Range *file = resolve_file_function(scope, parsed);
    if (file || cx->error.sqlstate)
        return file;
    FunctionRange parts = {0};
    for (size_t i = 0; i < item->function.calls.count; i++)
        if (!add_calls(scope, item, &item->function.calls.items[i], &parts))
            return NULL;
    const Expr *ordinality =
        item->function.ordinality ? expr_new_column(cx, "ordinality", &type_int8, NO_TYPMOD) : NULL;
    if (ordinality)
        list_push(cx->arena, &parts.shown, (NamedExpr){"ordinality", ordinality});
    const Plan *plan = plan_make(cx, &(Plan){PLAN_GENERATE, .children = PLANS(plan_one_row(cx)),
                                             .generate = {parts.calls, parts.columns, ordinality}});
    ExprList list = {0};
    for (size_t i = 0; i < parts.shown.count; i++)
        list_push(cx->arena, &list, define_alias(scope->an, parts.shown.items[i].value, parts.shown.items[i].name));
    Range *range = range_add_plan(scope, column_name_for(item->function.calls.items[0].call, parts.calls.items[0]),
                                  plan_project(cx, list, plan));
    range->is_scalar = parts.is_scalar && list.count == 1;
    return range;
}

const Expr *call_sql_function(Analyzer *an, const Candidate *chosen, ExprList args, const TypeBindings *bindings,
                              int position)
{
    return fail_null_at(an->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position,
                        "calling SQL function \"%s\" is not supported", chosen->entry->name);
}
