/* Calls of set-returning functions, which only a Generate node runs. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/records.h"

const Expr *generate_add_call(Analyzer *an, Plan *generate, const Expr *call)
{
    Context *cx = an->cx;
    const Field *outputs = call->function->outputs;
    list_push(cx->arena, &generate->generate.calls, call);
    if (!outputs || !outputs[1].name) {
        const Expr *column = define_column(an, call, outputs ? outputs[0].name : call->function->name);
        list_push(cx->arena, &generate->generate.columns, column);
        return column;
    }
    NamedExprs fields = {0};
    for (size_t i = 0; i < call->type->fields.count; i++) {
        const Expr *column = column_for_field(an, &call->type->fields.items[i]);
        list_push(cx->arena, &generate->generate.columns, column);
        list_push(cx->arena, &fields, (NamedExpr){column->column.name, column});
    }
    return record_of(cx, fields, NULL);
}

/* The calls that hold no others run in step, in one node. Equal ones run once. */
typedef struct Round {
    Analyzer *an;
    Plan generate;
    ExprList values; /* of its calls */
} Round;

/* After a call's last row its columns are padded with NULLs, and then there is no record at all. */
static const Expr *unless_padded(Context *cx, const Expr *value)
{
    ExprList tests = {0};
    FOR_EACH (column, value->args)
        list_push(cx->arena, &tests, expr_is_null(cx, column));
    return tests.count ? expr_case(cx, EXPRS(expr_and(cx, tests), expr_null(cx, value->type), value)) : value;
}

static const Expr *take_innermost(Context *cx, const Expr *expr, void *argument)
{
    Round *round = argument;
    if (!(expr->traits & EXPR_HAS_SET))
        return expr;
    if (exprs_any(expr->args, EXPR_HAS_SET))
        return expr_map_args(cx, expr, take_innermost, argument);
    ptrdiff_t known = exprs_find(round->generate.generate.calls, expr);
    if (known >= 0)
        return round->values.items[known];
    list_push(cx->arena, &round->values, unless_padded(cx, generate_add_call(round->an, &round->generate, expr)));
    return round->values.items[round->values.count - 1];
}

const Plan *plan_set_calls(Scope *scope, ExprList *list, const Plan *input)
{
    Context *cx = scope->cx;
    while (exprs_any(*list, EXPR_HAS_SET)) {
        Round round = {scope->an, {PLAN_GENERATE, .children = PLANS(input)}};
        *list = exprs_copy(cx, *list);
        for (size_t i = 0; i < list->count; i++)
            list->items[i] = take_innermost(cx, list->items[i], &round);
        columns_add_defined(cx, &scope->defined, round.generate.generate.columns);
        input = plan_make(cx, &round.generate);
    }
    return input;
}
