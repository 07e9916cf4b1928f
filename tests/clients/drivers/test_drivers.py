"""Real drivers, with and without TLS.

Each fetches every value of values.tsv as its own kind of object, sends that back as a parameter, and gives the text
that the server then sees. It goes on to insert 1 to 100 in its own way of batching, and gives the SQLSTATE of a
division by zero and the sum of the rows.
"""

import asyncio
import contextlib
import subprocess
from pathlib import Path

import asyncpg
import psycopg
import psycopg2
import psycopg2.extras
import pytest
from psycopg.types.json import Json

HERE = Path(__file__).parent
INPUT = (HERE / "values.tsv").read_text()
VALUES = [line.split("\t") for line in INPUT.splitlines()]
EXPECTED = [text for _, text in VALUES] + ["22012", "5050"]
ROWS = [(n,) for n in range(1, 101)]

pytestmark = pytest.mark.parametrize("sslmode", ["disable", "require"])


@pytest.fixture
def printed(shared_server, sslmode):
    def run(*command, **env):
        return shared_server.client(*command, env={"PGSSLMODE": sslmode, "TZ": "UTC"} | env, stdin=INPUT).splitlines()
    return run


def test_libpq(printed, tmp_path):
    subprocess.run(["cc", "-o", tmp_path / "client", HERE / "round_trip.c", "-lpq"], check=True)
    assert printed(tmp_path / "client") == EXPECTED


def test_jdbc(printed):
    assert printed("java", "-Dfile.encoding=UTF-8", "-cp", "/usr/share/java/postgresql.jar",
                   HERE / "RoundTrip.java") == EXPECTED


def test_node_postgres(printed, sslmode):
    mode = "no-verify" if sslmode == "require" else sslmode  # its "require" checks the certificate
    compact = [text.replace(" ", "") if text.startswith('{"a"') else text for text in EXPECTED]
    json_row = [name for name, _ in VALUES].index("json")  # it parses JSON, and writes it again without blanks
    assert printed("node", HERE / "round_trip.js", PGSSLMODE=mode) == [
        *EXPECTED[:json_row], compact[json_row], *EXPECTED[json_row + 1:]]


def test_dbd_pg(printed):
    assert printed("perl", HERE / "round_trip.pl") == EXPECTED


def test_go(printed):
    assert printed("go", "run", HERE / "round_trip.go", GO111MODULE="off", GOPATH="/usr/share/gocode",
                   GOFLAGS="", CGO_ENABLED="0") == EXPECTED


@pytest.mark.parametrize("binary", [False, True])
def test_psycopg(shared_server, sslmode, binary):
    seen = []
    with shared_server.connect(sslmode=sslmode) as db:
        for name, text in VALUES:
            value, = db.execute(f"SELECT %s::text::{name}", [text], binary=binary).fetchone()
            value = Json(value) if name.startswith("json") else value
            seen += db.execute(f"SELECT %{'b' if binary else 't'}::{name}::text", [value]).fetchone()
        db.execute("CREATE TEMP TABLE t (n int)")
        db.cursor().executemany("INSERT INTO t VALUES (%s)", ROWS[:50])
        with db.cursor().copy(f"COPY t FROM STDIN (FORMAT {'binary' if binary else 'text'})") as copy:
            copy.set_types(["int4"])
            for row in ROWS[50:]:
                copy.write_row(row)
        with db.transaction():
            with pytest.raises(psycopg.DataError) as error, db.transaction():
                db.execute("SELECT 1 / 0")
            with db.cursor("pages", binary=binary) as cursor:
                cursor.itersize = 7
                total = sum(n for n, in cursor.execute("SELECT n FROM t WHERE n > %s", [0]))
    assert [*seen, error.value.sqlstate, str(total)] == EXPECTED


def test_psycopg2(shared_server, sslmode):
    seen = []
    with contextlib.closing(psycopg2.connect(shared_server.url, sslmode=sslmode)) as db:
        cursor = db.cursor()
        for name, text in VALUES:
            cursor.execute(f"SELECT %s::text::{name}", [text])
            value, = cursor.fetchone()
            cursor.execute(f"SELECT (%s)::{name}::text", [psycopg2.extras.Json(value) if "json" in name else value])
            seen += cursor.fetchone()
        cursor.execute("CREATE TEMP TABLE t (n int)")
        psycopg2.extras.execute_values(cursor, "INSERT INTO t VALUES %s", ROWS)
        db.commit()
        with pytest.raises(psycopg2.DataError) as error:
            cursor.execute("SELECT 1 / 0")
        db.rollback()
        pages = db.cursor("pages")
        pages.execute("SELECT n FROM t")
        assert [*seen, error.value.pgcode, str(sum(n for n, in pages))] == EXPECTED


def test_asyncpg(shared_server, sslmode):
    async def converse():
        seen = []
        async with asyncpg.create_pool(shared_server.url, ssl=sslmode, min_size=1) as pool, pool.acquire() as db:
            for name, text in VALUES:
                value = await db.fetchval(f"SELECT $1::text::{name}", text)
                seen.append(await db.fetchval(f"SELECT $1::{name}::text", value))
            await db.execute("CREATE TEMP TABLE t (n int)")
            await db.executemany("INSERT INTO t VALUES ($1)", ROWS[:50])
            await db.copy_records_to_table("t", records=ROWS[50:])
            with pytest.raises(asyncpg.DataError) as error:
                await db.execute("SELECT 1 / 0")
            async with db.transaction():
                total = sum([n async for n, in db.cursor("SELECT n FROM t", prefetch=7)])
        return [*seen, error.value.sqlstate, str(total)]
    assert asyncio.run(converse()) == EXPECTED
