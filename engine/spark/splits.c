#include "engine/spark/splits.h"
#include "engine/functions/registry.h"
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/spark/select.h"
#include "engine/types/time/zone.h"

static bool translates(Context *cx, const Plan *plan, bool cautious)
{
    Select select;
    return translate_plan(&(Translation){cx, cautious}, plan, false, &select);
}

/* The node with only these terms of its condition. */
static const Plan *with_terms(Context *cx, const Plan *plan, ExprList terms)
{
    return plan->kind == PLAN_FILTER ? filter_by(cx, terms, plan_child(plan))
                                     : join_with(cx, plan, JOIN_INNER, terms, plan_child(plan), plan_right(plan));
}

/* A filter here, over a filter or an inner join that can go. A term that may fail does not pass one that stays. */
static const Plan *split_condition(Context *cx, const Plan *plan, bool cautious)
{
    ExprList going = {0}, staying = {0};
    FOR_EACH (term, expr_conjuncts(cx, plan->kind == PLAN_FILTER ? plan->filter.condition : plan->join.condition)) {
        bool goes = !(staying.count && term->traits & EXPR_FALLIBLE) &&
                    translates(cx, with_terms(cx, plan, EXPRS(term)), cautious);
        list_push(cx->arena, goes ? &going : &staying, term);
    }
    bool has_key = plan->kind == PLAN_FILTER;
    FOR_EACH (term, going)
        has_key |= expr_equates(term);
    return going.count && staying.count && has_key ? filter_by(cx, staying, with_terms(cx, plan, going)) : plan;
}

/* Zones have kept to whole minutes since 1973, but for one that a user has made up. */
static bool has_whole_minutes(const TimeZone *zone)
{
    return !zone ||
           (zone_state_at(zone, 0).offset % 60 == 0 && zone_state_at(zone, 182 * MICROS_PER_DAY).offset % 60 == 0);
}

static bool is_call_with_text(Context *cx, const Expr *expr, const char *names, Text *first)
{
    Datum value;
    if (expr->kind != EXPR_CALL || expr->args.count != 2 || !strstr(names, format(cx, " %s ", expr->function->name)) ||
        expr->args.items[0]->type != &type_text || !constant_value(cx, expr->args.items[0], &value))
        return false;
    *first = value.value.text;
    return true;
}

/* Whether it is a column, or one AT TIME ZONE something. */
static bool is_clock_of_column(Context *cx, const Expr *expr)
{
    Text name;
    Context trial = context_fork(cx, cx->arena);
    const TimeZone *zone = is_call_with_text(cx, expr, " timezone ", &name) ? zone_resolve(&trial, name) : NULL;
    return expr->kind == EXPR_COLUMN ||
           (zone && has_whole_minutes(zone) && is_clock_of_column(cx, expr->args.items[1]));
}

static bool ignores_seconds(Context *cx, const Expr *expr, const Expr *column)
{
    static const char units[] = " minute hour day dow isodow doy week month quarter year isoyear ";
    Text unit;
    stack_check();
    bool is_coarse = (expr->kind == EXPR_CAST && expr->type == &type_date) ||
                     (is_call_with_text(cx, expr, " date_trunc extract date_part ", &unit) &&
                      strcasestr(units, format(cx, " %.*s ", TEXT_ARGS(unit))));
    if (is_coarse && is_clock_of_column(cx, expr->args.items[expr->args.count - 1]))
        return true;
    FOR_EACH (arg, expr->args)
        if (!ignores_seconds(cx, arg, column))
            return false;
    return expr->kind == EXPR_COLUMN ? expr->column.id != column->column.id : expr->kind != EXPR_SUBQUERY;
}

/* What Spark groups by, for keys that read this column; NULL if nearly every row would be a group of its own.
 * A timestamp is cut to its minute, which lies in one hour and one day in any zone. */
static const Expr *early_key(Context *cx, const Expr *column, ExprList keys)
{
    const Type *type = column->type;
    if (type != &type_timestamp && type != &type_timestamptz)
        return equality_is_identity(column) ? column : NULL;
    FOR_EACH (key, keys)
        if (!ignores_seconds(cx, key, column) || !has_whole_minutes(formatting_of(cx)->zone))
            return NULL;
    const Expr *unit = expr_literal(cx, &type_text, (Datum){value_text(TEXT("minute"))});
    const Expr *utc = expr_literal(cx, &type_text, (Datum){value_text(TEXT("UTC"))});
    const Expr *minute =
        type == &type_timestamp
            ? expr_call(cx, FUNCTION_FOR("date_trunc", &type_text, type), type, EXPRS(unit, column))
            : expr_call(cx, FUNCTION_FOR("date_trunc", &type_text, type, &type_text), type, EXPRS(unit, column, utc));
    const Expr *modern = expr_int(cx, type, date_from_civil(1973, 1, 1) * MICROS_PER_DAY);
    const Expr *value = expr_case(cx, EXPRS(expr_compare(cx, COMPARE_GE, column, modern), minute, column));
    return expr_alias(cx, value, column->column.name);
}

/* Where only the keys cannot go, Spark groups by what they read, and those groups are merged here. */
static const Plan *split_grouping(Context *cx, const Plan *plan, bool cautious)
{
    const Plan *input = plan_child(plan), *late = plan;
    if (plan->traits & EXPR_VOLATILE || input->kind == PLAN_AGGREGATE || !aggregates_combine(plan->aggregate.calls))
        return plan;
    if (input->kind == PLAN_PROJECT) {
        late = plan_substitute(cx, plan, input->project.list, input->project.list);
        input = plan_child(input);
    }
    ColumnSet read = {0};
    columns_add_used_by_all(cx, &read, late->aggregate.keys);
    ExprList columns = exprs_within(cx, input->output, read), keys = {0}, partials = {0}, calls = {0}, results = {0};
    FOR_EACH (column, columns) {
        const Expr *key = early_key(cx, column, late->aggregate.keys);
        if (!key)
            return plan;
        list_push(cx->arena, &keys, key);
    }
    FOR_EACH (call, late->aggregate.calls) {
        const Expr *partial = exprs_add_named(cx, &partials, expr_unaliased(call), "partial");
        list_push(cx->arena, &results, aggregate_combine(cx, call, partial, &calls));
    }
    const Plan *early = plan_aggregate(cx, keys, partials, input);
    if (!keys.count || !translates(cx, early, cautious))
        return plan;
    late = plan_substitute(cx, late, columns, exprs_slice(early->output, 0, keys.count));
    return aggregate_rebuild(cx, late, late->aggregate.keys, calls, results, early);
}

/* A definition goes only with all its readers, so what stands above them is moved out from under it. */
static const Plan *split_with(Context *cx, const Plan *with)
{
    stack_check();
    const Plan *top = plan_right(with)->kind == PLAN_WITH ? split_with(cx, plan_right(with)) : plan_right(with);
    if (top->children.count != 1 || plan_own_traits(top) & EXPR_HAS_SUBQUERY)
        return with;
    return plan_with_child(cx, top, plan_with_children(cx, with, PLANS(plan_child(with), plan_child(top))));
}

const Plan *split_for_spark(Context *cx, const Plan *plan, bool cautious)
{
    if (!plan->children.count || !plan_scans_only_remote(cx, plan_child(plan)))
        return plan;
    if (plan->kind == PLAN_FILTER ||
        (plan->kind == PLAN_JOIN && plan->join.kind == JOIN_INNER && !plan->join.dependent))
        return split_condition(cx, plan, cautious);
    if (plan->kind == PLAN_WITH)
        return split_with(cx, plan);
    return plan->kind == PLAN_AGGREGATE ? split_grouping(cx, plan, cautious) : plan;
}
