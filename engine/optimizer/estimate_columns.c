/* What the values of a column are like, traced from where it is used down to where it is defined. */
#include "engine/optimizer/facts.h"
#include "engine/optimizer/statistics.h"
#include <math.h>

enum { DEFAULT_DISTINCT = 200, DEEPEST_COMPUTATION = 6 };

static const ColumnEstimate constant = {.distinct = 1, .domain = 1};

/* A column of this node about which only a count of its values is known. */
static ColumnEstimate opaque(Estimator *estimator, const Plan *plan, double distinct)
{
    double rows = estimate_rows(estimator, plan);
    distinct = fmax(1, fmin(distinct, rows));
    return (ColumnEstimate){distinct, distinct, .source = plan, .source_rows = rows, .source_reached = rows};
}

double estimate_thinned(double values, double before, double after)
{
    if (after < before && values > 1)
        values *= -expm1(fmax(1, before / values) * log1p(-after / before));
    return fmax(1, fmin(values, after));
}

static ColumnEstimate thin(ColumnEstimate column, double before, double after)
{
    column.distinct = estimate_thinned(column.distinct, before, after);
    column.source_reached = estimate_thinned(column.source_reached, before, after);
    return column;
}

static bool is_declared_key(const Relation *relation, int column)
{
    FOR_EACH (key, relation->keys)
        if (key.count == 1 && key.columns[0] == column)
            return true;
    return column == ROW_ID_COLUMN;
}

static ColumnEstimate of_scan(Estimator *estimator, const Plan *scan, size_t position)
{
    const ColumnStatistics *known = scan_column_statistics(estimator, scan, position);
    bool is_key = known->unique || is_declared_key(scan->scan.relation, scan->scan.columns[position]);
    double most = known->has_range ? (double)known->max - (double)known->min + 1 : INFINITY;
    ColumnEstimate column = opaque(estimator, scan, is_key ? INFINITY : known->distinct ? known->distinct : most);
    column.is_guessed = !is_key && !known->distinct;
    if (column.is_guessed && !known->has_range)
        column.distinct = fmin(column.distinct, fmax(DEFAULT_DISTINCT, column.source_rows / 10));
    column.null_fraction = known->null_fraction;
    column.has_range = known->has_range && known->min <= known->max;
    column.step = known->scale ? pow(10, -known->scale) : 1;
    column.min = (double)known->min * column.step;
    column.max = (double)known->max * column.step;
    return column;
}

static ExprList terms_of(Estimator *estimator, const Expr *condition)
{
    return condition && condition->kind == EXPR_AND ? condition->args : expr_conjuncts(&estimator->cx, condition);
}

static ColumnEstimate of_filter(Estimator *estimator, const Plan *filter, const Expr *expr)
{
    ColumnEstimate column = estimate_column(estimator, filter->children, expr);
    double before = estimate_rows(estimator, plan_child(filter)), after = estimate_rows(estimator, filter);
    column.source_reached = estimate_thinned(column.source_reached, before, after);
    FOR_EACH (term, terms_of(estimator, filter->filter.condition)) {
        const Expr *restricted = restricted_column(term);
        if (restricted && restricted->column.id == expr->column.id)
            before *= column_estimate_restrict(&column, term);
    }
    column.distinct = estimate_thinned(column.distinct, before, after);
    return column;
}

static ColumnEstimate of_join(Estimator *estimator, const Plan *join, const Expr *expr)
{
    if (join->join.mark && join->join.mark->column.id == expr->column.id)
        return opaque(estimator, join, 2);
    bool on_right = exprs_find_column(plan_child(join)->output, expr->column.id) < 0;
    const Plan *side = join->children.items[on_right], *other = join->children.items[!on_right];
    ColumnEstimate column = estimate_column(estimator, PLANS(side), expr);
    column = thin(column, estimate_rows(estimator, side), estimate_rows(estimator, join));
    if (join->join.kind != JOIN_INNER && join->join.kind != JOIN_SEMI)
        return column;
    FOR_EACH (term, terms_of(estimator, join->join.condition)) {
        ptrdiff_t at = expr_is_comparison(term, COMPARE_EQ) ? exprs_find_column(term->args, expr->column.id) : -1;
        const Expr *partner = at < 0 ? NULL : term->args.items[!at];
        if (partner && partner->kind == EXPR_COLUMN && exprs_find_column(other->output, partner->column.id) >= 0) {
            column.distinct = fmin(column.distinct, estimate_column(estimator, PLANS(other), partner).distinct);
            column.null_fraction = 0;
            break;
        }
    }
    return column;
}

/* Branches are taken to draw on the same values, but for constants, which tell them apart. */
static ColumnEstimate of_union(Estimator *estimator, const Plan *plan, size_t position)
{
    ColumnEstimate widest = opaque(estimator, plan, 1);
    double constants = 0, rows = widest.source_rows;
    FOR_EACH (child, plan->children) {
        ColumnEstimate branch = estimate_column(estimator, PLANS(child), child->output.items[position]);
        constants += !branch.source;
        if (branch.distinct > widest.distinct)
            widest = branch;
    }
    widest.distinct = fmax(widest.distinct, constants);
    widest.source = plan;
    widest.source_rows = widest.source_reached = rows;
    return widest;
}

static ColumnEstimate of_shared(Estimator *estimator, const Plan *shared, size_t position)
{
    const Plan *definition = estimator_definition(estimator, shared);
    if (!definition)
        return opaque(estimator, shared, DEFAULT_DISTINCT);
    /* Remembered, since definitions that read each other twice make exponentially many paths. */
    Arena *arena = estimator->cx.arena;
    const Expr **defined = &definition->output.items[shared->shared.columns[position]];
    if (!memo_find(&estimator->memo, defined)) {
        ColumnEstimate traced = estimate_column(estimator, PLANS(definition), *defined);
        memo_keep(arena, &estimator->memo, defined, (double)estimator->shared_columns.count);
        list_push(arena, &estimator->shared_columns, arena_copy(arena, &traced, sizeof(traced)));
    }
    ColumnEstimate column = *estimator->shared_columns.items[(size_t)*memo_find(&estimator->memo, defined)];
    column.source = shared;
    column.source_rows = column.source_reached = estimate_rows(estimator, shared);
    return column;
}

static ColumnEstimate of_group_key(Estimator *estimator, const Plan *aggregate, const Expr *value)
{
    ColumnEstimate column = estimate_column(estimator, aggregate->children, value);
    double rows = estimate_rows(estimator, aggregate);
    column.distinct = fmin(column.distinct, rows);
    column.source_reached = fmin(column.source_reached, rows);
    return column;
}

static ColumnEstimate of_aggregate(Estimator *estimator, const Plan *plan, size_t position)
{
    ExprList keys = plan->aggregate.keys, calls = plan->aggregate.calls;
    if (position < keys.count)
        return of_group_key(estimator, plan, keys.items[position]);
    const Expr *call = position - keys.count < calls.count ? expr_unaliased(calls.items[position - keys.count]) : NULL;
    if (call && strcmp(call->function->name, "dependent_value") == 0)
        return of_group_key(estimator, plan, call->args.items[0]);
    return opaque(estimator, plan, estimate_rows(estimator, plan) / 2);
}

static ColumnEstimate of_output(Estimator *estimator, const Plan *plan, size_t position)
{
    const Expr *column = plan->output.items[position];
    switch (plan->kind) {
    case PLAN_SCAN:
        return of_scan(estimator, plan, position);
    case PLAN_PROJECT:
        return estimate_column(estimator, plan->children, plan->project.list.items[position]);
    case PLAN_FILTER:
        return of_filter(estimator, plan, column);
    case PLAN_JOIN:
        return of_join(estimator, plan, column);
    case PLAN_AGGREGATE:
        return of_aggregate(estimator, plan, position);
    case PLAN_SET_OPERATION:
        return of_union(estimator, plan, position);
    case PLAN_SHARED:
        return of_shared(estimator, plan, position);
    case PLAN_VALUES:
    case PLAN_RECURSIVE:
        return opaque(estimator, plan, INFINITY);
    default: {
        double rows = estimate_rows(estimator, plan);
        const Plan *child = plan->children.items[plan->children.count - 1];
        if (position >= child->output.count)
            return opaque(estimator, plan, rows);
        return thin(of_output(estimator, child, position), estimate_rows(estimator, child), rows);
    }
    }
}

/* Coarse functions of one column, such as a date's year, have far fewer values than it has. */
static double coarseness(const Expr *expr)
{
    static const char *const coarse[] = {"extract", "date_part", "date_trunc", "substring", "substr", "left", "length"};
    for (size_t i = 0; expr->kind == EXPR_CALL && i < COUNT_OF(coarse); i++)
        if (strcmp(expr->function->name, coarse[i]) == 0)
            return 0.4;
    return 1;
}

static ColumnEstimate of_computation(Estimator *estimator, PlanList inputs, const Expr *expr)
{
    ColumnEstimate result = constant;
    double branches = 0;
    estimator->computation_depth++;
    for (size_t i = 0; i < expr->args.count; i++) {
        if (expr->kind == EXPR_CASE && i % 2 == 0 && i + 1 < expr->args.count)
            continue;
        ColumnEstimate operand = estimate_column(estimator, inputs, expr->args.items[i]);
        branches += expr->kind == EXPR_CASE;
        if (operand.distinct > result.distinct)
            result = operand;
    }
    estimator->computation_depth--;
    result.has_range &= expr->kind == EXPR_CAST && !expr->function;
    double most = expr->type == &type_bool ? 2 : INFINITY;
    result.distinct = fmin(most, fmax(branches, pow(result.distinct, coarseness(expr))));
    result.domain = fmin(most, fmax(branches, pow(result.domain, coarseness(expr))));
    return result;
}

ColumnEstimate estimate_column(Estimator *estimator, PlanList inputs, const Expr *expr)
{
    stack_check();
    expr = expr_unaliased(expr);
    if (expr->traits & EXPR_VOLATILE)
        return opaque(estimator, inputs.items[0], INFINITY);
    if (!(expr->traits & EXPR_HAS_COLUMN))
        return constant;
    if (expr->kind != EXPR_COLUMN && estimator->computation_depth >= DEEPEST_COMPUTATION)
        return opaque(estimator, inputs.items[0], DEFAULT_DISTINCT);
    if (expr->kind != EXPR_COLUMN)
        return of_computation(estimator, inputs, expr);
    FOR_EACH (input, inputs) {
        ptrdiff_t position = exprs_find_column(input->output, expr->column.id);
        if (position >= 0)
            return of_output(estimator, input, (size_t)position);
    }
    return constant;
}

double estimate_distinct(Estimator *estimator, const Plan *plan, const Expr *expr)
{
    return fmin(estimate_column(estimator, PLANS(plan), expr).distinct, fmax(1, estimate_rows(estimator, plan)));
}

double estimate_groups(Estimator *estimator, const Plan *plan, ExprList keys)
{
    /* Keys from one source cannot have more combinations than it has rows. */
    LIST(ColumnEstimate) sources = {0};
    FOR_EACH (key, keys) {
        ColumnEstimate column = estimate_column(estimator, PLANS(plan), key);
        size_t at = 0;
        while (at < sources.count && (!column.source || sources.items[at].source != column.source))
            at++;
        if (at == sources.count) {
            list_push(estimator->cx.arena, &sources, column);
            continue;
        }
        ColumnEstimate *source = &sources.items[at];
        double most = fmax(source->source_reached, fmax(source->distinct, column.distinct));
        source->distinct = fmin(source->distinct * column.distinct, most);
    }
    double rows = estimate_rows(estimator, plan), combinations = 1;
    FOR_EACH (source, sources)
        combinations = fmin(combinations * source.distinct, 1e30);
    return sources.count > 1 ? combinations * -expm1(-rows / combinations) : fmin(combinations, rows);
}
