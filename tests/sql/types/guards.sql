-- A row that a condition excludes raises no error, in whatever form its batch comes.

CREATE TEMP TABLE g AS SELECT n, n % 7 AS d, CASE WHEN n % 5 = 0 THEN 'x' WHEN n % 5 > 1 THEN (n % 50)::text END AS s, (n % 1000 * 0.01)::numeric(6,2) AS p, DATE '2000-01-01' + n % 900 AS day FROM generate_series(1, 30000) n;

SELECT sum(CASE WHEN d <> 0 THEN n / d END), sum(CASE WHEN s <> 'x' THEN s::int ELSE -1 END), sum(coalesce(nullif(d, 0), n, 1 / (n - n))) FROM g;

SELECT count(*) FROM g WHERE s <> 'x' AND s::int > 25;

SELECT count(*) FROM g WHERE d = 0 OR n / d > 5000;

SELECT sum(s::int) FROM g;

SELECT sum(CASE WHEN d = 0 THEN 0 WHEN d < 3 THEN p * p WHEN d < 5 THEN p END), max(CASE WHEN d = 1 THEN p ELSE 1 END::text) FROM g;

SELECT CASE WHEN d < 2 THEN 'low' WHEN d < 4 THEN NULL WHEN d = 6 THEN 'low' ELSE 'high' END AS band, coalesce(left(s, 1), '-') AS first, count(*) FROM g GROUP BY 1, 2;

SELECT to_char(day, 'YYYY-MM') AS month, count(*) FROM g WHERE s IS NULL OR s LIKE '1%' GROUP BY 1;

SELECT count(*) FILTER (WHERE p IN (0.1, 0.255, 9.990)), count(*) FILTER (WHERE p > 2.505 AND p <= 3), count(*) FILTER (WHERE s NOT IN ('x', NULL)), count(*) FILTER (WHERE s <> ALL ('{}')), count(*) FILTER (WHERE n = ANY ('{1,29999,5000000000}'::bigint[])) FROM g;

CREATE TEMP SEQUENCE counter;

SELECT nextval('counter'), nextval('counter') FROM generate_series(1, 3);
