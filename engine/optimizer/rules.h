/* Every rule of the optimizer. Each is passed an Estimator, and is described where it is defined. */
#pragma once
#include "engine/plan/rule.h"

/* These remove what the executor cannot run. */
extern const Rule expand_grouping_sets, expand_set_operations, subqueries_to_joins;

extern const Rule fold_constants, answer_from_footers;
extern const Rule inline_ctes, inline_ctes_by_cost, unnest_dependent_joins;
extern const Rule push_down_filters, propagate_empty, push_down_limits, remove_sorts, skip_sorted;
extern const Rule prune_columns, prune_columns_and_joins, merge_projects, remove_aliases;
extern const Rule simplify_joins, remove_null_tests, reorder_joins, join_for_existence, keep_extremes,
    split_keyless_joins, join_constants, compute_before_joins;
extern const Rule split_averages, simplify_aggregates, separate_distinct_aggregates, split_distinct_aggregates,
    aggregate_early, reduce_group_keys, share_aggregates;
