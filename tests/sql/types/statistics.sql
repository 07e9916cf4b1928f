-- Statistical and ordered-set aggregates on special values, no rows and many rows.
SELECT var_pop(1.0::float8), var_samp(2.0::float8), stddev_pop('inf'::float8), var_pop('nan'::numeric), stddev_pop(3.0), var_pop('inf'::numeric), var_pop(1::float4);

SELECT sum(x::float8), avg(x::float8), var_pop(x::float8), sum(x::numeric), avg(x::numeric), var_pop(x::numeric) from (values ('1'),('infinity')) v(x);

SELECT sum(x::float8), avg(x::float8), var_pop(x::float8), avg(x::numeric) from (values ('-infinity'),('infinity')) v(x);

SELECT covar_pop(1::float8,'inf'), covar_samp(1::float8,2), corr(1,'nan'), regr_sxx(1,'inf'), regr_syy(1,'inf');

SELECT sum(x) from (values (1e308::float8),(1e308)) v(x);

SELECT sum(x), avg(x), stddev(x) from (values (0.1::float4),(0.2),(324.78)) v(x);

SELECT sum('-0'::float8), avg('-0'::float8);

SELECT corr(g, 0.09), regr_r2(g, 0.09), regr_slope(0.09,g) from generate_series(1,30) g;

SELECT variance(a), stddev(a) from (values (1e-500),(3e-500),(9e131)) v(a);

SELECT stddev(g), variance(g::int8*1000000007), stddev_pop(g/7.0), avg(g/3.0) from generate_series(1,10000) g;

SELECT p, percentile_cont(p) within group (order by x::float8) from generate_series(1,5) x, (values (0::float8),(0.1),(0.25),(0.9),(1)) v(p) group by p order by p;

SELECT percentile_disc(array[[null,1,0.5],[0.75,0.25,null]]) within group (order by g), percentile_cont('{}'::float8[]) within group (order by g), percentile_disc(0.3) within group (order by g::text desc), mode() within group (order by g%7 desc) from generate_series(1,1000) g;

SELECT rank(3) within group (order by x desc nulls last), dense_rank(3,'a') within group (order by x, y), cume_dist(null) within group (order by x), percent_rank('3') within group (order by x) from (values (1,'a'),(1,'a'),(null,'b'),(3,null),(4,'c')) v(x,y);

SELECT rank(1) within group (order by x), percent_rank(1) within group (order by x), cume_dist(1) within group (order by x) from generate_series(1,0) x;

-- The squares of these are past the limits of numeric, and their spread is not.
SELECT var_samp(x), var_pop(x), stddev_samp(x), stddev_pop(x) FROM (SELECT 7e100000 - 3 * i FROM generate_series(1, 8) i) t(x);

SELECT md5(stddev_pop(x)::text) FROM (VALUES (2e90000), (-6e90000), (0.25)) t(x);

SELECT var_pop(x) FROM (VALUES (2e90000), (-6e90000)) t(x);

-- Only the last of 12,000 decimals decides which way these round.
SELECT trim_scale(var_samp(x) * 1e1000)
FROM (VALUES (-1), (1)) nudge(n), LATERAL (VALUES (0), (1e-500 + n * 1e-12000)) t(x)
GROUP BY n;

SELECT i % 3, variance(CASE WHEN i % 5 = 0 THEN 1e45 + i ELSE i / 8.0 END), stddev(1e50), var_pop(CASE i WHEN 3 THEN 'NaN' ELSE 1e40 END)
FROM generate_series(1, 20000) i
GROUP BY 1;
