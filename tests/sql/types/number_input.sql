-- Numbers in unusual spellings, and which error bad ones get.

SELECT '0x1.8p4'::float8, ' -0X.4 '::float4;

SELECT '0x'::float8;

SELECT '0x1p9999'::float8;

SELECT '2e999z'::float8;

SELECT '2e99z'::float4;

SELECT '2z'::float8;

SELECT ''::float8;

SELECT '77777z'::int2;

SELECT '32769z'::int2;

SELECT '-32770z'::int2;

SELECT '0x8000z'::int2;

SELECT '0x8010z'::int2;

SELECT '77777777777.5'::int4;

SELECT '7.5'::int4;

SELECT '77777777777777777777 z'::int8;

SELECT '77777777777z'::oid;
