"""What one session can learn of the others."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.server import PATIENCE, USER


@pytest.mark.parametrize(("holding", "waiting", "request_shown"), [
    ("UPDATE t SET n = 2", "UPDATE t SET n = 3", ("transactionid", "ShareLock")),
    ("INSERT INTO t VALUES (2)", "TRUNCATE t", ("relation", "AccessExclusiveLock")),
    ("SELECT pg_advisory_xact_lock(7)", "SELECT pg_advisory_lock_shared(7)", ("advisory", "ShareLock")),
])
def test_a_waiter_names_its_blocker(server, db, holding, waiting, request_shown):
    db.execute("CREATE TABLE t AS SELECT 1 AS n")
    with server.connect() as waiter, ThreadPoolExecutor() as threads, server.connect(autocommit=False) as holder:
        holder.execute(holding)
        threads.submit(waiter.execute, waiting)
        deadline = time.monotonic() + PATIENCE
        blocked = "SELECT pid, pg_blocking_pids(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        while not (found := db.execute(blocked).fetchall()) and time.monotonic() < deadline:
            time.sleep(0.01)
        assert found == [(waiter.info.backend_pid, [holder.info.backend_pid])]
        assert db.execute("SELECT locktype, mode FROM pg_locks WHERE NOT granted").fetchall() == [request_shown]


def test_a_session_knows_how_it_is_connected(server):
    query = """SELECT host(inet_client_addr()), inet_client_port() = client_port, host(client_addr),
                      host(inet_server_addr()), inet_server_port(), system_user, ssl, version
               FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE pid = pg_backend_pid()"""
    with server.connect(sslmode="require") as db:
        assert db.execute(query).fetchone() == ("127.0.0.1", True, "127.0.0.1", "127.0.0.1", server.port,
                                                f"scram-sha-256:{USER}", True, "TLSv1.3")
    with server.connect(host=str(server.home)) as db:
        assert db.execute(query).fetchone() == (None, None, None, None, None, f"peer:{USER}", False, None)


def test_transactions_are_counted_after_their_session_ends(server, db):
    counts = "SELECT xact_commit, xact_rollback, sessions, numbackends FROM pg_stat_database"
    with server.connect() as other:
        other.execute("BEGIN; ROLLBACK")
        commits, rollbacks, sessions, backends = db.execute(counts).fetchone()
        other.execute("BEGIN; ROLLBACK")
        assert db.execute("SELECT pg_terminate_backend(%s, 60000)", [other.info.backend_pid]).fetchone() == (True,)
        assert db.execute(counts).fetchone() == (commits + 2, rollbacks + 1, sessions, backends - 1)


def test_statistics_show_values_only_to_those_who_may_read_them(db):
    db.execute("CREATE TABLE secret AS SELECT 1 AS n; CREATE ROLE guest; SET ROLE guest")
    assert db.execute("SELECT count(*) FROM pg_stats").fetchone() == (0,)
    db.execute("RESET ROLE; GRANT SELECT ON secret TO guest; SET ROLE guest")
    assert db.execute("SELECT tablename, attname FROM pg_stats").fetchall() == [("secret", "n")]
