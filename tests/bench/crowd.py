"""Measure how the server shares itself among clients.

    PYTHONPATH=tests /usr/bin/python3 -m bench.crowd latency   # SELECT 1 beside each kind of heavy statement
    PYTHONPATH=tests /usr/bin/python3 -m bench.crowd idle      # the memory of 10,000 idle connections
    PYTHONPATH=tests /usr/bin/python3 -m bench.crowd mixed     # memory and descriptors through a mixed load
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import os
import random
import re
import resource
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from bench.run import kilobytes, throwaway_server
from harness import crowd
from harness.server import USER, Server
from harness.wire import session

PAUSE_SECONDS = 0.001  # between two of the light client's statements
IDLE_CONNECTIONS = 10_000
SETUP = ["CREATE TABLE big AS SELECT n, hashint8(n) AS k, md5(n::text) AS label "
         "FROM generate_series(1::bigint, 3000000) n",
         "COPY big TO 'big.csv' (FORMAT csv, HEADER)"]
HEAVY = {
    "nothing": "SELECT pg_sleep(0.1)",
    "join": "SELECT count(*), max(a.label) FROM big a JOIN big b USING (k)",
    "sort": "SELECT n FROM big ORDER BY label OFFSET 2999999",
    "CSV load": "SET auto_cache = off; SELECT max(label), sum(k) FROM 'big.csv'",
    "COPY in": "CREATE TEMP TABLE loaded (LIKE big);\n\\copy loaded FROM 'big.csv' CSV HEADER\nDROP TABLE loaded",
    "COPY out": "COPY big TO STDOUT",
    "CREATE TABLE AS": "CREATE TABLE copied AS SELECT n + 1 AS n, upper(label) FROM big; DROP TABLE copied",
}


def repeat(server: Server, script: str, stack: contextlib.ExitStack) -> subprocess.Popen[bytes]:
    """Have psql run the script over and over until the stack is closed."""
    file = server.home / "heavy.sql"
    file.write_text(f"{script};\n" * 10_000)
    psql = subprocess.Popen(["psql", "-XAq", "-v", "ON_ERROR_STOP=1", "-f", file], env=server.env, cwd=server.files,
                            stdout=subprocess.DEVNULL)
    stack.callback(psql.wait)
    stack.callback(psql.kill)
    return psql


def latency(server: Server, seconds: float, only: str) -> None:
    server.psql(*SETUP)
    with server.connect() as light:
        for name in filter(re.compile(only).search, HEAVY):
            times = []
            with contextlib.ExitStack() as stack:
                heavy = repeat(server, HEAVY[name], stack)
                time.sleep(0.3)
                end = time.perf_counter() + seconds
                while (started := time.perf_counter()) < end:
                    light.pgconn.exec_(b"SELECT 1")
                    times.append((time.perf_counter() - started) * 1000)
                    time.sleep(PAUSE_SECONDS)
                assert heavy.poll() is None, "the heavy client stopped"
            times.sort()
            print(f"{name:16} median {times[len(times) // 2]:6.2f} ms   99th percentile "
                  f"{times[len(times) * 99 // 100]:6.2f} ms   worst {times[-1]:6.2f} ms   ({len(times)} statements)")


def idle(server: Server) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    server.psql("SELECT 1")
    before = kilobytes(server, "VmRSS")
    with contextlib.ExitStack() as stack:
        for _ in range(IDLE_CONNECTIONS):
            assert stack.enter_context(session(server.port)).run("SELECT current_user") == [[USER]]
        print(f"{(kilobytes(server, 'VmRSS') - before) / IDLE_CONNECTIONS:.1f} KB for each idle connection")


def mixed(server: Server, seconds: float) -> None:
    crowd.set_up(server)
    end, done = time.monotonic() + seconds, itertools.count()

    def behave(seed: int) -> None:
        rng = random.Random(seed)
        with session(server.port) as client:
            while time.monotonic() < end:
                crowd.act(client, rng)
                next(done)

    with ThreadPoolExecutor(crowd.CLIENTS) as threads:
        results = threads.map(behave, range(crowd.CLIENTS))
        for _ in range(10):
            time.sleep(seconds / 10)
            print(f"{next(done):8} actions   {kilobytes(server, 'VmRSS') >> 10} MB   "
                  f"{len(os.listdir(f'/proc/{server.process.pid}/fd'))} descriptors", flush=True)
        list(results)
    crowd.check(server)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["latency", "idle", "mixed"])
    parser.add_argument("--seconds", type=float, help="5 for each heavy statement, and 600 for the mixed load")
    parser.add_argument("--only", default="", help="a pattern that the heavy statement's name must match")
    args = parser.parse_args()
    with throwaway_server() as server:
        if args.what == "latency":
            latency(server, args.seconds or 5, args.only)
        elif args.what == "idle":
            idle(server)
        else:
            mixed(server, args.seconds or 600)


if __name__ == "__main__":
    main()
