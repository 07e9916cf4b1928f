-- Naming objects by their addresses, who may use them, and what uses what.
CREATE SCHEMA "Far";
CREATE TYPE mood AS ENUM ('calm', 'busy');
CREATE TYPE "Far".pair AS (low integer, high text);
CREATE DOMAIN share AS numeric(4, 3) CONSTRAINT at_most_one CHECK (VALUE <= 1);
CREATE FUNCTION twice(n integer) RETURNS integer LANGUAGE sql IMMUTABLE RETURN n * 2;
CREATE FUNCTION "Far".mix(a text, b varchar[], c mood, d "char", e timestamptz, f numeric, g date, h json, i name)
    RETURNS integer LANGUAGE sql RETURN twice(1);
CREATE TABLE t (id serial PRIMARY KEY, "N" integer NOT NULL DEFAULT 1 CHECK (twice("N") > 0), part share,
    span interval day to second(2), doubled integer GENERATED ALWAYS AS ("N" * 2 + id) STORED);
CREATE VIEW "Far".v AS SELECT twice(id) FROM t;
CREATE MATERIALIZED VIEW m AS SELECT id FROM t;
CREATE FUNCTION next_and_top() RETURNS bigint LANGUAGE sql RETURN nextval('t_id_seq') + (SELECT max("N") FROM t)

SELECT pg_describe_object(c, o, s), i.*
FROM (VALUES ('pg_class'::regclass, 't'::regclass::oid, 0), ('pg_class', 't'::regclass, 2), ('pg_class', 't'::regclass, 9),
             ('pg_class', '"Far".v'::regclass, 0), ('pg_class', '"Far".v'::regclass, 1), ('pg_class', 'm'::regclass, 0),
             ('pg_class', 't_pkey'::regclass, 0), ('pg_class', 't_id_seq'::regclass, 0),
             ('pg_class', '"Far".pair'::regclass, 0), ('pg_class', 'pg_class'::regclass, 0),
             ('pg_type', 'mood'::regtype, 0), ('pg_type', 'mood[]'::regtype, 0), ('pg_type', 'int4'::regtype, 0),
             ('pg_type', 'text'::regtype, 0), ('pg_type', '"Far".pair'::regtype, 0), ('pg_type', 'share'::regtype, 0),
             ('pg_proc', 'twice'::regproc, 0), ('pg_proc', '"Far".mix'::regproc, 0),
             ('pg_namespace', '"Far"'::regnamespace, 0), ('pg_authid', 'pg_read_all_data'::regrole, 0)) a (c, o, s),
     pg_identify_object(c, o, s) i
WHERE s < 9

SELECT pg_describe_object('pg_class'::regclass, 1, 0), pg_describe_object('pg_type'::regclass, 1, 0),
       pg_describe_object(0, 0, 0), pg_describe_object('pg_class'::regclass, 't'::regclass, 9)

SELECT pg_describe_object(tableoid, oid, 0), (pg_identify_object(tableoid, oid, 0)).*
FROM (SELECT tableoid, oid FROM pg_constraint WHERE connamespace = 'public'::regnamespace
      UNION ALL SELECT tableoid, oid FROM pg_attrdef WHERE adrelid = 't'::regclass
      UNION ALL SELECT tableoid, oid FROM pg_rewrite WHERE ev_class = '"Far".v'::regclass) parts

SELECT pg_describe_object(classid, objid, objsubid), deptype FROM pg_depend WHERE refobjid = 'twice'::regproc

SELECT has_language_privilege('sql', 'usage'), has_language_privilege('pg_read_all_data', 'sql', 'USAGE'),
       has_language_privilege('pg_read_all_data', 'sql', 'usage with grant option'),
       has_tablespace_privilege('pg_default', 'create'), has_tablespace_privilege('pg_read_all_data', 1663::oid, 'create'),
       has_parameter_privilege('pg_read_all_data', 'work_mem', 'set'), has_server_privilege('pg_read_all_data', 1::oid, 'usage')

SELECT has_language_privilege('cobol', 'usage')

SELECT has_tablespace_privilege('pg_default', 'usage')

SELECT makeaclitem(0, 'pg_read_all_data'::regrole, 'select, UPDATE', true),
       ARRAY[makeaclitem(0, 10, 'select,update', false)] @> makeaclitem(0, 10, 'update', false) AS has,
       ARRAY[makeaclitem(0, 10, 'select,update', false)] @> makeaclitem(0, 10, 'update', true) AS with_option,
       pg_get_acl('pg_class'::regclass, 't'::regclass, 0)

SELECT attname, information_schema._pg_truetypid(a.*, y.*)::regtype, information_schema._pg_truetypmod(a, y),
       information_schema._pg_interval_type(atttypid, atttypmod),
       information_schema._pg_index_position('t_pkey'::regclass, attnum)
FROM pg_attribute a JOIN pg_type y ON y.oid = atttypid WHERE attrelid = 't'::regclass AND attnum > 0

SELECT interval_type, datetime_precision FROM information_schema.columns WHERE table_name = 't' AND column_name = 'span'

SELECT grantee = 'PUBLIC' AS public, routine_name, privilege_type, is_grantable FROM information_schema.routine_privileges
WHERE routine_schema = 'public'

GRANT USAGE ON t_id_seq TO PUBLIC

SELECT object_name, object_type, privilege_type, is_grantable FROM information_schema.usage_privileges
WHERE object_schema = 'public' AND object_type = 'SEQUENCE'

SELECT grantee = 'PUBLIC' AS public, udt_name, privilege_type, is_grantable FROM information_schema.udt_privileges
WHERE udt_schema IN ('public', 'Far')

SELECT table_name, specific_name LIKE 'twice\_%' FROM information_schema.view_routine_usage WHERE table_schema = 'Far'

SELECT constraint_name, specific_name LIKE 'twice\_%' FROM information_schema.check_constraint_routine_usage

SELECT routine_name, table_name FROM information_schema.routine_table_usage WHERE routine_schema = 'public'

SELECT routine_name, table_name, column_name FROM information_schema.routine_column_usage WHERE routine_schema = 'public'

SELECT routine_name, sequence_name FROM information_schema.routine_sequence_usage

SELECT specific_name LIKE 'mix\_%', routine_name LIKE 'twice\_%' FROM information_schema.routine_routine_usage
WHERE specific_schema = 'Far'

SELECT column_name, dependent_column FROM information_schema.column_column_usage

SELECT column_name, udt_name FROM information_schema.column_udt_usage WHERE table_name = 't'

SELECT * FROM pg_sequence_parameters('t_id_seq'::regclass)

SELECT pg_index_has_property('t_pkey'::regclass, 'index_scan'), pg_index_has_property('t'::regclass, 'index_scan')

SELECT pg_table_is_visible('"Far".pair'::regclass), to_regclass('"Far".pair')

ALTER TABLE t RENAME "N" TO n;
ALTER TABLE t RENAME TO u;
INSERT INTO u (n) VALUES (40)

SELECT next_and_top()

DROP FUNCTION twice
