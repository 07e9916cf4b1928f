/* Gives each aggregate call its cheapest form, and computes equal calls once. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"
#include "engine/optimizer/statistics.h"

static const Expr *simplify_call(Context *cx, Estimator *estimator, const Plan *input, const Expr *call)
{
    Expr draft = *call;
    ExprList arguments = aggregate_arguments(call);
    if (call->aggregate.distinct && aggregate_combines(call)) {
        draft.aggregate.distinct = false;
    } else if (aggregate_is(call, "count") && !call->aggregate.distinct && !call->aggregate.key_count &&
               arguments.count && !exprs_any(arguments, EXPR_FALLIBLE | EXPR_VOLATILE) &&
               never_null(cx, estimator, input, arguments.items[0])) {
        draft.function = expr_builtin_aggregate(cx, "count", (ExprList){0})->function;
        draft.args = exprs_slice(call->args, 1, call->args.count - 1);
    } else {
        return call;
    }
    return expr_make(cx, &draft);
}

/* Whether adding the integer to the column overflows `type` in no row. */
static bool sum_fits(Context *cx, Estimator *estimator, const Plan *input, const Expr *column, int64_t addend,
                     const Type *type)
{
    ColumnSet columns = columns_defined(cx, EXPRS(column));
    while (input && input->kind != PLAN_SCAN)
        input = plan_supplier(cx, input, columns);
    ptrdiff_t position = input ? exprs_find_column(input->output, column->column.id) : -1;
    const ColumnStatistics *facts = position < 0 ? NULL : scan_column_statistics(estimator, input, (size_t)position);
    Int128 limit = (Int128)1 << (8 * type->length - 1);
    return facts && facts->has_range && (Int128)facts->min + addend >= -limit && (Int128)facts->max + addend < limit;
}

/* sum(x + c)  =>  sum(x) + c * count(x), for integers. NULL for any other call. */
static const Expr *split_offset_sum(Context *cx, Estimator *estimator, const Plan *input, const Expr *call,
                                    ExprList *calls)
{
    const Expr *sum =
        aggregate_is(call, "sum") && !call->aggregate.distinct && call->args.count == 1 ? call->args.items[0] : NULL;
    if (!sum || sum->kind != EXPR_CALL || sum->args.count != 2 || !sum->function->symbol ||
        strcmp(sum->function->symbol, "+") != 0)
        return NULL;
    const Expr *column = sum->args.items[0], *addend = sum->args.items[1];
    if (column->kind != EXPR_COLUMN || addend->kind != EXPR_LITERAL || !type_is_integer(sum->type) ||
        !sum_fits(cx, estimator, input, column, addend->literal.value.integer, sum->type))
        return NULL;
    const Expr *total = exprs_add_named(cx, calls, expr_builtin_aggregate(cx, "sum", EXPRS(column)), "sum");
    const Expr *counting = simplify_call(cx, estimator, input, expr_builtin_aggregate(cx, "count", EXPRS(column)));
    const Expr *count = expr_convert(cx, exprs_add_named(cx, calls, counting, "count"), call->type);
    return expr_operator(cx, "+", expr_convert(cx, total, call->type),
                         expr_operator(cx, "*", count, expr_int(cx, call->type, addend->literal.value.integer)));
}

static const Plan *rewrite(Context *cx, const Plan *node, void *estimator)
{
    ExprList calls = {0}, results = {0};
    FOR_EACH (item, node->aggregate.calls) {
        const Expr *call = simplify_call(cx, estimator, plan_child(node), expr_unaliased(item));
        const Expr *split = split_offset_sum(cx, estimator, plan_child(node), call, &calls);
        if (split) {
            list_push(cx->arena, &results, split);
            continue;
        }
        ptrdiff_t same = call->traits & EXPR_VOLATILE ? -1 : exprs_find(calls, call);
        if (same < 0)
            list_push(cx->arena, &calls, expr_with_args(cx, item, EXPRS(call)));
        list_push(cx->arena, &results, expr_reference(cx, same < 0 ? item : calls.items[same]));
    }
    if (exprs_identical(calls, node->aggregate.calls))
        return node;
    return aggregate_rebuild(cx, node, node->aggregate.keys, calls, results, plan_child(node));
}

const Rule simplify_aggregates = {"SimplifyAggregates", KIND(PLAN_AGGREGATE), rewrite};
