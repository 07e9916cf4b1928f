/* A treap whose priorities are hashes of the keys, so that its shape depends only on the keys in it. */
#include "engine/storage/tree.h"
#include "engine/base/hash.h"

struct Tree {
    Shared shared;
    TreeKey key;
    const void *value;
    const Tree *left, *right;
    const void *_Atomic memo;
};

static UInt128 rank_of(TreeKey key)
{
    return (UInt128)key.major << 64 | key.minor;
}

/* Whether `a` belongs nearer the root than `b`. */
static bool outranks(TreeKey a, TreeKey b)
{
    uint64_t first = hash_int(hash_combine(a.major, a.minor)), second = hash_int(hash_combine(b.major, b.minor));
    return first != second ? first > second : rank_of(a) > rank_of(b);
}

static void destroy(Shared *object)
{
    Tree *node = (Tree *)object;
    shared_release(node->memo);
    shared_release(node->value);
    shared_release(node->left);
    shared_release(node->right);
    shared_free(object);
}

static const Tree *node_make(Arena *holder, TreeKey key, const void *value, const Tree *left, const Tree *right)
{
    Tree *node = shared_create(holder, sizeof(Tree), destroy);
    node->key = key;
    node->value = shared_retain(value);
    node->left = shared_retain(left);
    node->right = shared_retain(right);
    return node;
}

static const Tree *with_children(Arena *holder, const Tree *node, const Tree *left, const Tree *right)
{
    if (left == node->left && right == node->right)
        return node;
    return node_make(holder, node->key, node->value, left, right);
}

const void *tree_get(const Tree *tree, TreeKey key)
{
    UInt128 wanted = rank_of(key);
    while (tree && rank_of(tree->key) != wanted)
        tree = wanted < rank_of(tree->key) ? tree->left : tree->right;
    return tree ? tree->value : NULL;
}

const void *tree_any_under(const Tree *tree, uint64_t major)
{
    while (tree && tree->key.major != major)
        tree = major < tree->key.major ? tree->left : tree->right;
    return tree ? tree->value : NULL;
}

const void *tree_memo(const Tree *tree)
{
    return tree ? tree->memo : NULL;
}

void tree_keep_memo(const Tree *tree, const void *memo)
{
    const void *none = NULL;
    if (tree && atomic_compare_exchange_strong(&((Tree *)tree)->memo, &none, memo))
        shared_retain(memo);
}

/* The keys below and above one that the tree does not have. */
static void split(Arena *holder, const Tree *tree, TreeKey key, const Tree **below, const Tree **above)
{
    if (!tree) {
        *below = *above = NULL;
    } else if (rank_of(key) < rank_of(tree->key)) {
        split(holder, tree->left, key, below, above);
        *above = with_children(holder, tree, *above, tree->right);
    } else {
        split(holder, tree->right, key, below, above);
        *below = with_children(holder, tree, tree->left, *below);
    }
}

static const Tree *join(Arena *holder, const Tree *below, const Tree *above)
{
    if (!below || !above)
        return below ? below : above;
    if (outranks(below->key, above->key))
        return with_children(holder, below, below->left, join(holder, below->right, above));
    return with_children(holder, above, join(holder, below, above->left), above->right);
}

const Tree *tree_put(Arena *holder, const Tree *tree, TreeKey key, const void *value)
{
    if (!tree || outranks(key, tree->key)) {
        if (!value)
            return tree;
        const Tree *below, *above;
        split(holder, tree, key, &below, &above);
        return node_make(holder, key, value, below, above);
    }
    if (rank_of(key) < rank_of(tree->key))
        return with_children(holder, tree, tree_put(holder, tree->left, key, value), tree->right);
    if (rank_of(key) > rank_of(tree->key))
        return with_children(holder, tree, tree->left, tree_put(holder, tree->right, key, value));
    return value ? node_make(holder, key, value, tree->left, tree->right) : join(holder, tree->left, tree->right);
}

/* The highest node with a key in low..high. */
static const Tree *top_within(const Tree *tree, UInt128 low, UInt128 high)
{
    while (tree && (rank_of(tree->key) < low || rank_of(tree->key) > high))
        tree = rank_of(tree->key) < low ? tree->right : tree->left;
    return tree;
}

static void compare(Arena *arena, const Tree *before, const Tree *after, UInt128 low, UInt128 high, TreeChanges *out)
{
    before = top_within(before, low, high);
    after = top_within(after, low, high);
    if (before == after)
        return;
    TreeChange change = {!after || (before && outranks(before->key, after->key)) ? before->key : after->key};
    UInt128 middle = rank_of(change.key);
    change.before = before && rank_of(before->key) == middle ? before->value : NULL;
    change.after = after && rank_of(after->key) == middle ? after->value : NULL;
    if (middle > low)
        compare(arena, before, after, low, middle - 1, out);
    if (change.before != change.after)
        list_push(arena, out, change);
    if (middle < high)
        compare(arena, before, after, middle + 1, high, out);
}

TreeChanges tree_changes(Arena *arena, const Tree *before, const Tree *after)
{
    TreeChanges changes = {0};
    compare(arena, before, after, 0, ~(UInt128)0, &changes);
    return changes;
}

TreeChanges tree_changes_under(Arena *arena, const Tree *before, const Tree *after, uint64_t major)
{
    TreeChanges changes = {0};
    compare(arena, before, after, rank_of((TreeKey){major, 0}), rank_of((TreeKey){major, UINT64_MAX}), &changes);
    return changes;
}
