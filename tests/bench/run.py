"""Time Catalpa beside DuckDB on tables in memory, turn by turn, and check that their answers agree.

    PYTHONPATH=tests /usr/bin/python3 -m bench.run [--rows N] [--only PATTERN]

Catalpa is timed over the wire and DuckDB inside its process. A ratio above 1 means that Catalpa is faster.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import psycopg

from bench.workload import QUERIES, TABLES, Query, generators
from harness.server import ROOT, Server

PEER = "@duckdb/node-api@2.0.0-r.1"
DEFAULT_FOLDER = ROOT / "build/bench"
Rows = list[list[str | None]]
Engine = Callable[[str], tuple[float, Rows]]


@contextlib.contextmanager
def duckdb(folder: Path) -> Iterator[Engine]:
    if not (folder / "node_modules").is_dir():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, PEER], check=True)
    with subprocess.Popen(["node", Path(__file__).with_name("duckdb_peer.cjs")], text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, env=os.environ | {"NODE_PATH": f"{folder}/node_modules"}) as node:
        def run(sql: str) -> tuple[float, Rows]:
            assert node.stdin and node.stdout
            print(json.dumps(sql), file=node.stdin, flush=True)
            reply = json.loads(node.stdout.readline())
            if "error" in reply:
                raise RuntimeError(f"DuckDB: {reply['error']}")
            return reply["seconds"], reply["rows"]
        run("SET integer_division = true; SET default_null_order = 'nulls_last_on_asc_first_on_desc'")
        yield run


@contextlib.contextmanager
def throwaway_server(*options: str | Path) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as stack:
        server = Server(Path(home), options)
        stack.callback(server.stop)
        yield server


def kilobytes(server: Server, field: str) -> int:
    """VmRSS for its memory now, or VmHWM for its peak."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[0])


def timed(connection: psycopg.Connection[Any], sql: str) -> tuple[float, Rows]:
    started = time.perf_counter()
    result = connection.pgconn.exec_(sql.encode())
    seconds = time.perf_counter() - started
    if result.error_message:
        raise RuntimeError(result.error_message.decode())
    cells = ((result.get_value(row, i) for i in range(result.nfields)) for row in range(result.ntuples))
    return seconds, [[None if value is None else bytes(value).decode() for value in row] for row in cells]


@contextlib.contextmanager
def catalpa(data: Path, *options: str) -> Iterator[Engine]:
    with throwaway_server("--file-root", data, *options) as server, server.connect() as connection:
        yield partial(timed, connection)
        print(f"our peak memory: {kilobytes(server, 'VmHWM') >> 10} MB")


def write_files(theirs: Engine, folder: Path, rows: int) -> Path:
    data = folder / str(rows)
    data.mkdir(exist_ok=True)
    for table, query in generators(rows).items():
        if not (data / f"{table}.csv").exists():
            theirs(f"COPY ({query}) TO '{data}/{table}.csv'")
    return data


def load(ours: Engine, theirs: Engine, data: Path) -> None:
    for table in TABLES:
        file = data / f"{table}.csv"
        theirs(f"CREATE TEMP TABLE {table} ({TABLES[table]}); COPY {table} FROM '{file}' (HEADER)")
        ours(f"CREATE TEMP TABLE {table} ({TABLES[table]}) USING csv OPTIONS (path '{file.name}', header 'true'); "
             f"CACHE TABLE {table}")


def agree(ours: Rows, theirs: Rows) -> bool:
    """In any order, and numbers to six digits, since DuckDB divides in floating point."""
    def comparable(cell: str | None) -> tuple[str, float]:
        with contextlib.suppress(ValueError):
            return "", float(cell or "")
        return str(cell), 0

    def cells(rows: Rows) -> list[tuple[str, float]]:
        return [cell for row in sorted([comparable(cell) for cell in row] for row in rows) for cell in row]

    a, b = cells(ours), cells(theirs)
    return len(a) == len(b) and all(s == t and math.isclose(m, n, rel_tol=1e-6) for (s, m), (t, n) in zip(a, b))


def race(name: str, query: Query, ours: Engine, theirs: Engine, runs: int) -> float:
    peer_sql = query.peer_sql or query.sql
    if not agree(ours(query.sql)[1], theirs(peer_sql)[1]):
        raise RuntimeError("the answers differ")
    turns = [(ours(query.sql)[0], theirs(peer_sql)[0]) for _ in range(runs)]
    our_time, their_time = (statistics.median(times) for times in zip(*turns))
    ratio = float(their_time / our_time)
    print(f"{name:22} ours {our_time * 1000:9.2f} ms   DuckDB {their_time * 1000:9.2f} ms   {ratio:6.2f}x", flush=True)
    return ratio


def race_all(queries: dict[str, Query], only: str, ours: Engine, theirs: Engine, runs: int) -> int:
    """Returns an exit status."""
    ratios, failed = [], 0
    for name in filter(re.compile(only).search, queries):
        try:
            ratios.append(race(name, queries[name], ours, theirs, runs))
        except RuntimeError as error:
            print(f"{name}: {str(error).splitlines()[0]}")
            failed += 1
    if ratios:
        print(f"{len(ratios)} right, {failed} failed; geometric mean {statistics.geometric_mean(ratios):.3g}x, "
              f"worst {min(ratios):.3g}x")
    return int(failed > 0)


def read_arguments(description: str, rows: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=rows)
    parser.add_argument("--only", default="", help="a pattern that query names must match")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=DEFAULT_FOLDER, help="where DuckDB and the data are kept")
    return parser.parse_args()


def main() -> int:
    args = read_arguments(__doc__, rows=10_000_000)
    folder = args.folder.resolve()
    with duckdb(folder) as theirs, catalpa(data := write_files(theirs, folder, args.rows)) as ours:
        load(ours, theirs, data)
        return race_all(QUERIES, args.only, ours, theirs, args.runs)


if __name__ == "__main__":
    sys.exit(main())
