"""Time the statements and files at the server's limits. What is past one must be refused within a second.

    PYTHONPATH=tests /usr/bin/python3 -m bench.limits
"""

from __future__ import annotations

import time
from collections.abc import Sequence

import psycopg

from bench.run import throwaway_server
from harness.limits import BOMBS, COMPRESSIBLE, LARGE, MOST_PARAMETERS, TOO_DEEP
from harness.server import Server
from harness.wire import i32, session


def report(name: str, outcome: str | None, started: float) -> None:
    print(f"{name:26} {outcome:8} {(time.perf_counter() - started) * 1000:8.1f} ms", flush=True)


def attempt(server: Server, name: str, sql: str, parameters: Sequence[int] | None = None) -> None:
    with server.connect() as db:
        started = time.perf_counter()
        try:
            db.execute(sql, parameters)
        except psycopg.Error as error:
            report(name, error.sqlstate, started)
        else:
            report(name, "works", started)


def main() -> None:
    with throwaway_server() as server:
        for name, (sql, _) in LARGE.items():
            attempt(server, name, sql)
        attempt(server, "parameters", *MOST_PARAMETERS)
        for name, sql in TOO_DEEP.items():
            attempt(server, f"deep {name}", sql)
        for name, content in (BOMBS | {name: case[0] for name, case in COMPRESSIBLE.items()}).items():
            (server.files / name).write_bytes(content())
            attempt(server, name, f"SELECT max(a) FROM '{name}'")
        with session(server.port) as client:
            started = time.perf_counter()
            client.send(b"Q" + i32(0x7FFFFFFF))
            report("declared message length", client.read().fields()["C"], started)


if __name__ == "__main__":
    main()
