-- Each function on every pair from a set of awkward numbers.
CREATE TEMP TABLE n AS
SELECT id, x
FROM unnest('{0,1,-1,2,10,0.5,0.9,1.00001,-7.777,12345.6789,9999,10000,1e-20,123456789012345678901234567890.123456789,inf,-inf,nan}'::numeric[])
    WITH ORDINALITY AS u (x, id);

SELECT a.x, b.x, a.x + b.x, a.x * b.x, a.x / b.x, a.x % b.x, div(a.x, b.x), gcd(a.x, b.x) FROM n a, n b WHERE b.x <> 0;

SELECT x, sqrt(x), ln(x), log(x), log(2, x) FROM n WHERE x > 0;

SELECT a.x, b.x, a.x ^ b.x FROM n a, n b WHERE a.x > 0 AND a.id < 13 AND (abs(b.x) <= 10 OR b.id > 14);

SELECT x, round(x, -2), trunc(x, 1), ceil(x), floor(x), x::float8, x::float4, min_scale(x) FROM n;

SELECT d, sind(d)::text, cosd(d)::text, tand(d)::text, cotd(d)::text FROM generate_series(-360, 360, 15) AS d;

SELECT x, asind(x), acosd(x), atand(x) FROM unnest('{-1,-0.7,-0.5,0,0.3,0.5,1}'::float8[]) AS x;

-- Whole batches, so that the kernels run.
SELECT md5(string_agg(((g * 7919 % 100003 - 50000) * 0.01 / (g % 977 + 1))::text, ',' ORDER BY g)) FROM generate_series(1, 20000) AS g;

SELECT g % 3, percentile_cont(0.37) WITHIN GROUP (ORDER BY g * 7919 % 1009), mode() WITHIN GROUP (ORDER BY g * g % 101),
    percentile_disc(0.9) WITHIN GROUP (ORDER BY (g * 31 % 997)::text DESC), bit_xor(g), bool_and(g > 2), stddev(g),
    round(stddev(g::float8)::numeric, 6), round(corr(g, g % 100)::numeric, 9), sum(g::float8)
FROM generate_series(1, 30000) AS g
GROUP BY 1;
