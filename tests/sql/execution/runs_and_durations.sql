CREATE TABLE trips AS
SELECT i, timestamp '2024-03-01' + i * interval '4 minutes' AS started,
       CASE WHEN i % 11 > 0 THEN (i * 37 % 5000 - 900) * interval '1 minute' + i % 3 * interval '1 day' END AS lasted,
       CASE WHEN i % 7 > 0 THEN (i * 13 % 1000) / 4.0 END::numeric(8, 2) AS fare, (i % 64 / 8.0)::float8 AS miles,
       'zone ' || i * 7 % 5 AS zone, md5(i::text)::uuid AS token
FROM generate_series(1, 12000) i;

SELECT started::date AS day, count(*), count(fare), sum(fare), sum(miles), min(fare), max(zone), bit_or(i), var_pop(fare),
       percentile_disc(0.5) WITHIN GROUP (ORDER BY fare), sum(i) FILTER (WHERE zone = 'zone 1')
FROM trips GROUP BY 1 ORDER BY 1;

SELECT md5(string_agg(concat_ws(',', started + lasted, started - lasted, started::date + lasted,
                                timestamp '2000-01-01' - lasted, extract(epoch FROM lasted)), ';' ORDER BY i))
FROM trips;

SET timezone = 'America/New_York';

SELECT md5(string_agg(concat_ws(',', started::timestamptz + lasted, started::timestamptz - i * interval '1 second',
                                started + i % 3 * interval '1 month'), ';' ORDER BY i))
FROM trips;

SELECT max(timestamp '294276-12-30' + (i % 3 * interval '1 day' - interval '72 hours')) FROM trips;

SELECT md5(string_agg(i::text, ',' ORDER BY lasted DESC, i)), md5(string_agg(i::text, ',' ORDER BY token)),
       count(*) FILTER (WHERE lasted > interval '1 day 12 hours')
FROM trips;

SELECT i FROM trips ORDER BY token DESC LIMIT 3;

SELECT i % 2 AS odd, string_agg(DISTINCT zone, ', '), array_agg(DISTINCT zone ORDER BY zone DESC), count(DISTINCT zone),
       count(*)
FROM trips GROUP BY 1 ORDER BY 1;

SELECT array_agg(DISTINCT nullif(i % 4, 2)), jsonb_agg(DISTINCT nullif(i % 4, 2)) FROM trips;

SELECT string_agg(DISTINCT zone, ','), array_agg(DISTINCT zone), count(*) FROM trips WHERE i < 0;

SELECT string_agg(DISTINCT zone, zone), array_agg(DISTINCT zone) FILTER (WHERE i % 5 < 2) FROM trips;

SELECT miles * CASE WHEN i % 2 = 0 THEN -1 ELSE 1 END + 0 AS signed, count(*) FROM trips WHERE miles < 0.2 GROUP BY 1 ORDER BY 1;

SELECT array_agg(DISTINCT s), sum(f) FROM (VALUES ('a', 0.1::float8), ('b', 0.2), ('b', 0.3)) v(s, f);
