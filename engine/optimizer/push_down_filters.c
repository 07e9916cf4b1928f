/* Moves each condition as near to the scans as its meaning allows. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/infer_filters.h"
#include "engine/optimizer/push_down.h"
#include "engine/optimizer/rules.h"
#include "engine/optimizer/simplify.h"

/* Nodes in a computed alias, and in a condition that it is copied into. Unbounded, inlining could grow exponentially.
 */
enum { LARGEST_INLINED = 64, LARGEST_GROWN = 256 };

/* A With whose query is being visited: its definition needs only the rows that some reader keeps. */
typedef struct SharedFilters {
    const Plan *with;
    ExprList wanted; /* a condition for each reader, over the definition's output */
    struct SharedFilters *outer;
} SharedFilters;

static const ExprList none;

static const Plan *push_nothing(Context *cx, const Plan *plan, void *walk)
{
    return push_down(cx, walk, plan, none, none);
}

static const Plan *stop_at(Context *cx, const Plan *plan, ExprList terms)
{
    return filter_by(cx, exprs_distinct(cx, terms), plan);
}

static void add_rewritten(Context *cx, ExprList *terms, const Expr *term, ExprList columns, ExprList values)
{
    const Expr *rewritten = expr_substitute(cx, term, columns, values);
    exprs_append(cx, terms, rewritten == term ? EXPRS(term) : condition_terms(cx, expr_simplify(cx, rewritten)));
}

/* Terms that read no `blocked` column pass the node, with `aliases` inlined. */
static const Plan *pass_through(Context *cx, PushDown *walk, const Plan *node, ExprList terms, ExprList later,
                                ColumnSet blocked, ExprList aliases)
{
    ColumnSet computed = {0};
    FOR_EACH (item, terms.count ? aliases : none) {
        if ((item->traits & (EXPR_VOLATILE | EXPR_HAS_SUBQUERY)) || !expr_is_small(item, LARGEST_INLINED))
            column_set_add(cx, &blocked, item->column.id);
        if (expr_unaliased(item)->args.count)
            column_set_add(cx, &computed, item->column.id);
    }
    ExprList below = {0}, above = {0};
    FOR_EACH (term, terms) {
        bool too_large = expr_reads(term, computed) && !expr_is_small(term, LARGEST_GROWN);
        bool stays = too_large || expr_reads(term, blocked);
        if (stays)
            list_push(cx->arena, &above, term);
        const Expr *passing = stays ? infer_from_disjunction(cx, term, blocked) : term;
        if (passing && !too_large)
            add_rewritten(cx, &below, passing, aliases, aliases);
    }
    return stop_at(cx, plan_with_child(cx, node, push_down(cx, walk, plan_child(node), below, later)), above);
}

/* The node's output, but for the columns among `keys`. */
static ColumnSet all_but(Context *cx, const Plan *node, ExprList keys)
{
    ColumnSet others = columns_defined(cx, node->output);
    column_set_remove_all(&others, columns_defined(cx, keys));
    return others;
}

/* Whether the condition may differ for values of these columns that are equal, as 1.0 and 1.00 are. */
static bool tells_equals_apart(const Expr *condition, ColumnSet columns)
{
    ExprKind kind = condition->kind;
    bool compares = kind == EXPR_COMPARE || kind == EXPR_IN || kind == EXPR_IS_NULL;
    if (!compares && kind != EXPR_AND && kind != EXPR_OR && kind != EXPR_NOT)
        return expr_reads(condition, columns);
    stack_check();
    FOR_EACH (arg, condition->args)
        if (arg->kind != EXPR_COLUMN && tells_equals_apart(arg, columns))
            return true;
    return false;
}

/* A node that groups rows by `keys` is passed by the terms that keep or drop whole groups. */
static const Plan *pass_groups(Context *cx, PushDown *walk, const Plan *node, ExprList terms, ExprList keys,
                               ExprList aliases)
{
    ExprList loose_keys = {0}, whole = {0}, splitting = {0};
    FOR_EACH (key, keys)
        if (!equality_is_identity(key))
            list_push(cx->arena, &loose_keys, key);
    ColumnSet loose = columns_defined(cx, loose_keys);
    FOR_EACH (term, terms)
        list_push(cx->arena, tells_equals_apart(term, loose) ? &splitting : &whole, term);
    const Plan *passed = pass_through(cx, walk, node, whole, none, all_but(cx, node, keys), aliases);
    return stop_at(cx, passed, splitting);
}

static const Plan *push_filter(Context *cx, PushDown *walk, const Plan *filter, ExprList terms, ExprList later)
{
    ExprList below = {0}, staying = {0};
    FOR_EACH (term, condition_terms(cx, filter->filter.condition))
        list_push(cx->arena, term->traits & EXPR_VOLATILE ? &staying : &below, term);
    exprs_append(cx, &below, terms);
    return filter_by(cx, staying, push_down(cx, walk, plan_child(filter), below, later));
}

static const Plan *push_union(Context *cx, PushDown *walk, const Plan *node, ExprList terms)
{
    ExprList above = {0}, copied = {0};
    FOR_EACH (term, terms)
        list_push(cx->arena, term->traits & EXPR_HAS_SUBQUERY ? &above : &copied, term);
    PlanList children = {0};
    FOR_EACH (child, node->children) {
        ExprList own = {0};
        FOR_EACH (term, copied)
            add_rewritten(cx, &own, term, node->output, child->output);
        list_push(cx->arena, &children, push_down(cx, walk, child, own, none));
    }
    return stop_at(cx, plan_with_children(cx, node, children), above);
}

static void note_reader(Context *cx, PushDown *walk, const Plan *reader, ExprList terms)
{
    SharedFilters *shared = walk->definitions;
    while (shared && shared->with->shared.id != reader->shared.id)
        shared = shared->outer;
    if (!shared)
        return;
    ExprList defined = {0}, own = {0};
    for (size_t i = 0; i < reader->output.count; i++)
        list_push(cx->arena, &defined, plan_child(shared->with)->output.items[reader->shared.columns[i]]);
    ColumnSet columns = columns_defined(cx, reader->output);
    FOR_EACH (term, terms)
        if (!(term->traits & (EXPR_FALLIBLE | EXPR_HAS_SUBQUERY)) && column_set_within(columns_used(cx, term), columns))
            list_push(cx->arena, &own, expr_substitute(cx, term, reader->output, defined));
    list_push(cx->arena, &shared->wanted, expr_and(cx, own));
}

static const Plan *push_with(Context *cx, PushDown *walk, const Plan *with, ExprList terms, ExprList later)
{
    SharedFilters shared = {with, .outer = walk->definitions};
    walk->definitions = &shared;
    const Plan *query = push_down(cx, walk, plan_right(with), terms, later), *definition = plan_child(with);
    walk->definitions = shared.outer;
    bool filters = !with->shared.materialized && !(definition->traits & EXPR_VOLATILE);
    ExprList wanted = filters ? condition_terms(cx, simplify_connective(cx, EXPR_OR, shared.wanted)) : none;
    return plan_with_children(cx, with, PLANS(push_down(cx, walk, definition, wanted, none), query));
}

const Plan *push_down(Context *cx, PushDown *walk, const Plan *plan, ExprList terms, ExprList later)
{
    stack_check();
    FOR_EACH (term, terms)
        if (term->kind == EXPR_LITERAL)
            return plan_empty(cx, plan->output);
    plan = plan_map_subqueries(cx, plan, push_nothing, walk);
    switch (plan->kind) {
    case PLAN_FILTER:
        return push_filter(cx, walk, plan, terms, later);
    case PLAN_JOIN:
        return push_down_join(cx, walk, plan, terms, later);
    case PLAN_PROJECT:
        return pass_through(cx, walk, plan, terms, later, (ColumnSet){0}, plan->project.list);
    case PLAN_SORT:
        return pass_through(cx, walk, plan, terms, later, (ColumnSet){0}, none);
    case PLAN_GENERATE:
        return pass_through(cx, walk, plan, terms, later, all_but(cx, plan, plan_child(plan)->output), none);
    case PLAN_WINDOW:
        return pass_groups(cx, walk, plan, terms, plan->window.partition, none);
    case PLAN_DISTINCT_ON:
        return pass_groups(cx, walk, plan, terms, plan->distinct_on.keys, none);
    case PLAN_AGGREGATE:
        if (!plan->aggregate.keys.count)
            break; /* it has a row even when its input has none */
        return pass_groups(cx, walk, plan, terms, plan->aggregate.keys, plan->aggregate.keys);
    case PLAN_SET_OPERATION:
        return push_union(cx, walk, plan, terms);
    case PLAN_WITH:
        return push_with(cx, walk, plan, terms, later);
    case PLAN_SHARED:
        note_reader(cx, walk, plan, terms);
        break;
    default:
        break;
    }
    return stop_at(cx, plan_map_children(cx, plan, push_nothing, walk), terms);
}

static const Plan *rewrite(Context *cx, const Plan *plan, void *estimator)
{
    return push_nothing(cx, plan, &(PushDown){estimator});
}

const Rule push_down_filters = {"PushDownFilters", KIND(PLAN_FILTER) | KIND(PLAN_JOIN), rewrite, .whole = true};
