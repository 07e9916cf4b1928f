/* How many rows each kind of node gives. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/statistics.h"
#include <math.h>

enum { DEFAULT_SET_ROWS = 10, DEFAULT_ROUNDS = 10 };
static const double most_rows = 1e100;

const Plan *estimator_definition(const Estimator *estimator, const Plan *shared)
{
    for (size_t i = estimator->definitions.count; i--;)
        if (estimator->definitions.items[i]->shared.id == shared->shared.id)
            return plan_child(estimator->definitions.items[i]);
    return NULL;
}

/* A join's condition, as keys and the rest. */
typedef struct Matching {
    LIST(KeyPair) keys;
    ExprList right_keys, rest;
} Matching;

static Matching split_condition(Estimator *estimator, const Plan *join)
{
    Context *cx = &estimator->cx;
    ColumnSet left = columns_defined(cx, plan_child(join)->output),
              right = columns_defined(cx, plan_right(join)->output);
    Matching matching = {0};
    FOR_EACH (term, expr_conjuncts(cx, join->join.condition)) {
        const Expr *left_key = key_operand(term, left, right), *right_key = key_operand(term, right, left);
        if (!left_key) {
            list_push(cx->arena, &matching.rest, term);
            continue;
        }
        ColumnEstimate *pair = NEW_ARRAY(cx->arena, ColumnEstimate, 2);
        pair[0] = estimate_column(estimator, PLANS(plan_child(join)), left_key);
        pair[1] = estimate_column(estimator, PLANS(plan_right(join)), right_key);
        list_push(cx->arena, &matching.keys, (KeyPair){&pair[0], &pair[1]});
        list_push(cx->arena, &matching.right_keys, right_key);
    }
    return matching;
}

static double of_join(Estimator *estimator, const Plan *join)
{
    double left = estimate_rows(estimator, plan_child(join)), right = estimate_rows(estimator, plan_right(join));
    JoinKind kind = join->join.kind;
    if (kind == JOIN_SINGLE || kind == JOIN_MARK)
        return left;
    Matching matching = split_condition(estimator, join);
    double equal = estimate_key_selectivity(matching.keys.items, matching.keys.count);
    double passing = estimate_selectivity(estimator, join->children, condition_of(&estimator->cx, matching.rest));
    double pairs = left * right * equal * passing;
    if (kind == JOIN_INNER)
        return pairs;
    if (kind != JOIN_SEMI && kind != JOIN_ANTI)
        return fmax(pairs, kind == JOIN_LEFT ? left : kind == JOIN_RIGHT ? right : fmax(left, right));
    double values = fmax(1, estimate_groups(estimator, plan_right(join), matching.right_keys));
    double matched = fmin(1, values * equal) * (1 - pow(1 - passing, right / values));
    return left * (kind == JOIN_SEMI ? matched : fmax(0.1, 1 - matched));
}

double estimate_pairs(Estimator *estimator, const Plan *join)
{
    Matching matching = split_condition(estimator, join);
    return estimate_rows(estimator, plan_child(join)) * estimate_rows(estimator, plan_right(join)) *
           estimate_key_selectivity(matching.keys.items, matching.keys.count);
}

static double of_set_call(Estimator *estimator, const Expr *call)
{
    if (call->kind != EXPR_CALL || !call->function->set)
        return 1;
    Value *arguments = NEW_ARRAY(estimator->cx.arena, Value, call->args.count);
    for (size_t i = 0; i < call->args.count; i++) {
        const Expr *argument = call->args.items[i];
        if (argument->kind != EXPR_LITERAL || argument->literal.is_null)
            return DEFAULT_SET_ROWS;
        arguments[i] = argument->literal.value;
    }
    return call->function->set->estimate ? call->function->set->estimate(arguments) : DEFAULT_SET_ROWS;
}

static double of_limit(const Plan *limit, double input)
{
    const Expr *count = limit->limit.count, *offset = limit->limit.offset;
    if (offset && offset->kind == EXPR_LITERAL)
        input -= (double)offset->literal.value.integer;
    if (!count || expr_is_null_literal(count))
        return input;
    return fmin(input, count->kind == EXPR_LITERAL ? (double)count->literal.value.integer : fmax(100, input / 10));
}

static double of_node(Estimator *estimator, const Plan *plan)
{
    if (plan->kind == PLAN_WITH || plan->kind == PLAN_RECURSIVE)
        list_push(estimator->cx.arena, &estimator->definitions, plan);
    double input = 0;
    FOR_EACH (child, plan->children)
        input += estimate_rows(estimator, child);
    switch (plan->kind) {
    case PLAN_SCAN:
        return scan_statistics(estimator, plan)->rows;
    case PLAN_VALUES:
        return (double)plan->values.rows;
    case PLAN_FILTER:
        return input * estimate_filter(estimator, plan);
    case PLAN_JOIN:
        return of_join(estimator, plan);
    case PLAN_AGGREGATE:
        return estimate_groups(estimator, plan_child(plan), plan->aggregate.keys);
    case PLAN_DISTINCT_ON:
        return estimate_groups(estimator, plan_child(plan), plan->distinct_on.keys);
    case PLAN_GENERATE: {
        double longest = 0;
        FOR_EACH (call, plan->generate.calls)
            longest = fmax(longest, of_set_call(estimator, call));
        return input * longest;
    }
    case PLAN_LIMIT:
        return of_limit(plan, input);
    case PLAN_WITH:
        return estimate_rows(estimator, plan_right(plan));
    case PLAN_RECURSIVE:
        return input * DEFAULT_ROUNDS;
    case PLAN_SHARED: {
        const Plan *definition = estimator_definition(estimator, plan);
        return definition ? estimate_rows(estimator, definition) : DEFAULT_SET_ROWS;
    }
    default:
        return input;
    }
}

double estimate_rows(Estimator *estimator, const Plan *plan)
{
    const double *known = memo_find(&estimator->memo, plan);
    if (known)
        return *known;
    stack_check();
    double rows = fmin(most_rows, fmax(1, of_node(estimator, plan)));
    return memo_keep(estimator->cx.arena, &estimator->memo, plan, rows);
}
