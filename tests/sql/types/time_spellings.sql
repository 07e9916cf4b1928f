-- Rarer spellings of dates, times and intervals, the other styles of output, and the ends of the ranges.

SELECT 'J2451187'::date, '1999.008'::date, 'January 8, 99 BC'::date, '5874897-12-31'::date;

SELECT '20011227T040506.789-08'::timestamptz, 'J2452271.5'::timestamp, '2001-12-27 04:05 MET DST'::timestamptz, '2001-12-27 04:05 GMT+8'::timestamptz;

SELECT '2012-01-01 12:00 MSK'::timestamptz, '2015-01-01 12:00 MSK'::timestamptz, '2003-07-07 04:05 America/New_York'::timetz;

SELECT 'P0002-10-15T10:30:20'::interval, 'P00021015T103020'::interval, 'P1.1Y'::interval, interval '1:2' minute to second, interval '1 2' day to hour;

SET TimeZone = 'America/Los_Angeles';

SET DateStyle = 'Postgres, DMY';

SET IntervalStyle = postgres_verbose;

SELECT '1850-01-01 12:00+00'::timestamptz, '2500-07-01 01:00+00'::timestamptz, '0097-02-16 BC'::date, '-1 year +3 days -00:00:01.5'::interval;

SET DateStyle = German;

SELECT '2011-11-06 08:30+00'::timestamptz, date_trunc('century', '0097-02-16 BC'::timestamp), extract(julian FROM '2001-02-16 18:00'::timestamp);

SELECT to_timestamp('2005527', 'IYYYIWID'), to_timestamp('2011-12-18 11:38 EST', 'YYYY-MM-DD HH12:MI TZ'), to_date('3 4 21 01', 'W MM CC YY');

SELECT to_char(-0.04, 'FM90.99S'), to_char(1234, 'FMRN'), to_char(12, '999PL'), to_number('CvIiI', 'rn'), to_number('123456', '99999V99');

SELECT '04:05 America/New_York'::timetz;

SELECT '294277-01-01'::timestamp;

SELECT '2147483648 days'::interval;

SELECT '1 day 1 day'::interval;

SELECT to_char(1, '9.9.9');
