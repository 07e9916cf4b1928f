-- Views in PostgreSQL's spelling and layout.
CREATE SCHEMA far;
CREATE TABLE t (id integer, name varchar(20), price numeric(8, 2), day date, tags text[]);
CREATE TABLE u (id integer, t_id integer, note text, done boolean, doc jsonb);
CREATE TABLE far.w (id integer)

CREATE VIEW v1 AS SELECT * FROM t;
SELECT pg_get_viewdef('v1'), pg_get_viewdef('v1', true)

CREATE VIEW v2 AS SELECT id, name AS label, price * 2 AS twice, 'x' AS tag, NULL AS nothing, 1 AS one FROM t WHERE name = 'a' AND price > 10 OR id IN (1, 2) ORDER BY label DESC, id + 1 LIMIT 5 OFFSET 2;
SELECT pg_get_viewdef('v2'), pg_get_viewdef('v2', true)

CREATE VIEW v3 AS SELECT a.id, u.note FROM t a JOIN u ON u.t_id = a.id AND u.done LEFT JOIN far.w ON w.id = u.id CROSS JOIN t b;
SELECT pg_get_viewdef('v3'), pg_get_viewdef('v3', true)

CREATE VIEW v4 AS SELECT * FROM t JOIN u USING (id) NATURAL LEFT JOIN far.w;
SELECT pg_get_viewdef('v4'), pg_get_viewdef('v4', true)

CREATE VIEW v5 AS SELECT t.id FROM t LEFT JOIN (u JOIN far.w ON w.id = u.id) ON u.t_id = t.id, far.w x (k);
SELECT pg_get_viewdef('v5'), pg_get_viewdef('v5', true)

CREATE VIEW v6 AS SELECT lower(name), count(*), count(DISTINCT id) AS ids, sum(price) FILTER (WHERE id > 0), string_agg(name, ',' ORDER BY id DESC) FROM t GROUP BY 1 HAVING max(day) > '2024-01-01' ORDER BY count(*) DESC NULLS LAST;
SELECT pg_get_viewdef('v6'), pg_get_viewdef('v6', true)

CREATE VIEW v7 AS SELECT date_trunc('month', day) AS month, id % 2 AS odd, price::int AS whole, percentile_cont(0.5) WITHIN GROUP (ORDER BY id::float8) FROM t GROUP BY 1, 2, 3;
SELECT pg_get_viewdef('v7'), pg_get_viewdef('v7', true)

CREATE VIEW v8 AS SELECT CASE WHEN price > 1 THEN 'dear' ELSE 'cheap' END AS a, id, CASE WHEN id = 1 THEN CASE WHEN day IS NULL THEN 1 END END AS b, coalesce(name, 'none'), nullif(id, 0) FROM t;
SELECT pg_get_viewdef('v8'), pg_get_viewdef('v8', true)

CREATE VIEW v9 AS SELECT id, (SELECT max(id) FROM t WHERE day < o.day) AS before FROM t o WHERE EXISTS (SELECT 1 FROM u WHERE t_id = o.id) AND id NOT IN (SELECT id FROM far.w) AND id > ALL (SELECT t_id FROM u);
SELECT pg_get_viewdef('v9'), pg_get_viewdef('v9', true)

CREATE VIEW v10 AS SELECT id FROM t WHERE id IN (SELECT id FROM t WHERE price BETWEEN 1 AND 2.5) AND name NOT LIKE 'a%' AND name IN ('b', 'c');
SELECT pg_get_viewdef('v10'), pg_get_viewdef('v10', true)

CREATE VIEW v11 AS SELECT s.n, x FROM (SELECT count(*) AS n FROM t) s, LATERAL (SELECT id AS x FROM u WHERE id < s.n) l;
SELECT pg_get_viewdef('v11'), pg_get_viewdef('v11', true)

CREATE VIEW v12 AS WITH a AS (SELECT id FROM t), b (k) AS MATERIALIZED (SELECT id FROM a) SELECT * FROM b JOIN t ON k = id;
SELECT pg_get_viewdef('v12'), pg_get_viewdef('v12', true)

CREATE VIEW v13 AS WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT n FROM r;
SELECT pg_get_viewdef('v13'), pg_get_viewdef('v13', true)

CREATE VIEW v14 AS SELECT id, 'one' AS origin FROM t UNION ALL SELECT t_id, 'two' FROM u UNION ALL SELECT 0, NULL ORDER BY origin DESC LIMIT 3;
SELECT pg_get_viewdef('v14'), pg_get_viewdef('v14', true)

CREATE VIEW v15 AS SELECT id FROM t UNION SELECT id FROM u EXCEPT (SELECT id FROM far.w INTERSECT (SELECT t_id FROM u ORDER BY 1 LIMIT 1));
SELECT pg_get_viewdef('v15'), pg_get_viewdef('v15', true)

CREATE VIEW v16 AS SELECT * FROM (SELECT id FROM t UNION SELECT t_id FROM u ORDER BY 1) both_kinds;
SELECT pg_get_viewdef('v16'), pg_get_viewdef('v16', true)

CREATE VIEW v17 AS SELECT DISTINCT ON (name) name, row_number() OVER (PARTITION BY name ORDER BY day DESC), sum(price) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW), count(*) OVER () FROM t ORDER BY name, day;
SELECT pg_get_viewdef('v17'), pg_get_viewdef('v17', true)

CREATE VIEW v18 AS SELECT DISTINCT g, tag FROM t, generate_series(1, 3) g, unnest(tags) WITH ORDINALITY e (tag, place);
SELECT pg_get_viewdef('v18'), pg_get_viewdef('v18', true)

CREATE VIEW v19 AS SELECT * FROM (VALUES (1, 'a'), (2, 'b')) v (n, letter);
SELECT pg_get_viewdef('v19'), pg_get_viewdef('v19', true)

CREATE VIEW v20 AS VALUES (1, 'a'::text);
SELECT pg_get_viewdef('v20'), pg_get_viewdef('v20', true)

CREATE VIEW v21 AS SELECT extract(year FROM day) AS y, day + 1 AS next, day - interval '1 day' AS previous, now() AS at, current_date AS today, round(price / 3, 1) AS third, name || '!' AS loud, -id AS minus, abs(id), @ id AS size, mod(id, 2), sqrt(id), array_append(tags, 'z') FROM t;
SELECT pg_get_viewdef('v21'), pg_get_viewdef('v21', true)

CREATE VIEW v22 AS SELECT done IS TRUE AS a, NOT done AS b, note IS NOT NULL AS c, doc ->> 'k' AS d, (doc -> 'n')::int + 1 AS e, note IS DISTINCT FROM 'x' AS f FROM u;
SELECT pg_get_viewdef('v22'), pg_get_viewdef('v22', true)

CREATE VIEW v23 AS SELECT tags[1] AS first, tags[id + 1], (string_to_array(name, ' '))[2] AS word FROM t;
SELECT pg_get_viewdef('v23'), pg_get_viewdef('v23', true)

CREATE VIEW renamed (first, second) AS SELECT * FROM far.w, (SELECT note FROM u WHERE id > 0) notes;
ALTER TABLE far.w RENAME TO wide;
ALTER TABLE far.wide RENAME id TO key;
ALTER TABLE far.wide ADD later text;
SET search_path = far;
SELECT pg_get_viewdef('public.renamed')

CREATE TABLE checked (state varchar(9) CHECK (state <> 'gone'), n integer[] CHECK (n[1] > 0), ok boolean CHECK (ok IS NOT FALSE));
SELECT pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) FROM pg_constraint WHERE conrelid = 'checked'::regclass
