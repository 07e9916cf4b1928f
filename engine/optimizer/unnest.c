/* Turns dependent joins into ordinary ones. Nodes at the top of the right side move above the join or into it, and
 * so do correlated conditions from further down. What is then still correlated is bound to its domain (domain.h).
 * A join stays dependent if its right side is volatile or recursive, or has a limit that varies. */
#include "engine/optimizer/domain.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

/* The result outputs at least the join's columns. */
static const Plan *unnest(Context *cx, const Plan *join);

static ExprList join_terms(Context *cx, const Plan *join)
{
    return expr_conjuncts(cx, join->join.condition);
}

static const Plan *unnest_with(Context *cx, const Plan *join, JoinKind kind, ExprList terms, const Plan *right)
{
    return unnest(cx, join_with(cx, join, kind, terms, plan_child(join), right));
}

static const Plan *independent(Context *cx, const Plan *join, ExprList terms, const Plan *left, const Plan *right)
{
    Plan draft = *join;
    draft.join.dependent = false;
    return join_with(cx, &draft, join->join.kind, terms, left, right);
}

/* The terms that read only the left side. */
static ExprList guard_of(Context *cx, const Plan *join)
{
    ColumnSet right = columns_defined(cx, plan_right(join)->output);
    ExprList guard = {0};
    FOR_EACH (term, join_terms(cx, join))
        if (!expr_reads(term, right) && !(term->traits & EXPR_VOLATILE))
            list_push(cx->arena, &guard, term);
    return guard;
}

/* For an inner join: the right side's top node, above the join of the rest. */
static const Plan *lift_over_inner(Context *cx, const Plan *join)
{
    const Plan *top = plan_right(join), *below = unnest_with(cx, join, JOIN_INNER, guard_of(cx, join), plan_child(top));
    if (top->kind == PLAN_PROJECT)
        top = plan_project(cx, exprs_concatenate(cx, plan_child(join)->output, top->project.list), below);
    else
        top = plan_with_child(cx, top, below);
    return filter_by(cx, join_terms(cx, join), top);
}

/* Above an outer join, the projection must give NULL for the rows that had no match. */
static const Plan *lift_project(Context *cx, const Plan *join)
{
    const Plan *project = plan_right(join), *input = plan_child(project);
    const Plan *inlined = plan_substitute(cx, join, project->project.list, project->project.list);
    JoinKind kind = join->join.kind;
    if (!join_outputs_right(kind))
        return unnest_with(cx, inlined, kind, join_terms(cx, inlined), input);

    const Plan *marked = plan_extend(cx, input, EXPRS(expr_alias(cx, expr_bool(cx, true), "matched")));
    ExprList list = exprs_copy(cx, plan_child(join)->output);
    FOR_EACH (item, project->project.list) {
        const Expr *value =
            expr_case(cx, EXPRS(plan_last_column(marked), expr_unaliased(item), expr_null(cx, item->type)));
        list_push(cx->arena, &list, item->kind == EXPR_ALIAS ? expr_alias_as(cx, value, item) : item);
    }
    return plan_project(cx, list, unnest_with(cx, inlined, kind, join_terms(cx, inlined), marked));
}

static const Expr *note_computed_use(Context *cx, const Expr *expr, void *used)
{
    if (expr->kind == EXPR_COLUMN)
        column_set_add(cx, used, expr->column.id);
    stack_check();
    FOR_EACH (arg, expr->args)
        if (arg->kind != EXPR_COLUMN || (expr->kind != EXPR_COMPARE && expr->kind != EXPR_IN))
            note_computed_use(cx, arg, used);
    return expr;
}

static const Plan *note_computed_uses(Context *cx, const Plan *node, void *used)
{
    return plan_map_exprs(cx, node, note_computed_use, used);
}

/* A domain of distinct values merges equal ones, which is wrong if the right side can tell them apart, as it can
 * 1.0 and 1.00. Each left row is then a value of its own. */
static Domain define_domain(Context *cx, const Plan *join)
{
    const Plan *left = plan_child(join), *right = plan_right(join);
    ExprList outer = exprs_within(cx, left->output, plan_outer_references(cx, right));
    ColumnSet computed = {0};
    bool merges = plan_transform_up(cx, right, note_computed_uses, &computed) != NULL;
    FOR_EACH (column, outer)
        merges &= column->type->hash && (equality_is_identity(column) || !column_set_has(computed, column->column.id));
    left = project_to(cx, exprs_within(cx, left->output, columns_defined(cx, left->output)), left);
    if (!merges) {
        left = plan_numbered(cx, left);
        outer = exprs_concatenate(cx, EXPRS(plan_last_column(left)), outer);
    }
    return (Domain){outer, merges ? outer.count : 1, columns_defined(cx, outer),
                    left,  guard_of(cx, join),       merges && !plan_may_fail(right)};
}

/* The left side: itself, or a reader of it with its columns if the domain is read from it too. */
static const Plan *left_side(Context *cx, const Domain *domain)
{
    return domain->rows.definition ? shared_rows_read_as(cx, &domain->rows, domain->left->output) : domain->left;
}

static const Plan *unnest_by_domain(Context *cx, const Plan *join)
{
    Domain domain = define_domain(cx, join);
    const Plan *right = plan_right(join), *plan;
    bool one_group = join->join.kind == JOIN_INNER && right->kind == PLAN_AGGREGATE && !right->aggregate.keys.count;
    Bound bound = domain_bind(cx, &domain, one_group ? plan_child(right) : right, one_group && node_may_fail(right));
    if (!bound.plan)
        return join;
    if (one_group) {
        plan = domain_join_aggregate(cx, &domain, right, bound, left_side(cx, &domain), domain.outer);
        plan = filter_by(cx, join_terms(cx, join), plan);
    } else {
        ExprList same = exprs_paired(cx, COMPARE_NOT_DISTINCT, domain_keys(&domain, domain.outer), bound.columns);
        plan = independent(cx, join, exprs_concatenate(cx, same, join_terms(cx, join)), left_side(cx, &domain),
                           bound.plan);
    }
    return domain.rows.definition ? shared_rows_around(cx, &domain.rows, plan) : plan;
}

static bool project_must_move(Context *cx, const Plan *project, ColumnSet outer)
{
    ColumnSet used = {0};
    plan_add_used(cx, &used, project);
    return node_may_fail(project) || column_sets_overlap(used, outer);
}

static const Plan *unnest(Context *cx, const Plan *join)
{
    stack_check();
    const Plan *left = plan_child(join), *right = plan_right(join);
    JoinKind kind = join->join.kind;
    ColumnSet outer = columns_defined(cx, left->output);
    ExprList terms = join_terms(cx, join);
    bool is_volatile = right->traits & EXPR_VOLATILE;
    if (kind == JOIN_INNER && right->kind == PLAN_VALUES && right->values.rows == 1)
        return filter_by(cx, terms, plan_extend(cx, left, exprs_renamed(cx, right->values.cells, right->output)));
    if (!plan_reads(cx, right, outer) && !is_volatile)
        return independent(cx, join, terms, left, right);
    if ((kind == JOIN_LEFT || kind == JOIN_SINGLE) && !terms.count && plan_has_one_row(right))
        return unnest_with(cx, join, JOIN_INNER, terms, right);
    if (kind == JOIN_INNER && (right->kind == PLAN_PROJECT || right->kind == PLAN_GENERATE))
        return lift_over_inner(cx, join);
    if (is_volatile)
        return join;

    if (right->kind == PLAN_FILTER)
        return unnest_with(cx, join, kind, exprs_concatenate(cx, expr_conjuncts(cx, right->filter.condition), terms),
                           plan_child(right));
    if (right->kind == PLAN_PROJECT && (!join_outputs_right(kind) || project_must_move(cx, right, outer)))
        return lift_project(cx, join);
    ExprList lifted = {0};
    const Plan *bare = hoist_correlated(cx, right, outer, &lifted);
    if (!plan_reads(cx, bare, outer))
        return independent(cx, join, exprs_concatenate(cx, lifted, terms), left, bare);
    return unnest_by_domain(cx, join);
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    return node->join.dependent ? project_to(cx, node->output, unnest(cx, node)) : node;
}

const Rule unnest_dependent_joins = {"UnnestDependentJoins", KIND(PLAN_JOIN), rewrite};
