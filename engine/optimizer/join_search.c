/* Finds a cheap order for a join graph: by dynamic programming over its connected pairs of subgraphs (Moerkotte and
 * Neumann, 2006) while that takes little time beside the query itself, and greedily otherwise. */
#include "engine/base/hash.h"
#include "engine/optimizer/join_graph.h"
#include <math.h>

/* For each row, relative to a row of output. Probing is cheap because the build side's keys filter the probe side. */
static const double build_cost = 2, probe_cost = 0.25;

enum { MOST_EXACT_LEAVES = 24, FEWEST_STEPS = 256, MOST_STEPS = 1 << 17, ROWS_FOR_A_STEP = 400 };

typedef struct Search {
    Context *cx;
    const JoinGraph *graph;
    JoinTree **table; /* the best tree for each set of leaves, by open addressing */
    size_t mask, steps_left;
} Search;

static JoinTree *leaf_tree(Context *cx, const JoinGraph *graph, size_t leaf)
{
    const JoinLeaf *own = &graph->leaves.items[leaf];
    return MAKE(cx->arena, JoinTree, leaf_bit(leaf), own->neighbours, .rows = own->rows);
}

bool join_trees_orient(const JoinGraph *graph, const JoinTree **left, const JoinTree **right)
{
    const JoinLeaf *a = join_tree_attached(graph, *left), *b = join_tree_attached(graph, *right);
    if (a || (!b && (*left)->rows < (*right)->rows)) {
        const JoinTree *swapped = *left;
        *left = *right;
        *right = swapped;
    }
    return (!a && !b) || (!(a && b) && leaves_within((a ? a : b)->needs, (*left)->leaves));
}

JoinTree join_trees(const JoinTree *left, const JoinTree *right, double rows)
{
    double work = rows + build_cost * fmin(left->rows, right->rows) + probe_cost * fmax(left->rows, right->rows);
    LeafSet leaves = left->leaves | right->leaves;
    return (JoinTree){
        leaves, (left->neighbours | right->neighbours) & ~leaves, left, right, rows, left->cost + right->cost + work};
}

/* Remote leaves are joined to each other first, so that Spark can do it. Nothing is known of their values, so each
 * takes the first written that it connects to, as in Spark. Returns how many trees that leaves. */
static size_t join_remote_leaves(Context *cx, const JoinGraph *graph, const JoinTree **trees, size_t count)
{
    LeafSet remote = 0;
    for (size_t i = 0; i < count; i++)
        remote |= plan_scans_only_remote(cx, graph->leaves.items[i].plan) ? leaf_bit(i) : 0;
    for (size_t i = 0; remote && i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            const JoinTree *left = trees[i], *right = trees[j];
            if (!leaves_within(left->leaves | right->leaves, remote) || !(left->neighbours & right->leaves) ||
                !join_trees_orient(graph, &left, &right))
                continue;
            JoinTree joined = join_trees(left, right, join_graph_rows(graph, left, right));
            trees[i] = arena_copy(cx->arena, &joined, sizeof(joined));
            memmove(trees + j, trees + j + 1, (--count - j) * sizeof(*trees));
            j = i;
        }
    }
    return count;
}

/* Repeatedly joins the two trees with the smallest result, and unconnected ones only when there are no others. */
static const JoinTree *search_greedily(Context *cx, const JoinGraph *graph, const JoinTree **trees, size_t count)
{
    for (bool connected = true; count > 1;) {
        JoinTree best = {0};
        size_t first = 0, second = 0;
        for (size_t i = 0; i < count; i++) {
            for (size_t j = i + 1; j < count; j++) {
                const JoinTree *left = trees[i], *right = trees[j];
                if ((connected && !(left->neighbours & right->leaves)) || !join_trees_orient(graph, &left, &right))
                    continue;
                JoinTree candidate = join_trees(left, right, join_graph_rows(graph, left, right));
                if (!best.leaves || candidate.rows < best.rows) {
                    best = candidate;
                    first = i;
                    second = j;
                }
            }
        }
        connected = best.leaves != 0;
        if (connected) {
            trees[first] = arena_copy(cx->arena, &best, sizeof(best));
            trees[second] = trees[--count];
        }
    }
    return trees[0];
}

static JoinTree **slot_of(const Search *search, uint64_t leaves)
{
    size_t slot = hash_int(leaves) & search->mask;
    while (search->table[slot] && search->table[slot]->leaves != leaves)
        slot = (slot + 1) & search->mask;
    return &search->table[slot];
}

static uint64_t neighbours_of(const Search *search, uint64_t leaves)
{
    uint64_t neighbours = 0;
    for (; leaves; leaves &= leaves - 1)
        neighbours |= (uint64_t)search->graph->leaves.items[__builtin_ctzll(leaves)].neighbours;
    return neighbours;
}

static void consider(Search *search, const JoinTree *left, const JoinTree *right)
{
    if (!right || !join_trees_orient(search->graph, &left, &right))
        return;
    JoinTree **slot = slot_of(search, (uint64_t)(left->leaves | right->leaves));
    JoinTree candidate = join_trees(left, right, *slot ? (*slot)->rows : join_graph_rows(search->graph, left, right));
    if (!*slot)
        *slot = arena_copy(search->cx->arena, &candidate, sizeof(candidate));
    else if (candidate.cost < (*slot)->cost)
        **slot = candidate;
}

static void visit(Search *search, const JoinTree *partner, uint64_t leaves);

/* Visits each connected superset of `leaves` that has none of the `excluded`. */
static void grow(Search *search, const JoinTree *partner, uint64_t leaves, uint64_t excluded)
{
    uint64_t frontier = neighbours_of(search, leaves) & ~excluded & ~leaves;
    for (uint64_t more = frontier & -frontier; more && search->steps_left; more = (more - frontier) & frontier)
        visit(search, partner, leaves | more);
    for (uint64_t more = frontier & -frontier; more && search->steps_left; more = (more - frontier) & frontier)
        grow(search, partner, leaves | more, excluded | frontier);
}

/* Joins the leaves to the partner; or with none, to each connected set of later leaves beside them. */
static void visit(Search *search, const JoinTree *partner, uint64_t leaves)
{
    if (!search->steps_left || !--search->steps_left)
        return;
    const JoinTree *tree = *slot_of(search, leaves);
    if (partner) {
        consider(search, partner, tree);
        return;
    }
    uint64_t excluded = leaves | ((leaves & -leaves) - 1), frontier = tree ? (uint64_t)tree->neighbours & ~excluded : 0;
    while (frontier) {
        uint64_t start = (uint64_t)1 << (63 - __builtin_clzll(frontier));
        visit(search, tree, start);
        grow(search, tree, start, excluded | frontier);
        frontier &= ~start;
    }
}

/* NULL if the graph is not connected, or the steps run out. */
static const JoinTree *search_exactly(Context *cx, const JoinGraph *graph, size_t steps)
{
    size_t count = graph->leaves.count, slots = (size_t)2 << MIN(count, bit_length(steps + count));
    Search search = {cx, graph, NEW_ARRAY(cx->arena, JoinTree *, slots), slots - 1, steps};
    for (size_t i = 0; i < count; i++)
        *slot_of(&search, (uint64_t)1 << i) = leaf_tree(cx, graph, i);
    for (size_t i = count; i--;) {
        uint64_t start = (uint64_t)1 << i;
        visit(&search, NULL, start);
        grow(&search, NULL, start, start - 1);
    }
    return search.steps_left ? *slot_of(&search, ((uint64_t)1 << count) - 1) : NULL;
}

const JoinTree *join_graph_search(Context *cx, const JoinGraph *graph)
{
    size_t leaves = graph->leaves.count;
    const JoinTree **trees = NEW_ARRAY(cx->arena, const JoinTree *, leaves);
    for (size_t i = 0; i < leaves; i++)
        trees[i] = leaf_tree(cx, graph, i);
    size_t count = join_remote_leaves(cx, graph, trees, leaves);
    const JoinTree *greedy = search_greedily(cx, graph, trees, count);
    if (count < leaves || leaves <= 2)
        return greedy;
    size_t steps = (size_t)fmin(MOST_STEPS, FEWEST_STEPS + greedy->cost / ROWS_FOR_A_STEP);
    const JoinTree *exact = leaves <= MOST_EXACT_LEAVES ? search_exactly(cx, graph, steps) : NULL;
    return join_graph_refine(cx, graph, exact ? exact : greedy);
}
