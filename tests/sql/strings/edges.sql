-- String functions at their limits, and on many rows.

SELECT 'abc' LIKE '%_c', 'abc' LIKE '_%_', 'ab' LIKE '%___%', 'foo' LIKE '%%o', 'jack' LIKE '%____%', 'aXbXc' LIKE '%X_X%', 'é€' LIKE '%_€', 'aa' LIKE 'aa%a', 'ab' LIKE 'ab\';

SELECT 'h%' LIKE 'h%%' ESCAPE '%', 'be_r' LIKE 'b_e__r' ESCAPE '_', 'a_c'::bytea LIKE 'a$__'::bytea ESCAPE '$'::bytea, 'é'::bytea LIKE '_'::bytea, 'Abc'::name ILIKE 'a%';

SELECT substring('string' FROM 2 FOR 2147483646), substring('string' FROM -10 FOR 2147483646), substring('string' FROM -2147483648), left('ahoj', -5), right('ahoj', -2147483647);

SELECT lpad('hi', -5, 'xy'), rpad('hello', 2), lpad('hi', 5, ''), lpad('é', 4, '€x'), repeat('', 1000000000), translate('12345', '134', 'a'), translate('é€', '€é', 'ñ');

SELECT repeat('abc', 1000000000);

SELECT lpad('a', 1000000000);

SELECT split_part('', '@', 1), split_part('a@b', '', -1), split_part('a@b', '', 2), split_part('@a@@b@', '@', -2), string_to_array('', ','), string_to_array('a,', ',', ''), string_to_array('é€', NULL);

SELECT upper('ıſⱥ'), lower('İȺẞ'), upper('é' COLLATE "C"), upper('ß' COLLATE pg_unicode_fast), upper('i' COLLATE "tr-x-icu"), initcap('élan 1st o''neil'), casefold('ẞ' COLLATE pg_unicode_fast);

SELECT w FROM (VALUES ('b'), ('A'), ('a'), ('Z'), ('ä'), ('B')) v (w) ORDER BY w COLLATE "en-US-x-icu";

SELECT 'ä' < 'z' COLLATE "de-x-icu", 'ä' < 'z' COLLATE "sv-x-icu", 'a' = 'A' COLLATE unicode, min(w COLLATE unicode), max(w COLLATE unicode) FROM (VALUES ('b'), ('Z'), ('a')) v (w);

SELECT format('>>%1$*2$s<<', 'Hello', -10), format('>>%-*s<<', 10, 'Hello'), format('%*1$s|', NULL, 'x'), format('%3$s %s', 1, 2, 3, 4), format('%s', true), format('%s, %s', VARIADIC ARRAY[1, 2]), format(NULL, 1);

SELECT format('%0$s', 1);

SELECT format('%1$', 1);

SELECT format('%I', NULL);

SELECT concat(VARIADIC ARRAY[1, 2]), concat_ws(',', VARIADIC NULL::int[]), true || 'x', 'x' || 1.50, quote_literal(true), quote_nullable(NULL), quote_ident('user'), quote_ident('');

SELECT parse_ident('"A b".C . d'), parse_ident('f(int)', false);

SELECT parse_ident('a.');

SELECT pg_size_pretty(n) FROM (VALUES (10239::bigint), (10240), (10485247), (10485248), (-10485248), (9223372036854775807)) v (n);

SELECT pg_size_bytes('1.5 GB'), pg_size_bytes(' 1e3kb '), pg_size_bytes('-1'), pg_size_bytes('7 B');

SELECT pg_size_bytes('1 AB');

SELECT unistr('\db99\dc99 \\'), normalize(U&'\FB01', NFKC), U&'\00E4' IS NFD NORMALIZED, to_hex(-1::bigint), to_oct(0);

SELECT unistr('\db99x');

SELECT decode(encode(repeat('é', 100)::bytea, 'base64'), 'base64') = repeat('é', 100)::bytea, encode(repeat('x', 57)::bytea, 'base64'), decode('YQ==', 'base64'), set_bit('\x00', 7, 1), bit_count('\xff01'::bytea);

SELECT decode('YQ=', 'base64');

SELECT decode('Y!==', 'base64');

CREATE TEMP TABLE texts AS SELECT n, CASE WHEN n % 11 > 0 THEN repeat((ARRAY['é', 'Ab', '', 'Ж€', 'ſ'])[1 + n % 5], n % 40) || n END AS s FROM generate_series(1, 20000) n;

SELECT count(*) FILTER (WHERE s LIKE '%bA%1_'), count(*) FILTER (WHERE s ILIKE '%ж€1%'), count(*) FILTER (WHERE s NOT LIKE '%12%3%'), count(*) FILTER (WHERE left(s, 2) IN ('Ab', 'éé', '10')) FROM texts;

SELECT md5(string_agg(upper(s) || lower(s) || substr(s, n % 70, n % 9) || right(s, n % 7 - 3), ',' ORDER BY n)), sum(length(s)), sum(strpos(s, '1')) FROM texts;
