-- Queries at the edges of the optimizer's rules.

CREATE TEMP TABLE a (id int PRIMARY KEY, k int, x numeric, tags text[], doc json, day date);

INSERT INTO a VALUES (1, 1, 1.0, '{p,q}', '[1, 2]', '1999-12-31'), (2, 1, 1.00, '{}', '[]', '2000-01-01'),
    (3, 0, NULL, NULL, NULL, 'infinity'), (4, NULL, 2.5, '{q,NULL,p}', '[3]', NULL);

CREATE TEMP TABLE b (u int UNIQUE, k int, v int);

INSERT INTO b VALUES (1, 1, 10), (NULL, 1, 0), (NULL, 2, 5), (3, NULL, 7);

CREATE TEMP SEQUENCE s;

-- Equal outer values that look different are not merged.
SELECT id, (SELECT max(a.x * v) FROM b WHERE k <= a.k), (SELECT min(a.x::text || v) FROM b) FROM a;

-- Correlation through arrays and JSON, which cannot be grouped by.
SELECT id, ARRAY(SELECT upper(t) FROM unnest(tags) t), (SELECT sum(e::text::int) FROM json_array_elements(doc) e) FROM a;

SELECT id, t, n FROM a LEFT JOIN LATERAL unnest(tags) WITH ORDINALITY u (t, n) ON t <> 'p';

SELECT id, g.* FROM a, LATERAL (SELECT t, count(*), cardinality(tags) FROM unnest(tags || tags) t GROUP BY t) g;

-- A unique column may hold several NULLs.
SELECT u, count(*) FROM b GROUP BY u;

SELECT count(*) FROM a LEFT JOIN b ON u IS NOT DISTINCT FROM a.k;

SELECT DISTINCT u FROM a LEFT JOIN b ON u = id;

SELECT id, sum(v), count(v), count(*) FROM a LEFT JOIN b ON u = id GROUP BY id;

-- A subquery in a branch that is never taken is not planned.
SELECT CASE WHEN false THEN (SELECT 1 / 0) ELSE 1 END, coalesce(2, (SELECT 1 / 0 FROM a));

SELECT id, k = 0 OR (SELECT 10 / a.k) > 1, CASE WHEN k <> 0 THEN (SELECT sum(v / a.k) FROM b) END FROM a;

SELECT id, (SELECT sum(10 / v) FROM b WHERE b.k = a.id) FROM a WHERE id > 1;

SELECT id, (SELECT 10 / v FROM b WHERE u = id) FROM a;

SELECT id, v FROM a LEFT JOIN b ON u = id AND u = 3 AND (SELECT c.v FROM b c WHERE c.k = id) IS NULL;

-- Subqueries in every clause.
SELECT id, v FROM a FULL JOIN b ON a.k = b.k AND EXISTS (SELECT FROM b c WHERE c.v = b.v AND c.u = id);

SELECT id, v FROM a RIGHT JOIN b ON id IN (SELECT c.k FROM b c WHERE c.v >= b.v);

VALUES (1 IN (SELECT u FROM b), 2 IN (SELECT u FROM b)), (false, 3 > ALL (SELECT id FROM a));

SELECT id FROM a ORDER BY id LIMIT (1 IN (SELECT u FROM b))::int + 1;

SELECT id, (SELECT sum(v) FROM (SELECT v FROM b ORDER BY v LIMIT (SELECT a.k + 1)) f) FROM a;

SELECT k, string_agg((SELECT max(v) FROM b WHERE u <= id)::text, ',' ORDER BY id) FROM a GROUP BY ROLLUP (k);

SELECT id FROM a WHERE EXISTS (SELECT FROM b WHERE u = id GROUP BY GROUPING SETS ((v), ()));

SELECT id, sum((SELECT v FROM b WHERE u = id)) OVER (ORDER BY (SELECT count(*) FROM b WHERE v > id), id) FROM a;

SELECT id, (SELECT max(t) FROM (SELECT sum(v) OVER (ORDER BY v ROWS id - 1 PRECEDING) t FROM b) w) FROM a;

SELECT id, (WITH m AS MATERIALIZED (SELECT v FROM b WHERE k >= a.k) SELECT (SELECT count(*) FROM m) + max(v) FROM m) FROM a;

SELECT id, (WITH m AS (SELECT DISTINCT v FROM b WHERE k >= a.k) SELECT max(v) FROM m WHERE v < (SELECT max(v) FROM m))
FROM a;

SELECT id, (WITH RECURSIVE r (n) AS (SELECT a.k UNION ALL SELECT n + 1 FROM r WHERE n < id) SELECT count(*) FROM r) FROM a;

WITH RECURSIVE r (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE (SELECT count(*) FROM b WHERE v > n) > 1)
SELECT max(n) FROM r;

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n, n IN (SELECT u FROM b) FROM r LIMIT 3;

SELECT id FROM a WHERE (id, k) NOT IN (SELECT u, k FROM b WHERE v <> 0);

-- The order of a subquery survives the joins that its readers add.
SELECT array_agg(id * (SELECT count(*) FROM b WHERE v > id)) FROM (SELECT id FROM a ORDER BY id DESC) o
WHERE id NOT IN (SELECT k FROM b WHERE v = 5);

-- Volatile calls happen as often as they are written, and after the sort.
SELECT id, nextval('s') FROM a ORDER BY id DESC LIMIT 2;

SELECT currval('s');

SELECT count(*) FROM (SELECT nextval('s') FROM a) unread;

SELECT count(DISTINCT (SELECT nextval('s') + id * 0)), count(DISTINCT (SELECT nextval('s'))) FROM a;

SELECT currval('s');

-- Casts and periods that move to the constant.
SELECT id, extract(year FROM day) = 2000, extract(year FROM day) > 1999, day < timestamp '2000-01-01 00:00:01',
    day::timestamp = '2000-01-01 12:00', k < 1e30, k > 0.5::float8, k IN (1.0, 1.5)
FROM a;

SELECT sum(k + 2147483646), sum(id + 1), sum(k + 1) FILTER (WHERE id > 1) FROM a;

SELECT sum(id + 2147483646) FROM a;

-- No columns, and no rows.
SELECT count(*) FROM (SELECT FROM a UNION SELECT FROM b) u;

SELECT count(*) FROM (SELECT FROM a INTERSECT ALL SELECT FROM b WHERE v > 0) i;

SELECT count(*) FROM (SELECT FROM a WHERE false INTERSECT ALL SELECT FROM b WHERE false) i;

SELECT k, count(*), count(DISTINCT id), avg(x) FROM a WHERE false GROUP BY GROUPING SETS ((k), (), ());

SELECT count(*), count(DISTINCT k) FROM a WHERE id < 0;

SELECT 1 FROM a WHERE false GROUP BY 1 + 0;

SELECT id, (SELECT rank(3) WITHIN GROUP (ORDER BY v) FROM b WHERE k = a.k), (SELECT regr_count(v, k) FROM b WHERE u = id)
FROM a;

-- Enough rows for the rewrites that go by cost.
CREATE TEMP TABLE big AS
SELECT i, nullif(i % 700, 13) AS p, nullif(i * 7 % 900, 5) AS q, i % 11 AS r FROM generate_series(1, 12000) i;

CREATE TEMP TABLE side AS
SELECT j, nullif(j % 50, 7) AS p, nullif(j * 3 % 1000, 9) AS q, 'n' || j % 9 AS name FROM generate_series(1, 600) j;

SELECT count(*), sum(i), sum(j) FROM big JOIN side ON (big.p = j OR big.q = side.q) AND r <> side.p;

SELECT count(*), sum(i) FROM big WHERE (p, q) NOT IN (SELECT p, q FROM side);

SELECT count(*), sum(i) FROM big WHERE (p, q) IN (SELECT p, q FROM side) OR r = 3;

SELECT p < ANY (SELECT p FROM side), q >= ALL (SELECT j FROM side), r <> ALL (SELECT p FROM side),
    r <> ANY (SELECT 3 FROM side), count(*)
FROM big GROUP BY 1, 2, 3, 4;

SELECT count(*) FROM big WHERE NOT EXISTS (SELECT FROM side WHERE side.p = r AND side.q > big.q);

SELECT name, count(*), count(big.q), sum(CASE WHEN j > 3 THEN i ELSE 0 END), min(i) FROM big JOIN side ON r = j GROUP BY name;

SELECT name, count(i), sum(i) FROM side LEFT JOIN big ON r = j GROUP BY name;

SELECT count(*), max(low) FROM big, (SELECT avg(q) AS mean, min(q) AS low FROM side) m WHERE q > mean AND p <> low;

-- DISTINCT ON keeps its input's order, and the first row of each key, when keys collide in its table.
SELECT md5(string_agg(x || ':' || i, ',')) FROM (SELECT DISTINCT ON (x) q * 1e30 AS x, i FROM big ORDER BY x DESC, i) d;
