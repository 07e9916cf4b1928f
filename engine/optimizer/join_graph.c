#include "engine/optimizer/join_graph.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include <math.h>

typedef struct Gathering {
    Estimator *estimator;
    JoinGraph *graph;
    PlanRewrite prepare;
    void *argument;
    LIST(ColumnSet) columns; /* that each leaf supplies */
    ExprList terms;
    size_t promised; /* leaves so far, and one for each subtree that is yet to be visited */
} Gathering;

bool join_graph_takes(const Plan *plan)
{
    if (plan->kind == PLAN_FILTER)
        plan = plan_child(plan);
    if (plan->kind != PLAN_JOIN || plan->join.dependent)
        return false;
    JoinKind kind = plan->join.kind;
    if (kind == JOIN_INNER)
        return true;
    return kind != JOIN_RIGHT && kind != JOIN_FULL && kind != JOIN_SINGLE && !(plan_own_traits(plan) & EXPR_VOLATILE);
}

/* A filter on a group key goes on down to the rows that are grouped. */
static double row_cost(Estimator *estimator, const Plan *plan)
{
    double rows = estimate_rows(estimator, plan);
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER)
        plan = plan_child(plan);
    return plan->kind == PLAN_AGGREGATE ? 2 * estimate_rows(estimator, plan_child(plan)) / rows : 0;
}

static JoinLeaf *add_leaf(Context *cx, Gathering *gathering, const Plan *plan)
{
    plan = gathering->prepare(cx, plan, gathering->argument);
    Estimator *estimator = gathering->estimator;
    list_push(cx->arena, &gathering->graph->leaves,
              (JoinLeaf){plan, estimate_rows(estimator, plan), row_cost(estimator, plan)});
    list_push(cx->arena, &gathering->columns, columns_defined(cx, plan->output));
    return &gathering->graph->leaves.items[gathering->graph->leaves.count - 1];
}

/* The leaves that must be joined before the expression can be evaluated. */
static LeafSet leaves_read(Context *cx, const Gathering *gathering, const Expr *expr)
{
    ColumnSet used = columns_used(cx, expr);
    LeafSet leaves = 0;
    for (size_t i = 0; i < gathering->columns.count; i++)
        if (column_sets_overlap(used, gathering->columns.items[i]))
            leaves |= leaf_bit(i) | gathering->graph->leaves.items[i].needs;
    return leaves;
}

static LeafSet gather(Context *cx, Gathering *gathering, const Plan *plan)
{
    JoinGraph *graph = gathering->graph;
    if (!join_graph_takes(plan) || gathering->promised == MOST_LEAVES) {
        add_leaf(cx, gathering, plan);
        return leaf_bit(graph->leaves.count - 1);
    }
    stack_check();
    plan = plan_map_subqueries(cx, plan, gathering->prepare, gathering->argument);
    gathering->promised += plan->kind == PLAN_JOIN;
    LeafSet left = gather(cx, gathering, plan_child(plan));
    if (plan->kind == PLAN_FILTER) {
        exprs_append(cx, &gathering->terms, expr_conjuncts(cx, plan->filter.condition));
        return left;
    }
    if (plan->join.kind == JOIN_INNER) {
        LeafSet right = gather(cx, gathering, plan_right(plan));
        exprs_append(cx, &gathering->terms, expr_conjuncts(cx, plan->join.condition));
        return left | right;
    }
    LeafSet needs = leaves_read(cx, gathering, plan->join.condition) | leaves_read(cx, gathering, plan->join.test);
    JoinLeaf *leaf = add_leaf(cx, gathering, plan_right(plan));
    leaf->attachment = plan;
    leaf->needs = needs ? needs : left;
    double rows_in = estimate_rows(gathering->estimator, plan_child(plan));
    leaf->growth = estimate_rows(gathering->estimator, plan) / rows_in;
    leaf->partners = estimate_pairs(gathering->estimator, plan) / rows_in;
    if (plan->join.mark)
        column_set_add(cx, &gathering->columns.items[graph->leaves.count - 1], plan->join.mark->column.id);
    return left | leaf_bit(graph->leaves.count - 1);
}

static bool is_one_leaf(LeafSet leaves)
{
    return leaves && !(leaves & (leaves - 1));
}

static void connect(JoinGraph *graph, LeafSet a, LeafSet b)
{
    for (LeafSet rest = a | b; rest; rest &= rest - 1) {
        size_t leaf = first_leaf(rest);
        graph->leaves.items[leaf].neighbours |=
            ((a & leaf_bit(leaf) ? b : 0) | (b & leaf_bit(leaf) ? a : 0)) & ~leaf_bit(leaf);
    }
}

static void add_member(Context *cx, KeyClass *class, KeyMember member)
{
    list_push(cx->arena, &class->members, member);
    KeyMember *members = class->members.items;
    size_t at = class->members.count - 1;
    for (; at && members[at - 1].estimate.source_rows < member.estimate.source_rows; at--)
        members[at] = members[at - 1];
    members[at] = member;
    class->leaves |= leaf_bit(member.leaf);
}

static size_t class_of(Context *cx, Gathering *gathering, const Expr *expr, size_t leaf)
{
    JoinGraph *graph = gathering->graph;
    for (size_t i = 0; i < graph->classes.count; i++)
        for (size_t j = 0; j < graph->classes.items[i].members.count; j++)
            if (expr_equal(graph->classes.items[i].members.items[j].expr, expr))
                return i;
    KeyClass class = {0};
    add_member(
        cx, &class,
        (KeyMember){expr, leaf, estimate_column(gathering->estimator, PLANS(graph->leaves.items[leaf].plan), expr)});
    list_push(cx->arena, &graph->classes, class);
    return graph->classes.count - 1;
}

static bool add_equality(Context *cx, Gathering *gathering, const Expr *term)
{
    if (!expr_is_comparison(term, COMPARE_EQ))
        return false;
    LeafSet a = leaves_read(cx, gathering, term->args.items[0]), b = leaves_read(cx, gathering, term->args.items[1]);
    if (!is_one_leaf(a) || !is_one_leaf(b) || a == b)
        return false;
    JoinGraph *graph = gathering->graph;
    size_t into = class_of(cx, gathering, term->args.items[0], first_leaf(a));
    size_t from = class_of(cx, gathering, term->args.items[1], first_leaf(b));
    if (from != into) {
        FOR_EACH (member, graph->classes.items[from].members)
            add_member(cx, &graph->classes.items[into], member);
        graph->classes.items[from] = graph->classes.items[--graph->classes.count];
    }
    return true;
}

const KeyMember *key_class_member(const KeyClass *class, LeafSet leaves)
{
    const KeyMember *member = class->members.items;
    while (!(leaves & leaf_bit(member->leaf)))
        member++;
    return member;
}

/* A join compares one member from each side, so two members in one leaf must be compared there. */
static void finish_class(Context *cx, JoinGraph *graph, const KeyClass *class)
{
    connect(graph, class->leaves, class->leaves);
    FOR_EACH (member, class->members) {
        const Expr *first = key_class_member(class, leaf_bit(member.leaf))->expr;
        JoinLeaf *leaf = &graph->leaves.items[member.leaf];
        if (first != member.expr)
            leaf->plan = plan_filter(cx, expr_compare(cx, COMPARE_EQ, first, member.expr), leaf->plan);
    }
}

static void add_term(Context *cx, Gathering *gathering, const Expr *term)
{
    JoinGraph *graph = gathering->graph;
    LeafSet leaves = leaves_read(cx, gathering, term);
    if (!leaves || (term->traits & EXPR_VOLATILE)) {
        list_push(cx->arena, &graph->last, term);
    } else if (is_one_leaf(leaves)) {
        JoinLeaf *leaf = &graph->leaves.items[first_leaf(leaves)];
        leaf->plan = plan_filter(cx, term, leaf->plan);
    } else if (!add_equality(cx, gathering, term)) {
        PlanList inputs = {0};
        for (LeafSet rest = leaves; rest; rest &= rest - 1)
            list_push(cx->arena, &inputs, graph->leaves.items[first_leaf(rest)].plan);
        list_push(cx->arena, &graph->predicates,
                  (JoinPredicate){term, leaves, estimate_selectivity(gathering->estimator, inputs, term)});
        connect(graph, leaves, leaves);
    }
}

JoinGraph *join_graph_of(Context *cx, Estimator *estimator, const Plan *plan, PlanRewrite prepare, void *argument)
{
    JoinGraph *graph = NEW(cx->arena, JoinGraph);
    Gathering gathering = {estimator, graph, prepare, argument, .promised = 1};
    gather(cx, &gathering, plan);
    FOR_EACH (term, gathering.terms)
        add_term(cx, &gathering, term);
    for (size_t i = 0; i < graph->classes.count; i++)
        finish_class(cx, graph, &graph->classes.items[i]);
    for (size_t i = 0; i < graph->leaves.count; i++)
        connect(graph, leaf_bit(i), graph->leaves.items[i].needs);
    graph->scratch = NEW_ARRAY(cx->arena, KeyPair, graph->classes.count);
    return graph;
}

const JoinLeaf *join_tree_attached(const JoinGraph *graph, const JoinTree *tree)
{
    const JoinLeaf *leaf = tree->left ? NULL : &graph->leaves.items[first_leaf(tree->leaves)];
    return leaf && leaf->attachment ? leaf : NULL;
}

static bool class_links(const KeyClass *class, const JoinTree *left, const JoinTree *right)
{
    return (class->leaves & left->leaves) && (class->leaves & right->leaves);
}

static bool predicate_links(const JoinPredicate *predicate, const JoinTree *left, const JoinTree *right)
{
    return leaves_within(predicate->leaves, left->leaves | right->leaves) && (predicate->leaves & left->leaves) &&
           (predicate->leaves & right->leaves);
}

double join_graph_rows(const JoinGraph *graph, const JoinTree *left, const JoinTree *right)
{
    size_t keys = 0;
    for (size_t i = 0; i < graph->classes.count; i++) {
        const KeyClass *class = &graph->classes.items[i];
        if (class_links(class, left, right))
            graph->scratch[keys++] = (KeyPair){&key_class_member(class, left->leaves)->estimate,
                                               &key_class_member(class, right->leaves)->estimate};
    }
    const JoinLeaf *attached = join_tree_attached(graph, right);
    double rows =
        left->rows * (attached ? attached->growth : right->rows * estimate_key_selectivity(graph->scratch, keys));
    for (size_t i = 0; i < graph->predicates.count; i++)
        if (predicate_links(&graph->predicates.items[i], left, right))
            rows *= graph->predicates.items[i].selectivity;
    return fmin(fmax(rows, 1), 1e100);
}

static const Plan *plan_of_tree(Context *cx, const JoinGraph *graph, const JoinTree *tree)
{
    if (!tree->left)
        return graph->leaves.items[first_leaf(tree->leaves)].plan;
    const JoinTree *left = tree->left, *right = tree->right;
    ExprList terms = {0};
    FOR_EACH (class, graph->classes)
        if (class_links(&class, left, right))
            list_push(cx->arena, &terms,
                      expr_compare(cx, COMPARE_EQ, key_class_member(&class, left->leaves)->expr,
                                   key_class_member(&class, right->leaves)->expr));
    FOR_EACH (predicate, graph->predicates)
        if (predicate_links(&predicate, left, right))
            list_push(cx->arena, &terms, predicate.term);
    const Plan *sides[] = {plan_of_tree(cx, graph, left), plan_of_tree(cx, graph, right)};
    const JoinLeaf *attached = join_tree_attached(graph, right);
    if (attached)
        return filter_by(cx, terms, plan_with_children(cx, attached->attachment, PLANS(sides[0], sides[1])));
    return plan_join(cx, JOIN_INNER, condition_of(cx, terms), sides[0], sides[1]);
}

const Plan *join_graph_plan(Context *cx, const JoinGraph *graph, const JoinTree *tree)
{
    return filter_by(cx, graph->last, plan_of_tree(cx, graph, tree));
}
