/* A tree of joins taken apart, so that it can be put together in another order. */
#pragma once
#include "engine/optimizer/statistics.h"

typedef UInt128 LeafSet;
enum { MOST_LEAVES = 128 };

static inline LeafSet leaf_bit(size_t leaf)
{
    return (LeafSet)1 << leaf;
}

static inline size_t first_leaf(LeafSet set)
{
    return (uint64_t)set ? (size_t)__builtin_ctzll((uint64_t)set) : 64 + (size_t)__builtin_ctzll((uint64_t)(set >> 64));
}

static inline bool leaves_within(LeafSet inner, LeafSet outer)
{
    return !(inner & ~outer);
}

/* An input. The right side of a left, semi, anti or mark join is "attached": it joins as it did, and to any part of
 * the tree that holds the leaves it `needs`. */
typedef struct JoinLeaf {
    const Plan *plan;
    double rows, row_cost; /* the work that is saved for each row that is filtered out early */
    LeafSet neighbours;
    const Plan *attachment; /* that join, or NULL */
    LeafSet needs;
    double growth, partners; /* of an attached leaf, for each row in: rows out, and rows of its own with that key */
} JoinLeaf;

typedef struct KeyMember {
    const Expr *expr;
    size_t leaf;
    ColumnEstimate estimate;
} KeyMember;

/* Expressions, each over one leaf, that are all equal. Those from the largest tables come first. */
typedef struct KeyClass {
    LIST(KeyMember) members;
    LeafSet leaves;
} KeyClass;

typedef struct JoinPredicate {
    const Expr *term;
    LeafSet leaves;
    double selectivity;
} JoinPredicate;

typedef struct JoinGraph {
    LIST(JoinLeaf) leaves;
    LIST(KeyClass) classes;
    LIST(JoinPredicate) predicates;
    ExprList last;    /* terms for the finished tree: volatile ones, and those that read no leaf */
    KeyPair *scratch; /* room for a pair from each class */
} JoinGraph;

/* Some of the leaves, joined in a particular way. */
typedef struct JoinTree {
    LeafSet leaves, neighbours;
    const struct JoinTree *left, *right; /* NULL for a leaf */
    double rows, cost;
} JoinTree;

/* Whether the node is a join that may move, or a filter on one. */
bool join_graph_takes(const Plan *plan);
/* Each leaf's plan is first passed through `prepare`. */
JoinGraph *join_graph_of(Context *cx, Estimator *estimator, const Plan *plan, PlanRewrite prepare, void *argument);
/* The attached leaf that the tree consists of, or NULL. */
const JoinLeaf *join_tree_attached(const JoinGraph *graph, const JoinTree *tree);
/* The rows of the join of two trees, of which only the right may be an attached leaf. */
double join_graph_rows(const JoinGraph *graph, const JoinTree *left, const JoinTree *right);
/* The member by which these leaves join. */
const KeyMember *key_class_member(const KeyClass *class, LeafSet leaves);

/* Puts an attached leaf, or else the smaller side, on the right. False if the two cannot be joined yet. */
bool join_trees_orient(const JoinGraph *graph, const JoinTree **left, const JoinTree **right);
JoinTree join_trees(const JoinTree *left, const JoinTree *right, double rows);
/* The cheapest tree found over all the leaves. */
const JoinTree *join_graph_search(Context *cx, const JoinGraph *graph);
const JoinTree *join_graph_refine(Context *cx, const JoinGraph *graph, const JoinTree *tree);
const Plan *join_graph_plan(Context *cx, const JoinGraph *graph, const JoinTree *tree);
