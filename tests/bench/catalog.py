"""Time psql and SQLAlchemy reading a catalog of many tables, beside PostgreSQL, turn by turn.

    POSTGRES_BIN=... PYTHONPATH=tests /usr/bin/python3 -m bench.catalog [--tables N] [--only PATTERN]

Each case is timed as it repeats, and again with a DDL statement before each turn. SQLAlchemy is the interpreter's own;
its time is given whole, and as the part spent waiting for queries. A ratio above 1 means that Catalpa is faster.
"""

from __future__ import annotations

import argparse
import contextlib
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psycopg
import sqlalchemy

from differential.postgres import programs, running_postgres
from harness.server import Server

Times = dict[str, float]
TABLE = """
    CREATE TABLE t{0} (id serial PRIMARY KEY, name varchar(40) NOT NULL, note text,
                       amount numeric(12, 2) DEFAULT 0 CHECK (amount >= 0), seen timestamptz,
                       parent integer REFERENCES t{0});
    CREATE INDEX ON t{0} (name);"""


def create_tables(address: str, count: int) -> None:
    with psycopg.connect(address, autocommit=True) as db:
        for first in range(0, count, 200):
            db.execute("".join(TABLE.format(i) for i in range(first, min(first + 200, count))))
        db.execute("VACUUM ANALYZE")


class Tools:
    """psql and SQLAlchemy, each connected to one server."""

    def __init__(self, address: str, psql: subprocess.Popen[str]) -> None:
        self.psql, self.waited = psql, 0.0
        self.engine = sqlalchemy.create_engine("postgresql+psycopg2://",
                                               connect_args=psycopg.conninfo.conninfo_to_dict(address))
        sqlalchemy.event.listen(self.engine, "do_execute", self.execute)

    def execute(self, cursor: Any, statement: str, parameters: Any, _: Any) -> bool:
        started = time.perf_counter()
        cursor.execute(statement, parameters)
        self.waited += time.perf_counter() - started
        return True

    def command(self, text: str) -> Times:
        assert self.psql.stdin and self.psql.stdout
        started = time.perf_counter()
        print(f"{text}\n\\echo done", file=self.psql.stdin, flush=True)
        assert self.psql.stdout.readline() == "done\n"
        return {"": time.perf_counter() - started}

    def reflect(self, count: int) -> Times:
        self.waited, started = 0, time.perf_counter()
        metadata = sqlalchemy.MetaData()
        metadata.reflect(self.engine, only=[f"t{i}" for i in range(count)])
        seconds = time.perf_counter() - started
        assert [len(table.columns) for table in metadata.tables.values()] == [6] * count
        return {"": seconds, ", queries": self.waited}


@contextlib.contextmanager
def tools(address: str, tables: int) -> Iterator[Tools]:
    address = psycopg.conninfo.make_conninfo(address, sslmode="disable")
    create_tables(address, tables)
    command = [str(programs() / "psql"), "-XAq", "-v", "ON_ERROR_STOP=1", "-o", "/dev/null", address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as psql:
        yield Tools(address, psql)


def race(name: str, case: Callable[[Tools], Times], sides: list[Tools], seconds: float, after_ddl: bool) -> None:
    def turn(side: Tools) -> Times:
        if after_ddl:
            side.command("CREATE TABLE scratch (n int); DROP TABLE scratch;")
        return case(side)

    turns, until = [[turn(side) for side in sides]], time.perf_counter() + seconds
    while time.perf_counter() < until:
        turns.append([turn(side) for side in sides])
    for part in turns[0][0]:
        ours, theirs = (statistics.median(times[part] for times in side) for side in zip(*turns))
        label = name + part + (", after DDL" if after_ddl else "")
        print(f"{label:34} ours {ours * 1000:9.2f} ms   PostgreSQL {theirs * 1000:9.2f} ms   {theirs / ours:6.2f}x",
              flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=2000)
    parser.add_argument("--only", default="", help="a pattern that case names must match")
    parser.add_argument("--seconds", type=float, default=0.5, help="for which each case repeats")
    args = parser.parse_args()
    cases: dict[str, Callable[[Tools], Times]] = {
        r"\dt": lambda side: side.command(r"\dt"),
        r"\d name": lambda side: side.command(rf"\d t{args.tables // 2}"),
        "reflect 1": lambda side: side.reflect(1),
        "reflect 20": lambda side: side.reflect(20),
        "reflect all": lambda side: side.reflect(args.tables),
    }
    print(f"SQLAlchemy {sqlalchemy.__version__}")
    with tempfile.TemporaryDirectory() as home, running_postgres() as postgres, contextlib.ExitStack() as stack:
        server = Server(Path(home))
        stack.callback(server.stop)
        sides = [stack.enter_context(tools(address, args.tables)) for address in (server.url, postgres)]
        for name in filter(re.compile(args.only).search, cases):
            for after_ddl in (False, True):
                race(name, cases[name], sides, args.seconds, after_ddl)


if __name__ == "__main__":
    main()
