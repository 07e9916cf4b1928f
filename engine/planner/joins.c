/* Joins: the keys to hash on, and by cost, which side to build. */
#include "engine/execution/join/ranges.h"
#include "engine/planner/strategy.h"
#include <math.h>

enum { LEFT, RIGHT };

/* Below this difference in cost the left side probes, which keeps small results in the order that people expect.
 * A side that comes from an ordered relation is worth much more. */
static const double cost_of_swapping = 500, cost_of_disorder = 1e7;

typedef struct JoinParts {
    const Plan *plan;
    Physical *sides[2];
    ColumnSet columns[2];
    ExprList keys[2];
    LIST(bool) null_safe;
    ExprList residual;
    const Expr *smaller[2][2]; /* for each side: a value from it, and one from the other that it must not exceed */
    const Expr *test;
    ColumnSet kept; /* read by the operators above, the residual or the test */
} JoinParts;

static bool reads_only(Context *cx, const JoinParts *parts, const Expr *expr, size_t side)
{
    ColumnSet used = columns_used(cx, expr);
    return column_sets_overlap(used, parts->columns[side]) && !column_sets_overlap(used, parts->columns[1 - side]);
}

static bool take_as_key(Context *cx, JoinParts *parts, const Expr *term)
{
    if (term->kind != EXPR_COMPARE || (term->comparison != COMPARE_EQ && term->comparison != COMPARE_NOT_DISTINCT) ||
        term->traits & EXPR_VOLATILE || !term->args.items[0]->type->hash)
        return false;
    for (size_t first = 0; first < 2; first++) {
        const Expr *left = term->args.items[first], *right = term->args.items[1 - first];
        if (reads_only(cx, parts, left, LEFT) && reads_only(cx, parts, right, RIGHT)) {
            list_push(cx->arena, &parts->keys[LEFT], left);
            list_push(cx->arena, &parts->keys[RIGHT], right);
            list_push(cx->arena, &parts->null_safe, term->comparison == COMPARE_NOT_DISTINCT);
            return true;
        }
    }
    return false;
}

static void note_inequality(Context *cx, JoinParts *parts, const Expr *term)
{
    if (term->kind != EXPR_COMPARE || term->comparison < COMPARE_LT || term->comparison > COMPARE_GE ||
        term->traits & EXPR_VOLATILE || !range_index_takes(term->args.items[0]->type))
        return;
    bool first_is_larger = term->comparison >= COMPARE_GT;
    const Expr *low = term->args.items[first_is_larger], *high = term->args.items[!first_is_larger];
    for (size_t side = 0; side < 2; side++) {
        if (!parts->smaller[side][0] && reads_only(cx, parts, low, side) && reads_only(cx, parts, high, 1 - side)) {
            parts->smaller[side][0] = low;
            parts->smaller[side][1] = high;
        }
    }
}

/* A key that can fail is computed only for the rows that the condition's terms on its own side let through. The others
 * get NULL, which matches nothing. */
static void guard_keys(Context *cx, JoinParts *parts, size_t side)
{
    ExprList guards = {0};
    FOR_EACH (term, parts->residual)
        if (!(term->traits & (EXPR_FALLIBLE | EXPR_VOLATILE | EXPR_HAS_SUBQUERY)) && reads_only(cx, parts, term, side))
            list_push(cx->arena, &guards, term);
    for (size_t i = 0; guards.count && i < parts->keys[side].count; i++) {
        const Expr **key = &parts->keys[side].items[i];
        if ((*key)->traits & EXPR_FALLIBLE && !parts->null_safe.items[i])
            *key = expr_case(cx, EXPRS(expr_and(cx, guards), *key, expr_null(cx, (*key)->type)));
    }
}

static void split_condition(Context *cx, JoinParts *parts, ColumnSet needed)
{
    const Plan *plan = parts->plan;
    FOR_EACH (term, expr_conjuncts(cx, plan->join.condition))
        if (!take_as_key(cx, parts, term))
            list_push(cx->arena, &parts->residual, term);
    guard_keys(cx, parts, LEFT);
    guard_keys(cx, parts, RIGHT);
    const Expr *test = plan->join.test;
    bool is_plain_in = test && !parts->keys[LEFT].count && !parts->residual.count && test->kind == EXPR_COMPARE &&
                       test->comparison == COMPARE_EQ;
    parts->test = is_plain_in && take_as_key(cx, parts, test) ? NULL : test;
    for (size_t i = 0; !parts->keys[LEFT].count && i < parts->residual.count; i++)
        note_inequality(cx, parts, parts->residual.items[i]);
    parts->kept = column_set_union(cx, needed, parts->test ? columns_used(cx, test) : (ColumnSet){0});
    columns_add_used_by_all(cx, &parts->kept, parts->residual);
}

static double join_cost(Context *cx, const JoinParts *parts, size_t build)
{
    double build_rows = parts->sides[build]->rows, probe_rows = parts->sides[1 - build]->rows;
    double width = (double)needed_columns(cx, parts->sides[build]->output, parts->kept).count;
    double probing = parts->keys[LEFT].count ? COST_OF_PROBE : build_rows * COST_OF_EXPRESSION;
    if (parts->smaller[LEFT][0] || parts->smaller[RIGHT][0])
        probing = log2(build_rows + 2);
    return build_rows * (COST_OF_INSERT + MIN(width, 4) * COST_OF_COPY) + probe_rows * probing;
}

/* An operator's rows follow those of its first input. */
static bool follows_ordered_relation(const Physical *node)
{
    while (node->children.count)
        node = node->children.items[0];
    return node->op == &scan_operator && ((const ScanNode *)node)->relation->is_ordered;
}

static double cost_of_building(Context *cx, const JoinParts *parts, size_t side)
{
    return join_cost(cx, parts, side) + (side == LEFT ? cost_of_swapping : 0) +
           (follows_ordered_relation(parts->sides[side]) ? cost_of_disorder : 0);
}

/* The executor tracks a test's NULLs, and a second match, only for probe rows. */
static size_t choose_build_side(Context *cx, const JoinParts *parts)
{
    if (parts->plan->join.kind == JOIN_SINGLE || parts->plan->join.test)
        return RIGHT;
    return cost_of_building(cx, parts, LEFT) < cost_of_building(cx, parts, RIGHT) ? LEFT : RIGHT;
}

static void add_key_filters(Context *cx, JoinNode *node)
{
    bool drops_probe_rows =
        node->yields_build || node->kind == JOIN_INNER || node->kind == JOIN_RIGHT || node->kind == JOIN_SEMI;
    node->filters = NEW_ARRAY(cx->arena, const KeyFilterSlot *, node->key_count);
    for (size_t i = 0; drops_probe_rows && i < node->key_count; i++)
        if (!node->null_safe[i])
            node->filters[i] = offer_key_filter(cx, node->base.children.items[0], node->probe_keys->exprs.items[i],
                                                node->build_rows->exprs.items[i]);
}

/* The attributes of a list of build expressions. A computed key gets one that nothing reads. */
static ExprList as_columns(Context *cx, ExprList exprs)
{
    ExprList columns = {0};
    FOR_EACH (expr, exprs)
        list_push(cx->arena, &columns,
                  expr->kind == EXPR_COLUMN ? expr : expr_new_column(cx, "key", expr->type, expr->typmod));
    return columns;
}

static Physical *make_join(Planner *planner, const JoinParts *parts, size_t build_side, ColumnSet needed)
{
    Context *cx = planner->cx;
    const Plan *plan = parts->plan;
    Physical *probe = parts->sides[1 - build_side], *build = parts->sides[build_side];
    size_t key_count = parts->keys[LEFT].count;
    ExprList stored = exprs_copy(cx, parts->keys[build_side]), sought = exprs_copy(cx, parts->keys[1 - build_side]);
    const Expr *const *low = parts->smaller[build_side], *const *high = parts->smaller[1 - build_side];
    for (size_t i = 0; i < 2; i++) {
        if ((i ? high : low)[0]) {
            list_push(cx->arena, &stored, (i ? high : low)[i]);
            list_push(cx->arena, &sought, (i ? high : low)[1 - i]);
        }
    }
    const Operator *op = key_count ? &hash_join_operator : sought.count ? &range_join_operator : &nested_loop_operator;
    JoinNode *node =
        NEW_OPERATOR(planner, JoinNode, op, needed_columns(cx, plan->output, needed),
                     estimate_rows(planner->estimator, plan), join_cost(cx, parts, build_side), probe, build);
    node->kind = plan->join.kind;
    if (build_side == LEFT && (node->kind == JOIN_LEFT || node->kind == JOIN_RIGHT))
        node->kind = node->kind == JOIN_LEFT ? JOIN_RIGHT : JOIN_LEFT;
    node->yields_build = build_side == LEFT && !join_outputs_right(node->kind);
    node->key_count = key_count;
    node->null_safe = parts->null_safe.items;
    node->key_is_test = plan->join.test && !parts->test;

    node->has_low = low[0] != NULL;
    node->has_high = high[0] != NULL;
    FOR_EACH (column, needed_columns(cx, build->output, parts->kept))
        position_in(cx, &stored, column);
    node->build_rows = operator_add_code(planner, &node->base, stored, build->output);
    if (sought.count)
        node->probe_keys = operator_add_code(planner, &node->base, sought, probe->output);
    stored = as_columns(cx, stored);
    ExprList pair = exprs_concatenate(cx, probe->output, stored), source = pair;
    node->residual = operator_add_filter(planner, &node->base, parts->residual, pair);
    if (parts->test)
        node->test = operator_add_code(planner, &node->base, EXPRS(parts->test), pair);

    if (!join_outputs_right(node->kind))
        source = node->yields_build ? stored : probe->output;
    if (node->kind == JOIN_MARK)
        source = exprs_concatenate(cx, source, EXPRS(plan->join.mark));
    FOR_EACH (column, node->base.output)
        list_push(cx->arena, &node->picks, (size_t)exprs_find_column(source, column->column.id));
    add_key_filters(cx, node);
    return &node->base;
}

static Physical *make_apply(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    JoinKind kind = plan->join.kind;
    assert(kind != JOIN_RIGHT && kind != JOIN_FULL);
    const Plan *inner =
        plan->join.condition ? plan_filter(cx, plan->join.condition, plan_right(plan)) : plan_right(plan);
    ColumnSet below = needed_below(cx, plan, needed);
    Physical *right = plan_operators(planner, inner, below);
    column_set_add_all(cx, &below, plan_outer_references(cx, inner));
    Physical *left =
        right ? arrange(planner, plan_child(plan), needed_columns(cx, plan_child(plan)->output, below)) : NULL;
    if (!left)
        return NULL;
    ExprList output = left->output;
    if (join_outputs_right(kind) || kind == JOIN_MARK)
        output = exprs_concatenate(cx, output, kind == JOIN_MARK ? EXPRS(plan->join.mark) : right->output);
    ApplyNode *node = NEW_OPERATOR(planner, ApplyNode, &dependent_join_operator, output,
                                   estimate_rows(planner->estimator, plan), left->rows * right->cost, left, right);
    node->kind = kind;
    if (plan->join.test)
        node->test = operator_add_code(planner, &node->base, EXPRS(plan->join.test), right->output);
    return &node->base;
}

Physical *join_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    if (plan->join.dependent)
        return make_apply(planner, plan, needed);
    JoinParts parts = {plan};
    ColumnSet below = needed_below(cx, plan, needed);
    for (size_t side = 0; side < 2; side++) {
        parts.columns[side] = columns_defined(cx, plan->children.items[side]->output);
        if (!(parts.sides[side] = plan_operators(planner, plan->children.items[side], below)))
            return NULL;
    }
    split_condition(cx, &parts, needed);
    return make_join(planner, &parts, choose_build_side(cx, &parts), needed);
}
