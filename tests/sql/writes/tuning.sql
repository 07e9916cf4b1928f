-- Statements that only tune PostgreSQL's planner or storage.

CREATE TEMP TABLE tuned (a int, b text);

CREATE STATISTICS pg_temp.tuned_pairs (ndistinct, mcv) ON a, b FROM tuned;

CREATE STATISTICS IF NOT EXISTS pg_temp.tuned_parts ON (a % 3), lower(b) FROM tuned;

CREATE STATISTICS ON a, b FROM absent;

DROP STATISTICS IF EXISTS pg_temp.tuned_pairs, pg_temp.tuned_parts;

SET compute_query_id = off;

SET geqo_effort = 7;

SET recursive_worktable_factor = 2.5;

SELECT current_setting('geqo_effort'), current_setting('recursive_worktable_factor');

SET track_functions = sometimes;
