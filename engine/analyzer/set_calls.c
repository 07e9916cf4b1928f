/* Set-returning calls outside FROM. Calls at one depth of nesting run in step, innermost first. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/records.h"

typedef struct Level {
    Analyzer *an;
    ExprList calls, results, columns;
} Level;

ExprList set_call_columns(Analyzer *an, const Expr *call, const char *name)
{
    ExprList columns = {0};
    const Field *outputs = call->function->outputs;
    if (outputs && outputs[0].name && outputs[1].name) {
        for (size_t i = 0; i < call->type->fields.count; i++)
            list_push(an->cx->arena, &columns, column_for_field(an, &call->type->fields.items[i]));
    } else {
        list_push(an->cx->arena, &columns,
                  define_column(an, call, outputs && outputs[0].name ? outputs[0].name : name));
    }
    return columns;
}

static const Expr *take_innermost(Context *cx, const Expr *expr, void *argument)
{
    Level *level = argument;
    if (expr->kind != EXPR_CALL || !expr->function->set || exprs_any(expr->args, EXPR_HAS_SET))
        return expr;
    ptrdiff_t known = exprs_find(level->calls, expr);
    if (known >= 0)
        return level->results.items[known];
    ExprList columns = set_call_columns(level->an, expr, expr->function->name);
    NamedExprs fields = {0};
    FOR_EACH (column, columns)
        list_push(cx->arena, &fields, (NamedExpr){column->column.name, column});
    const Expr *result = columns.count == 1 ? columns.items[0] : record_as_value(cx, record_of(cx, fields, NULL));
    list_push(cx->arena, &level->calls, expr);
    list_push(cx->arena, &level->results, result);
    exprs_append(cx, &level->columns, columns);
    return result;
}

static const Expr *take_calls(Context *cx, const Expr *expr, void *level)
{
    return expr_transform_down(cx, expr, take_innermost, level);
}

const Plan *plan_set_calls(Scope *scope, ExprList *exprs, const Plan *input)
{
    while (exprs_any(*exprs, EXPR_HAS_SET)) {
        Level level = {scope->an};
        if (!exprs_map(scope->cx, exprs, take_calls, &level))
            break; /* no rewrite here can fail */
        input = plan_make(scope->cx,
                          &(Plan){PLAN_GENERATE, .children = PLANS(input), .generate = {level.calls, level.columns}});
    }
    return input;
}
