/* Improves a join tree under a truer cost than dynamic programming can use. At run time each build side's keys filter
 * the scans on the probe side, so what a subtree costs depends on the joins above it. The tree is rotated at one node
 * at a time while that lowers the cost. */
#include "engine/optimizer/join_graph.h"
#include <math.h>

/* For each row that really gets there. */
static const double build_cost = 3, probe_cost = 1, output_cost = 0.5;
static const double least_gain = 1.1, cost_of_a_trial = 500;

enum { MOST_CLASSES = 32 };

/* For each class, the fraction of its values that the joins above let through. */
typedef struct Passing {
    double of_class[MOST_CLASSES];
} Passing;

static double rows_passing(const JoinGraph *graph, const JoinTree *tree, const Passing *passing)
{
    double rows = tree->rows;
    for (size_t i = 0; i < graph->classes.count; i++)
        if (graph->classes.items[i].leaves & tree->leaves)
            rows *= passing->of_class[i];
    return fmax(rows, 1);
}

/* How many values of the member are left in a tree, of which `rows` rows pass. */
static double values_left(const KeyMember *member, const JoinTree *tree, double rows)
{
    for (; tree->left; tree = tree->left->leaves & leaf_bit(member->leaf) ? tree->left : tree->right)
        rows = fmin(rows, tree->rows);
    return estimate_thinned(member->estimate.distinct, tree->rows, rows);
}

static double fraction_matched(const KeyClass *class, const JoinTree *build, double build_rows, const JoinTree *probe)
{
    const KeyMember *probing = key_class_member(class, probe->leaves), *built = key_class_member(class, build->leaves);
    double values = INFINITY;
    FOR_EACH (member, class->members)
        if (build->leaves & leaf_bit(member.leaf))
            values = fmin(values, values_left(&member, build, build_rows));
    return values * estimate_key_selectivity(&(KeyPair){&probing->estimate, &built->estimate}, 1);
}

static double cost_of(const JoinGraph *graph, const JoinTree *tree, const Passing *passing)
{
    double rows = rows_passing(graph, tree, passing);
    if (!tree->left)
        return rows * graph->leaves.items[first_leaf(tree->leaves)].row_cost;
    const JoinLeaf *attached = join_tree_attached(graph, tree->right);
    double cost = rows * output_cost;
    if (attached) {
        double left = rows_passing(graph, tree->left, passing), right = attached->rows;
        bool builds_left = tree->left->rows < right;
        right = builds_left ? fmin(right, left * attached->partners) : right;
        cost += builds_left ? left * build_cost + right * probe_cost : right * build_cost + left * probe_cost;
        return cost + right * attached->row_cost + cost_of(graph, tree->left, passing);
    }

    const JoinTree *probe = tree->left, *build = tree->right;
    double build_rows = rows_passing(graph, build, passing), probes_each = build_rows;
    Passing below = *passing;
    for (size_t i = 0; i < graph->classes.count; i++) {
        const KeyClass *class = &graph->classes.items[i];
        if ((class->leaves & build->leaves) && (class->leaves & probe->leaves)) {
            below.of_class[i] = fmin(below.of_class[i], fraction_matched(class, build, build_rows, probe));
            probes_each = 1;
        }
    }
    cost += build_rows * build_cost + rows_passing(graph, probe, &below) * probes_each * probe_cost;
    return cost + cost_of(graph, build, passing) + cost_of(graph, probe, &below);
}

/* NULL if they cannot be joined. The rows are worked out unless `like`, a tree of the same leaves, has them. */
static const JoinTree *join_of(Context *cx, const JoinGraph *graph, const JoinTree *a, const JoinTree *b,
                               const JoinTree *like)
{
    if (!a || !b || !(a->neighbours & b->leaves) || !join_trees_orient(graph, &a, &b))
        return NULL;
    JoinTree tree = join_trees(a, b, like ? like->rows : join_graph_rows(graph, a, b));
    return arena_copy(cx->arena, &tree, sizeof(tree));
}

/* Each join has four rotations: (a b) c becomes (a c) b or (b c) a, with either child as (a b).
 * Counts `skipped` of them off, and returns the tree with the next one made, or NULL. */
static const JoinTree *rotated(Context *cx, const JoinGraph *graph, const JoinTree *tree, ptrdiff_t *skipped)
{
    enum { ROTATIONS = 4 };
    if (!tree->left || *skipped < 0)
        return NULL;
    ptrdiff_t rotation = *skipped;
    *skipped -= ROTATIONS;
    if (rotation < ROTATIONS) {
        const JoinTree *pair = rotation & 1 ? tree->right : tree->left,
                       *other = rotation & 1 ? tree->left : tree->right;
        const JoinTree *kept = rotation & 2 ? pair->right : pair->left,
                       *moved = rotation & 2 ? pair->left : pair->right;
        return join_of(cx, graph, join_of(cx, graph, kept, other, NULL), moved, tree);
    }
    const JoinTree *left = rotated(cx, graph, tree->left, skipped);
    return left ? join_of(cx, graph, left, tree->right, tree)
                : join_of(cx, graph, tree->left, rotated(cx, graph, tree->right, skipped), tree);
}

const JoinTree *join_graph_refine(Context *cx, const JoinGraph *graph, const JoinTree *tree)
{
    if (graph->classes.count > MOST_CLASSES || graph->leaves.count < 3)
        return tree;
    Passing everything;
    for (size_t i = 0; i < MOST_CLASSES; i++)
        everything.of_class[i] = 1;
    double cost = cost_of(graph, tree, &everything), spent = 0;
    for (const JoinTree *start = NULL; tree != start;) {
        start = tree;
        double target = cost / least_gain;
        for (ptrdiff_t next = 0; spent < cost / 20; next++) {
            ptrdiff_t skipped = next;
            const JoinTree *trial = rotated(cx, graph, start, &skipped);
            if (skipped >= 0)
                break;
            double trial_cost = trial ? cost_of(graph, trial, &everything) : INFINITY;
            spent += trial ? cost_of_a_trial : 0;
            if (trial_cost < fmin(target, cost)) {
                tree = trial;
                cost = trial_cost;
            }
        }
    }
    return tree;
}
