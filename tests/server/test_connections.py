"""Limits on connections, clients that stall or vanish, and stopping."""

import contextlib
import signal
import time
from pathlib import Path

import pytest

from harness.server import PATIENCE
from harness.wire import TERMINATE, Client, query, session, startup

ENDLESS = "SELECT count(*) FROM generate_series(1, 1e15::bigint) n WHERE n % 7 = 8"
FLOOD = "SELECT n, repeat('x', 100) FROM generate_series(1, 1e15::bigint) n"


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def pid_of(client):
    return int.from_bytes(client.key[:4])


def state_of(db, client):
    row = db.execute("SELECT state FROM pg_stat_activity WHERE pid = %s", [pid_of(client)]).fetchone()
    return row and row[0]


def start(db, client, sql):
    client.send(query(sql))
    eventually(lambda: state_of(db, client) == "active")


def descriptors(server):
    return len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))


def test_the_connection_limit(start_server):
    server = start_server("--max-connections", "2")
    with session(server.port) as first, session(server.port) as second:
        with Client(server.port) as third:
            third.expect("Fatal(53300) Closed", startup())
        first.cancel()  # which needs no room
        second.expect("Closed", TERMINATE)
        session(server.port).hang_up()


def test_running_out_of_descriptors_is_survived(start_server):
    server = start_server(launcher=["prlimit", "--nofile=100"])
    (server.files / "t.csv").write_text("a\n1\n")
    with session(server.port) as early:
        before = descriptors(server)
        with contextlib.ExitStack() as stack:
            crowd = [stack.enter_context(Client(server.port)) for _ in range(120)]
            crowd[-1].expect("Fatal(53300) Closed")
            assert early.run("SELECT * FROM 't.csv'") == [["1"]]
        eventually(lambda: descriptors(server) == before)
    assert server.psql("SELECT 1") == "1\n"


def test_a_connection_that_does_not_log_in_is_closed(start_server):
    server = start_server("--login-timeout", "1")
    with session(server.port) as logged_in, Client(server.port) as silent, Client(server.port) as halfway:
        halfway.expect("Auth(10) Fatal(57014) Closed", startup())
        silent.expect("Fatal(57014) Closed")
        assert logged_in.run("SELECT 1") == [["1"]]


@pytest.mark.parametrize("sql, sqlstate", [("SET idle_session_timeout = 20", "57P05"),
                                           ("SET idle_in_transaction_session_timeout = 20; BEGIN", "25P03")])
def test_idle_timeouts(server, sql, sqlstate):
    with session(server.port) as client:
        client.run(sql)
        client.expect(f"Fatal({sqlstate}) Closed")


@pytest.mark.parametrize("sql", [ENDLESS, FLOOD, "SELECT pg_sleep(1000)"])
@pytest.mark.parametrize("reset", [False, True])
def test_a_client_that_vanishes_stops_its_query(server, db, sql, reset):
    client = session(server.port)
    start(db, client, sql)
    client.hang_up(reset)
    eventually(lambda: state_of(db, client) is None)


@pytest.mark.parametrize("reset", [False, True])
@pytest.mark.parametrize("last_words", [query(ENDLESS), query("SELECT 1")[:-3]], ids=["query", "half a message"])
def test_a_client_that_leaves_at_once_loses_its_session(server, db, last_words, reset):
    client = session(server.port)
    server.process.send_signal(signal.SIGSTOP)  # so that the server learns of the message and the end together
    client.send(last_words)
    client.hang_up(reset)
    server.process.send_signal(signal.SIGCONT)
    eventually(lambda: state_of(db, client) is None)


@pytest.mark.parametrize("tls", [False, True])
def test_stalled_readers_hold_up_no_one_and_lose_nothing(start_server, tls):
    server = start_server("--threads", "1")
    with contextlib.ExitStack() as stack:
        readers = [stack.enter_context(Client(server.port)) for _ in range(3)]
        for reader in readers:
            if tls:
                reader.start_tls(alpn=True)
            reader.log_in().send(query("SELECT n, repeat('x', 1000) FROM generate_series(1, 20000) n"))
        assert server.psql("SELECT sum(n) FROM generate_series(1, 100000) n") == "5000050000\n"
        for reader in readers:
            assert [int(row[0]) for row in reader.result().rows] == list(range(1, 20001))


def test_cancel_and_terminate_from_another_session(server, db):
    with session(server.port) as client:
        start(db, client, ENDLESS)
        assert db.execute("SELECT pg_cancel_backend(%s)", [pid_of(client)]).fetchone() == (True,)
        assert client.result().error == "57014"
        db.execute("SELECT pg_terminate_backend(%s)", [pid_of(client)])
        client.expect("Fatal(57P01) Closed")


def test_stopping_ends_every_kind_of_session(server, db):
    with contextlib.ExitStack() as stack:
        idle, writing, busy, stalled = (stack.enter_context(session(server.port)) for _ in range(4))
        stack.enter_context(Client(server.port))
        writing.run("CREATE TABLE t (a int)")
        writing.run("BEGIN; INSERT INTO t VALUES (1)")
        start(db, busy, ENDLESS)
        start(db, stalled, FLOOD)
        server.stop()
        for client in (idle, writing, busy):
            client.expect("Columns? Fatal(57P01) Closed")
    assert not list(server.home.glob(".s.PGSQL.*"))
    server.start()
    assert server.psql("SELECT count(*) FROM t") == "0\n"


def test_slow_statements_are_logged(start_server):
    server = start_server("--slow-query", "10")
    server.psql("SELECT pg_sleep(0.02)")
    assert "statement: SELECT pg_sleep(0.02)" in server.log
