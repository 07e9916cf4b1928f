/* min(x), max(x) and count(x) of whole files  =>  the values that their footers state, so that x is not read. */
#include "engine/cache/cache.h"
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/rules.h"
#include "engine/sources/dataset.h"
#include "engine/types/collation.h"

/* Follows a column down to a scan of files, through nodes that keep every row. False if there is none. */
static bool summarise(const Plan *plan, const Expr *value, ColumnSummary *summary)
{
    while (value->kind == EXPR_COLUMN) {
        ptrdiff_t position = exprs_find_column(plan->output, value->column.id);
        if (position < 0 || (plan->kind != PLAN_SCAN && plan->kind != PLAN_PROJECT))
            return false;
        if (plan->kind == PLAN_SCAN) {
            const Relation *file = cache_unpinned_file(plan->scan.relation);
            int column = plan->scan.columns[position];
            return file && column != ROW_ID_COLUMN &&
                   dataset_summarise(file_relation_dataset(file), (size_t)column, summary);
        }
        value = expr_unaliased(plan->project.list.items[position]);
        plan = plan_child(plan);
    }
    return false;
}

/* NULL if the footers do not tell. */
static const Expr *answer(Context *cx, const Plan *input, const Expr *call)
{
    bool is_min = aggregate_is(call, "min"), is_max = aggregate_is(call, "max");
    bool is_count = aggregate_is(call, "count") && !call->aggregate.distinct;
    ColumnSummary summary;
    if (!(is_min || is_max || is_count) || call->args.count != 1 || call->aggregate.has_filter ||
        !summarise(input, call->args.items[0], &summary))
        return NULL;
    if (is_count)
        return summary.has_count ? expr_literal(cx, call->type, (Datum){value_int((int64_t)summary.count)}) : NULL;
    Datum extreme = is_min ? summary.min : summary.max;
    if (extreme.is_null || !collation_is_bytewise(call->collation))
        return NULL;
    return expr_literal(cx, call->type, (Datum){value_copy(cx->arena, call->type, extreme.value)});
}

static const Plan *rewrite(Context *cx, const Plan *node, void *argument)
{
    if (node->aggregate.keys.count || node->output.count != node->aggregate.calls.count)
        return node;
    ExprList calls = {0}, results = {0};
    FOR_EACH (item, node->aggregate.calls) {
        const Expr *known = answer(cx, plan_child(node), expr_unaliased(item));
        list_push(cx->arena, &results, known ? known : expr_reference(cx, item));
        if (!known)
            list_push(cx->arena, &calls, item);
    }
    if (calls.count == node->aggregate.calls.count)
        return node;
    return aggregate_rebuild(cx, node, node->aggregate.keys, calls, results, plan_child(node));
}

const Rule answer_from_footers = {"AnswerFromFooters", KIND(PLAN_AGGREGATE), rewrite};
