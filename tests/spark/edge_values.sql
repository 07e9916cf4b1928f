CREATE TEMP TABLE edges (id int, h smallint, i int, l bigint, n numeric(12,2), m numeric(30,10), r real, f float8,
                         s text, b bool, y bytea, d date, ts timestamp, tz timestamptz);
INSERT INTO edges VALUES
    (1, 7, -7, 9223372036854775807, 2.50, 0.0001234567, 1.5, 2.5, 'a%b_c', true, '\x00ff', '2024-01-31',
     '2024-02-29 23:59:59.999999', '2024-03-10 07:30+00'),
    (2, -3, 2, 9223372036854775807, -2.50, 99999999999.5, -0.25, '-0', ' Straße ', false, '\x', '1999-12-31',
     '1969-12-31 23:59:59.5', '2021-01-03 00:00+00'),
    (3, 1, 46340, -9223372036854775807, 0.00, -1, 0.1, 0, 'İΣ ὈΔΥΣΣΕΎΣ', true, '\x61', '2021-01-03',
     '2000-01-01', '1969-07-20 20:17:40+00'),
    (4, 100, 3, 5, 9999.99, 3, 3e38, 0.25, E'it''s \\ "${env:HOME}"\n😀', false, '\x80', '1900-03-01',
     '9999-01-31 12:00', '2024-12-30 12:00+00'),
    (5, 2, 1, -5, 0.07, 7777.7777777777, -1, -3.5, '', true, '\x7f', '2000-02-29',
     '2023-10-29 02:30', '2000-01-01 00:00+00'),
    (6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
ALTER TABLE edges ADD w numeric(38,18);
UPDATE edges SET w = 12345678901234567.123456789012345678 * (id - 3);
COPY edges TO 'edges.parquet' (FORMAT parquet);
DROP TABLE edges;
CREATE TABLE e USING parquet OPTIONS (path 'edges.parquet');
