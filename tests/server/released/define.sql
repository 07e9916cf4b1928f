-- What each folder here was given, by the release that wrote it. Its server was then killed.
CREATE SCHEMA shop;
CREATE ROLE clerk LOGIN PASSWORD 'tests-only';
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE TYPE point AS (x int, y int);
CREATE TABLE kinds (id serial PRIMARY KEY, b bool, h int2, l int8, n numeric(10,2), wide numeric, r real, f float8,
                    s text COLLATE "C", v varchar(5), c char(3), y bytea, u uuid, d date, t time, ts timestamp,
                    tz timestamptz, i interval, j json, jb jsonb, a int[], m mood, p point, bits varbit);
INSERT INTO kinds VALUES (DEFAULT, true, 1, 2, 3.50, 1e40, 0.5, 'NaN', 'é', 'v', 'c', '\x00',
    '00000000-0000-4000-8000-000000000001', '2024-02-29', '01:02:03', 'infinity', '2024-01-01 00:00+00', '1 mon 2 days',
    '{"b": 1,  "a": 2}', '{"b": [1.0]}', '{{1,2},{3,NULL}}', 'high', (1, 2), B'101');
INSERT INTO kinds DEFAULT VALUES;
CREATE TABLE shop.orders (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, kind int REFERENCES kinds,
                          price numeric CHECK (price > 0), twice numeric GENERATED ALWAYS AS (price * 2) STORED,
                          dropped int, note text DEFAULT 'none');
INSERT INTO shop.orders (kind, price) SELECT 1 + g % 2, 1 + g % 7 FROM generate_series(1, 3000) g;
CREATE UNIQUE INDEX by_note ON shop.orders (lower(note), id) WHERE price > 3;
CREATE VIEW totals AS SELECT kind, sum(twice) AS total FROM shop.orders GROUP BY kind;
CREATE MATERIALIZED VIEW kept AS SELECT count(*) FROM shop.orders;
CREATE FUNCTION halve(x int DEFAULT 8) RETURNS int LANGUAGE sql RETURN x / 2;
COMMENT ON COLUMN shop.orders.note IS 'free text';
GRANT SELECT ON totals TO clerk;
ALTER TABLE shop.orders DROP dropped;
CHECKPOINT;
DELETE FROM shop.orders WHERE id % 3 = 0;
UPDATE shop.orders SET note = 'changed' WHERE id < 5;
