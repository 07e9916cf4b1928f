-- Calls of LANGUAGE sql functions.

CREATE TABLE crate (id int, fruit text, kg int);

INSERT INTO crate VALUES (1, 'pear', 12), (2, 'plum', NULL), (3, 'pear', 7);

CREATE FUNCTION price(kg int, rate numeric DEFAULT 1.5) RETURNS numeric LANGUAGE sql AS 'SELECT kg * rate';

SELECT price(kg), price(kg, 2), price(rate => 3, kg => id) FROM crate;

SELECT price(fruit) FROM crate;

CREATE FUNCTION or_zero(int) RETURNS int STRICT LANGUAGE sql RETURN coalesce($1, 0);

SELECT or_zero(kg) FROM crate;

-- A column wins over an argument of the same name; the function's name qualifies the argument.
CREATE FUNCTION stock(fruit text) RETURNS bigint LANGUAGE sql AS 'SELECT sum(kg) FROM crate WHERE fruit = stock.fruit';

SELECT fruit, stock(fruit), stock(min(fruit)) FROM crate GROUP BY fruit;

CREATE FUNCTION heaviest() RETURNS int LANGUAGE sql AS 'SELECT id FROM crate ORDER BY kg DESC NULLS LAST';

SELECT heaviest();

CREATE FUNCTION crates_of(text) RETURNS SETOF crate LANGUAGE sql AS 'SELECT * FROM crate WHERE fruit = $1 ORDER BY id';

SELECT * FROM crates_of('pear') WITH ORDINALITY;

SELECT c.id, d.id FROM crate c, crates_of(c.fruit) d;

SELECT crates_of('plum'), (crates_of('pear')).kg;

CREATE FUNCTION halves(n int) RETURNS TABLE (whole int, half numeric) LANGUAGE sql
    AS 'SELECT i, i * 0.5 FROM generate_series(1, n) i';

SELECT * FROM ROWS FROM (halves(1), halves(2), price(2));

CREATE FUNCTION twice(x anyelement, OUT alone anyelement, OUT pair anyarray) LANGUAGE sql AS 'SELECT x, ARRAY[x, x]';

SELECT twice(1.5), * FROM twice('a'::text);

SELECT twice('a');

CREATE FUNCTION widest(VARIADIC words text[]) RETURNS int LANGUAGE sql AS 'SELECT max(length(w)) FROM unnest(words) w';

SELECT widest('a', 'abc'), widest(VARIADIC '{ab}');

CREATE FUNCTION label(crate) RETURNS text LANGUAGE sql AS 'SELECT $1.fruit || $1.id';

SELECT label(c), c.label FROM crate c;

-- A volatile argument is computed once.
CREATE FUNCTION equals_itself(x float8) RETURNS bool LANGUAGE sql AS 'SELECT x = x';

SELECT bool_and(equals_itself(random())) FROM generate_series(1, 50);

CREATE FUNCTION wrong() RETURNS int LANGUAGE sql AS 'SELECT now()';

CREATE FUNCTION wrong() RETURNS int LANGUAGE sql AS 'SELECT 1, 2';

CREATE FUNCTION wrong() RETURNS int LANGUAGE sql AS 'DELETE FROM crate';

-- A body that recurses, writes or has several statements runs for each row.
CREATE FUNCTION digits(n int) RETURNS int LANGUAGE sql AS 'SELECT CASE WHEN n < 10 THEN 1 ELSE 1 + digits(n / 10) END';

SELECT digits(n) FROM (VALUES (7), (12345), (99)) v (n);

CREATE FUNCTION endless(n int) RETURNS int LANGUAGE sql AS 'SELECT endless(n)';

SELECT endless(1);

CREATE FUNCTION deliver(what text, weight int) RETURNS bigint LANGUAGE sql
    AS 'INSERT INTO crate SELECT max(id) + 1, what, weight FROM crate; SELECT count(*) FROM crate';

SELECT id, deliver(fruit, id) FROM crate ORDER BY id;

CREATE FUNCTION sell(what text) RETURNS SETOF crate LANGUAGE sql AS 'DELETE FROM crate WHERE fruit = what RETURNING *';

SELECT * FROM sell('plum');

CREATE FUNCTION weigh(int, int) RETURNS void LANGUAGE sql AS 'UPDATE crate SET kg = $2 WHERE id = $1';

SELECT weigh(1, 20), weigh(1, 30);

-- What it wrote goes with a statement that fails.
SELECT weigh(id, 10 / (6 - id)) FROM crate;

CREATE TABLE receipt AS SELECT deliver('fig', 1) AS crates;

INSERT INTO receipt VALUES (deliver('fig', 2)) RETURNING *;

SELECT * FROM crate;

SELECT stock(unnest(ARRAY['fig', 'pear']));

CREATE FUNCTION sneak() RETURNS int STABLE LANGUAGE sql AS 'DELETE FROM crate RETURNING id';

SELECT sneak();
