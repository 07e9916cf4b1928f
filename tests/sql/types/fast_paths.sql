CREATE TABLE grid AS SELECT i, (i * 7919 % 100003 + 1)::numeric(12, 0) * 0.01 AS price, (i::bigint * 104729 % 1000003 - 500000) / 13000.0 AS long, (i * 7919 % 100003) / 1000::float8 AS real FROM generate_series(1, 6000) i;

SELECT md5(string_agg(exp(long)::text, ' ' ORDER BY i)), md5(string_agg(exp(-price / 20)::text, ' ' ORDER BY i)) FROM grid;

SELECT md5(string_agg(ln(price)::text, ' ' ORDER BY i)), md5(string_agg(ln(1 + long / 1e6)::text, ' ' ORDER BY i)), md5(string_agg(ln(price * price * 1e7)::text, ' ' ORDER BY i)) FROM grid;

SELECT md5(string_agg(log(price)::text, ' ' ORDER BY i)), md5(string_agg(log(1.001 + i % 7, price)::text, ' ' ORDER BY i)) FROM grid;

SELECT md5(string_agg(power(price, 1.5)::text, ' ' ORDER BY i)), md5(string_agg(power(1.0001, long)::text, ' ' ORDER BY i)), md5(string_agg(power(1.05, i % 300 - 30)::text, ' ' ORDER BY i)), md5(string_agg(sqrt(price)::text, ' ' ORDER BY i)) FROM grid;

SELECT ln(1::numeric), ln(1.11), ln(22026.46), ln(22026.47), log(1000::numeric), exp(0::numeric), power(6.25, 0.5), power(0.5, 17), exp(60::numeric);

SELECT md5(string_agg(round(long, 2) || ' ' || round(price / 8, 3) || ' ' || (-price / 8)::numeric(9, 3) || ' ' || round(long * 1e14), ' ' ORDER BY i)) FROM grid;

SELECT count(round(CASE i WHEN 9 THEN 'NaN' WHEN 10 THEN NULL WHEN 11 THEN 1e50 ELSE long END, 1)), max(round(CASE i WHEN 10 THEN NULL ELSE long END, 1)) FROM grid;

SELECT (long * 100)::numeric(5, 2) FROM grid;

SELECT md5(string_agg(real::numeric || ' ' || (real / 3)::numeric || ' ' || (real * 1e8)::numeric, ' ' ORDER BY i)) FROM grid;

SELECT md5(string_agg(mean::text, ' ' ORDER BY i)) FROM (SELECT i, avg(NULLIF(price, round(price))) OVER (ORDER BY i ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING) AS mean FROM grid) s;

SELECT sum(NULLIF(i, 5)::text::int), sum((' ' || i)::int), max(NULLIF(price, 79.20)::text), count(NULLIF(i, 5)::text) FROM grid;

SELECT sum((i * 10)::text::smallint) FROM grid;

SELECT string_to_array(t, ','), (string_to_array(t, ','))[2], cardinality(string_to_array(repeat(t, 40), ',')) FROM (VALUES (''), (','), ('a'), ('a,,é'), (',tail'), (NULL)) v(t) ORDER BY t;

SELECT ('[-1:0]={a,b}'::text[])[-1], ('[-1:0]={a,b}'::text[])[1], ('{{1}}'::int[])[1], ('{}'::int[])[1], ('{1}'::int[])[-2147483648];

SELECT t::json::jsonb FROM (VALUES ('{"b": 1, "a": [true, {"a": 1, "a": null}], "": "é\n"}')) v(t);

SELECT t, t IS JSON FROM unnest(ARRAY['[1,]', '{"a":1,}', '[', '{"a"', '{"a":}', '[1 2]', ' [ ] ', '"\', '"\u12"', 'nul', 'é', '-', '{,}']) t;

SELECT count(*), count(x), sum(x), sum(i * n) FROM grid, unnest(CASE WHEN i % 1000 = 7 THEN array_fill(i, ARRAY[i]) WHEN i % 5 = 0 THEN '{}' WHEN i % 7 > 0 THEN ARRAY[i, NULL, -1] END) WITH ORDINALITY u(x, n);

SELECT md5(string_agg(i || key || value, ' ' ORDER BY i, key)) FROM grid, jsonb_each_text(jsonb_build_object('a', i, 'b', price));

SELECT ctid FROM grid a JOIN grid b USING (i);

SELECT md5(string_agg(sqrt(x)::text, ' ' ORDER BY i)), md5(string_agg(sqrt(x * x)::text, ' ' ORDER BY i)), md5(string_agg(sqrt(x * x * 997 * 0.001)::text, ' ' ORDER BY i)), md5(string_agg(sqrt(power(i, 4)::bigint::numeric - 1)::text, ' ' ORDER BY i)), md5(string_agg(sqrt(x * 0.000001)::text, ' ' ORDER BY i)) FROM (SELECT i, nullif(i % 50, 7) * price AS x FROM grid) g;

SELECT sum(sqrt(price - 1)) FROM grid;

SELECT md5(string_agg(x::numeric::text, ' ' ORDER BY i, x)) FROM grid, LATERAL (VALUES (-real), (real * 1000), (i / 64::float8), (i * 1e9::float8), (i / 1e5::float8), (nullif(i % 3, 1) / 7::float8)) v(x);

SELECT md5(string_agg(md5(repeat(chr(33 + i % 900), nullif(i % 140, 9))), '' ORDER BY i)), md5(string_agg(md5(repeat('ab', i / 10)::bytea), '' ORDER BY i)) FROM grid;

CREATE TABLE stamps AS SELECT i, timestamp '1890-01-01' + nullif(i, 77) * interval '13 days 5:07:11.9' AS t FROM generate_series(1, 6000) i;

SET TimeZone = 'America/Chicago';

SELECT md5(string_agg(to_char(t, 'DD.MM.YYYY') || to_char(t::timestamptz, 'YYYY-MM-DD HH24:MI'), ' ' ORDER BY i)) FROM stamps;

SELECT md5(string_agg(to_char(t, 'YYYY"年"MMDD HH24:MI:SS') || to_char(t::timestamptz, 'HH24') || to_char(t - interval '1900 years', 'YYYY-MM') || to_char(t, 'FMMM/DD DD'), ' ' ORDER BY i)) FROM stamps;

CREATE TABLE written AS SELECT i, to_char(t, 'YYYY-MM-DD"T"HH24:MI:SS') AS iso, to_char(t, 'DD/MM/YYYY') AS day, to_char(t, 'YYYYMM') AS month FROM stamps;

SELECT md5(string_agg(to_timestamp(iso, 'YYYY-MM-DD"T"HH24:MI:SS') || ' ' || to_date(day, 'DD/MM/YYYY') || to_date(month, 'YYYYMM') || to_date(day, 'DD-MM-YYYY') || to_date(iso, 'YYYY-MM-DD"T"HH24:MI:SS'), ' ' ORDER BY i)) FROM written;

SELECT count(to_date(CASE i WHEN 500 THEN '29/02/1900' ELSE day END, 'DD/MM/YYYY')) FROM written;

SELECT min(to_date(CASE i WHEN 500 THEN ' 1/00/1066' ELSE day END, 'DD/MM/YYYY')) FROM written;

RESET TimeZone;
