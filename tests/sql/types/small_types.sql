-- Bit strings, "char", oid, boolean and uuid; and checking input.
SELECT B'101' || B'01', B'101' & B'011', ~B'10', B'1011' << 1, B'1011' >> 2, X'1F', length(B'101'), position(B'1' in B'001'), substring(B'110011' from 2 for 3), overlay(B'0000' placing B'11' from 2), get_bit(B'010',1), set_bit(B'000',0,1), bit_count(B'1101');

SELECT 5::bit(4), (-44)::bit(12), 5::bit, B'1010'::int, X'FFFFFFFF'::int, B'101'::bit(5), B'101'::varbit(2), 10::int8::bit(70), B'1' < B'10', '101'::varbit = B'101';

SELECT B'1' & B'10';

SELECT '12'::bit(2);

SELECT bit_and(b), bit_or(b), bit_xor(b) from (values (B'0101'),(B'0110')) v(b);

SELECT 'a'::"char", '\101'::"char", '\377'::"char"::int, 'é'::"char", ''::"char"::text, 65::"char", 'abc'::name = 'abc'::text, repeat('é',40)::name;

SELECT '4294967295'::oid, '-1'::oid, (-1)::oid::int, 5::oid < 6, ' 10 '::oid;

SELECT '4294967296'::oid;

SELECT 'a '::char(3)::text || '|', 'abc'::varchar(2), true::char(2), 'a'::char(2) = 'a  '::char(4), 'a '::varchar = 'a'::char(1);

SELECT 'tr'::bool, ' of '::bool, 'Y'::bool, 2::bool, true::int;

SELECT 'o'::bool;

SELECT uuid_extract_version(uuidv7()), uuid_extract_version(gen_random_uuid()), uuid_extract_timestamp('C232AB00-9414-11EC-B3C8-9F6BDECED846'), uuidv7() < uuidv7(), uuid_extract_timestamp(uuidv7('1 day')) > now() + '23 hours';

SELECT num_nulls(1,null,'a'), num_nonnulls(null::int), num_nulls(variadic array[1,null]), num_nulls(variadic null::int[]);

SELECT * from pg_input_error_info('1234.567','numeric(7,4)');

SELECT * from pg_input_error_info('{1,zed}','int[]');

SELECT pg_input_is_valid('abcde','varchar(4)'), pg_input_is_valid('abcd  ','char(4)'), pg_input_is_valid('01','bit(3)');

SELECT '\x1234'::bytea::int2, '\xff'::bytea::int2, (-1)::int8::bytea, ''::bytea::int;

SELECT '\x123456'::bytea::int2;

SELECT '\400'::bytea;

SELECT '\xg0'::bytea;

set extra_float_digits=0;

SELECT 0.1::float8+0.2, 1e15::float8, 1.23456789::float4, '-0'::float8, 1e-5::float8;
