/* Takes subqueries out of expressions, and joins each to the node's input: SCALAR by a single join, EXISTS and ANY
 * by a mark join. The join is dependent if the subquery is correlated. Uncorrelated SCALAR and EXISTS subqueries
 * stay where they are, as constants. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/rules.h"

typedef struct Extraction {
    const Plan *input;            /* with the joins so far */
    ColumnSet unavailable;        /* a subquery that reads these is left in place */
    ExprList guard;               /* what holds whenever the current expression is evaluated */
    bool null_is_false;           /* for the current expression */
    ExprList subqueries, results; /* those joined with no guard, for expressions that repeat one */
} Extraction;

static bool must_join(const Expr *expr)
{
    if (!expr || !(expr->traits & EXPR_HAS_SUBQUERY))
        return false;
    if (expr->kind == EXPR_SUBQUERY)
        return expr->subquery.kind == SUBQUERY_ANY || (expr->traits & EXPR_HAS_COLUMN);
    stack_check();
    FOR_EACH (arg, expr->args)
        if (must_join(arg))
            return true;
    return false;
}

static bool is_positive_literal(const Expr *count)
{
    return count && count->kind == EXPR_LITERAL && !count->literal.is_null && count->literal.value.integer > 0;
}

/* Without the nodes at the top that cannot change whether there is a row. */
static const Plan *strip_for_exists(const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_SORT || plan->kind == PLAN_DISTINCT_ON ||
           plan->kind == PLAN_WINDOW ||
           (plan->kind == PLAN_AGGREGATE && plan->aggregate.keys.count && !plan->aggregate.sets.count) ||
           (plan->kind == PLAN_LIMIT && !plan->limit.offset && is_positive_literal(plan->limit.count)))
        plan = plan_child(plan);
    return plan;
}

/* Whether running it for a row that would not have reached it could show. */
static bool needs_guard(const Expr *subquery)
{
    return subquery_may_fail(subquery) || (subquery->traits & EXPR_VOLATILE);
}

static bool is_available(Context *cx, const Expr *subquery, const Extraction *extraction)
{
    ColumnSet used = columns_used(cx, subquery);
    if (needs_guard(subquery)) {
        columns_add_used_by_all(cx, &used, extraction->guard);
        FOR_EACH (term, extraction->guard)
            if (must_join(term))
                return false;
    }
    return !column_sets_overlap(used, extraction->unavailable);
}

static const Expr *extract(Context *cx, const Expr *expr, void *argument);

static const Expr *join_subquery(Context *cx, const Expr *subquery, Extraction *extraction)
{
    ptrdiff_t seen = exprs_find(extraction->subqueries, subquery);
    if (seen >= 0)
        return extraction->results.items[seen];

    /* The analyzer may have put this same tree in other nodes too. */
    const Expr *copy = expr_renumber(cx, subquery);
    bool two_valued = extraction->null_is_false && copy->args.count;
    extraction->null_is_false = false;
    const Expr *test = copy->args.count ? extract(cx, copy->args.items[0], extraction) : NULL;
    const Plan *plan = copy->subquery.plan;
    bool scalar = copy->subquery.kind == SUBQUERY_SCALAR;
    if (copy->subquery.kind == SUBQUERY_EXISTS)
        plan = strip_for_exists(plan);
    const Expr *result = scalar ? plan->output.items[0] : expr_new_column(cx, "exists", &type_bool, NO_TYPMOD);

    if (extraction->guard.count && needs_guard(subquery)) {
        plan = filter_by(cx, extraction->guard, plan);
    } else if (!two_valued) {
        list_push(cx->arena, &extraction->subqueries, subquery);
        list_push(cx->arena, &extraction->results, result);
    }
    const Plan *input = extraction->input;
    bool dependent = column_sets_overlap(plan_outer_references(cx, plan), columns_defined(cx, input->output));
    extraction->input =
        plan_make(cx, &(Plan){PLAN_JOIN, .children = PLANS(input, plan),
                              .join = {scalar ? JOIN_SINGLE : JOIN_MARK, dependent, two_valued ? test : NULL,
                                       two_valued ? NULL : test, .mark = scalar ? NULL : result}});
    return result;
}

/* What holds of an operand if the next one is evaluated too. */
static const Expr *goes_on(Context *cx, const Expr *parent, const Expr *operand)
{
    if (parent->kind == EXPR_COALESCE)
        return expr_is_null(cx, operand);
    return expr_is_not(cx, operand, parent->kind != EXPR_AND);
}

/* CASE, COALESCE, AND and OR evaluate an operand only if those before it left the result open. */
static const Expr *extract_lazily(Context *cx, const Expr *expr, Extraction *extraction)
{
    ExprList outer = extraction->guard, reached = exprs_copy(cx, outer), args = exprs_copy(cx, expr->args);
    bool passes_on = extraction->null_is_false && expr->kind != EXPR_COALESCE;
    for (size_t i = 0; i < args.count; i++) {
        bool is_result = expr->kind == EXPR_CASE && i % 2;
        extraction->null_is_false = passes_on || (expr->kind == EXPR_CASE && !is_result && i + 1 < args.count);
        const Expr *previous = i ? args.items[i - 1] : NULL;
        bool repeatable = previous && !(previous->traits & EXPR_VOLATILE);
        if (repeatable && expr->kind != EXPR_CASE)
            list_push(cx->arena, &reached, goes_on(cx, expr, previous));
        extraction->guard = reached;
        if (repeatable && is_result && must_join(args.items[i]))
            extraction->guard = exprs_concatenate(cx, reached, EXPRS(previous));
        args.items[i] = extract(cx, args.items[i], extraction);
        if (repeatable && is_result)
            list_push(cx->arena, &reached, goes_on(cx, expr, previous));
    }
    extraction->guard = outer;
    extraction->null_is_false = false;
    return expr_with_args(cx, expr, args);
}

static const Expr *extract(Context *cx, const Expr *expr, void *argument)
{
    Extraction *extraction = argument;
    if (!must_join(expr))
        return expr;
    switch (expr->kind) {
    case EXPR_SUBQUERY:
        return is_available(cx, expr, extraction) ? join_subquery(cx, expr, extraction) : expr;
    case EXPR_CASE:
    case EXPR_COALESCE:
    case EXPR_AND:
    case EXPR_OR:
        return extract_lazily(cx, expr, extraction);
    default:
        extraction->null_is_false = false;
        return expr_map_args(cx, expr, extract, argument);
    }
}

/* Terms with no subquery go first, so that the joins see only the rows that they pass. */
static const Plan *rewrite_filter(Context *cx, const Expr *condition, const Plan *child)
{
    ExprList terms = expr_conjuncts(cx, condition), plain = {0};
    FOR_EACH (term, terms)
        if (!must_join(term))
            list_push(cx->arena, &plain, term);
    Extraction extraction = {filter_by(cx, plain, child)};
    FOR_EACH (term, terms) {
        if (must_join(term)) {
            extraction.null_is_false = true;
            const Expr *rewritten = extract(cx, term, &extraction);
            extraction.input = plan_filter(cx, rewritten, extraction.input);
        }
    }
    return extraction.input;
}

static const Plan *join_by_filter(Context *cx, JoinKind kind, const Expr *condition, const Plan *left,
                                  const Plan *right)
{
    right = rewrite_filter(cx, condition, right);
    return plan_make(cx, &(Plan){PLAN_JOIN, .children = PLANS(left, right), .join = {kind, .dependent = true}});
}

/* The left join, and the right rows that have no match. */
static const Plan *rewrite_full_join(Context *cx, const Plan *join)
{
    SharedSides sides = shared_sides(cx, join);
    const Plan *left = sides.left, *right = sides.right;
    ExprList padded = {0};
    FOR_EACH (column, left->output)
        list_push(cx->arena, &padded, expr_alias(cx, expr_null(cx, column->type), column->column.name));
    exprs_append(cx, &padded, right->output);
    const Plan *matched =
        plan_project(cx, join->output, join_by_filter(cx, JOIN_LEFT, join->join.condition, left, right));
    const Plan *unmatched = plan_project(cx, padded, join_by_filter(cx, JOIN_ANTI, join->join.condition, right, left));
    return shared_sides_unite(cx, &sides, PLANS(matched, unmatched));
}

/* A subquery that reads only one side is joined to that side. One that reads both makes the outer join dependent. */
static const Plan *rewrite_outer_join(Context *cx, const Plan *node)
{
    const Plan *sides[] = {plan_child(node), plan_right(node)};
    const Expr *condition = node->join.condition;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        Extraction extraction = {sides[i], columns_defined(cx, sides[!i]->output)};
        condition = extract(cx, condition, &extraction);
        sides[i] = extraction.input;
    }
    if (!must_join(condition))
        return join_with(cx, node, node->join.kind, expr_conjuncts(cx, condition), sides[0], sides[1]);
    if (node->join.kind == JOIN_FULL)
        return rewrite_full_join(cx, plan_join(cx, JOIN_FULL, condition, sides[0], sides[1]));
    bool mirrored = node->join.kind == JOIN_RIGHT;
    return join_by_filter(cx, JOIN_LEFT, condition, sides[mirrored], sides[!mirrored]);
}

static const Plan *rewrite_join(Context *cx, const Plan *node)
{
    if (node->join.kind != JOIN_INNER)
        return rewrite_outer_join(cx, node);
    const Plan *product = join_with(cx, node, JOIN_INNER, (ExprList){0}, plan_child(node), plan_right(node));
    return rewrite_filter(cx, node->join.condition, product);
}

/* The expressions of these nodes have no input, so they read their subqueries' results as outer references. */
static const Plan *rewrite_without_input(Context *cx, const Plan *node)
{
    Extraction extraction = {plan_one_row(cx)};
    node = plan_map_exprs(cx, node, extract, &extraction);
    return plan_make(cx, &(Plan){PLAN_JOIN, .children = PLANS(extraction.input, node), .join.dependent = true});
}

static const Plan *rewrite_with_input(Context *cx, const Plan *node)
{
    /* A join keeps no order, so sorted rows are numbered before it and sorted again after it. */
    const Plan *child = plan_child(node);
    bool sorted = node->kind != PLAN_SORT && plan_is_sorted(child);
    if (sorted)
        child = plan_numbered(cx, child);
    Extraction extraction = {child};
    if (node->kind == PLAN_FILTER)
        extraction.input = rewrite_filter(cx, node->filter.condition, child);
    else
        node = plan_map_exprs(cx, node, extract, &extraction);
    const Plan *input = extraction.input;
    if (sorted)
        input = plan_sort(cx, EXPRS(expr_sort_key(cx, plan_last_column(child), false, false)), input);
    return node->kind == PLAN_FILTER ? input : plan_with_child(cx, node, input);
}

static const Expr *note_subquery(Context *cx, const Expr *expr, void *found)
{
    *(bool *)found |= must_join(expr);
    return expr;
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    bool found = false;
    if (plan_map_exprs(cx, node, note_subquery, &found) && !found)
        return node;
    const Plan *joined;
    if (node->kind == PLAN_JOIN)
        joined = rewrite_join(cx, node);
    else if (node->kind == PLAN_VALUES || node->kind == PLAN_LIMIT)
        joined = rewrite_without_input(cx, node);
    else
        joined = rewrite_with_input(cx, node);
    return project_to(cx, node->output, joined);
}

const Rule subqueries_to_joins = {"SubqueriesToJoins", ANY_KIND, rewrite, .needs = EXPR_HAS_SUBQUERY};
