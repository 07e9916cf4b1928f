-- Referential actions, composite keys, deferral and validation.

CREATE TABLE room (wing text, no int, name text, PRIMARY KEY (no, wing));

INSERT INTO room VALUES ('e', 1, 'a'), ('e', 2, 'b'), ('w', 1, 'c'), ('w', 0, 'hall');

CREATE TABLE desk (id int PRIMARY KEY, wing varchar DEFAULT 'w', no int8 DEFAULT 0, FOREIGN KEY (wing, no) REFERENCES room (wing, no) ON UPDATE CASCADE ON DELETE SET DEFAULT);

INSERT INTO desk VALUES (1, 'e', 1), (2, 'e', 2), (3, NULL, 9), (4, 'w', 1);

INSERT INTO desk VALUES (5, 'w', 2);

UPDATE room SET no = no + 10 WHERE wing = 'e';

UPDATE room SET name = upper(name);

DELETE FROM room WHERE no = 11;

SELECT * FROM desk ORDER BY id;

DELETE FROM room WHERE no = 0;

CREATE INDEX ON desk (no, wing);

DELETE FROM room WHERE no = 12;

SELECT * FROM desk ORDER BY id;

CREATE TABLE lamp (wing text, no int, FOREIGN KEY (no, wing) REFERENCES room MATCH FULL ON DELETE RESTRICT);

INSERT INTO lamp VALUES (NULL, NULL), ('w', 1);

INSERT INTO lamp VALUES ('w', NULL);

DELETE FROM room WHERE no = 1;

UPDATE room SET no = 5 WHERE no = 1;

TRUNCATE room;

DROP TABLE room;

ALTER TABLE room DROP CONSTRAINT room_pkey;

ALTER TABLE room DROP COLUMN no CASCADE;

INSERT INTO lamp VALUES ('n', 7);

CREATE TABLE node (id int PRIMARY KEY, parent int REFERENCES node ON DELETE CASCADE ON UPDATE CASCADE);

INSERT INTO node SELECT n, nullif(n / 2, 0) FROM generate_series(1, 300) n;

UPDATE node SET id = -id WHERE id IN (2, 4);

SELECT * FROM node WHERE id < 10 ORDER BY id;

DELETE FROM node WHERE id = -2;

SELECT count(*), sum(id) FROM node;

CREATE TABLE bad (n text REFERENCES node);

CREATE TABLE bad (n int REFERENCES node (parent));

CREATE TABLE bad (n int REFERENCES lamp);

CREATE TABLE bad (a int, b int, FOREIGN KEY (a, b) REFERENCES node);

CREATE TEMP TABLE bad (n int REFERENCES node);

CREATE TABLE late (n int);

INSERT INTO late VALUES (1), (2);

ALTER TABLE late ADD FOREIGN KEY (n) REFERENCES node;

ALTER TABLE late ADD CONSTRAINT later FOREIGN KEY (n) REFERENCES node DEFERRABLE NOT VALID;

ALTER TABLE late VALIDATE CONSTRAINT later;

DELETE FROM late WHERE n = 2;

ALTER TABLE late VALIDATE CONSTRAINT later;

BEGIN; SET CONSTRAINTS later DEFERRED; INSERT INTO late VALUES (1000);

SET CONSTRAINTS ALL IMMEDIATE;

ROLLBACK;

BEGIN; SET CONSTRAINTS ALL DEFERRED; DELETE FROM node WHERE id = 1;

COMMIT;

BEGIN; SET CONSTRAINTS ALL DEFERRED; DELETE FROM node WHERE id = 1; INSERT INTO node VALUES (1, 1);

COMMIT;

SELECT * FROM node;

WITH made AS (INSERT INTO node VALUES (8, 1) RETURNING id) INSERT INTO late SELECT id FROM made RETURNING n;

CREATE TABLE seat (no int UNIQUE DEFERRABLE INITIALLY DEFERRED);

INSERT INTO seat VALUES (1), (1);

BEGIN; INSERT INTO seat VALUES (1), (1), (2); DELETE FROM seat WHERE no = 1; COMMIT;

TABLE seat;
