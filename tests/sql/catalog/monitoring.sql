-- What monitors and administration tools read.
CREATE TABLE t AS
SELECT n AS id, CASE WHEN n % 4 > 0 THEN 'kind ' || n % 3 END AS kind, (n * 7 % 11)::smallint AS spread, n < 4 AS early,
       least(n, 6) AS capped, NULL::date AS never, '{}'::json AS unordered
FROM generate_series(1, 20) n;
CREATE INDEX ON t (id);
CREATE SEQUENCE s;
ANALYZE t

SELECT attname, null_frac, avg_width, n_distinct, most_common_vals::text, most_common_freqs, histogram_bounds::text,
       round(correlation::numeric, 4) AS correlation
FROM pg_stats WHERE tablename = 't'

CREATE TABLE big AS SELECT n AS id, n % 5 AS fifth FROM generate_series(1, 100000) n;
ANALYZE big

SELECT attname, round(n_distinct::numeric), cardinality(most_common_freqs), cardinality(histogram_bounds::text::int[]),
       round(correlation::numeric, 1)
FROM pg_stats WHERE tablename = 'big'

SELECT 'tables', relname FROM pg_statio_user_tables UNION ALL SELECT 'indexes', indexrelname FROM pg_statio_user_indexes
UNION ALL SELECT 'sequences', relname FROM pg_statio_user_sequences
UNION ALL SELECT 'transaction', relname FROM pg_stat_xact_user_tables

BEGIN

SELECT pg_current_xact_id_if_assigned() IS NULL AS before_writing

LOCK TABLE t IN SHARE MODE;
INSERT INTO big VALUES (0, 0);
SELECT pg_advisory_xact_lock_shared(1, 2), pg_advisory_xact_lock(4294967299), pg_advisory_xact_lock(4294967299)

SELECT locktype, relation::regclass, classid, objid, objsubid, mode, granted FROM pg_locks
WHERE pid = pg_backend_pid() AND mode <> 'AccessShareLock'

SELECT txid_current_if_assigned() = txid_current() AS after_writing, pg_blocking_pids(pg_backend_pid())

ROLLBACK

SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory'

SELECT xact_commit > 0, xact_rollback >= 0, numbackends FROM pg_stat_database WHERE datname = current_database()

SELECT (SELECT count(*) FROM pg_stat_bgwriter) AS bgwriter, (SELECT count(*) FROM pg_stat_archiver) AS archiver,
       (SELECT count(*) FROM pg_stat_checkpointer) AS checkpointer, (SELECT count(*) FROM pg_stat_wal) AS wal,
       (SELECT gss_authenticated FROM pg_stat_gssapi WHERE pid = pg_backend_pid())

SELECT CASE WHEN pg_is_in_recovery() THEN pg_is_wal_replay_paused() ELSE false END AS paused, pg_last_wal_replay_lsn(),
       (SELECT max(pg_wal_lsn_diff(pg_current_wal_lsn(), replay_lsn)) FROM pg_stat_replication) AS lag

SELECT pg_is_wal_replay_paused()

SELECT '16/b374d848'::pg_lsn, 'FFFFFFFF/FFFFFFFF'::pg_lsn - '0/1', pg_wal_lsn_diff('0/10', '1/0'),
       '80000000/0'::pg_lsn > '7FFFFFFF/0' AS ordered

SELECT '16/'::pg_lsn

SELECT age(datfrozenxid) < 1000000, mxid_age(datminmxid) < 1000000, pg_terminate_backend(0, 10) FROM pg_database
WHERE datname = current_database()

SELECT relname FROM pg_class
WHERE relname = 't' AND age(xmin) <= greatest(age((txid_current() % 4294967296)::text::xid), 1000)

SELECT count(*) FROM pg_settings
WHERE name IN ('shared_buffers', 'wal_level', 'autovacuum', 'ssl', 'superuser_reserved_connections', 'log_statement')

-- Every system relation, with its columns in order. Two have one more for older versions of psql.
SELECT relnamespace::regnamespace::text, relname, count(*), left(md5(string_agg(attname, ',' ORDER BY attnum)), 8)
FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
WHERE relnamespace IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace) AND relkind IN ('r', 'v')
  AND attnum > 0 AND relname !~ '^(_pg|catalpa)_' AND attname NOT IN ('daticulocale', 'colliculocale')
GROUP BY 1, 2
