/* Removes the columns that nothing reads, and the nodes that served only to compute them. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/dependencies.h"
#include "engine/optimizer/rules.h"

/* A With whose query is being pruned. Its definition will keep the columns that readers ask for, in that order. */
typedef struct Definition {
    const Plan *with;
    ExprList kept;
    struct Definition *outer;
} Definition;

typedef struct Pruning {
    Estimator *estimator; /* optional: to remove outer joins that add no rows and no wanted column */
    Definition *definitions;
} Pruning;

/* The result outputs at least those `wanted` columns that the plan does. */
static const Plan *prune(Context *cx, Pruning *pruning, const Plan *plan, ColumnSet wanted);

static const Plan *prune_to(Context *cx, Pruning *pruning, const Plan *plan, ExprList columns)
{
    return project_to(cx, columns, prune(cx, pruning, plan, columns_defined(cx, columns)));
}

static const Expr *prune_subqueries(Context *cx, const Expr *expr, void *pruning)
{
    if (!(expr->traits & EXPR_HAS_SUBQUERY))
        return expr;
    expr = expr_map_args(cx, expr, prune_subqueries, pruning);
    if (expr->kind != EXPR_SUBQUERY)
        return expr;
    const Plan *plan = expr->subquery.plan;
    bool exists = expr->subquery.kind == SUBQUERY_EXISTS;
    return expr_with_plan(cx, expr, prune_to(cx, pruning, plan, exists ? (ExprList){0} : plan->output));
}

/* A volatile expression stays for its effects. */
static ExprList keep_wanted(Context *cx, ExprList named, ColumnSet wanted)
{
    if (exprs_any(named, EXPR_VOLATILE)) {
        wanted = column_set_copy(cx, wanted);
        FOR_EACH (item, named)
            if (item->traits & EXPR_VOLATILE)
                column_set_add(cx, &wanted, item->column.id);
    }
    return exprs_within(cx, named, wanted);
}

typedef LIST(int) Positions;

static Positions wanted_positions(Context *cx, const Plan *plan, ColumnSet wanted)
{
    Positions positions = {0};
    for (size_t i = 0; i < plan->output.count; i++)
        if (column_set_has(wanted, plan->output.items[i]->column.id))
            list_push(cx->arena, &positions, (int)i);
    return positions;
}

static void add_at(Context *cx, ExprList *list, ExprList from, Positions positions)
{
    FOR_EACH (position, positions)
        list_push(cx->arena, list, from.items[position]);
}

static int *numbers_at(Context *cx, const int *from, Positions positions)
{
    int *numbers = NEW_ARRAY(cx->arena, int, positions.count);
    for (size_t i = 0; i < positions.count; i++)
        numbers[i] = from[positions.items[i]];
    return numbers;
}

static const int *request_shared(Context *cx, Pruning *pruning, const Plan *reader, Positions positions)
{
    int *columns = numbers_at(cx, reader->shared.columns, positions);
    Definition *definition = pruning->definitions;
    while (definition && definition->with->shared.id != reader->shared.id)
        definition = definition->outer;
    for (size_t i = 0; definition && i < positions.count; i++) {
        const Expr *column = plan_child(definition->with)->output.items[columns[i]];
        exprs_add_new(cx, &definition->kept, column);
        columns[i] = (int)exprs_find_column(definition->kept, column->column.id);
    }
    return columns;
}

/* Scan, Values, Shared and UNION ALL: nodes that define their output by position. */
static const Plan *prune_positions(Context *cx, Pruning *pruning, const Plan *plan, ColumnSet wanted)
{
    Positions positions = wanted_positions(cx, plan, wanted);
    if (plan->kind == PLAN_SCAN && positions.count == plan->output.count)
        return plan;
    Plan draft = {plan->kind};
    add_at(cx, &draft.output, plan->output, positions);
    if (plan->kind == PLAN_SCAN) {
        draft.scan = plan->scan;
        draft.scan.columns = numbers_at(cx, plan->scan.columns, positions);
    } else if (plan->kind == PLAN_SHARED) {
        draft.shared = plan->shared;
        draft.shared.columns = request_shared(cx, pruning, plan, positions);
    } else if (plan->kind == PLAN_VALUES) {
        size_t width = plan->output.count;
        draft.values.rows = plan->values.rows;
        for (size_t row = 0; row < plan->values.rows; row++)
            add_at(cx, &draft.values.cells, exprs_slice(plan->values.cells, row * width, width), positions);
        return plan_map_exprs(cx, plan_make(cx, &draft), prune_subqueries, pruning);
    } else {
        draft.set = plan->set;
        FOR_EACH (child, plan->children) {
            ExprList columns = {0};
            add_at(cx, &columns, child->output, positions);
            list_push(cx->arena, &draft.children, prune_to(cx, pruning, child, columns));
        }
    }
    return plan_make(cx, &draft);
}

static const Plan *prune_whole(Context *cx, const Plan *plan, void *pruning)
{
    return prune_to(cx, pruning, plan, plan->output);
}

static const Plan *prune_with(Context *cx, Pruning *pruning, const Plan *plan, ColumnSet wanted)
{
    Definition definition = {plan, .outer = pruning->definitions};
    pruning->definitions = &definition;
    const Plan *query = prune(cx, pruning, plan_right(plan), wanted);
    pruning->definitions = definition.outer;
    return plan_with_children(cx, plan, PLANS(prune_to(cx, pruning, plan_child(plan), definition.kept), query));
}

static bool join_is_idle(Context *cx, const Pruning *pruning, const Plan *join, ColumnSet wanted)
{
    const Plan *right = plan_right(join);
    if ((right->traits | plan_own_traits(join)) & EXPR_VOLATILE)
        return false;
    if (join->join.kind == JOIN_MARK)
        return !column_set_has(wanted, join->join.mark->column.id);
    if (join->join.kind != JOIN_LEFT && join->join.kind != JOIN_SINGLE)
        return false;
    if (column_sets_overlap(wanted, columns_defined(cx, right->output)))
        return false;
    return join->join.kind == JOIN_SINGLE || (pruning->estimator && join_matches_once(cx, pruning->estimator, join));
}

static const Plan *prune_join(Context *cx, Pruning *pruning, const Plan *plan, ColumnSet wanted)
{
    if (join_is_idle(cx, pruning, plan, wanted))
        return prune(cx, pruning, plan_child(plan), wanted);
    plan = plan_map_exprs(cx, plan, prune_subqueries, pruning);
    ColumnSet read = column_set_copy(cx, wanted);
    plan_add_used(cx, &read, plan);
    const Plan *right = prune(cx, pruning, plan_right(plan), read);
    if (plan->join.dependent)
        column_set_add_all(cx, &read, plan_outer_references(cx, right));
    return plan_with_children(cx, plan, PLANS(prune(cx, pruning, plan_child(plan), read), right));
}

/* The node without the expressions whose results are not wanted. */
static const Plan *drop_unwanted(Context *cx, const Plan *plan, ColumnSet wanted)
{
    Plan draft = *plan;
    ExprList *list = plan->kind == PLAN_PROJECT     ? &draft.project.list
                     : plan->kind == PLAN_AGGREGATE ? &draft.aggregate.calls
                     : plan->kind == PLAN_WINDOW    ? &draft.window.calls
                                                    : NULL;
    if (!list)
        return plan;
    size_t count = list->count;
    *list = keep_wanted(cx, *list, wanted);
    return list->count == count ? plan : plan_make(cx, &draft);
}

static const Plan *prune_unary(Context *cx, Pruning *pruning, const Plan *plan, ColumnSet wanted)
{
    plan = drop_unwanted(cx, plan, wanted);
    if (plan->kind == PLAN_WINDOW && !plan->window.calls.count)
        return prune(cx, pruning, plan_child(plan), wanted);
    if (plan->kind == PLAN_AGGREGATE && !plan->output.count)
        return plan_one_row(cx);
    if (plan->traits & EXPR_HAS_SUBQUERY)
        plan = plan_map_exprs(cx, plan, prune_subqueries, pruning);

    bool passes_columns = plan->kind != PLAN_PROJECT && plan->kind != PLAN_AGGREGATE;
    ColumnSet read = column_set_copy(cx, passes_columns ? wanted : (ColumnSet){0});
    plan_add_used(cx, &read, plan);
    const Plan *child = prune(cx, pruning, plan_child(plan), read);
    return plan_only_selects(plan) ? child : plan_with_child(cx, plan, child);
}

static const Plan *prune(Context *cx, Pruning *pruning, const Plan *plan, ColumnSet wanted)
{
    stack_check();
    switch (plan->kind) {
    case PLAN_SET_OPERATION:
        if (plan->set.op != SET_UNION || !plan->set.all)
            return plan_map_children(cx, plan, prune_whole, pruning);
        return prune_positions(cx, pruning, plan, wanted);
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_SHARED:
        return prune_positions(cx, pruning, plan, wanted);
    case PLAN_RECURSIVE:
        return plan_map_children(cx, plan, prune_whole, pruning);
    case PLAN_WITH:
        return prune_with(cx, pruning, plan, wanted);
    case PLAN_JOIN:
        return prune_join(cx, pruning, plan, wanted);
    default:
        return prune_unary(cx, pruning, plan, wanted);
    }
}

static const Plan *without_statistics(Context *cx, const Plan *plan, void *estimator)
{
    return prune_whole(cx, plan, &(Pruning){0});
}

static const Plan *with_statistics(Context *cx, const Plan *plan, void *estimator)
{
    return prune_whole(cx, plan, &(Pruning){estimator});
}

const Rule prune_columns = {"PruneColumns", ANY_KIND, without_statistics, .whole = true};
const Rule prune_columns_and_joins = {"PruneColumnsAndJoins", KIND(PLAN_JOIN), with_statistics, .whole = true};
