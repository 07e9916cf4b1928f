-- Privileges on tables, views, sequences, schemas and functions.

CREATE ROLE p_ann;

CREATE ROLE p_bob;

CREATE TABLE pay (id serial, name text, amount int);

INSERT INTO pay (name, amount) VALUES ('a', 10), ('b', 20);

CREATE VIEW names AS SELECT name FROM pay;

GRANT SELECT ON names TO p_ann;

GRANT EXECUTE ON pay TO p_ann;

GRANT sing ON pay TO p_ann;

GRANT SELECT ON pay TO p_absent;

GRANT SELECT ON absent TO p_ann;

GRANT SELECT ON pay TO PUBLIC WITH GRANT OPTION;

SET ROLE p_ann;

SELECT name FROM names ORDER BY 1;

SELECT count(*) FROM pay;

SELECT (SELECT max(amount) FROM pay);

WITH w AS (DELETE FROM pay RETURNING 1) SELECT * FROM w;

EXPLAIN SELECT * FROM pay;

CREATE TEMP TABLE stolen AS SELECT * FROM pay;

CREATE TEMP VIEW mine AS SELECT * FROM pay;

TABLE mine;

DROP VIEW mine;

TRUNCATE pay;

DROP TABLE pay;

ALTER TABLE pay ADD COLUMN x int;

CREATE TABLE in_public (a int);

CREATE SCHEMA own;

GRANT SELECT ON pay TO p_ann;

GRANT SELECT ON names TO p_bob;

COPY names TO '/tmp/never-written.csv';

RESET ROLE;

GRANT INSERT, UPDATE ON pay TO p_ann;

SET ROLE p_ann;

INSERT INTO pay (name) VALUES ('c');

INSERT INTO pay VALUES (9, 'c', 30);

INSERT INTO pay VALUES (10, 'd', 40) RETURNING amount;

UPDATE pay SET amount = 0 WHERE amount > 10;

UPDATE pay SET amount = 5;

UPDATE pay SET amount = 5 RETURNING *;

UPDATE pay SET amount = 5 RETURNING pay;

RESET ROLE;

CREATE TABLE keyed (k int PRIMARY KEY, v int);

GRANT SELECT, INSERT ON keyed TO p_ann;

SET ROLE p_ann;

INSERT INTO keyed VALUES (1, 1) ON CONFLICT DO NOTHING;

INSERT INTO keyed VALUES (1, 2) ON CONFLICT (k) DO UPDATE SET v = 2;

SELECT * FROM keyed FOR UPDATE;

MERGE INTO keyed USING (SELECT 1 k) s ON s.k = keyed.k WHEN MATCHED THEN DELETE;

RESET ROLE;

GRANT USAGE ON SEQUENCE pay_id_seq TO p_ann;

SET ROLE p_ann;

INSERT INTO pay (name) VALUES ('e');

RESET ROLE;

-- A plan that was prepared with a privilege does not outlive it.

GRANT SELECT ON pay TO p_ann WITH GRANT OPTION;

SET ROLE p_ann;

PREPARE total AS SELECT sum(amount) FROM pay;

EXECUTE total;

GRANT SELECT ON pay TO p_bob;

SET ROLE p_bob;

EXECUTE total;

RESET ROLE;

REVOKE SELECT ON pay FROM p_ann;

REVOKE GRANT OPTION FOR SELECT ON pay FROM p_ann CASCADE;

SET ROLE p_bob;

EXECUTE total;

SET ROLE p_ann;

EXECUTE total;

RESET ROLE;

REVOKE ALL ON pay FROM p_ann;

SET ROLE p_ann;

EXECUTE total;

RESET ROLE;

-- Schemas, and default privileges.

CREATE SCHEMA team;

CREATE TABLE team.early AS SELECT 1 AS a;

ALTER DEFAULT PRIVILEGES IN SCHEMA team GRANT SELECT ON TABLES TO p_bob;

CREATE TABLE team.late AS SELECT 2 AS a;

SET ROLE p_bob;

TABLE team.late;

RESET ROLE;

GRANT USAGE, CREATE ON SCHEMA team TO p_bob;

SET ROLE p_bob;

TABLE team.late;

TABLE team.early;

CREATE TABLE team.own AS SELECT 3 AS a;

REVOKE ALL ON team.own FROM p_bob;

TABLE team.own;

GRANT SELECT ON team.own TO p_bob;

TABLE team.own;

RESET ROLE;

GRANT SELECT ON ALL TABLES IN SCHEMA team TO p_bob;

SET ROLE p_bob;

TABLE team.early;

RESET ROLE;

GRANT pg_read_all_data TO p_ann;

SET ROLE p_ann;

TABLE team.own;

DELETE FROM team.own;

RESET ROLE;

-- Functions.

CREATE FUNCTION answer() RETURNS int LANGUAGE sql RETURN 42;

SET ROLE p_bob;

SELECT answer();

RESET ROLE;

REVOKE EXECUTE ON FUNCTION answer() FROM PUBLIC;

SET ROLE p_bob;

SELECT answer();

RESET ROLE;

DROP ROLE p_bob;

DROP SCHEMA team CASCADE;

DROP TABLE pay, keyed CASCADE;

DROP ROLE p_ann, p_bob;
