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
