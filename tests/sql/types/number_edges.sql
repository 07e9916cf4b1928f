-- Numbers at the edges of their text forms, ranges and domains.
SELECT '  12 '::int2, '0x1F'::int4, '-0o17'::int8, '0b_101'::int, '1_000'::int, '+5'::int, '-0x8000'::int2;

SELECT '0x8000'::int2;

SELECT '1__0'::int;

SELECT '_1'::int;

SELECT '1_'::int;

SELECT '0x'::int;

SELECT ''::int;

SELECT '- 1'::int;

SELECT '-9223372036854775808'::int8, '9223372036854775807'::int8;

SELECT (-2147483648)::int4 / -1;

SELECT (-2147483648)::int4 % -1, (-32768)::int2 % (-1)::int2;

SELECT (-1::int2<<15)::text, (-1::int4<<31), 1::int8<<63, 1<<33, -8>>1, ~5::int2;

SELECT gcd((-2147483648)::int4, 0);

SELECT lcm(2147483647, 2147483646);

SELECT int4(1::int8), int8(1), float8(1), int2('1'), text(1), numeric(1), bool(1), float8(1::float4);

SELECT booleq(true,false), boolne(true,false), texteq('a','a'), int4eq(1,1), numeric_lt(1,2);

SELECT float4send('1.5'), float8send('5e-324'), int4send(1), int8send(1), int2send(1::int2), numeric_send(12345.678), boolsend(true), textsend('a'), uuid_send('00000000-0000-0000-0000-000000000001');

SELECT array_send(array[1,null]), record_send(row(1,'a'::text));

SELECT '1e400'::float8;

SELECT '1e-400'::float8;

SELECT '1e39'::float4;

SELECT '1e-46'::float4;

SELECT '1e-45'::float4, ' NAN  '::float4, ' -INFINiTY '::float8, '1.'::float8, '.5e+1'::float8, '7.038531e-26'::float4;

SELECT '5.0.0'::float8;

SELECT 'N A N'::float8;

SELECT '1e'::float8;

SELECT 'infinit'::float8;

SELECT '  1_000.000_1e0_1 '::numeric, '0xFFFFFFFFFFFFFFFFFFFF'::numeric, '-0b11'::numeric, '.5'::numeric, '5.'::numeric, '+inf'::numeric, '0e100'::numeric, '1e-5'::numeric;

SELECT '+NaN'::numeric;

SELECT '1._5'::numeric;

SELECT '1e_1'::numeric;

SELECT '0x1.5'::numeric;

SELECT '1e131072'::numeric;

SELECT length('1e131071'::numeric::text), length('1e-16383'::numeric::text);

SELECT '1e-16384'::numeric;

SELECT '1e2147483647'::numeric;

SELECT round(5e131071, -131072);

SELECT round(4.4e131071, -131072), round(1.5, 20000) = 1.5, round(5e-16383, 16382) = 1e-16382;

SELECT factorial(100000);

SELECT 10.0 ^ 2147483647;

SELECT 10.0 ^ -2147483648, 117743296169.0 ^ -1000000000 = 0, 1.000000000123 ^ (-2147483648), 0.12 ^ (-25), 0.5678 ^ (-85);

SELECT 0.9999999999 ^ 23300000000000 = 0, round(((1 - 1.500012345678e-1000) ^ 1.45e1003) * 1e1000), (-1.0) ^ 2147483649, 1.234 ^ 5678 > 0;

SELECT exp(-5000::numeric) = 0, exp(-10000::numeric)=0, exp(1234.5678), ln(1.2345678e-28), ln(5.80397490724e5), log(1.23e-89, 6.4689e45), log(3.4634998359873254962349856073435545);

SELECT sqrt(1.000000000000003::numeric), sqrt(96627521408608.56340355805::numeric), sqrt(515549506212297735.073688290367::numeric), sqrt(8015491789940783531003294973900306::numeric);

SELECT width_bucket(5.0, 3.0, 4.0, 0);

SELECT width_bucket('NaN'::float8, 3.0, 4.0, 888);

SELECT width_bucket('inf'::numeric, 1, 10, 10), width_bucket('-inf'::float8, 10, 1, 10), width_bucket(0, -1e100::float8, 1, 10), width_bucket(1, 1e100::numeric, 0, 10), width_bucket(10.5::float8, -1.797e308, 1.797e308, 2);

SELECT width_bucket(1::float8, 0, 1, 2147483647);

SELECT width_bucket(5, '{}'), width_bucket('nan'::float8, array[1,3,'nan']::float8[]), width_bucket('5'::text, array['3','6']);

SELECT * from generate_series(0.0, 4.0, 1.25);

SELECT * from generate_series(4.0, -1.5, -2.2);

SELECT * from generate_series(9223372036854775805, 9223372036854775807, 2);

SELECT * from generate_series(1,2,0);

SELECT setseed(0.5);

SELECT random(), random(1,6), random(-5000000000,5000000000), random_normal(), random_normal(mean=>10, stddev=>2);

SELECT random(2,1);
