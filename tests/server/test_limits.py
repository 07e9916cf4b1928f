"""What is large but real works, and what is past a limit is refused."""

import gzip
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

DEPTH = 100_000
NUMBERS = [str(n) for n in range(100_000)]
JOINED = " ".join(f"JOIN t t{n} ON t{n}.a = t{n - 1}.a" for n in range(1, 64))
LARGE = {
    "in list": (f"SELECT count(*) FROM generate_series(99990, 100010) n WHERE n IN ({','.join(NUMBERS)})", 10),
    "values": (f"SELECT count(*) FROM (VALUES ({'),('.join(NUMBERS[:10_000])})) v", 10_000),
    "columns": (f"CREATE TEMP TABLE wide AS SELECT {','.join(f'{n} c{n}' for n in range(1600))}; "
                "SELECT c1599 FROM (TABLE wide) w", 1599),
    "tables": (f"CREATE TEMP TABLE t AS SELECT generate_series(1, 50) a; SELECT count(*) FROM t t0 {JOINED}", 50),
    "field": ("CREATE TEMP TABLE big AS SELECT repeat('x', 100000000) s; SELECT length(s) FROM big", 100_000_000),
}
TOO_DEEP = {
    "parentheses": f"SELECT {'(' * DEPTH}1{')' * DEPTH}",
    "operators": f"SELECT 1{' + 1' * DEPTH * 3}",
    "subqueries": f"{'SELECT (' * DEPTH}SELECT 1{')' * DEPTH}",
    "json": f"SELECT '{'[' * DEPTH}{']' * DEPTH}'::jsonb",
    "regular expression": f"SELECT 'a' ~ '{'(' * DEPTH}a{')' * DEPTH}'",
}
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
    count = 65535
    assert db.execute(f"SELECT {count - 1} IN ({','.join(['%s'] * count)})", list(range(count))).fetchall() == [(True,)]


@pytest.mark.parametrize("name", TOO_DEEP)
def test_deep_nesting_is_refused(shared_server, name):
    with shared_server.connect() as db:
        with pytest.raises((psycopg.errors.StatementTooComplex, psycopg.errors.InvalidRegularExpression)):
            db.execute(TOO_DEEP[name])
        assert db.execute("SELECT 1").fetchall() == [(1,)]


def test_a_decompression_bomb_is_refused(start_server):
    server = start_server("--memory-limit", "64MB")
    (server.files / "bomb.csv.gz").write_bytes(gzip.compress(b"x" * 10_000_000) * 1000)
    with server.connect() as db, pytest.raises((psycopg.errors.ProgramLimitExceeded, psycopg.errors.OutOfMemory)):
        db.execute("SELECT count(*) FROM 'bomb.csv.gz'")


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
