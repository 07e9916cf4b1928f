-- Settings that only tune PostgreSQL's planner.

SET compute_query_id = off;

SET geqo_effort = 7;

SET recursive_worktable_factor = 2.5;

SELECT current_setting('geqo_effort'), current_setting('recursive_worktable_factor');

SET track_functions = sometimes;
