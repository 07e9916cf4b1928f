#include "engine/optimizer/facts.h"
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/statistics.h"
#include "engine/plan/node.h"
#include "engine/types/numeric/numeric.h"

bool equality_is_identity(const Expr *column)
{
    const Type *type = column->type;
    return type->storage == STORAGE_INT || type->bytewise || type == &type_uuid ||
           ((type == &type_numeric || type == &type_bpchar) && column->typmod != NO_TYPMOD);
}

const Expr *key_operand(const Expr *term, ColumnSet side, ColumnSet other)
{
    for (size_t i = 0; i < 2 && expr_equates(term); i++) {
        const Expr *own = term->args.items[i], *partner = term->args.items[!i];
        if (expr_reads(own, side) && !expr_reads(own, other) && expr_reads(partner, other) &&
            !expr_reads(partner, side))
            return own;
    }
    return NULL;
}

static bool is_strict(const Expr *expr)
{
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_CAST)
        return !expr->function || (expr->function->flags & STRICT);
    return expr->kind == EXPR_NOT || (expr->kind == EXPR_COMPARE && expr->comparison < COMPARE_DISTINCT);
}

bool expr_is_null_when(const Expr *expr, ColumnSet null_columns)
{
    if (expr->kind == EXPR_COLUMN)
        return column_set_has(null_columns, expr->column.id);
    stack_check();
    if (expr->kind == EXPR_IN)
        return expr_is_null_when(expr->args.items[0], null_columns);
    if (expr->kind == EXPR_CASE)
        return expr->args.count == 3 && expr_is_null_literal(expr->args.items[2]) &&
               rejects_nulls(expr->args.items[0], null_columns);
    if (is_strict(expr))
        FOR_EACH (arg, expr->args)
            if (expr_is_null_when(arg, null_columns))
                return true;
    return false;
}

bool rejects_nulls(const Expr *condition, ColumnSet columns)
{
    if (!condition)
        return false;
    stack_check();
    if (condition->kind == EXPR_AND)
        return any_rejects_nulls(condition->args, columns);
    if (condition->kind == EXPR_OR) {
        FOR_EACH (branch, condition->args)
            if (!rejects_nulls(branch, columns))
                return false;
        return true;
    }
    if (condition->kind == EXPR_NOT && condition->args.items[0]->kind == EXPR_IS_NULL)
        return expr_is_null_when(condition->args.items[0]->args.items[0], columns);
    return expr_is_null_when(condition, columns);
}

bool any_rejects_nulls(ExprList conditions, ColumnSet columns)
{
    FOR_EACH (condition, conditions)
        if (rejects_nulls(condition, columns))
            return true;
    return false;
}

static bool rejects_null_column(Context *cx, const Expr *condition, const Expr *column)
{
    return condition && rejects_nulls(condition, columns_defined(cx, EXPRS(column)));
}

static bool scan_column_never_null(Estimator *estimator, const Plan *scan, size_t position)
{
    int number = scan->scan.columns[position];
    return number == ROW_ID_COLUMN || scan->scan.relation->columns.items[number].not_null ||
           scan_column_statistics(estimator, scan, position)->no_nulls;
}

/* Whether the join may fill the columns of this child with NULLs. */
static bool join_pads(JoinKind kind, size_t child)
{
    return kind == JOIN_FULL || (child ? kind != JOIN_INNER && kind != JOIN_RIGHT : kind == JOIN_RIGHT);
}

static bool join_column_never_null(Context *cx, Estimator *estimator, const Plan *join, const Expr *column)
{
    JoinKind kind = join->join.kind;
    if (kind == JOIN_MARK && column->column.id == join->join.mark->column.id)
        return !join->join.test;
    if ((kind == JOIN_INNER || kind == JOIN_SEMI) && rejects_null_column(cx, join->join.condition, column))
        return true;
    bool on_left = exprs_find_column(plan_child(join)->output, column->column.id) >= 0;
    return !join_pads(kind, !on_left) && never_null(cx, estimator, join->children.items[!on_left], column);
}

static bool aggregate_column_never_null(Context *cx, Estimator *estimator, const Plan *plan, size_t position)
{
    ExprList keys = plan->aggregate.keys;
    if (plan->aggregate.sets.count)
        return false;
    if (position < keys.count)
        return never_null(cx, estimator, plan_child(plan), expr_unaliased(keys.items[position]));
    return aggregate_is(plan->aggregate.calls.items[position - keys.count], "count");
}

static bool column_never_null(Context *cx, Estimator *estimator, const Plan *plan, const Expr *column)
{
    ptrdiff_t position = exprs_find_column(plan->output, column->column.id);
    if (position < 0)
        return false;
    switch (plan->kind) {
    case PLAN_SCAN:
        return scan_column_never_null(estimator, plan, (size_t)position);
    case PLAN_PROJECT: {
        /* Following every operand of a condition through nested projections could take exponential time. */
        const Expr *value = expr_unaliased(plan->project.list.items[position]);
        return (value->type != &type_bool || !value->args.count) && never_null(cx, estimator, plan_child(plan), value);
    }
    case PLAN_FILTER:
        return rejects_null_column(cx, plan->filter.condition, column) ||
               never_null(cx, estimator, plan_child(plan), column);
    case PLAN_JOIN:
        return join_column_never_null(cx, estimator, plan, column);
    case PLAN_AGGREGATE:
        return aggregate_column_never_null(cx, estimator, plan, (size_t)position);
    case PLAN_SET_OPERATION:
        FOR_EACH (child, plan->children)
            if (!never_null(cx, estimator, child, child->output.items[position]))
                return false;
        return true;
    case PLAN_VALUES:
    case PLAN_RECURSIVE:
    case PLAN_SHARED:
        return false;
    default:
        return never_null(cx, estimator, plan->children.items[plan->children.count - 1], column);
    }
}

static bool never_null_over(Context *cx, Estimator *estimator, PlanList inputs, const Expr *expr)
{
    stack_check();
    switch (expr->kind) {
    case EXPR_LITERAL:
        return !expr->literal.is_null;
    case EXPR_COLUMN:
        FOR_EACH (input, inputs)
            if (column_never_null(cx, estimator, input, expr))
                return true;
        return false;
    case EXPR_IS_NULL:
        return true;
    case EXPR_COALESCE:
        return never_null_over(cx, estimator, inputs, expr->args.items[expr->args.count - 1]);
    case EXPR_CAST:
        return !expr->function && never_null_over(cx, estimator, inputs, expr->args.items[0]);
    case EXPR_COMPARE:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_NOT:
        FOR_EACH (arg, expr->args)
            if (!never_null_over(cx, estimator, inputs, arg))
                return expr->kind == EXPR_COMPARE && expr->comparison >= COMPARE_DISTINCT;
        return true;
    default:
        return false;
    }
}

bool never_null(Context *cx, Estimator *estimator, const Plan *plan, const Expr *expr)
{
    return never_null_over(cx, estimator, PLANS(plan), expr);
}

bool never_null_in_pairs(Context *cx, Estimator *estimator, const Plan *join, const Expr *expr)
{
    return never_null_over(cx, estimator, join->children, expr);
}

const Plan *plan_supplier(Context *cx, const Plan *plan, ColumnSet columns)
{
    if (plan->kind == PLAN_SET_OPERATION || plan->kind == PLAN_RECURSIVE)
        return NULL;
    for (size_t i = plan->kind == PLAN_WITH; i < plan->children.count; i++)
        if (column_set_within(columns, columns_defined(cx, plan->children.items[i]->output)))
            return plan->kind == PLAN_JOIN && join_pads(plan->join.kind, i) ? NULL : plan->children.items[i];
    return NULL;
}

bool plan_has_one_row(const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_SORT || plan->kind == PLAN_WINDOW)
        plan = plan_child(plan);
    if (plan->kind == PLAN_AGGREGATE)
        return !plan->aggregate.keys.count && !plan->aggregate.sets.count;
    return plan->kind == PLAN_VALUES && plan->values.rows == 1;
}

bool plan_is_cheap(const Plan *plan)
{
    return !(plan->kinds & ~(KIND(PLAN_SCAN) | KIND(PLAN_FILTER) | KIND(PLAN_PROJECT) | KIND(PLAN_SHARED))) &&
           !(plan->traits & (EXPR_HAS_SUBQUERY | EXPR_VOLATILE));
}

bool plan_is_sorted(const Plan *plan)
{
    PlanKinds keep_order = KIND(PLAN_PROJECT) | KIND(PLAN_FILTER) | KIND(PLAN_GENERATE) | KIND(PLAN_LIMIT) |
                           KIND(PLAN_DISTINCT_ON) | KIND(PLAN_WITH);
    while (KIND(plan->kind) & keep_order)
        plan = plan->children.items[plan->children.count - 1];
    return plan->kind == PLAN_SORT;
}

bool expr_is_zero(const Expr *expr)
{
    if (expr->kind != EXPR_LITERAL || expr->literal.is_null)
        return false;
    Value value = expr->literal.value;
    return type_is_integer(expr->type) ? !value.integer : expr->type == &type_numeric && !numeric_sign(value.numeric);
}

/* Numerics overflow only past 131072 digits, so their arithmetic is taken to fail only by dividing by zero. */
static bool is_exact_arithmetic(const Expr *expr)
{
    const char *symbol = expr->function->symbol;
    if (expr->type != &type_numeric || !symbol || symbol[1])
        return false;
    const Expr *last = expr->args.items[expr->args.count - 1];
    return strchr("+-*", symbol[0]) || (symbol[0] == '/' && last->kind == EXPR_LITERAL && !expr_is_zero(last));
}

bool subquery_may_fail(const Expr *subquery)
{
    const Plan *plan = subquery->subquery.plan;
    return plan_may_fail(plan) || (subquery->subquery.kind == SUBQUERY_SCALAR && !plan_has_one_row(plan));
}

static bool fails_itself(const Expr *expr)
{
    if (expr->kind == EXPR_SUBQUERY)
        return subquery_may_fail(expr);
    if (!expr->function || expr->kind == EXPR_AGGREGATE || expr->kind == EXPR_WINDOW)
        return false;
    return !(expr->function->flags & INFALLIBLE) && !is_exact_arithmetic(expr);
}

bool exprs_may_fail(ExprList exprs)
{
    stack_check();
    FOR_EACH (expr, exprs)
        if ((expr->traits & EXPR_FALLIBLE) && (fails_itself(expr) || exprs_may_fail(expr->args)))
            return true;
    return false;
}

bool node_may_fail(const Plan *node)
{
    FOR_EACH_SLOT (slot, node)
        if (exprs_may_fail(slot_get(node, slot)))
            return true;
    return node->kind == PLAN_JOIN && node->join.kind == JOIN_SINGLE;
}

bool plan_may_fail(const Plan *plan)
{
    if (!(plan->traits & EXPR_FALLIBLE))
        return false;
    stack_check();
    FOR_EACH (child, plan->children)
        if (plan_may_fail(child))
            return true;
    return node_may_fail(plan);
}
