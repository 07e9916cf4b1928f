-- Creating, altering and dropping roles, and who may.

CREATE ROLE r_plain;

CREATE ROLE r_plain;

CREATE ROLE pg_mine;

CREATE ROLE r_twice LOGIN NOLOGIN;

CREATE ROLE r_limit CONNECTION LIMIT -2;

CREATE USER r_manager CREATEROLE PASSWORD 'secret' VALID UNTIL '2100-01-01';

ALTER ROLE r_absent LOGIN;

DROP ROLE r_absent;

DROP ROLE IF EXISTS r_absent;

DROP ROLE pg_read_server_files;

DROP ROLE catalpa;

SET SESSION AUTHORIZATION r_plain;

SELECT current_user, session_user;

CREATE ROLE r_other;

ALTER ROLE r_plain PASSWORD 'mine';

ALTER ROLE r_plain SET statement_timeout = '5s';

ALTER ROLE r_plain SET statement_timeout = 'soon';

ALTER ROLE r_plain RESET ALL;

ALTER ROLE r_plain CREATEDB;

ALTER ROLE r_manager PASSWORD 'mine';

SET ROLE r_manager;

SET SESSION AUTHORIZATION r_manager;

CREATE ROLE r_super SUPERUSER;

CREATE ROLE r_maker CREATEDB;

CREATE ROLE r_made LOGIN;

ALTER ROLE r_made NOLOGIN;

ALTER ROLE r_made RENAME TO r_named;

ALTER ROLE r_plain LOGIN;

ALTER ROLE catalpa PASSWORD 'mine';

SET ROLE r_named;

GRANT r_named TO r_plain;

GRANT r_plain TO r_named;

GRANT pg_read_server_files TO r_manager;

DROP ROLE r_plain;

DROP ROLE r_named;

RESET SESSION AUTHORIZATION;

-- Membership.

CREATE ROLE r_group;

CREATE ROLE r_member IN ROLE r_group;

GRANT r_member TO r_plain WITH INHERIT FALSE;

GRANT r_plain TO r_group;

GRANT r_group TO r_group;

GRANT r_group TO r_manager WITH colour TRUE;

CREATE TABLE shared AS SELECT 1 AS a;

GRANT SELECT ON shared TO r_group;

SET SESSION AUTHORIZATION r_plain;

TABLE shared;

SET ROLE r_member;

TABLE shared;

SELECT current_user, session_user;

RESET SESSION AUTHORIZATION;

REVOKE SET OPTION FOR r_member FROM r_plain;

SET SESSION AUTHORIZATION r_plain;

SET ROLE r_member;

RESET SESSION AUTHORIZATION;

REVOKE r_group FROM r_member;

SET ROLE r_member;

TABLE shared;

RESET ROLE;

DROP ROLE r_group;

DROP TABLE shared;

BEGIN;

CREATE ROLE r_undone;

ROLLBACK;

SET ROLE r_undone;

DROP ROLE r_group, r_member, r_plain, r_manager;
