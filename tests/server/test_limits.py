"""What is large but real works, and what is past a limit is refused."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from harness.limits import BOMBS, COMPRESSIBLE, LARGE, MOST_PARAMETERS, TOO_DEEP

ENDLESS = "generate_series(1, 100000000000)"
SLOW = {
    "scan": f"SELECT count(*) FROM {ENDLESS}",
    "nested loop": "SELECT count(*) FROM generate_series(1, 300000) a, generate_series(1, 300000) b WHERE a + b = 0",
    "repeated keys": "SELECT count(*) FROM generate_series(1, 300000) a JOIN generate_series(1, 300000) b "
                     "ON a % 2 = b % 2",
    "top-n": f"SELECT n FROM {ENDLESS} n ORDER BY n DESC LIMIT 1",
    "window": "SELECT max(length(s)) FROM (SELECT string_agg('x', '') OVER (ORDER BY n ROWS BETWEEN UNBOUNDED "
              "PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) s FROM generate_series(1, 300000) n) w",
    "recursion": "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r",
    "apply": f"SELECT count((SELECT n + random() FROM generate_series(1, 9) LIMIT 1)) FROM {ENDLESS} n",
}


@pytest.mark.parametrize("name", LARGE)
def test_large_statements_work(shared_server, name):
    sql, expected = LARGE[name]
    with shared_server.connect() as db:
        cursor = db.execute(sql)
        while cursor.nextset():
            pass
        assert cursor.fetchall() == [(expected,)]


def test_the_most_parameters(db):
    assert db.execute(*MOST_PARAMETERS).fetchall() == [(True,)]


@pytest.mark.parametrize("name", TOO_DEEP)
def test_deep_nesting_is_refused(shared_server, name):
    with shared_server.connect() as db:
        with pytest.raises((psycopg.errors.StatementTooComplex, psycopg.errors.InvalidRegularExpression)):
            db.execute(TOO_DEEP[name])
        assert db.execute("SELECT 1").fetchall() == [(1,)]


@pytest.mark.parametrize("name", BOMBS)
def test_a_decompression_bomb_is_refused(server, db, name):
    (server.files / name).write_bytes(BOMBS[name]())
    with pytest.raises((psycopg.errors.ProgramLimitExceeded, psycopg.errors.BadCopyFileFormat)) as refusal:
        db.execute(f"SELECT max(a) FROM '{name}'")
    assert ("a page" if name.startswith("declared") else "expands more than") in str(refusal.value)


@pytest.mark.parametrize("name", COMPRESSIBLE)
def test_a_very_compressible_file_is_read(server, db, name):
    content, rows = COMPRESSIBLE[name]
    (server.files / name).write_bytes(content())
    assert db.execute(f"SELECT count(a) FROM '{name}'").fetchall() == [(rows,)]


@pytest.mark.parametrize("name", SLOW)
def test_every_operator_can_be_cancelled(shared_server, name):
    with shared_server.connect(options="-c statement_timeout=200") as db, pytest.raises(psycopg.errors.QueryCanceled):
        db.execute(SLOW[name])


def test_heavy_queries_wait_rather_than_fail(start_server):
    server = start_server("--memory-limit", "48MB", "--threads", "2")
    heavy = ("SELECT count(*) FROM (SELECT DISTINCT n * 7919 % 1000003 * 99991"
             " FROM generate_series(1::int8, 1000000) n) s")
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(server.psql, [heavy] * 8)) == {"1000000\n"}
