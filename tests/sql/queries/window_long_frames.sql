CREATE TEMP TABLE readings AS
SELECT i, i * 7919 % 10007 AS level, 'sensor ' || i * 31 % 9973 AS label FROM generate_series(1, 14000) i;

SELECT sum(i::bigint * highest), sum(i * total), sum(length(last)::bigint * i), count(DISTINCT last)
FROM (SELECT i, max(level - i) OVER w AS highest, sum(level::float8) OVER w AS total,
             min(label) FILTER (WHERE level > 20) OVER w AS last
      FROM readings WINDOW w AS (ORDER BY i ROWS BETWEEN CURRENT ROW AND 8300 FOLLOWING)) s;

SELECT sum(i * total)
FROM (SELECT i, sum(level::float8) OVER (ORDER BY i / 4500 GROUPS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS total
      FROM readings) s;
