-- Bounds on a key, and limits that end in the first batch, the first segment and beyond.
CREATE TEMP TABLE t (id int PRIMARY KEY, b int);

INSERT INTO t SELECT i, i % 7 FROM generate_series(1, 200000) i;

SELECT count(*), sum(id) FROM t WHERE id BETWEEN 65500 AND 65599;

SELECT id FROM t WHERE id >= 5 AND id >= 9 AND id <= 20 AND id < 12;

SELECT id FROM t WHERE id > 10 AND id < 5;

SELECT id FROM t LIMIT 2 OFFSET 4095;

SELECT id FROM t WHERE b = 3 AND id + 0 > 150000 LIMIT 1;

SELECT count(*), sum(id) FROM (SELECT * FROM t LIMIT 150000) s;

SELECT count(*), sum(id) FROM (SELECT id FROM t UNION ALL SELECT id FROM t LIMIT 300000) s;
