-- A type's order and size, as functions.

SELECT btint4cmp(9, 4), btfloat8cmp('NaN', 'Infinity'), numeric_cmp(2.50, 2.5), interval_cmp('29 days', '1 month'), btboolcmp(false, true), date_cmp('2031-01-01', NULL);

SELECT int8larger(-9, 4), float4smaller('NaN', 4), numeric_larger(2.50, 2.5), timestamp_smaller('2031-01-01', '-infinity'), interval_larger('30 days', '1 month');

SELECT text_lt('a', 'b'), text_ge('a', 'b'), texteq('a', 'a');

SELECT pg_column_size(7::int2), pg_column_size(now()), pg_column_size('four'::text), pg_column_size(NULL::int), pg_column_size(7.5) > 4;

SELECT pg_basetype('date'), pg_basetype(1);
