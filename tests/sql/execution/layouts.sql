-- Enough rows for several morsels, with keys that make each table and index choose each of its layouts.
CREATE TEMP TABLE t AS
SELECT i AS id, i / 3 AS run, CASE WHEN i < 140000 THEN i / 3 ELSE i % 1000 END AS broken_run,
    nullif(i % 7, 0) AS tiny, i::bigint * 7919 % 50021 * 1000000007 AS sparse, nullif(i * 31 % 9973, 5) * 0.25 AS price,
    (i % 1013) / 8.0::float8 AS ratio, 'name ' || nullif(i % 211, 0) AS name, md5((i % 90001)::text) AS digest
FROM generate_series(1, 150000) i;

CREATE TEMP TABLE band AS
SELECT i AS band, nullif(i * 25, 50)::numeric AS low, i * 25 + i % 4 * 12.5 AS high, 'name ' || i AS name
FROM generate_series(1, 99) i;

SELECT count(*), sum(n * run), sum(total) FROM (SELECT run, count(*) n, sum(price) total FROM t GROUP BY 1) g;

SELECT count(*), sum(n * broken_run), max(top) FROM (SELECT broken_run, count(*) n, max(ratio) top FROM t GROUP BY 1) g;

SELECT tiny, count(price), sum(price), min(price), max(name), min(ratio), sum(price / 7) FROM t GROUP BY 1;

SELECT count(*), sum(n * n), min(first) FROM (SELECT sparse, tiny, count(*) n, min(digest) first FROM t GROUP BY 1, 2) g;

SELECT count(*), sum(n * n) FROM (SELECT digest, price, count(*) n FROM t GROUP BY 1, 2) g;

SELECT sum(CASE WHEN tiny > 3 THEN price ELSE 1 END), max(CASE WHEN tiny > 3 THEN price ELSE 2494 END) FROM t;

SELECT md5(string_agg(ids, ';' ORDER BY name)) FROM (SELECT name, string_agg(id::text, ',' ORDER BY ratio DESC, id) ids FROM t GROUP BY 1) g;

SELECT count(*), sum(a.id - b.id) FROM t a JOIN t b ON a.id = b.run;

SELECT count(*), count(b.id), sum(b.price) FROM t a LEFT JOIN t b ON a.sparse = b.sparse AND b.tiny = 1;

SELECT count(*), count(a.id), count(b.id) FROM t a FULL JOIN t b ON a.digest = b.digest AND a.id < b.id;

SELECT count(*), sum(band) FROM t JOIN band USING (name);

SELECT count(*) FROM band WHERE NOT EXISTS (SELECT FROM t WHERE t.price = band.high AND t.tiny = 2);

SELECT count(*), sum(band), count(DISTINCT id) FROM t JOIN band ON price >= low AND price < high WHERE id < 20000;

SELECT count(*), count(band) FROM t LEFT JOIN band ON high < price AND band > 90 WHERE id < 20000;

SELECT count(*), count(id) FROM t RIGHT JOIN band ON t.name > band.name AND t.id < 300;

SELECT count(*) FROM t WHERE id < 20000 AND EXISTS (SELECT FROM band WHERE low::float8 BETWEEN ratio - 1 AND ratio + 1);

SELECT md5(string_agg(id::text, ',')) FROM (SELECT id FROM t ORDER BY name DESC, price NULLS FIRST, digest, id) s;

SELECT id, name, price FROM t ORDER BY name NULLS FIRST, price DESC, id LIMIT 4 OFFSET 2000;

SELECT id FROM t ORDER BY tiny DESC, ratio, sparse DESC, id LIMIT 3;

SELECT sum(moving), sum(best), sum(previous), sum(tile), max(mean)
FROM (SELECT sum(price) OVER (w RANGE BETWEEN 3 PRECEDING AND 1 FOLLOWING) moving,
        max(price) OVER (w GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE GROUP) best,
        lag(run, 2, -1) OVER w previous, ntile(7) OVER w tile, avg(price) OVER (w RANGE CURRENT ROW) mean
    FROM t WINDOW w AS (PARTITION BY tiny ORDER BY run)) s;

SELECT md5(string_agg(ids::text, ';' ORDER BY tiny)) FROM (SELECT tiny, json_agg(id) ids FROM (SELECT * FROM t ORDER BY digest, id) s GROUP BY 1) g;
