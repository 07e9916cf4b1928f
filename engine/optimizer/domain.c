#include "engine/optimizer/domain.h"
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/simplify.h"

static const Bound unbound;

static const Plan *correlated_definition(const Domain *domain, const Plan *shared)
{
    FOR_EACH (with, domain->definitions)
        if (with->shared.id == shared->shared.id)
            return plan_child(with);
    return NULL;
}

typedef struct ReaderSearch {
    const Domain *domain;
    bool found;
} ReaderSearch;

static const Plan *find_reader(Context *cx, const Plan *plan, void *argument)
{
    ReaderSearch *search = argument;
    search->found |= plan->kind == PLAN_SHARED && correlated_definition(search->domain, plan);
    return plan->kinds & KIND(PLAN_SHARED) ? plan_map_inputs(cx, plan, find_reader, argument) : plan;
}

static bool reads_correlated_rows(Context *cx, const Domain *domain, const Plan *plan)
{
    ReaderSearch search = {domain};
    return domain->definitions.count && find_reader(cx, plan, &search) && search.found;
}

static bool subqueries_read_correlated_rows(Context *cx, const Domain *domain, const Plan *node)
{
    ReaderSearch search = {domain};
    return domain->definitions.count && plan_map_subqueries(cx, node, find_reader, &search) && search.found;
}

static bool is_correlated(Context *cx, const Domain *domain, const Plan *plan)
{
    return plan_reads(cx, plan, domain->outer_set) || reads_correlated_rows(cx, domain, plan);
}

/* A part of the left side that has the same values in these columns, and costs no more to repeat than to keep. */
static const Plan *cheap_source(Context *cx, const Plan *plan, ColumnSet columns)
{
    while (!plan_is_cheap(plan)) {
        JoinKind kind = plan->kind == PLAN_JOIN ? plan->join.kind : JOIN_INNER;
        bool keeps_rows = plan->kind == PLAN_PROJECT || kind == JOIN_LEFT || kind == JOIN_SINGLE || kind == JOIN_MARK;
        if (!keeps_rows || !column_set_within(columns, columns_defined(cx, plan_child(plan)->output)))
            return NULL;
        plan = plan_child(plan);
    }
    return plan;
}

/* A part of the left side that has at least its values in these columns, and no outer references of its own. A domain
 * that had some would be multiplied by the next domain out, at each level of nesting. */
static const Plan *uncorrelated_source(Context *cx, const Plan *plan, ColumnSet columns)
{
    while (plan && !column_set_is_empty(plan_outer_references(cx, plan)))
        plan = plan->kind == PLAN_WITH ? NULL : plan_supplier(cx, plan, columns);
    return plan && !(plan->traits & EXPR_VOLATILE) ? plan : NULL;
}

static Bound read_domain(Context *cx, Domain *domain)
{
    ColumnSet read = column_set_copy(cx, domain->outer_set);
    columns_add_used_by_all(cx, &read, domain->guard);
    const Plan *source = domain->may_widen ? uncorrelated_source(cx, domain->left, domain->outer_set) : NULL;
    bool widened = source && source != domain->left;
    if (!widened)
        source = cheap_source(cx, domain->left, read);
    if (!source && !domain->rows.definition)
        domain->rows = shared_rows(cx, "outer", domain->left);
    const Plan *left = source ? plan_renumber(cx, source) : shared_rows_read(cx, &domain->rows);
    ExprList originals = (source ? source : domain->left)->output, columns = {0}, guard = {0};
    FOR_EACH (column, domain->outer)
        list_push(cx->arena, &columns, expr_substitute(cx, column, originals, left->output));
    FOR_EACH (term, widened ? (ExprList){0} : domain->guard)
        list_push(cx->arena, &guard, expr_substitute(cx, term, originals, left->output));
    left = filter_by(cx, guard, left);
    return (Bound){domain->key_count < columns.count ? left : plan_aggregate(cx, columns, (ExprList){0}, left),
                   columns};
}

/* A column of the plan that some term equates with the outer one. */
static const Expr *find_equal(const Plan *plan, ExprList terms, const Expr *outer)
{
    FOR_EACH (term, terms) {
        ptrdiff_t at = expr_is_comparison(term, COMPARE_EQ) ? exprs_find_column(term->args, outer->column.id) : -1;
        const Expr *inner = at < 0 ? NULL : term->args.items[!at];
        if (inner && inner->kind == EXPR_COLUMN && exprs_find_column(plan->output, inner->column.id) >= 0)
            return inner;
    }
    return NULL;
}

/* Filter(terms, plan), where only the terms are correlated. If they equate each outer column with one of the plan's,
 * those can stand in, and the domain is not needed. */
static Bound bind_terms(Context *cx, Domain *domain, const Plan *plan, ExprList terms, bool exact)
{
    Bound bound = {plan};
    const Expr *number = NULL; /* of each row, to restore an order that the join would lose */
    FOR_EACH (outer, domain->outer) {
        const Expr *inner = exact || exprs_may_fail(terms) ? NULL : find_equal(plan, terms, outer);
        if (!inner) {
            bound = read_domain(cx, domain);
            if (plan_is_sorted(plan)) {
                plan = plan_numbered(cx, plan);
                number = plan_last_column(plan);
            }
            if (plan->output.count || !plan_has_one_row(plan))
                bound.plan = plan_join(cx, JOIN_INNER, NULL, plan, bound.plan);
            break;
        }
        list_push(cx->arena, &bound.columns, inner);
    }
    ExprList bound_terms = {0};
    FOR_EACH (term, terms) {
        const Expr *own = expr_simplify(cx, expr_substitute(cx, term, domain->outer, bound.columns));
        list_push(cx->arena, &bound_terms, own);
    }
    bound.plan = filter_by(cx, bound_terms, bound.plan);
    if (number)
        bound.plan = plan_sort(cx, EXPRS(expr_sort_key(cx, number, false, false)), bound.plan);
    return bound;
}

/* Adds the bound columns to a list that a node outputs, and returns them as it does. */
static ExprList pass_on(Context *cx, ExprList *list, ExprList columns)
{
    ExprList passed = {0};
    *list = exprs_copy(cx, *list);
    FOR_EACH (column, columns)
        list_push(cx->arena, &passed, exprs_add_named(cx, list, column, NULL));
    return passed;
}

static ExprList group_by_too(Context *cx, const Domain *domain, Plan *aggregate, ExprList columns)
{
    ExprList passed = pass_on(cx, &aggregate->aggregate.keys, domain_keys(domain, columns));
    aggregate->aggregate.calls = exprs_copy(cx, aggregate->aggregate.calls);
    FOR_EACH (column, exprs_slice(columns, passed.count, columns.count - passed.count))
        list_push(cx->arena, &passed,
                  exprs_add_named(cx, &aggregate->aggregate.calls, aggregate_dependent_value(cx, column), "outer"));
    return passed;
}

/* The wanted columns and then the bound ones, each of the type that the outer column has. */
static const Plan *in_layout(Context *cx, const Domain *domain, Bound bound, ExprList wanted)
{
    ExprList bound_columns = exprs_renamed(cx, bound.columns, exprs_fresh_columns(cx, domain->outer));
    return plan_project(cx, exprs_concatenate(cx, wanted, bound_columns), bound.plan);
}

const Plan *domain_join_aggregate(Context *cx, const Domain *domain, const Plan *aggregate, Bound input,
                                  const Plan *outside, ExprList values)
{
    ExprList keys = {0}, calls = {0}, results = {0};
    ExprList grouped_by = pass_on(cx, &keys, domain_keys(domain, input.columns));
    FOR_EACH (call, aggregate->aggregate.calls) {
        const Expr *own = expr_substitute(cx, expr_unaliased(call), domain->outer, input.columns);
        const Expr *result = exprs_add_named(cx, &calls, own, call->column.name);
        const Expr *of_nothing = aggregate_of_nothing(cx, call);
        list_push(cx->arena, &results,
                  of_nothing->literal.is_null ? result : expr_coalesce(cx, EXPRS(result, of_nothing)));
    }
    const Expr *same = condition_of(cx, exprs_paired(cx, COMPARE_NOT_DISTINCT, grouped_by, values));
    const Plan *joined = plan_join(cx, JOIN_LEFT, same, outside, plan_aggregate(cx, keys, calls, input.plan));
    return plan_project(cx, exprs_concatenate(cx, outside->output, exprs_renamed(cx, results, aggregate->output)),
                        joined);
}

static bool literal_count(const Expr *expr, int64_t absent, int64_t *count)
{
    *count = !expr || expr_is_null_literal(expr) ? absent : expr->literal.value.integer;
    return (!expr || expr->kind == EXPR_LITERAL) && *count >= 0;
}

/* Numbers the rows for each value of the domain, and keeps a range of the numbers. */
static const Plan *limit_each(Context *cx, const Plan *limit, Bound input)
{
    int64_t count, offset, last;
    bool ties = limit->limit.ties.count;
    if (!literal_count(limit->limit.count, INT64_MAX, &count) || !literal_count(limit->limit.offset, 0, &offset))
        return NULL;
    if (count == 1 && !offset && !ties)
        return plan_make(cx, &(Plan){PLAN_DISTINCT_ON, .children = PLANS(input.plan), .distinct_on = {input.columns}});

    const Plan *plan = input.plan;
    ExprList order = {0};
    if (ties && (offset || plan->kind != PLAN_SORT))
        return NULL;
    if (plan->kind == PLAN_SORT) {
        order = plan->sort.keys;
        plan = plan_child(plan);
    } else if (plan_is_sorted(plan)) {
        plan = plan_numbered(cx, plan);
        order = exprs_copy(cx, EXPRS(expr_sort_key(cx, plan_last_column(plan), false, false)));
    }
    plan = plan_ranked(cx, ties ? "rank" : "row_number", input.columns, order, plan);
    const Expr *number = plan_last_column(plan);
    if (__builtin_add_overflow(count, offset, &last))
        last = INT64_MAX;
    plan = filter_by(cx,
                     EXPRS(expr_compare(cx, COMPARE_GT, number, expr_int(cx, &type_int8, offset)),
                           expr_compare(cx, COMPARE_LE, number, expr_int(cx, &type_int8, last))),
                     plan);
    return order.count ? plan_sort(cx, EXPRS(expr_sort_key(cx, number, false, false)), plan) : plan;
}

/* A frame's offsets must be the same for every row. */
static bool has_correlated_frame(const Domain *domain, const Plan *window)
{
    FOR_EACH (item, window->window.calls) {
        const Expr *call = expr_unaliased(item);
        size_t offsets =
            frame_bound_has_offset(call->window.frame.start) + frame_bound_has_offset(call->window.frame.end);
        FOR_EACH (offset, exprs_slice(call->args, call->args.count - offsets, offsets))
            if (expr_reads(offset, domain->outer_set))
                return true;
    }
    return false;
}

static Bound bind_unary(Context *cx, Domain *domain, const Plan *node, bool exact)
{
    Bound bound = domain_bind(cx, domain, plan_child(node), exact);
    if (!bound.plan || (node->kind == PLAN_WINDOW && has_correlated_frame(domain, node)))
        return unbound;
    ExprList keys = domain_keys(domain, bound.columns);
    if (node->kind == PLAN_LIMIT)
        return (Bound){limit_each(cx, node, (Bound){bound.plan, keys}), bound.columns};
    if (node->kind == PLAN_AGGREGATE && !node->aggregate.keys.count) {
        Bound all = read_domain(cx, domain);
        return (Bound){domain_join_aggregate(cx, domain, node, bound, all.plan, all.columns), all.columns};
    }
    Plan draft = *plan_substitute(cx, node, domain->outer, bound.columns);
    draft.children = PLANS(bound.plan);
    if (node->kind == PLAN_PROJECT)
        bound.columns = pass_on(cx, &draft.project.list, bound.columns);
    else if (node->kind == PLAN_AGGREGATE)
        bound.columns = group_by_too(cx, domain, &draft, bound.columns);
    else if (node->kind == PLAN_WINDOW)
        draft.window.partition = exprs_concatenate(cx, keys, draft.window.partition);
    else if (node->kind == PLAN_DISTINCT_ON)
        draft.distinct_on.keys = exprs_concatenate(cx, keys, draft.distinct_on.keys);
    return (Bound){plan_make(cx, &draft), bound.columns};
}

static const Plan *substitute_node(Context *cx, const Plan *node, void *argument)
{
    const ExprList *lists = argument;
    return plan_substitute(cx, node, lists[0], lists[1]);
}

static Bound bind_join(Context *cx, Domain *domain, const Plan *join, bool exact)
{
    JoinKind kind = join->join.kind;
    const Plan *left = plan_child(join), *right = plan_right(join);
    if (kind == JOIN_RIGHT || (kind == JOIN_INNER && !join->join.dependent && !is_correlated(cx, domain, left) &&
                               is_correlated(cx, domain, right)))
        return bind_join(
            cx, domain, plan_join(cx, kind == JOIN_RIGHT ? JOIN_LEFT : kind, join->join.condition, right, left), exact);

    Bound bound = domain_bind(cx, domain, left, exact), other = {right};
    if (!bound.plan || (join->join.dependent && reads_correlated_rows(cx, domain, right)))
        return unbound;
    if (join->join.dependent)
        other.plan = plan_transform_up(cx, right, substitute_node, (ExprList[]){domain->outer, bound.columns});
    else if (kind == JOIN_FULL || is_correlated(cx, domain, right))
        other = domain_bind(cx, domain, right, exact);
    if (!other.plan)
        return unbound;

    join = plan_substitute(cx, join, domain->outer, bound.columns);
    ExprList conjuncts = exprs_paired(cx, COMPARE_NOT_DISTINCT, domain_keys(domain, other.columns), bound.columns),
             either = {0};
    exprs_append(cx, &conjuncts, expr_conjuncts(cx, join->join.condition));
    const Plan *joined = join_with(cx, join, kind, conjuncts, bound.plan, other.plan);
    if (kind != JOIN_FULL)
        return (Bound){joined, bound.columns};
    ExprList columns = {0};
    for (size_t i = 0; i < domain->outer.count; i++) {
        const Type *type = domain->outer.items[i]->type;
        ExprList sides =
            EXPRS(expr_relabel(cx, bound.columns.items[i], type), expr_relabel(cx, other.columns.items[i], type));
        list_push(cx->arena, &columns, exprs_add_named(cx, &either, expr_coalesce(cx, sides), "outer"));
    }
    return (Bound){plan_extend(cx, joined, either), columns};
}

static Bound bind_union(Context *cx, Domain *domain, const Plan *node, bool exact)
{
    PlanList children = {0};
    FOR_EACH (child, node->children) {
        Bound bound = domain_bind(cx, domain, child, exact);
        if (!bound.plan)
            return unbound;
        list_push(cx->arena, &children, in_layout(cx, domain, bound, child->output));
    }
    ExprList columns = exprs_fresh_columns(cx, domain->outer);
    return (Bound){plan_union_all(cx, exprs_concatenate(cx, node->output, columns), children), columns};
}

static Bound bind_with(Context *cx, Domain *domain, const Plan *with, bool exact)
{
    const Plan *definition = plan_child(with);
    if (is_correlated(cx, domain, definition)) {
        Bound bound = domain_bind(cx, domain, definition, exact || plan_may_fail(plan_right(with)));
        if (!bound.plan)
            return unbound;
        definition = in_layout(cx, domain, bound, definition->output);
        list_push(cx->arena, &domain->definitions, plan_with_children(cx, with, PLANS(definition, plan_right(with))));
    }
    Bound query = domain_bind(cx, domain, plan_right(with), exact);
    return query.plan ? (Bound){plan_with_children(cx, with, PLANS(definition, query.plan)), query.columns} : unbound;
}

static Bound bind_shared(Context *cx, const Domain *domain, const Plan *reader)
{
    ExprList columns = exprs_fresh_columns(cx, domain->outer);
    size_t own = reader->output.count, first = correlated_definition(domain, reader)->output.count - columns.count;
    int *numbers = NEW_ARRAY(cx->arena, int, own + columns.count);
    for (size_t i = 0; i < own + columns.count; i++)
        numbers[i] = i < own ? reader->shared.columns[i] : (int)(first + i - own);
    Plan draft = *reader;
    draft.output = exprs_concatenate(cx, reader->output, columns);
    draft.shared.columns = numbers;
    return (Bound){plan_make(cx, &draft), columns};
}

Bound domain_bind(Context *cx, Domain *domain, const Plan *plan, bool exact)
{
    stack_check();
    ExprList terms = {0};
    const Plan *bare = hoist_correlated(cx, plan, domain->outer_set, &terms);
    if (!is_correlated(cx, domain, bare))
        return bind_terms(cx, domain, bare, terms, exact);
    if (subqueries_read_correlated_rows(cx, domain, plan))
        return unbound;
    exact |= node_may_fail(plan);
    switch (plan->kind) {
    case PLAN_VALUES:
        return domain_bind(cx, domain, values_as_union(cx, plan), exact);
    case PLAN_JOIN:
        return bind_join(cx, domain, plan, exact);
    case PLAN_SET_OPERATION:
        return bind_union(cx, domain, plan, exact);
    case PLAN_WITH:
        return bind_with(cx, domain, plan, exact);
    case PLAN_SHARED:
        return bind_shared(cx, domain, plan);
    case PLAN_RECURSIVE:
        return unbound; /* it may end only because a reader stops */
    default:
        return bind_unary(cx, domain, plan, exact);
    }
}
