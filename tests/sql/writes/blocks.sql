-- Transaction modes, chains, settings under savepoints, and cursors.

CREATE TABLE t AS SELECT generate_series(1, 9000) n;

BEGIN ISOLATION LEVEL SERIALIZABLE READ ONLY; COMMIT AND CHAIN; SELECT current_setting('transaction_isolation'), current_setting('transaction_read_only');

SET TRANSACTION ISOLATION LEVEL READ COMMITTED;

ROLLBACK; SHOW transaction_isolation;

COMMIT AND CHAIN;

SAVEPOINT a;

LOCK t;

SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY;

CREATE TABLE u ();

SELECT * FROM t FOR UPDATE;

RESET ALL;

BEGIN; SET work_mem = 2048; SAVEPOINT a; SET work_mem = '1.5GB'; SET LOCAL lock_timeout = '90s'; SELECT current_setting('work_mem'), current_setting('lock_timeout');

ROLLBACK TO b;

ROLLBACK TO a; SET LOCAL statement_timeout = '2min'; SELECT current_setting('work_mem'), current_setting('lock_timeout');

COMMIT; SELECT current_setting('work_mem'), current_setting('statement_timeout');

SET search_path = "A b", public, '$user'; SHOW search_path;

SET extra_float_digits = 9;

SET enable_seqscan = maybe;

SET server_version = '1';

SET client_min_messages = 'WARNING'; SHOW client_min_messages;

BEGIN; DISCARD ALL;

ROLLBACK;

DISCARD ALL;

SHOW work_mem;

BEGIN; DECLARE c SCROLL CURSOR FOR SELECT n FROM t ORDER BY n; MOVE 4095 IN c;

FETCH 3 FROM c;

FETCH BACKWARD 3 FROM c;

FETCH 0 FROM c;

FETCH ABSOLUTE -2 FROM c;

FETCH 5 FROM c;

FETCH PRIOR FROM c;

MOVE BACKWARD ALL IN c;

FETCH RELATIVE -1 FROM c;

FETCH FIRST FROM c;

MOVE ABSOLUTE 10000 IN c;

FETCH RELATIVE -2 FROM c;

SAVEPOINT s; DECLARE d NO SCROLL CURSOR FOR SELECT n FROM t ORDER BY n; FETCH 2 FROM d;

FETCH PRIOR FROM d;

ROLLBACK TO s; FETCH d;

ROLLBACK TO s; FETCH c;

DECLARE c CURSOR FOR SELECT 1;

ROLLBACK;

DECLARE kept CURSOR WITH HOLD FOR SELECT n FROM t WHERE n > 8997 ORDER BY n;

DROP TABLE t;

FETCH ALL FROM kept;

PREPARE few (int) AS SELECT generate_series(1, $1) n;

CREATE TABLE made AS EXECUTE few (3);

SELECT pg_try_advisory_lock(1), pg_try_advisory_lock_shared(1, 2), pg_advisory_unlock(1), pg_advisory_unlock(1);
