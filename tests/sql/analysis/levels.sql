-- Which query level a name or an aggregate belongs to, and what counts as a grouped expression.

CREATE TEMP TABLE pen (id int PRIMARY KEY, barn varchar(8), hens int);

INSERT INTO pen VALUES (1, 'red', 4), (2, 'red', 6), (3, 'blue', NULL);

SELECT barn, (SELECT sum(hens)), (SELECT count(*) FILTER (WHERE p.hens > 4)) FROM pen p GROUP BY barn;

SELECT barn FROM pen p GROUP BY barn HAVING EXISTS (SELECT FROM pen WHERE id * 10 = sum(p.hens));

SELECT (SELECT p.hens) FROM pen p GROUP BY barn;

SELECT (SELECT max(min(p.id))) FROM pen p;

SELECT * FROM pen p, LATERAL (SELECT sum(p.hens)) s;

SELECT barn, (SELECT barn || '!'), (SELECT GROUPING(barn)) FROM pen GROUP BY ROLLUP (barn);

SELECT p, barn FROM pen p GROUP BY id;

SELECT barn FROM pen GROUP BY ROLLUP (id);

SELECT barn::text = 'red', hens::bigint > 4 FROM pen GROUP BY barn::text, hens::bigint;

SELECT 1 + id + hens FROM pen GROUP BY id + hens;

SELECT id FROM pen a FULL JOIN pen b USING (id) GROUP BY a.id;

SELECT * FROM pen a, pen b JOIN pen c ON c.id = a.id;

SELECT * FROM pen a RIGHT JOIN LATERAL (SELECT a.id) s ON true;

SELECT a.id, n FROM pen a, pen b JOIN LATERAL (SELECT a.id + b.id AS n) s ON n = 3;

-- Sets are expanded after grouping, windows and DISTINCT ON, unless those need them.
SELECT DISTINCT ON (barn) barn, generate_series(1, 2) FROM pen ORDER BY barn, id;

SELECT generate_series(1, id) AS n, count(*) FROM pen GROUP BY n;

SELECT generate_series(1, generate_series(1, 2)), generate_series(7, 9);

SELECT CASE WHEN id > 1 THEN generate_series(1, 2) END FROM pen;

SELECT * FROM generate_series(1, generate_series(1, 2));

-- The operand of CASE and of NULLIF is computed once.
SELECT count(CASE floor(random() * (1 + 1) * n / n) WHEN 0 THEN 'a' WHEN 1 THEN 'b' WHEN 2 THEN 'c' END)
    FROM generate_series(1, 500) n;

SELECT count(*) FROM generate_series(1, 500) WHERE nullif(floor(random() * 2), 1) = 1;

SELECT count(*) FROM pen TABLESAMPLE BERNOULLI (100) REPEATABLE (3);

SELECT count(*) FROM pen TABLESAMPLE SYSTEM (101);

SELECT * FROM (SELECT id FROM pen ORDER BY id LIMIT 1) s FOR UPDATE;

SELECT * FROM (SELECT DISTINCT barn FROM pen) s FOR UPDATE;

-- A RANGE frame neither overflows nor wraps.
SELECT n, count(*) OVER (ORDER BY n RANGE BETWEEN CURRENT ROW AND 9 FOLLOWING)
    FROM (VALUES (9223372036854775806), (9223372036854775807)) v (n);

SELECT t, count(*) OVER (ORDER BY t RANGE BETWEEN '2 hours' PRECEDING AND '2 hours' FOLLOWING)
    FROM (VALUES (timetz '23:30+00'), ('00:30+00')) v (t);

SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 'infinity' PRECEDING AND 'infinity' PRECEDING)
    FROM (VALUES ('-infinity'::float8), (0), ('infinity')) v (x);
