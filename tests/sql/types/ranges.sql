CREATE TABLE span (r int4range UNIQUE, m int4multirange);

INSERT INTO span VALUES ('empty', '{}'), ('[2,6]', '{[1,3), [3,4), (6,9]}'), ('(6,9)', '{(,2),[20,)}'), ('(,3)', '{[9,12), empty}'), ('[9,)', '{(,)}'), (' ( 3 , "5" ] ', '{[4,6),[1,2)}');

SELECT r, lower(r), upper(r), isempty(r), lower_inc(r), upper_inc(r), lower_inf(r), upper_inf(r), r::int4multirange, range_send(r) FROM span ORDER BY r;

SELECT m, lower(m), upper(m), isempty(m), lower_inf(m), upper_inf(m), range_merge(m), multirange_send(m), ARRAY(SELECT unnest(m)) FROM span ORDER BY m;

SELECT a.r, b.r, a.r && b.r, a.r @> b.r, a.r <@ b.r, a.r << b.r, a.r >> b.r, a.r &< b.r, a.r &> b.r, a.r -|- b.r, a.r * b.r, range_merge(a.r, b.r) FROM span a, span b ORDER BY 1, 2;

SELECT a.m, b.m, a.m && b.m, a.m @> b.m, a.m << b.m, a.m &< b.m, a.m -|- b.m, a.m + b.m, a.m * b.m, a.m - b.m, a.m @> b.r, b.r @> a.m, b.r && a.m, b.r >> a.m FROM span a, span b ORDER BY 1, 2;

SELECT i, count(*) FILTER (WHERE r @> i), count(*) FILTER (WHERE i <@ m) FROM span, generate_series(0, 10) i GROUP BY i ORDER BY i;

SELECT range_agg(r), range_agg(m), range_intersect_agg(r) FILTER (WHERE r @> 4), range_intersect_agg(m) FILTER (WHERE m @> 1), range_agg(r) FILTER (WHERE false) FROM span;

SELECT range_agg(int8range(i * 3 % 30011, i * 3 % 30011 + 1)) FROM generate_series(1, 30009) i;

INSERT INTO span VALUES ('(1,7)');

SELECT numrange(1.50, 2, '(]') + numrange(2, 1e40), numrange(1, 5) - numrange(3, NULL), numrange(1, 1, '[]'), numrange(1, 1), numrange(1.0, 2) = numrange(1, 2.00);

SELECT count(DISTINCT r) FROM (VALUES (numrange(1.0, 2)), (numrange(1, 2.00)), (numrange(1, 2, '[]'))) v(r);

SELECT numrange(1, 2) + numrange(3, 4);

SELECT numrange(1, 9) - numrange(3, 4);

SELECT daterange('2024-02-28', '2024-02-29', '(]'), daterange('-infinity', 'infinity', '[]'), tsrange('2024-01-01', '2024-01-02 03:04'), tstzrange('2024-01-01 00:00+02', NULL), to_json(int4range(1, 3));

SELECT datemultirange(), nummultirange(numrange(5, 6), numrange(1, 2)), int4multirange(VARIADIC ARRAY[int4range(1, 2), '[2,4)']), multirange(int8range(1, 2)), int4multirange(NULL::int4range);

SELECT int4range(3, 1);

SELECT int4range(1, 2147483647, '[]');

SELECT int4range(1, 2, '[[');

SELECT int4range(1, 2) && int8range(1, 2);

SELECT t, pg_input_is_valid(t, 'int4range'), pg_input_is_valid('{' || t || '}', 'int4multirange') FROM unnest(ARRAY['', 'EMPTY', '[1,2', '[1;2)', '[1,2,3)', '[1,2) x', '[a,2)', '(,)', '[1,2),', '[1,2),[5,6)']) t;

CREATE FUNCTION widen(r anycompatiblerange, x anycompatible) RETURNS anycompatiblemultirange LANGUAGE sql AS 'SELECT multirange(r) WHERE r @> x';

SELECT widen(numrange(1, 3), 2);

SELECT widen(int4range(1, 3), 2.5);

CREATE FUNCTION unsettled(anyelement) RETURNS anyrange LANGUAGE sql AS 'SELECT int4range(1, 2)';

SELECT rngtypid::regtype::text, rngsubtype::regtype::text, rngmultitypid::regtype::text FROM pg_range ORDER BY 1;

CREATE TYPE size AS ENUM ('s', 'm', 'l');

SELECT enum_first(NULL::size), enum_last('m'::size), enum_range(NULL::size)::text, enum_range('m'::size, NULL)::text, enum_range('l'::size, 's')::text;

CREATE TYPE wordrange AS RANGE (subtype = text, collation = "C");

CREATE TYPE level AS RANGE (subtype = integer, multirange_type_name = levels);

SELECT wordrange('', 'a [b]')::text, wordrange('a', 'c') @> 'b'::text, wordmultirange(wordrange('a', 'c'), '[b,"x\\y")')::text, level(1, 2, '[]')::text, (level(1, 2, '[]') -|- level(3, 4)), pg_typeof(range_agg(level(1, 2))), levels()::text;

DROP TYPE levels;

CREATE TABLE floor (l levels);

DROP TYPE level;

DROP TYPE level CASCADE;

CREATE TYPE nothing AS RANGE (subtype_diff = float8mi);

CREATE TYPE nothing AS RANGE (subtype = json);

SELECT 'a'::information_schema.sql_identifier = 'a';
