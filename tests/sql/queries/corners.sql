CREATE TABLE parcel (id int PRIMARY KEY, route int, kg int, doc jsonb);

INSERT INTO parcel SELECT i, i % 3, i * 7 % 10, jsonb_build_object('n', i) FROM generate_series(1, 12) i;

-- A subquery keeps its order when it is joined to the outer rows.
SELECT n, ARRAY(SELECT n * 100 + s.kg FROM (SELECT kg FROM parcel GROUP BY kg ORDER BY kg DESC) s) FROM generate_series(1, 40) n ORDER BY n LIMIT 3;

SELECT n, (SELECT string_agg(s.kg::text, ',') FROM (SELECT DISTINCT kg FROM parcel ORDER BY kg) s WHERE s.kg > n) FROM generate_series(1, 30) n ORDER BY n LIMIT 8;

-- A direct argument is the key of its own grouping set.
SELECT route, rank(route) WITHIN GROUP (ORDER BY kg NULLS FIRST), dense_rank(route + 3) WITHIN GROUP (ORDER BY kg) FROM parcel GROUP BY ROLLUP (route) ORDER BY route;

CREATE SEQUENCE ticket;

SELECT nextval('ticket') FROM generate_series(1, 9000) LIMIT 2 OFFSET 1;

SELECT currval('ticket');

SELECT id, nextval('ticket') FROM parcel ORDER BY id DESC LIMIT 2;

SELECT currval('ticket');

SELECT id, ntile(NULL) OVER (ORDER BY id), ntile(CASE WHEN id > 4 THEN 3 END) OVER (ORDER BY id), ntile(NULLIF(kg, 7)) OVER (PARTITION BY route = 1 ORDER BY id) FROM parcel ORDER BY id;

SELECT sum(kg) OVER (ROWS -1 PRECEDING) FROM parcel WHERE id < 0;

SELECT sum(kg) OVER (ORDER BY id GROUPS BETWEEN CURRENT ROW AND NULL FOLLOWING) FROM parcel WHERE id < 0;

SELECT sum(kg) OVER (ORDER BY id RANGE -1 PRECEDING) FROM parcel WHERE id < 0;

INSERT INTO parcel VALUES (1, 0, 0), (99, 0, 0) ON CONFLICT (id) DO UPDATE SET kg = 1 RETURNING id, xmax = 0 AS inserted, parcel.xmax <> 0;

INSERT INTO parcel VALUES (98, 0, 0) RETURNING xmax;

SELECT format('plain', VARIADIC NULL::text[]), concat(VARIADIC NULL::text[]);

SELECT hashtext(left('the quick brown fox jumps over', i)), hashtextextended(left('the quick brown fox jumps over', i), i - 2), hashint4(i - 5), hashint8(-3000000000 * i), hashint8extended(i, 77) FROM generate_series(0, 26) i ORDER BY i;

ALTER TABLE parcel ADD label text GENERATED ALWAYS AS ('P' || id || '/' || JSON_VALUE(doc, '$.n')) STORED;

SELECT label, true || 'x' FROM parcel WHERE id = 3;

CREATE INDEX ON parcel (JSON_VALUE(doc, '$.n.timestamp_tz().datetime()'));

SELECT JSON_QUERY('"{1}"', '$' RETURNING int[]), JSON_QUERY('"{1}"', '$' RETURNING int[] OMIT QUOTES), JSON_QUERY('"7"', '$' RETURNING int), JSON_ARRAYAGG(NULL NULL ON NULL);

CREATE TEMP TABLE scrap (a int);

CREATE FUNCTION scraps() RETURNS SETOF scrap LANGUAGE sql AS 'TABLE scrap';

DROP FUNCTION scraps;

SET vacuum_cost_delay = 20;

SHOW vacuum_cost_delay;
