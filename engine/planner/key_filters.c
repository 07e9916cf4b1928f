/* Tracing a join's probe key down to the scans that it comes from. A row dropped there is one that the join would
 * drop; so is a row that an outer join in between pads instead, since a NULL key matches nothing.
 * Such a row is not in the query's own terms, though, so it must not reach an expression that can fail. */
#include "engine/planner/strategy.h"

typedef struct Offer {
    Context *cx;
    KeyFilterSlot *slot;
    bool taken;
    bool may_fail;           /* an expression between the offering join and the operator being traced */
    bool needs_whole_groups; /* such an expression reads the results of a grouping or window on the way */
} Offer;

static void trace_column(Offer *offer, Physical *node, size_t position);

static void trace(Offer *offer, Physical *node, const Expr *expr)
{
    expr = expr_unaliased(expr);
    while (expr->kind == EXPR_CAST && !expr->function && expr->type->hash == expr->args.items[0]->type->hash)
        expr = expr->args.items[0];
    ptrdiff_t position = expr->kind == EXPR_COLUMN ? exprs_find_column(node->output, expr->column.id) : -1;
    if (position >= 0)
        trace_column(offer, node, (size_t)position);
}

/* `may_invent`: whether rows that lose their partners may go on as unmatched. */
static void trace_join(Offer *offer, const JoinNode *join, const Expr *column, bool may_invent)
{
    Physical *probe = join->base.children.items[0], *build = join->base.children.items[1];
    bool drops_unmatched = join->kind == JOIN_INNER || join->kind == JOIN_SEMI;
    bool keeps_lone_build = join->kind == JOIN_RIGHT || join->kind == JOIN_FULL;
    if (may_invent || !keeps_lone_build)
        trace(offer, probe, column);
    if (may_invent || drops_unmatched || join->kind == JOIN_RIGHT || join->yields_build)
        trace(offer, build, column);
    if (!may_invent && !drops_unmatched)
        return;
    for (size_t i = 0; i < join->key_count && !join->key_is_test; i++) {
        const Expr *probe_key = join->probe_keys->exprs.items[i], *build_key = join->build_rows->exprs.items[i];
        /* A row of the other side with an unwanted key could only match rows that will be dropped. */
        if (expr_equal(probe_key, column) && !keeps_lone_build)
            trace(offer, build, build_key);
        else if (expr_equal(build_key, column) && !join->filters[i] && (join->kind == JOIN_INNER || join->yields_build))
            trace(offer, probe, probe_key);
    }
}

static bool is_partition_key(const WindowNode *window, size_t position)
{
    for (size_t i = 0; i < window->partition.count; i++)
        if (window->partition.items[i].column == position)
            return position < window->kept;
    return false;
}

static bool computes_any(const Physical *node, ExprTraits traits)
{
    FOR_EACH (code, node->code)
        if (exprs_any(code->exprs, traits))
            return true;
    return false;
}

static void trace_column(Offer *offer, Physical *node, size_t position)
{
    stack_check();
    const Operator *op = node->op;
    const Expr *column = node->output.items[position];
    Physical *child = node->children.count ? node->children.items[0] : NULL;
    if (computes_any(node, EXPR_VOLATILE))
        return;
    bool may_fail_above = offer->may_fail, needed_whole_groups = offer->needs_whole_groups;
    offer->needs_whole_groups |= may_fail_above && (op == &aggregate_operator || op == &window_operator);
    offer->may_fail |= computes_any(node, EXPR_FALLIBLE);
    if (op == &scan_operator) {
        ScanNode *scan = (ScanNode *)node;
        list_push(offer->cx->arena, &scan->key_filters,
                  (ScanKeyFilter){offer->slot, position, offer->needs_whole_groups});
        offer->slot->scanned_rows += scan->scanned_rows;
        offer->taken = true;
    } else if (op == &project_operator) {
        trace(offer, child, ((const MapNode *)node)->code->exprs.items[position]);
    } else if (op == &filter_operator || op == &sort_operator || op == &generate_operator ||
               op == &dependent_join_operator ||
               (op == &window_operator && is_partition_key((const WindowNode *)node, position))) {
        trace(offer, child, column);
    } else if (op == &hash_join_operator || op == &range_join_operator || op == &nested_loop_operator) {
        trace_join(offer, (const JoinNode *)node, column, !may_fail_above);
    } else if (op == &aggregate_operator && position < ((const AggregateNode *)node)->shown_count) {
        trace(offer, child, ((const AggregateNode *)node)->input->exprs.items[position]);
    } else if (op == &union_operator) {
        FOR_EACH (branch, node->children)
            trace_column(offer, branch, position);
    } else if (op == &with_operator) {
        trace_column(offer, node->children.items[1], position);
    }
    offer->may_fail = may_fail_above;
    offer->needs_whole_groups = needed_whole_groups;
}

const KeyFilterSlot *offer_key_filter(Context *cx, Physical *probe, const Expr *key, const Expr *build_key)
{
    Offer offer = {cx, MAKE(cx->arena, KeyFilterSlot, build_key)};
    trace(&offer, probe, key);
    return offer.taken ? offer.slot : NULL;
}
