CREATE TEMP TABLE visits AS
SELECT i, nullif(i % 3, 0) AS site, nullif(i * 7 % 50021, 5) AS visitor, 'page ' || i % 977 AS page, i % 89 * 0.5 AS price
FROM generate_series(1, 300000) i;

SELECT count(DISTINCT visitor), count(DISTINCT page), sum(DISTINCT price), avg(DISTINCT price), max(page), count(*)
FROM visits;

SELECT site, count(DISTINCT visitor), count(DISTINCT page) FILTER (WHERE price > 43), round(stddev(price), 6),
       left(string_agg(page, ',' ORDER BY i DESC), 30), sum(DISTINCT nullif(site, 2))
FROM visits GROUP BY site ORDER BY site;

SELECT count(DISTINCT a.visitor), sum(DISTINCT b.price), count(*)
FROM visits a JOIN visits b ON a.i = b.visitor WHERE a.page || b.page <> '';

SELECT count(DISTINCT visitor), sum(DISTINCT price), count(*) FROM visits WHERE i::text NOT LIKE '%';

SELECT n, (SELECT count(DISTINCT visitor % n) + count(DISTINCT page) FROM visits) FROM (VALUES (7), (100)) v (n) ORDER BY n;
