-- A key filter below an outer or anti join must not make unmatched rows for an expression to fail on.
CREATE TEMP TABLE orders AS SELECT i AS k, i % 3 AS v FROM generate_series(1, 6000) i;

CREATE TEMP TABLE parts AS SELECT i AS k, 1 + i % 3 AS v FROM generate_series(1, 6000) i;

CREATE TEMP TABLE wanted AS SELECT i * 1000 AS k FROM generate_series(1, 3) i;

SELECT k, r
FROM (SELECT p.k, sum(10 / coalesce(p.v, 0)) AS r FROM orders o LEFT JOIN parts p ON o.k = p.k GROUP BY 1) x
JOIN wanted USING (k) ORDER BY k;

SELECT k, r
FROM (SELECT o.k, sum(10 / coalesce(o.v + 1, 0)) AS r FROM orders o FULL JOIN parts p ON o.k = p.k GROUP BY 1) x
JOIN wanted USING (k) ORDER BY k;

SELECT k, r
FROM (SELECT o.k, sum(10 / coalesce(p.v, 0)) AS r
      FROM (SELECT k FROM orders LIMIT 7000) o LEFT JOIN parts p ON o.k = p.k GROUP BY 1) x
JOIN wanted USING (k) ORDER BY k;

SELECT k, r
FROM (SELECT o.k, sum(10 / o.v) AS r FROM (SELECT k, v FROM orders LIMIT 7000) o
      WHERE NOT EXISTS (SELECT FROM parts p WHERE p.k = o.k AND p.v = 1) GROUP BY 1) x
JOIN wanted USING (k) ORDER BY k;

-- Nor may a filter that drops few rows give up half way, and so leave parts of groups.
CREATE TEMP TABLE sales AS SELECT i % 1000 AS k, (i <= 1000)::int AS weight FROM generate_series(1, 50000) i;

CREATE TEMP TABLE most AS SELECT i AS k FROM generate_series(0, 999) i WHERE i % 50 <> 7;

SELECT count(*), sum(r) FROM (SELECT k, count(*) / sum(weight) AS r FROM sales GROUP BY 1) x JOIN most USING (k);

SELECT count(*), sum(r)
FROM (SELECT k, 7 / sum(weight) OVER (PARTITION BY k) AS r FROM sales) x JOIN most USING (k);
