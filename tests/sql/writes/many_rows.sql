-- Writes that cross batches and segments, and look-ups through indexes.

CREATE TABLE item (id int PRIMARY KEY, code text UNIQUE, shelf int, price numeric(8,2) CHECK (price >= 0), note text);

INSERT INTO item SELECT n, 'c' || n, n % 5000, n % 1000 / 8.0, CASE WHEN n % 3 > 0 THEN 'note ' || n % 7 END FROM generate_series(1, 150000) n;

CREATE INDEX ON item (shelf);

SELECT * FROM item WHERE id = 70001;

SELECT * FROM item WHERE code = 'c149999';

SELECT count(*), sum(id) FROM item WHERE shelf = 17;

SELECT id FROM item WHERE id BETWEEN 65535 AND 65538 ORDER BY id;

SELECT id FROM item WHERE id > 149997.5 ORDER BY id;

SELECT id FROM item WHERE id = 5000000000;

INSERT INTO item (id, code) SELECT n, 'd' || n FROM generate_series(150000, 220000) n;

INSERT INTO item (id, code) SELECT n, 'd' || n % 69999 FROM generate_series(150001, 220000) n;

UPDATE item SET price = price - 0.01;

UPDATE item SET price = price + 1, shelf = shelf + 1 WHERE id % 4 > 0;

DELETE FROM item WHERE id % 10 = 3 OR id BETWEEN 1000 AND 80000;

SELECT count(*), sum(price), count(note), count(DISTINCT shelf), min(id), max(code) FROM item;

SELECT count(*), sum(id) FROM item WHERE shelf = 17;

SELECT * FROM item WHERE code IN ('c2', 'c3', 'c4', 'c2000') ORDER BY id;

INSERT INTO item (id, code, price) SELECT n, 'c' || n, 1 FROM generate_series(1, 90000) n ON CONFLICT (id) DO UPDATE SET price = item.price + excluded.price WHERE item.id % 2 = 0;

SELECT count(*), sum(price) FROM item;

INSERT INTO item (id, code) SELECT n % 200000, 'e' || n FROM generate_series(140000, 360000) n ON CONFLICT DO NOTHING;

BEGIN; DELETE FROM item WHERE id > 100; SAVEPOINT few; INSERT INTO item (id) SELECT generate_series(101, 9000); UPDATE item SET note = 'x' WHERE id > 8000;

SELECT count(*), count(*) FILTER (WHERE note = 'x') FROM item;

ROLLBACK TO few; SELECT count(*) FROM item;

ROLLBACK; SELECT count(*) FROM item;

WITH gone AS (DELETE FROM item WHERE id % 2 = 1 RETURNING id, code) SELECT count(*), sum(id), max(code) FROM gone;

MERGE INTO item USING generate_series(1, 30000) n ON id = n WHEN MATCHED AND n % 4 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED THEN INSERT (id) VALUES (n);

ALTER TABLE item DROP shelf, ADD twice int GENERATED ALWAYS AS (id * 2) STORED, ALTER price TYPE float8;

SELECT count(*), sum(twice), round(sum(price)), count(note) FROM item;

SELECT * FROM item WHERE id = 100002;

CREATE TABLE pair (a int, b text, n numeric, PRIMARY KEY (a, b), UNIQUE (n));

INSERT INTO pair SELECT n / 10, n % 10, n / 4.0 FROM generate_series(1, 20000) n;

SELECT * FROM pair WHERE a = 77 AND b = '3';

SELECT a, b FROM pair WHERE n = 2.5;

INSERT INTO pair VALUES (-1, '', 2.50000);

SELECT count(*) FROM pair WHERE a = 77;
