-- Which of several equal values min and max show.
SELECT min(x), max(x) FROM (VALUES (interval '1 day'), ('24 hours')) t(x);

SELECT min(x), max(x) FROM (VALUES (ARRAY[1.0]), (ARRAY[1.00])) t(x);

SELECT min(x), max(x) FROM (VALUES (1.0), (1.00)) t(x);

SELECT octet_length(min(x)), octet_length(max(x)) FROM (VALUES ('a'::bpchar), ('a ')) t(x);
