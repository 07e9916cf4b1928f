-- Which collation an expression takes.

CREATE TEMP TABLE word (plain text, english text COLLATE "en-x-icu", bytes text COLLATE "C");

INSERT INTO word VALUES ('a', 'a', 'a'), ('B', 'B', 'B'), ('c', 'c', 'c');

SELECT plain FROM word ORDER BY english;

SELECT plain FROM word ORDER BY coalesce(plain, english) || '.';

SELECT plain FROM (SELECT plain, CASE WHEN true THEN english END AS e FROM word) s ORDER BY e;

SELECT plain FROM word ORDER BY english COLLATE "C";

SELECT plain FROM word ORDER BY length(english), plain;

SELECT english FROM word UNION SELECT plain FROM word ORDER BY 1;

SELECT min(english), min(plain), string_agg(plain, '' ORDER BY english DESC) FROM word;

SELECT plain, english < 'B', greatest(english, 'B'), english < bytes COLLATE "C", english || bytes FROM word;

SELECT english < bytes FROM word;

SELECT plain FROM word ORDER BY english || bytes;

SELECT plain COLLATE "C" < plain COLLATE "en-x-icu" FROM word;

SELECT 1 COLLATE "C";

SELECT 'a' COLLATE "missing";

SELECT plain, english < ANY ('{B}'), plain < ANY ('{B}'), english >= ALL ('{a,B}') FROM word;

SELECT array_agg(DISTINCT s COLLATE "en-x-icu") FROM (VALUES ('B'), ('a'), ('c'), ('a'), (NULL)) v(s);

SELECT string_agg(DISTINCT s, ','), json_agg(DISTINCT s) FILTER (WHERE n > 0), array_agg(DISTINCT n)
FROM (SELECT s COLLATE "en-x-icu" AS s, n FROM (VALUES ('B', 1), ('a', 2), ('c', 0), ('a', 1)) v(s, n)) collated;
