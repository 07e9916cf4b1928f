-- Stored expressions are written back in PostgreSQL's spelling, with and without needless parentheses.

CREATE TYPE level AS ENUM ('low', 'high');

CREATE TABLE d (a int DEFAULT -1, b numeric(6,2) DEFAULT 0, c varchar(5) DEFAULT 'x', e char(2) DEFAULT 'y', f level DEFAULT 'low',
                g date DEFAULT CURRENT_DATE, h text[] DEFAULT ARRAY['a'], i bigint DEFAULT 5000000000, j float8 DEFAULT 1.5,
                k timestamptz DEFAULT now() + interval '1 day', l boolean DEFAULT false, m name DEFAULT current_user,
                CONSTRAINT c1 CHECK (a BETWEEN 1 AND 9 OR NOT (b + 1) * 2 > 3.5),
                CONSTRAINT c2 CHECK (c IN ('x', 'y') AND a NOT IN (3, 4)),
                CONSTRAINT c3 CHECK (length(c) > 0 AND c LIKE 'x%' AND g IS NOT NULL),
                CONSTRAINT c4 CHECK (coalesce(j, 0) >= 0 AND extract(year FROM g) > 2000));

CREATE INDEX d_keys ON d (lower(c), (a + 1) DESC NULLS LAST) INCLUDE (b) WHERE l;

SELECT adnum, pg_get_expr(adbin, adrelid), pg_get_expr(adbin, adrelid, true) FROM pg_attrdef WHERE adrelid = 'd'::regclass ORDER BY 1;

SELECT pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) FROM pg_constraint WHERE conrelid = 'd'::regclass ORDER BY conname;

SELECT pg_get_indexdef('d_keys'::regclass), pg_get_indexdef('d_keys'::regclass, 2, true), pg_index_column_has_property('d_keys', 2, 'desc');

SELECT typname[0], collation for (typname::text COLLATE "C") FROM pg_type WHERE oid = 'int4[]'::regtype;

-- Columns keep their order through joins, as ADBC expects.
SELECT string_agg(attname, '') FROM pg_class c JOIN pg_attribute a ON c.oid = a.attrelid JOIN pg_type t ON a.atttypid = t.oid
WHERE a.attnum >= 0 AND c.oid = 'd'::regclass;

SELECT 'a b'::regclass;

SELECT 'abs'::regproc;

SELECT has_table_privilege('d', 'fly');
