/* What the planner's strategies share. A strategy turns one logical node into operators. Their output has at least
 * the node's columns that are `needed`, in any order; a parent that cares about positions calls arrange(). */
#pragma once
#include "engine/execution/operators.h"
#include "engine/optimizer/estimate.h"

typedef struct Planner {
    Context *cx;
    Estimator *estimator;
} Planner;

/* NULL after an error. */
typedef Physical *Strategy(Planner *planner, const Plan *plan, ColumnSet needed);
Strategy plan_operators; /* picks the strategy for the node's kind */
Strategy scan_strategy, join_strategy, aggregate_strategy, window_strategy, sort_strategy, limit_strategy;

/* Costs, in units of about a nanosecond for each row. */
static const double COST_OF_EXPRESSION = 0.5, COST_OF_COPY = 1, COST_OF_PROBE = 2, COST_OF_INSERT = 5;

/* A new operator of this struct type. `cost` is its own, without its children's. */
#define NEW_OPERATOR(planner, Node, op, output, rows, cost, ...) \
    ((Node *)operator_create(planner, sizeof(Node), op, output, rows, cost, (Physical *[]){__VA_ARGS__, NULL}))
Physical *operator_create(Planner *planner, size_t size, const Operator *op, ExprList output, double rows, double cost,
                          Physical *const *children);
const Code *operator_add_code(Planner *planner, Physical *node, ExprList exprs, ExprList input);
/* NULL if there are no conjuncts. */
const Code *operator_add_filter(Planner *planner, Physical *node, ExprList conjuncts, ExprList input);

/* Operators whose output is exactly these expressions over the plan's columns. */
Physical *arrange(Planner *planner, const Plan *plan, ExprList exprs);
/* Those of the named expressions that are needed, each once. */
ExprList needed_columns(Context *cx, ExprList named, ColumnSet needed);
/* A new set: `needed`, and what the node's own expressions read. */
ColumnSet needed_below(Context *cx, const Plan *plan, ColumnSet needed);
/* Where the expression is in the list, which gains it if it does not have it. */
size_t position_in(Context *cx, ExprList *list, const Expr *expr);
SortOrders sort_orders_in(Context *cx, ExprList *list, ExprList keys);

/* Offers a join's build keys to the scans below its probe side that supply `key`. NULL if there is none. */
const KeyFilterSlot *offer_key_filter(Context *cx, Physical *probe, const Expr *key, const Expr *build_key);
