-- Dates and times in paths: templates, and the offsets that timestamps keep.

SELECT jsonb_path_query('"24.11.2031"', '$.datetime("DD.MM.YYYY")');

SELECT jsonb_path_query('"24.11.2031 07:08"', '$.datetime("DD.MM.YYYY HH24:MI")');

SELECT jsonb_path_query('"24.11.2031 07:08 -03:30"', '$.datetime("DD.MM.YYYY HH24:MI TZH:TZM")');

SELECT jsonb_path_query('"07:08 PM"', '$.datetime("HH12:MI AM")');

SELECT jsonb_path_query('"07:08:09.987 +02"', '$.datetime("HH24:MI:SS.FF2 TZH")');

SELECT jsonb_path_query('"2031T07"', '$.datetime("YYYY\"T\"HH24")');

SELECT jsonb_path_query('"2031t07"', '$.datetime("YYYY\"T\"HH24")');

SELECT jsonb_path_query('"2031T07"', '$.datetime("YYYYTHH24")');

SELECT jsonb_path_query('"24/11.2031"', '$.datetime("DD.MM.YYYY")');

SELECT jsonb_path_query('"24.11"', '$.datetime("DD.MM.YYYY")');

SELECT jsonb_path_query('"24.11.2031 x"', '$.datetime("DD.MM.YYYY")');

SELECT jsonb_path_query('"24.11.2031  "', '$.datetime("DD.MM.YYYY")');

SELECT jsonb_path_query('"2031 +02"', '$.datetime("YYYY TZH")');

SELECT jsonb_path_query('""', '$.datetime("")');

SELECT jsonb_path_query('"31.11.2031"', '$.datetime("DD.MM.YYYY")');

SELECT jsonb_path_query('"07:08 +02"', '$.datetime("HH24:MI TZH").type()');

SELECT jsonb_path_query('"2031-11-24 07:08:09-03:30"', '$.datetime()');

SELECT jsonb_path_query('"2031-11-24T07:08:09.55+02"', '$.timestamp_tz(1).string()');

SELECT jsonb_path_query('"2031-11-24T07:08:09Z"', '$.datetime()');

SELECT jsonb_path_query('"2031-11-24 07:08"', '$.datetime()');

SELECT jsonb_path_query_array('["01.02.2031", "x", "01.03.2031"]', '$[*] ? (@.datetime("DD.MM.YYYY") > "2031-02-14".datetime())');

SET TimeZone = 'Asia/Tokyo';

SELECT jsonb_path_query_tz('"2031-11-24 07:08:09"', '$.timestamp_tz()');

SELECT jsonb_path_query_tz('"2031-11-24"', '$.timestamp_tz()');

SELECT jsonb_path_query('"2031-11-24 07:08:09+02"', '$.timestamp_tz()');

SELECT jsonb_path_query_tz('"2031-11-24 07:08:09+02"', '$.time_tz()');

SELECT jsonb_path_query('"2031-11-24 07:08:09+02"', '$.time_tz()');

SELECT jsonb_path_query_tz('"2031-11-24 07:08:09+02"', '$.timestamp()');

SELECT jsonb_path_query('"2031-11-24"', '$.time()');

SELECT jsonb_path_query('"07:08:09"', '$.date()');

SELECT jsonb_path_query_tz('"07:08:09"', '$.time_tz()');
