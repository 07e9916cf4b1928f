CREATE TABLE readings AS
SELECT i, i / 25000 AS part, CASE WHEN i % 97 > 11 THEN i::bigint * 7919 % 1009 - 500 END AS level,
       CASE i % 5003 WHEN 0 THEN 'NaN' WHEN 1 THEN '-0' WHEN 2 THEN '0' ELSE (i::bigint * 31 % 977 / 8.0)::float8 END AS ratio,
       CASE WHEN i % 13 > 0 THEN 'kind ' || lpad((i * 17 % 300)::text, 3, '0') END AS kind,
       CASE i % 7 WHEN 0 THEN '' WHEN 1 THEN NULL ELSE 'https://example.org/' || md5(i::text) END AS link,
       (i % 1000)::numeric(8, 2) AS price
FROM generate_series(1, 40000) i;

SELECT md5(string_agg(concat_ws(',', a, b, c, d, e, f), ';' ORDER BY i))
FROM (SELECT i, min(level) OVER w a, max(level) OVER w b, min(ratio) OVER w c, max(ratio) OVER w d, min(kind) OVER w e,
             max(price) OVER w f
      FROM readings WINDOW w AS (PARTITION BY part ORDER BY i ROWS BETWEEN 5 PRECEDING AND 2 FOLLOWING)) s;

SELECT md5(string_agg(concat_ws(',', a, b, c, d, e), ';' ORDER BY i))
FROM (SELECT i, min(level) OVER (PARTITION BY i / 10 ORDER BY i ROWS BETWEEN 7 PRECEDING AND 3 PRECEDING) a,
             max(level) OVER (PARTITION BY i / 10 ORDER BY i ROWS BETWEEN 4 FOLLOWING AND 30 FOLLOWING) b,
             max(kind) OVER (ORDER BY i ROWS BETWEEN 2 PRECEDING AND 5 PRECEDING) c,
             max(link) OVER (ORDER BY i ROWS 3 PRECEDING) d, bit_xor(level) OVER (ORDER BY i ROWS 40 PRECEDING) e
      FROM readings) s;

SELECT count(*) FILTER (WHERE kind = 'kind 150'), count(*) FILTER (WHERE kind <> 'kind 150'),
       count(*) FILTER (WHERE kind = 'kind 1505'), count(*) FILTER (WHERE kind <> 'absent'),
       count(*) FILTER (WHERE kind < 'kind 150'), count(*) FILTER (WHERE 'kind 1505' >= kind),
       count(*) FILTER (WHERE kind > ''), count(*) FILTER (WHERE kind >= 'z'), count(*) FILTER (WHERE kind <= 'a'),
       count(*) FILTER (WHERE kind BETWEEN 'kind 01' AND 'kind 200'),
       count(*) FILTER (WHERE kind NOT BETWEEN 'kind 01' AND 'kind 200'), count(*) FILTER (WHERE kind = NULL)
FROM readings;

SELECT count(*) FROM readings WHERE link <> '';

SELECT i FROM readings WHERE link = 'https://example.org/' || md5('1234');

SELECT count(*) FILTER (WHERE link < 'https://example.org/8'), count(*) FILTER (WHERE link >= 'https://example.'),
       count(*) FILTER (WHERE link LIKE '%abc%'), count(*) FILTER (WHERE link NOT LIKE '%0f%1e_2%'),
       count(*) FILTER (WHERE link LIKE '%fhttps%'), min(link), max(link)
FROM readings;

SELECT link, kind FROM readings ORDER BY link DESC NULLS LAST, kind LIMIT 3;

SELECT kind, ratio, i FROM readings ORDER BY kind, ratio DESC, i LIMIT 3;

SELECT i % 20 AS g, variance(level), stddev_pop(price) FROM readings GROUP BY 1 ORDER BY 1 LIMIT 3;

SELECT part, sum(price / (i % 9 - 4.5)), sum(level * 18000000000000000),
       sum(CASE WHEN level > 0 THEN price WHEN level < -100 THEN -1.5 END)
FROM readings GROUP BY 1 ORDER BY 1;
