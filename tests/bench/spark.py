"""Time queries through Catalpa beside the same ones sent straight to Spark, and check them against a run here.

    SPARK_HOME=$(scripts/install-spark) PYTHONPATH=tests /usr/bin/python3 -m bench.spark FOLDER WORKLOAD

Each Parquet file in FOLDER is a table. WORKLOAD is a JSON file whose "queries" maps names to SQL that both accept.
A ratio is Catalpa's time over Spark's, so below 1 Catalpa is faster.
"""

import argparse
import contextlib
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness.server import Server
from harness.spark import running_spark

WAYS = ["direct", "files", "direct to catalog", "catalog", "here"]


def median_seconds(runners: list[Callable[[], object]], runs: int) -> list[float]:
    """They take turns, and the one that goes first changes."""
    times: list[list[float]] = [[] for _ in runners]
    for run in range(runs):
        for turn in range(len(runners)):
            number = (run + turn) % len(runners)
            start = time.perf_counter()
            runners[number]()
            times[number].append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("workload", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", help="names of queries")
    options = parser.parse_args()
    files = sorted(options.folder.resolve().glob("*.parquet"))
    queries = json.loads(options.workload.read_text())["queries"]
    with contextlib.ExitStack() as stack:
        views = stack.enter_context(running_spark())
        catalog = views.another_session()
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="catalpa-")))
        server = Server(home, ["--spark", views.url, *files])
        stack.callback(server.stop)
        sent, remote, here = (stack.enter_context(server.connect()) for _ in range(3))
        sent.execute("SET spark_pushdown = always")
        here.execute("SET spark_pushdown = off; SET auto_cache = off")
        for file in files:
            views.run(f"CREATE TEMP VIEW {file.stem} USING parquet OPTIONS (path '{file}')")
            catalog.run(f"CREATE TABLE {file.stem} USING parquet LOCATION '{file}'")
            remote.execute(f"CREATE TEMP TABLE {file.stem} USING spark OPTIONS (table '{file.stem}')")
        print(f"{'seconds':8}" + "".join(f"{way:>18}" for way in WAYS) + "    files  catalog")
        ratios = []
        for name in options.only or queries:
            sql = queries[name]
            runners: list[Callable[[], object]] = [partial(views.run, sql), partial(sent.execute, sql),
                                                   partial(catalog.run, sql), partial(remote.execute, sql),
                                                   partial(here.execute, sql)]
            answers = [[list(map(str, row)) for row in own.execute(sql)] for own in (sent, remote, here)]
            assert answers[0] == answers[1] == answers[2], name
            views.run(sql)
            catalog.run(sql)
            times = median_seconds(runners, options.runs)
            ratios.append((times[1] / times[0], times[3] / times[2], times[4] / times[0]))
            print(f"{name:8}" + "".join(f"{t:18.2f}" for t in times), *(f"{r:8.2f}" for r in ratios[-1][:2]))
        for way, column in zip(("files", "catalog", "here"), zip(*ratios)):
            print(f"{way}: geometric mean {statistics.geometric_mean(column):.3f}, worst {max(column):.3f}")


if __name__ == "__main__":
    main()
