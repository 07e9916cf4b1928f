-- Composite types, the row types of tables, and whole rows.

CREATE TYPE span AS (low int, high int);

CREATE TYPE plot AS (name varchar(5), width span, marks int[]);

CREATE TABLE field (id int, plot plot);

INSERT INTO field VALUES (1, ('north', (1, 4), '{7}')), (2, '(south,"(2,)",)'), (3, NULL);

INSERT INTO field (id, plot.width.high, plot.marks[2]) VALUES (4, 9, 5);

UPDATE field SET plot.width.low = id * 10, plot.marks[1] = 0 WHERE id > 1;

SELECT id, plot, (plot).width.low, (f.plot).* FROM field f ORDER BY plot;

UPDATE field SET plot.depth = 1;

UPDATE field SET id.low = 1;

UPDATE field SET plot.width = 1;

SELECT plot.name FROM field;

SELECT (plot).depth FROM field;

SELECT ROW(1, 2.6)::span, ARRAY[(1, 2)]::span[], '(3,4)'::text::span, to_json((5, 6)::span);

SELECT ROW(1)::span;

SELECT ROW(1, now())::span;

SELECT (1, 2)::span = (1, 2)::span, (1, NULL)::span < (1, 3)::span, (NULL, NULL)::span IS NULL;

SELECT ARRAY[ROW(1)] = ARRAY[ROW(1.5)];

SELECT * FROM unnest(ARRAY[(1, 2)::span, NULL]);

DROP TYPE span;

-- A row that an outer join pads is NULL, not a row of NULLs.
SELECT f, count(f) OVER () FROM generate_series(4, 5) n LEFT JOIN field f ON id = n;

SELECT json_each('{"a": 1}'), generate_series(1, 2);

SELECT (NULL::field).id, ('(8,)'::field).*;

-- ctid tells equal rows apart.
CREATE TEMP TABLE echo AS SELECT n % 2 AS n FROM generate_series(1, 5) n;

DELETE FROM echo WHERE ctid NOT IN (SELECT min(ctid) FROM echo GROUP BY n);

SELECT n, tableoid::regclass FROM echo;
