-- Operators that compare stored bytes.

SELECT 'Z' COLLATE "unicode" ~<~ 'a', 'b' ~<=~ 'b'::text, 'é'::text ~>~ 'z', 'a'::char(3) ~>=~ 'a  '::char(5), 'a'::char(3) ~<~ 'a '::char(5);

CREATE TEMP TABLE pairs (n numeric, s text);

INSERT INTO pairs VALUES (2.5, 'a'), (2.50, 'a'), (2.5, NULL);

SELECT a::text, b::text, a = b, a *= b, a *<> b FROM pairs a, pairs b ORDER BY 1, 2;

SELECT a *< b, a *<= b, a *> b, a *>= b FROM (SELECT ROW(3, 'p'::text) a, ROW(3, 'q'::text) b) r;

SELECT a *= b FROM (SELECT ROW(3) a, ROW(3::int8) b) r;

SELECT a *= b FROM (SELECT ROW(3) a, ROW(3, 4) b) r;
