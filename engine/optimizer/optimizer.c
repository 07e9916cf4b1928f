#include "engine/optimizer/optimizer.h"
#include "engine/optimizer/rules.h"
#include "engine/optimizer/statistics.h"

static const RuleBatch required_batches[] = {
    {"Required", ONCE, RULES(&expand_set_operations, &subqueries_to_joins, &expand_grouping_sets)},
};

/* Asking for statistics loads a file's columns, so no rule asks before the first PruneColumns. */
static const RuleBatch batches[] = {
    {"Prepare", ONCE, RULES(&inline_ctes, &answer_from_footers, &prune_columns, &fold_constants, &split_averages)},
    {"Required", ONCE, RULES(&expand_set_operations, &subqueries_to_joins, &expand_grouping_sets)},
    {"Subqueries", ONCE, RULES(&remove_aliases, &push_down_filters, &merge_projects, &unnest_dependent_joins)},
    {"Filters", ONCE,
     RULES(&inline_ctes_by_cost, &simplify_joins, &push_down_filters, &propagate_empty, &remove_sorts)},
    {"Columns", ONCE, RULES(&prune_columns_and_joins, &remove_aliases, &remove_null_tests)},
    {"Aggregates", ONCE,
     RULES(&simplify_aggregates, &share_aggregates, &separate_distinct_aggregates, &inline_ctes,
           &split_distinct_aggregates, &merge_projects)},
    {"Joins", ONCE, RULES(&keep_extremes, &reorder_joins, &aggregate_early, &reduce_group_keys)},
    {"Pairs", ONCE, RULES(&join_for_existence, &split_keyless_joins, &join_constants, &compute_before_joins)},
    {"Limits", FIXED_POINT, RULES(&push_down_limits)},
    {"Finish", ONCE, RULES(&skip_sorted, &merge_projects)},
};

const Plan *optimize(Context *cx, const Plan *plan, const OptimizerOptions *options)
{
    Estimator *estimator = estimator_create(cx);
    if (options && options->required_rules_only)
        return rules_run(cx, required_batches, COUNT_OF(required_batches), plan, estimator);
    plan = rules_run(cx, batches, COUNT_OF(batches), plan, estimator);
    return plan && estimator_check(estimator, cx) ? plan : NULL;
}
