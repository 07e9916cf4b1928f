/* The table of strategies, those that have only one way to go, and preparation. */
#include "engine/planner/planner.h"
#include "engine/planner/strategy.h"

static Physical *values_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    double rows = (double)plan->values.rows;
    ValuesNode *node = NEW_OPERATOR(planner, ValuesNode, &values_operator, plan->output, rows, rows, NULL);
    node->rows = plan->values.rows;
    node->cells = plan->values.cells;
    ExprList computed = {0};
    FOR_EACH (cell, node->cells)
        if (cell->kind != EXPR_LITERAL)
            list_push(planner->cx->arena, &computed, cell);
    if (computed.count)
        node->computed = operator_add_code(planner, &node->base, computed, (ExprList){0});
    return &node->base;
}

/* Choosing among columns takes no operator, since each finds its inputs by id. */
static Physical *project_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    ColumnSet kept = column_set_union(cx, needed, (ColumnSet){0});
    FOR_EACH (expr, plan->project.list)
        if (expr->traits & EXPR_VOLATILE)
            column_set_add(cx, &kept, expr->column.id);
    ExprList list = needed_columns(cx, plan->project.list, kept);
    FOR_EACH (expr, list)
        if (expr->kind == EXPR_ALIAS)
            return arrange(planner, plan_child(plan), list);
    return plan_operators(planner, plan_child(plan), columns_defined(cx, list));
}

static MapNode *map_over_child(Planner *planner, const Plan *plan, ColumnSet needed, const Operator *op, double cost)
{
    Physical *input = plan_operators(planner, plan_child(plan), needed_below(planner->cx, plan, needed));
    if (!input)
        return NULL;
    return NEW_OPERATOR(planner, MapNode, op, input->output, estimate_rows(planner->estimator, plan),
                        input->rows * cost, input);
}

static Physical *filter_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    if (plan_child(plan)->kind == PLAN_SCAN)
        return scan_strategy(planner, plan, needed);
    MapNode *node = map_over_child(planner, plan, needed, &filter_operator, COST_OF_EXPRESSION);
    if (node)
        node->code = operator_add_filter(planner, &node->base, EXPRS(plan->filter.condition), node->base.output);
    return (Physical *)node;
}

static Physical *distinct_on_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    MapNode *node = map_over_child(planner, plan, needed, &distinct_on_operator, COST_OF_INSERT);
    if (node)
        node->code = operator_add_code(planner, &node->base, plan->distinct_on.keys, node->base.output);
    return (Physical *)node;
}

static Physical *generate_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    Physical *input = plan_operators(planner, plan_child(plan), needed_below(cx, plan, needed));
    if (!input)
        return NULL;
    ExprList output = exprs_concatenate(cx, input->output, plan->generate.columns), args = {0};
    if (plan->generate.ordinality)
        output = exprs_concatenate(cx, output, EXPRS(plan->generate.ordinality));
    double rows = estimate_rows(planner->estimator, plan);
    GenerateNode *node =
        NEW_OPERATOR(planner, GenerateNode, &generate_operator, output, rows, rows * COST_OF_COPY, input);
    node->calls = plan->generate.calls;
    node->has_ordinality = plan->generate.ordinality != NULL;
    FOR_EACH (call, node->calls)
        exprs_append(cx, &args, call->args);
    node->args = operator_add_code(planner, &node->base, args, input->output);
    return &node->base;
}

static Physical *union_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Context *cx = planner->cx;
    assert(plan->set.op == SET_UNION && plan->set.all);
    Physical **branches = NEW_ARRAY(cx->arena, Physical *, plan->children.count + 1);
    for (size_t i = 0; i < plan->children.count; i++) {
        const Plan *child = plan->children.items[i];
        ExprList columns = {0};
        for (size_t at = 0; at < plan->output.count; at++)
            if (column_set_has(needed, plan->output.items[at]->column.id))
                list_push(cx->arena, &columns, child->output.items[at]);
        if (!(branches[i] = arrange(planner, child, columns)))
            return NULL;
    }
    return operator_create(planner, sizeof(Physical), &union_operator, needed_columns(cx, plan->output, needed),
                           estimate_rows(planner->estimator, plan), 0, branches);
}

static Physical *shared_strategy(Planner *planner, const Plan *plan, ColumnSet needed)
{
    Physical *first = NULL, *second = NULL;
    const Operator *op = &shared_scan_operator;
    if (plan->kind != PLAN_SHARED) {
        op = plan->kind == PLAN_WITH ? &with_operator : &recursive_operator;
        if (!(first = arrange(planner, plan_child(plan), plan_child(plan)->output)))
            return NULL;
        second = plan->kind == PLAN_WITH ? plan_operators(planner, plan_right(plan), needed)
                                         : arrange(planner, plan_right(plan), plan_right(plan)->output);
        if (!second)
            return NULL;
    }
    SharedNode *node =
        NEW_OPERATOR(planner, SharedNode, op, plan->kind == PLAN_WITH ? second->output : plan->output,
                     estimate_rows(planner->estimator, plan), first ? first->rows * COST_OF_COPY : 0, first, second);
    node->id = plan->shared.id;
    node->name = plan->shared.name;
    node->distinct = plan->shared.distinct;
    node->columns = plan->shared.columns;
    return &node->base;
}

Physical *plan_operators(Planner *planner, const Plan *plan, ColumnSet needed)
{
    static Strategy *const strategies[PLAN_KIND_COUNT] = {
        [PLAN_SCAN] = scan_strategy,
        [PLAN_VALUES] = values_strategy,
        [PLAN_PROJECT] = project_strategy,
        [PLAN_FILTER] = filter_strategy,
        [PLAN_JOIN] = join_strategy,
        [PLAN_AGGREGATE] = aggregate_strategy,
        [PLAN_WINDOW] = window_strategy,
        [PLAN_GENERATE] = generate_strategy,
        [PLAN_SORT] = sort_strategy,
        [PLAN_LIMIT] = limit_strategy,
        [PLAN_DISTINCT_ON] = distinct_on_strategy,
        [PLAN_SET_OPERATION] = union_strategy,
        [PLAN_WITH] = shared_strategy,
        [PLAN_RECURSIVE] = shared_strategy,
        [PLAN_SHARED] = shared_strategy,
    };
    stack_check();
    return strategies[plan->kind](planner, plan, needed);
}

static bool add_subqueries(Planner *planner, Physical *node, const Expr *expr)
{
    stack_check();
    if (!(expr->traits & EXPR_HAS_SUBQUERY))
        return true;
    FOR_EACH (arg, expr->args)
        if (!add_subqueries(planner, node, arg))
            return false;
    if (expr->kind != EXPR_SUBQUERY)
        return true;
    const Plan *plan = expr->subquery.plan;
    for (size_t i = 0; i < node->subqueries.count; i++)
        if (node->subqueries.items[i].logical == plan)
            return true;
    Physical *physical = arrange(planner, plan, expr->subquery.kind == SUBQUERY_EXISTS ? (ExprList){0} : plan->output);
    list_push(planner->cx->arena, &node->subqueries, (Subquery){plan, physical});
    return physical != NULL;
}

/* Plans the subqueries of every operator, and numbers them all. */
static bool complete(Planner *planner, Physical *node, size_t *count)
{
    stack_check();
    FOR_EACH (code, node->code)
        FOR_EACH (expr, code->exprs)
            if (!add_subqueries(planner, node, expr))
                return false;
    FOR_EACH (child, node->children)
        if (!complete(planner, child, count))
            return false;
    for (size_t i = 0; i < node->subqueries.count; i++)
        if (!complete(planner, node->subqueries.items[i].plan, count))
            return false;
    node->number = (*count)++;
    return true;
}

Physical *planner_plan(Context *cx, const Plan *optimized)
{
    Planner planner = {cx, estimator_create(cx)};
    estimate_rows(planner.estimator, optimized);
    Physical *root = arrange(&planner, optimized, optimized->output);
    size_t count = 0;
    return root && complete(&planner, root, &count) ? root : NULL;
}

bool planner_prepare(Context *cx, Physical *plan)
{
    stack_check();
    FOR_EACH (code, plan->code) {
        code->program = code->is_filter ? program_compile_filter(cx, code->exprs.items[0], code->input)
                                        : program_compile(cx, code->exprs, code->input);
        if (!code->program)
            return false;
    }
    FOR_EACH (child, plan->children)
        if (!planner_prepare(cx, child))
            return false;
    for (size_t i = 0; i < plan->subqueries.count; i++)
        if (!planner_prepare(cx, plan->subqueries.items[i].plan))
            return false;
    return true;
}
