CREATE DOMAIN score AS int DEFAULT 50 CONSTRAINT low CHECK (VALUE >= 0) CHECK (VALUE <= 100);

CREATE DOMAIN passing AS score NOT NULL CHECK (VALUE >= 50);

CREATE DOMAIN code AS varchar(4) COLLATE "C" CHECK (VALUE ~ '^[A-Z]+$');

CREATE DOMAIN pair AS int[] CHECK (cardinality(VALUE) = 2 AND VALUE[1] < VALUE[2]);

CREATE TYPE result AS (who code, got passing);

CREATE DOMAIN top AS result CHECK ((VALUE).got > 90);

SELECT 7::score + 1, pg_typeof(7::score), pg_typeof(7::score + 1), pg_typeof(7::score::int), 'ABCDEF'::code, score('9'), NULL::score, pg_basetype('passing');

SELECT 101::score;

SELECT 101::passing;

SELECT NULL::passing;

SELECT ARRAY[1, 200]::score[];

SELECT '{{1,2},{3,-4}}'::score[];

SELECT '(AB,49)'::result;

SELECT ROW('AB', 80)::top;

SELECT (ROW('AB', 95)::top).got, pg_typeof(('(AB,60)'::result).who), pg_typeof('{1}'::score[]);

SELECT i::score, count(*) FROM generate_series(1, 3) i GROUP BY i::score ORDER BY 1;

SELECT sum(CASE WHEN i <= 100 THEN i::score END) FROM generate_series(1, 20000) i;

SELECT sum((i / 150)::score) FROM generate_series(1, 20000) i;

CREATE TABLE exam (id int, a score, b passing DEFAULT 70, c code, d score DEFAULT NULL, span pair, history score[], best top);

INSERT INTO exam (id) VALUES (1) RETURNING a, b, c, d;

INSERT INTO exam (id, c) VALUES (2, 'ABCDE');

INSERT INTO exam (id, b) VALUES (2, 60), (3, NULL);

INSERT INTO exam (id, span[1], span[2], best.who, best.got) VALUES (2, 1, 2, 'Z', 99);

UPDATE exam SET span[1] = 5 WHERE id = 2;

UPDATE exam SET span[1] = 5, span[2] = 6, history[1] = 7 WHERE id = 2;

UPDATE exam SET history[2] = 700;

UPDATE exam SET best.got = 60 WHERE id = 2;

UPDATE exam SET a = a * 3;

SELECT id, a, pg_typeof(a), span, history::text, best::text FROM exam ORDER BY id;

CREATE VIEW seen AS SELECT a, c, a + 1 AS more FROM exam;

CREATE TABLE copied AS SELECT b FROM exam;

SELECT attrelid::regclass::text, attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid IN ('exam'::regclass, 'seen'::regclass, 'copied'::regclass) AND attnum > 0 ORDER BY 1, attnum;

SELECT typname, typtype, typcategory, typbasetype::regtype::text, typtypmod, typnotnull, typdefault, typinput::text, typoutput::text FROM pg_type WHERE typname IN ('score', 'passing', 'code', 'pair', '_score') ORDER BY 1;

SELECT conname, contype, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 0 AND contypid IN ('score'::regtype, 'code'::regtype) OR conname = 'passing_not_null' ORDER BY 1;

SELECT column_name::text, data_type::text, domain_name::text, udt_name::text, is_nullable::text, character_maximum_length::int FROM information_schema.columns WHERE table_name = 'exam' ORDER BY ordinal_position;

SELECT domain_name::text, data_type::text, domain_default::text FROM information_schema.domains WHERE domain_schema = 'public' AND domain_name <> 'pair' ORDER BY 1;

CREATE FUNCTION curve(s score) RETURNS passing LANGUAGE sql RETURN s + 20;

SELECT curve(40), pg_get_function_arguments('curve'::regproc), pg_get_function_result('curve'::regproc);

SELECT curve(10);

SELECT curve(-1);

SELECT * FROM json_populate_record(NULL::result, '{"who": "A", "got": 3}');

SELECT * FROM jsonb_to_recordset('[{"x": 5}, {"x": 500}]') AS t(x score);

SELECT JSON_VALUE('500', '$' RETURNING score), JSON_VALUE('500', '$' RETURNING score DEFAULT 1 ON ERROR), JSON_VALUE('60', '$' RETURNING passing);

SELECT JSON_VALUE('500', '$' RETURNING score ERROR ON ERROR);

SELECT pg_input_is_valid('5', 'score'), pg_input_is_valid('500', 'score'), pg_input_is_valid('(a,60)', 'result');

CREATE DOMAIN tally AS bigint;

CREATE TABLE count (n tally);

INSERT INTO count VALUES (1), (NULL), (-1);

ALTER DOMAIN tally SET NOT NULL;

ALTER DOMAIN tally ADD CHECK (VALUE > 0);

ALTER DOMAIN tally ADD CONSTRAINT positive CHECK (VALUE > 0) NOT VALID;

INSERT INTO count VALUES (0);

ALTER DOMAIN tally VALIDATE CONSTRAINT positive;

DELETE FROM count WHERE n IS DISTINCT FROM 1;

ALTER DOMAIN tally VALIDATE CONSTRAINT positive;

ALTER DOMAIN tally ADD CONSTRAINT present NOT NULL;

ALTER TABLE count ADD COLUMN m tally;

ALTER DOMAIN tally SET DEFAULT 9;

ALTER TABLE count ADD COLUMN m tally;

ALTER DOMAIN tally RENAME CONSTRAINT positive TO above_zero;

COMMENT ON CONSTRAINT above_zero ON DOMAIN tally IS 'counted';

ALTER DOMAIN tally DROP CONSTRAINT above_zero;

ALTER DOMAIN tally DROP CONSTRAINT present;

ALTER DOMAIN tally RENAME TO amount;

INSERT INTO count VALUES (0, NULL), (DEFAULT, DEFAULT);

SELECT n, m, pg_typeof(n) FROM count ORDER BY n;

ALTER TABLE count ALTER n TYPE passing;

ALTER TABLE count ALTER n TYPE score;

DROP DOMAIN amount;

DROP DOMAIN amount CASCADE;

SELECT * FROM count ORDER BY 1;

DROP DOMAIN result;

CREATE DOMAIN broken AS int CHECK (other > 0);

CREATE DOMAIN broken AS int NULL NOT NULL;

CREATE DOMAIN broken AS anyelement;
