/* Each source of rows gets an id of its own, as if it were a column that numbers them. A plan's rows are then told
 * apart by a set of such ids, and a key is just a set of columns that fixes that set. */
#include "engine/optimizer/dependencies.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/statistics.h"

typedef struct Dependency {
    ColumnSet from, to;
    bool survives_padding; /* it holds even among the rows of NULLs that an outer join adds */
} Dependency;

struct Dependencies {
    Estimator *estimator;
    ColumnSet not_null; /* only rows in which these are not NULL are of interest */
    LIST(Dependency) list;
    ColumnSet identity;
};

static void add(Context *cx, Dependencies *dependencies, ColumnSet from, ColumnSet to, bool survives_padding)
{
    list_push(cx->arena, &dependencies->list, (Dependency){from, to, survives_padding});
}

static ColumnSet new_source(Context *cx, Dependencies *dependencies, const Plan *plan)
{
    ColumnSet row = {0};
    column_set_add(cx, &row, ++*cx->last_id);
    add(cx, dependencies, row, columns_defined(cx, plan->output), true);
    return row;
}

static void add_declared_key(Context *cx, Dependencies *dependencies, const Plan *scan, UniqueKey key, ColumnSet row)
{
    ColumnSet columns = {0};
    size_t found = 0;
    for (size_t part = 0; part < key.count; part++) {
        for (size_t i = 0; i < scan->output.count; i++) {
            const Expr *column = scan->output.items[i];
            if (scan->scan.columns[i] != key.columns[part])
                continue;
            column_set_add(cx, &columns, column->column.id);
            found += column_set_has(dependencies->not_null, column->column.id) ||
                     never_null(cx, dependencies->estimator, scan, column);
            break;
        }
    }
    if (found == key.count)
        add(cx, dependencies, columns, row, true);
}

static ColumnSet gather_scan(Context *cx, Dependencies *dependencies, const Plan *scan)
{
    ColumnSet row = new_source(cx, dependencies, scan);
    FOR_EACH (key, scan->scan.relation->keys)
        add_declared_key(cx, dependencies, scan, key, row);
    for (size_t i = 0; i < scan->output.count; i++)
        if (scan->scan.columns[i] == ROW_ID_COLUMN || scan_column_statistics(dependencies->estimator, scan, i)->unique)
            add(cx, dependencies, columns_defined(cx, EXPRS(scan->output.items[i])), row, true);
    return row;
}

/* column = value, in every row. */
static void add_definition(Context *cx, Dependencies *dependencies, const Expr *column, const Expr *value,
                           PlanList inputs)
{
    if (value->traits & EXPR_VOLATILE)
        return;
    ColumnSet from = columns_used(cx, value);
    if (value->kind != EXPR_COLUMN)
        FOR_EACH (input, inputs)
            FOR_EACH (operand, input->output)
                if (column_set_has(from, operand->column.id) && !equality_is_identity(operand))
                    return;
    add(cx, dependencies, from, columns_defined(cx, EXPRS(column)), false);
}

static void add_equalities(Context *cx, Dependencies *dependencies, const Expr *condition, PlanList inputs)
{
    FOR_EACH (term, expr_conjuncts(cx, condition)) {
        if (!expr_equates(term))
            continue;
        for (size_t side = 0; side < 2; side++)
            if (term->args.items[side]->kind == EXPR_COLUMN)
                add_definition(cx, dependencies, term->args.items[side], term->args.items[!side], inputs);
    }
}

static void add_aliases(Context *cx, Dependencies *dependencies, ExprList named, PlanList inputs)
{
    FOR_EACH (item, named) {
        if (item->kind != EXPR_ALIAS)
            continue;
        add_definition(cx, dependencies, item, expr_unaliased(item), inputs);
        if (expr_unaliased(item)->kind == EXPR_COLUMN)
            add_definition(cx, dependencies, expr_unaliased(item), expr_reference(cx, item), inputs);
    }
}

static ColumnSet gather(Context *cx, Dependencies *dependencies, const Plan *plan);

/* The plan's columns that the conditions equate with values from outside it. With `strictly`, not with NULL. */
static ColumnSet fixed_by(Context *cx, const Plan *plan, ExprList conditions, bool strictly)
{
    ColumnSet own = columns_defined(cx, plan->output), fixed = {0};
    FOR_EACH (term, conditions) {
        if (!(strictly ? expr_is_comparison(term, COMPARE_EQ) : expr_equates(term)) || (term->traits & EXPR_VOLATILE))
            continue;
        for (size_t side = 0; side < 2; side++)
            if (term->args.items[side]->kind == EXPR_COLUMN && !expr_reads(term->args.items[!side], own))
                column_set_add(cx, &fixed, term->args.items[side]->column.id);
    }
    return fixed;
}

static Dependencies *gather_all(Context *cx, Estimator *estimator, const Plan *plan, ColumnSet not_null)
{
    Dependencies *dependencies = MAKE(cx->arena, Dependencies, estimator, not_null);
    dependencies->identity = gather(cx, dependencies, plan);
    return dependencies;
}

static ColumnSet gather_outer_join(Context *cx, Dependencies *dependencies, const Plan *join, ColumnSet left)
{
    const Plan *padded = plan_right(join);
    const Dependencies *right = gather_all(cx, dependencies->estimator, padded, dependencies->not_null);
    FOR_EACH (dependency, right->list)
        if (dependency.survives_padding)
            list_push(cx->arena, &dependencies->list, dependency);
    ColumnSet keys = fixed_by(cx, padded, expr_conjuncts(cx, join->join.condition), false);
    if (join->join.kind == JOIN_SINGLE || dependencies_unique(cx, right, keys))
        add(cx, dependencies, left, column_set_union(cx, right->identity, columns_defined(cx, padded->output)), true);
    return column_set_union(cx, left, right->identity);
}

static ColumnSet gather_join(Context *cx, Dependencies *dependencies, const Plan *join)
{
    JoinKind kind = join->join.kind;
    if (kind == JOIN_FULL || kind == JOIN_RIGHT || join->join.dependent)
        return new_source(cx, dependencies, join);
    ColumnSet left = gather(cx, dependencies, plan_child(join));
    if (kind != JOIN_INNER)
        return join_outputs_right(kind) ? gather_outer_join(cx, dependencies, join, left) : left;
    add_equalities(cx, dependencies, join->join.condition, join->children);
    return column_set_union(cx, left, gather(cx, dependencies, plan_right(join)));
}

/* Adds the plan's dependencies, and returns the ids that tell its rows apart. */
static ColumnSet gather(Context *cx, Dependencies *dependencies, const Plan *plan)
{
    stack_check();
    switch (plan->kind) {
    case PLAN_SCAN:
        return gather_scan(cx, dependencies, plan);
    case PLAN_JOIN:
        return gather_join(cx, dependencies, plan);
    case PLAN_FILTER:
        add_equalities(cx, dependencies, plan->filter.condition, plan->children);
        return gather(cx, dependencies, plan_child(plan));
    case PLAN_PROJECT:
        add_aliases(cx, dependencies, plan->project.list, plan->children);
        return gather(cx, dependencies, plan_child(plan));
    case PLAN_SORT:
    case PLAN_WINDOW:
    case PLAN_WITH:
        return gather(cx, dependencies, plan->children.items[plan->children.count - 1]);
    case PLAN_LIMIT: {
        ColumnSet identity = gather(cx, dependencies, plan_child(plan));
        const Expr *count = plan->limit.count;
        if (count && count->kind == EXPR_LITERAL && count->literal.value.integer == 1 && !plan->limit.ties.count)
            add(cx, dependencies, (ColumnSet){0}, identity, false);
        return identity;
    }
    case PLAN_DISTINCT_ON: {
        ColumnSet identity = gather(cx, dependencies, plan_child(plan));
        FOR_EACH (key, plan->distinct_on.keys)
            if (key->kind != EXPR_COLUMN)
                return identity;
        add(cx, dependencies, columns_defined(cx, plan->distinct_on.keys), identity, false);
        return identity;
    }
    default: {
        ColumnSet row = new_source(cx, dependencies, plan);
        if (plan->kind == PLAN_AGGREGATE && !plan->aggregate.sets.count)
            add(cx, dependencies, columns_defined(cx, plan->aggregate.keys), row, false);
        else if (plan_has_one_row(plan))
            add(cx, dependencies, (ColumnSet){0}, row, false);
        return row;
    }
    }
}

Dependencies *dependencies_of(Context *cx, Estimator *estimator, const Plan *plan)
{
    return gather_all(cx, estimator, plan, (ColumnSet){0});
}

ColumnSet dependencies_close(Context *cx, const Dependencies *dependencies, ColumnSet columns)
{
    ColumnSet fixed = column_set_copy(cx, columns);
    for (bool grew = true; grew;) {
        grew = false;
        FOR_EACH (dependency, dependencies->list) {
            if (column_set_within(dependency.from, fixed) && !column_set_within(dependency.to, fixed)) {
                column_set_add_all(cx, &fixed, dependency.to);
                grew = true;
            }
        }
    }
    return fixed;
}

bool dependencies_unique(Context *cx, const Dependencies *dependencies, ColumnSet columns)
{
    return column_set_within(dependencies->identity, dependencies_close(cx, dependencies, columns));
}

bool matches_once(Context *cx, Estimator *estimator, const Plan *plan, ExprList conditions)
{
    const Dependencies *dependencies = gather_all(cx, estimator, plan, fixed_by(cx, plan, conditions, true));
    return dependencies_unique(cx, dependencies, fixed_by(cx, plan, conditions, false));
}

bool join_matches_once(Context *cx, Estimator *estimator, const Plan *join)
{
    return matches_once(cx, estimator, plan_right(join), expr_conjuncts(cx, join->join.condition));
}
